//! The maps that a list of names stands for, where a name may be a folder or an archive of them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tetrarch_core::{Error, Result, Setup};
use tetrarch_files as files;

use crate::entry::GameEntry;

const MAX_ARCHIVE_MEGABYTES: u64 = 64;

impl GameEntry {
    /// The maps, each with the name by which its user knows it.
    pub fn maps(&self, names: &[String]) -> Result<Vec<(String, Arc<dyn Setup>)>> {
        let mut maps = Vec::new();
        for name in names {
            let path = Path::new(name);
            let is_built_in = self.profile().maps.is_some_and(|it| it.names.contains(&&**name));
            if files::is_archive(path) {
                let folder = files::scratch(&std::env::temp_dir())?;
                let unpacked = files::unpack_file(path, folder.path(), MAX_ARCHIVE_MEGABYTES);
                unpacked.map_err(|error| error.at(name))?;
                maps.extend(self.maps_in(folder.path(), name)?);
            } else if path.is_dir() && !is_built_in {
                maps.extend(self.maps_in(path, name)?);
            } else {
                maps.push((name.clone(), self.map(name)?));
            }
        }
        Ok(maps)
    }

    /// Those in a folder, which messages call `shown`.
    fn maps_in(&self, folder: &Path, shown: &str) -> Result<Vec<(String, Arc<dyn Setup>)>> {
        let extension = self.profile().maps.and_then(|maps| maps.extension);
        let is_map = |file: &PathBuf| match extension {
            Some(wanted) => file.extension().is_some_and(|it| it.eq_ignore_ascii_case(wanted)),
            None => file.file_name().is_some_and(|it| !it.as_encoded_bytes().starts_with(b".")),
        };
        let (mut found, _) = files::files_in(folder).map_err(|error| error.at(shown))?;
        found.retain(is_map);
        if found.is_empty() {
            let kind = extension.map_or("map".to_owned(), |it| format!(".{it} file"));
            return Err(Error::input(format!("holds no {kind}")).at(shown));
        }
        let read = |file: &PathBuf| {
            let path = file.to_string_lossy();
            let name = Path::new(shown).join(file.strip_prefix(folder).unwrap_or(file));
            let name = name.to_string_lossy().into_owned();
            let rename = |error: Error| Error::input(error.to_string().replace(&*path, &name));
            let map = self.map(&path).map_err(rename)?;
            Ok((name, map))
        };
        found.iter().map(read).collect()
    }
}
