//! How a player is named: `NAME` or `NAME:key=value,key=value`.

use std::fmt::{self, Display};
use std::str::FromStr;
use std::sync::Arc;

use crate::{
    Error, FileReader, Limit, Locator, Options, Parameter, Repertoire, Result, UserFeatures,
};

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
    pub(crate) read_file: FileReader,
    pub(crate) repertoire: Option<Arc<Repertoire>>,
}

impl PlayerSpec {
    /// Reads a player whose files are where `locate` says. [`FromStr`] reads one that names no file.
    pub fn parse_with_files(text: &str, locate: Locator, read_file: FileReader) -> Result<Self> {
        let (name, options) = text.split_once(':').unwrap_or((text, ""));
        let mut options = Options::parse_with_files(options, locate)?;
        let limit = options.limit()?;
        let name = name.trim().to_lowercase();
        let loaded = options.load_weights("", read_file);
        let loaded = loaded.and_then(|()| options.load_features(read_file));
        loaded.map_err(|error| error.at(format!("player {name}")))?;
        Ok(Self { text: text.trim().to_owned(), name, limit, options, read_file, repertoire: None })
    }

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

    /// What `make` makes of the options, and the parameters that it has read. An option that it
    /// leaves is an error.
    pub fn read<T>(
        &self,
        make: impl FnOnce(&mut Options) -> Result<T>,
    ) -> Result<(T, Vec<Parameter>)> {
        let mut options = self.options();
        let made = options.load_features(self.read_file).and_then(|()| make(&mut options));
        let made = made.and_then(|made| Ok((made, options.finish()?)));
        made.map_err(|error| error.at(format!("player {}", self.name)))
    }

    /// The same player as if one option had been added or replaced where it was named.
    pub fn with_option(&self, key: &str, value: &str) -> Result<Self> {
        let (_, given) = self.text.split_once(':').unwrap_or_default();
        let mut options = Options::parse_with_files(given, &|_, _| None)?;
        options.set(key, value);
        let text = format!("{}:{}", self.name, options.to_text());
        Self::parse_with_files(&text, &|_, _| None, self.read_file)
    }

    /// The same player with features that come from no file.
    #[must_use]
    pub fn with_features(mut self, features: Arc<dyn UserFeatures>) -> Self {
        self.options.set_features(String::new(), features);
        self
    }

    /// The same player with a repertoire that comes from no file.
    #[must_use]
    pub fn with_repertoire(self, repertoire: Repertoire) -> Self {
        Self { repertoire: Some(Arc::new(repertoire)), ..self }
    }

    /// Changes a parameter, but not the text, and reads no file again.
    pub fn set_parameter(&mut self, name: &str, value: &str) {
        self.options.set(name, value);
    }
}

impl FromStr for PlayerSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let refuse: FileReader =
            |path, _| Err(Error::input("no file can be named here").at(path.display()));
        Self::parse_with_files(text, &|_, _| None, refuse)
    }
}

impl Display for PlayerSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_is_taken_out_of_the_options() {
        let spec: PlayerSpec = "best:Depth=4".parse().unwrap();
        assert_eq!(spec.limit(), Some(Limit::Depth(4)));
        assert_eq!(spec.options().finish(), Ok(Vec::new()));
    }

    #[test]
    fn a_value_in_quotes_keeps_its_commas_when_an_option_is_added() {
        let spec: PlayerSpec = r#"best:book="a,b=1/x""#.parse().unwrap();
        let options = spec.with_option("level", "2").unwrap().options();
        assert_eq!(options.get("book"), Some("a,b=1/x"));
        assert_eq!(options.get("level"), Some("2"));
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
}
