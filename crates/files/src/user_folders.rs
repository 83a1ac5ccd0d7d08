//! Where a user's own data is kept between runs.

use std::fs::DirBuilder;
use std::io;
use std::path::{Path, PathBuf};

fn user_folder(variable: &str, usual: &str) -> Option<PathBuf> {
    let named = |name| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let usual = || {
        if cfg!(windows) {
            named("LOCALAPPDATA")
        } else {
            std::env::home_dir().map(|home| home.join(usual))
        }
    };
    Some(named(variable).or_else(usual)?.join("tetrarch"))
}

/// Our folder for what must not be lost. It may not exist yet.
pub fn state_folder() -> Option<PathBuf> {
    user_folder("XDG_STATE_HOME", ".local/state")
}

/// A folder for one kind of data that can be worked out again, if one can be made.
pub fn cache_folder(kind: &str) -> Option<PathBuf> {
    let folder = user_folder("XDG_CACHE_HOME", ".cache")?.join(kind);
    create_private_folder(&folder).ok().map(|()| folder)
}

/// Makes a folder, and any above it, which no other user may read.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}
