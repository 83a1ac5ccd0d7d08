//! A stream of bytes with some look-ahead, whatever its compression, encoding and line ends.

use std::io::{Cursor, ErrorKind, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use tetrarch_core::Error;

/// The most of one game, with any stray text before it.
const MAX_RECORD_MEGABYTES: u64 = 4;
const CHUNK: usize = 1 << 16;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub(crate) struct TextSource<'a> {
    input: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    at: usize,
    has_ended: bool,
    /// The bytes of text taken since the last game.
    taken: u64,
    pub line: u64,
    /// Why the stream ended before its end.
    pub failure: Option<Error>,
}

impl<'a> TextSource<'a> {
    pub fn new(input: impl Read + 'a) -> Self {
        let mut source = Self::plain(input);
        if source.ahead(2).starts_with(&[0x1f, 0x8b]) {
            return Self::plain(MultiGzDecoder::new(source.into_rest()));
        }
        source
    }

    fn plain(input: impl Read + 'a) -> Self {
        let input = Box::new(input);
        let buffer = Vec::new();
        Self { input, buffer, at: 0, has_ended: false, taken: 0, line: 1, failure: None }
    }

    fn into_rest(mut self) -> impl Read + 'a {
        Cursor::new(self.buffer.split_off(self.at)).chain(self.input)
    }

    /// The same in UTF-8, if its byte-order mark declares another encoding.
    pub fn into_text(self) -> Self {
        Self::plain(DecodeReaderBytesBuilder::new().utf8_passthru(true).build(self.into_rest()))
    }

    /// The coming bytes: `count` of them, or fewer at the end.
    #[inline]
    pub fn ahead(&mut self, count: usize) -> &[u8] {
        while self.buffer.len() - self.at < count && !self.has_ended {
            self.refill();
        }
        &self.buffer[self.at..self.buffer.len().min(self.at + count)]
    }

    fn refill(&mut self) {
        self.buffer.drain(..std::mem::take(&mut self.at));
        let held = self.buffer.len();
        self.buffer.resize(held + CHUNK, 0);
        let count = self.input.read(&mut self.buffer[held..]);
        self.buffer.truncate(held + *count.as_ref().unwrap_or(&0));
        match count {
            Ok(count) => self.has_ended = count == 0,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => {
                let is_cut = error.kind() == ErrorKind::UnexpectedEof;
                let cause = if is_cut { "is truncated" } else { "cannot be read" };
                self.failure = Some(Error::input(format!("{cause}: {error}")));
                self.has_ended = true;
            }
        }
    }

    /// Passes over bytes that [`ahead`](Self::ahead) has shown.
    pub fn skip(&mut self, count: usize) {
        self.at += count;
        self.taken += count as u64;
    }

    /// The next byte of text, with `\n` for any line end.
    #[inline]
    pub fn take(&mut self) -> Option<u8> {
        let byte = *self.ahead(1).first()?;
        self.at += 1;
        self.taken += 1;
        if self.taken > MAX_RECORD_MEGABYTES << 20 {
            self.give_up(&format!("no game ends within the limit of {MAX_RECORD_MEGABYTES} MB"));
        } else if byte == 0 {
            self.give_up("holds bytes that are no text, or is UTF-16 without a byte-order mark");
        } else if byte == b'\r' && self.ahead(1) == b"\n" {
            self.at += 1;
        }
        let ends_line = matches!(byte, b'\r' | b'\n');
        self.line += u64::from(ends_line);
        Some(if ends_line { b'\n' } else { byte })
    }

    /// Appends the bytes up to the first that `ends`, or that ends the line. That one is left.
    #[inline]
    pub fn take_until(&mut self, bytes: &mut Vec<u8>, ends: impl Fn(u8) -> bool) {
        while !self.ahead(1).is_empty() && self.taken <= MAX_RECORD_MEGABYTES << 20 {
            let rest = &self.buffer[self.at..];
            let end = rest.iter().position(|&byte| matches!(byte, 0 | b'\r' | b'\n') || ends(byte));
            let length = end.unwrap_or(rest.len());
            bytes.extend_from_slice(&rest[..length]);
            self.at += length;
            self.taken += length as u64;
            if end.is_some() {
                return;
            }
        }
    }

    fn give_up(&mut self, cause: &str) {
        self.failure = Some(Error::input(cause).at(format_args!("line {}", self.line)));
        self.at = self.buffer.len();
        self.has_ended = true;
    }

    /// Files that were joined have byte-order marks in the middle too.
    #[inline]
    pub fn skip_space(&mut self) {
        while self.ahead(1).first().is_some_and(|byte| !byte.is_ascii_graphic()) {
            let length = match self.ahead(3) {
                BYTE_ORDER_MARK => 3,
                [b'\t'..=b'\r' | b' ' | 0x1a, ..] => 1,
                _ => return,
            };
            for _ in 0..length {
                self.take();
            }
        }
    }

    /// Starts the limit of size afresh.
    pub fn end_record(&mut self) {
        self.taken = 0;
    }

    /// Whether the stream has failed, and all that came before has been taken.
    pub fn has_failed(&mut self) -> bool {
        self.ahead(1).is_empty() && self.failure.is_some()
    }
}

impl Read for TextSource<'_> {
    /// At most a line, so that the limit of size is for one game here too.
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let mut count = 0;
        while count < buffer.len()
            && let Some(byte) = self.take()
        {
            buffer[count] = byte;
            count += 1;
            if byte == b'\n' {
                break;
            }
        }
        Ok(count)
    }
}
