//! Sites of version 1, which published logs and kept no checksums.
//!
//! Their files are known by their names and their beginnings. Whether one was edited cannot be
//! told, so they are moved out of the site, and not removed.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use tetrarch_core::{Error, Result};
use tetrarch_files::OWN_PREFIX;

/// A page's heading follows its styles.
const HEAD_BYTES: u64 = 1 << 20;
const PAGE_MARK: &str = "<p class=\"game\">Tetrarch · ";

/// Whether it ends in a hyphen and eight hexadecimal digits.
fn is_hashed(stem: &str) -> bool {
    let is_hash = |text: &str| text.len() == 8 && text.bytes().all(|it| it.is_ascii_hexdigit());
    stem.rsplit_once('-').is_some_and(|(_, hash)| is_hash(hash))
}

/// Whether version 1 wrote this file, which it called `name`.
pub(super) fn is_ours(name: &str, path: &Path) -> bool {
    let (folder, file) = name.split_once('/').unwrap_or(("", name));
    let Some((stem, extension)) = file.rsplit_once('.') else { return false };
    let (usual_extension, start, mark) = match (folder, stem) {
        ("", "index") => ("html", "", PAGE_MARK),
        ("", "replay") => ("html", "", "replay/published.js"),
        ("", "standings") => ("csv", "rank,name,points,games,wins,draws,losses,byes,", ""),
        ("", "cross") => ("csv", "name,opponent,points,wins,draws,losses,faults", ""),
        ("", "faults") => ("csv", "name,fault,games,example_game,example", ""),
        ("entries", _) if is_hashed(stem) => ("html", "", PAGE_MARK),
        ("games", _) if is_hashed(stem) => ("js", "showReplay(\"", ""),
        ("logs", _) if is_hashed(stem) => ("txt", "=== Game ", ", against "),
        _ => return false,
    };
    // A killed run has left its last file under the other extension.
    if extension != usual_extension && extension != "partial" || !path.is_file() {
        return false;
    }
    let mut head = Vec::new();
    let read = File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head));
    let head = String::from_utf8_lossy(&head);
    read.is_ok() && head.trim_start_matches('\u{feff}').starts_with(start) && head.contains(mark)
}

/// A new folder beside the database, which only its owner may read.
fn backup_folder(database: &Path) -> io::Result<PathBuf> {
    let prefix = format!("{OWN_PREFIX}old-site-");
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let beside = std::path::absolute(database)?.with_file_name("");
    Ok(builder.prefix(&prefix).tempdir_in(beside)?.keep())
}

fn move_file(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    // The site may be on another file system.
    fs::rename(from, to).or_else(|_| fs::copy(from, to).and_then(|_| fs::remove_file(from)))
}

/// Moves those of a site's files that are ours to a folder beside the database. Returns a note on that.
pub(super) fn move_out(site: &Path, names: &[String], database: &Path) -> Result<Option<String>> {
    let ours: Vec<_> = names.iter().filter(|name| is_ours(name, &site.join(name))).collect();
    if ours.is_empty() {
        return Ok(None);
    }
    let failure = |path: &Path, error| {
        Error::Failure(format!("{}: cannot be moved beside the database: {error}", path.display()))
    };
    let backup = backup_folder(database).map_err(|error| failure(site, error))?;
    for name in ours {
        let file = site.join(name);
        move_file(&file, &backup.join(name)).map_err(|error| failure(&file, error))?;
    }
    Ok(Some(format!(
        "an earlier release wrote {}, with the entries' logs. Its files are now in {}, \
        which you may remove unless you have edited them",
        site.display(),
        backup.display()
    )))
}
