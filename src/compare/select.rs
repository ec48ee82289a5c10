//! Globs over `suite > test`.

use globset::{GlobBuilder, GlobMatcher};

use crate::model::full_name;
use crate::{Problem, Result};

/// Selects tests by globs in which `*` crosses `/`.
#[derive(Clone, Debug)]
pub struct Selector {
    /// Each pattern with its readings, the more literal first.
    patterns: Vec<(String, Vec<GlobMatcher>)>,
}

/// An error of a whole suite matches as `suite`, and as `suite > `.
fn is_match(glob: &GlobMatcher, suite: &str, test: &str) -> bool {
    glob.is_match(full_name(suite, test)) || (test.is_empty() && glob.is_match(format!("{suite} > ")))
}

impl Selector {
    /// Test names are full of brackets and braces, so each pattern is also read with only `*` special.
    pub fn new(patterns: &[String]) -> Self {
        let readings = |pattern: &String| {
            let literal: Vec<String> = pattern.split('*').map(globset::escape).collect();
            let globs = [
                GlobBuilder::new(&literal.join("*")).backslash_escape(false).build(),
                GlobBuilder::new(pattern).backslash_escape(true).build(),
            ];
            (pattern.clone(), globs.iter().flatten().map(globset::Glob::compile_matcher).collect())
        };
        Self { patterns: patterns.iter().map(readings).collect() }
    }

    /// Keeps, of each pattern, the first reading that matches one of `names`.
    ///
    /// # Errors
    /// When a pattern matches none of them, which `what` describes.
    pub(crate) fn among<'a, I: Iterator<Item = (&'a str, &'a str)>>(
        &self,
        what: &str,
        names: impl Fn() -> I,
    ) -> Result<Self> {
        let narrowed = |(pattern, readings): &(String, Vec<GlobMatcher>)| {
            let reading = readings
                .iter()
                .find(|glob| names().any(|(suite, test)| is_match(glob, suite, test)))
                .ok_or_else(|| {
                    let sample = names()
                        .next()
                        .map(|(suite, test)| format!(" One such name is: {}", full_name(suite, test)))
                        .unwrap_or_default();
                    Problem::new(
                        format!("the pattern {pattern} matches no {what}"),
                        format!("A pattern must match all of `suite > test`; * stands for any text.{sample}"),
                    )
                })?;
            Ok((pattern.clone(), vec![reading.clone()]))
        };
        Ok(Self { patterns: self.patterns.iter().map(narrowed).collect::<Result<_>>()? })
    }

    /// Whether any pattern matches the test.
    pub fn matches(&self, suite: &str, test: &str) -> bool {
        self.patterns.iter().flat_map(|(_, readings)| readings).any(|glob| is_match(glob, suite, test))
    }
}
