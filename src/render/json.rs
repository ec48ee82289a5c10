//! One JSON object: `schema`, `exit_code`, and the fields of the command's answer.
//!
//! Fields are only ever added within one `schema`. `docs/schemas` holds the JSON Schemas.

use std::io::{self, Write};

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

use super::safe;
use crate::model::Exit;

/// The object that `--format json` prints.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(title = "knownfail result")]
pub struct Envelope<'a, T> {
    /// The version of this format.
    schema: u32,
    /// The process's exit code.
    exit_code: u8,
    #[serde(flatten)]
    answer: &'a T,
}

/// Escapes what a terminal or a CI runner would obey. The parsed value is the same.
struct Inert;

impl Formatter for Inert {
    fn write_string_fragment<W: ?Sized + Write>(&mut self, writer: &mut W, fragment: &str) -> io::Result<()> {
        let mut start = 0;
        if !fragment.is_ascii() || memchr::memchr2(b'#', 0x7f, fragment.as_bytes()).is_some() {
            for (at, c) in fragment.char_indices() {
                if safe::is_hidden(c) || (c == '#' && fragment[..at].ends_with('#')) {
                    write!(writer, "{}\\u{:04x}", &fragment[start..at], u32::from(c))?;
                    start = at + c.len_utf8();
                }
            }
        }
        writer.write_all(&fragment.as_bytes()[start..])
    }
}

/// Writes the answer on one line.
///
/// # Errors
/// When `out` does.
pub fn write(out: &mut impl Write, exit: Exit, answer: &impl Serialize) -> io::Result<()> {
    Envelope { schema: 1, exit_code: exit as u8, answer }
        .serialize(&mut Serializer::with_formatter(&mut *out, Inert))?;
    out.write_all(b"\n")
}
