//! Progress on standard error: live on a terminal, and plain lines anywhere else.

use std::cell::RefCell;
use std::io::{IsTerminal, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::gate::Progress;
use crate::render::safe_line;

#[derive(Default)]
pub(super) struct OnStandardError {
    spinner: RefCell<Option<ProgressBar>>,
}

fn say(line: &str) {
    _ = writeln!(std::io::stderr(), "{}", safe_line(line));
}

impl Progress for OnStandardError {
    fn begin(&self, step: &str) {
        if !std::io::stderr().is_terminal() || std::env::var_os("CI").is_some() {
            return say(&format!("knownfail: {step} ..."));
        }
        let style = ProgressStyle::with_template("{spinner} {wide_msg} {elapsed}")
            .unwrap_or_else(|_| ProgressStyle::default_spinner());
        let spinner = ProgressBar::new_spinner().with_style(style).with_message(safe_line(step));
        spinner.enable_steady_tick(Duration::from_millis(100));
        self.spinner.replace(Some(spinner));
    }

    fn end(&self, step: &str, how: &str) {
        self.spinner.take().inspect(ProgressBar::finish_and_clear);
        say(&format!("knownfail: {step}: {how}"));
    }
}
