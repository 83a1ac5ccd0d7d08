//! A submission as students hand it in: files, a folder, an archive or a repository.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use tetrarch_core::{Error, Result, Rulebook};
use tetrarch_files as files;
use tetrarch_protocol::{BotFiles, BotFinder, BotKind, BotManifest, Content, MAX_BOT_MEGABYTES};

use crate::bundle::{self, BundleContents};
use crate::repository::Repository;

/// Where it lies within its bundle.
pub(crate) const HOME: &str = "submission";
/// Stands in `submission_spec` for its main file.
pub(crate) const FILE: &str = "{file}";
/// The fault of a team that has no submission, as words that can follow its name.
pub const NOTHING_HANDED_IN: &str = "handed in nothing";

/// Where a submission is.
#[derive(Debug, Clone)]
pub(crate) enum Source {
    Nothing,
    Path(PathBuf),
    /// Files that were uploaded one by one, by the names that their author gave them.
    Files(BTreeMap<String, PathBuf>),
    Repository(Repository),
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |path: &PathBuf| path.file_name().unwrap_or_default().display().to_string();
        match self {
            Self::Nothing => Ok(()),
            Self::Path(path) => f.write_str(&name(path)),
            Self::Files(parts) => f.write_str(&Vec::from_iter(parts.values().map(name)).join(", ")),
            Self::Repository(repository) => repository.fmt(f),
        }
    }
}

impl Source {
    /// Its file or folder, which is put into `scratch` if it is not one yet.
    fn gather(&self, scratch: &Path) -> Result<PathBuf> {
        match self {
            Self::Nothing => Err(Error::input(NOTHING_HANDED_IN)),
            Self::Path(path) => Ok(path.clone()),
            Self::Repository(repository) => repository.fetch(scratch),
            Self::Files(parts) => {
                let folder = scratch.join(HOME);
                std::fs::create_dir(&folder).map_err(|error| files::unwritable(&folder, error))?;
                for (name, part) in parts {
                    let bytes = files::read(part, MAX_BOT_MEGABYTES)?;
                    let copy = folder.join(Path::new(name).file_name().unwrap_or("file".as_ref()));
                    std::fs::write(&copy, bytes).map_err(|it| files::unwritable(&copy, it))?;
                }
                Ok(folder)
            }
        }
    }
}

/// How submissions are recognised and run.
#[derive(Clone, Copy)]
pub(crate) struct SubmissionReader<'a> {
    finder: BotFinder,
    template: Option<&'a str>,
}

pub(crate) struct Submission {
    pub spec: String,
    pub manifest: BotManifest,
    /// What of it was passed over, in words.
    pub left_out: Option<String>,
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
        Self { finder: BotFinder(rulebook.contest_bots()), template }
    }

    /// Whether something in the folder of submissions is meant as one.
    pub fn admits(&self, path: &Path) -> bool {
        let is_bot =
            self.finder.is_script(path) || self.template.is_some_and(|it| it.contains(FILE));
        path.is_dir() || files::is_archive(path) || path.is_file() && is_bot
    }

    /// Its spec, and its files without any folders that merely wrap them.
    fn arrange(&self, files: &[PathBuf]) -> Result<(String, BundleContents)> {
        let first = files.first().ok_or_else(|| Error::input("is empty"))?;
        let (root, main, spec) = match (self.template, self.finder.find(files), files) {
            (Some(template), ..) if !template.contains(FILE) => {
                let holds_all = |folder: &&Path| files.iter().all(|file| file.starts_with(folder));
                (
                    first.ancestors().skip(1).find(holds_all).map(Path::to_owned),
                    None,
                    template.into(),
                )
            }
            (template, Ok(bot), _) => {
                let spec = match (template, bot.kind) {
                    (Some(template), _) => template.replace(FILE, bot.usual_name.unwrap_or("./")),
                    (None, BotKind::Json(program)) => {
                        format!("json:{program} {}", bot.usual_name.unwrap_or_default())
                    }
                    (None, _) => "./".to_owned(),
                };
                let root = bot.main.parent().map(Path::to_owned);
                (root, bot.usual_name.map(|name| (bot.main, name.to_owned())), spec)
            }
            (Some(template), Err(_), [only]) => {
                let extension = only.extension().and_then(|it| it.to_str());
                let extension = extension.filter(|it| it.chars().all(char::is_alphanumeric));
                let name = extension.map_or("bot".to_owned(), |it| format!("bot.{it}"));
                (None, Some((only.clone(), name.clone())), template.replace(FILE, &name))
            }
            (_, Err(error), _) => return Err(error),
        };
        let entry = |file: &PathBuf| {
            let name = match &main {
                Some((main, name)) if main == file => Path::new(name),
                _ => file.strip_prefix(root.as_ref()?).ok()?,
            };
            Some((Path::new(HOME).join(name), file.clone()))
        };
        Ok((spec, files.iter().filter_map(entry).collect()))
    }

    /// Its files, which are unpacked within `scratch` where they need to be.
    pub fn open(&self, source: &Source, scratch: &Path) -> Result<BotFiles> {
        BotFiles::open(&source.gather(scratch)?, scratch, |files| self.arrange(files).is_ok())
    }

    /// Packs them as `bundle`.
    pub fn take_in(&self, opened: &BotFiles, bundle: &Path) -> Result<Submission> {
        let left_out = opened.left_out.describe();
        let (spec, contents) = self.arrange(&opened.files).map_err(|error| match &left_out {
            Some(left_out) => Error::input(format!("{error}, without {left_out}")),
            None => error,
        })?;
        bundle::pack(&contents, bundle, MAX_BOT_MEGABYTES)?;
        let mut manifest = BotManifest::default();
        for (name, file) in &contents {
            let content = Content::of(file).map_err(|it| Error::input(it).at(file.display()))?;
            manifest.0.insert(bundle::portable(name), content.hash);
        }
        Ok(Submission { spec, manifest, left_out })
    }
}
