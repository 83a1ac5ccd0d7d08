//! How a player is named: `NAME` or `NAME:key=value,key=value`.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::{Error, Limit, Result, quoted};

/// A player's name and options, as the user wrote them.
///
/// ```
/// let spec: tetrarch_core::PlayerSpec = "Best: level=3".parse()?;
/// assert_eq!(spec.name(), "best");
/// assert_eq!(spec.options().number("level", 1..=10)?, Some(3));
/// # Ok::<(), tetrarch_core::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct PlayerSpec {
    text: String,
    name: String,
    limit: Option<Limit>,
    options: Options,
}

impl PlayerSpec {
    /// The name, in lower case.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The player's own limit (`time`, `depth`, `nodes` or `clock`), which overrides any other.
    pub fn limit(&self) -> Option<Limit> {
        self.limit
    }

    /// The options other than the limit.
    pub fn options(&self) -> Options {
        self.options.clone()
    }

    /// The same player, with one option added or replaced.
    pub fn with_option(&self, key: &str, value: &str) -> Result<Self> {
        let (_, given) = self.text.split_once(':').unwrap_or_default();
        let mut options: Options = given.parse()?;
        options.unread.retain(|(other, _)| !other.eq_ignore_ascii_case(key));
        options.unread.push((key.to_owned(), value.to_owned()));
        format!("{}:{options}", self.name).parse()
    }
}

impl FromStr for PlayerSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, options) = text.split_once(':').unwrap_or((text, ""));
        let mut options: Options = options.parse()?;
        let limit = options.limit()?;
        Ok(Self { text: text.trim().to_owned(), name: name.trim().to_lowercase(), limit, options })
    }
}

impl Display for PlayerSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

/// Options that a player takes out one by one. [`finish`](Self::finish) refuses what is left.
#[derive(Debug, Clone, Default)]
pub struct Options {
    unread: Vec<(String, String)>,
    known: Vec<&'static str>,
}

impl Options {
    /// Takes out an option, if it was given, and reads it with `parse`.
    pub fn parsed<T>(
        &mut self,
        key: &'static str,
        parse: impl FnOnce(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        self.known.push(key);
        let Some(index) = self.unread.iter().position(|(given, _)| given.eq_ignore_ascii_case(key))
        else {
            return Ok(None);
        };
        let (_, value) = self.unread.remove(index);
        parse(&value).map(Some).map_err(|error| error.at(format!("option {key}")))
    }

    /// Takes out a number, which must lie in `range`.
    pub fn number<T: FromStr + PartialOrd + Display>(
        &mut self,
        key: &'static str,
        range: RangeInclusive<T>,
    ) -> Result<Option<T>> {
        self.parsed(key, |text| {
            text.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
                let (text, least, most) = (quoted(text), range.start(), range.end());
                Error::input(format!("expected a number from {least} to {most}, not {text}"))
            })
        })
    }

    /// Takes out a switch, which is `on` or `off`.
    pub fn switch(&mut self, key: &'static str) -> Result<Option<bool>> {
        self.parsed(key, |text| match text.to_ascii_lowercase().as_str() {
            "on" | "true" | "yes" | "1" => Ok(true),
            "off" | "false" | "no" | "0" => Ok(false),
            _ => Err(Error::input(format!("expected on or off, not {}", quoted(text)))),
        })
    }

    /// Takes out a player's own limit.
    pub fn limit(&mut self) -> Result<Option<Limit>> {
        let limits = [
            self.parsed("time", Limit::parse_time)?,
            self.parsed("depth", Limit::parse_depth)?,
            self.parsed("nodes", Limit::parse_nodes)?,
            self.parsed("clock", |text| text.parse().map(Limit::Clock))?,
        ];
        let mut limits = limits.into_iter().flatten();
        match (limits.next(), limits.next()) {
            (limit, None) => Ok(limit),
            _ => Err(Error::input("a player takes only one of time, depth, nodes and clock")),
        }
    }

    /// Takes out the options of a `family` such as `option.NAME`, with each name as it was written.
    pub fn family(&mut self, family: &'static str) -> Vec<(String, String)> {
        self.known.push(family);
        let prefix = family.trim_end_matches("NAME");
        let is_member = |(key, _): &mut (String, _)| {
            key.split_at_checked(prefix.len())
                .is_some_and(|(head, name)| head.eq_ignore_ascii_case(prefix) && !name.is_empty())
        };
        let members = self.unread.extract_if(.., is_member);
        members.map(|(key, value)| (key[prefix.len()..].to_owned(), value)).collect()
    }

    /// All that is left, with each name as it was written.
    pub fn into_rest(self) -> Vec<(String, String)> {
        self.unread
    }

    /// Fails if an option was given that nobody asked for.
    pub fn finish(self) -> Result<()> {
        self.unread.first().map_or(Ok(()), |(key, _)| {
            let (key, known) = (quoted(key), self.known.join(", "));
            Err(Error::input(format!("unknown option {key}; the options are {known}")))
        })
    }
}

impl Display for Options {
    /// The unread options, in an order and letter case that do not depend on how they were written.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let item = |(key, value): &(String, String)| format!("{}={value}", key.to_lowercase());
        let mut items: Vec<_> = self.unread.iter().map(item).collect();
        items.sort();
        f.pad(&items.join(","))
    }
}

impl FromStr for Options {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut options = Self::default();
        for item in text.split(',').map(str::trim).filter(|item| !item.is_empty()) {
            let (key, value) = item.split_once('=').ok_or_else(|| {
                Error::input(format!("option {} has no value; write key=value", quoted(item)))
            })?;
            let key = key.trim().to_owned();
            if options.unread.iter().any(|(given, _)| given.eq_ignore_ascii_case(&key)) {
                return Err(Error::input(format!("option {} is given twice", quoted(&key))));
            }
            options.unread.push((key, value.trim().to_owned()));
        }
        Ok(options)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_is_taken_out_of_the_options() {
        let spec: PlayerSpec = "best:Depth=4".parse().unwrap();
        assert_eq!(spec.limit(), Some(Limit::Depth(4)));
        assert_eq!(spec.options().finish(), Ok(()));
    }

    #[test]
    fn malformed_options_name_their_cause() {
        for (text, cause) in [
            ("best:level", "has no value"),
            ("best:level=1,LEVEL=2", "given twice"),
            ("best:depth=0", "option depth"),
            ("best:depth=3,nodes=9", "only one of"),
        ] {
            let error = text.parse::<PlayerSpec>().unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }

    #[test]
    fn numbers_outside_their_range_are_refused() {
        for value in ["11", "NaN", "inf", ""] {
            let mut options: Options = format!("x={value}").parse().unwrap();
            assert!(options.number("x", 0.0..=10.0).is_err(), "{value}");
        }
    }
}
