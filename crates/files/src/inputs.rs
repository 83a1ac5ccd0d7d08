//! The files that a command reads and writes, so that none is both.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use tetrarch_core::{Error, Result};

use crate::identity::{FileId, is_same, is_standard_input};

#[derive(Default)]
struct Registry {
    /// With their paths, because a new file may get the identity of one that is gone.
    inputs: HashMap<FileId, PathBuf>,
    outputs: Vec<PathBuf>,
}

static REGISTRY: OnceLock<Mutex<Registry>> = OnceLock::new();

fn registry() -> Option<MutexGuard<'static, Registry>> {
    REGISTRY.get().map(|registry| registry.lock().unwrap_or_else(PoisonError::into_inner))
}

fn clash(path: &Path) -> Error {
    Error::input("is being read, so it cannot be an output too; name another").at(path.display())
}

/// Begins a command: from now on, none of its inputs can be [claimed](crate::Claim), and no claimed
/// file can be an input. A library's caller may well read a file and then write it, so until this
/// call nothing is tracked.
pub fn track_inputs() {
    REGISTRY.get_or_init(Mutex::default);
    if let Some(mut registry) = registry() {
        *registry = Registry::default();
    }
}

/// Notes that the command reads this file. Fails if it writes it too.
pub fn add_input(path: &Path) -> Result<()> {
    if let Some(mut registry) = registry()
        && let Some(id) = FileId::of(path)
    {
        registry.inputs.insert(id, path.to_owned());
    }
    if is_output(path) { Err(clash(path)) } else { Ok(()) }
}

/// The files that the command has claimed.
pub fn outputs() -> Vec<PathBuf> {
    registry().map(|registry| registry.outputs.clone()).unwrap_or_default()
}

/// Whether the command has claimed this file.
pub fn is_output(path: &Path) -> bool {
    registry().is_some_and(|registry| registry.outputs.iter().any(|output| is_same(output, path)))
}

/// Fails if the command has read this file, by any name or as standard input.
pub fn check_is_no_input(path: &Path) -> Result<()> {
    let (Some(registry), Some(id)) = (registry(), FileId::of(path)) else { return Ok(()) };
    let is_read = registry.inputs.get(&id).is_some_and(|input| is_same(input, path));
    if is_read || is_standard_input(path) { Err(clash(path)) } else { Ok(()) }
}

/// Keeps a file from being read as an input, for as long as it lives.
#[derive(Debug)]
pub(crate) struct OutputEntry(PathBuf);

impl OutputEntry {
    pub fn new(path: &Path) -> Result<Self> {
        check_is_no_input(path)?;
        if is_output(path) {
            let cause = "two outputs are the same file; name another";
            return Err(Error::input(cause).at(path.display()));
        }
        if let Some(mut registry) = registry() {
            registry.outputs.push(path.to_owned());
        }
        Ok(Self(path.to_owned()))
    }
}

impl Drop for OutputEntry {
    fn drop(&mut self) {
        if let Some(mut registry) = registry() {
            registry.outputs.retain(|output| *output != self.0);
        }
    }
}
