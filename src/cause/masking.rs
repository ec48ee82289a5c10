//! The masks, and a text that is being masked. Every version of the rules uses this file.

use std::borrow::Cow;

use super::words::is_word_char;

pub(super) const NUMBER: &str = "<n>";
pub(super) const PATH: &str = "<path>";
pub(super) const SECRET: &str = "<secret>";
pub(super) const TEST: &str = "<test>";
/// Where the runner shortened a value.
pub(super) const CUT: &str = "…";

/// Shorter names are too likely to be ordinary words of the message.
const MIN_OWN_NAME_BYTES: usize = 8;

pub(super) struct MaskedText {
    pub text: String,
    number_end: Option<usize>,
}

impl MaskedText {
    pub fn with_capacity(bytes: usize) -> Self {
        Self { text: String::with_capacity(bytes), number_end: None }
    }

    /// The end of the last number, if only a little punctuation has come since.
    fn neighbour_end(&self) -> Option<usize> {
        let joins = |gap: &str| gap.len() <= 3 && gap.bytes().all(|byte| b" ,.:/+-".contains(&byte));
        self.number_end.filter(|&end| joins(&self.text[end..]))
    }

    pub fn follows_number(&self) -> bool {
        self.neighbour_end().is_some()
    }

    /// Adds a number. Neighbours, such as the parts of a date, share one mask, and a sign goes with it.
    pub fn number(&mut self) {
        if let Some(end) = self.neighbour_end() {
            return self.text.truncate(end);
        }
        if self.text.ends_with(CUT) {
            return;
        }
        if self.text.strip_suffix(['-', '+']).is_some_and(|before| !before.ends_with(is_word_char)) {
            self.text.pop();
        }
        self.text.push_str(NUMBER);
        self.number_end = Some(self.text.len());
    }

    /// Adds a cut, which swallows a number that it touches.
    pub fn cut(&mut self) {
        if self.number_end.take() == Some(self.text.len()) {
            self.text.truncate(self.text.len() - NUMBER.len());
        }
        if !self.text.ends_with(CUT) {
            self.text.push_str(CUT);
        }
    }
}

pub(super) fn without_names<'a>(line: &'a str, own_names: &[String]) -> Cow<'a, str> {
    let mut line = Cow::Borrowed(line);
    for name in own_names.iter().filter(|name| name.len() >= MIN_OWN_NAME_BYTES) {
        if line.contains(name) {
            line = line.replace(name, TEST).into();
        }
    }
    line
}
