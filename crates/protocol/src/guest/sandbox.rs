//! Running a guest under bubblewrap, where it sees the system, its own folder, and nothing else.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::{Deserialize, Serialize};
use tetrarch_core::{Error, Result};
use tetrarch_files::OwnCommand;
use walkdir::WalkDir;

const PROGRAM: &str = "bwrap";
const SCRATCH: &str = "/tmp";
const SCRATCH_BYTES: u64 = 64 << 20;
const PAGE_BYTES: u64 = 4096;
/// Where a guest's own folder is seen, read-only, to be copied.
const ORIGINAL: &str = "/run/original";
/// Libraries such as PyTorch ask who runs them, and the system's list of users is not shown.
const USER: &str = "player";
const USER_ID: &str = "1000";
const USER_LIST: &str = "/dev/shm/.passwd";
const COPY_AND_RUN: &str = r#"/bin/cp -R "$0/." "$1" && cd "$2" && shift 2 && exec "$@""#;
const USUAL_PROCESSES: u64 = 128;
const SYSTEM: &str = "/usr /bin /sbin /lib /lib32 /lib64 /etc/alternatives /etc/ld.so.cache \
    /etc/localtime /etc/ssl/openssl.cnf";
/// What an interpreter needs of the folder that it is installed in. The rest may be private.
const INSTALLATION: &str = "bin shims lib lib64 libexec versions version installs plugins pyenv.d \
    conf pyvenv.cfg";
const KEPT_VARIABLES: [&str; 5] = ["PATH", "LANG", "LC_ALL", "PYENV_VERSION", "TETRARCH_KERNEL"];
/// Bubblewrap's own: one outside the sandbox and one within.
const OWN_PROCESSES: u64 = 2;
const MAX_LINKS: usize = 16;

const APPARMOR_SWITCH: &str = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns";
const USE_LINUX: &str = "On macOS or Windows, use a Linux virtual machine or WSL 2";
const INSTALL: &str = "Install bubblewrap 0.8 or later, as with sudo apt install bubblewrap";
const UPGRADE: &str = "This bubblewrap is older than 0.8, as Ubuntu 22.04's is; get a later one, as \
    with conda install -c conda-forge bubblewrap";
const ALLOW_IN_APPARMOR: &str = "AppArmor denies it user namespaces, as on Ubuntu 24.04; allow them \
    with sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0, or give bwrap an AppArmor \
    profile with the rule userns";
const ALLOW_NAMESPACES: &str = "It needs user namespaces; allow them with sudo sysctl \
    user.max_user_namespaces=10000, or run outside this container";

/// The terms of a tournament's sandboxes.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Sandbox {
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

fn size_in_memory(folder: &Path) -> u64 {
    let files = WalkDir::new(folder).into_iter().flatten().filter_map(|file| file.metadata().ok());
    files.map(|file| file.len().next_multiple_of(PAGE_BYTES)).sum()
}

fn show(command: &mut Command, paths: impl IntoIterator<Item: AsRef<OsStr>>) {
    for path in paths {
        command.arg("--ro-bind-try").arg(&path).arg(&path);
    }
}

impl Default for Sandbox {
    fn default() -> Self {
        Self { processes: USUAL_PROCESSES, readable: Vec::new(), hidden: Vec::new() }
    }
}

impl Sandbox {
    /// The most threads that a guest's processes may have together.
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
        command.envs([("HOME", SCRATCH), ("TMPDIR", SCRATCH), ("USER", USER), ("LOGNAME", USER)]);
        command.args(["--uid", USER_ID, "--gid", USER_ID, "--symlink", USER_LIST, "/etc/passwd"]);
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
        // It writes to a copy in memory, where it cannot fill the disk.
        let room = size_in_memory(own) + SCRATCH_BYTES;
        command.arg("--ro-bind").arg(own).arg(ORIGINAL);
        command.args(["--size", &room.to_string(), "--tmpfs"]).arg(own);
        command.args(["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/"]);
        // The kernel does not hold root to this limit, so we count too. It is one over, to be seen.
        let limit = format!("--nproc={}", self.threads() + 1);
        let user = format!("{USER}:x:{USER_ID}:{USER_ID}::{SCRATCH}:/bin/sh");
        let script = format!("echo {user} >{USER_LIST} && {COPY_AND_RUN}");
        command.args(["--", "prlimit", &limit, "--core=0", "--", "/bin/sh", "-c", &script]);
        command.arg(ORIGINAL).arg(own).arg(folder).arg(program);
        command
    }

    /// Fails unless a program can be run in it. `opt_out` tells how to do without.
    pub fn probe(&self, opt_out: &str) -> Result<()> {
        let Some(trouble) = self.diagnose()? else { return Ok(()) };
        Err(Error::input(format!(
            "the sandbox cannot work here, so no game is played: {trouble}. To run the bots with \
            your own rights instead, {opt_out}"
        )))
    }

    /// Why no program can be run in it, and what to do about that.
    pub fn diagnose(&self) -> Result<Option<String>> {
        if !cfg!(target_os = "linux") {
            return Ok(Some(format!("it needs Linux. {USE_LINUX}")));
        }
        let own = tempfile::tempdir()
            .map_err(|error| Error::Failure(format!("no temporary folder: {error}")))?;
        let mut command = self.command("/bin/sh".as_ref(), own.path(), own.path());
        let outcome = command.args(["-c", "true & wait"]).stdin(Stdio::null()).output();
        let (cause, remedy) = match outcome {
            Ok(output) if output.status.success() => return Ok(None),
            Ok(output) => {
                let errors = String::from_utf8_lossy(&output.stderr);
                let errors = Vec::from_iter(errors.split_whitespace()).join(" ");
                let restricts =
                    std::fs::read_to_string(APPARMOR_SWITCH).is_ok_and(|it| it.trim() == "1");
                let remedy = remedy(&errors, restricts);
                (format!("{PROGRAM} ended ({}): {errors}", output.status), remedy)
            }
            Err(error) => (format!("{PROGRAM} cannot be run: {error}"), INSTALL),
        };
        Ok(Some(format!("{cause}. {remedy}")))
    }
}

/// What to do about bubblewrap's complaint.
fn remedy(errors: &str, apparmor_restricts: bool) -> &'static str {
    let holds = |words: &[&str]| words.iter().any(|word| errors.contains(word));
    if holds(&["Unknown option"]) {
        UPGRADE
    } else if holds(&["prlimit"]) {
        "Install util-linux, for its prlimit"
    } else if apparmor_restricts || holds(&["setting up uid map: Permission denied", "RTM_NEWADDR"])
    {
        ALLOW_IN_APPARMOR
    } else {
        ALLOW_NAMESPACES
    }
}
