//! Cutting text into games and lines, by what each begins with. So one file may mix formats.

use std::collections::VecDeque;

use tetrarch_core::Result;
use tetrarch_core::text::decode;

use crate::movetext::{count_squares, is_result, resembles_moves};
use crate::source::TextSource;
use crate::tree::{self, PropertyTree};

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
    Line(String),
}

pub(crate) struct Scanner<'a> {
    pub source: TextSource<'a>,
    /// What was looked at and put back, each with the number of its first line.
    waiting: VecDeque<(u64, Piece)>,
}

impl<'a> Scanner<'a> {
    pub fn new(source: TextSource<'a>) -> Self {
        Self { source, waiting: VecDeque::new() }
    }

    pub fn next(&mut self) -> Option<(u64, Piece)> {
        while self.waiting.is_empty() {
            self.source.skip_space();
            self.source.ahead(1).first()?;
            let number = self.source.line;
            let piece = if tree::begins(&mut self.source) {
                Piece::Tree(tree::read(&mut self.source))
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

    pub fn put_back(&mut self, (number, line): (u64, String)) {
        self.waiting.push_front((number, Piece::Line(line)));
    }

    fn rest_of_line(&mut self, may_hold_trees: bool) -> String {
        let mut bytes = Vec::new();
        while !(may_hold_trees && tree::begins(&mut self.source)) {
            let Some(byte) = self.source.take().filter(|&byte| byte != b'\n') else { break };
            bytes.push(byte);
        }
        decode(&bytes).trim().to_owned()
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
        is_tag.then(|| decode(&rest[..length]))
    }

    /// Sites do not all escape quotes, so a value ends only at one that a bracket follows.
    fn tag_value(&mut self) -> Option<String> {
        while self.source.take()? != b'"' {}
        let mut bytes = Vec::new();
        loop {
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
        let mut tags = Vec::<(String, String)>::new();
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

    /// The lines up to the closing result, the next game, or prose.
    fn movetext(&mut self) -> String {
        let mut text = String::new();
        let mut is_in_comment = false;
        let mut has_moves = false;
        while !self.source.ahead(1).is_empty()
            && self.tag_name().is_none()
            && !tree::begins(&mut self.source)
        {
            let number = self.source.line;
            let line = self.rest_of_line(false);
            self.source.skip_space();
            if !is_in_comment && line.starts_with(['%', '#']) {
                continue;
            } else if has_moves && !is_in_comment && is_prose(&line) {
                self.waiting.push_back((number, Piece::Line(line)));
                break;
            }
            let brace = line.rfind(['{', '}']).map(|at| line[at..].starts_with('{'));
            is_in_comment = brace.unwrap_or(is_in_comment);
            has_moves |= count_squares(&line) > 0;
            text += &line;
            text.push('\n');
            if !is_in_comment
                && !line.contains(';')
                && line.split_whitespace().last().is_some_and(is_result)
            {
                break;
            }
        }
        text
    }
}

/// Whether a line amid PGN is a title or a footer.
fn is_prose(line: &str) -> bool {
    let lower = line.to_lowercase();
    line.starts_with(char::is_alphabetic)
        && !line.contains(['{', ';'])
        && !["pa", "ps", "pass", "resign", "resigns"]
            .contains(&lower.split(' ').next().unwrap_or_default())
        && line.len() > 3
        && line
            .split_whitespace()
            .next()
            .is_some_and(|word| count_squares(word) == 0 || word.len() > 7)
        && !resembles_moves(line)
}
