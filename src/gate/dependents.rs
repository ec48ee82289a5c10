//! Which subprojects depend on which, as far as their marker files say.
//!
//! A marker that mentions another subproject's folder or package name counts. A false match only
//! runs more gates.

use std::collections::BTreeSet;

/// The file that marks a subproject, with its text.
pub(super) struct Marker {
    pub path: String,
    pub text: String,
}

impl Marker {
    pub fn folder(&self) -> &str {
        self.path.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    /// The folder's name, and the first name that the file declares.
    fn names(&self) -> impl Iterator<Item = String> {
        let mut words = words(&self.text);
        let declared = words.position(|word| word == "name" || word == "module").and_then(|_| words.next());
        [normal(crate::text::last_segment(self.folder()))].into_iter().chain(declared)
    }
}

/// Python treats `-` and `_` in a name alike, and ignores case.
fn normal(word: &str) -> String {
    word.to_lowercase().replace('_', "-")
}

/// A scoped or relative name counts by its last part.
fn words(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|c: char| !c.is_alphanumeric() && !"-_./@".contains(c));
    words.map(|word| crate::text::last_segment(word.trim_end_matches('/'))).filter(|word| !word.is_empty()).map(normal)
}

/// The `touched` folders, and those of all subprojects that depend on them, at any distance.
pub(super) fn with_dependents<'a>(mut touched: BTreeSet<&'a str>, markers: &'a [Marker]) -> BTreeSet<&'a str> {
    let mentions: Vec<BTreeSet<String>> = markers.iter().map(|marker| words(&marker.text).collect()).collect();
    let mut waiting: Vec<&str> = touched.iter().copied().collect();
    while let Some(folder) = waiting.pop() {
        let names: Vec<String> =
            markers.iter().filter(|marker| marker.folder() == folder).flat_map(Marker::names).collect();
        let dependents =
            markers.iter().zip(&mentions).filter(|(_, mentioned)| names.iter().any(|name| mentioned.contains(name)));
        waiting.extend(dependents.map(|(marker, _)| marker.folder()).filter(|dependent| touched.insert(dependent)));
    }
    touched
}
