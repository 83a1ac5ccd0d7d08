//! A player's files as one zip archive, in which they travel and from which copies are made.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use tetrarch_core::{Error, Result};
use tetrarch_files as files;
use tetrarch_protocol::PathResolver;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

pub(crate) const MAX_BUNDLE_MEGABYTES: u64 = 256;

/// By its name within a bundle, the place of each file or folder.
pub(crate) type BundleContents = BTreeMap<PathBuf, PathBuf>;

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
    if contents.len() > files::MAX_FOLDER_FILES {
        return Err(files::too_many_files());
    } else if contents.values().map(size).sum::<u64>() > max_megabytes << 20 {
        return Err(files::too_large(max_megabytes));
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

/// Packs files under their own absolute paths.
pub(crate) fn pack_mirrored(paths: Vec<PathBuf>, bundle: &Path) -> Result<()> {
    let contents = paths.into_iter().map(|path| (PathResolver::mirrored(&path), path));
    pack(&contents.collect(), bundle, MAX_BUNDLE_MEGABYTES)
}
