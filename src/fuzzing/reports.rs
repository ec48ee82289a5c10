//! What the targets for the report readers share.

use crate::compare::{self, Evidence, upkeep};
use crate::formats::ledger::{Expectations, Roster, Terms};
use crate::model::{Draft, Exit, ReportKind, Rooting, Run};
use crate::render::{markdown, text, views};

fn read(bytes: &[u8], kind: Option<ReportKind>) -> Option<Run> {
    let mut draft = Draft::new(kind);
    crate::report::read("input", bytes, &mut draft).ok()?;
    draft.finish(&Rooting::default()).ok()
}

/// Reads one report, or two with a byte 0xFF between them, and takes them through a whole life.
pub fn exercise(bytes: &[u8], kind: Option<ReportKind>) {
    let mut runs = bytes.splitn(2, |byte| *byte == 0xff).filter_map(|report| read(report, kind));
    let Some(old) = runs.next() else { return };
    if let Some(new) = runs.next() {
        let page = views::verdict(&compare::diff(&old, &new, None), true);
        text::render(&page, text::Options::default());
        assert!(markdown::render(&page, markdown::MAX_BYTES).len() <= markdown::MAX_BYTES);
    }
    let Ok(edit) = upkeep::init(old.clone(), &Terms::default(), None, true) else { return };
    let roster = edit.roster.as_ref().map(|run| ("roster", Roster::text_of(run).into_bytes()));
    let stored =
        Expectations::parse(("ledger", edit.ledger.to_text().as_bytes()), roster).expect("what is written can be read");
    let roster = stored.roster.as_ref().map(Roster::run);
    let verdict = compare::judge(&Evidence { roster, ..Evidence::new(&old, &stored.ledger) });
    assert_eq!(verdict.exit(), Exit::Passed, "a run passes against its own ledger");
}

/// As [`exercise`], with each report after the `opening` by which its format is known.
pub fn exercise_after(opening: &str, bytes: &[u8]) {
    let reports = bytes.splitn(2, |byte| *byte == 0xff).map(|rest| [opening.as_bytes(), rest].concat());
    exercise(&reports.collect::<Vec<_>>().join(&0xff), None);
}
