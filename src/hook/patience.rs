//! When an agent is sent back to work, and when it may stop though something is wrong.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// After this many refusals in a row the agent may stop, so that it can never loop.
const MOST_BLOCKS_IN_A_ROW: u32 = 3;

/// What a verdict holds against the working folder. Each part is a text for the agent.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Complaint {
    /// Failures, which the agent is told of until they are mended.
    pub failures: Option<String>,
    /// What only a person can settle, such as a changed expectation or a broken environment.
    pub for_a_person: Option<String>,
    /// One name for each thing in that, by which it is known to have been told.
    pub topics: BTreeSet<String>,
}

/// What the hook remembers of one conversation.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Memory {
    /// Stands for the files and commits that were last judged.
    judged: String,
    /// `HEAD` at the first stop. Where there is no other base, a commit must not clear the agent.
    pub first_head: Option<String>,
    complaint: Complaint,
    told: BTreeSet<String>,
    blocks_in_a_row: u32,
    /// Whether the agent was let go with the present failures.
    has_given_up: bool,
}

impl Memory {
    pub fn has_judged(&self, state: &str) -> bool {
        self.judged == state
    }

    pub fn note(&mut self, state: String, complaint: Complaint) {
        // A thing that is mended and comes back is told again.
        self.told.retain(|topic| complaint.topics.contains(topic));
        self.judged = state;
        self.complaint = complaint;
        self.has_given_up = false;
    }

    /// Why the agent may not stop now, if it may not.
    pub fn next_reason(&mut self) -> Option<String> {
        let mut parts: Vec<&str> = self.complaint.failures.as_deref().into_iter().collect();
        if !self.complaint.topics.is_subset(&self.told) {
            parts.extend(self.complaint.for_a_person.as_deref());
        }
        self.has_given_up |= self.blocks_in_a_row >= MOST_BLOCKS_IN_A_ROW;
        if parts.is_empty() || self.has_given_up {
            self.blocks_in_a_row = 0;
            return None;
        }
        self.blocks_in_a_row += 1;
        self.told.extend(self.complaint.topics.iter().cloned());
        Some(parts.join("\n"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn failing() -> Complaint {
        Complaint { failures: Some("fails".into()), ..Complaint::default() }
    }

    fn about(topics: &[&str]) -> Complaint {
        let topics = topics.iter().map(|topic| topic.to_string()).collect();
        Complaint { for_a_person: Some("edited".into()), topics, ..Complaint::default() }
    }

    /// Whether each stop is refused. `None` is a stop with nothing changed.
    fn refusals(stops: impl IntoIterator<Item = Option<Complaint>>) -> Vec<bool> {
        let mut memory = Memory::default();
        let stop = |complaint: Option<Complaint>| {
            if let Some(complaint) = complaint {
                memory.note(String::new(), complaint);
            }
            memory.next_reason().is_some()
        };
        stops.into_iter().map(stop).collect()
    }

    #[test]
    fn failures_block_three_times_and_then_not_until_something_changes() {
        let stops = [Some(failing()), None, None, None, None, Some(failing())];
        assert_eq!(refusals(stops), [true, true, true, false, false, true]);
    }

    #[test]
    fn an_agent_that_keeps_editing_still_gets_to_stop() {
        assert_eq!(refusals(vec![Some(failing()); 4]), [true, true, true, false]);
    }

    #[test]
    fn what_only_a_person_can_settle_is_told_once() {
        let stops = [Some(about(&["a"])), None, Some(about(&["a"])), Some(about(&["a", "b"])), Some(about(&["b"]))];
        assert_eq!(refusals(stops), [true, false, false, true, false]);
    }
}
