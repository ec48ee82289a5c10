//! The decisions of a coding agent's stop hook: each agent's contract, and when to let it stop.

mod agents;
mod patience;
mod settings;

pub use agents::{AGENTS, Agent, Event};
pub use patience::{Complaint, Memory};
pub use settings::with_hook;
