//! A window of decoded text that moves through a report, so that no report is held whole.

use std::io::{self, BufRead, Read};

use encoding_rs::{Decoder, UTF_8};

use crate::{Problem, Result};

/// The largest report file: 4 GiB.
pub const MAX_REPORT_BYTES: u64 = 4 << 30;

/// Small reports touch little memory, and large ones stay in the processor's cache.
const FIRST_CHUNK_BYTES: usize = 16 << 10;
const CHUNK_BYTES: usize = 256 << 10;

pub(crate) fn too_large() -> Problem {
    Problem::new(
        "the report is larger than the limit of 4 GiB",
        "Split the run into shards, or leave captured logs out of the report.",
    )
}

pub(super) struct TextStream<'a> {
    input: &'a mut dyn Read,
    decoder: Decoder,
    chunk: Vec<u8>,
    text: String,
    at: usize,
    /// Bytes of text ahead of `text`.
    dropped: u64,
    read: u64,
    ended: bool,
}

impl<'a> TextStream<'a> {
    pub fn new(input: &'a mut dyn Read) -> Self {
        let (decoder, chunk) = (UTF_8.new_decoder(), Vec::new());
        Self { input, decoder, chunk, text: String::new(), at: 0, dropped: 0, read: 0, ended: false }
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
            let size = (self.read as usize / 8).clamp(FIRST_CHUNK_BYTES, CHUNK_BYTES);
            self.chunk.clear();
            self.chunk.reserve(size);
            let count = self.input.take(size as u64).read_to_end(&mut self.chunk).map_err(|error| {
                Problem::new(format!("cannot read the report: {error}"), "Check the path and its permissions.")
            })?;
            self.read += count as u64;
            if self.read > MAX_REPORT_BYTES {
                return Err(too_large());
            }
            self.ended = count < size;
            self.text.reserve(self.decoder.max_utf8_buffer_length(count).unwrap_or(3 * count));
            _ = self.decoder.decode_to_string(&self.chunk, &mut self.text, self.ended);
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
