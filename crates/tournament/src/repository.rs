//! An entry that is a git repository and a tag.

use std::fmt;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use tetrarch_core::{Error, Result, quoted};
use tetrarch_files as files;

const PATIENCE: Duration = Duration::from_secs(120);
const POLL_INTERVAL: Duration = Duration::from_millis(10);
const MAX_MEGABYTES: u64 = 512;
/// Students type the addresses, and git has other protocols that run a command.
const PROTOCOLS: &str = "https:http:ssh:git:file";

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Repository {
    address: String,
    /// With none, its default branch.
    tag: Option<String>,
    /// Where an address that is a path starts from.
    home: PathBuf,
}

impl fmt::Display for Repository {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // An address may hold the organiser's password or token.
        match self.address.split_once("://") {
            Some((scheme, rest)) => {
                write!(f, "{scheme}://{}", rest.rsplit_once('@').map_or(rest, |(_, it)| it))?
            }
            None => f.write_str(&self.address)?,
        }
        self.tag.iter().try_for_each(|tag| write!(f, " at {tag}"))
    }
}

fn size_of(folder: &Path) -> u64 {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let size = |entry: std::fs::DirEntry| match entry.metadata() {
        Ok(found) if found.is_dir() => size_of(&entry.path()),
        found => found.map_or(0, |it| it.len()),
    };
    entries.map(size).sum()
}

impl Repository {
    pub fn new(address: String, tag: Option<String>, home: &Path) -> Self {
        Self { address, tag, home: home.to_owned() }
    }

    /// Runs git on the repository in `folder`. The inner error is git's own complaint.
    fn git(&self, folder: &Path, words: &[&str]) -> Result<Result<(), String>> {
        let log = folder.join("errors");
        let errors = File::create(&log).map_err(|error| files::unwritable(&log, error))?;
        let mut command = Command::new("git");
        command.arg("--git-dir").arg(folder.join("git")).args(words).current_dir(&self.home);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(errors);
        command.envs([("GIT_ALLOW_PROTOCOL", PROTOCOLS), ("GIT_TERMINAL_PROMPT", "0")]);
        // So that its complaints can be read, and ssh fails where it would ask a question.
        command.envs([("LC_ALL", "C"), ("SSH_ASKPASS", "false"), ("SSH_ASKPASS_REQUIRE", "force")]);
        let failed =
            |error| Error::Failure(format!("a repository needs git, which cannot be run: {error}"));
        let mut git = command.spawn().map_err(failed)?;
        let started = Instant::now();
        let status = loop {
            if let Some(status) = git.try_wait().map_err(failed)? {
                break status;
            }
            let cause = if started.elapsed() > PATIENCE {
                format!("it takes more than {PATIENCE:?}")
            } else if size_of(folder) > MAX_MEGABYTES << 20 {
                format!("it is larger than {MAX_MEGABYTES} MB")
            } else {
                std::thread::sleep(POLL_INTERVAL);
                continue;
            };
            git.kill().and_then(|()| git.wait()).map_err(failed)?;
            return Ok(Err(cause));
        };
        let errors = String::from_utf8_lossy(&std::fs::read(&log).unwrap_or_default()).into_owned();
        let complaint = errors.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
        Ok(if status.success() { Ok(()) } else { Err(complaint.replace("fatal: ", "")) })
    }

    /// Its files at the tag, as an archive within `folder`. Nothing of it is checked out or run.
    pub fn fetch(&self, folder: &Path) -> Result<PathBuf> {
        let folder = &std::path::absolute(folder).map_err(Error::input)?;
        let archive = folder.join("repository.tar");
        let reference =
            self.tag.as_ref().map_or("HEAD".to_owned(), |tag| format!("refs/tags/{tag}"));
        let output = format!("--output={}", archive.display());
        let steps: [&[&str]; 4] = [
            &["init", "--quiet", "--bare"],
            &["check-ref-format", "--allow-onelevel", &reference],
            &["fetch", "--quiet", "--depth=1", "--no-tags", "--", &self.address, &reference],
            &["archive", "--format=tar", &output, "FETCH_HEAD"],
        ];
        for words in steps {
            let Err(complaint) = self.git(folder, words)? else { continue };
            let address = Self { tag: None, ..self.clone() };
            return Err(Error::input(match &self.tag {
                Some(tag) if complaint.is_empty() || complaint.contains("find remote ref") => {
                    format!("has no tag {} in {address}", quoted(tag))
                }
                _ => {
                    let complaint = complaint.replace(&self.address, &address.to_string());
                    format!("cannot be fetched from {address}: {complaint}")
                }
            }));
        }
        Ok(archive)
    }
}
