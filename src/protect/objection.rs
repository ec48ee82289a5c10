//! What a rule says of a change, on its way to a [`Finding`].

use super::excerpt::{self, Excerpt};
use super::trees::Trees;
use crate::digest;
use crate::model::{Change, Finding, FindingKind, Standing, Subject, Waiver};

/// Findings are shown in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gravity {
    /// A test checks less than it did, or may.
    Weakening,
    /// A test expects something else.
    Expectation,
    /// The tests are run in another way.
    Harness,
    /// It does not block.
    Listed,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Objection {
    gravity: Gravity,
    pub path: String,
    /// The test, job or key within the file.
    key: String,
    what: String,
    excerpt: String,
    line: Option<u32>,
    /// What an approval is bound to.
    substance: String,
}

impl Objection {
    pub fn new(gravity: Gravity, path: &str, key: &str, what: impl Into<String>) -> Self {
        let what = what.into();
        Self {
            gravity,
            path: path.into(),
            key: key.into(),
            what,
            excerpt: String::new(),
            line: None,
            substance: String::new(),
        }
    }

    /// An objection to a file as a whole.
    pub fn to_file(gravity: Gravity, change: &Change, trees: &dyn Trees, why: &str) -> Self {
        let mut objection = Self::new(gravity, &change.path, "", format!("{}: {why}", happening(change)));
        objection.substance = format!("{:?} > {:?}", change.old, change.new);
        // A partial clone lacks the content, which the verdict on a whole file does not need.
        let Ok(Some((old, new))) = trees.texts(change) else { return objection };
        let Excerpt { text, line } = excerpt::of(&change.path, &old, &new);
        objection.excerpt = text;
        objection.line = change.new.as_ref().map(|_| line);
        // Bound to the edit, an approval outlives others' edits elsewhere in the file.
        if change.is_edit()
            && let Some(edit) = excerpt::edit_digest(&old, &new)
        {
            objection.substance = edit;
        }
        objection
    }

    pub fn at(self, line: u32) -> Self {
        Self { line: Some(line), ..self }
    }

    /// Shows how a piece of the file changed, and binds an approval to just that.
    pub fn showing(self, old: &str, new: &str) -> Self {
        Self { excerpt: excerpt::of(&self.path, old, new).text, ..self.bound_to([old, new]) }
    }

    /// Binds an approval to these too.
    pub fn bound_to<'a>(self, parts: impl IntoIterator<Item = &'a str>) -> Self {
        Self { substance: digest::of_parts([self.substance.clone(), digest::of_parts(parts)]), ..self }
    }

    pub fn order(&self) -> impl Ord {
        (self.gravity, &self.path, self.line, &self.key, &self.substance)
    }

    pub fn into_finding(self) -> Finding {
        let expected = match self.gravity {
            Gravity::Weakening | Gravity::Expectation => "tests that check what they did, or a maintainer's approval",
            Gravity::Harness => "unchanged, or approved by a maintainer",
            Gravity::Listed => "",
        };
        let observed = format!("{}\n{}", excerpt::visible(&self.path, &self.what), self.excerpt);
        let subject = Subject::file(&self.path, &self.key);
        let mut finding = Finding::new(FindingKind::ProtectedChange, subject, observed.trim_end(), expected);
        finding.waiver = Waiver::BoundTo(self.substance);
        if self.gravity == Gravity::Listed {
            finding.standing = Standing::Listed;
        }
        finding.at(&self.path, self.line)
    }
}

fn happening(change: &Change) -> &'static str {
    match (&change.old, &change.new) {
        (None, Some(new)) if new.leads_elsewhere() => "added as a link or submodule",
        (None, _) => "added",
        (_, None) => "deleted",
        (Some(old), Some(new)) if old.mode != new.mode => "changed in mode or type",
        _ => "changed",
    }
}
