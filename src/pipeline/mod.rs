//! The one way to a verdict. A command chooses the stages, and no stage knows which command called it.
//!
//! ```text
//! changeset -> expectations -> runs -> compare -> reruns -> approval -> verdict -> record
//!     +-----------> protected changes ---------------------------^
//! ```
//!
//! `stages` has the order. The runs, with their expectations, come from `given` reports, from a `pair` of
//! them, or from the `gates` of a config. `approval` is settled once, over all that the stages found.

mod approval;
mod assessment;
mod gates;
mod given;
mod pair;
mod record;
mod stages;

pub use approval::Approvals;
pub use given::GivenRun;
pub use record::Recording;
pub use stages::{Pipeline, Protection, Runs};
