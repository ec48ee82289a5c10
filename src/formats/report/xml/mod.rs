//! Streams XML to the reader of one format. Entities are never expanded, and no other file is read.

mod attributes;

use quick_xml::Reader;
use quick_xml::errors::Error;
use quick_xml::events::{BytesStart, Event};

pub(super) use attributes::{attributes, set, values};

use super::document::Document;
use super::problems::{RERUN, cut_off, malformed};
use super::stream::TextStream;
use crate::{Problem, Result, text};

/// Real reports nest a few dozen elements at most.
const MAX_DEPTH: usize = 1000;

/// Follows the elements of one format. Names come without their namespace.
pub(super) trait XmlReader {
    /// The elements that a report of this format may have as its root.
    const ROOTS: &[&str];

    fn open(&mut self, name: &str, element: &BytesStart<'_>) -> Result<()>;

    fn close(&mut self, name: &str) -> Result<()>;

    /// Where text at this point belongs, if it matters.
    fn text(&mut self) -> Option<&mut String>;

    fn comment(&mut self, _text: &str) {}
}

/// The root element of a text that opens as XML does.
pub(super) fn root(opening: &str) -> Option<BytesStart<'_>> {
    if !opening.starts_with('<') {
        return None;
    }
    let mut reader = Reader::from_str(opening);
    loop {
        match reader.read_event().ok()? {
            Event::Start(element) | Event::Empty(element) => return Some(element),
            Event::Eof => return None,
            _ => {}
        }
    }
}

pub(super) fn has_root(opening: &str, name: &str) -> bool {
    root(opening).is_some_and(|root| root.local_name().as_ref() == name)
}

/// Reads every document in the text, since `cat` joins several.
pub(super) fn read<R: XmlReader>(stream: &mut TextStream<'_>, format: R) -> Result<Document> {
    let mut reader = Reader::from_reader(stream);
    reader.config_mut().allow_dangling_amp = true;
    let mut walk = Walk { format, depth: 0, root: Root::Awaited, has_report: false, foreign_root: None };
    let mut buffer = Vec::new();
    let mut defines_entities = false;
    loop {
        buffer.clear();
        // The white space between elements is most of a report's text, and none of its meaning.
        reader.config_mut().trim_text_start = walk.format.text().is_none();
        match reader.read_event_into(&mut buffer).map_err(|error| problem(error, reader.error_position()))? {
            Event::Start(element) => walk.open(element.local_name().as_ref(), &element)?,
            Event::Empty(element) => {
                let name = element.local_name();
                walk.open(name.as_ref(), &element)?;
                walk.close(name.as_ref())?;
            }
            Event::End(element) => walk.close(element.local_name().as_ref())?,
            Event::Text(text) => walk.add_text(&text),
            Event::CData(text) => walk.add_text(&text),
            Event::GeneralRef(name) => {
                if let Some(text) = walk.format.text() {
                    attributes::push_reference(&name, text);
                }
            }
            Event::Comment(text) => walk.format.comment(&text),
            Event::Decl(_) if walk.depth == 0 => walk.root = Root::Awaited,
            Event::DocType(text) => defines_entities |= text.contains("<!ENTITY"),
            Event::Decl(_) | Event::PI(_) => {}
            Event::Eof => return walk.finish(defines_entities),
        }
    }
}

/// The root of the present document.
#[derive(PartialEq)]
enum Root {
    Awaited,
    Own,
    Foreign,
}

struct Walk<R> {
    format: R,
    depth: usize,
    root: Root,
    has_report: bool,
    foreign_root: Option<String>,
}

impl<R: XmlReader> Walk<R> {
    fn open(&mut self, name: &str, element: &BytesStart<'_>) -> Result<()> {
        if self.depth == 0 && R::ROOTS.contains(&name) {
            self.root = Root::Own;
            self.has_report = true;
        } else if self.depth == 0 {
            self.root = Root::Foreign;
            self.foreign_root = Some(name.into());
        } else if self.depth == MAX_DEPTH {
            let cause = format!("elements nest deeper than the limit of {MAX_DEPTH}");
            return Err(Problem::new(cause, "Check that a test runner wrote this file."));
        }
        self.depth += 1;
        if self.root == Root::Own { self.format.open(name, element) } else { Ok(()) }
    }

    fn close(&mut self, name: &str) -> Result<()> {
        self.depth = self.depth.saturating_sub(1);
        if self.root == Root::Own { self.format.close(name) } else { Ok(()) }
    }

    fn add_text(&mut self, text: &str) {
        if let Some(kept) = self.format.text() {
            kept.push_str(text);
        }
    }

    fn finish(self, defines_entities: bool) -> Result<Document> {
        if self.root == Root::Awaited || self.depth > 0 {
            return Err(cut_off());
        }
        match self.foreign_root.map(|root| format!("XML with the root <{}>", text::shorten(&root, 80))) {
            Some(other) if self.has_report => {
                Err(Problem::new(format!("beside the report there is {other}"), "Keep one report in each file."))
            }
            Some(other) => Ok(Document::Other(other)),
            None if defines_entities => Err(Problem::new(
                "the report defines XML entities, which could hide results and are never expanded",
                "Pass the report as the test runner wrote it, without a DOCTYPE.",
            )),
            None => Ok(Document::Report),
        }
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
