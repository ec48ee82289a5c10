//! Removes credentials from a message. Ledgers get committed, and verdicts get posted.
//!
//! A secret is known by its place (in a URL, or after a word such as `password`) or by its look.

use std::borrow::Cow;
use std::ops::Range;

use crate::cause::masking::SECRET;

const PASSWORD_NAMES: [&str; 5] = ["password", "passwd", "passphrase", "pwd", "パスワード"];
/// A name that ends so announces a secret.
const SECRET_NAMES: [&str; 16] = [
    "secret",
    "token",
    "apikey",
    "api-key",
    "_key",
    "_key_base",
    "accesskey",
    "secretkey",
    "privatekey",
    "accountkey",
    "authorization",
    "credential",
    "credentials",
    "cookie",
    "signature",
    "sessionid",
];
/// These announce one only as `name=value`.
const PARAMETER_NAMES: [&str; 6] = ["key", "auth", "sig", "sid", "session", "jwt"];
const SCHEMES: [&str; 7] = ["Bearer", "bearer", "Basic", "Token", "token", "ApiKey", "Bot"];
const MIN_VENDOR_BYTES: usize = 16;
const VENDOR_PREFIXES: [&str; 22] = [
    "ghp_",
    "gho_",
    "ghu_",
    "ghs_",
    "ghr_",
    "github_pat_",
    "glpat-",
    "sk-",
    "sk_live_",
    "sk_test_",
    "rk_live_",
    "pk_live_",
    "whsec_",
    "xoxb-",
    "xoxp-",
    "xoxa-",
    "AKIA",
    "ASIA",
    "AIza",
    "eyJ",
    "npm_",
    "hf_",
];
/// Words that say what is wrong with a credential. They tell causes apart, so they stay.
const STATES: &str = "undefined null none nil true false yes no not empty missing required unset expired invalid \
    malformed revoked rejected denied unknown unauthorized failed cannot could unable error token auth authentication \
    is was must should does has and or the expected for of to in too incorrect wrong mismatch reset hash policy field \
    supplied provided timeout connection";

fn is_token_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '+' | '/' | '.' | '~' | 'パ' | 'ス' | 'ワ' | 'ー' | 'ド')
}

fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|other| other.eq_ignore_ascii_case(word))
}

/// A word of a line, with what stands around it.
struct Word<'a> {
    previous: &'a str,
    before: &'a str,
    text: &'a str,
    /// The word, and all that follows it.
    rest: &'a str,
}

/// The line without anything that may be a secret.
pub(super) fn redact(line: &str) -> Cow<'_, str> {
    replace(line, |word| word.login().or_else(|| word.vendors().or_else(|| word.random())).or_else(|| word.announced()))
}

/// `find` gives the place of a secret, counted from the start of a word.
fn replace(line: &str, find: impl Fn(&Word<'_>) -> Option<Range<usize>>) -> Cow<'_, str> {
    let mut kept = String::new();
    let (mut at, mut copied, mut previous) = (0, 0, "");
    while let Some(skip) = line[at..].find(is_token_char) {
        let (before, rest) = line.split_at(at + skip);
        let text = &rest[..rest.find(|c| !is_token_char(c)).unwrap_or(rest.len())];
        at = before.len() + text.len();
        if let Some(secret) = find(&Word { previous, before, text, rest }) {
            kept.extend([&line[copied..before.len() + secret.start], SECRET]);
            copied = before.len() + secret.end;
            at = at.max(copied);
        }
        previous = text;
    }
    if copied == 0 { line.into() } else { (kept + &line[copied..]).into() }
}

/// The numbers of upper-case and of lower-case letters.
fn cases(text: &str) -> (usize, usize) {
    (text.bytes().filter(u8::is_ascii_uppercase).count(), text.bytes().filter(u8::is_ascii_lowercase).count())
}

fn is_random(piece: &str) -> bool {
    let ((upper, lower), len) = (cases(piece), piece.len());
    let numbers = piece.split(|c: char| !c.is_ascii_digit()).filter(|number| !number.is_empty()).count();
    let is_one_long_word = len >= 24 && (upper == len || lower == len);
    (len >= 12 && upper * 3 >= len && lower * 4 >= len) || (len >= 16 && numbers >= 4) || is_one_long_word
}

impl Word<'_> {
    fn after(&self) -> &str {
        &self.rest[self.text.len()..]
    }

    /// `//user:password@host`, `user:password@host`, `-u user:password` and `-pPassword`.
    fn login(&self) -> Option<Range<usize>> {
        let in_url = self.before.ends_with(':') && self.text.starts_with("//");
        if let Some(password) = self.text.strip_prefix("-p").filter(|password| password.len() > 3) {
            let is_option = password.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-');
            return if !is_option || self.before.contains("mysql") { Some(2..self.text.len()) } else { None };
        }
        if !in_url && !self.after().starts_with(':') {
            return None;
        }
        let whole =
            self.rest[..self.rest.floor_char_boundary(2048)].split(|c: char| c.is_whitespace() || c == '"').next()?;
        let (start, is_option) =
            (if in_url { 2 } else { self.text.len() + 1 }, ["-u", "--user"].contains(&self.previous));
        if is_option && !in_url {
            return Some(start..whole.split('\'').next()?.len()).filter(|password| !password.is_empty());
        }
        let end = whole.rfind('@').filter(|end| *end > start)?;
        // A slash ends the host, unless it is in a password that was never escaped.
        let is_port = |port: &str| port.bytes().all(|byte| byte.is_ascii_digit());
        match whole[start..end].split_once('/') {
            None if in_url || !whole[start..end].contains([':', '\'', ',']) => Some(start..end),
            Some((host, _)) if in_url => {
                if host.split_once(':').is_some_and(|(_, port)| !is_port(port)) {
                    Some(start..end)
                } else {
                    None
                }
            }
            _ => None,
        }
    }

    fn vendors(&self) -> Option<Range<usize>> {
        if self.text.len() < MIN_VENDOR_BYTES {
            return None;
        }
        let mut starts = [0].into_iter().chain(self.text.match_indices(['/', '-']).map(|(at, _)| at + 1));
        let is_token = |text: &str| {
            text.len() >= MIN_VENDOR_BYTES && VENDOR_PREFIXES.iter().any(|prefix| text.starts_with(prefix))
        };
        starts.find(|&start| is_token(&self.text[start..])).map(|start| start..self.text.len())
    }

    /// It leaves the plain words of a route around a random id, as the masking of digits would.
    fn random(&self) -> Option<Range<usize>> {
        // A path is masked whole later, and is worth showing until then.
        let is_path = self.text.starts_with('/') && !self.text.starts_with("//") && !self.text.contains('+');
        if self.text.len() < 12 || is_path {
            return None;
        }
        let is_plain = |piece: &&str| {
            piece.len() < 24 && piece.bytes().all(|byte| byte.is_ascii_lowercase() || b"/.".contains(&byte))
        };
        let plain_len =
            |pieces: &mut dyn Iterator<Item = &str>| pieces.take_while(is_plain).map(str::len).sum::<usize>();
        let start = plain_len(&mut self.text.split_inclusive(['/', '.']));
        let tail =
            self.text[start..].rsplit(['/', '.']).take_while(is_plain).map(|piece| piece.len() + 1).sum::<usize>();
        let core = self.text.get(start..self.text.len().checked_sub(tail)?)?;
        let is_base64 =
            |piece: &str| piece.len() >= 24 && cases(piece).0 * 4 >= piece.len() && cases(piece).1 * 6 >= piece.len();
        let is_secret =
            core.split(['_', '-', '+', '/', '.', '~']).any(is_random) || core.split(['_', '-', '.']).any(is_base64);
        if is_secret { Some(start..start + core.len()) } else { None }
    }

    fn ends_with_any(&self, endings: &[&str]) -> bool {
        let bytes = self.text.as_bytes();
        let tail = |ending: &str| bytes.len().checked_sub(ending.len()).map(|start| &bytes[start..]);
        endings.iter().any(|ending| tail(ending).is_some_and(|tail| tail.eq_ignore_ascii_case(ending.as_bytes())))
    }

    /// The value that this word announces.
    fn announced(&self) -> Option<Range<usize>> {
        let (name, after) = (self.text, self.after());
        // Python prints the whole environment, which differs on every machine too.
        if name.ends_with("environ") && after.starts_with("({") {
            return Some(name.len()..self.rest.len());
        }
        let is_password = self.ends_with_any(&PASSWORD_NAMES);
        let names_key = (is_among(name, &["key"]) && is_among(self.previous, &["api", "access", "secret", "private"]))
            || (name == "provided" && is_among(self.previous, &["key"]));
        let is_named = is_password
            || names_key
            || (self.ends_with_any(&SECRET_NAMES) && !is_among(self.previous, &["unexpected"]));
        // A runner that shortens a long value may cut away the name of a secret.
        let is_cut = name.contains("...") || self.before.ends_with('…');
        let needs_sign =
            is_cut || is_among(name, &["pass"]) || name.ends_with("Pass") || self.ends_with_any(&["_pass"]);
        let is_scheme = SCHEMES[..3].contains(&name);
        if !(is_named || needs_sign || is_scheme || (after.starts_with('=') && is_among(name, &PARAMETER_NAMES))) {
            return None;
        }
        let gap = after.trim_start_matches(['"', '\'', '\\']).trim_start();
        let is_listed = is_named && after.starts_with(['"', '\'']) && gap.starts_with(',');
        let is_element = is_named && self.before.ends_with('<') && after.starts_with('>');
        let is_assigned = (gap.starts_with([':', '=', '：']) && !gap.starts_with("::") && !gap.starts_with("=="))
            || is_listed
            || is_element;
        let value = if is_assigned {
            gap.trim_start_matches([':', '=', '>', '：', ',', ' '])
        } else if is_named || is_scheme {
            [" is ", " was ", " "].iter().find_map(|verb| after.strip_prefix(verb))?
        } else {
            return None;
        };
        let is_header = is_assigned && self.ends_with_any(&["cookie"]);
        let (secret, is_quoted) = first_value(value, is_header);
        let is_introduced =
            name.starts_with("--") || is_among(self.previous, &["with", "using", "invalid", "bad", "wrong"]);
        let is_value = is_assigned
            || is_quoted
            || is_scheme
            || is_password
            || is_introduced
            || secret.contains(|c: char| c.is_ascii_digit());
        let start = secret.as_ptr() as usize - self.rest.as_ptr() as usize;
        if is_value && (is_quoted || is_named || !is_cut) && !describes(secret) {
            Some(start..start + secret.len())
        } else {
            None
        }
    }
}

/// The value that `text` opens with, and whether it is quoted. A header's goes on past spaces.
fn first_value(text: &str, is_header: bool) -> (&str, bool) {
    // Python writes `b'...'`, and many languages `Type('...')`.
    let unwrapped = text.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let is_wrapped = unwrapped.starts_with("('")
        || unwrapped.starts_with("(\"")
        || text.starts_with("b'")
        || text.starts_with("b\"");
    let text = if is_wrapped { unwrapped.trim_start_matches('(') } else { text.trim_start_matches('\\') };
    let quote = text.chars().next().filter(|c| "\"'`".contains(*c));
    let text = &text[quote.map_or(0, char::len_utf8)..];
    let text = SCHEMES.iter().find_map(|scheme| text.strip_prefix(scheme)?.strip_prefix(' ')).unwrap_or(text);
    let ends = |c: char| quote.map_or((c.is_whitespace() && !is_header) || "\"'…<".contains(c), |quote| c == quote);
    (
        text[..text.find(ends).unwrap_or(text.len())].trim_end_matches([',', ';', '.', ')', '}', ']', ':', '\\']),
        quote.is_some(),
    )
}

/// Whether a value is a state, or the name of an error or a variable, and so no credential.
fn describes(value: &str) -> bool {
    let is_constant = value.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_')
        && (value.contains('_') || value.starts_with('E'));
    let is_error = value.ends_with("Error") || value.ends_with("Exception");
    let is_syntax = value.starts_with(['{', '[']) && value.len() < 3;
    value.is_empty()
        || value == SECRET
        || is_constant
        || is_error
        || is_syntax
        || STATES.split(' ').any(|state| state.eq_ignore_ascii_case(value))
}
