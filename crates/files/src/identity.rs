//! Which file a path leads to.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use same_file::Handle;

const MAX_LINKS: usize = 40;

/// The same for all names of one file.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct FileId([u64; 2]);

impl FileId {
    /// The file is not opened: closing it again would drop the locks that SQLite holds on it.
    #[cfg(unix)]
    pub fn of(path: &Path) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;
        path.metadata().ok().map(|file| Self([file.dev(), file.ino()]))
    }

    #[cfg(windows)]
    pub fn of(path: &Path) -> Option<Self> {
        let file =
            winapi_util::file::information(winapi_util::Handle::from_path_any(path).ok()?).ok()?;
        Some(Self([file.volume_serial_number(), file.file_index()]))
    }
}

/// The absolute path of what exists, with no links in it. On Windows it has the usual form, which
/// people and other programs can read, and not the one that begins `\\?\`.
pub fn canonical(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    dunce::canonicalize(path)
}

/// The absolute path, with no links in it, of a file that need not exist yet. Its folder must.
pub(crate) fn resolve(path: &Path) -> io::Result<PathBuf> {
    // A link that the system refuses to follow is not followed here either.
    if let Err(error) = path.metadata()
        && error.kind() != ErrorKind::NotFound
    {
        return Err(error);
    }
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            return Err(ErrorKind::IsADirectory.into());
        };
        match path.read_link() {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(canonical(folder)?.join(name)),
        }
    }
    Err(io::Error::other("too many links"))
}

/// Whether two paths lead to one file, which need not exist yet.
pub fn is_same(left: &Path, right: &Path) -> bool {
    match (FileId::of(left), FileId::of(right)) {
        (Some(left), Some(right)) => left == right,
        (None, None) => match (resolve(left), resolve(right)) {
            (Ok(left), Ok(right)) => left == right,
            _ => left == right,
        },
        _ => false,
    }
}

fn is_stream(path: &Path, stream: io::Result<Handle>) -> bool {
    let is_file = |stream: &Handle| stream.as_file().metadata().is_ok_and(|it| it.is_file());
    stream.is_ok_and(|stream| {
        is_file(&stream) && path.is_file() && Handle::from_path(path).is_ok_and(|it| it == stream)
    })
}

/// Whether standard input comes from this plain file.
pub(crate) fn is_standard_input(path: &Path) -> bool {
    is_stream(path, Handle::stdin())
}

/// Whether standard output goes to this plain file.
pub fn is_standard_output(path: &Path) -> bool {
    is_stream(path, Handle::stdout())
}
