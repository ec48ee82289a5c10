//! The pages of `init`.

use crate::model::Exit;
use crate::render::page::{Block, Page};

/// The config that was written.
pub fn config(file: &str, text: &str, next_command: &str) -> Page {
    let mut page = Page::new(Exit::Passed, format!("WROTE {file}"));
    page.body.push(Block::Listing("The config:".into(), text.into()));
    let next = "Check its commands. If it lies in the repository under test, commit it to the base branch. \
        Then judge a branch with";
    page.summary.push(Block::Listing(next.into(), next_command.into()));
    page
}

/// The settings that hold the hook.
pub fn hook(file: &str, was_there: bool) -> Page {
    if was_there {
        return Page::new(Exit::Passed, format!("UNCHANGED {file}: it has the hook already"));
    }
    let mut page = Page::new(Exit::Passed, format!("WROTE {file}"));
    let next = "The agent must find knownfail on its path. Start it again, and accept the new hook if it asks.";
    page.summary.push(Block::Sentence(next.into()));
    page
}
