//! Tells names that people wrote (`getHTTPClient`, `psycopg2`) from those that chance did (`x1r9c2v`, `jOvkOw`).

const SHORT_WORDS: [&str; 18] =
    ["to", "is", "by", "of", "id", "on", "in", "as", "at", "db", "or", "up", "no", "io", "ok", "do", "js", "my"];
const VOWELLESS_WORDS: [&str; 16] = [
    "http", "https", "html", "xml", "sql", "css", "csv", "pdf", "jdbc", "grpc", "rpc", "ssl", "tls", "jwt", "str",
    "cfg",
];
/// The most consonants that stand together in a word, as in `strengths`.
const MAX_CONSONANTS: usize = 5;
/// Two may stand together, as in `XMLHTTPRequest`.
const MAX_ACRONYM: usize = 8;

/// Whether letters and digits, without separators, read as words in any of the usual cases.
pub(super) fn reads_as_words(piece: &str) -> bool {
    if !piece.is_ascii() {
        return true;
    }
    let is_shouted = !piece.contains(|c: char| c.is_ascii_lowercase());
    let (mut letters, mut in_words, mut acronyms) = (0, 0, 0);
    for hump in humps(piece) {
        letters += hump.len();
        let is_acronym = !is_shouted && hump.len() > 1 && hump.bytes().all(|byte| byte.is_ascii_uppercase());
        acronyms += usize::from(is_acronym);
        let is_readable = if is_acronym { acronyms <= 2 && hump.len() <= MAX_ACRONYM } else { is_word(hump) };
        if is_readable {
            in_words += hump.len();
        }
    }
    in_words * 5 >= letters * 4 && number_count(piece) <= 1 + piece.len() / 16
}

fn is_word(hump: &str) -> bool {
    let is_among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(hump));
    if hump.len() < 3 {
        return is_among(&SHORT_WORDS);
    }
    let mut consonant_runs = hump.split(|c| "aeiouyAEIOUY".contains(c));
    let can_be_said = consonant_runs.all(|run| run.len() <= MAX_CONSONANTS && run.len() < hump.len());
    can_be_said || is_among(&VOWELLESS_WORDS)
}

/// `getHTTPClient2` has the humps `get`, `HTTP` and `Client`.
fn humps(piece: &str) -> impl Iterator<Item = &str> {
    let mut rest = piece;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_ascii_alphabetic());
        let capitals = rest.bytes().take_while(u8::is_ascii_uppercase).count();
        let small = rest.bytes().skip(capitals).take_while(u8::is_ascii_lowercase).count();
        // The last capital before a small letter opens the next hump.
        let len = if capitals > 1 && small > 0 { capitals - 1 } else { capitals + small };
        let (hump, after) = rest.split_at(len);
        rest = after;
        if len > 0 { Some(hump) } else { None }
    })
}

/// How many separate runs of digits there are.
pub(super) fn number_count(text: &str) -> usize {
    text.split(|c: char| !c.is_ascii_digit()).filter(|number| !number.is_empty()).count()
}

pub(super) fn has_both_cases(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_uppercase()) && text.contains(|c: char| c.is_ascii_lowercase())
}

/// Hexadecimal digits, perhaps with the hyphens of a UUID.
pub(super) fn is_hex(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
}
