//! Hides what varies between two runs of the same code.

use std::borrow::Cow;

use super::calendar;
use super::secret::SECRET;

pub(super) const NUMBER: &str = "<n>";
const PATH: &str = "<path>";
const TEST: &str = "<test>";
const CUT: &str = "…";

/// Shorter names are too likely to be ordinary words of the message.
const MIN_OWN_NAME_BYTES: usize = 8;
/// Words before and after a number that show it to be no HTTP status.
const COUNTERS: [&str; 17] = [
    "line", "column", "position", "offset", "index", "row", "pid", "process", "thread", "port", "id", "took", "after",
    "in", "size", "length", "attempt",
];
const UNITS: [&str; 12] =
    ["ms", "s", "us", "ns", "millis", "milliseconds", "seconds", "bytes", "kb", "mb", "items", "rows"];

pub(super) fn mask(line: &str, own_names: &[&str]) -> String {
    let line = without_names(line, own_names);
    let mut masked = Masked { text: String::with_capacity(line.len()), number_end: None };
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

struct Masked {
    text: String,
    number_end: Option<usize>,
}

impl Masked {
    fn follows_number(&self) -> bool {
        let joins = |gap: &str| gap.len() <= 3 && gap.bytes().all(|byte| b" ,.:/+-".contains(&byte));
        self.number_end.is_some_and(|end| joins(&self.text[end..]))
    }

    /// Neighbouring numbers, such as the parts of a date, share one mask.
    fn number(&mut self) {
        if let Some(end) = self.number_end.filter(|_| self.follows_number()) {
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

    fn cut(&mut self) {
        if self.number_end.take() == Some(self.text.len()) {
            self.text.truncate(self.text.len() - NUMBER.len());
        }
        if !self.text.ends_with(CUT) {
            self.text.push_str(CUT);
        }
    }
}

fn without_names<'a>(line: &'a str, own_names: &[&str]) -> Cow<'a, str> {
    let mut line = Cow::Borrowed(line);
    for name in own_names.iter().filter(|name| name.len() >= MIN_OWN_NAME_BYTES) {
        if line.contains(name) {
            line = line.replace(name, TEST).into();
        }
    }
    line
}

/// Scripts without spaces have no words to mask: only the digits among them are.
fn is_word_char(c: char) -> bool {
    c == '_'
        || (c < '\u{2e80}'
            && (c.is_alphanumeric() || (!c.is_ascii() && unicode_normalization::char::is_combining_mark(c))))
}

fn word_len(text: &str) -> usize {
    let joins = |at: usize, c: char| c == '-' && text[at + 1..].starts_with(is_word_char);
    text.char_indices().find(|&(at, c)| !is_word_char(c) && !joins(at, c)).map_or(text.len(), |(at, _)| at)
}

/// Runners shorten long values wherever the limit falls, in the middle of a word too.
fn is_cut(before: &str, after: &str) -> bool {
    before.ends_with('…') || before.ends_with("...") || after.starts_with('…') || after.starts_with("...")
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

fn is_http_error(word: &str, last_word: &str, before: &str, after: &str) -> bool {
    if word.len() != 3 || !matches!(word.parse(), Ok(400..=418 | 421..=431 | 451 | 499..=511 | 520..=530)) {
        return false;
    }
    let (last_word, mut ahead) = (last_word.to_ascii_lowercase(), after.chars());
    let announced = ["status", "code", "http"].iter().any(|sign| last_word.ends_with(sign));
    let attached = before.ends_with(['.', '#', ':', '/', '-', '+', '@', '$'])
        || before.strip_suffix(',').is_some_and(|before| before.ends_with(|c: char| c.is_ascii_digit()));
    let continues = matches!((ahead.next(), ahead.next()), (Some('.' | ':' | ','), Some('0'..='9')) | (Some('%'), _));
    let after = after.trim_start();
    let is_amount = UNITS.iter().any(|unit| unit.eq_ignore_ascii_case(&after[..word_len(after)]));
    !continues && !is_amount && (announced || !(attached || COUNTERS.contains(&last_word.as_str())))
}

/// The length of the absolute path that `text` opens with.
fn path_len(before: &str, text: &str, last_word: &str) -> Option<usize> {
    let opens = match text.as_bytes() {
        [b'/', next, ..] => !b" />*".contains(next) && !before.ends_with(['.', '/', '<', '>', ')', ']', '*']),
        [b'~', b'/', ..] | [b'\\', b'\\', b'A'..=b'Z' | b'a'..=b'z' | b'?', ..] => true,
        [drive, b':', b'\\' | b'/', ..] => drive.is_ascii_alphabetic(),
        [b'.', b'.', b'/' | b'\\', b'.', b'.', ..] => true,
        bytes => bytes.starts_with(b"file://"),
    };
    let is_route = || ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"].contains(&last_word);
    if !opens || before.ends_with(is_word_char) || is_route() {
        return None;
    }
    let ends = |c: char| c.is_whitespace() || "'\"`,;、。」".contains(c);
    let piece_len = |text: &str| text.find(ends).unwrap_or(text.len());
    let mut len = piece_len(text);
    // One quoted segment is a route, unless it is a folder in which machines keep a project.
    let is_folder = ["/tmp", "/app", "/src", "/code", "/work", "/workspace", "/build", "/repo", "/root", "/data"]
        .contains(&&text[..len]);
    if before.ends_with(['\'', '"'])
        && text[len..].starts_with(['\'', '"'])
        && text.starts_with('/')
        && !text[1..len].contains(['/', '.'])
        && !is_folder
    {
        return None;
    }
    // A folder's name may hold spaces: go on while a separator follows shortly.
    let reach = if before.ends_with(['\'', '"']) { 3 } else { 1 };
    let (mut probe, mut pieces) = (len, 0);
    while pieces < reach && text[probe..].starts_with(' ') && !text[..probe].ends_with([':', '.']) {
        let piece = &text[probe + 1..][..piece_len(&text[probe + 1..])];
        if piece.starts_with(['/', '\\', '.']) || piece.contains(":/") || piece.contains(":\\") {
            break;
        }
        (probe, pieces) = (probe + 1 + piece.len(), pieces + 1);
        if piece.contains(['/', '\\']) {
            (len, pieces) = (probe, 0);
        }
    }
    Some(text[..len].trim_end_matches([':', '.', ')', ']', '}']).len().max(1))
}
