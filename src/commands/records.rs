//! `stats` and `score`: what many records add up to.

use std::path::PathBuf;

use jiff::civil::Date;

use crate::Result;
use crate::score::{self, Attempts, Score};
use crate::stats::{Counter, Stats};
use crate::system::records::read_records;

pub fn stats(records: &[PathBuf], since: Option<Date>) -> Result<Stats> {
    let mut counter = Counter::new(since);
    let warnings = read_records(records, |record| counter.add(record))?;
    Ok(counter.finish(warnings))
}

pub fn score(records: PathBuf, against: Option<PathBuf>, k: Option<usize>) -> Result<Score> {
    score::score(attempts_in(records)?, against.map(attempts_in).transpose()?, k)
}

fn attempts_in(records: PathBuf) -> Result<Attempts> {
    let mut attempts = Attempts::default();
    attempts.warnings = read_records(&[records], |record| attempts.add(record))?;
    Ok(attempts)
}
