//! Handing a command over to the Python package, which alone can run features in Python.

use std::ffi::{OsStr, OsString};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tetrarch_core::{Error, FeatureFile, Result, UserFeatures};
use tetrarch_files as files;

/// It keeps a student's file in this folder from standing in for a module.
const PRELUDE: &str = "import sys; sys.path = [folder for folder in sys.path if folder]";

static IS_TOO_LATE: AtomicBool = AtomicBool::new(false);

/// From now on the command cannot begin again, since it reads input that would be lost.
pub(crate) fn forbid_handover() {
    IS_TOO_LATE.store(true, Ordering::Relaxed);
}

fn script(python: &OsStr, code: &str) -> Command {
    let mut command = Command::new(python);
    command.args(["-c", &format!("{PRELUDE}; {code}")]);
    command
}

/// The interpreter that has the package, or what to do to get one.
pub(crate) fn find() -> Result<OsString, String> {
    let python = files::python::of_package();
    let probe = script(&python, "import tetrarch._features").stdin(Stdio::null()).output();
    if probe.is_ok_and(|output| output.status.success()) {
        return Ok(python);
    }
    Err(format!(
        "{} does not have it in this version; install its wheel, or run pip install . in a clone, \
        or name a Python that has it in TETRARCH_PYTHON",
        python.display()
    ))
}

/// Runs this process's command again in the package. It returns only if that cannot be done.
pub(crate) fn hand_over(_: FeatureFile) -> Result<Arc<dyn UserFeatures>> {
    let needed = |cause: String| {
        Error::input(format!("features in Python need Tetrarch's Python package, {cause}"))
    };
    if IS_TOO_LATE.load(Ordering::Relaxed) {
        return Err(needed("so start the engine with them, or as python -m tetrarch".into()));
    }
    let python = find().map_err(|remedy| needed(format!("and {remedy}")))?;
    let mut command = script(&python, "from tetrarch.__main__ import main; main()");
    command.args(std::env::args_os().skip(1));
    files::release_locks();
    Err(Error::Failure(format!("{} cannot be run: {}", python.display(), replace_process(command))))
}

#[cfg(unix)]
fn replace_process(mut command: Command) -> std::io::Error {
    std::os::unix::process::CommandExt::exec(&mut command)
}

#[cfg(not(unix))]
fn replace_process(mut command: Command) -> std::io::Error {
    // Ctrl-C reaches the child too, which decides when to end.
    ctrlc::set_handler(|| {}).ok();
    match command.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    }
}
