//! The standard streams. A closed pipe is no error: the exit code must still be the verdict's.

use std::io::{self, BufWriter, IsTerminal, Read, Write};

use anstream::{AutoStream, ColorChoice};

use super::environment;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Output,
    Error,
}

impl Stream {
    pub fn print(self, text: &str) {
        self.write_with(|stream| stream.write_all(text.as_bytes()));
    }

    pub fn write_with(self, write: impl FnOnce(&mut BufWriter<Box<dyn Write>>) -> io::Result<()>) {
        let stream: Box<dyn Write> = match self {
            Self::Output => Box::new(AutoStream::always(io::stdout().lock())),
            Self::Error => Box::new(AutoStream::always(io::stderr().lock())),
        };
        let mut buffered = BufWriter::with_capacity(64 << 10, stream);
        _ = write(&mut buffered).and_then(|()| buffered.flush());
    }

    pub fn takes_colour(self) -> bool {
        let choice = match self {
            Self::Output => AutoStream::choice(&io::stdout()),
            Self::Error => AutoStream::choice(&io::stderr()),
        };
        choice != ColorChoice::Never
    }
}

/// Whether a person is watching standard error. Some CI systems attach a terminal too.
pub fn is_watched() -> bool {
    io::stderr().is_terminal() && environment::variable("CI").is_none()
}

/// All of standard input; nothing if it is a terminal, which would wait for a person.
pub fn piped_input() -> Vec<u8> {
    let mut bytes = Vec::new();
    if !io::stdin().is_terminal() {
        _ = io::stdin().read_to_end(&mut bytes);
    }
    bytes
}

/// Makes a bug in this program end it with `code`, after the usual message.
pub fn exit_on_panic(code: i32) {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report(panic);
        std::process::exit(code);
    }));
}
