//! The `{placeholders}` of a gate's command.

use crate::text::shell_word;

/// Replaces each `{name}` with its value as one shell word, inside quotes too. `${name}` is the shell's.
pub(super) fn expand(command: &str, values: &[(&str, &str)]) -> String {
    let (mut script, mut rest, mut quote) = (String::new(), command, None);
    while let Some(c) = rest.chars().next() {
        let placeholder = values
            .iter()
            .find_map(|(name, value)| Some((value, rest.strip_prefix('{')?.strip_prefix(name)?.strip_prefix('}')?)));
        if let Some((value, after)) = placeholder.filter(|_| !script.ends_with('$')) {
            let word = shell_word(value);
            let quote = quote.filter(|_| word != *value).map(String::from).unwrap_or_default();
            script.extend([quote.as_str(), &word, &quote]);
            rest = after;
            continue;
        }
        if "'\"".contains(c) && (!script.ends_with('\\') || quote == Some('\'')) {
            quote = if quote == Some(c) { None } else { quote.or(Some(c)) };
        }
        script.push(c);
        rest = &rest[c.len_utf8()..];
    }
    script
}
