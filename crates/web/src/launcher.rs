//! A private file that leads a browser to the page. Given the address itself, the browser would
//! show the token to every user of the machine, in its command line.

use std::io::{self, Write};
use std::path::PathBuf;

use tempfile::TempPath;

/// A browser that was installed as a snap, as on Ubuntu, can read neither the system's temporary
/// files nor hidden ones.
fn folder() -> PathBuf {
    let home = std::env::home_dir().filter(|home| home.join("snap").is_dir());
    home.unwrap_or_else(std::env::temp_dir)
}

/// The file is removed when the path is dropped. `address` must need no escaping.
pub(crate) fn write(address: &str) -> io::Result<TempPath> {
    let mut builder = tempfile::Builder::new();
    let mut file = builder.prefix("tetrarch-open-").suffix(".html").tempfile_in(folder())?;
    write!(
        file,
        "<!doctype html>\n<title>Tetrarch</title>\n\
        <meta http-equiv=\"refresh\" content=\"0; url={address}\">\n\
        <a href=\"{address}\">Open Tetrarch</a>\n"
    )?;
    Ok(file.into_temp_path())
}
