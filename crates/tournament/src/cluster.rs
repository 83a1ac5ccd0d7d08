//! Tasks on a Dask cluster, by way of a Python process that trades lines of JSON with us. It ends,
//! and takes down any cluster that it has started, when its input does.

use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdout, Command, Stdio};
use std::thread;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tetrarch_core::{Error, Result, to_json};

/// The first line keeps a student's file in this folder from standing in for a module.
const BRIDGE: &str = r#"import sys; sys.path = [folder for folder in sys.path if folder]
import json
try:
    from tetrarch._cluster import main
except ImportError as error:
    advice = "install the Python package with its extra, as in pip install '.[cluster]'"
    print(json.dumps({"refusal": f"a cluster cannot be used by {sys.executable}: {error}; {advice}"}))
else:
    main(sys.argv[1], int(sys.argv[2]))"#;

/// What a worker is to do.
#[derive(Debug, Serialize)]
pub struct ClusterTask {
    /// Its result comes back with this number. Lower ones go first.
    pub number: u64,
    /// The function of the Python package's native module that does it.
    pub function: &'static str,
    /// That function's first argument.
    pub task: String,
    /// The files whose contents are its second. Each is sent only once.
    pub bundles: Vec<String>,
}

/// What a cluster reports.
#[derive(Debug)]
pub enum ClusterEvent<R> {
    /// The number of a task, and its result.
    Done(u64, R),
    /// How many tasks can run at once.
    Workers(usize),
    /// Why nothing more will come. It is the last event, also after a run that went well.
    Ended(Error),
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Message<R> {
    Played(u64, R),
    Workers(usize),
    Refusal(String),
    Failure(String),
}

fn listen<R: DeserializeOwned>(output: ChildStdout, report: &impl Fn(ClusterEvent<R>)) -> Error {
    for line in BufReader::new(output).lines().map_while(Result::ok) {
        // Once nobody listens, the rest is still read, so that the bridge can end.
        match serde_json::from_str(&line) {
            Ok(Message::Played(number, result)) => report(ClusterEvent::Done(number, result)),
            Ok(Message::Workers(workers)) => report(ClusterEvent::Workers(workers)),
            Ok(Message::Refusal(cause)) => return Error::Input(cause),
            Ok(Message::Failure(cause)) => return Error::Failure(cause),
            Err(error) => {
                return Error::Failure(format!("the cluster sent what cannot be read: {error}"));
            }
        }
    }
    Error::Failure("the link to the cluster has ended; the same command resumes".into())
}

/// Passes on tasks until there are no more, and then leaves the cluster without waiting for their
/// results. `jobs` is the size of a `local` one. With no task at all, no cluster is started.
pub fn relay_to_cluster<R: DeserializeOwned>(
    address: &str,
    jobs: usize,
    mut tasks: impl Iterator<Item = Result<ClusterTask>>,
    report: impl Fn(ClusterEvent<R>) + Sync,
) -> Result<()> {
    let Some(first) = tasks.next() else { return Ok(()) };
    run_bridge(address, jobs, std::iter::once(first).chain(tasks), report)
}

/// The same, but it connects at once.
pub(crate) fn run_bridge<R: DeserializeOwned>(
    address: &str,
    jobs: usize,
    mut tasks: impl Iterator<Item = Result<ClusterTask>>,
    report: impl Fn(ClusterEvent<R>) + Sync,
) -> Result<()> {
    let python = tetrarch_files::python::of_package();
    let mut command = Command::new(&python);
    command
        .args(["-c", BRIDGE, address, &jobs.to_string()])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    // The terminal's Ctrl-C is for us to pass on.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        std::os::windows::process::CommandExt::creation_flags(
            &mut command,
            CREATE_NEW_PROCESS_GROUP,
        );
    }
    let mut bridge = command.spawn().map_err(|error| {
        Error::input(format!(
            "a cluster needs Python, and {} cannot be run: {error}",
            python.display()
        ))
    })?;
    let (mut input, output) =
        bridge.stdin.take().zip(bridge.stdout.take()).expect("both are piped");
    let relayed = thread::scope(|scope| {
        scope.spawn(|| report(ClusterEvent::Ended(listen(output, &report))));
        let relayed = tasks.try_for_each(|task| {
            let line = to_json(&task?);
            // If the bridge has gone, the listener has the reason.
            input.write_all(format!("{line}\n").as_bytes()).ok();
            Ok(())
        });
        drop(input);
        relayed
    });
    bridge.wait().ok();
    relayed
}
