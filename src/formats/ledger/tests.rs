use proptest::prelude::*;
use proptest::sample::Index;

use super::{Expectations, Ledger, Roster, Terms, is_ledger, kind_of, parse_list};
use crate::compare::upkeep;
use crate::digest;
use crate::model::{Draft, NewTest, Outcome, Repeats, ReportKind, Rooting};
use crate::testing::{init, run, seeded, stored, terms};

const TESTS: &str = "s/a=boom, s/group > b=bang+boom, s/twin=ok, s/twin=boom, t/=boom, s/z=ok, s/idle=skip";

fn texts() -> (String, String) {
    let terms =
        Terms { owner: Some("payments".into()), expires: Some(jiff::civil::date(2030, 1, 1)), flaky: true, ..terms() };
    let edit = upkeep::init(run(TESTS), &terms, Some(2), true).unwrap();
    (edit.ledger.to_text(), Roster::text_of(&run(TESTS)))
}

fn parse(ledger: &str, roster: &str) -> crate::Result<Expectations> {
    Expectations::parse(("L", ledger.as_bytes()), Some(("R", roster.into())))
}

#[test]
fn the_digest_covers_both_files_and_no_detail_of_how_they_were_saved() {
    let (ledger, roster) = texts();
    let digest = parse(&ledger, &roster).unwrap().digest;
    let mut lines: Vec<&str> = ledger.lines().collect();
    lines[1..].reverse();
    let reformatted = |line: &str| {
        serde_json::to_string_pretty(&serde_json::from_str::<serde_json::Value>(line).unwrap())
            .unwrap()
            .replace('\n', "")
    };
    let saved = |text: &str| format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"));
    for (ledger, roster) in [
        (saved(&ledger), saved(&roster)),
        (lines.join("\n\n"), roster.trim_end().into()),
        (ledger.lines().map(reformatted).collect::<Vec<_>>().join("\n"), roster.clone()),
    ] {
        assert_eq!(parse(&ledger, &roster).unwrap().digest, digest);
    }
    assert_ne!(parse(&lines[..3].join("\n"), &roster).unwrap().digest, digest, "a deleted line is allowed, and shows");
    assert_ne!(parse(&ledger, &Roster::text_of(&run("s/z=ok"))).unwrap().digest, digest);
    assert_eq!(
        kind_of(Ledger::new(ReportKind::Lines, super::RosterUse::None).to_text().as_bytes()),
        Some(ReportKind::Lines)
    );
    assert!(is_ledger(ledger.as_bytes()) && !is_ledger(b"{}") && kind_of(ledger.as_bytes()) == Some(ReportKind::Tests));
}

#[test]
fn damage_is_named_with_its_file_and_line() {
    let (ledger, roster) = texts();
    let (header, first) = (ledger.lines().next().unwrap(), ledger.lines().nth(1).unwrap());
    let resealed = |body: &str| format!("knownfail roster 1\nsha256 {}\n{body}", digest::of(body));
    let rows = [
        (ledger.replace("bang", "anything"), roster.clone(), "L: line 3 does not match its checksum"),
        (ledger.replace("required", "none"), roster.clone(), "L: line 1 does not match its checksum"),
        (ledger.replace(",\"flaky\"", ",\"any_cause\":true,\"flaky\""), roster.clone(), "L: line 2 does not match"),
        (format!("{ledger}{first}\n"), roster.clone(), "L: line 6 repeats the entry of line 2"),
        (format!("{ledger}{header}\n"), roster.clone(), "L: line 6 does not match"),
        (format!("{header}\n<<<<<<< ours\n{first}\n"), roster.clone(), "L: line 2 is a git conflict marker"),
        (format!("<<<<<<< ours\n{ledger}"), roster.clone(), "L: line 1 is a git conflict marker"),
        (first.into(), roster.clone(), "L: line 1 is not the header"),
        (String::new(), roster.clone(), "L: the ledger is empty"),
        (ledger.replace("ledger\":2", "ledger\":3"), roster.clone(), "L: ledger format version 3 is newer"),
        (ledger.replacen("rules\":2", "rules\":3", 1), roster.clone(), "L: cause rules version 3 is newer"),
        (ledger.clone(), roster.replace("roster 2", "roster 3"), "R: roster format version 3 is newer"),
        (ledger.clone(), roster.replace("roster 2", "roster 0"), "R: the roster does not open with its version"),
        (ledger.clone(), roster.replace("p0 z\n", ""), "R: the suite in line 3 does not match its checksum"),
        (ledger.clone(), roster.replace("end of the roster", ""), "R: the roster lacks its closing line"),
        (ledger.clone(), roster.replace("p0 z", "=======\np0 z"), "R: line 9 is a git conflict marker"),
        (ledger.clone(), String::new(), "R: the roster does not open with its version"),
        (ledger.clone(), resealed("= s\np0 a\n").replace("p0 a", "p0 b"), "R: the roster does not match the checksum"),
        (ledger.clone(), resealed("= s\np0 b\np0 a\n"), "R: the roster is malformed"),
        (ledger.clone(), resealed("= s\np0 a\n= s\np0 b\n"), "R: the roster is malformed"),
    ];
    for (ledger, roster, cause) in rows {
        let problem = parse(&ledger, &roster).unwrap_err();
        assert!(problem.cause.starts_with(cause), "{cause}: {}", problem.cause);
    }
}

#[test]
fn a_ledger_without_a_roster_ignores_one_beside_it() {
    let ledger = Ledger::tolerating(&run(TESTS), &terms());
    assert!(parse(&ledger.to_text(), "not a roster").unwrap().roster.is_none());
    assert_eq!(parse(&ledger.to_text(), "").unwrap().suites(), ["s", "s", "s", "t"]);
}

#[test]
fn a_list_is_read_as_people_type_it() {
    let list = "\u{feff}# credentials\r\n\r\n .\\tests\\a.test.js  >  Auth a > b #1 \r\nb.js > (スイートが実行できない)\r\nb.js > (suite cannot load)\rc.js > x\n\x1b[32mc.js > x\x1b[0m";
    let entries = parse_list(list.as_bytes(), &terms()).unwrap();
    let read: Vec<_> = entries.iter().map(|entry| (entry.key(), entry.any_cause)).collect();
    let keys = [
        ("tests/a.test.js", "Auth a > b #1", false, 1),
        ("b.js", "", true, 1),
        ("c.js", "x", false, 1),
        ("c.js", "x", false, 2),
    ];
    assert_eq!(read, keys.map(|key| (key, true)));
    assert_eq!(entries[2].nth, None);
    let refused: [(&[u8], &str); 5] = [
        (b"a.js > x\nb.js", "line 2 is not of"),
        (b"a.js > ", "line 1 is not of"),
        (b"a.js > \x94F", "line 1 is not UTF-8"),
        (b"/ci/a.js > x", "line 1 has an absolute"),
        (b"# none", "the list names no"),
    ];
    for (list, cause) in refused {
        assert!(parse_list(list, &terms()).unwrap_err().cause.starts_with(cause), "{cause}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_change_to_an_entrys_content_is_caught(at: Index, with in "[ -~]{0,2}", cut in 0..3usize) {
        let (ledger, roster) = texts();
        let (mut edited, at) = (ledger.clone(), at.index(ledger.len() - 2));
        edited.replace_range(at..at + cut, &with);
        if let Ok(read) = parse(&edited, &roster) {
            prop_assert_eq!(read.ledger, parse(&ledger, &roster).unwrap().ledger);
        }
    }

    #[test]
    fn any_name_survives_the_roster_and_the_ledger(names in prop::collection::vec(("[a-c \\\\\\n\\r\\x00=é]{0,4}", "[a-c \\\\\\n\\r\\x00\"é]{0,4}", any::<bool>()), 0..8)) {
        let mut draft = Draft::default();
        let block = draft.open_block("", Repeats::Distinct);
        for (suite, name, fails) in names.iter().chain([&("z".into(), "z".into(), false)]) {
            let outcome = if *fails { Outcome::Failed } else { Outcome::Passed };
            draft.push(NewTest { title_at: name.len(), ..NewTest::new(block, suite, name, outcome) }).unwrap();
        }
        let edit = upkeep::init(draft.finish(&Rooting::default()).unwrap(), &terms(), None, true).unwrap();
        let read = stored(&edit, None);
        let listed = |run: &crate::model::Run| run.tests().map(|test| format!("{test:?}")).collect::<Vec<_>>();
        prop_assert_eq!(listed(read.roster.unwrap().run()), listed(edit.roster.as_ref().unwrap()));
        prop_assert_eq!(read.ledger, edit.ledger);
    }
}

#[test]
fn the_same_content_gives_the_same_bytes() {
    let (one, other) = (init("s/a=boom, t/b=bang, t/z=ok"), init("t/z=ok, t/b=bang, s/a=boom"));
    assert_eq!((one.ledger.to_text(), one.digest), (other.ledger.to_text(), other.digest));
}
