//! The syntax that SGF and GGF share: properties within parentheses.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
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

/// A part of a tree, in the order of its text.
pub(crate) enum TreeItem {
    /// Where a property's short name and one of its values lie in the tree's text.
    Property(Range<usize>, Range<usize>),
    /// Begins a node.
    Node,
    /// Begins a subtree, which the item at this index closes.
    Open(usize),
    Close,
}

/// What lies within a game's parentheses.
pub(crate) struct PropertyTree {
    pub items: Vec<TreeItem>,
    /// One piece, since a copy of each name and value would take longer than playing the game.
    text: String,
}

impl PropertyTree {
    /// Each value of the main line, with its property's name.
    pub fn main_line(&self) -> impl Iterator<Item = (&str, &str)> {
        let items = self.items.iter().take_while(|item| !matches!(item, TreeItem::Close));
        items.filter_map(|item| self.property(item))
    }

    /// An item's name and value, if it is a property.
    #[inline]
    pub fn property(&self, item: &TreeItem) -> Option<(&str, &str)> {
        let TreeItem::Property(key, value) = item else { return None };
        Some((&self.text[key.clone()], &self.text[value.clone()]))
    }

    fn add_text(&mut self, text: &str) -> Range<usize> {
        self.text += text;
        self.text.len() - text.len()..self.text.len()
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        let items = self.items.iter().take_while(|item| !matches!(item, TreeItem::Close));
        let is_like = |item: &&TreeItem| matches!(item, TreeItem::Property(name, _) if name.len() == key.len());
        let mut properties = items.filter(is_like).filter_map(|item| self.property(item));
        properties.find(|(name, _)| *name == key).map(|(_, value)| value.trim())
    }
}

/// What follows `(;`, if that comes next. A file may also have been cut between the two.
#[inline]
fn after_opening<'a>(source: &'a mut TextSource) -> Option<&'a [u8]> {
    if source.ahead(1) != b"(" {
        return None;
    }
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
        return (*short).into();
    }
    let is_long = name.len() > 2 && name.iter().any(u8::is_ascii_uppercase);
    let letters = name.iter().filter(|letter| !(is_long && letter.is_ascii_lowercase()));
    letters.map(|letter| char::from(letter.to_ascii_uppercase())).collect()
}

/// The encoding that `CA` declares near the start of the game that comes next. Files that say
/// UTF-8 or Latin-1 are often the other, so those two count as none.
fn declared_encoding(source: &mut TextSource) -> Option<&'static Encoding> {
    const ROOT_BYTES: usize = 2048;
    let ahead = source.ahead(ROOT_BYTES);
    let end = (2..ahead.len())
        .find(|&at| ahead[at] == b';' && matches!(ahead[at - 1], b']' | b'\n' | b'\r' | b'('));
    let root = &ahead[..end.unwrap_or(ahead.len())];
    let label = &root[root.windows(3).position(|part| part == b"CA[")? + 3..];
    let encoding = Encoding::for_label(label.split(|&byte| byte == b']').next()?)?;
    (encoding.is_ascii_compatible() && ![UTF_8, WINDOWS_1252].contains(&encoding))
        .then_some(encoding)
}

/// The lengths of the name and the value that these bytes begin with, if the name is short and the
/// value is ASCII with no escape, line end or parenthesis.
#[inline]
fn plain_property(bytes: &[u8]) -> Option<(usize, usize)> {
    let name = match bytes {
        [b'A'..=b'Z', b'[', ..] => 1,
        [b'A'..=b'Z', b'A'..=b'Z', b'[', ..] => 2,
        _ => return None,
    };
    let rest = &bytes[name + 1..];
    let value =
        rest.iter().position(|byte| matches!(byte, ..b' ' | b'(' | b'\\' | b']' | 0x80..))?;
    (rest[value] == b']').then_some((name, value))
}

struct TreeReader<'s, 'a> {
    source: &'s mut TextSource<'a>,
    encoding: Option<&'static Encoding>,
    /// The first thing that was wrong.
    fault: Option<Error>,
    bytes: Vec<u8>,
    is_too_deep: bool,
}

impl TreeReader<'_, '_> {
    fn complain(&mut self, cause: &str) {
        let line = self.source.line;
        self.fault.get_or_insert_with(|| Error::input(cause).at(format_args!("line {line}")));
    }

    /// Reads what follows `[`, or nothing if the game breaks off within it.
    fn value(&mut self, is_comment: bool) -> Option<String> {
        if let Some(encoding) = self.encoding {
            return self.declared_value(encoding);
        }
        self.bytes.clear();
        loop {
            self.source.take_until(&mut self.bytes, |byte| matches!(byte, b']' | b'\\' | b'('));
            if !is_comment && begins_game(self.source) {
                return None;
            }
            match self.source.take()? {
b']' => return Some(decode(&self.bytes)),
                b'\\' if self.may_end_character() => self.complain("a character may end in the byte of \\; name the encoding with CA, or save the file as UTF-8"),
                b'\\' => self.bytes.extend(Some(self.source.take()?).filter(|&byte| byte != b'\n')),
                byte => self.bytes.push(byte),
            }
        }
    }

    /// Whether a backslash before `]` could be the second byte of a character, as in Shift JIS.
    /// Taking it for an escape would make the next move a part of this value.
    fn may_end_character(&mut self) -> bool {
        self.bytes.last().is_some_and(|&byte| byte > 0x80)
            && self.source.ahead(1) == b"]"
            && str::from_utf8(&self.bytes).is_err()
    }

    /// The same where brackets and backslashes can be told only after decoding.
    fn declared_value(&mut self, encoding: &'static Encoding) -> Option<String> {
        let mut decoder = encoding.new_decoder_without_bom_handling();
        let mut text = String::default();
        let mut decoded = String::with_capacity(16);
        let mut is_escaped = false;
        loop {
            decoded.clear();
            _ = decoder.decode_to_string(&[self.source.take()?], &mut decoded, false);
            for mark in decoded.chars() {
                match (std::mem::take(&mut is_escaped), mark) {
                    (false, ']') => return Some(text),
                    (false, '\\') => is_escaped = true,
                    (true, '\n') => {}
                    _ => text.push(mark),
                }
            }
        }
    }

    /// Takes the coming properties that need no care, as nearly all do, and returns the last one's name.
    fn take_plain_properties(&mut self, tree: &mut PropertyTree) -> Option<Range<usize>> {
        const RUN_BYTES: usize = 2048;
        let ahead = self.source.ahead(RUN_BYTES);
        let base = tree.text.len();
        let mut length = 0;
        let mut last = None;
        while let Some((name, value)) = plain_property(&ahead[length..]) {
            let start = base + length;
            last = Some(start..start + name);
            tree.items.push(TreeItem::Property(
                start..start + name,
                start + name + 1..start + name + 1 + value,
            ));
            length += name + value + 2;
        }
        tree.text += str::from_utf8(&ahead[..length]).expect("they are ASCII");
        self.source.skip(length);
        last
    }

    fn read(&mut self) -> Result<PropertyTree> {
        let mut tree =
            PropertyTree { items: Vec::with_capacity(96), text: String::with_capacity(1024) };
        let mut open = Vec::new();
        let mut letters = Vec::new();
        let mut key = 0..0;
        let truncated = || Error::input("is truncated: it has no closing parenthesis");
        self.source.take();
        loop {
            if letters.is_empty() {
                key = self.take_plain_properties(&mut tree).unwrap_or(key);
            }
            self.source.skip_space();
            if begins_game(self.source) {
                return Err(truncated());
            }
            match self.source.take().ok_or_else(truncated)? {
                byte if byte.is_ascii_alphabetic()
                    || byte.is_ascii_digit() && !letters.is_empty() =>
                {
                    letters.push(byte)
                }
                b'[' => {
                    if !letters.is_empty() {
                        key = tree.add_text(&short_name(&letters));
                        letters.clear();
                    } else if key.is_empty() {
                        self.complain("a value has no property's name");
                    }
                    let value = self
                        .value(matches!(&tree.text[key.clone()], "C" | "GC"))
                        .ok_or_else(truncated)?;
                    let value = tree.add_text(&value);
                    tree.items.push(TreeItem::Property(key.clone(), value));
                }
                mark @ (b'(' | b')' | b';') => {
                    if !letters.is_empty() {
                        self.complain(&format!("{} has no value", quoted(&decode(&letters))));
                        letters.clear();
                    }
                    key = 0..0;
                    let items = &mut tree.items;
                    if mark == b';' {
                        items.push(TreeItem::Node);
                    } else if mark == b'(' {
                        open.push(items.len());
                        items.push(TreeItem::Open(0));
                        self.is_too_deep |= open.len() >= MAX_DEPTH;
                    } else if let Some(opening) = open.pop() {
                        items[opening] = TreeItem::Open(items.len());
                        items.push(TreeItem::Close);
                    } else {
                        return self.fault.take().map_or(Ok(tree), Err);
                    }
                }
                byte => {
                    self.complain(&format!("{} stands outside a value", quoted(&decode(&[byte]))))
                }
            }
        }
    }
}

/// Reads one game. A damaged one is read to its end too, so that the next is not lost.
pub(crate) fn read(source: &mut TextSource) -> Result<PropertyTree> {
    let is_ggf = source.ahead(6) == b"(;GM[O";
    let encoding = if is_ggf { None } else { declared_encoding(source) };
    let mut reader =
        TreeReader { source, encoding, fault: None, bytes: Vec::new(), is_too_deep: false };
    let tree = reader.read();
    if reader.is_too_deep {
        return Err(Error::input(format!("variations nest deeper than the limit of {MAX_DEPTH}")));
    }
    tree
}
