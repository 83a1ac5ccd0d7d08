//! Moves as people paste them: in other characters, after a label, or before a name.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use crate::movetext::count_squares;

/// Text with ASCII for its full-width and typographic characters.
pub(crate) fn plain(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let ascii = |mark| match mark {
        '\u{2010}'..='\u{2015}' | '\u{2212}' => Some('-'),
        '\u{2044}' => Some('/'),
        '×' => Some('x'),
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' => None,
        _ => Some(mark),
    };
    text.nfkc().filter_map(ascii).collect()
}

/// What may stand around moves, and means nothing.
fn is_decoration(mark: char) -> bool {
    mark.is_whitespace() || "\"'`“”‘’„«»「」*_>•·◦▪‣●○-–—:：=|,;".contains(mark)
}

/// A line without its bullet, quotes or emphasis.
pub(crate) fn undecorated(line: &str) -> &str {
    let line = line.trim_start_matches(is_decoration);
    line.trim_end_matches(|mark| is_decoration(mark) && mark != '-' || mark == '.' || mark == '。')
}

/// Each way to cut a line into a label and what may be moves, the shortest label first.
pub(crate) fn after_labels(line: &str) -> impl Iterator<Item = (&str, &str)> {
    const MAX_LABEL_BYTES: usize = 400;
    let marks = line.char_indices().take_while(|&(at, _)| at < MAX_LABEL_BYTES);
    let cuts =
        marks.filter(|&(_, mark)| is_decoration(mark)).map(|(at, mark)| at + mark.len_utf8());
    cuts.map(|at| (&line[..at], undecorated(&line[at..])))
        .take_while(|(label, _)| count_squares(label.trim()) == 0)
}

/// The moves of a line and the name that follows them, if it has one.
pub(crate) fn before_name(line: &str) -> Option<(&str, &str)> {
    let is_name = |text: &str| {
        let word = text.split(|mark: char| !mark.is_alphabetic()).next().unwrap_or_default();
        let is_move = ["pass", "resign", "resigns", "resigned"]
            .iter()
            .any(|it| it.eq_ignore_ascii_case(word));
        word.len() >= 3 && !is_move && count_squares(&format!("{} ", plain(text))) == 0
    };
    let gaps = line
        .match_indices(|mark: char| mark.is_whitespace() || matches!(mark, ',' | ';' | ':' | '|'));
    let mut cuts =
        gaps.take(1000).map(|(at, _)| (undecorated(&line[..at]), undecorated(&line[at..])));
    cuts.find(|(moves, name)| !moves.is_empty() && is_name(name))
}

/// The game's name in a label, unless that only says that moves follow.
pub(crate) fn title(label: &str) -> &str {
    let label = undecorated(label).trim_end_matches(is_decoration);
    let lower = label.to_lowercase();
    let is_generic =
        ["move", "transcript", "record", "kifu", "棋譜"].iter().any(|word| lower.contains(word));
    if is_generic || !label.contains(char::is_alphabetic) { "" } else { label }
}
