//! A report's bytes as pieces of text. For a large one, a second thread reads and decodes ahead of the parser.

use std::io::Read;
use std::sync::mpsc::{self, Receiver};
use std::thread::Scope;

use encoding_rs::{CoderResult, Decoder, Encoding, UTF_8};

use super::problems::{MAX_REPORT_BYTES, cut_off, too_large};
use crate::{Problem, Result};

/// Small reports touch little memory, and large ones stay in the processor's cache.
const FIRST_PIECE_BYTES: u64 = 16 << 10;
const MAX_PIECE_BYTES: u64 = 256 << 10;
const READ_AHEAD_FROM: u64 = 1 << 20;
const PIECES_AHEAD: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Supply {
    More,
    Ended,
}

pub(super) struct Source<'scope, 'env> {
    scope: &'scope Scope<'scope, 'env>,
    /// Taken by the second thread once that starts.
    decoding: Option<Decoding<'scope>>,
    ahead: Option<Receiver<Result<(String, Supply)>>>,
}

impl<'scope, 'env> Source<'scope, 'env> {
    pub fn new(input: impl Read + Send + 'scope, scope: &'scope Scope<'scope, 'env>) -> Self {
        let decoding = Decoding { input: Box::new(input), decoder: None, bytes: Vec::new(), bytes_read: 0 };
        Self { scope, decoding: Some(decoding), ahead: None }
    }

    /// Appends the next piece to `text`.
    pub fn append_to(&mut self, text: &mut String) -> Result<Supply> {
        if let Some(decoding) = self.decoding.take_if(|decoding| decoding.bytes_read >= READ_AHEAD_FROM) {
            self.ahead = Some(decoding.run_ahead(self.scope));
        }
        if let Some(decoding) = &mut self.decoding {
            return decoding.append_to(text);
        }
        let (piece, supply) = self.ahead.iter().flatten().next().ok_or_else(cut_off)??;
        if text.is_empty() {
            *text = piece;
        } else {
            text.push_str(&piece);
        }
        Ok(supply)
    }
}

struct Decoding<'a> {
    input: Box<dyn Read + Send + 'a>,
    /// Chosen by the first piece.
    decoder: Option<Decoder>,
    bytes: Vec<u8>,
    bytes_read: u64,
}

impl<'a> Decoding<'a> {
    fn append_to(&mut self, text: &mut String) -> Result<Supply> {
        let supply = self.read_piece()?;
        let decoder = self.decoder.get_or_insert_with(|| declared_encoding(&self.bytes).new_decoder());
        // The decoder touches all the room that it is given, so it gets more only when it asks.
        let mut rest = &self.bytes[..];
        loop {
            text.reserve(rest.len() + 16);
            let (result, used, _) = decoder.decode_to_string(rest, text, supply == Supply::Ended);
            if result == CoderResult::InputEmpty {
                return Ok(supply);
            }
            rest = &rest[used..];
        }
    }

    fn read_piece(&mut self) -> Result<Supply> {
        let size = (self.bytes_read / 8).clamp(FIRST_PIECE_BYTES, MAX_PIECE_BYTES);
        self.bytes.clear();
        self.bytes.reserve(size as usize);
        let count = self.input.by_ref().take(size).read_to_end(&mut self.bytes).map_err(|error| {
            Problem::new(format!("cannot read the report: {error}"), "Check the path and its permissions.")
        })? as u64;
        self.bytes_read += count;
        if self.bytes_read > MAX_REPORT_BYTES {
            return Err(too_large());
        }
        Ok(if count < size { Supply::Ended } else { Supply::More })
    }

    fn run_ahead(mut self, scope: &'a Scope<'a, '_>) -> Receiver<Result<(String, Supply)>> {
        let (sender, receiver) = mpsc::sync_channel(PIECES_AHEAD);
        scope.spawn(move || {
            loop {
                let mut piece = String::new();
                let supply = self.append_to(&mut piece);
                let has_more = supply == Ok(Supply::More);
                if sender.send(supply.map(|supply| (piece, supply))).is_err() || !has_more {
                    break;
                }
            }
        });
        receiver
    }
}

/// The encoding that an XML declaration names. A byte order mark still wins over it.
///
/// A declaration that can be read as ASCII is not in UTF-16, whatever it says: `output_encoding` makes that UTF-8.
fn declared_encoding(opening: &[u8]) -> &'static Encoding {
    let label = || {
        let mut parts = opening.trim_ascii_start().strip_prefix(b"<?xml")?.split(|&byte| byte == b'>');
        let declaration = parts.next()?;
        let at = memchr::memmem::find(declaration, b"encoding")?;
        declaration[at..].split(|byte| b"\"'".contains(byte)).nth(1)
    };
    label().and_then(Encoding::for_label_no_replacement).map_or(UTF_8, Encoding::output_encoding)
}
