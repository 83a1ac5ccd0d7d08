//! Python source of either version as tokens, without its comments and the text of its strings.

/// Stands for any string literal. A prefix such as `f` is the token before it.
pub(super) const STRING: &str = "\"";

const PAIRS: [&str; 9] = ["->", ":=", "<>", "//", "==", "<=", ">=", "!=", ">>"];

/// A logical line.
pub(super) struct Line<'a> {
    pub indent: &'a str,
    pub tokens: Vec<&'a str>,
}

fn is_word_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// A name, a keyword or a number.
pub(super) fn is_word(token: &str) -> bool {
    token.starts_with(is_word_part)
}

/// How a token changes the number of open brackets.
pub(super) fn nesting(token: &str) -> i32 {
    match token {
        "(" | "[" | "{" => 1,
        ")" | "]" | "}" => -1,
        _ => 0,
    }
}

/// The length of the literal with which `text` begins.
fn string_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_long = bytes.starts_with(&[bytes[0]; 3]);
    let quote = &bytes[..if is_long { 3 } else { 1 }];
    let mut at = quote.len();
    while at < bytes.len() {
        match bytes[at] {
            b'\\' => at += if bytes[at + 1..].starts_with(b"\r\n") { 3 } else { 2 },
            b'\n' if !is_long => return at,
            _ if bytes[at..].starts_with(quote) => return at + quote.len(),
            _ => at += 1,
        }
    }
    text.len()
}

pub(super) fn lines(source: &str) -> Vec<Line<'_>> {
    let mut rest = source.trim_start_matches('\u{feff}');
    let mut lines = Vec::new();
    while !rest.is_empty() {
        let indent = &rest[..rest.len() - rest.trim_start_matches([' ', '\t']).len()];
        let (mut tokens, mut depth, mut is_continued) = (Vec::new(), 0, false);
        while let Some(first) = rest.chars().next() {
            let until = |ends: &dyn Fn(char) -> bool| rest.find(ends).unwrap_or(rest.len());
            let length = match first {
                '#' => until(&|it| it == '\n'),
                '"' | '\'' => string_length(rest),
                '0'..='9' => until(&|it| !is_word_part(it) && it != '.'),
                _ if is_word_part(first) => until(&|it| !is_word_part(it)),
                _ if PAIRS.iter().any(|pair| rest.starts_with(pair)) => 2,
                _ => first.len_utf8(),
            };
            let token;
            (token, rest) = rest.split_at(length);
            match first {
                '\n' if !std::mem::take(&mut is_continued) && depth <= 0 => break,
                '\\' => is_continued = true,
                '"' | '\'' => tokens.push(STRING),
                _ if first == '#' || first.is_whitespace() => {}
                _ => {
                    depth += nesting(token);
                    tokens.push(token);
                }
            }
        }
        if !tokens.is_empty() {
            lines.push(Line { indent, tokens });
        }
    }
    lines
}
