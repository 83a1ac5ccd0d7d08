//! The user's secret, which is kept in a private file so that tabs and bookmarks outlive a server.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;
use tetrarch_core::{Error, Result};
use tetrarch_files as files;

const VERSION: u64 = 1;
const SECRET_BYTES: usize = 32;
const MAX_FILE_BYTES: u64 = 4096;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u64,
    #[serde(default)]
    secret: String,
}

/// What a server's token is made from.
pub struct Secret {
    pub(crate) text: String,
    note: Option<String>,
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(crate) fn random_text() -> String {
    hex(&rand::random::<[u8; SECRET_BYTES]>())
}

impl Secret {
    /// The one in the user's folder for programs' state. It is made on first use.
    pub fn of_user() -> Result<Self> {
        match files::state_folder() {
            Some(folder) => Self::kept_in(&folder.join("serve.json")),
            None => Ok(Self::temporary("there is no home folder to keep a secret in")),
        }
    }

    /// Why it will not outlive this run, if it will not.
    pub fn note(&self) -> Option<&str> {
        self.note.as_deref()
    }

    fn temporary(cause: &str) -> Self {
        let note = format!("{cause}, so this address works only until the server stops");
        Self { text: random_text(), note: Some(note) }
    }

    fn kept_in(path: &Path) -> Result<Self> {
        let place = path.display();
        let file = match open_or_create(path) {
            Ok(file) => file,
            Err(error) => return Ok(Self::temporary(&format!("{place} cannot be used: {error}"))),
        };
        if !is_private(&file) {
            let cause = format!("{place} is open to other users (delete it to get a new one)");
            return Ok(Self::temporary(&cause));
        }
        let refusal = |cause: &str| {
            Error::input(format!("{cause}; delete it to get a new secret")).at(&place)
        };
        let stored: Stored = serde_json::from_reader(file.take(MAX_FILE_BYTES))
            .map_err(|_| refusal("it is damaged"))?;
        if stored.version > VERSION {
            return Err(refusal("it is from a later release of Tetrarch"));
        } else if stored.secret.len() < 2 * SECRET_BYTES {
            return Err(refusal("it is damaged"));
        }
        Ok(Self { text: stored.secret, note: None })
    }
}

fn open_or_create(path: &Path) -> io::Result<File> {
    match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        opened => return opened,
    }
    let folder = path.parent().unwrap_or(path);
    files::create_private_folder(folder)?;

    // A temporary file is private from the start, and whole by the time it has its name.
    let mut file = NamedTempFile::new_in(folder)?;
    serde_json::to_writer(&mut file, &Stored { version: VERSION, secret: random_text() })?;
    writeln!(file)?;
    file.as_file().sync_all()?;
    match file.persist_noclobber(path) {
        // If another server has made one meanwhile, that one counts.
        Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => Err(failure.error),
        _ => File::open(path),
    }
}

#[cfg(unix)]
fn is_private(file: &File) -> bool {
    use std::os::unix::fs::MetadataExt;
    let user = rustix::process::geteuid().as_raw();
    file.metadata().is_ok_and(|facts| facts.uid() == user && facts.mode() & 0o077 == 0)
}

/// The user's own folder is private there.
#[cfg(not(unix))]
fn is_private(_: &File) -> bool {
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn servers_that_start_together_agree_on_one_secret() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/serve.json");
        let secrets = std::thread::scope(|scope| {
            let servers = [(); 8].map(|()| scope.spawn(|| Secret::kept_in(&path).unwrap()));
            servers.map(|server| server.join().unwrap())
        });
        assert!(secrets.iter().all(|it| it.text == secrets[0].text && it.note.is_none()));
        assert_ne!(Secret::kept_in(&folder.path().join("other")).unwrap().text, secrets[0].text);
    }

    #[test]
    fn a_file_of_version_1_is_read_and_any_other_is_refused_and_kept() {
        let file = NamedTempFile::new().unwrap();
        let read = |text: &str| {
            std::fs::write(file.path(), text).unwrap();
            let secret = Secret::kept_in(file.path());
            assert_eq!(std::fs::read_to_string(file.path()).unwrap(), text);
            secret.map(|secret| secret.text).map_err(|error| error.to_string())
        };
        let secret = "5a".repeat(32);
        assert_eq!(read(&format!(r#"{{"version":1,"secret":"{secret}"}}"#)), Ok(secret));
        assert!(read(r#"{"version":2}"#).unwrap_err().contains("later release"));
        for text in ["", "{", r#"{"version":1,"secret":""}"#] {
            assert!(read(text).unwrap_err().contains("damaged"), "{text}");
        }
    }

    #[cfg(unix)]
    #[test]
    fn a_secret_that_cannot_be_kept_private_lasts_for_one_run() {
        use std::os::unix::fs::PermissionsExt;
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("serve.json");
        let kept = Secret::kept_in(&path).unwrap();
        std::fs::set_permissions(&path, PermissionsExt::from_mode(0o644)).unwrap();
        let exposed = Secret::kept_in(&path).unwrap();
        assert!(exposed.text != kept.text && exposed.note.unwrap().contains("other users"));
        let homeless = Secret::kept_in(&path.join("below a file")).unwrap();
        assert!(homeless.note.unwrap().contains("until the server stops"));
    }
}
