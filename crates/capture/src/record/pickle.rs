//! Python's pickle format, read as plain data. Nothing is imported and nothing is called: an
//! instance is only the state that it was saved with.
//!
//! Objects lie in one flat list and refer to each other by index. A library's tree of values would
//! grow without bound on shared references, and overflow the stack on deep ones.

use std::collections::HashMap;

use tetrarch_core::{Error, Result};

pub(super) type ObjectId = usize;

#[derive(Debug)]
pub(super) enum PickleObject {
    Integer(i64),
    Text(String),
    /// A list, a tuple or a set. A dictionary has its keys and values in turn.
    Items(Vec<ObjectId>),
    /// With its state, once it has one.
    Instance(Option<ObjectId>),
    /// The name of a class or a function, without its module.
    Global(String),
    /// Anything that a replay's reader has no use for.
    Other,
}

pub(super) struct Pickle {
    objects: Vec<PickleObject>,
    pub root: ObjectId,
}

#[derive(Default)]
struct Unpickler<'a> {
    unread: &'a [u8],
    objects: Vec<PickleObject>,
    stack: Vec<ObjectId>,
    marks: Vec<usize>,
    memo: HashMap<i64, ObjectId>,
}

impl Pickle {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let mut unpickler = Unpickler { unread: bytes, ..Unpickler::default() };
        loop {
            let offset = bytes.len() - unpickler.unread.len();
            let cause = match (unpickler.take(1), unpickler.stack.last().copied()) {
                (Some(b"."), Some(root)) => return Ok(Self { objects: unpickler.objects, root }),
                (Some(&[opcode]), _) if unpickler.execute(opcode).is_some() => continue,
                _ if unpickler.unread.is_empty() => "it is cut short",
                _ => "its data makes no sense",
            };
            return Err(Error::input(format!("damaged replay: at byte {offset}, {cause}")));
        }
    }

    pub fn get(&self, reference: ObjectId) -> &PickleObject {
        &self.objects[reference]
    }

    /// The value of a dictionary's key, or of an instance's attribute, in any of its spellings.
    pub fn find(&self, holder: ObjectId, names: &[&str]) -> Option<ObjectId> {
        let holder =
            if let PickleObject::Instance(state) = self.get(holder) { (*state)? } else { holder };
        let PickleObject::Items(items) = self.get(holder) else { return None };
        let is_named =
            |key| matches!(self.get(key), PickleObject::Text(key) if names.contains(&&**key));
        items.as_chunks().0.iter().find(|&&[key, _]| is_named(key)).map(|&[_, value]| value)
    }
}

/// Undoes the backslashes of protocol 0. A byte is taken as Latin-1.
fn unescape(bytes: &[u8]) -> Option<String> {
    let mut text = String::new();
    let mut rest = bytes;
    while let Some((&byte, after)) = rest.split_first() {
        let digits = |count: usize| {
            let opcode =
                u32::from_str_radix(str::from_utf8(after.get(1..=count)?).ok()?, 16).ok()?;
            Some((char::from_u32(opcode).unwrap_or(char::REPLACEMENT_CHARACTER), count + 1))
        };
        let (character, length) = match (byte, after.first()) {
            (b'\\', Some(b'x')) => digits(2)?,
            (b'\\', Some(b'u')) => digits(4)?,
            (b'\\', Some(b'U')) => digits(8)?,
            (b'\\', Some(b'n' | b'r' | b't')) => (' ', 1),
            (b'\\', Some(&other)) => (other.into(), 1),
            _ => (byte.into(), 0),
        };
        text.push(character);
        rest = &after[length..];
    }
    Some(text)
}

impl<'a> Unpickler<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        let parts = self.unread.split_at_checked(count);
        self.unread = parts.map_or(&[], |(_, rest)| rest);
        Some(parts?.0)
    }

    /// A file that was written as text on Windows has a carriage return too.
    fn line(&mut self) -> Option<&'a [u8]> {
        let length =
            self.unread.iter().position(|&byte| byte == b'\n').unwrap_or(self.unread.len());
        let line = &self.take(length + 1)?[..length];
        Some(line.strip_suffix(b"\r").unwrap_or(line))
    }

    fn decimal(&mut self) -> Option<i64> {
        str::from_utf8(self.line()?).ok()?.trim_end_matches('L').parse().ok()
    }

    fn binary(&mut self, length: usize) -> Option<i64> {
        Some(self.take(length)?.iter().rev().fold(0, |number, &byte| number << 8 | i64::from(byte)))
    }

    /// Bytes that follow their count, which takes `length` bytes.
    fn counted(&mut self, length: usize) -> Option<&'a [u8]> {
        let count = self.binary(length)?;
        self.take(count.try_into().ok()?)
    }

    fn pop(&mut self, count: usize) -> Option<Vec<ObjectId>> {
        Some(self.stack.split_off(self.stack.len().checked_sub(count)?))
    }

    fn pop_to_mark(&mut self) -> Option<Vec<ObjectId>> {
        let mark = self.marks.pop()?;
        self.pop(self.stack.len().checked_sub(mark)?)
    }

    fn top(&mut self) -> Option<&mut PickleObject> {
        self.objects.get_mut(*self.stack.last()?)
    }

    fn execute(&mut self, opcode: u8) -> Option<()> {
        match opcode {
            // The protocol's number, and a frame's length.
            0x80 => _ = self.take(1)?,
            0x95 => _ = self.take(8)?,
            b'(' => self.marks.push(self.stack.len()),
            b'0' => _ = self.pop(1)?,
            b'1' => _ = self.pop_to_mark()?,
            b'2' => self.stack.push(*self.stack.last()?),
            b'p' | b'q' | b'r' | 0x94 => {
                let key = match opcode {
                    b'p' => self.decimal()?,
                    0x94 => self.memo.len() as i64,
                    _ => self.binary(if opcode == b'q' { 1 } else { 4 })?,
                };
                self.memo.insert(key, *self.stack.last()?);
            }
            b'g' | b'h' | b'j' => {
                let key = match opcode {
                    b'g' => self.decimal()?,
                    _ => self.binary(if opcode == b'h' { 1 } else { 4 })?,
                };
                self.stack.push(*self.memo.get(&key)?);
            }
            b'a' | b's' | b'e' | b'u' | 0x90 => {
                let more = match opcode {
                    b'a' | b's' => self.pop(if opcode == b'a' { 1 } else { 2 })?,
                    _ => self.pop_to_mark()?,
                };
                if let PickleObject::Items(items) = self.top()? {
                    items.extend(more);
                }
            }
            b'b' => {
                let state = self.stack.pop()?;
                *self.top()? = PickleObject::Instance(Some(state));
            }
            _ => {
                let object = self.build_object(opcode)?;
                self.stack.push(self.objects.len());
                self.objects.push(object);
            }
        }
        Some(())
    }

    /// A copy of a text's start. A file could refer to one long text very often.
    fn short_text(&self, reference: ObjectId) -> Option<String> {
        let PickleObject::Text(text) = &self.objects[reference] else { return None };
        Some(text.chars().take(256).filter(|&mark| mark != '\0').collect())
    }

    /// The text of a NumPy string, which is saved as a call on its bytes in UTF-32. Old protocols
    /// save those bytes as a call too.
    fn text_made_by(&self, function: ObjectId, arguments: ObjectId) -> Option<String> {
        match (&self.objects[function], &self.objects[arguments]) {
            (PickleObject::Global(name), PickleObject::Items(items)) if name == "scalar" => {
                self.short_text(*items.get(1)?)
            }
            (PickleObject::Global(name), PickleObject::Items(items)) if name == "encode" => {
                self.short_text(*items.first()?)
            }
            _ => None,
        }
    }

    /// The object that an opcode pushes.
    fn build_object(&mut self, opcode: u8) -> Option<PickleObject> {
        let text = |bytes| PickleObject::Text(String::from_utf8_lossy(bytes).into_owned());
        Some(match opcode {
            b'I' | b'L' => PickleObject::Integer(self.decimal()?),
            b'K' => PickleObject::Integer(self.binary(1)?),
            b'M' => PickleObject::Integer(self.binary(2)?),
            b'J' => PickleObject::Integer((self.binary(4)? as i32).into()),
            b'S' => PickleObject::Text(unescape(self.line()?.get(1..)?.split_last()?.1)?),
            b'V' => PickleObject::Text(unescape(self.line()?)?),
            b'U' | b'C' | 0x8c => text(self.counted(1)?),
            b'T' | b'B' | b'X' => text(self.counted(4)?),
            b']' | b'}' | b')' | 0x8f => PickleObject::Items(Vec::new()),
            b'l' | b'd' | b't' | 0x91 => PickleObject::Items(self.pop_to_mark()?),
            0x85..=0x87 => PickleObject::Items(self.pop(usize::from(opcode - 0x84))?),
            // None, the two truth values, floats, a long integer, and the names of classes.
            b'N' | 0x88 | 0x89 => PickleObject::Other,
            b'F' => self.line().map(|_| PickleObject::Other)?,
            b'G' => self.take(8).map(|_| PickleObject::Other)?,
            0x8a => self.counted(1).map(|_| PickleObject::Other)?,
            b'c' => {
                PickleObject::Global(String::from_utf8_lossy(self.line().and(self.line())?).into())
            }
            0x93 => {
                let name = self.pop(2)?[1];
                PickleObject::Global(self.short_text(name).unwrap_or_default())
            }
            // The ways of calling something.
            b'i' => self
                .line()
                .and(self.line())
                .and(self.pop_to_mark())
                .map(|_| PickleObject::Instance(None))?,
            b'o' => self.pop_to_mark().map(|_| PickleObject::Instance(None))?,
            b'R' => {
                let call = self.pop(2)?;
                self.text_made_by(call[0], call[1])
                    .map_or(PickleObject::Instance(None), PickleObject::Text)
            }
            0x81 => self.pop(2).map(|_| PickleObject::Instance(None))?,
            0x92 => self.pop(3).map(|_| PickleObject::Instance(None))?,
            _ => return None,
        })
    }
}
