//! Syntax trees that look alike in every language.
//!
//! A [`Language`] is a tree-sitter grammar and a table in `languages/`. `lower` turns the grammar's tree into
//! [`Node`]s, without layout, comments and the choice of quotes. `names` says what a node defines, uses and calls.

mod document;
mod language;
mod layout;
mod literal;
mod lower;
pub(super) mod names;
mod node;

pub(super) use document::{Document, Unparsed};
pub(super) use language::{ImportStyle, Language, Mobility};
pub(super) use node::{Class, Node};
