//! JUnit XML from any runner.
//!
//! This file streams the XML; `tree` follows suites and cases; `producer` holds every rule that is
//! particular to one runner. Entities are never expanded, and no other file is read.

mod element;
mod producer;
mod tree;

use quick_xml::Reader;
use quick_xml::errors::Error;
use quick_xml::events::Event;

use super::stream::TextStream;
use super::{Document, RERUN, claim, cut_off};
use crate::model::{Draft, ReportKind};
use crate::{Problem, Result};
use tree::Tree;

/// Real reports nest a few dozen elements at most.
const MAX_DEPTH: usize = 1000;

pub(super) fn read(stream: &mut TextStream<'_>, draft: &mut Draft) -> Result<Document> {
    let mut reader = Reader::from_reader(stream);
    reader.config_mut().allow_dangling_amp = true;
    let (mut tree, mut buffer) = (Tree::new(draft), Vec::new());
    let (mut awaits_root, mut defines_entities) = (true, false);
    loop {
        buffer.clear();
        // The white space between elements is most of a report's text, and none of its meaning.
        reader.config_mut().trim_text_start = tree.text().is_none();
        match reader.read_event_into(&mut buffer).map_err(|error| problem(error, reader.error_position()))? {
            Event::Start(_) if tree.depth() == MAX_DEPTH => {
                let cause = format!("elements nest deeper than the limit of {MAX_DEPTH}");
                return Err(Problem::new(cause, "Check that a test runner wrote this file."));
            }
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
            Event::Text(text) => tree.text().into_iter().for_each(|kept| kept.push_str(&text)),
            Event::CData(text) => tree.text().into_iter().for_each(|kept| kept.push_str(&text)),
            Event::GeneralRef(name) => tree.text().into_iter().for_each(|kept| element::push_reference(&name, kept)),
            Event::Comment(text) => tree.comment(&text)?,
            Event::Decl(_) => awaits_root = true,
            Event::DocType(text) => defines_entities |= text.contains("<!ENTITY"),
            Event::PI(_) => {}
            Event::Eof if awaits_root || tree.depth() > 0 => return Err(cut_off()),
            Event::Eof => break,
        }
    }
    match tree.finish()? {
        Document::Report if defines_entities => Err(Problem::new(
            "the report defines XML entities, which could hide results and are never expanded",
            "Pass the report as the test runner wrote it, without a DOCTYPE.",
        )),
        Document::Report => Ok(claim(draft, ReportKind::Tests)),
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
        _ => malformed(format_args!("near byte {position}: {error}")),
    }
}

fn malformed(detail: std::fmt::Arguments<'_>) -> Problem {
    Problem::new(crate::text::shorten(&format!("the XML is malformed {detail}"), 300), RERUN)
}
