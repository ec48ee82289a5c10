//! The part of a test's name that is the same in every run.

use std::borrow::Cow;

use super::masking::{NUMBER, PATH};
use super::randomness::{is_hex, reads_as_words};
use super::secret::redact_name;
use super::words::{is_word_char, path_len, word_len};

/// A name without its object hashes, UUIDs, clock times and secrets, and with only the last `segments` of each
/// absolute path. Other numbers stay, since they tell rows apart.
pub(crate) fn steady_name(name: &str, segments: usize) -> String {
    let name = redact_name(name);
    let mut steady = String::with_capacity(name.len());
    let mut at = 0;
    while let Some(c) = name[at..].chars().next() {
        let (before, rest) = name.split_at(at);
        if let Some(len) = path_len(before, rest, "") {
            steady.push_str(&path_end(&rest[..len], segments));
            at += len;
        } else if let Some(len) = clock_len(rest) {
            steady.push_str(NUMBER);
            at += len;
        } else if is_word_char(c) {
            let word = &rest[..word_len(rest)];
            steady.push_str(&without_ids(word, before));
            at += word.len();
        } else {
            steady.push(c);
            at += c.len_utf8();
        }
    }
    steady
}

fn path_end(path: &str, segments: usize) -> String {
    let mut kept: Vec<_> = path.rsplit(['/', '\\']).filter(|segment| !segment.is_empty()).take(segments).collect();
    kept.push(PATH);
    let steady = kept.into_iter().rev().map(|segment| if is_temporary(segment) { NUMBER } else { segment });
    steady.collect::<Vec<_>>().join("/")
}

/// `tmpk3v_x9qa`, `pytest-12` or `junit8274019283`.
fn is_temporary(segment: &str) -> bool {
    let stem = segment.split('.').next().unwrap_or(segment);
    let is_random = |piece: &str| piece.len() >= 6 && (!reads_as_words(piece) || has_long_number(piece));
    let is_made_up = (stem.starts_with("tmp") && stem.len() > 8) || stem.starts_with("pytest-");
    is_made_up || stem.split(['-', '_']).any(is_random)
}

fn has_long_number(text: &str) -> bool {
    text.split(|c: char| !c.is_ascii_digit()).any(|number| number.len() >= 6)
}

/// The length of the `12:15:40` or `2027-01-02T12:15:40.123` that `text` opens with.
fn clock_len(text: &str) -> Option<usize> {
    if !text.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let len = text.bytes().take(40).take_while(|byte| byte.is_ascii_digit() || b":.-T".contains(byte)).count();
    let stamp = text[..len].trim_end_matches(|c: char| !c.is_ascii_digit());
    if stamp.matches(':').count() == 2 && !stamp.contains("::") { Some(stamp.len()) } else { None }
}

/// pytest joins parameters with hyphens, so a UUID may stand among other words.
fn without_ids<'a>(word: &'a str, before: &str) -> Cow<'a, str> {
    const UUID_SHAPE: [usize; 5] = [8, 4, 4, 4, 12];
    if before.ends_with('@') && word.len() >= 4 && is_hex(word) {
        return NUMBER.into();
    }
    if word.len() < 8 {
        return word.into();
    }
    let pieces: Vec<&str> = word.split('-').collect();
    let mut rest = &pieces[..];
    let mut steady = Vec::new();
    while let Some(piece) = rest.first() {
        let opens_uuid = rest.iter().take(5).filter(|piece| is_hex(piece)).map(|piece| piece.len()).eq(UUID_SHAPE);
        let is_address = piece.strip_prefix("0x").is_some_and(|digits| digits.len() >= 6 && is_hex(digits));
        let is_hash_or_epoch = piece.len() >= 10 && is_hex(piece);
        steady.push(if opens_uuid || is_address || is_hash_or_epoch { NUMBER } else { piece });
        rest = &rest[if opens_uuid { UUID_SHAPE.len() } else { 1 }..];
    }
    steady.join("-").into()
}

#[cfg(test)]
mod tests {
    use super::steady_name;

    #[test]
    fn only_what_varies_by_run_leaves_a_name() {
        let rows = [
            ("reads[/tmp/tmpk3v_x9qa/data/fish.csv]", "reads[<path>/<n>/data/fish.csv]"),
            (r"reads[D:\\a\\zoo\\data\\fish.csv]", "reads[<path>/zoo/data/fish.csv]"),
            ("[1] Cart@6c40365c, <Cart at 0x7fafc00fc950>", "[1] Cart@<n>, <Cart at <n>>"),
            ("f[eu-123e4567-e89b-12d3-a456-426614174000-2]", "f[eu-<n>-2]"),
            ("f[12:15:40 2027-01-02T12:15:40.123-1798892794]", "f[<n> <n>]"),
            ("rounds[1050-eu-10.5]", "rounds[1050-eu-10.5]"),
        ];
        for (name, steady) in rows {
            assert_eq!(steady_name(name, 3), steady);
        }
    }
}
