//! Moves as running text, with numbers, comments, variations and a closing result.

use tetrarch_core::{Error, Result};

use crate::draft::Token;
use crate::results::is_result;
use crate::{Recorded, pasted};

/// The marks that follow a move, in the order of their numeric annotation glyphs.
pub(crate) const MARKS: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];

#[derive(Default)]
pub(crate) struct Movetext {
    pub tokens: Vec<Token>,
    /// The moves of the main line.
    pub moves: usize,
    /// What its first number says: whether it begins a game, or goes on with one.
    pub is_beginning: Option<bool>,
    /// The result that closes it.
    pub closing: Option<String>,
    /// Whether it ends with the resignation of the side to move.
    pub resigns: bool,
    /// The variations that are open.
    depth: usize,
}

fn is_square(bytes: &[u8]) -> bool {
    matches!(bytes, [b'a'..=b'h' | b'A'..=b'H', b'1'..=b'8'])
}

/// How often a letter has one digit after it. In a lone word, even a square off the board counts.
pub(crate) fn count_squares(text: &str) -> usize {
    let is_lone = !text.contains(char::is_whitespace);
    let is_square = |word: &[u8], at: usize| {
        let is_on_board = matches!(word[at..], [b'a'..=b'h' | b'A'..=b'H', b'1'..=b'8', ..]);
        let is_like_one = word[at].is_ascii_alphabetic() && word[at + 1].is_ascii_digit();
        (is_on_board || is_lone && is_like_one) && !word.get(at + 2).is_some_and(u8::is_ascii_digit)
    };
    let words = text.split_whitespace().filter(|word| !word.contains("://")).map(str::as_bytes);
    words.map(|word| (0..word.len() - 1).filter(|&at| is_square(word, at)).count()).sum()
}

/// Whether a line could be a part of a game, however damaged: it has several squares, or little
/// else, or a move number and a square, or a move of SGF or GGF.
pub(crate) fn resembles_moves(line: &str) -> bool {
    let squares = count_squares(line);
    let letters = line.to_lowercase().replace("pass", "").matches(char::is_alphabetic).count();
    let is_numbered = line.trim_start_matches(|mark: char| mark.is_ascii_digit()).starts_with('.');
    let is_move = |before: &str| {
        let name = before.trim_end().rsplit(|mark: char| !mark.is_alphabetic()).next();
        matches!(name, Some("B" | "W"))
    };
    squares >= 3
        || squares > 0 && (2 * squares >= letters || is_numbered)
        || line.split('[').rev().skip(1).any(is_move)
}

/// A word without the number before it, and whether that is the first move's.
fn without_number(word: &str) -> (&str, Option<bool>) {
    let rest = word.trim_start_matches(|mark: char| mark.is_ascii_digit());
    let after = rest.trim_start_matches(['.', '…', ':', ')']);
    match &word[..word.len() - after.len()] {
        number if rest == word => (&word[number.len()..], None),
        _ if after == rest && !rest.is_empty() => (word, None),
        number => (after, Some(matches!(number.trim_start_matches('0'), "1" | "1." | "1:" | "1)"))),
    }
}

/// The length of the word with which a text begins.
fn word_length(text: &str, is_in_variation: bool) -> usize {
    let ends =
        |mark| is_space(mark) || matches!(mark, '{' | '(' | ';') || mark == ')' && is_in_variation;
    let plain = text
        .bytes()
        .position(|byte| !byte.is_ascii_alphanumeric() && byte != b'.')
        .unwrap_or(text.len());
    text[plain..].find(ends).map_or(text.len(), |length| plain + length)
}

#[inline]
fn is_space(mark: char) -> bool {
    mark.is_whitespace() || matches!(mark, ',' | '，' | '、' | '→' | '\u{200b}')
}

/// A comment without the breaks of its wrapped lines. A blank line is a break that was meant.
pub(crate) fn unwrapped(comment: &str) -> String {
    let lines: Vec<_> = comment.trim().lines().collect();
    let paragraphs = lines.split(|line| line.trim().is_empty()).filter(|lines| !lines.is_empty());
    let words = |lines: &[&str]| {
        Vec::from_iter(lines.iter().flat_map(|line| line.split_whitespace())).join(" ")
    };
    paragraphs.map(words).collect::<Vec<_>>().join("\n")
}

/// Seconds, with minutes and hours before them if there are any.
pub(crate) fn seconds(text: &str) -> Option<f64> {
    let text = text.strip_prefix("0:00:").unwrap_or(text);
    text.split([':'])
        .try_fold(0.0, |sum, part| Some(60.0 * sum + number(part)?))
        .filter(|it| it.is_finite())
}

pub(crate) fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

impl Movetext {
    /// In PGN a semicolon begins a comment. Elsewhere it separates moves.
    pub fn parse<G: Recorded>(text: &str, is_pgn: bool) -> Result<Self> {
        let mut parsed = Self { tokens: Vec::with_capacity(64), ..Self::default() };
        let mut rest = text;
        loop {
            rest = parsed.add_usual_words(rest);
            let Some(mark) = rest.chars().next() else { break };
            let length = match mark {
                _ if is_space(mark) || mark == ';' && !is_pgn => mark.len_utf8(),
                '{' => {
                    let end = rest
                        .find('}')
                        .ok_or_else(|| Error::input("is truncated: a { is not closed"))?;
                    parsed.add_comment(&rest[1..end]);
                    end + 1
                }
                ';' => {
                    let end = rest.find('\n').unwrap_or(rest.len());
                    parsed.add_comment(&rest[1..end]);
                    end
                }
                '(' => {
                    parsed.depth += 1;
                    parsed.tokens.push(Token::Variation);
                    1
                }
                ')' if parsed.depth > 0 => {
                    parsed.depth -= 1;
                    parsed.tokens.push(Token::End);
                    1
                }
                _ => {
                    let (word, after) = rest.split_at(word_length(rest, parsed.depth > 0));
                    parsed.add_word::<G>(word)?;
                    if parsed.closing.is_some() {
                        return parsed.closed_before(after);
                    }
                    word.len()
                }
            };
            rest = &rest[length..];
        }
        if parsed.depth > 0 {
            Err(Error::input("is truncated: a ( is not closed"))
        } else {
            Ok(parsed)
        }
    }

    /// Takes the squares and move numbers with which a text begins, and returns the rest. Nearly all
    /// of an archive is these.
    fn add_usual_words<'t>(&mut self, text: &'t str) -> &'t str {
        let bytes = text.as_bytes();
        let mut at = 0;
        while self.moves > 0 && self.depth == 0 && !self.resigns {
            at += match bytes[at..] {
                [b'a'..=b'h' | b'A'..=b'H', b'1'..=b'8', b' ' | b'\n', ..] => {
                    self.tokens.push(Token::new_move(&text[at..at + 2], None));
                    self.moves += 1;
                    3
                }
                [b'0'..=b'9', b'.', b' ', ..] => 3,
                [b'0'..=b'9', b'0'..=b'9', b'.', b' ', ..] => 4,
                [b'0'..=b'9', b'.', b'.', b'.', b' ', ..] => 5,
                [b'0'..=b'9', b'0'..=b'9', b'.', b'.', b'.', b' ', ..] => 6,
                [b' ' | b'\n', ..] => 1,
                _ => break,
            };
        }
        &text[at..]
    }

    fn closed_before(mut self, rest: &str) -> Result<Self> {
        let (words, comment) = rest.split_once('{').unwrap_or((rest, ""));
        if !words.trim().is_empty() && resembles_moves(words) {
            return Err(Error::input("moves follow its result"));
        }
        self.add_comment(comment.split('}').next().unwrap_or_default());
        Ok(self)
    }

    /// Takes out the commands for a move's score and time.
    fn add_comment(&mut self, comment: &str) {
        let time = comment.strip_prefix("[%emt ").and_then(|rest| seconds(rest.strip_suffix(']')?));
        if let Some(time) = time {
            return self.tokens.push(Token::Seconds(time));
        }
        let mut text = String::new();
        let mut rest = comment;
        while let Some((before, after)) = rest.split_once("[%")
            && let Some((command, after)) = after.split_once(']')
        {
            let token = match command.split_once(char::is_whitespace) {
                Some(("eval", value)) => number(value).map(Token::Lead),
                Some(("emt", value)) => seconds(value).map(Token::Seconds),
                _ => None,
            };
            text += if token.is_some() { before } else { &rest[..rest.len() - after.len()] };
            self.tokens.extend(token);
            rest = after;
        }
        text += rest;
        if !text.trim().is_empty() {
            self.tokens.push(Token::Comment(unwrapped(&text)));
        }
    }

    #[inline]
    fn add_move(&mut self, text: &str) -> Result<()> {
        if self.depth == 0 && self.resigns {
            return Err(Error::input("moves follow a resignation"));
        }
        self.moves += usize::from(self.depth == 0);
        self.tokens.push(Token::new_move(text, None));
        Ok(())
    }

    fn add_word<G: Recorded>(&mut self, word: &str) -> Result<()> {
        // A whole game in one word, which needs none of the care below.
        if word.len() > 8
            && word.as_bytes().chunks(2).all(is_square)
            && G::parse_move(&word[..2]).is_some()
        {
            return (0..word.len()).step_by(2).try_for_each(|at| self.add_move(&word[at..at + 2]));
        }
        let word = pasted::plain(word);
        if is_result(&word) {
            self.closing = (self.depth == 0).then(|| word.into_owned());
            return Ok(());
        }
        let (word, is_first) = without_number(&word);
        if self.moves == 0 {
            self.is_beginning = self.is_beginning.or(is_first);
        }
        let (word, glyphs) = word.split_once('$').unwrap_or((word, ""));
        let moves = word.trim_end_matches(['!', '?']);
        if ["resign", "resigns", "resigned"].iter().any(|it| it.eq_ignore_ascii_case(moves)) {
            self.resigns |= self.depth == 0;
        } else if !moves.is_empty() {
            G::split_moves(moves).into_iter().try_for_each(|text| self.add_move(text))?;
        }
        let mark =
            (1..).zip(MARKS).find(|(_, mark)| *mark == &word[moves.len()..]).map(|(code, _)| code);
        let glyphs = glyphs.split('$').filter_map(|code| code.parse().ok());
        self.tokens.extend(mark.into_iter().chain(glyphs).map(Token::Mark));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_blank_line_in_a_comment_is_a_break_and_a_wrapped_one_is_not() {
        assert_eq!(unwrapped(" a\nb  c\n\nd "), "a b c\nd");
    }

    #[test]
    fn titles_are_told_from_damaged_games() {
        for title in [
            "Game 12: Ann v Bob, 2021",
            "A1 league final",
            "-----",
            "Round2",
            "p1 vs p2",
            "https://a.example/a1b2c3d4",
            "[mine]",
        ] {
            assert!(!resembles_moves(title), "{title}");
        }
        for damaged in [
            "x5d6c3",
            "z9",
            "2. c3 zz",
            "f7 pass",
            "12. Lb3 Lxc4",
            ";B[fe];W[df])",
            "b1-b3 oops a2-c2",
        ] {
            assert!(resembles_moves(damaged), "{damaged}");
        }
    }
}
