//! A gate's command as one line for `cmd`, which would otherwise run only its first line.

use crate::{Problem, Result};

/// These reach to the end of the joined line, or need a batch file.
const BATCH_WORDS: [&str; 5] = ["if", "for", "goto", "setlocal", "("];

/// The lines run in turn, and the last gives the exit code, as in `sh`.
pub fn for_cmd(script: &str) -> Result<String> {
    let script = script.replace("^\n", "").replace(" \\\n", " ");
    let lines: Vec<&str> = script.lines().map(str::trim).filter(|line| !is_blank_or_comment(line)).collect();
    if lines.len() > 1 && needs_batch_file(&lines) {
        return Err(Problem::new(
            "a command of several lines uses `if`, `for`, a block or a variable that it sets, which cmd cannot run so",
            "Put it in a .cmd file, and name that as the command.",
        ));
    }
    // A space ahead of the `&` would end up in the value of a `set`.
    Ok(lines.into_iter().map(with_windows_start).collect::<Vec<_>>().join("& "))
}

fn first_word(line: &str) -> String {
    line.split(' ').next().unwrap_or(line).trim_start_matches('@').to_ascii_lowercase()
}

fn is_blank_or_comment(line: &str) -> bool {
    line.is_empty() || line.starts_with('#') || line.starts_with("::") || first_word(line) == "rem"
}

/// cmd fills in every `%name%` of a line before it runs any of it.
fn needs_batch_file(lines: &[&str]) -> bool {
    let sets_variable = lines.iter().any(|line| first_word(line) == "set");
    lines.iter().any(|line| {
        let reads_too_early =
            line.to_ascii_lowercase().contains("%errorlevel%") || (sets_variable && line.contains('%'));
        reads_too_early || line.ends_with('(') || BATCH_WORDS.contains(&first_word(line).as_str())
    })
}

/// `TZ=UTC ./gradlew test` becomes `set "TZ=UTC"&& .\gradlew test`, so that one config serves every system.
fn with_windows_start(line: &str) -> String {
    let (word, rest) = line.split_at(word_len(line));
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    match word.split_once('=') {
        Some((name, value)) if is_name(name) && !rest.is_empty() => {
            format!("set \"{name}={}\"&& {}", value.trim_matches(['"', '\'']), with_windows_start(rest.trim_start()))
        }
        _ if word.starts_with("./") => word.replace('/', "\\") + rest,
        _ => line.into(),
    }
}

fn word_len(line: &str) -> usize {
    let mut is_quoted = false;
    for (at, c) in line.char_indices() {
        match c {
            '"' | '\'' => is_quoted = !is_quoted,
            ' ' if !is_quoted => return at,
            _ => {}
        }
    }
    line.len()
}

#[cfg(test)]
mod tests {
    use super::for_cmd;

    #[test]
    fn every_line_runs() {
        assert_eq!(for_cmd("set A=1\n\nrem why\nnpm ^\n test\n").unwrap(), "set A=1& npm  test");
        assert_eq!(for_cmd("A='b c' B=2 ./gradlew x/y").unwrap(), r#"set "A=b c"&& set "B=2"&& .\gradlew x/y"#);
        assert_eq!(for_cmd("if exist a exit 1").unwrap(), "if exist a exit 1");
    }

    #[test]
    fn what_would_change_its_meaning_on_one_line_is_refused() {
        for script in ["if exist a del a\ntest", "test\nexit %ERRORLEVEL%", "set A=1\ntest %A%", "a || (\nb\n)"] {
            assert!(for_cmd(script).is_err(), "{script}");
        }
    }
}
