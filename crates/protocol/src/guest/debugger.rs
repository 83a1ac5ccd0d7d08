//! Lets `pdb` in a Python guest talk to the user, though the guest's own input is its protocol.
//!
//! Python runs our `sitecustomize` as it starts. The debugger then prints to standard error, which
//! is echoed, and asks us on loopback for each line that the user types.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::process::Command;
use std::time::Duration;

use tempfile::TempDir;
use tetrarch_core::{Error, Result};
use tetrarch_files as files;

const SITECUSTOMIZE: &str = include_str!("../../python/sitecustomize.py");
const PATIENCE: Duration = Duration::from_secs(5);

pub(super) struct DebuggerLink {
    folder: TempDir,
    /// The port, and a token without which no other program is given the user's input.
    address: String,
}

fn relay_line(listener: &TcpListener, token: &str) -> io::Result<()> {
    let (mut stream, _) = listener.accept()?;
    stream.set_read_timeout(Some(PATIENCE)).ok();
    let mut shown = vec![0; token.len()];
    if stream.read_exact(&mut shown).is_ok() && shown == token.as_bytes() {
        let mut line = String::new();
        io::stdin().read_line(&mut line).ok();
        stream.write_all(line.as_bytes()).ok();
    }
    Ok(())
}

impl DebuggerLink {
    pub fn open() -> Result<Self> {
        let failed = |error| Error::Failure(format!("cannot prepare the debugger: {error}"));
        let folder = files::scratch(&std::env::temp_dir())?;
        std::fs::write(folder.path().join("sitecustomize.py"), SITECUSTOMIZE).map_err(failed)?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(failed)?;
        let token = format!("{:032x}", rand::random::<u128>());
        let address = format!("{} {token}", listener.local_addr().map_err(failed)?.port());
        std::thread::spawn(move || while relay_line(&listener, &token).is_ok() {});
        Ok(Self { folder, address })
    }

    pub fn attach(&self, command: &mut Command) {
        let others = std::env::var_os("PYTHONPATH").filter(|paths| !paths.is_empty());
        let others = others.iter().flat_map(std::env::split_paths);
        if let Ok(paths) =
            std::env::join_paths([self.folder.path().into()].into_iter().chain(others))
        {
            command.env("PYTHONPATH", paths);
        }
        command.env("TETRARCH_DEBUGGER", &self.address).env("PYTHONUNBUFFERED", "1");
    }
}
