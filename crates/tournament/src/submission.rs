//! A submission as students hand it in: a file, a folder or a zip archive.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use tetrarch_core::{Error, Result, Rulebook};
use tetrarch_files as files;
use tetrarch_protocol::{BotManifest, Content};

use crate::bundle::{self, BundleContents};

pub(crate) const MAX_MEGABYTES: u64 = 64;
/// Where it lies within its bundle.
pub(crate) const HOME: &str = "submission";
/// Stands in `submission_spec` for its main file.
pub(crate) const FILE: &str = "{file}";
/// In a game with no contest of its own: a bot's main file, and how to run that.
const PLAIN_BOTS: [(&str, &str); 3] = [
    ("bot.py", "json:python3 {file}"),
    ("bot.mjs", "json:node {file}"),
    ("bot.js", "json:node {file}"),
];

pub(crate) fn is_archive(path: &Path) -> bool {
    has_extension_of(path, "any.zip")
}

fn has_extension_of(path: &Path, name: &str) -> bool {
    let extensions = path.extension().zip(Path::new(name).extension());
    extensions.is_some_and(|(own, other)| own.eq_ignore_ascii_case(other))
}

/// How submissions are recognised and run.
pub(crate) struct SubmissionReader<'a> {
    /// The names of a main file, the usual one first.
    names: Vec<&'static str>,
    is_contest: bool,
    template: Option<&'a str>,
}

pub(crate) struct Submission {
    pub spec: String,
    pub manifest: BotManifest,
}

impl Submission {
    /// With its files under the names that their author knows.
    pub fn shown_manifest(&self) -> BotManifest {
        let within = |name: &str| name.split_once('/').map_or(name, |(_, rest)| rest).to_owned();
        BotManifest(self.manifest.0.iter().map(|(name, hash)| (within(name), *hash)).collect())
    }
}

impl<'a> SubmissionReader<'a> {
    pub fn new(rulebook: &dyn Rulebook, template: Option<&'a str>) -> Self {
        let mut names = rulebook.contest_files().to_vec();
        let is_contest = !rulebook.contest_files().is_empty();
        if !is_contest || template.is_some() {
            names.extend(PLAIN_BOTS.map(|(name, _)| name));
        }
        Self { names, is_contest, template }
    }

    /// Whether something in the folder of submissions is meant as one.
    pub fn admits(&self, path: &Path) -> bool {
        let is_script = self.names.iter().any(|name| has_extension_of(path, name));
        path.is_dir()
            || is_archive(path)
            || is_script
            || self.template.is_some_and(|it| it.contains(FILE))
    }

    /// The main file, and the name that it is to have. So no name of a student's choosing ever
    /// stands in a spec, and renaming a file changes no identity.
    fn main_file<'f>(&self, files: &'f [PathBuf]) -> Result<(&'f Path, String)> {
        let named = |file: &'f PathBuf| {
            let rank = self.names.iter().position(|name| {
                file.file_name().is_some_and(|it| it.eq_ignore_ascii_case(name))
            })?;
            Some((file.components().count(), rank, file))
        };
        let mut named = Vec::from_iter(files.iter().filter_map(named));
        named.sort();
        let renamed = |file: &'f PathBuf| {
            Some((file, *self.names.iter().find(|name| has_extension_of(file, name))?))
        };
        match (&named[..], &Vec::from_iter(files.iter().filter_map(renamed))[..], files) {
            ([first, second, ..], ..) if (first.0, first.1) == (second.0, second.1) => {
                Err(Error::input(format!("holds more than one {}", self.names[first.1])))
            }
            (&[(_, rank, file), ..], ..) => Ok((file, self.names[rank].to_owned())),
            (_, &[(file, name)], _) => Ok((file, name.to_owned())),
            (_, _, [only]) if self.template.is_some() => {
                let extension = only.extension().and_then(|it| it.to_str());
                let extension = extension.filter(|it| it.chars().all(char::is_alphanumeric));
                Ok((
                    only,
                    extension.map_or("bot".to_owned(), |extension| format!("bot.{extension}")),
                ))
            }
            _ => Err(Error::input(format!("holds no {}", self.names.join(" or ")))),
        }
    }

    /// Its spec, and its files without any folders that merely wrap them.
    fn arrange(&self, files: &[PathBuf]) -> Result<(String, BundleContents)> {
        let first = files.first().ok_or_else(|| Error::input("is empty"))?;
        let (root, main, spec) = match self.template {
            Some(template) if !template.contains(FILE) => {
                let holds_all = |folder: &&Path| files.iter().all(|file| file.starts_with(folder));
                (first.ancestors().skip(1).find(holds_all), None, template.to_owned())
            }
            template => {
                let (file, name) = self.main_file(files)?;
                let plain = PLAIN_BOTS.iter().find(|(plain, _)| *plain == name && !self.is_contest);
                // The host of a contest's bot finds all its scripts in its folder.
                let spec =
                    template.or(plain.map(|(_, spec)| *spec)).unwrap_or("./").replace(FILE, &name);
                (file.parent(), Some((file, name)), spec)
            }
        };
        let entry = |file: &PathBuf| {
            let name = match &main {
                Some((main, name)) if main == file => Path::new(name),
                _ => file.strip_prefix(root?).ok()?,
            };
            Some((Path::new(HOME).join(name), file.clone()))
        };
        Ok((spec, files.iter().filter_map(entry).collect()))
    }

    /// Unpacks an archive into `scratch`, and returns where the submission then is.
    pub fn open(path: &Path, scratch: &Path) -> Result<PathBuf> {
        if !is_archive(path) || path.is_dir() {
            return Ok(path.to_owned());
        }
        let file = std::fs::File::open(path)
            .map_err(|it| Error::input(format!("cannot be read: {it}")))?;
        let bytes = files::read_stream(file, MAX_MEGABYTES)
            .map_err(|error| Error::input(format!("is {error}")))?;
        bundle::unpack(Cursor::new(bytes), scratch, MAX_MEGABYTES).map(|()| scratch.to_owned())
    }

    /// Packs a file or a folder as `bundle`.
    pub fn take_in(&self, path: &Path, bundle: &Path) -> Result<Submission> {
        let files = if path.is_dir() { bundle::files_in(path)? } else { vec![path.to_owned()] };
        let (spec, contents) = self.arrange(&files)?;
        bundle::pack(&contents, bundle, MAX_MEGABYTES)?;
        let mut manifest = BotManifest::default();
        for (name, file) in &contents {
            let content = Content::of(file).map_err(|it| Error::input(it).at(file.display()))?;
            manifest.0.insert(bundle::portable(name), content.hash);
        }
        Ok(Submission { spec, manifest })
    }
}
