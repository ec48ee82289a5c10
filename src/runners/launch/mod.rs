//! What the runners' files share, to say how each is detected, started and made to run chosen tests.

pub mod javascript;
pub mod launcher;
pub mod package;
pub mod python;
mod script_steps;
pub mod shell;
pub mod test_script;
