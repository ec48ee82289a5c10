//! The rule that an existing test file may only grow.

mod disguises;
mod javascript;
mod layout;
mod other_languages;
mod python;
mod tables;
