//! Gitignore patterns, ignoring case and Unicode form.

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use unicode_normalization::UnicodeNormalization;

use crate::model::Change;
use crate::{Problem, Result};

/// A list of patterns. Later ones, and `!`, override earlier ones as in `.gitignore`.
#[derive(Clone, Debug)]
pub struct Patterns {
    matcher: Gitignore,
    /// The folders that lead to anchored patterns. A link in their place brings in whatever it likes.
    parents: Gitignore,
}

fn fold(text: &str) -> String {
    if text.is_ascii() { text.to_ascii_lowercase() } else { text.to_lowercase().nfc().collect() }
}

impl Patterns {
    /// # Errors
    /// When a pattern is malformed, or is one that `.gitignore` would silently drop.
    pub fn new<T: AsRef<str>>(patterns: &[T]) -> Result<Self> {
        let (mut matcher, mut parents) = (GitignoreBuilder::new("."), GitignoreBuilder::new("."));
        let invalid = |cause: String| {
            Problem::new(cause, "Write it as in .gitignore, with forward slashes: tests/ or /src/*.snap")
        };
        for given in patterns.iter().map(AsRef::as_ref) {
            let folded = fold(given);
            let (sign, pattern) = folded.strip_prefix('!').map_or(("", &*folded), |rest| ("!", rest));
            let pattern = pattern.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(pattern);
            let pattern = if matches!(pattern, "/" | ".") { "*" } else { pattern };
            let escapes_letter = pattern.split('\\').skip(1).any(|rest| rest.starts_with(char::is_alphanumeric));
            if pattern.trim().is_empty() || pattern.starts_with('#') || escapes_letter {
                return Err(invalid(format!("the pattern \"{given}\" can match nothing")));
            }
            matcher.add_line(None, &format!("{sign}{pattern}")).map_err(|error| invalid(error.to_string()))?;
            let folders = pattern.trim_matches('/');
            for (end, _) in
                folders.match_indices('/').filter(|(end, _)| sign.is_empty() && !folders[..*end].ends_with("**"))
            {
                _ = parents.add_line(None, &format!("/{}", &folders[..end]));
            }
        }
        let build = |builder: GitignoreBuilder| builder.build().map_err(|error| invalid(error.to_string()));
        Ok(Self { matcher: build(matcher)?, parents: build(parents)? })
    }

    /// Whether a pattern matches this very path.
    pub fn matches_entry(&self, path: &str, is_folder: bool) -> bool {
        self.matcher.matched(fold(path), is_folder).is_ignore()
    }

    /// Whether a pattern matches the file, or a folder above it.
    pub fn matches(&self, path: &str) -> bool {
        if self.matcher.is_empty() {
            return false;
        }
        let path = fold(path);
        path.match_indices('/').any(|(end, _)| self.matcher.matched(&path[..end], true).is_ignore())
            || self.matcher.matched(&path, false).is_ignore()
    }

    /// Whether the change could alter a matching file. A link or submodule counts as a folder too.
    pub fn touches(&self, change: &Change) -> bool {
        let as_folder =
            || self.matches_entry(&change.path, true) || self.parents.matched(fold(&change.path), true).is_ignore();
        self.matches(&change.path) || (change.leads_elsewhere() && as_folder())
    }
}
