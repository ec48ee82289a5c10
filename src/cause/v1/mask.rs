//! Hides what varies between two runs of the same code.

use crate::cause::calendar;
use crate::cause::masking::{MaskedText, PATH, SECRET, without_names};
use crate::cause::words::{is_cut, is_http_error, is_word_char, path_len, word_len};

pub(super) fn mask(line: &str, own_names: &[String]) -> String {
    let line = without_names(line, own_names);
    let mut masked = MaskedText::with_capacity(line.len());
    let (mut at, mut last_word) = (0, "");
    while let Some(c) = line[at..].chars().next() {
        let (before, rest) = line.split_at(at);
        let mut len = c.len_utf8();
        // A random value looks like a secret in one run and like a mere number in the next.
        if rest.starts_with(SECRET) {
            len = SECRET.len();
            masked.number();
        } else if let Some(path) = path_len(before, rest, last_word) {
            len = path;
            masked.text.push_str(PATH);
        } else if is_word_char(c) {
            len = word_len(rest);
            let (word, after) = rest.split_at(len);
            if is_cut(before, after) {
                masked.cut();
            } else if varies(word, before, masked.follows_number()) && !is_http_error(word, last_word, before, after) {
                masked.number();
            } else {
                masked.text.push_str(word);
            }
            last_word = word;
        } else if c == '…' || rest.starts_with("...") {
            len = 3;
            masked.cut();
        } else if let Some(date) = calendar::east_asian_len(rest) {
            len = date;
            masked.number();
        } else if c != ' ' || !masked.text.ends_with(' ') {
            masked.text.push(c);
        }
        at += len;
    }
    masked.text
}

fn varies(word: &str, before: &str, follows_number: bool) -> bool {
    let is_type = word.ends_with("Error") || word.ends_with("Exception");
    // An address or id that happens to hold no digit.
    let is_hex = word.len() >= if before.ends_with('@') { 4 } else { 7 }
        && word.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    (word.contains(char::is_numeric) && !is_type)
        || is_hex
        || calendar::is_day_or_month(word)
        || (follows_number && calendar::qualifies_time(word))
}
