//! How the user hears of what is running.

/// Nothing that it is told comes from a command's output.
pub trait Progress {
    fn begin(&self, step: &str);

    /// One of many short steps begins. It is worth showing only to someone who is watching.
    fn update(&self, step: &str);

    /// What began last has ended, as described.
    fn end(&self, step: &str, how: &str);
}

/// For a caller whose standard error is read by a program.
pub struct Silence;

impl Progress for Silence {
    fn begin(&self, _: &str) {}

    fn update(&self, _: &str) {}

    fn end(&self, _: &str, _: &str) {}
}
