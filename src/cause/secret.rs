//! Removes credentials from a message. Ledgers get committed, and verdicts get posted.
//!
//! A secret is known by its place (in a URL, or after a word such as `password`) or by its look.

use std::borrow::Cow;

pub(super) const SECRET: &str = "<secret>";

/// A name that ends so announces a secret.
const SECRET_NAMES: [&str; 22] = [
    "password",
    "passwd",
    "passphrase",
    "pwd",
    "_pass",
    "secret",
    "token",
    "apikey",
    "api_key",
    "api-key",
    "_key",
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
    "パスワード",
];
/// These announce one only as `name=value`.
const PARAMETER_NAMES: [&str; 6] = ["key", "pass", "auth", "sig", "session", "jwt"];
const SCHEMES: [&str; 4] = ["Bearer", "bearer", "Basic", "Token"];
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
const STATES: [&str; 36] = [
    "undefined",
    "null",
    "none",
    "nil",
    "true",
    "false",
    "yes",
    "no",
    "not",
    "empty",
    "missing",
    "required",
    "unset",
    "expired",
    "invalid",
    "malformed",
    "revoked",
    "rejected",
    "denied",
    "unknown",
    "unauthorized",
    "failed",
    "cannot",
    "could",
    "unable",
    "error",
    "token",
    "auth",
    "authentication",
    "is",
    "was",
    "must",
    "the",
    "expected",
    "for",
    "of",
];

fn is_token_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_-+/.~".contains(c)
}

pub(crate) fn redact(line: &str) -> Cow<'_, str> {
    let mut kept = String::new();
    let (mut at, mut copied, mut previous) = (0, 0, "");
    while let Some(skip) = line[at..].find(|c| is_token_char(c) || c == 'パ') {
        let start = at + skip;
        let rest = &line[start..];
        let len = if rest.starts_with("パスワード") {
            "パスワード".len()
        } else {
            rest.find(|c| !is_token_char(c)).unwrap_or(rest.len())
        };
        at = start + len.max(rest.chars().next().map_or(1, char::len_utf8));
        let (word, after) = (&line[start..at], &line[at..]);
        let secret = if let Some(user) = url_user(&line[..start], rest) {
            Some(start + 2..start + user)
        } else if looks_secret(word) {
            Some(start..at)
        } else {
            announced(previous, word, after).map(|value| at + value.start..at + value.end)
        };
        previous = word;
        if let Some(secret) = secret {
            kept.push_str(&line[copied..secret.start]);
            kept.push_str(SECRET);
            (copied, at) = (secret.end, secret.end);
        }
    }
    if copied == 0 { line.into() } else { (kept + &line[copied..]).into() }
}

/// Where `user:password` ends in the `//user:password@host` of a URL.
fn url_user(before: &str, text: &str) -> Option<usize> {
    if !before.ends_with(':') || !text.starts_with("//") {
        return None;
    }
    let url = &text[..text.floor_char_boundary(2048)];
    let url = url.split(char::is_whitespace).next()?;
    let end = url.rfind('@')?;
    // A slash ends the host, unless it is in a password that was never escaped.
    let Some((host, _)) = url[2..end].split_once('/') else { return Some(end) };
    let is_port = |port: &str| port.bytes().all(|byte| byte.is_ascii_digit());
    host.split_once(':').is_some_and(|(_, port)| !is_port(port)).then_some(end)
}

fn looks_secret(word: &str) -> bool {
    if word.len() < 12 {
        return false;
    }
    let is_vendors = |text: &str| text.len() >= 12 && VENDOR_PREFIXES.iter().any(|prefix| text.starts_with(prefix));
    let is_random = |piece: &str| {
        let count = |class: fn(&u8) -> bool| piece.bytes().filter(class).count();
        let (upper, lower, digits) =
            (count(u8::is_ascii_uppercase), count(u8::is_ascii_lowercase), count(u8::is_ascii_digit));
        let mixed_case = upper * 3 >= piece.len() && lower * 4 >= piece.len();
        match piece.len() {
            ..12 => false,
            12..16 => mixed_case && digits > 0,
            16..24 => mixed_case || (digits > 2 && digits < piece.len()),
            _ => mixed_case || (digits > 2 && digits < piece.len()) || (digits == 0 && (upper == 0 || lower == 0)),
        }
    };
    let is_base64 = |piece: &str| {
        let (upper, lower) = (
            piece.bytes().filter(u8::is_ascii_uppercase).count(),
            piece.bytes().filter(u8::is_ascii_lowercase).count(),
        );
        piece.len() >= 24 && upper * 4 >= piece.len() && lower * 6 >= piece.len()
    };
    // A path is masked whole later, and is worth showing until then.
    let is_path = word.starts_with('/') && !word.starts_with("//") && !word.contains('+');
    !is_path
        && (word.split('/').any(is_vendors)
            || word.split(['_', '-', '+', '/', '.', '~']).any(is_random)
            || word.split(['_', '-', '.']).any(is_base64))
}

/// The place, in `after`, of the value that `name` announces.
fn announced(previous: &str, name: &str, after: &str) -> Option<std::ops::Range<usize>> {
    let ends_with = |suffix: &&str| {
        name.len() >= suffix.len()
            && name.as_bytes()[name.len() - suffix.len()..].eq_ignore_ascii_case(suffix.as_bytes())
    };
    let is_key = |word: &str| word.eq_ignore_ascii_case("key");
    let names_key = (is_key(name)
        && ["api", "access", "secret", "private"].iter().any(|kind| kind.eq_ignore_ascii_case(previous)))
        || (name == "provided" && is_key(previous));
    let is_parsers = previous.eq_ignore_ascii_case("unexpected");
    let strong = (SECRET_NAMES.iter().any(ends_with) || names_key) && !is_parsers;
    let is_scheme = SCHEMES[..3].contains(&name);
    let is_parameter = after.starts_with('=') && PARAMETER_NAMES.iter().any(|word| word.eq_ignore_ascii_case(name));
    if !(strong || is_scheme || is_parameter) {
        return None;
    }
    let gap = after.trim_start_matches(['"', '\'', '\\']).trim_start();
    let assigned = gap.starts_with([':', '=', '：']) && !gap.starts_with("::") && !gap.starts_with("==");
    let mut value =
        if assigned { gap.trim_start_matches([':', '=', '>', '：', ' ']) } else { after.strip_prefix(' ')? };
    let stated =
        value.strip_prefix("is ").or_else(|| value.strip_prefix("was ")).filter(|rest| rest.starts_with(['"', '\'']));
    value = stated.unwrap_or(value).trim_start_matches('\\');
    let quote = value.chars().next().filter(|c| "\"'`".contains(*c));
    value = &value[quote.map_or(0, char::len_utf8)..];
    value = SCHEMES.iter().find_map(|scheme| value.strip_prefix(scheme)?.strip_prefix(' ')).unwrap_or(value);
    let ends = |c: char| match quote {
        Some(quote) => c == quote,
        None => c.is_whitespace() || "\"'…".contains(c),
    };
    let whole = &value[..value.find(ends).unwrap_or(value.len())];
    let secret = whole.trim_end_matches([',', ';', '.', ')', '}', ']', ':', '\\']);
    let introduced = name.starts_with("--")
        || ["with", "using", "invalid", "bad", "wrong"].iter().any(|word| word.eq_ignore_ascii_case(previous));
    let is_value =
        assigned || quote.is_some() || is_scheme || introduced || secret.contains(|c: char| c.is_ascii_digit());
    let is_state = STATES.iter().any(|state| state.eq_ignore_ascii_case(secret));
    let start = after.len() - value.len();
    (is_value && !is_state && !secret.is_empty() && secret != SECRET).then_some(start..start + secret.len())
}
