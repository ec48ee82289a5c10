//! The tests that a document lists: enough to see whether it only repeats a report that was read.

use foldhash::HashMap;
use quick_xml::events::{BytesStart, Event};
use serde_json::Value;

use super::unread;
use crate::model::Draft;

const NAME_KEYS: [&str; 7] = ["testName", "method", "name", "fullTitle", "title", "nodeid", "full_description"];
const RESULT_KEYS: [&str; 4] = ["outcome", "result", "status", "state"];
/// Elements that stand for the failure of a test in one format or another.
const FAILURE_ELEMENTS: [&str; 2] = ["failure", "FailedTest"];

/// For each name, without what formats spell in their own ways, whether a test of that name failed.
#[derive(Default)]
pub(crate) struct Listing(HashMap<String, bool>);

impl Listing {
    pub fn of_draft(draft: &Draft) -> Self {
        let mut listing = Self::default();
        for position in 0..draft.len() {
            listing.add(draft.name(position), draft.outcome(position).failed());
        }
        listing
    }

    /// The tests of a format that is known and not read. Of any other XML or JSON, all that it says has failed.
    pub fn of_document(text: &str) -> Self {
        let text = text.trim_start();
        let test = unread::format_of(text).map(|format| format.test);
        let mut listing = Self::default();
        if text.starts_with('<') {
            listing.add_xml(text, test);
        } else if let Ok(value) = serde_json::from_str(text) {
            listing.add_json(&value, test, false);
        }
        listing
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether `other` has every test of it, and a failure for each that failed in it.
    pub fn is_within(&self, other: &Self) -> bool {
        self.0.iter().all(|(name, &failed)| other.0.get(name).is_some_and(|&also_failed| also_failed || !failed))
    }

    fn add(&mut self, name: &str, failed: bool) {
        let name = name.split(['(', '[']).find(|part| !part.is_empty()).unwrap_or(name);
        let title = name.rsplit(['.', ':', '>', '›']).next().unwrap_or(name);
        *self.0.entry(title.trim().into()).or_default() |= failed;
    }

    fn add_xml(&mut self, text: &str, test_element: Option<&str>) {
        let mut reader = quick_xml::Reader::from_str(text);
        // A failure is that of the last element that had a name.
        let mut name = String::new();
        loop {
            let tag = match reader.read_event() {
                Ok(Event::Start(tag) | Event::Empty(tag)) => tag,
                Ok(Event::Eof) => return,
                Ok(_) => continue,
                Err(_) => return self.add("(what cannot be parsed)", true),
            };
            // TestNG lists its hooks among the tests.
            if attribute(&tag, &["is-config"]).is_some() {
                continue;
            }
            name = attribute(&tag, &NAME_KEYS).unwrap_or(name);
            let element = tag.local_name();
            let failed = attribute(&tag, &RESULT_KEYS).is_some_and(|result| says_failed(&result));
            match test_element {
                Some(test) if test == element.as_ref() => self.add(&name, failed),
                None if failed || FAILURE_ELEMENTS.contains(&element.as_ref()) => self.add(&name, true),
                _ => {}
            }
        }
    }

    fn add_json(&mut self, value: &Value, list_key: Option<&str>, is_in_list: bool) {
        let field = |keys: &[&str]| keys.iter().find_map(|key| value[key].as_str());
        let failed = field(&RESULT_KEYS).is_some_and(says_failed);
        if let Some(name) = field(&NAME_KEYS)
            && (is_in_list || (list_key.is_none() && failed))
        {
            self.add(name, failed);
        }
        for item in value.as_array().into_iter().flatten() {
            self.add_json(item, list_key, is_in_list);
        }
        for (key, member) in value.as_object().into_iter().flatten() {
            self.add_json(member, list_key, Some(key.as_str()) == list_key);
        }
    }
}

fn says_failed(result: &str) -> bool {
    let result = result.to_ascii_lowercase();
    ["fail", "error", "timeout", "broken"].iter().any(|word| result.starts_with(word))
}

/// The value of the first of `keys` that the element has, in any case.
fn attribute(tag: &BytesStart<'_>, keys: &[&str]) -> Option<String> {
    let named = |key: &&str| tag.attributes().flatten().find(|own| own.key.0.eq_ignore_ascii_case(key));
    Some(quick_xml::escape::unescape(&keys.iter().find_map(named)?.value).ok()?.into_owned())
}
