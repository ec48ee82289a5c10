//! A window of decoded text that moves through a report, so that no report is held whole.

use std::io::{self, BufRead, Read};
use std::sync::mpsc;
use std::thread::Scope;

use encoding_rs::{Decoder, UTF_8};

use crate::{Problem, Result};

/// The largest report file: 4 GiB.
pub const MAX_REPORT_BYTES: u64 = 4 << 30;

/// Small reports touch little memory, and large ones stay in the processor's cache.
const FIRST_CHUNK_BYTES: usize = 16 << 10;
const CHUNK_BYTES: usize = 256 << 10;
/// From here on, a second thread reads and decodes ahead of the parser.
const READ_AHEAD_FROM: u64 = 1 << 20;

pub(crate) fn too_large() -> Problem {
    Problem::new(
        "the report is larger than the limit of 4 GiB",
        "Split the run into shards, or leave captured logs out of the report.",
    )
}

/// The input as pieces of text.
struct Chunks<R> {
    input: R,
    decoder: Decoder,
    bytes: Vec<u8>,
    read: u64,
}

impl<R: Read> Chunks<R> {
    /// Appends the next piece, and says whether it was the last.
    fn append_to(&mut self, text: &mut String) -> Result<bool> {
        let size = (self.read / 8).clamp(FIRST_CHUNK_BYTES as u64, CHUNK_BYTES as u64) as usize;
        self.bytes.clear();
        self.bytes.reserve(size);
        let count = self.input.by_ref().take(size as u64).read_to_end(&mut self.bytes).map_err(|error| {
            Problem::new(format!("cannot read the report: {error}"), "Check the path and its permissions.")
        })?;
        self.read += count as u64;
        if self.read > MAX_REPORT_BYTES {
            return Err(too_large());
        }
        // The decoder touches all the room that it is given, so it gets more only when it asks.
        let mut rest = &self.bytes[..];
        loop {
            text.reserve(rest.len() + 16);
            match self.decoder.decode_to_string(rest, text, count < size) {
                (encoding_rs::CoderResult::InputEmpty, ..) => return Ok(count < size),
                (_, used, _) => rest = &rest[used..],
            }
        }
    }
}

/// Appends more text, and says whether the input has ended.
type Source<'a> = Box<dyn FnMut(&mut String) -> Result<bool> + 'a>;

fn read_ahead<'scope>(
    mut chunks: Chunks<impl Read + Send + 'scope>,
    scope: &'scope Scope<'scope, '_>,
) -> Source<'scope> {
    let ((filled, full), (emptied, empty)) = (mpsc::channel(), mpsc::channel::<String>());
    (0..8).for_each(|_| _ = emptied.send(String::new()));
    scope.spawn(move || {
        for mut piece in empty {
            piece.clear();
            let ended = chunks.append_to(&mut piece);
            let is_last = ended != Ok(false);
            if filled.send((piece, ended)).is_err() || is_last {
                break;
            }
        }
    });
    Box::new(move |text| {
        let Ok((mut piece, ended)) = full.recv() else { return Err(super::cut_off()) };
        if text.is_empty() {
            std::mem::swap(text, &mut piece)
        } else {
            text.push_str(&piece)
        }
        _ = emptied.send(piece);
        ended
    })
}

pub(super) struct TextStream<'a> {
    source: Source<'a>,
    text: String,
    at: usize,
    /// Bytes of text ahead of `text`.
    dropped: u64,
    ended: bool,
}

impl<'a> TextStream<'a> {
    pub fn new(input: impl Read + Send + 'a, scope: &'a Scope<'a, '_>) -> Self {
        let mut chunks = Some(Chunks { input, decoder: UTF_8.new_decoder(), bytes: Vec::new(), read: 0 });
        let mut ahead = None;
        let source = Box::new(move |text: &mut String| {
            if let Some(chunks) = chunks.take_if(|chunks| chunks.read >= READ_AHEAD_FROM) {
                ahead = Some(read_ahead(chunks, scope));
            }
            match (&mut chunks, &mut ahead) {
                (Some(chunks), _) => chunks.append_to(text),
                (None, ahead) => ahead.as_mut().map_or(Ok(true), |source| source(text)),
            }
        });
        Self { source, text: String::new(), at: 0, dropped: 0, ended: false }
    }

    pub fn window(&self) -> &str {
        &self.text[self.at..]
    }

    pub fn advance(&mut self, bytes: usize) {
        self.at += bytes;
    }

    pub fn position(&self) -> u64 {
        self.dropped + self.at as u64
    }

    pub fn ended(&self) -> bool {
        self.ended
    }

    /// At least doubles the window, or reaches the end. Returns false if it was there already.
    pub fn widen(&mut self) -> Result<bool> {
        if self.ended {
            return Ok(false);
        }
        self.dropped += self.at as u64;
        self.text.drain(..self.at);
        self.at = 0;
        let wanted = 2 * self.text.len();
        while !self.ended && self.text.len() <= wanted {
            self.ended = (self.source)(&mut self.text)?;
        }
        Ok(true)
    }

    /// Skips white space, and shows the next byte.
    pub fn peek_past_space(&mut self) -> Result<Option<u8>> {
        loop {
            // Concatenated files each bring their own byte order mark.
            let rest = self.window().trim_start_matches([' ', '\t', '\r', '\n', '\u{feff}']);
            let (next, left) = (rest.bytes().next(), rest.len());
            self.at = self.text.len() - left;
            if next.is_some() || !self.widen()? {
                return Ok(next);
            }
        }
    }

    /// Moves past the next line break. Returns false if there is none.
    pub fn skip_line(&mut self) -> Result<bool> {
        loop {
            let end = self.window().find('\n');
            self.at = end.map_or(self.text.len(), |end| self.at + end + 1);
            if end.is_some() || !self.widen()? {
                return Ok(end.is_some());
            }
        }
    }

    /// Turns the control character at `offset` of the window, and all after it, into spaces.
    pub fn blank_controls(&mut self, offset: usize) {
        let blanked = self.text[self.at + offset..].replace(|c: char| c < ' ' && c != '\n', " ");
        self.text.replace_range(self.at + offset.., &blanked);
    }
}

impl Read for TextStream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

impl BufRead for TextStream<'_> {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.at == self.text.len() {
            self.widen().map_err(io::Error::other)?;
        }
        Ok(&self.text.as_bytes()[self.at..])
    }

    #[inline]
    fn consume(&mut self, bytes: usize) {
        self.at += bytes;
    }
}
