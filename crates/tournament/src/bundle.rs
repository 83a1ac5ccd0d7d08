//! A player's files as one zip archive, in which they travel and from which copies are made.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Read, Seek, Write};
use std::path::{Component, Path, PathBuf};

use tetrarch_core::{Error, Result, quoted};
use tetrarch_files as files;
use tetrarch_protocol::is_litter;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

const MAX_FILES: usize = 5000;
const MAX_DEPTH: usize = 32;

/// By its name within a bundle, the place of each file or folder.
pub(crate) type BundleContents = BTreeMap<PathBuf, PathBuf>;

fn too_many() -> Error {
    Error::input(format!("holds more than {MAX_FILES} files"))
}

fn too_large(megabytes: u64) -> Error {
    Error::input(format!("unpacks to more than {megabytes} MB"))
}

/// A full disk is never a bot's fault.
fn unpack_error(error: io::Error) -> Error {
    match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
            Error::Failure(format!("cannot copy a player's files: {error}; is the disk full?"))
        }
        _ => Error::input(format!("cannot be unpacked: {error}")),
    }
}

/// The files within a folder, in order. A link could lead anywhere, and is refused.
pub(crate) fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let walk = walkdir::WalkDir::new(folder).sort_by_file_name();
    let is_wanted = |entry: &walkdir::DirEntry| {
        entry.depth() == 0
            || !is_litter(entry.file_name()) && !entry.path().join("pyvenv.cfg").exists()
    };
    for (count, entry) in walk.into_iter().filter_entry(is_wanted).enumerate() {
        let entry = entry.map_err(|error| Error::input(format!("cannot be read: {error}")))?;
        if count > MAX_FILES {
            return Err(too_many());
        } else if entry.file_type().is_file() {
            files.push(entry.into_path());
        } else if entry.depth() > 0 && !entry.file_type().is_dir() {
            let name = quoted(&entry.file_name().to_string_lossy());
            return Err(Error::input(format!("holds {name}, which is a link or no plain file")));
        }
    }
    Ok(files)
}

#[cfg(unix)]
fn is_executable(file: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    file.metadata().is_ok_and(|it| it.permissions().mode() & 0o100 != 0)
}

#[cfg(not(unix))]
fn is_executable(_: &Path) -> bool {
    false
}

/// The same on every system.
pub(crate) fn portable(name: &Path) -> String {
    Vec::from_iter(name.iter().map(|part| part.to_string_lossy())).join("/")
}

pub(crate) fn pack(contents: &BundleContents, bundle: &Path, max_megabytes: u64) -> Result<()> {
    let size = |file: &PathBuf| file.metadata().map_or(0, |it| it.len());
    if contents.len() > MAX_FILES {
        return Err(too_many());
    } else if contents.values().map(size).sum::<u64>() > max_megabytes << 20 {
        return Err(too_large(max_megabytes));
    }
    let unwritable = |error: &dyn std::fmt::Display| {
        Error::Failure(format!(
            "{}: cannot be written: {error}; is the disk full?",
            bundle.display()
        ))
    };
    let mut writer =
        ZipWriter::new(BufWriter::new(File::create(bundle).map_err(|it| unwritable(&it))?));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (name, source) in contents.iter().filter(|(name, _)| !name.as_os_str().is_empty()) {
        if source.is_dir() {
            writer.add_directory(portable(name), stored).map_err(|it| unwritable(&it))?;
            continue;
        }
        let bytes = files::read(source, max_megabytes)?;
        let mode = if is_executable(source) { 0o755 } else { 0o644 };
        writer
            .start_file(portable(name), stored.unix_permissions(mode))
            .map_err(|it| unwritable(&it))?;
        writer.write_all(&bytes).map_err(|it| unwritable(&it))?;
    }
    writer.finish().map_err(|it| unwritable(&it))?.flush().map_err(|it| unwritable(&it))
}

/// Where an archive's entry goes within its folder, whatever system named it.
fn place(name: &str) -> Result<PathBuf> {
    let path = PathBuf::from(name.replace('\\', "/"));
    let stays = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    if !path.components().all(stays) || name.as_bytes().get(1) == Some(&b':') {
        Err(Error::input(format!("holds {}, which would escape its folder", quoted(name))))
    } else if path.components().count() > MAX_DEPTH {
        Err(Error::input(format!("has folders nested more than {MAX_DEPTH} deep")))
    } else {
        Ok(path)
    }
}

/// Unpacks an archive of which nothing is trusted, not even the sizes that it states.
pub(crate) fn unpack(archive: impl Read + Seek, folder: &Path, max_megabytes: u64) -> Result<()> {
    let damaged = |error| Error::input(format!("is no zip archive that can be read: {error}"));
    let mut archive = ZipArchive::new(archive).map_err(damaged)?;
    let mut room = max_megabytes << 20;
    let mut count = 0;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(damaged)?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        let path = place(&name)?;
        if path.iter().any(is_litter) {
            continue;
        }
        count += 1;
        let path = folder.join(path);
        if count > MAX_FILES {
            return Err(too_many());
        } else if entry.is_symlink() {
            return Err(Error::input(format!(
                "holds the link {}, which could escape its folder",
                quoted(&name)
            )));
        } else if entry.is_dir() {
            fs::create_dir_all(path).map_err(unpack_error)?;
            continue;
        }
        fs::create_dir_all(path.parent().unwrap_or(folder)).map_err(unpack_error)?;
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(
            &mut options,
            0o644 | entry.unix_mode().unwrap_or(0) & 0o111,
        );
        let mut file =
            options.write(true).create(true).truncate(true).open(path).map_err(unpack_error)?;
        let written = io::copy(&mut entry.take(room + 1), &mut file).map_err(unpack_error)?;
        room = room.checked_sub(written).ok_or_else(|| too_large(max_megabytes))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_leads_out_of_its_folder() {
        for name in ["../x", "a/../../x", "/x", "\\x", "a\\..\\..\\x", "C:x", "C:\\x"] {
            assert!(place(name).unwrap_err().to_string().contains("escape"), "{name}");
        }
        assert_eq!(place("./team\\a..b.py"), Ok("./team/a..b.py".into()));
    }
}
