//! The words of a masked line, and the marks that a stored cause may hold among them.

/// Stands for words that reruns showed to vary.
pub(super) const ANY_WORDS: &str = "<any>";
/// Stands for a value that reruns showed to vary.
pub(super) const ANY_VALUE: &str = "*";
/// In a long line, comes before the words of its rest that its start lacks.
pub(super) const MORE_WORDS: &str = "<and>";
/// A line that stands for those which the runner left out.
pub(crate) const MORE_LINES: &str = "…";
/// Opens the last line of a cause that was too long to keep. A digest of the whole follows.
pub(super) const DIGEST_MARK: &str = "<digest> ";
/// Opens the wording of an error of which the runner printed only a part.
pub(super) const ABRIDGED: &str = "~";

/// The words, masks, comparisons and opening brackets of a line, in order, after the sign that it has in a diff.
pub(super) fn tokens(line: &str) -> impl Iterator<Item = &str> {
    let sign = if line.starts_with(['-', '+']) { Some(&line[..1]) } else { None };
    let mut rest = line;
    let words = std::iter::from_fn(move || {
        while !rest.is_empty() {
            let (len, counts) = opening_token(rest);
            let (token, after) = rest.split_at(len);
            rest = after;
            if counts && token != MORE_WORDS {
                return Some(token);
            }
        }
        None
    });
    sign.into_iter().chain(words)
}

/// The length of what `text` opens with, and whether that is a token.
fn opening_token(text: &str) -> (usize, bool) {
    let len_of = |belongs: fn(char) -> bool| text.find(|c| !belongs(c)).unwrap_or(text.len());
    match text.as_bytes() {
        // A quoted string has `\n` where a diff of it has a line break.
        [b'\\', b'n' | b'r' | b't', ..] => (2, false),
        [b'<', ..] if let Some(len) = mask_len(text) => (len, true),
        [b'<' | b'>' | b'=' | b'!', b'=', ..] => (len_of(|c| "<>=!".contains(c)).min(2), true),
        [b'<' | b'>' | b'[' | b'{', ..] => (1, true),
        _ => match len_of(|c| c.is_alphanumeric() || c == '_') {
            0 => text.chars().next().map_or((0, false), |c| (c.len_utf8(), !c.is_ascii() && c != '…')),
            len => (len, true),
        },
    }
}

fn mask_len(text: &str) -> Option<usize> {
    ["<n>", "<path>", "<test>", ANY_WORDS, MORE_WORDS].into_iter().find(|mask| text.starts_with(mask)).map(str::len)
}

/// The distinct tokens of a line, sorted. Sets print in any order, and lists grow by repeating themselves.
pub(super) fn token_set(line: &str) -> Vec<&str> {
    let mut set: Vec<&str> = tokens(line).collect();
    set.sort_unstable();
    set.dedup();
    set
}

/// Whether a token is a word, and not a mask or a sign.
pub(super) fn is_word(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphanumeric() || c == '_')
}

pub(super) fn names_error_type(token: &str) -> bool {
    token.ends_with("Error") || token.ends_with("Exception")
}
