use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::support::{World, report};

const HOSTILE: &str = "a\n::error::forged\r  ::set-output name=x::y ###[error]z ##vso[task.complete] \x1b]0;title\x07\u{9b}2J\u{202e} \
    </details><script>alert(1)</script> [link](https://example.invalid) @team *bold* \\| | `` ```\n# heading %0A,::";

fn hostile_world() -> World {
    let world = World::new();
    let message = format!("::warning::first:\n{HOSTILE}");
    world.write("old.xml", report::<&str>([]));
    world.write(
        "new.xml",
        report([(HOSTILE, &*message)]).replace("classname='s' name='a\n", "file='::a,b%.js' name='a\n"),
    );
    let check = serde_json::json!({"type": "gate", "id": HOSTILE, "result": "skip", "reason": HOSTILE});
    world.write("records.jsonl", serde_json::json!({"case": HOSTILE, "exit_code": 1, "checks": [check]}).to_string());
    world
}

const COMMANDS: [&str; 6] = [
    "diff old.xml new.xml",
    "diff new.xml old.xml",
    "diff old.xml \"$HOSTILE\"",
    "ledger init new.xml --reason \"$HOSTILE\" --ledger \"$HOSTILE\" --dry-run",
    "stats records.jsonl",
    "score records.jsonl",
];

fn printed(world: &World, script: &str) -> (String, String) {
    let done = world.command(script).env("HOSTILE", HOSTILE).output().unwrap();
    (String::from_utf8(done.stdout).unwrap(), String::from_utf8(done.stderr).unwrap())
}

#[test]
fn a_hostile_name_commands_no_terminal_or_runner_in_any_format() {
    let world = hostile_world();
    for command in COMMANDS.into_iter().chain(["diff old.xml new.xml \"$HOSTILE\""]) {
        for format in ["text", "json", "markdown"] {
            let (out, err) = printed(&world, &format!("knownfail {command} --format {format}"));
            let all = out + &err;
            assert!(all.contains("forged"), "{command} as {format}: {all}");
            assert!(
                !all.contains("##[")
                    && !all.contains("##vso[")
                    && all.lines().all(|line| !line.trim_start().starts_with("::")),
                "{all}"
            );
            assert!(!all.contains(|c: char| (c.is_control() && c != '\n') || c == '\u{202e}'), "{all:?}");
        }
    }
    assert_eq!(world.run("knownfail diff old.xml new.xml --format json").named("new-failure"), [HOSTILE]);
}

#[test]
fn in_markdown_a_hostile_name_is_only_ever_code() {
    let world = hostile_world();
    for command in COMMANDS {
        let (markdown, _) = printed(&world, &format!("knownfail {command} --format markdown"));
        let (mut in_block, mut headings) = (false, 0);
        for event in Parser::new_ext(&markdown, Options::all()) {
            match event {
                Event::Start(Tag::CodeBlock(_)) => in_block = true,
                Event::End(_) => in_block = false,
                Event::Start(Tag::Heading { .. }) => headings += 1,
                Event::Start(Tag::Link { .. } | Tag::Image { .. } | Tag::Emphasis) | Event::InlineHtml(_) => {
                    panic!("{markdown}")
                }
                Event::Html(html) => {
                    assert!(html.starts_with("<details><summary>") || html.trim() == "</details>", "{markdown}")
                }
                Event::Text(text) => {
                    assert!(in_block || !text.contains(['@', '<', '*', '`', '|', '/']), "{text} in {markdown}")
                }
                _ => {}
            }
        }
        assert!(headings == 1 && markdown.starts_with("### "), "{markdown}");
    }
}

#[test]
fn in_actions_failures_become_annotations_and_a_summary_while_json_stays_pure() {
    let world = World::with_ledger();
    let actions = "GITHUB_ACTIONS=true GITHUB_WORKSPACE=/ci/head GITHUB_STEP_SUMMARY=summary.md";
    let ran = world.run(&format!("{actions} knownfail check $DATA/jest/third-test-fails.json --format json")).exits(1);
    assert!(ran.json().is_object() && ran.err.starts_with("::error file=shop/tests/price.test.js,line=5,title=new-failure::tests/price.test.js > price adds tax%0A"));
    assert!(world.read("summary.md").contains("### FAILED"));
    world.write("summary.md", " ".repeat((1 << 20) - 400));
    world.run(&format!("{actions} knownfail check $DATA/jest/suite-cannot-load.json")).exits(1);
    assert!(world.read("summary.md").len() <= 1 << 20 && world.read("summary.md").contains("left out"));
    let annotated = hostile_world().run("GITHUB_ACTIONS=true knownfail diff old.xml new.xml").out;
    let commands: Vec<&str> = annotated.lines().filter(|line| line.trim_start().starts_with("::")).collect();
    assert!(
        matches!(commands[..], [only] if only.contains("%3Aa%2Cb%25.js,title=") && only.contains("%250A") && !only.contains("##[")),
        "{annotated}"
    );
}

#[test]
fn long_results_are_grouped_folded_and_cut_with_a_count() {
    let world = World::new();
    let cause = |number: usize| {
        number
            .to_string()
            .chars()
            .map(|digit| ["ant", "bee", "cat", "dog", "eel", "fox", "gnu", "hen", "ibis", "jay"][digit as usize - 48])
            .collect::<Vec<_>>()
            .join("_")
    };
    world.write("old.xml", report::<&str>([]));
    world.write(
        "one.xml",
        report((0..138).map(|number| (format!("test {number}"), format!("no credentials at {number}")))),
    );
    world.write("many.xml", report((0..2000).map(|number| (format!("{number} {}", "認".repeat(200)), cause(number)))));
    assert!(
        world.run("knownfail diff old.xml one.xml").exits(1).says("138 failures with one cause").out.lines().count()
            < 20
    );
    world.run("knownfail diff old.xml one.xml --all").says("test 137");
    let markdown = world.run("knownfail diff old.xml many.xml --format markdown").out;
    let shown = markdown.matches("**new-failure**").count();
    assert!(
        markdown.len() <= 65_536 && markdown.contains(&format!("</details>\n\n{} more are left out", 2000 - shown))
    );
    let annotated = world.run("GITHUB_ACTIONS=true knownfail diff old.xml many.xml").out;
    let commands: Vec<&str> = annotated.lines().filter(|line| line.starts_with("::error title=")).collect();
    assert!(commands.len() == 10 && commands[9].contains("1991 more") && commands.iter().all(|line| line.len() < 4096));
}

#[test]
fn colour_is_for_terminals_and_honours_no_color() {
    let world = World::with_ledger();
    for (environment, is_coloured) in [("", false), ("CLICOLOR_FORCE=1", true), ("CLICOLOR_FORCE=1 NO_COLOR=1", false)]
    {
        assert_eq!(
            world.ok(&format!("{environment} knownfail check $DATA/jest/same.json")).contains('\x1b'),
            is_coloured,
            "{environment}"
        );
    }
}

#[test]
fn every_command_has_an_example_a_man_page_and_completions() {
    let world = World::new();
    let pages = world.ok("knownfail man pages; ls pages");
    assert_eq!(pages.lines().count(), 19);
    for page in pages.lines() {
        let command = page.trim_end_matches(".1").replace('-', " ").replace("check paths", "check-paths");
        world.run(&format!("{command} --help")).exits(0).says("Example:\n  knownfail");
    }
    world.run("knownfail man").exits(0).says(".TH knownfail 1");
    for shell in ["bash", "zsh", "fish", "powershell"] {
        world.run(&format!("knownfail completions {shell}")).exits(0).says("ledger-sha256");
    }
}
