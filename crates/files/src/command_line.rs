//! A command as one line of text, and as its words.
//!
//! On Unix the rules are the shell's. On Windows a backslash is an ordinary letter, as paths need.

use std::borrow::Cow;

use tetrarch_core::{Error, Result};

/// The words of a command.
pub fn split(line: &str) -> Result<Vec<String>> {
    if cfg!(windows) {
        split_for_windows(line)
    } else {
        shell_words::split(line).map_err(Error::input)
    }
}

/// A word as it must be written in a command.
pub fn quote(word: &str) -> Cow<'_, str> {
    if cfg!(windows) { quote_for_windows(word) } else { shell_words::quote(word) }
}

/// The line that [`split`] reads as these words.
pub fn join(words: &[String]) -> String {
    Vec::from_iter(words.iter().map(|word| quote(word))).join(" ")
}

/// A word as it must be typed at the user's prompt, where it may hold a command of its own.
pub fn quote_for_prompt(word: &str) -> Cow<'_, str> {
    match quote(word) {
        // Only double quotes work in both of Windows' shells.
        Cow::Owned(_) if cfg!(windows) => format!("\"{}\"", word.replace('"', "'")).into(),
        quoted => quoted,
    }
}

/// A single quote opens only at the start of a word, since names such as O'Brien hold one.
fn split_for_windows(line: &str) -> Result<Vec<String>> {
    let (mut words, mut word, mut open) = (Vec::new(), None::<String>, None);
    let mut is_after_quotes = false;
    for letter in line.chars() {
        let may_open = letter == '"' || letter == '\'' && (word.is_none() || is_after_quotes);
        is_after_quotes = open == Some(letter);
        match open {
            Some(quote) if letter == quote => open = None,
            None if may_open => (open, word) = (Some(letter), Some(word.unwrap_or_default())),
            None if letter.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(letter),
        }
    }
    if open.is_some() {
        return Err(Error::input("missing closing quote"));
    }
    words.extend(word);
    Ok(words)
}

fn quote_for_windows(word: &str) -> Cow<'_, str> {
    let is_special = |letter: char| letter.is_whitespace() || "\"'&|<>^(),;".contains(letter);
    if word.is_empty() || word.contains(is_special) {
        format!("\"{}\"", word.replace('"', "\"'\"'\"")).into()
    } else {
        word.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_windows_a_path_keeps_its_backslashes_and_any_word_reads_back() {
        let line = r#"py "C:\My Bots\" C:\O'Brien\bot.py --net='x \\server\a 'b c'"#;
        let words = ["py", r"C:\My Bots\", r"C:\O'Brien\bot.py", "--net='x", r"\\server\a", "b c"];
        assert_eq!(split_for_windows(line).unwrap(), words);
        for word in words.into_iter().chain(["", "'", r#"say "it's""#]) {
            assert_eq!(split_for_windows(&quote_for_windows(word)).unwrap(), [word]);
        }
        assert!(split_for_windows(r#"py "C:\bot.py"#).is_err());
    }
}
