//! A ledger with its roster.

use super::contents::{Ledger, RosterUse};
use super::format;
use super::roster::Roster;
use crate::model::Run;
use crate::{Result, digest};

/// A ledger with its roster, as read from one place.
#[derive(Clone, Debug, Default)]
pub struct Expectations {
    /// The known failures.
    pub ledger: Ledger,
    /// The tests that ran on the base.
    pub roster: Option<Roster>,
    /// One digest of both, which no line ending or order of lines changes.
    pub digest: String,
}

impl Expectations {
    /// Reads both files, each given as its name and its content. Problems open with the name.
    ///
    /// # Errors
    /// When either file is damaged, or of a newer format.
    pub fn parse((name, bytes): (&str, &[u8]), roster: Option<(&str, Vec<u8>)>) -> Result<Self> {
        let (ledger, checksum) = format::parse(bytes).map_err(|problem| problem.at(name))?;
        let roster = match roster {
            Some((name, bytes)) if ledger.roster != RosterUse::None => {
                Some(Roster::parse(bytes).map_err(|problem| problem.at(name))?)
            }
            _ => None,
        };
        let digest = digest::of_parts([checksum.as_str(), roster.as_ref().map_or("", Roster::checksum)]);
        Ok(Self { ledger, roster, digest })
    }

    /// The tests of the roster, if there is one.
    pub fn roster_run(&self) -> Option<&Run> {
        self.roster.as_ref().map(Roster::run)
    }

    /// The suites that a report should line up with.
    pub fn suites(&self) -> Vec<&str> {
        let listed = self.roster.iter().flat_map(|roster| roster.run().suite_names());
        listed.chain(self.ledger.entries().iter().map(|entry| entry.suite.as_str())).collect()
    }
}
