//! A player's options, from its name on the command line, a weights file or a preset.

mod commas;

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use crate::binary_format::is_binary;
use crate::parameters::parse_switch;
use crate::{
    Error, FeatureFile, Limit, Parameter, Result, UserFeatures, quoted, suggestion, weights_file,
};

const WEIGHTS: &str = "weights";
const FEATURES: &str = "features";
const MAX_NETWORK_MEGABYTES: u64 = 128;
const MAX_FEATURES_MEGABYTES: u64 = 8;

/// Given an option's key and the path that it holds, where that file really is.
pub type Locator<'a> = &'a dyn Fn(&str, &str) -> Option<PathBuf>;

/// Reads a whole file of at most so many megabytes.
pub type FileReader = fn(&Path, u64) -> Result<Vec<u8>>;

/// Options that a player takes out one by one. [`finish`](Self::finish) refuses what is left.
#[derive(Debug, Clone, Default)]
pub struct Options {
    unread: Vec<Given>,
    known: Vec<String>,
    parameters: Vec<Parameter>,
    network: Option<(PathBuf, Arc<[u8]>)>,
    /// With the value of the option that named them.
    features: Option<(String, Arc<dyn UserFeatures>)>,
}

#[derive(Debug, Clone)]
struct Given {
    key: String,
    value: String,
    /// Its file and line, unless it was typed.
    origin: Option<String>,
}

impl Given {
    /// A contest's bot takes an option with or without the prefix of a guest's.
    fn answers_to(&self, key: &str) -> bool {
        let own = self.key.to_lowercase();
        [own.strip_prefix("option."), Some(&own)].contains(&Some(&key.to_lowercase()))
    }
}

fn is_path(key: &str, value: &str) -> bool {
    match key.to_lowercase().as_str() {
        WEIGHTS | FEATURES | "book" | "repertoire" | "cwd" | "log" => true,
        "python" | "node" => value.contains(['/', '\\']),
        _ => false,
    }
}

impl Options {
    /// A value as it is written among options: in double quotes, if it holds a comma.
    pub fn quote(value: &str) -> Cow<'_, str> {
        commas::quote(value)
    }

    /// Adds those quotes to options as a user has typed them. A value runs on over commas as far as
    /// it names a file or a folder, which is where `locate` says.
    pub fn quote_paths(text: &str, locate: Locator) -> String {
        commas::quote_paths(text, locate)
    }

    /// Reads options as a user has typed them, with their files where `locate` says.
    pub fn parse_with_files(text: &str, locate: Locator) -> Result<Self> {
        let mut options: Self = Self::quote_paths(text, locate).parse()?;
        options.relocate(locate);
        Ok(options)
    }

    /// The unread options, in a text that reads back as the same.
    pub(crate) fn to_text(&self) -> String {
        let mut copy = self.clone();
        for given in &mut copy.unread {
            given.value = Self::quote(&given.value).into_owned();
        }
        copy.to_string()
    }

    fn take(&mut self, key: &str) -> Option<Given> {
        let index = self.unread.iter().position(|given| given.key.eq_ignore_ascii_case(key))?;
        Some(self.unread.remove(index))
    }

    /// Takes out an option, if it was given, and reads it with `parse`.
    pub fn parsed<T>(
        &mut self,
        key: &str,
        parse: impl FnOnce(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        self.known.push(key.to_owned());
        let Some(Given { value, origin, .. }) = self.take(key) else { return Ok(None) };
        let place = || origin.unwrap_or_else(|| format!("option {key}"));
        parse(&value).map(Some).map_err(|error| error.at(place()))
    }

    /// Takes out a number, which must lie in `range`.
    pub fn number<T: FromStr + PartialOrd + Display>(
        &mut self,
        key: &str,
        range: RangeInclusive<T>,
    ) -> Result<Option<T>> {
        self.parsed(key, |text| {
            text.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
                let text = quoted(text);
                let least = range.start();
                let most = range.end();
                Error::input(format!("expected a number from {least} to {most}, not {text}"))
            })
        })
    }

    /// Takes out a switch, which is `on` or `off`.
    pub fn switch(&mut self, key: &str) -> Result<Option<bool>> {
        self.parsed(key, |text| {
            let wrong = || Error::input(format!("expected on or off, not {}", quoted(text)));
            parse_switch(text).ok_or_else(wrong)
        })
    }

    /// Takes out a parameter, whose value is its default. That makes it one of the player's own,
    /// for `tune`, `ablate` and `weights`.
    pub fn parameter(&mut self, mut parameter: Parameter) -> Result<f64> {
        let given = self.parsed(&parameter.name, |text| parameter.parse(text))?;
        let value = given.unwrap_or(parameter.value);
        if given.is_some() {
            // Far above its default, a value would hardly feel the default's step.
            let fitting = Parameter::new("", value, parameter.range.clone()).step;
            parameter.step = parameter.step.max(fitting.min(0.3 * value.abs()));
        }
        self.parameters.push(Parameter { value, ..parameter });
        Ok(value)
    }

    /// Strikes a parameter from the player's own, since other options leave it no effect.
    pub fn withdraw(&mut self, name: &str) {
        self.parameters.retain(|parameter| parameter.name != name);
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
    pub fn family(&mut self, family: &str) -> Vec<(String, String)> {
        self.known.push(family.to_owned());
        let prefix = family.trim_end_matches("NAME");
        let is_member = |given: &mut Given| {
            (given.key.split_at_checked(prefix.len()))
                .is_some_and(|(head, name)| head.eq_ignore_ascii_case(prefix) && !name.is_empty())
        };
        let members = self.unread.extract_if(.., is_member);
        members.map(|given| (given.key[prefix.len()..].to_owned(), given.value)).collect()
    }

    /// Reads the network that `weights=FILE` has named, if it has.
    pub fn network<T>(&mut self, read: impl FnOnce(&[u8]) -> Result<T>) -> Result<Option<T>> {
        self.take(WEIGHTS);
        let Some((path, bytes)) = self.network.take() else { return Ok(None) };
        read(&bytes).map(Some).map_err(|error| error.at(path.display()))
    }

    /// Takes out `preset=NAME`, and adds what the weights file of that name sets and is not set yet.
    pub fn preset(&mut self, presets: &[(&str, &str)]) -> Result<()> {
        let chosen = self.parsed("preset", |name| {
            let found = presets.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
            found.ok_or_else(|| {
                let names: Vec<_> = presets.iter().map(|(name, _)| *name).collect();
                let name = quoted(name);
                let names = names.join(", ");
                Error::input(format!("unknown preset {name}; the presets are {names}"))
            })
        })?;
        chosen.map_or(Ok(()), |(name, text)| self.add_file(name, text, ""))
    }

    /// Reads the file that `weights=FILE` names. A network is kept for [`network`](Self::network).
    /// The entries of any other become options, after `prefix`, unless those were given.
    pub fn load_weights(&mut self, prefix: &str, read: FileReader) -> Result<()> {
        self.known.push(WEIGHTS.to_owned());
        let Some(Given { value: name, .. }) = self.take(WEIGHTS) else { return Ok(()) };
        let mut path = PathBuf::from(&name);
        let mut bytes = read(&path, MAX_NETWORK_MEGABYTES)?;
        if !is_binary(&bytes) {
            self.add_file(
                &name,
                &weights_file::decode(&bytes).map_err(|it| it.at(&name))?,
                prefix,
            )?;
            let folder = path.parent().unwrap_or(Path::new(""));
            for given in &mut self.unread {
                if given.origin.is_some() && given.key.eq_ignore_ascii_case(FEATURES) {
                    given.value = folder.join(&given.value).to_string_lossy().into_owned();
                }
            }
            let Some(Given { value, .. }) = self.take(WEIGHTS) else { return Ok(()) };
            path = folder.join(value);
            bytes = read(&path, MAX_NETWORK_MEGABYTES).map_err(|error| error.at(&name))?;
        }
        self.set(WEIGHTS, &std::path::absolute(&path).map_err(Error::input)?.to_string_lossy());
        self.network = Some((path, bytes.into()));
        Ok(())
    }

    /// Reads the file that `features=FILE` names, unless it has been read. So a run plays one
    /// version of it, however often it makes the player.
    pub(crate) fn load_features(&mut self, read: FileReader) -> Result<()> {
        let Some(name) = self.get(FEATURES) else { return Ok(()) };
        if self.features.as_ref().is_some_and(|(known, _)| known == name) {
            return Ok(());
        }
        let source = read(name.as_ref(), MAX_FEATURES_MEGABYTES)?;
        let path = std::path::absolute(name).map_err(Error::input)?;
        let name = path.to_string_lossy().into_owned();
        let timeout = self.parsed("timeout", Limit::parse_positive_time)?;
        let file = FeatureFile { path, source, timeout: timeout.unwrap_or(FeatureFile::TIMEOUT) };
        self.set_features(name, file.open()?);
        Ok(())
    }

    pub(crate) fn set_features(&mut self, name: String, features: Arc<dyn UserFeatures>) {
        self.set(FEATURES, &name);
        self.features = Some((name, features));
    }

    /// Takes out the features that `features=FILE` has named, if it has, with that file's path.
    pub fn features(&mut self) -> Option<(String, Arc<dyn UserFeatures>)> {
        self.known.push(FEATURES.to_owned());
        self.take(FEATURES);
        self.features.take()
    }

    /// Whether an option of this name has been asked for, given or not.
    pub fn is_known(&self, key: &str) -> bool {
        self.known.iter().any(|known| known.eq_ignore_ascii_case(key))
    }

    fn add_file(&mut self, name: &str, text: &str, prefix: &str) -> Result<()> {
        for (key, value, line) in weights_file::read(text).map_err(|error| error.at(name))? {
            let origin = Some(format!("{name}: line {line}: {}", quoted(&key)));
            let key = format!("{prefix}{key}");
            if self.get(&key).is_none() {
                self.unread.push(Given { key, value, origin });
            }
        }
        Ok(())
    }

    /// Offers `locate` each option that may name a file, and takes the path that it returns.
    pub fn relocate(&mut self, locate: Locator) {
        for Given { key, value, .. } in &mut self.unread {
            if is_path(key, value)
                && let Some(path) = locate(key, value)
            {
                *value = path.to_string_lossy().into_owned();
            }
        }
    }

    /// The value of an option that has not been taken out.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.unread.iter().find(|given| given.answers_to(key)).map(|given| given.value.as_str())
    }

    /// Adds or replaces an option.
    pub fn set(&mut self, key: &str, value: &str) {
        match self.unread.iter_mut().find(|given| given.answers_to(key)) {
            Some(given) => (given.value, given.origin) = (value.to_owned(), None),
            None => self.unread.push(Given { key: key.into(), value: value.into(), origin: None }),
        }
    }

    /// All that is left, with each name as it was written.
    pub fn into_rest(self) -> Vec<(String, String)> {
        self.unread.into_iter().map(|given| (given.key, given.value)).collect()
    }

    /// Returns the parameters that were taken out. Fails if an option was given that nobody asked for.
    pub fn finish(self) -> Result<Vec<Parameter>> {
        if let Some((path, _)) = &self.network {
            return Err(
                Error::input("holds a network, and this player has none").at(path.display())
            );
        }
        let Some(Given { key, origin, .. }) = self.unread.first() else {
            return Ok(self.parameters);
        };
        let help = suggestion(key, &self.known)
            .unwrap_or_else(|| format!("the options are {}", self.known.join(", ")));
        Err(match origin {
            Some(origin) => Error::input(format!("unknown key; {help}")).at(origin),
            None => Error::input(format!("unknown option {}; {help}", quoted(key))),
        })
    }
}

impl Display for Options {
    /// The unread options, in an order and letter case that do not depend on how they were written.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let item = |given: &Given| format!("{}={}", given.key.to_lowercase(), given.value);
        let mut items: Vec<_> = self.unread.iter().map(item).collect();
        items.sort();
        f.pad(&items.join(","))
    }
}

impl FromStr for Options {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut options = Self::default();
        for item in
            commas::split(text).iter().map(|item| item.trim()).filter(|item| !item.is_empty())
        {
            let (key, value) = item.split_once('=').ok_or_else(|| {
                Error::input(format!("option {} has no value; write key=value", quoted(item)))
            })?;
            let key = key.trim().to_owned();
            if options.unread.iter().any(|given| given.key.eq_ignore_ascii_case(&key)) {
                return Err(Error::input(format!("option {} is given twice", quoted(&key))));
            }
            let value = commas::unquote(value.trim()).to_owned();
            options.unread.push(Given { key, value, origin: None });
        }
        Ok(options)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_outside_their_range_are_refused() {
        for value in ["11", "NaN", "inf", ""] {
            let options: Options = format!("x={value}").parse().unwrap();
            assert!(options.clone().number("x", 0.0..=10.0).is_err(), "{value}");
            assert!(options.clone().parameter(Parameter::new("x", 1.0, 0.0..=10.0)).is_err());
        }
    }

    #[test]
    fn a_preset_yields_to_what_is_given() {
        let mut options: Options = "preset=Bold,b=5".parse().unwrap();
        options.preset(&[("bold", "a = 1\nB = 2")]).unwrap();
        assert_eq!(options.to_string(), "a=1,b=5");
    }
}
