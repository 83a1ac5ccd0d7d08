//! The syntax that SGF and GGF share: properties within parentheses. Only the main line is kept.

use tetrarch_core::text::decode;
use tetrarch_core::{Error, Result, quoted};

use crate::source::TextSource;

/// A game with a variation at every move nests once for each.
const MAX_DEPTH: usize = 20_000;
/// The long names that matter, for files whose capitals no longer mark the short ones.
const LONG_NAMES: [(&str, &str); 12] = [
    ("game", "GM"),
    ("size", "SZ"),
    ("setup", "SU"),
    ("black", "B"),
    ("white", "W"),
    ("comment", "C"),
    ("addblack", "AB"),
    ("addwhite", "AW"),
    ("player", "PL"),
    ("playerblack", "PB"),
    ("playerwhite", "PW"),
    ("result", "RE"),
];
const LOOK_AHEAD: usize = 256;

pub(crate) struct PropertyTree {
    /// Each value of the main line, with its property's short name.
    pub properties: Vec<(String, String)>,
    pub has_variations: bool,
}

impl PropertyTree {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.properties.iter().find(|(name, _)| name == key).map(|(_, value)| value.trim())
    }
}

/// What follows `(;`, if that comes next. A file may also have been cut between the two.
fn after_opening<'a>(source: &'a mut TextSource) -> Option<&'a [u8]> {
    let ahead = source.ahead(LOOK_AHEAD);
    match ahead.strip_prefix(b"(")?.trim_ascii_start() {
        [] if ahead.len() < LOOK_AHEAD => Some(&[]),
        rest => rest.strip_prefix(b";"),
    }
}

pub(crate) fn begins(source: &mut TextSource) -> bool {
    after_opening(source).is_some()
}

/// Whether another game begins here, and no variation: only a root has these properties.
fn begins_game(source: &mut TextSource) -> bool {
    let Some(rest) = after_opening(source) else { return false };
    let length = rest.iter().position(|&byte| byte == b'[').unwrap_or(0);
    ["GM", "FF", "SZ", "AP", "CA"].contains(&short_name(rest[..length].trim_ascii()).as_str())
}

/// Old files write `GaMe` for `GM`, and some write `gm`.
fn short_name(name: &[u8]) -> String {
    if let Some((_, short)) =
        LONG_NAMES.iter().find(|it| it.0.as_bytes().eq_ignore_ascii_case(name))
    {
        return (*short).to_owned();
    }
    let is_long = name.len() > 2 && name.iter().any(u8::is_ascii_uppercase);
    let letters = name.iter().filter(|letter| !(is_long && letter.is_ascii_lowercase()));
    letters.map(|letter| char::from(letter.to_ascii_uppercase())).collect()
}

/// Reads what follows `[`, or nothing if the game breaks off within it.
fn value(source: &mut TextSource, is_comment: bool) -> Option<String> {
    let mut bytes = Vec::new();
    while is_comment || !begins_game(source) {
        match source.take()? {
            b']' => return Some(decode(&bytes)),
            b'\\' => bytes.extend(Some(source.take()?).filter(|&byte| byte != b'\n')),
            byte => bytes.push(byte),
        }
    }
    None
}

/// Reads one game. A damaged one is read to its end too, so that the next is not lost.
pub(crate) fn read(source: &mut TextSource) -> Result<PropertyTree> {
    let mut deepest = 0;
    let tree = read_to_end(source, &mut deepest);
    if deepest > MAX_DEPTH {
        return Err(Error::input(format!("variations nest deeper than the limit of {MAX_DEPTH}")));
    }
    tree
}

fn read_to_end(source: &mut TextSource, deepest: &mut usize) -> Result<PropertyTree> {
    let mut tree = PropertyTree { properties: Vec::new(), has_variations: false };
    let mut depth = 1;
    let mut is_main_line = true;
    let mut fault = None;
    let mut letters = Vec::new();
    let mut key = String::new();
    let truncated = || Error::input("is truncated: it has no closing parenthesis");
    source.take();
    while depth > 0 {
        source.skip_space();
        if begins_game(source) {
            return Err(truncated());
        }
        let line = source.line;
        let mut complain = |cause: String| {
            fault.get_or_insert_with(|| Error::input(cause).at(format_args!("line {line}")));
        };
        match source.take().ok_or_else(truncated)? {
            byte if byte.is_ascii_alphabetic() || byte.is_ascii_digit() && !letters.is_empty() => {
                letters.push(byte);
            }
            b'[' => {
                if !letters.is_empty() {
                    key = short_name(&std::mem::take(&mut letters));
                } else if key.is_empty() {
                    complain("a value has no property's name".to_owned());
                }
                let value =
                    value(source, matches!(key.as_str(), "C" | "GC")).ok_or_else(truncated)?;
                tree.properties.extend(is_main_line.then(|| (key.clone(), value)));
            }
            mark @ (b'(' | b')' | b';') => {
                if !letters.is_empty() {
                    complain(format!(
                        "{} has no value",
                        quoted(&decode(&std::mem::take(&mut letters)))
                    ));
                }
                key.clear();
                depth = depth + usize::from(mark == b'(') - usize::from(mark == b')');
                tree.has_variations |= mark == b'(' && !is_main_line;
                is_main_line &= mark != b')';
                *deepest = depth.max(*deepest);
            }
            byte => complain(format!("{} stands outside a value", quoted(&decode(&[byte])))),
        }
    }
    fault.map_or(Ok(tree), Err)
}
