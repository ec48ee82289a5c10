//! Turns the messages of a failure into causes: short texts that are the same in every run of the same code.
//!
//! Ledgers store causes, so a change that alters one needs a new version of the rules. [`v2`] holds today's, and
//! [`v1`] those that older ledgers name. `calendar`, `masking`, `plain` and `words` serve both, and are frozen with
//! them. `secret` and `variables` keep credentials out of all that is shown or stored.

mod calendar;
mod masking;
mod message;
mod names;
mod plain;
mod randomness;
mod secret;
pub(crate) mod v1;
pub(crate) mod v2;
mod variables;
mod words;

pub(crate) use message::{Excerpt, Message, Refinement, Repetition};
pub(crate) use names::steady_name;
pub(crate) use plain::{lines, plain};
pub(crate) use secret::{may_hold_secret, redact, redact_code, redact_name};
pub(crate) use v2::masked_lines;
pub(crate) use variables::{Secrets, is_secret_variable};
