//! Globs over `suite > test`.

use std::collections::BTreeSet;

use foldhash::HashMap;
use globset::{GlobBuilder, GlobMatcher};

use crate::model::full_name;
use crate::{Problem, Result};

/// Selects tests by globs in which `*` crosses `/`.
#[derive(Clone, Debug)]
pub struct Selector {
    patterns: Vec<Pattern>,
    /// The patterns by their text before the first special character, so that a name is held against few of them.
    by_opening: HashMap<String, Vec<usize>>,
    opening_lengths: BTreeSet<usize>,
}

#[derive(Clone, Debug)]
struct Pattern {
    text: String,
    /// The more literal first.
    readings: Vec<GlobMatcher>,
}

impl Pattern {
    /// Test names are full of brackets and braces, so a pattern is also read with only `*` special.
    fn new(text: &str) -> Self {
        let literal = text.split('*').map(globset::escape).collect::<Vec<_>>().join("*");
        let mut globs = vec![GlobBuilder::new(&literal).backslash_escape(false).build()];
        if text.contains(['?', '[', '{', '\\']) {
            globs.push(GlobBuilder::new(text).backslash_escape(true).build());
        }
        Self { text: text.into(), readings: globs.iter().flatten().map(globset::Glob::compile_matcher).collect() }
    }
}

impl Selector {
    pub fn new(patterns: &[String]) -> Self {
        let mut by_opening: HashMap<String, Vec<usize>> = HashMap::default();
        for (place, pattern) in patterns.iter().enumerate() {
            let opening = pattern.split(['*', '?', '[', '{', '\\']).next().unwrap_or("");
            by_opening.entry(opening.into()).or_default().push(place);
        }
        let opening_lengths = by_opening.keys().map(String::len).collect();
        Self { patterns: patterns.iter().map(|text| Pattern::new(text)).collect(), by_opening, opening_lengths }
    }

    /// Keeps, of each pattern, the first reading that matches one of `names`.
    ///
    /// # Errors
    /// When a pattern matches none of them, which `what` describes.
    pub(crate) fn among<'a>(&self, what: &str, names: impl Iterator<Item = (&'a str, &'a str)>) -> Result<Self> {
        let mut names = names.peekable();
        let sample = names.peek().map(|(suite, test)| format!(" One such name is: {}", full_name(suite, test)));
        let mut best: Vec<Option<usize>> = vec![None; self.patterns.len()];
        for (suite, test) in names {
            for (place, reading) in self.matching(suite, test) {
                best[place] = Some(best[place].map_or(reading, |earlier| earlier.min(reading)));
            }
        }
        let mut narrowed = self.clone();
        for (pattern, reading) in narrowed.patterns.iter_mut().zip(best) {
            let Some(reading) = reading else {
                let rule = "A pattern must match all of `suite > test`; * stands for any text.";
                let cause = format!("the pattern {} matches no {what}", pattern.text);
                return Err(Problem::new(cause, format!("{rule}{}", sample.unwrap_or_default())));
            };
            pattern.readings = vec![pattern.readings.swap_remove(reading)];
        }
        Ok(narrowed)
    }

    /// Whether any pattern matches the test.
    pub fn matches(&self, suite: &str, test: &str) -> bool {
        !self.matching(suite, test).is_empty()
    }

    /// The places of the patterns that match, each with that of its first reading that does.
    fn matching(&self, suite: &str, test: &str) -> Vec<(usize, usize)> {
        let name = format!("{suite} > {test}");
        // An error of a whole suite also matches as `suite` alone.
        let is_match = |glob: &GlobMatcher| glob.is_match(&name) || (test.is_empty() && glob.is_match(suite));
        let openings = self.opening_lengths.iter().filter_map(|&len| name.get(..len));
        let places = openings.filter_map(|opening| self.by_opening.get(opening)).flatten();
        places.filter_map(|&place| Some((place, self.patterns[place].readings.iter().position(is_match)?))).collect()
    }
}
