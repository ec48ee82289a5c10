//! `--explain`: prints the `tracing` line that each decision leaves, on standard error.

use std::fmt::Debug;

use tracing::field::Field;
use tracing::{Event, Metadata, Subscriber};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

use crate::render::safe_line;
use crate::system::environment;
use crate::system::terminal::Stream;

pub(super) fn start() {
    _ = tracing::subscriber::set_global_default(tracing_subscriber::registry().with(Explanations));
}

struct Explanations;

impl<S: Subscriber> Layer<S> for Explanations {
    fn enabled(&self, metadata: &Metadata<'_>, _: Context<'_, S>) -> bool {
        metadata.target().starts_with(env!("CARGO_CRATE_NAME"))
    }

    /// The lines hold test names and commands, which are users' text like any other.
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let mut text = String::new();
        event.record(&mut |_: &Field, value: &dyn Debug| text += &format!("{value:?}"));
        for line in environment::secrets().remove_from(&text).lines() {
            Stream::Error.print(&format!("explain: {}\n", safe_line(line)));
        }
    }
}
