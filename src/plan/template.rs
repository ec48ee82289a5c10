//! The `{placeholders}` of a gate's command.

use crate::text::shell_word;

/// Replaces each `{name}` with its value as one shell word, inside quotes too. `${name}` is the shell's.
pub fn expand(command: &str, values: &[(&str, &str)]) -> String {
    let mut script = String::new();
    let mut rest = command;
    let mut open_quote = None;
    while let Some(c) = rest.chars().next() {
        if !script.ends_with('$')
            && let Some((value, after)) = placeholder(rest, values)
        {
            script += &as_word(value, open_quote);
            rest = after;
            continue;
        }
        let is_escaped = script.ends_with('\\') && open_quote != Some('\'');
        if matches!(c, '\'' | '"') && !is_escaped {
            open_quote = if open_quote == Some(c) { None } else { open_quote.or(Some(c)) };
        }
        script.push(c);
        rest = &rest[c.len_utf8()..];
    }
    script
}

/// The value of the placeholder that `text` opens with, and the text after it.
fn placeholder<'a>(text: &'a str, values: &[(&str, &'a str)]) -> Option<(&'a str, &'a str)> {
    let inner = text.strip_prefix('{')?;
    values.iter().find_map(|(name, value)| Some((*value, inner.strip_prefix(name)?.strip_prefix('}')?)))
}

/// A value that needs quotes of its own steps out of the command's.
fn as_word(value: &str, open_quote: Option<char>) -> String {
    let word = shell_word(value);
    match open_quote {
        Some(quote) if word != value => format!("{quote}{word}{quote}"),
        _ => word,
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::expand;

    #[test]
    fn a_value_stays_one_word_wherever_it_stands() {
        for command in ["a {dir}/x", "a '{dir}/x'", "a \"{dir}/x\""] {
            let script = expand(command, &[("dir", "it's $(b)")]);
            assert_eq!(shlex::split(&script).unwrap(), ["a", "it's $(b)/x"], "{script}");
        }
        assert_eq!(expand("${dir} {other}", &[("dir", "a")]), "${dir} {other}");
    }
}
