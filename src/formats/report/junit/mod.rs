//! JUnit XML from any runner.
//!
//! This file streams the XML, `tree` follows its suites and cases, and `identity` names each case. Entities are never
//! expanded, and no other file is read.

mod attributes;
mod identity;
mod results;
mod tree;

use quick_xml::Reader;
use quick_xml::errors::Error;
use quick_xml::events::Event;

use super::document::Document;
use super::problems::{RERUN, cut_off, malformed};
use super::quirks::AllQuirks;
use super::stream::TextStream;
use crate::model::{Draft, ReportKind};
use crate::{Problem, Result};
use tree::Tree;

pub(super) fn read(stream: &mut TextStream<'_>, draft: &mut Draft, quirks: &AllQuirks) -> Result<Document> {
    let mut reader = Reader::from_reader(stream);
    reader.config_mut().allow_dangling_amp = true;
    let mut tree = Tree::new(draft, quirks);
    let mut buffer = Vec::new();
    let mut awaits_root = true;
    let mut defines_entities = false;
    loop {
        buffer.clear();
        // The white space between elements is most of a report's text, and none of its meaning.
        reader.config_mut().trim_text_start = tree.text().is_none();
        match reader.read_event_into(&mut buffer).map_err(|error| problem(error, reader.error_position()))? {
            Event::Start(element) => {
                awaits_root = false;
                tree.open(&element)?;
            }
            Event::Empty(element) => {
                awaits_root = false;
                tree.open(&element)?;
                tree.close()?;
            }
            Event::End(_) => tree.close()?,
            Event::Text(text) => tree.add_text(&text),
            Event::CData(text) => tree.add_text(&text),
            Event::GeneralRef(name) => {
                if let Some(text) = tree.text() {
                    attributes::push_reference(&name, text);
                }
            }
            Event::Comment(text) => tree.comment(&text),
            Event::Decl(_) => awaits_root = true,
            Event::DocType(text) => defines_entities |= text.contains("<!ENTITY"),
            Event::PI(_) => {}
            Event::Eof if awaits_root || tree.is_open() => return Err(cut_off()),
            Event::Eof => break,
        }
    }
    match tree.finish()? {
        Document::Report if defines_entities => Err(Problem::new(
            "the report defines XML entities, which could hide results and are never expanded",
            "Pass the report as the test runner wrote it, without a DOCTYPE.",
        )),
        Document::Report => Ok(Document::of_kind(ReportKind::Tests, draft)),
        other => Ok(other),
    }
}

fn problem(error: Error, position: u64) -> Problem {
    let own = |error: &std::io::Error| error.get_ref()?.downcast_ref::<Problem>().cloned();
    match &error {
        Error::Io(error) if let Some(problem) = own(error) => problem,
        Error::Syntax(_) => {
            Problem::new(format!("the report is cut off or malformed near byte {position}: {error}"), RERUN)
        }
        _ => malformed("XML", format_args!("near byte {position}: {error}")),
    }
}
