//! A known-failure ledger and test-result differ: did this change make anything worse?
//!
//! ```
//! use knownfail::model::{Draft, Exit, FindingKind, Rooting, Run};
//!
//! fn run(xml: &str) -> knownfail::Result<Run> {
//!     let mut draft = Draft::default();
//!     knownfail::report::read("report.xml", xml.as_bytes(), &mut draft)?;
//!     draft.finish(&Rooting::default())
//! }
//!
//! let old = run(r#"<testsuite name="cart"><testcase name="adds"/></testsuite>"#)?;
//! let new = run(r#"<testsuite name="cart"><testcase name="adds"><failure/></testcase></testsuite>"#)?;
//! let verdict = knownfail::compare::diff(&old, &new, None);
//! assert_eq!(verdict.exit(), Exit::Blocked);
//! assert_eq!(verdict.findings[0].kind, FindingKind::NewFailure);
//! # Ok::<(), knownfail::Problem>(())
//! ```
//!
//! Each layer imports only from its own row and those below it:
//!
//! | Layer | Modules |
//! |---|---|
//! | Arguments and exit codes | [`cli`] |
//! | Commands and output | [`check`], [`paths`], [`gate`], [`render`] |
//! | Input and output | [`git`], [`exec`], [`store`] |
//! | Decisions | [`compare`], [`protect`], [`stats`], [`score`] |
//! | Formats | [`report`], [`ledger`], [`config`], [`record`] |
//! | Values | [`model`], [`cause`] |

pub mod cause;
pub mod check;
pub mod cli;
pub mod compare;
pub mod config;
mod digest;
pub mod exec;
pub mod gate;
pub mod git;
pub mod ledger;
pub mod model;
mod parallel;
pub mod paths;
mod problem;
pub mod protect;
pub mod record;
pub mod render;
pub mod report;
pub mod score;
pub mod stats;
pub mod store;
#[cfg(test)]
mod testing;
mod text;

pub use problem::{Problem, Result};
