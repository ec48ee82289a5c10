//! Passwords that are known by their place beside a user's name.

use std::ops::Range;

use super::token::Token;

pub(super) fn password(token: &Token<'_>) -> Option<Range<usize>> {
    let finders = [in_url, after_password_option, after_user_option, before_host, in_pair];
    finders.iter().find_map(|find| find(token)).filter(|place| !place.is_empty())
}

/// The token and all that is joined to it.
fn whole<'a>(token: &Token<'a>) -> &'a str {
    token.rest.split(|c: char| c.is_whitespace() || c == '"').next().unwrap_or("")
}

/// `scheme://user:password@host`.
pub(super) fn in_url(token: &Token<'_>) -> Option<Range<usize>> {
    if !token.before.ends_with(':') || !token.text.starts_with("//") {
        return None;
    }
    let (login, _) = whole(token)[2..].rsplit_once('@')?;
    // A slash ends the host, unless it is in a password that was never escaped.
    let has_password = |host: &str| host.split_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_err());
    let is_login = !login.is_empty() && login.split_once('/').is_none_or(|(host, _)| has_password(host));
    if is_login { Some(2..2 + login.len()) } else { None }
}

/// `-pPassword`, and `-p Password` in a login.
fn after_password_option(token: &Token<'_>) -> Option<Range<usize>> {
    let attached = token.text.strip_prefix("-p")?;
    if attached.len() > 3 {
        let is_option = attached.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-');
        let end = whole(token).split('\'').next()?.len();
        return if !is_option || token.follows("mysql") { Some(2..end) } else { None };
    }
    // `mkdir -p` and `pytest -p` take no password.
    let is_login = ["login", "sshpass", "-u ", "-u'", "-u\"", "--user"].iter().any(|sign| token.follows(sign));
    if !attached.is_empty() || !is_login {
        return None;
    }
    Some(first_word(token, token.after().trim_start_matches(['\'', '"', ',', ' '])))
}

/// `-u user:password`.
fn after_user_option(token: &Token<'_>) -> Option<Range<usize>> {
    if !matches!(token.previous, "-u" | "--user") {
        return None;
    }
    Some(first_word(token, token.after().strip_prefix(':')?))
}

/// `user:password@host`, and Oracle's `thin:user/password@host`.
fn before_host(token: &Token<'_>) -> Option<Range<usize>> {
    let is_oracles = token.before.ends_with("thin:") || token.before.ends_with("oci:") || token.previous == "sqlplus";
    let start = if is_oracles {
        token.text.find('/')? + 1
    } else if token.after().starts_with(':') {
        token.text.len() + 1
    } else {
        return None;
    };
    let (password, _) = whole(token).get(start..)?.rsplit_once('@')?;
    if is_oracles || !password.contains([':', '\'', ',', '/']) { Some(start..start + password.len()) } else { None }
}

/// `auth=('user', 'password')` and `BasicAuth("user", "password")`.
fn in_pair(token: &Token<'_>) -> Option<Range<usize>> {
    if !token.after().starts_with(['=', '(', ':', '\'', '"']) || !token.ends_with_any(&["auth", "credentials", "login"])
    {
        return None;
    }
    let pair = token.after().trim_start_matches(['\'', '"', '=', ':', ' ']).strip_prefix(['(', '['])?;
    let (_, after_user) = pair.strip_prefix(['\'', '"'])?.split_once(['\'', '"'])?;
    let password = after_user.strip_prefix(',')?.trim_start().strip_prefix(['\'', '"'])?;
    let start = token.start_of(password);
    Some(start..start + password.find(['\'', '"'])?)
}

fn first_word(token: &Token<'_>, tail: &str) -> Range<usize> {
    let start = token.start_of(tail);
    start..start + tail.find(|c: char| c.is_whitespace() || c == '\'' || c == '"').unwrap_or(tail.len())
}
