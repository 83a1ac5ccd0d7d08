//! Running a guest under bubblewrap, where it sees the system, its own folder, and nothing else.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::{Deserialize, Serialize};
use tetrarch_core::{Error, OwnCommand, Result};

const PROGRAM: &str = "bwrap";
const SCRATCH: &str = "/tmp";
const SCRATCH_BYTES: u64 = 64 << 20;
const SYSTEM: &str = "/usr /bin /sbin /lib /lib32 /lib64 /etc/alternatives /etc/ld.so.cache \
    /etc/localtime /etc/ssl/openssl.cnf";
/// What an interpreter needs of the folder that it is installed in. The rest may be private.
const INSTALLATION: &str = "bin shims lib lib64 libexec versions version installs plugins pyenv.d \
    conf pyvenv.cfg";
const KEPT_VARIABLES: [&str; 5] = ["PATH", "LANG", "LC_ALL", "PYENV_VERSION", "TETRARCH_KERNEL"];
/// Bubblewrap's own: one outside the sandbox and one within.
const OWN_PROCESSES: u64 = 2;
const MAX_LINKS: usize = 16;

/// The terms of a tournament's sandboxes.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Sandbox {
    /// The most processes and threads.
    pub processes: u64,
    /// What every guest may read besides.
    pub readable: Vec<PathBuf>,
    /// What no guest may see, even if it lies within the system's folders.
    pub hidden: Vec<PathBuf>,
}

/// A program with all that it links to, and the installations around them.
fn installation(program: &Path) -> Vec<PathBuf> {
    let target = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let links = std::iter::successors(Some(program.to_owned()), target).take(MAX_LINKS);
    let with_its_folders = |file: PathBuf| {
        let is_installed = |folder: &&Path| folder.ends_with("bin") || folder.ends_with("shims");
        match file.parent().filter(is_installed).and_then(Path::parent) {
            Some(root) => INSTALLATION.split_whitespace().map(|part| root.join(part)).collect(),
            None => vec![file],
        }
    };
    let is_systems = |path: &PathBuf| SYSTEM.split_whitespace().any(|it| path.starts_with(it));
    links.filter(|file| !is_systems(file)).flat_map(with_its_folders).collect()
}

fn show(command: &mut Command, paths: impl IntoIterator<Item: AsRef<OsStr>>) {
    for path in paths {
        command.arg("--ro-bind-try").arg(&path).arg(&path);
    }
}

impl Sandbox {
    /// The most threads that a guest's whole family may have.
    pub fn threads(&self) -> u64 {
        self.processes + OWN_PROCESSES
    }

    /// The command that runs `program` in `folder`, which lies within `own`. Arguments may follow.
    pub fn command(&self, program: &Path, own: &Path, folder: &Path) -> Command {
        let mut command = Command::new(PROGRAM);
        // A guest could read what bubblewrap itself was given.
        command.env_clear();
        command
            .envs(KEPT_VARIABLES.iter().filter_map(|&name| Some((name, std::env::var_os(name)?))));
        command.envs([("HOME", SCRATCH), ("TMPDIR", SCRATCH)]);
        // NumPy would otherwise start a thread for each core.
        command.envs([("OMP_NUM_THREADS", "1"), ("OPENBLAS_NUM_THREADS", "1")]);
        command.args(["--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"]);
        command.args(["--die-with-parent", "--new-session", "--proc", "/proc", "--dev", "/dev"]);
        for scratch in [SCRATCH, "/dev/shm"] {
            command.args(["--size", &SCRATCH_BYTES.to_string(), "--tmpfs", scratch]);
        }
        show(&mut command, SYSTEM.split_whitespace());
        let is_java = |path: &PathBuf| path.to_string_lossy().starts_with("/etc/java");
        let settings = Path::new("/etc").read_dir().into_iter().flatten().flatten();
        show(&mut command, settings.map(|entry| entry.path()).filter(is_java));
        let is_exposed = |folder: &&PathBuf| {
            folder.is_dir() && folder.parent().is_some_and(|it| it.starts_with("/usr"))
        };
        for folder in self.hidden.iter().filter(is_exposed) {
            command.args(["--size", "4096", "--tmpfs"]).arg(folder);
        }
        show(&mut command, installation(program));
        show(&mut command, OwnCommand::get().ok().and_then(|it| it.package));
        show(&mut command, &self.readable);
        show(&mut command, [own]);
        command.args(["--remount-ro", "/dev", "--remount-ro", "/", "--chdir"]).arg(folder);
        // The kernel does not hold root to this limit, so we count too. It is one over, to be seen.
        let limit = format!("--nproc={}", self.threads() + 1);
        command.args(["--", "prlimit", &limit, "--core=0", "--"]).arg(program);
        command
    }

    /// Fails unless a program can be run in it.
    pub fn probe(&self) -> Result<()> {
        let mut command = self.command("/bin/sh".as_ref(), "/usr".as_ref(), "/".as_ref());
        let cause = match command.args(["-c", "true & wait"]).stdin(Stdio::null()).output() {
            Ok(output) if output.status.success() => return Ok(()),
            Ok(output) => format!(
                "{PROGRAM} ended ({}): {}",
                output.status,
                String::from_utf8_lossy(&output.stderr).trim()
            ),
            Err(error) => format!("{PROGRAM} cannot be run: {error}"),
        };
        Err(Error::input(format!(
            "the sandbox cannot work here, so no game is played: {cause}; it needs Linux with user \
            namespaces, and bubblewrap 0.8 or later"
        )))
    }
}
