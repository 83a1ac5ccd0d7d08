//! A table of TOML whose keys are taken out one by one, so that every error has its line.

use std::ops::RangeInclusive;

use tetrarch_core::{Error, Result, quoted, suggestion};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

const WINDOWS_PATHS: &str =
    r"write a Windows path in single quotes, as in 'C:\Users\ann', or with forward slashes";

pub(crate) struct Keys<'a> {
    /// Where each line of the text ends.
    ends: &'a [usize],
    unread: Vec<(String, usize, DeValue<'a>)>,
    pub known: Vec<&'static str>,
    /// The line on which the table begins.
    pub line: usize,
}

fn line_at(ends: &[usize], offset: usize) -> usize {
    ends.partition_point(|&end| end < offset) + 1
}

fn plain(key: &str) -> String {
    key.trim().to_lowercase().replace('-', "_")
}

/// A single value as text, whichever way it was written.
fn scalar(value: &DeValue) -> Result<String> {
    match value {
        // As in "C:\new\bots", whose backslashes TOML takes for escapes.
        DeValue::String(text) if text.trim().contains(char::is_control) => {
            Err(Error::input(format!("holds a control character; {WINDOWS_PATHS}")))
        }
        DeValue::String(text) => Ok(text.trim().to_owned()),
        DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix())
            .map(|number| number.to_string())
            .map_err(|_| Error::input("the number is too large")),
        DeValue::Float(number) => Ok(number.as_str().to_owned()),
        DeValue::Boolean(switch) => Ok(switch.to_string()),
        other => {
            Err(Error::input(format!("expected one value, and found a TOML {}", other.type_str())))
        }
    }
}

fn values(value: &DeValue) -> Result<Vec<String>> {
    match value {
        DeValue::Array(items) => items.iter().map(|item| scalar(item.get_ref())).collect(),
        one => Ok(vec![scalar(one)?]),
    }
}

impl<'a> Keys<'a> {
    pub fn parse(text: &'a str, ends: &'a [usize]) -> Result<Self> {
        let table = DeTable::parse(text).map_err(|error| {
            let line = line_at(ends, error.span().map_or(0, |span| span.start));
            let has_backslash = text.lines().nth(line - 1).is_some_and(|line| line.contains('\\'));
            let help = if has_backslash { format!("; {WINDOWS_PATHS}") } else { String::new() };
            Error::input(format!("line {line}: not TOML: {}{help}", error.message()))
        })?;
        Self::new(table.into_inner(), ends, 1)
    }

    fn new(table: DeTable<'a>, ends: &'a [usize], line: usize) -> Result<Self> {
        let entry = |(key, value): (Spanned<std::borrow::Cow<str>>, Spanned<_>)| {
            (plain(key.get_ref()), line_at(ends, key.span().start), value.into_inner())
        };
        let mut unread = Vec::from_iter(table.into_iter().map(entry));
        unread.sort_by(|left, right| (&left.0, left.1).cmp(&(&right.0, right.1)));
        if let Some([_, (key, line, _)]) = unread.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(Error::input(format!("line {line}: {} is given twice", quoted(key))));
        }
        unread.sort_by_key(|&(_, line, _)| line);
        Ok(Self { ends, unread, known: Vec::new(), line })
    }

    /// Takes out a key, if it is there. Errors get its line and name.
    fn take<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(DeValue<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.known.push(key);
        let Some(index) = self.unread.iter().position(|(name, ..)| name == key) else {
            return Ok(None);
        };
        let (_, line, value) = self.unread.remove(index);
        read(value).map(Some).map_err(|error| error.at(format!("line {line}: {key}")))
    }

    /// The line of each key that has not been taken out.
    pub fn lines(&self) -> Vec<(String, usize)> {
        self.unread.iter().map(|(key, line, _)| (key.clone(), *line)).collect()
    }

    pub fn parsed<T>(
        &mut self,
        key: &'static str,
        parse: impl FnOnce(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        self.take(key, |value| parse(&scalar(&value)?))
    }

    pub fn text(&mut self, key: &'static str) -> Result<Option<String>> {
        self.parsed(key, |text| {
            if text.is_empty() { Err(Error::input("is empty")) } else { Ok(text.to_owned()) }
        })
    }

    pub fn number(&mut self, key: &'static str, range: RangeInclusive<u64>) -> Result<Option<u64>> {
        self.parsed(key, |text| {
            text.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
                let text = quoted(text);
                let least = range.start();
                let most = range.end();
                Error::input(format!("expected a whole number from {least} to {most}, not {text}"))
            })
        })
    }

    pub fn switch(&mut self, key: &'static str) -> Result<Option<bool>> {
        self.parsed(key, |text| {
            let wrong = |_| Error::input(format!("expected true or false, not {}", quoted(text)));
            text.to_lowercase().parse().map_err(wrong)
        })
    }

    /// A list of values, or just one.
    pub fn list(&mut self, key: &'static str) -> Result<Vec<String>> {
        Ok(self.take(key, |value| values(&value))?.unwrap_or_default())
    }

    /// The same, with each value parsed.
    pub fn parsed_list<T>(
        &mut self,
        key: &'static str,
        parse: impl FnOnce(&[String]) -> Result<T>,
    ) -> Result<Option<T>> {
        self.take(key, |value| parse(&values(&value)?))
    }

    pub fn tables(&mut self, key: &'static str) -> Result<Vec<Self>> {
        let wrong = || Error::input(format!("begin each with a line [[{key}]]"));
        let items = self.take(key, |value| match value {
            DeValue::Array(items) if items.iter().all(|item| item.get_ref().is_table()) => {
                Ok(items)
            }
            _ => Err(wrong()),
        })?;
        let table = |item: Spanned<DeValue<'a>>| {
            let line = line_at(self.ends, item.span().start);
            let DeValue::Table(table) = item.into_inner() else { return Err(wrong()) };
            Self::new(table, self.ends, line)
        };
        items.into_iter().flatten().map(table).collect()
    }

    /// Fails if a key is left. `outer` are the keys of the file, where this is one of its `table`.
    pub fn finish(&self, outer: &[&str], table: &str) -> Result<()> {
        let Some((key, line, _)) = self.unread.first() else { return Ok(()) };
        let help = if outer.contains(&key.as_str()) {
            format!("it belongs above the first [[{table}]]")
        } else {
            suggestion(key, &self.known)
                .unwrap_or_else(|| format!("the keys are {}", self.known.join(", ")))
        };
        Err(Error::input(format!("line {line}: unknown key {}; {help}", quoted(key))))
    }
}
