//! How a guest is named, and the program behind the name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempDir;
use tetrarch_core::{Error, Hosting, Limit, Locator, Options, Protocol, Result, Rulebook, quoted};
use tetrarch_files::{self as files, command_line};

use super::Sandbox;

/// `PROTOCOL[,OPTIONS]:COMMAND`.
#[derive(Debug, Clone)]
pub(crate) struct GuestSpec {
    pub text: String,
    /// The same without the limit, and without differences that mean nothing.
    pub canonical: String,
    pub protocol: Protocol,
    pub limit: Option<Limit>,
    pub folder: Option<PathBuf>,
    /// For the engine itself.
    pub options: Vec<(String, String)>,
    /// How a UGI engine writes a pass.
    pub pass: String,
    /// The program and its arguments.
    pub words: Vec<String>,
    /// The rest of how it is run, if it is the host of a contest's bot.
    pub hosting: Option<Box<Hosting>>,
    /// Tells one state of a guest from another, and does nothing else.
    pub version: String,
    /// What holds the copy of its files, if it runs from one.
    pub copy: Option<Arc<TempDir>>,
    /// The same for what its archive holds.
    pub unpacked: Option<Arc<TempDir>>,
    /// It is shown only its copy there.
    pub sandbox: Option<Sandbox>,
    /// Whether it gets a fresh process for each game, whatever the conditions say.
    pub restarts: bool,
}

impl GuestSpec {
    /// A command that speaks the JSON protocol.
    pub fn json(text: &str, words: Vec<String>, folder: Option<PathBuf>) -> Self {
        Self {
            text: text.to_owned(),
            canonical: text.to_owned(),
            protocol: Protocol::Json,
            limit: None,
            folder,
            options: Vec::new(),
            pass: String::new(),
            words,
            hosting: None,
            version: String::new(),
            copy: None,
            unpacked: None,
            sandbox: None,
            restarts: false,
        }
    }

    /// The host of `name`, if that is a bot of the game's contest.
    pub fn hosted(
        text: &str,
        rulebook: &dyn Rulebook,
        name: &str,
        mut options: Options,
    ) -> Result<Option<Self>> {
        // It is there for our database, and not for the bot.
        options.parsed("version", |_| Ok(()))?;
        Ok(rulebook.host(name, options)?.map(|hosting| {
            let spec = Self::json(text, hosting.words.clone(), hosting.folder.clone());
            Self { hosting: Some(Box::new(hosting)), ..spec }
        }))
    }

    /// The temporary folder that it runs from, if it does.
    pub fn temporary_folder(&self) -> Option<&Path> {
        self.unpacked.as_ref().or(self.copy.as_ref()).map(|folder| folder.path())
    }

    /// What comes before the command's colon, and the command. The colon of a drive is not that.
    pub fn split_head(text: &str) -> (&str, &str) {
        let is_drive = |at: usize| {
            let is_after_letter = matches!(text.as_bytes()[..at], [.., b'=' | b'"', letter] if letter.is_ascii_alphabetic());
            cfg!(windows) && is_after_letter && text[at + 1..].starts_with(['\\', '/'])
        };
        let colon = text.match_indices(':').map(|(at, _)| at).find(|&at| !is_drive(at));
        colon.map_or((text, ""), |at| (&text[..at], &text[at + 1..]))
    }

    /// Returns `None` unless the text starts with the name of a protocol.
    pub fn parse(text: &str, locate: Locator) -> Result<Option<Self>> {
        let (head, command) = Self::split_head(text);
        let (protocol, options) = head.split_once(',').unwrap_or((head, ""));
        let Ok(protocol) = protocol.parse::<Protocol>() else { return Ok(None) };
        if head.trim().contains(char::is_control) {
            return Err(Error::input("a guest's options must be on one line"));
        }
        let words = command_line::split(command)
            .map_err(|error| Error::input(format!("the command {}: {error}", quoted(command))))?;
        if words.is_empty() {
            return Err(Error::input(format!(
                "a guest needs a command, as in {protocol}:./engine"
            )));
        }
        let mut options: Options = options.parse()?;
        options.relocate(locate);
        let limit = options.limit()?;
        options.load_weights("option.", files::read)?;
        let canonical = format!("{protocol},{options}:{}", command_line::join(&words));
        let mut word = |key| options.parsed(key, |value| Ok(value.to_owned()));
        let folder = word("cwd")?.map(PathBuf::from);
        let version = word("version")?.unwrap_or_default();
        let pass = if protocol == Protocol::Ugi { word("pass")? } else { None };
        let text = text.trim().to_owned();
        let pass = pass.unwrap_or_else(|| "pass".to_owned());
        let engine_options = options.family("option.NAME");
        options.finish()?;
        let spec = Self::json(&text, words, folder);
        Ok(Some(Self {
            canonical,
            protocol,
            limit,
            options: engine_options,
            pass,
            version,
            ..spec
        }))
    }

    pub fn set_option(&mut self, name: &str, value: &str) {
        self.canonical += &format!(" {name}={value}");
        match self.options.iter_mut().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            Some((_, old)) => *old = value.to_owned(),
            None => self.options.push((name.to_owned(), value.to_owned())),
        }
    }

    /// Its name with `options` in place of its limit and the engine's own.
    pub fn with_only(&self, options: &str) -> String {
        let folder = self.folder.as_ref().map(|folder| format!(",cwd={}", folder.display()));
        let pass = (self.pass != "pass").then(|| format!(",pass={}", self.pass));
        let kept: String = folder.into_iter().chain(pass).collect();
        format!("{}{kept},{options}:{}", self.protocol, command_line::join(&self.words))
    }

    /// The program's file. A relative path starts from the guest's folder, or else from ours.
    pub fn program(&self) -> Result<PathBuf> {
        if let Some(folder) = self.folder.as_ref().filter(|folder| !folder.is_dir()) {
            return Err(Error::input(format!("cwd: {} is no folder", folder.display())));
        }
        // On Windows either name may be missing, or lead only to an offer to install Python.
        let name = Path::new(match self.words[0].as_str() {
            "python" | "python3" if cfg!(windows) => files::python::version_3(),
            name => name,
        });
        let find = |folder: &Path| {
            which::which_in(name, std::env::var_os("PATH"), std::path::absolute(folder).ok()?).ok()
        };
        let found = self.folder.as_deref().and_then(find).or_else(|| find(Path::new(".")));
        found.ok_or_else(|| {
            let cause = match (self.within_folder(name).is_file(), name.components().count()) {
                (true, 1) => format!("is not on the PATH; write ./{}", name.display()),
                (true, _) => {
                    "is not executable; name its interpreter first, or use chmod +x".into()
                }
                (false, _) => "was not found".into(),
            };
            Error::input(format!("cannot start: the program {} {cause}", name.display()))
        })
    }

    fn within_folder(&self, path: &Path) -> PathBuf {
        self.folder.as_deref().unwrap_or(Path::new("")).join(path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> GuestSpec {
        GuestSpec::parse(text, &|_, _| None).unwrap().unwrap()
    }

    #[test]
    fn options_and_words_are_taken_apart() {
        let spec = parse("NBoard, depth=14,cwd=a b,option.Hash=64:'my engine' x:y \"$HOME; *\"");
        assert_eq!((spec.protocol, spec.limit), (Protocol::NBoard, Some(Limit::Depth(14))));
        assert_eq!(spec.folder, Some("a b".into()));
        assert_eq!(spec.options, [("Hash".to_owned(), "64".to_owned())]);
        assert_eq!(spec.words, ["my engine", "x:y", "$HOME; *"]);
    }

    #[test]
    fn spelling_does_not_change_who_a_guest_is() {
        let plain = parse("ugi,cwd=x,option.a=1:bot 1").canonical;
        assert_eq!(parse("UGI,option.a=1, cwd=x,depth=3: 'bot'  1").canonical, plain);
        assert_ne!(parse("ugi,cwd=x,option.a=2:bot 1").canonical, plain);
    }

    #[test]
    fn a_malformed_guest_names_its_cause() {
        for (text, cause) in [
            ("ugi", "needs a command"),
            ("ugi:'bot", "missing closing quote"),
            ("gtp,hash=1:bot", "unknown option 'hash'"),
            ("ugi,option.a=1\nquit:bot", "one line"),
        ] {
            let error = GuestSpec::parse(text, &|_, _| None).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
