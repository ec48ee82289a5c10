//! Removes credentials from text. Ledgers get committed, and verdicts get posted.
//!
//! A secret is known by its `look`, by its place in a `login`, or by the `label` before it.

mod label;
mod login;
mod look;
mod token;

use std::borrow::Cow;
use std::ops::Range;

use super::masking::SECRET;
use token::Token;

/// The line without anything that may be a secret.
pub(crate) fn redact(line: &str) -> Cow<'_, str> {
    let finders = [login::password, look::vendor_token, look::random_text, label::value];
    replace(line, |token| finders.iter().find_map(|find| find(token)))
}

/// A test's name without what is surely a secret. Its parameters may come from the environment, but
/// "rejects a password that is too short" must stay as it is.
pub(crate) fn redact_name(name: &str) -> Cow<'_, str> {
    let finders = [login::in_url, look::vendor_token, label::sure_value];
    replace(name, |token| finders.iter().find_map(|find| find(token)))
}

/// A line of code without what can only be a secret. `secret = generate()` is code that a reviewer must see.
pub(crate) fn redact_code(line: &str) -> Cow<'_, str> {
    replace(line, |token| login::in_url(token).or_else(|| look::vendor_token(token)))
}

/// A quick test that spares most names the work of [`redact_name`].
pub(crate) fn may_hold_secret(name: &str) -> bool {
    const CAPITALS_OF_A_TOKEN: u8 = 6;
    let (mut has_mark, mut capitals) = (false, 0u8);
    // Without an early exit, the compiler tests many bytes at once.
    for byte in name.bytes() {
        has_mark |= (byte == b'@') | (byte == b'[') | (byte == b'"') | (byte == b'=') | (byte == b':');
        capitals = capitals.wrapping_add(u8::from(byte.is_ascii_uppercase()));
    }
    has_mark || capitals >= CAPITALS_OF_A_TOKEN || name.len() > usize::from(u8::MAX)
}

/// `find` gives the place of a secret, counted from the start of a token.
fn replace(line: &str, find: impl Fn(&Token<'_>) -> Option<Range<usize>>) -> Cow<'_, str> {
    let mut kept = String::new();
    let mut copied = 0;
    let mut next = Token::first(line, 0, "");
    while let Some(token) = next {
        let start = token.before.len();
        if let Some(secret) = find(&token) {
            kept.extend([&line[copied..start + secret.start], SECRET]);
            copied = start + secret.end;
        }
        next = Token::first(line, copied.max(start + token.text.len()), token.text);
    }
    if copied == 0 { line.into() } else { (kept + &line[copied..]).into() }
}

#[cfg(test)]
mod tests;
