//! Progress on standard error: live on a terminal, and plain lines anywhere else.

use std::cell::RefCell;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::evidence::progress::Progress;
use crate::render::safe_line;
use crate::system::terminal::{self, Stream};

#[derive(Default)]
pub(super) struct OnStandardError {
    spinner: RefCell<Option<ProgressBar>>,
}

fn say(line: &str) {
    Stream::Error.print(&format!("knownfail: {}\n", safe_line(line)));
}

fn new_spinner() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {wide_msg} {elapsed}");
    let spinner = ProgressBar::new_spinner().with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
    spinner.enable_steady_tick(Duration::from_millis(100));
    spinner
}

impl Progress for OnStandardError {
    fn begin(&self, step: &str) {
        if terminal::is_watched() { self.update(step) } else { say(&format!("{step} ...")) }
    }

    fn update(&self, step: &str) {
        if terminal::is_watched() {
            self.spinner.borrow_mut().get_or_insert_with(new_spinner).set_message(safe_line(step));
        }
    }

    fn end(&self, step: &str, how: &str) {
        if let Some(spinner) = self.spinner.take() {
            spinner.finish_and_clear();
        }
        say(&format!("{step}: {how}"));
    }
}
