//! The values that the other layers exchange.
//!
//! Readers fill a [`Draft`]. Once its project root is known it becomes a [`Run`]: sorted, with
//! retries folded. Comparing runs gives [`Finding`]s, gathered in a [`Verdict`].

mod change;
mod draft;
mod finding;
mod finding_json;
mod finish;
mod gate;
mod repeats;
pub(crate) mod root;
mod run;
mod test_name;
mod verdict;

pub(crate) use change::{Change, Mode, Version};
pub use draft::Draft;
pub(crate) use draft::Repeats;
pub(crate) use finding::{Detail, Waiver};
pub use finding::{Finding, FindingKind, GateName, Location, Standing, Subject};
pub use gate::{FlakyTest, GateOutcome, GateResult, LedgerSource, RerunCost, Severity};
pub use root::Rooting;
pub use run::{Counts, Failure, Fault, Outcome, ReportKind, Run, Test};
pub(crate) use run::{Slot, Suite, UNNAMED_TODO, WHOLE_RUN, full_name};
pub(crate) use test_name::TestName;
pub use verdict::{Advice, Commits, Exit, Verdict};
