//! A part of a report whose tests come in the same order in every run: one file of Jest's, or one `<testsuite>`.

/// What it means when one block lists a name twice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Repeats {
    /// Different tests that share the name.
    #[default]
    Distinct,
    /// Attempts of one test, where a failed attempt may look like a pass.
    UnmarkedAttempts,
    /// Attempts of one test, rerun until it passes.
    Reruns,
    /// As `Reruns` for a name that ends in `()`, which is one method's. Rows of a table may share any other.
    RerunsOfMethods,
}

#[derive(Clone, Debug)]
pub(super) struct Block {
    pub label: String,
    pub repeats: Repeats,
    /// The index of the report that holds it.
    pub report: usize,
}
