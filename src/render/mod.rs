//! Output, one file for each format.
//!
//! A view turns a command's answer into a [`Page`], which `text` and `markdown` lay out. `json`
//! writes the answer itself, and `github` its findings. Names and messages stay text in all of them.

pub mod agent;
pub mod github;
pub mod json;
pub mod markdown;
mod page;
mod safe;
pub mod text;
pub mod views;

pub use page::Page;
pub(crate) use safe::line as safe_line;
