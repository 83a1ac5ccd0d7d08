//! Unpacking a zip or tar archive of which nothing is trusted, not even the sizes that it states.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Read, Seek};
use std::path::{Component, Path, PathBuf};

use flate2::read::MultiGzDecoder;
use tetrarch_core::{Error, Result, quoted};
use zip::ZipArchive;

use crate::folder::{
    ENVIRONMENT_MARKS, LeftOut, MAX_FOLDER_FILES, is_environment_part, is_litter, too_large,
    too_many_files,
};
use crate::reading::unreadable;

const ENDINGS: [&str; 4] = [".zip", ".tar.gz", ".tgz", ".tar"];
const MAX_DEPTH: usize = 32;
/// With what is left out, which in a tar archive must be read all the same.
const MAX_MEMBERS: usize = 200_000;
const MAX_TAR_MEGABYTES: u64 = 1024;

/// An archive's name without its ending, if it is an archive's.
pub fn archive_stem(name: &str) -> Option<&str> {
    ENDINGS.iter().find_map(|ending| {
        let (stem, end) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
        end.eq_ignore_ascii_case(ending).then_some(stem)
    })
}

/// Whether it is a file with the name of an archive.
pub fn is_archive(path: &Path) -> bool {
    archive_stem(&path.to_string_lossy()).is_some() && path.is_file()
}

#[derive(Clone, Copy)]
enum MemberKind {
    File {
        mode: u32,
    },
    Folder,
    /// Or a device.
    Link,
}

type Visit<'a> = dyn FnMut(PathBuf, MemberKind, &mut dyn Read) -> Result<()> + 'a;

fn damaged(error: impl std::fmt::Display) -> Error {
    Error::input(format!("is no zip or tar archive that can be read: {error}"))
}

/// A full disk is never the archive's fault.
fn unpack_error(error: io::Error) -> Error {
    match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
            Error::Failure(format!("cannot unpack an archive: {error}; is the disk full?"))
        }
        _ => Error::input(format!("cannot be unpacked: {error}")),
    }
}

/// Where an archive's entry goes within its folder, whatever system named it.
fn place(name: &[u8]) -> Result<PathBuf> {
    let name = &*String::from_utf8_lossy(name);
    let path = PathBuf::from(name.replace('\\', "/"));
    let stays = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    if !path.components().all(stays) || name.as_bytes().get(1) == Some(&b':') {
        Err(Error::input(format!("holds {}, which would escape its folder", quoted(name))))
    } else if path.components().count() > MAX_DEPTH {
        Err(Error::input(format!("has folders nested more than {MAX_DEPTH} deep")))
    } else {
        Ok(path.components().filter(|part| *part != Component::CurDir).collect())
    }
}

fn visit_zip(archive: impl Read + Seek, visit: &mut Visit) -> Result<()> {
    let mut archive = ZipArchive::new(archive).map_err(damaged)?;
    for index in 0..archive.len() {
        let mut member = archive.by_index(index).map_err(damaged)?;
        let kind = if member.is_symlink() {
            MemberKind::Link
        } else if member.is_dir() {
            MemberKind::Folder
        } else {
            MemberKind::File { mode: member.unix_mode().unwrap_or(0) }
        };
        visit(place(member.name_raw())?, kind, &mut member)?;
    }
    Ok(())
}

fn visit_tar(stream: impl Read, visit: &mut Visit) -> Result<()> {
    let room = MAX_TAR_MEGABYTES << 20;
    let mut archive = tar::Archive::new(stream.take(room));
    for member in archive.entries().map_err(damaged)? {
        let mut member = member.map_err(damaged)?;
        // With room for the next header, so that the limit is never taken for the archive's end.
        if member.raw_file_position().saturating_add(member.size()) > room - 4096 {
            return Err(too_large(MAX_TAR_MEGABYTES));
        }
        let kind = match member.header().entry_type() {
            kind if kind.is_pax_global_extensions() => continue,
            kind if kind.is_file() => {
                MemberKind::File { mode: member.header().mode().unwrap_or(0) }
            }
            kind if kind.is_dir() => MemberKind::Folder,
            _ => MemberKind::Link,
        };
        visit(place(&member.path_bytes())?, kind, &mut member)?;
    }
    Ok(())
}

/// The format is told by the content, since people rename one to the other.
fn visit_members(archive: &mut (impl Read + Seek), visit: &mut Visit) -> Result<()> {
    const TAR_MARK: std::ops::Range<usize> = 257..262;
    let mut start = Vec::new();
    archive.rewind().map_err(unreadable)?;
    archive.take(TAR_MARK.end as u64).read_to_end(&mut start).map_err(unreadable)?;
    archive.rewind().map_err(unreadable)?;
    match &start[..] {
        [0x1f, 0x8b, ..] => visit_tar(MultiGzDecoder::new(archive), visit),
        start if !start.starts_with(b"PK") && start.get(TAR_MARK) == Some(b"ustar") => {
            visit_tar(archive, visit)
        }
        _ => visit_zip(archive, visit),
    }
}

/// The folders that are virtual environments. Their marks may come after their other files.
fn find_environments(archive: &mut (impl Read + Seek)) -> Result<HashSet<PathBuf>> {
    let mut environments = HashSet::new();
    let mut members = 0;
    visit_members(archive, &mut |path, _, _| {
        for mark in ENVIRONMENT_MARKS.map(Path::new) {
            let marked = path.ancestors().find(|it| it.ends_with(mark));
            let folder = marked.and_then(|it| it.ancestors().nth(mark.components().count()));
            environments.extend(folder.map(Path::to_owned));
        }
        members += 1;
        if members > MAX_MEMBERS { Err(too_many_files()) } else { Ok(()) }
    })?;
    Ok(environments)
}

fn create(path: &Path, _mode: u32) -> io::Result<File> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o644 | _mode & 0o111);
    options.write(true).create(true).truncate(true).open(path)
}

/// Unpacks into `folder` all that [`files_in`](crate::files_in) would find, up to that size.
pub fn unpack(mut archive: impl Read + Seek, folder: &Path, max_megabytes: u64) -> Result<LeftOut> {
    let environments = find_environments(&mut archive)?;
    let mut left_out = LeftOut::default();
    let mut room = max_megabytes << 20;
    let mut count = 0;
    visit_members(&mut archive, &mut |path, kind, contents| {
        let environment = path.ancestors().find_map(|part| {
            let parent = part.parent().filter(|parent| environments.contains(*parent))?;
            is_environment_part(part.file_name()?).then_some(parent)
        });
        if let Some(name) = path.iter().find(|name| is_litter(name)) {
            left_out.litter.insert(name.into());
        } else if let Some(environment) = environment {
            left_out.environments.insert(environment.to_owned());
        } else {
            count += 1;
            match kind {
                _ if count > MAX_FOLDER_FILES => return Err(too_many_files()),
                MemberKind::Link => _ = left_out.links.insert(path),
                MemberKind::Folder => {
                    fs::create_dir_all(folder.join(path)).map_err(unpack_error)?
                }
                MemberKind::File { mode } => {
                    let mut file = create(&folder.join(path), mode).map_err(unpack_error)?;
                    let size = io::copy(&mut contents.take(room + 1), &mut file);
                    let size = size.map_err(unpack_error)?;
                    room = room.checked_sub(size).ok_or_else(|| too_large(max_megabytes))?;
                }
            }
        }
        Ok(())
    })?;
    Ok(left_out)
}

/// The same for a file. Errors do not name it.
pub fn unpack_file(archive: &Path, folder: &Path, max_megabytes: u64) -> Result<LeftOut> {
    unpack(BufReader::new(File::open(archive).map_err(unreadable)?), folder, max_megabytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_leads_out_of_its_folder() {
        for name in ["../x", "a/../../x", "/x", "\\x", "a\\..\\..\\x", "C:x", "C:\\x"] {
            assert!(place(name.as_bytes()).unwrap_err().to_string().contains("escape"), "{name}");
        }
        assert_eq!(place(b"./team\\a..b.py"), Ok("team/a..b.py".into()));
    }
}
