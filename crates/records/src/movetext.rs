//! Moves as running text, with numbers, comments, variations and a closing result.

use tetrarch_core::{Error, Result};

use crate::draft::Written;

/// Cuts a word into moves.
pub(crate) type Splitter = fn(&str) -> Vec<&str>;

#[derive(Default)]
pub(crate) struct Movetext {
    pub moves: Vec<Written>,
    /// The comment before the first move.
    pub preamble: String,
    /// What its first number says: whether it begins a game, or goes on with one.
    pub is_beginning: Option<bool>,
    pub has_variations: bool,
    /// The result that closes it.
    pub closing: Option<String>,
    /// Whether it ends with the resignation of the side to move.
    pub resigns: bool,
}

/// The two counts of a result such as `34-30` or `1-0`.
pub(crate) fn counts(word: &str) -> Option<[u32; 2]> {
    let (first, second) = word.split_once(['-', ':'])?;
    Some([first.trim().parse::<u8>().ok()?.into(), second.trim().parse::<u8>().ok()?.into()])
}

/// The first side's lead, in a result such as `+4`.
pub(crate) fn lead(word: &str) -> Option<i32> {
    word.parse::<i8>().ok().filter(|_| word.starts_with(['+', '-'])).map(i32::from)
}

pub(crate) fn is_draw(word: &str) -> bool {
    matches!(word, "1/2-1/2" | "½-½" | "0.5-0.5")
}

pub(crate) fn is_result(word: &str) -> bool {
    word == "*" || lead(word).is_some() || is_draw(word) || counts(word).is_some()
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

impl Movetext {
    /// In PGN a semicolon begins a comment. Elsewhere it separates moves.
    pub fn parse(text: &str, is_pgn: bool, split: Splitter) -> Result<Self> {
        let is_space = |mark: char| mark.is_whitespace() || mark == ',' || mark == ';' && !is_pgn;
        let mut parsed = Self::default();
        let mut depth = 0usize;
        let mut rest = text;
        loop {
            rest = rest.trim_start_matches(is_space);
            let length = match rest.chars().next() {
                None if depth > 0 => return Err(Error::input("is truncated: a ( is not closed")),
                None => return Ok(parsed),
                Some(mark @ ('{' | ';')) => {
                    let end = if mark == '{' {
                        rest.find('}')
                    } else {
                        rest.find('\n').or(Some(rest.len()))
                    };
                    let end = end.ok_or_else(|| Error::input("is truncated: a { is not closed"))?;
                    if depth == 0 {
                        parsed.add_comment(&rest[1..end]);
                    }
                    rest.len().min(end + 1)
                }
                Some('(') => {
                    depth += 1;
                    parsed.has_variations = true;
                    1
                }
                Some(')') if depth > 0 => {
                    depth -= 1;
                    1
                }
                Some(_) => {
                    let ends =
                        |mark| is_space(mark) || "{(;".contains(mark) || mark == ')' && depth > 0;
                    let (word, after) = rest.split_at(rest.find(ends).unwrap_or(rest.len()));
                    if depth == 0 && is_result(word) {
                        parsed.closing = Some(word.to_owned());
                        let is_misplaced =
                            resembles_moves(after.split('{').next().unwrap_or_default());
                        return if is_misplaced {
                            Err(Error::input("moves follow its result"))
                        } else {
                            Ok(parsed)
                        };
                    } else if depth == 0 {
                        parsed.add_word(word, split)?;
                    }
                    word.len()
                }
            };
            rest = &rest[length..];
        }
    }

    fn add_comment(&mut self, comment: &str) {
        let said = self.moves.last_mut().map_or(&mut self.preamble, |step| &mut step.comment);
        crate::draft::append(said, &comment.split_whitespace().collect::<Vec<_>>().join(" "));
    }

    fn add_word(&mut self, word: &str, split: Splitter) -> Result<()> {
        let (word, is_first) = without_number(word);
        if self.moves.is_empty() {
            self.is_beginning = self.is_beginning.or(is_first);
        }
        let word = word.trim_end_matches(['!', '?']);
        if ["resign", "resigns", "resigned"].iter().any(|it| it.eq_ignore_ascii_case(word)) {
            self.resigns = true;
        } else if self.resigns {
            return Err(Error::input("moves follow a resignation"));
        } else if !word.starts_with('$') {
            self.moves.extend(split(word).into_iter().map(|text| Written::new(text, None)));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_moves_are_kept_of_the_main_line() {
        let text = "{Hi} 1.f5! d6 $2 (1... f6 {)} (x)) 2) c3 {a\nb} ;c\n2... d3 3 c4 34-30";
        let parsed = Movetext::parse(text, true, |word| word.split_whitespace().collect()).unwrap();
        let moves: Vec<_> = parsed.moves.iter().map(|step| step.text.as_str()).collect();
        assert_eq!(moves, ["f5", "d6", "c3", "d3", "c4"]);
        assert_eq!((parsed.preamble.as_str(), parsed.moves[2].comment.as_str()), ("Hi", "a b c"));
        assert_eq!((parsed.closing.as_deref(), parsed.is_beginning), (Some("34-30"), Some(true)));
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
