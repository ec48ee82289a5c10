//! Ledgers, rosters and import lists: as they come, and with valid checksums, to get past those.

use crate::compare;
use crate::formats::ledger::{Expectations, Terms, parse_list};

pub fn exercise(bytes: &[u8]) {
    _ = Expectations::parse(("ledger", bytes), Some(("roster", bytes.to_vec())));
    _ = parse_list(bytes, &Terms::default());
    let (mut ledger, mut tests) = (String::new(), String::new());
    for line in String::from_utf8_lossy(bytes).lines() {
        match line.split(",\"sha256\"").next().filter(|line| line.starts_with('{')) {
            Some(open) => ledger += &format!("{open},\"sha256\":\"{}\"}}\n", crate::digest::of(format!("{open}}}"))),
            None => tests += &format!("{line}\n"),
        }
    }
    let roster = format!("knownfail roster 1\nsha256 {}\n{tests}", crate::digest::of(&tests));
    if let Ok(stored) = Expectations::parse(("ledger", ledger.as_bytes()), Some(("roster", roster.into_bytes()))) {
        let again = Expectations::parse(("ledger", stored.ledger.to_text().as_bytes()), None)
            .expect("what is written can be read");
        assert_eq!(again.ledger, stored.ledger);
        _ = compare::loosening(&again, &stored);
        _ = compare::loosening(&stored, &again);
    }
}
