//! JUnit XML from any runner.
//!
//! `tree` follows its suites and cases, `results` adds each to the draft, and `identity` names it.

mod attributes;
mod identity;
mod results;
mod tree;

use super::document::Document;
use super::quirks::AllQuirks;
use super::stream::TextStream;
use super::xml;
use crate::Result;
use crate::model::Draft;

pub(super) fn read(stream: &mut TextStream<'_>, draft: &mut Draft, quirks: &AllQuirks) -> Result<Document> {
    xml::read(stream, tree::Tree::new(draft, quirks))
}
