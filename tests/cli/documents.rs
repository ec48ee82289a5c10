//! The manual must match the product.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::support::{PROJECT, World};

fn pages() -> Vec<PathBuf> {
    let in_folder = |folder| {
        walkdir::WalkDir::new(Path::new(PROJECT).join(folder)).into_iter().map(|file| file.unwrap().into_path())
    };
    let files = ["README.md", "docs", "examples"].into_iter().flat_map(in_folder);
    files.filter(|file| file.extension().is_some_and(|ending| ending == "md")).collect()
}

fn blocks(page: &Path, language: &str) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let events: Vec<Event<'_>> = Parser::new(&text).collect();
    let block = |pair: &[Event<'_>]| match pair {
        [Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(own))), Event::Text(code)] if &**own == language => {
            Some(code.to_string())
        }
        _ => None,
    };
    events.windows(2).filter_map(block).collect()
}

/// `…` stands for any text within a line.
fn reads_as(shown: &str, printed: &str) -> bool {
    let matches = |(shown, printed): (&str, &str)| match shown.split_once('…') {
        Some((start, end)) => printed.starts_with(start) && printed.ends_with(end),
        None => shown == printed,
    };
    shown.lines().count() == printed.lines().count() && shown.lines().zip(printed.lines()).all(matches)
}

/// Each page's `console` blocks run in order, in a copy of the example.
#[test]
fn the_commands_in_the_manual_print_what_it_shows() {
    let mut commands = 0;
    for page in pages() {
        let world = World::new();
        world.ok("cp -R $PROJECT/ledgers .; chmod -R u+w ledgers; ln -s $DATA testdata");
        for step in format!("\n{}", blocks(&page, "console").concat()).split("\n$ ").skip(1) {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            let ran = world.run(&command.replace("cargo run --quiet --", "knownfail"));
            assert!(
                reads_as(shown.trim_end(), (ran.out.clone() + &ran.err).trim_end()),
                "{}: {command}\n{}{}",
                page.display(),
                ran.out,
                ran.err
            );
            commands += 1;
        }
    }
    assert!(commands >= 8);
}

#[test]
fn the_manuals_links_configs_and_flags_exist() {
    let world = World::new();
    world.write("repo/file", "");
    world.commit_main("repo");
    let help = world.ok("knownfail man pages; cat pages/*").replace("\\-", "-");
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        for event in Parser::new(&text) {
            if let Event::Start(Tag::Link { dest_url, .. }) = event {
                assert!(
                    page.with_file_name(dest_url.split('#').next().unwrap()).exists(),
                    "{dest_url} in {}",
                    page.display()
                );
            }
        }
        for config in blocks(&page, "toml") {
            world.write("knownfail.toml", config);
            world.ok("knownfail check-paths --repo repo --base main");
        }
        for command in text.split("knownfail ").skip(1).map(|rest| rest.split(['\n', '`', '|']).next().unwrap()) {
            for flag in command.split(' ').take_while(|word| *word != "--").filter(|word| word.starts_with("--")) {
                assert!(help.contains(flag), "{flag} in {}", page.display());
            }
        }
    }
}

#[test]
#[ignore = "needs actionlint"]
fn the_manuals_workflows_pass_actionlint() {
    let world = World::new();
    let blocks = pages().into_iter().flat_map(|page| blocks(&page, "yaml"));
    let workflows: Vec<String> = blocks.filter(|block| block.contains("\njobs:\n")).collect();
    assert!(workflows.len() >= 3);
    for workflow in workflows {
        world.write("workflow.yml", workflow);
        world.ok("actionlint workflow.yml");
    }
}
