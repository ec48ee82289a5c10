//! Globs over `suite > test`.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::model::full_name;
use crate::{Problem, Result};

/// Selects tests by globs in which `*` crosses `/`.
#[derive(Clone, Debug)]
pub struct Selector {
    globs: GlobSet,
    text: String,
}

impl Selector {
    /// Brackets and braces match themselves too, since test names are full of them.
    ///
    /// # Errors
    /// When a pattern is too large to compile.
    pub fn new(patterns: &[String]) -> Result<Self> {
        let mut globs = GlobSetBuilder::new();
        for pattern in patterns {
            let literal: Vec<String> = pattern.split('*').map(globset::escape).collect();
            let readings = [(pattern.clone(), true), (literal.join("*"), false)];
            for (glob, escapes) in readings {
                GlobBuilder::new(&glob)
                    .backslash_escape(escapes)
                    .build()
                    .into_iter()
                    .for_each(|glob| _ = globs.add(glob));
            }
        }
        let globs = globs.build().map_err(|error| Problem::new(error.to_string(), "Use a shorter pattern."))?;
        Ok(Self { globs, text: patterns.join(", ") })
    }

    /// An error of a whole suite matches as `suite`, and as `suite > `.
    pub fn matches(&self, suite: &str, test: &str) -> bool {
        self.globs.is_match(full_name(suite, test)) || (test.is_empty() && self.globs.is_match(format!("{suite} > ")))
    }

    pub(crate) fn selects_nothing(&self, among: &str) -> Problem {
        Problem::new(
            format!("the pattern {} matches no {among}", self.text),
            "A pattern must match all of `suite > test`, as in '*auth* > *token*'.",
        )
    }
}
