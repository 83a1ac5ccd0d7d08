//! Finding the interpreters that contests' bots and our own package run under.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use tetrarch_core::{Error, Result};

/// What to tell a user who has no Python 2.7.
pub const HOW_TO_GET_2: &str =
    "install one with `conda create -n py27 python=2.7` or `pyenv install 2.7`";

const PROBE: &str =
    "import sys; sys.stdout.write('%d.%d %s' % (sys.version_info[:2] + (sys.executable,)))";

/// The first Python 2.7 on the PATH, or that of Windows' launcher or of pyenv.
pub fn version_2() -> Option<&'static str> {
    static FOUND: OnceLock<Option<String>> = OnceLock::new();
    let search = || {
        let programs = on_path(&["python2.7", "python2", "python"]);
        let with = |pyenv| programs.iter().find_map(|program| probe(program, "2.7 ", pyenv));
        with(None).or_else(|| from_launcher("2.7")).or_else(|| with(Some("2.7")))
    };
    FOUND.get_or_init(search).as_deref()
}

/// The first Python 3 on the PATH, or that of Windows' launcher. With none it is the usual name, for an error to quote.
pub fn version_3() -> &'static str {
    static FOUND: OnceLock<String> = OnceLock::new();
    let names = if cfg!(windows) { ["python", "python3"] } else { ["python3", "python"] };
    FOUND.get_or_init(|| {
        let found = on_path(&names).iter().find_map(|program| probe(program, "3.", None));
        found.or_else(|| from_launcher("3")).unwrap_or_else(|| names[0].to_owned())
    })
}

/// The interpreter in which our Python package is looked for.
pub fn of_package() -> OsString {
    let usual = || if cfg!(windows) { version_3() } else { "python3" }.into();
    std::env::var_os("TETRARCH_PYTHON").unwrap_or_else(usual)
}

/// A program as the user names it. A path stays valid when it is started in another folder.
pub fn named(text: &str) -> Result<String> {
    if !text.contains(['/', '\\']) {
        return Ok(text.to_owned());
    }
    Ok(std::path::absolute(text).map_err(Error::input)?.to_string_lossy().into_owned())
}

fn on_path(names: &[&str]) -> Vec<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let in_each_folder = |name: &&str| {
        let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
        std::env::split_paths(&path).map(move |folder| folder.join(&file))
    };
    let files = names.iter().flat_map(in_each_folder).filter(|file| file.is_file());
    files.filter_map(|file| std::path::absolute(file).ok()).collect()
}

/// The interpreter behind `program`, if its version begins so. A version manager's shim is slow to
/// start, and may have no interpreter behind it.
fn probe(program: &Path, version: &str, pyenv_version: Option<&str>) -> Option<String> {
    let mut command = Command::new(program);
    command.envs(pyenv_version.map(|it| ("PYENV_VERSION", it)));
    interpreter_of(command, version)
}

/// Python's installer for Windows puts only its launcher `py` on the PATH.
fn from_launcher(version: &str) -> Option<String> {
    let mut command = Command::new(on_path(&["py"]).first().filter(|_| cfg!(windows))?);
    command.arg(format!("-{version}"));
    interpreter_of(command, version)
}

fn interpreter_of(mut command: Command, version: &str) -> Option<String> {
    command.args(["-S", "-c", PROBE]).env("PYTHONIOENCODING", "utf-8");
    let program = Path::new(command.get_program()).to_owned();
    let output = command.stdin(Stdio::null()).output().ok()?;
    let answer = String::from_utf8_lossy(&output.stdout);
    let (_, executable) = answer.split_once(' ').filter(|_| answer.starts_with(version))?;
    let executable = Some(Path::new(executable)).filter(|it| it.is_file()).unwrap_or(&program);
    Some(executable.to_string_lossy().into_owned())
}
