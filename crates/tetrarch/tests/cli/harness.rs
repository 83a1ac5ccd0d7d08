//! Running the binary, and positions that several tests share.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

pub const START: &str = "---------------------------OX------XO--------------------------- X";
/// The shortest game: Black takes every disc.
pub const WIPE_OUT: &str = "e6f4e3f6g5d6e7f5c5";
/// After these moves Black has none, and White may play e3 or f6.
pub const BLACK_MUST_PASS: &str = "d3c3b3b2f5a3a1c1";
/// Black's one move, c1, takes every disc.
pub const ONE_MOVE: &str = "XO-------------------------------------------------------------- X";

/// The binary with the words of `line`, followed by `more`, which may hold spaces.
pub fn command(line: &str, more: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tetrarch"));
    command.args(line.split_whitespace()).args(more);
    command
        .env_remove("TETRARCH_KERNEL")
        .env_remove("TETRARCH_THREADS")
        .env_remove("PYTHONPATH")
        .env_remove("CLICOLOR_FORCE");
    command
}

pub fn feed(command: Command, input: impl Into<Vec<u8>>) -> Output {
    let mut command = assert_cmd::Command::from_std(command);
    command.write_stdin(input).timeout(Duration::from_secs(900)).output().unwrap()
}

/// The standard output of a run that must succeed.
pub fn success(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn text(line: &str, more: &[&str]) -> String {
    success(feed(command(line, more), ""))
}

pub fn parse_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn json_lines(line: &str, more: &[&str]) -> Vec<Value> {
    parse_lines(&text(&format!("--json {line}"), more))
}

/// The last line of JSON.
pub fn json(line: &str, more: &[&str]) -> Value {
    json_lines(line, more).pop().unwrap()
}

/// The same without its timings, which differ from run to run.
pub fn untimed(line: &str, more: &[&str]) -> Value {
    let mut value = json(line, more);
    value.as_object_mut().unwrap().retain(|key, _| !key.contains("second"));
    value
}

/// Checks for exit status 2, no output, and one line after any traceback. They hold all the `causes`.
pub fn assert_refused(output: Output, causes: &[&str]) {
    let error = String::from_utf8(output.stderr).unwrap();
    let own_lines = error.lines().skip_while(|line| line.starts_with("  | ")).count();
    assert_eq!((output.status.code(), own_lines), (Some(2), 1), "{error}");
    assert!(output.stdout.is_empty(), "{error}");
    for cause in causes {
        assert!(error.contains(cause), "no {cause:?} in: {error}");
    }
}

pub fn refused(line: &str, more: &[&str], causes: &[&str]) {
    assert_refused(feed(command(line, more), ""), causes);
}

/// The names of the kernels that this CPU has. One that fails in any other way fails the test.
pub fn kernels() -> Vec<&'static str> {
    let is_there = |kernel: &&str| {
        let output = feed(command("perft othello --depth 1 --kernel", &[kernel]), "");
        if output.status.code() == Some(2) && *kernel != "portable" {
            assert_refused(output, &["this CPU has no kernel"]);
            return false;
        }
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "the kernel {kernel}: {}: {errors}", output.status);
        true
    };
    ["avx512", "avx2", "neon", "portable"].into_iter().filter(is_there).collect()
}

/// Without a Python 2.7 a test is skipped, or fails if `CI` is set.
pub fn python_2() -> Option<&'static str> {
    let found = tetrarch_files::python::version_2();
    if found.is_none() {
        let is_ci = std::env::var_os("CI").is_some_and(|value| !value.is_empty());
        assert!(!is_ci, "CI is set, and there is no Python 2.7; see tests/install");
        writeln!(std::io::stderr(), "skipped: a test under Python 2.7").ok();
    }
    found
}

/// A file in the folder that `TETRARCH_CORPUS` names. Without that folder a test is skipped, or
/// fails if `CI` is set.
pub fn corpus(file: &str) -> Option<PathBuf> {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    let folder = variable("TETRARCH_CORPUS");
    if folder.is_none() {
        assert!(variable("CI").is_none(), "CI is set, and {file} needs TETRARCH_CORPUS");
        // Written directly, because the test harness hides what a passing test prints.
        writeln!(std::io::stderr(), "skipped: {file} needs TETRARCH_CORPUS").ok();
    }
    // Tests run in their crate's folder, but a relative path is meant from the workspace.
    let path = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder?).join(file);
    assert!(path.exists(), "the corpus lacks {}", path.display());
    Some(path)
}

/// Writes a file, and returns its path.
pub fn write(folder: &Path, name: &str, contents: impl AsRef<[u8]>) -> String {
    let path = folder.join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, contents).unwrap();
    path.to_str().unwrap().to_owned()
}

/// An empty folder to run commands in, for those that write files, and one for what they keep.
pub struct Desk(pub TempDir, pub TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap())
    }

    pub fn command(&self, line: &str, more: &[&str]) -> Command {
        let mut command = command(line, more);
        command.current_dir(self.0.path());
        command.env("XDG_CACHE_HOME", self.1.path()).env("XDG_STATE_HOME", self.1.path());
        command
    }

    pub fn run(&self, line: &str) -> Output {
        feed(self.command(line, &[]), "")
    }

    pub fn json_lines(&self, line: &str) -> Vec<Value> {
        parse_lines(&self.text(line, &["--json"]))
    }

    pub fn text(&self, line: &str, more: &[&str]) -> String {
        success(feed(self.command(line, more), ""))
    }

    pub fn json(&self, line: &str, more: &[&str]) -> Value {
        parse_lines(&self.text(&format!("--json {line}"), more)).pop().unwrap()
    }

    pub fn refused(&self, line: &str, more: &[&str], causes: &[&str]) {
        assert_refused(feed(self.command(line, more), ""), causes);
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        write(self.0.path(), name, contents);
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    pub fn files(&self) -> Vec<String> {
        let entries = self.0.path().read_dir().unwrap();
        let mut names: Vec<_> =
            entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}
