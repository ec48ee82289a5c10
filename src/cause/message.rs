//! One error as a report gives it, and the lines of it that count.

/// A runner's own way to pick the lines of its errors. It gives `None` for a text of another shape.
pub type Refinement = fn(&Message) -> Option<Vec<Excerpt>>;

/// One error as a report gives it. Any part may be empty, and none is free of secrets.
#[derive(Clone, Debug, Default)]
pub struct Message {
    /// The type of the exception.
    pub kind: String,
    /// The short message.
    pub summary: String,
    /// The full text, with its stack trace.
    pub body: String,
    /// What the test printed, for runners that say nothing else.
    pub output: String,
    /// The names of the test, longest first. They leave its cause, so that it can be renamed.
    pub own_names: Vec<String>,
    /// Whether the report calls it an error, as against a failed assertion.
    pub is_error: bool,
    /// The runner that wrote it, where the report shows that.
    pub runner: &'static str,
    pub repetition: Repetition,
    pub refinement: Option<Refinement>,
}

impl Message {
    /// A message that has only a text.
    pub fn of(body: impl Into<String>) -> Self {
        Self { body: body.into(), ..Self::default() }
    }
}

/// Why a message may say again what an earlier one of the same test said. It then counts once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Repetition {
    /// It does not: two equal messages are two errors.
    #[default]
    None,
    /// It comes from a later attempt, or from another shard.
    LaterRun,
    /// It comes from another worker of the same run.
    OtherWorker,
}

/// The lines of one error that say what went wrong.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Excerpt {
    /// Other words here are another cause.
    pub lines: Vec<String>,
    /// A change here is only a drift: the context of a diff, a dump, or a log.
    pub context: Vec<String>,
    /// Whether the runner says that it left some of the context out.
    pub is_abridged: bool,
}

impl Excerpt {
    pub fn of(line: impl Into<String>) -> Self {
        Self { lines: vec![line.into()], ..Self::default() }
    }
}
