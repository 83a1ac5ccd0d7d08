//! Where our own program is.

use std::path::PathBuf;
use std::sync::OnceLock;

use tetrarch_core::{Error, Result};

static OWN_COMMAND: OnceLock<OwnCommand> = OnceLock::new();

/// How to run our own command line in another process.
#[derive(Debug, Clone)]
pub struct OwnCommand {
    /// The program, and the arguments that come before ours.
    pub words: Vec<String>,
    /// The folder of our code, if that is not in the program.
    pub package: Option<PathBuf>,
}

impl OwnCommand {
    /// The running program, unless another command was [declared](Self::declare).
    pub fn get() -> Result<Self> {
        if let Some(declared) = OWN_COMMAND.get() {
            return Ok(declared.clone());
        }
        let program = std::env::current_exe()
            .map_err(|error| Error::Failure(format!("cannot find our own program: {error}")))?;
        Ok(Self { words: vec![program.to_string_lossy().into_owned()], package: None })
    }

    /// For a library within another program, such as Python. Only the first call counts.
    pub fn declare(self) {
        OWN_COMMAND.get_or_init(|| self);
    }
}
