//! Adds the test files of one report to the draft.

use super::shape::{Case, File};
use super::totals::Tally;
use crate::Result;
use crate::cause::{self, Message};
use crate::formats::report::json::string::{self, Bytes};
use crate::formats::report::location;
use crate::formats::report::quirks::AllQuirks;
use crate::model::{Draft, Failure, NewTest, Outcome, Repeats};

const SUITE_ERROR_HEADING: &str = "Test suite failed to run";

pub(super) struct Files<'a> {
    pub tally: Tally,
    quirks: &'a AllQuirks,
    /// The name of the present test, which is decoded once it is whole.
    name: Vec<u8>,
    messages: Vec<FileMessage>,
}

/// The message of a file that has a failing test. Whether it is an error of its own depends on the runner.
struct FileMessage {
    block: u32,
    file: String,
    text: String,
}

impl<'a> Files<'a> {
    pub fn new(quirks: &'a AllQuirks) -> Self {
        Self { tally: Tally::default(), quirks, name: Vec::new(), messages: Vec::new() }
    }

    pub fn add(&mut self, file: &File<'_>, draft: &mut Draft) -> Result<()> {
        self.tally.files += 1;
        self.tally.shapeless_files += usize::from(file.assertion_results.is_none() || file.name.is_empty());
        let block = draft.open_block("", Repeats::Distinct);
        let failed_before = self.tally.failed_tests;
        // The groups around the last failure that are still open. Each counts once.
        let mut counted: &[Bytes<'_>] = &[];
        for case in file.assertion_results.iter().flatten() {
            counted = &counted[..counted.iter().zip(case.groups()).take_while(|(a, b)| a == b).count()];
            if self.add_case(block, &file.name, case, draft)? == Outcome::Failed {
                self.tally.failed_tests += 1;
                self.tally.failed_groups += case.groups().len() - counted.len();
                counted = case.groups();
            }
        }
        self.add_own_errors(block, file, self.tally.failed_tests > failed_before, draft)
    }

    fn add_own_errors(&mut self, block: u32, file: &File<'_>, has_failing_test: bool, draft: &mut Draft) -> Result<()> {
        let mut errors = self.errors_under_heading(file);
        let failed_alone = &*file.status == "failed" && !has_failing_test;
        if errors.is_empty() && (failed_alone || file.test_exec_error.is_some()) {
            errors.push(self.message(&file.message, &[&file.name]));
        }
        self.tally.failed_groups += usize::from(has_failing_test || !errors.is_empty());
        if !errors.is_empty() {
            self.tally.broken_files += 1;
            let failure = Failure::of(errors).at(None, location::line_in(&file.message, &file.name));
            draft.push(NewTest::suite_error(block, &file.name, failure))?;
        } else if has_failing_test && !file.message.is_empty() && !file.message.contains('●') {
            self.messages.push(FileMessage { block, file: file.name.to_owned(), text: file.message.to_owned() });
        }
        Ok(())
    }

    /// Vitest leaves a file's message empty unless the file itself failed.
    pub fn add_messages_as_errors(&self, draft: &mut Draft) -> Result<()> {
        for FileMessage { block, file, text } in &self.messages {
            draft.push(NewTest::suite_error(*block, file, Failure::of(vec![self.message(text, &[file])])))?;
        }
        Ok(())
    }

    fn add_case(&mut self, block: u32, suite: &str, case: &Case<'_>, draft: &mut Draft) -> Result<Outcome> {
        let title_at = self.spell_name(case);
        let name = string::decode(&self.name);
        let title_at =
            if name.len() == self.name.len() { title_at } else { string::decode(&self.name[..title_at]).len() };
        self.tally.only_lists_tests |= case.would_run == Some(true);
        let outcome = case.outcome();
        let mut test = NewTest { title_at, ..NewTest::new(block, suite, &name, outcome) };
        if outcome == Outcome::Failed {
            test.failure = Some(self.failure(case, suite, &[&name, &name[title_at..]]));
        }
        draft.push(test)?;
        Ok(outcome)
    }

    /// Puts the case's full name into `self.name`, and says where its title starts.
    fn spell_name(&mut self, case: &Case<'_>) -> usize {
        self.name.clear();
        if case.title.is_none()
            && let Some(full) = case.full_name
        {
            self.name.extend_from_slice(&serde_json::from_str::<Bytes<'_>>(full.get()).unwrap_or_default());
            return 0;
        }
        // Old Vitest starts the list with an empty title.
        for group in case.groups().iter().filter(|group| !group.is_empty()) {
            self.name.extend_from_slice(group);
            self.name.push(b' ');
        }
        let Some(title) = &case.title else { return 0 };
        self.name.extend_from_slice(title);
        self.name.len() - title.len()
    }

    fn failure(&self, case: &Case<'_>, suite: &str, own_names: &[&str]) -> Failure {
        let mut messages: Vec<Message> = case.messages().iter().map(|text| self.message(text, own_names)).collect();
        if messages.is_empty() {
            messages.push(Message::of(format!("status \"{}\", with no message", string::decode(&case.status))));
        }
        let thrown_at = case.messages().first().and_then(|text| location::line_in(text, suite));
        let mut failure = Failure::of(messages).at(None, thrown_at.or_else(|| case.location.as_ref()?.line));
        failure.progress = case.num_passing_asserts;
        failure
    }

    /// Jest repeats every failure in a file's message. The file's own errors stand under one heading.
    fn errors_under_heading(&self, file: &File<'_>) -> Vec<Message> {
        if !file.message.contains(SUITE_ERROR_HEADING) {
            return Vec::new();
        }
        let mut sections: Vec<String> = Vec::new();
        let mut is_own = false;
        for line in file.message.lines().map(cause::plain) {
            if let Some(heading) = line.strip_prefix("  ● ").or_else(|| line.strip_prefix("● ")) {
                is_own = heading.trim() == SUITE_ERROR_HEADING;
                if is_own {
                    sections.push(String::new());
                }
            } else if is_own && let Some(section) = sections.last_mut() {
                section.extend([&line, "\n"]);
            }
        }
        // The message names the file from the project root, which moves with it.
        let path_ends = file.name.match_indices(['/', '\\']).take(64).map(|(at, _)| &file.name[at + 1..]);
        let own_names: Vec<&str> = path_ends.collect();
        sections.iter().map(|section| self.message(section, &own_names)).collect()
    }

    fn message(&self, body: &str, own_names: &[&str]) -> Message {
        let own_names = own_names.iter().map(|name| name.to_string()).collect();
        Message { own_names, refinement: Some(self.quirks.refinement), ..Message::of(body) }
    }
}
