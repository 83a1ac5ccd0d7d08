//! Cutting text into games and lines, by what each begins with. So one file may mix formats.

use std::collections::VecDeque;

use serde_json::Value;
use tetrarch_core::Result;
use tetrarch_core::text::decode;

use crate::movetext::{count_squares, resembles_moves};
use crate::results::is_result;
use crate::source::TextSource;
use crate::tree::{self, PropertyTree};
use crate::{json, pasted};

const LOOK_AHEAD: usize = 64;

/// A game in PGN.
pub(crate) struct Tagged {
    pub tags: Vec<(String, String)>,
    pub movetext: String,
    /// Whether no other game's tags come straight after it.
    pub is_last: bool,
}

pub(crate) enum Piece {
    Tree(Result<PropertyTree>),
    Tagged(Result<Tagged>),
    Json(Result<Value>),
    Line(String),
}

pub(crate) struct Scanner<'a> {
    pub source: TextSource<'a>,
    /// What was looked at and put back, each with the number of its first line.
    waiting: VecDeque<(u64, Piece)>,
    /// The line that is being read.
    bytes: Vec<u8>,
}

impl<'a> Scanner<'a> {
    pub fn new(source: TextSource<'a>) -> Self {
        Self { source, waiting: VecDeque::new(), bytes: Vec::new() }
    }

    pub fn next(&mut self) -> Option<(u64, Piece)> {
        while self.waiting.is_empty() {
            self.source.skip_space();
            self.source.ahead(1).first()?;
            let number = self.source.line;
            let piece = if tree::begins(&mut self.source) {
                Piece::Tree(tree::read(&mut self.source))
            } else if json::begins(&mut self.source) {
                Piece::Json(json::take_object(&mut self.source))
            } else if self.tag_name().is_some() {
                Piece::Tagged(self.tagged())
            } else if let Some(line) = self.content_line() {
                Piece::Line(line)
            } else {
                continue;
            };
            // What a failure has cut short is no game.
            return (!self.source.has_failed()).then_some((number, piece));
        }
        self.waiting.pop_front()
    }

    /// The next piece, if it is a line.
    pub fn next_line(&mut self) -> Option<(u64, String)> {
        match self.next()? {
            (number, Piece::Line(line)) => return Some((number, line)),
            other => self.waiting.push_front(other),
        }
        None
    }

    /// The rest of the text, unless some of it has been looked at.
    pub fn take_source(&mut self) -> Option<TextSource<'a>> {
        self.waiting
            .is_empty()
            .then(|| std::mem::replace(&mut self.source, TextSource::new(std::io::empty())))
    }

    pub fn put_back(&mut self, (number, line): (u64, String)) {
        self.waiting.push_front((number, Piece::Line(line)));
    }

    fn rest_of_line(&mut self, may_hold_trees: bool) -> String {
        self.bytes.clear();
        loop {
            self.source.take_until(&mut self.bytes, |byte| may_hold_trees && byte == b'(');
            if may_hold_trees && tree::begins(&mut self.source) {
                break;
            }
            let Some(byte) = self.source.take().filter(|&byte| byte != b'\n') else { break };
            self.bytes.push(byte);
        }
        let line = decode(self.bytes.trim_ascii());
        if line.trim().len() == line.len() { line } else { line.trim().to_owned() }
    }

    /// Nothing for a comment, or for the count that an archive puts before a game.
    fn content_line(&mut self) -> Option<String> {
        let is_comment = matches!(self.source.ahead(1), b"#" | b"%");
        let line = self.rest_of_line(!is_comment);
        let is_count = line.parse::<u64>().is_ok() && tree::begins(&mut self.source);
        (!is_comment && !is_count && !line.is_empty()).then_some(line)
    }

    /// The name of the tag that comes next, even one that the end of the file cuts short.
    fn tag_name(&mut self) -> Option<String> {
        let ahead = self.source.ahead(LOOK_AHEAD);
        let rest = ahead.strip_prefix(b"[")?.trim_ascii_start();
        let length =
            rest.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_').count();
        let is_tag = match rest[length..].trim_ascii_start() {
            [] => ahead.len() < LOOK_AHEAD,
            after => length > 0 && after[0] == b'"',
        };
        is_tag.then(|| String::from_utf8_lossy(&rest[..length]).into())
    }

    /// Sites do not all escape quotes, so a value ends only at one that a bracket follows.
    fn tag_value(&mut self) -> Option<String> {
        while self.source.take()? != b'"' {}
        let mut bytes = Vec::new();
        loop {
            self.source.take_until(&mut bytes, |byte| matches!(byte, b'\\' | b'"'));
            match self.source.take()? {
                b'\n' => return None,
                b'\\' if matches!(self.source.ahead(1), b"\\" | b"\"") => {
                    bytes.extend(self.source.take())
                }
                b'"' if self.source.ahead(8).trim_ascii_start().starts_with(b"]") => break,
                byte => bytes.push(byte),
            }
        }
        while self.source.take()? != b']' {}
        Some(decode(&bytes))
    }

    fn tagged(&mut self) -> Result<Tagged> {
        let mut tags = Vec::<(String, String)>::with_capacity(8);
        let mut unclosed = None;
        let is_event = |name: &str| name.eq_ignore_ascii_case("event");
        let mut has_event = false;
        // A second event is that of the next game.
        while let Some(name) = self.tag_name().filter(|name| !(has_event && is_event(name))) {
            has_event |= is_event(&name);
            let line = self.source.line;
            match self.tag_value() {
                Some(value) => tags.push((name, value)),
                None => unclosed = unclosed.or(Some(line)),
            }
            self.source.skip_space();
        }
        let movetext = self.movetext();
        let is_last = !self.waiting.is_empty() || self.tag_name().is_none();
        let truncated = |line| {
            tetrarch_core::Error::input(format!(
                "is truncated: the tag on line {line} is not closed"
            ))
        };
        unclosed.map_or(Ok(Tagged { tags, movetext, is_last }), |line| Err(truncated(line)))
    }

    /// Whether another game's tags or tree come next. Within a comment, only its first tag counts.
    fn is_at_next_game(&mut self, is_in_comment: bool) -> bool {
        let is_first_tag = |name: String| !is_in_comment || name.eq_ignore_ascii_case("event");
        self.tag_name().is_some_and(is_first_tag) || tree::begins(&mut self.source)
    }

    /// The lines up to the closing result, the next game, or prose.
    fn movetext(&mut self) -> String {
        let mut text = String::with_capacity(512);
        let mut is_in_comment = false;
        let mut has_moves = false;
        let mut depth = 0_isize;
        while !self.source.ahead(1).is_empty() && !self.is_at_next_game(is_in_comment) {
            let number = self.source.line;
            let line = self.rest_of_line(false);
            self.source.skip_space();
            if !is_in_comment && line.starts_with(['%', '#']) {
                continue;
            } else if has_moves && !is_in_comment && depth == 0 && is_prose(&line) {
                self.waiting.push_back((number, Piece::Line(line)));
                break;
            }
            let mut ends_in_comment = false;
            let is_bracket = |byte: &u8| matches!(byte, b'{' | b'}' | b'(' | b')' | b';');
            for byte in line.bytes().filter(is_bracket) {
                match byte {
                    b'}' => is_in_comment = false,
                    _ if is_in_comment => {}
                    b'{' => is_in_comment = true,
                    b'(' => depth += 1,
                    b')' => depth = (depth - 1).max(0),
                    _ => {
                        ends_in_comment = true;
                        break;
                    }
                }
            }
            has_moves = has_moves
                || count_squares(line.get(..12).unwrap_or(&line)) > 0
                || count_squares(&line) > 0;
            text += &line;
            text += if self.source.line > number + 1 { "\n\n" } else { "\n" };
            let is_open = is_in_comment || ends_in_comment || depth > 0;
            if !is_open && line.split_whitespace().next_back().is_some_and(is_result) {
                break;
            }
        }
        text
    }
}

/// Whether a line amid PGN is a title or a footer.
fn is_prose(line: &str) -> bool {
    let word = line.split_whitespace().next().unwrap_or_default();
    line.starts_with(char::is_alphabetic)
        && line.len() > 3
        && (word.len() > 7 || count_squares(word) == 0)
        && !line.contains(['{', ';'])
        && !["pa", "ps", "pass", "resign", "resigns"].iter().any(|it| it.eq_ignore_ascii_case(word))
        && !resembles_moves(&pasted::plain(line))
}
