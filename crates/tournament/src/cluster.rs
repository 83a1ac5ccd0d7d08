//! Tasks on a Dask cluster, by way of a Python process that trades lines of JSON with us. It ends,
//! and takes down any cluster that it has started, when its input does.

use std::borrow::Cow;
use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdout, Command, Stdio};
use std::sync::mpsc::Receiver;
use std::thread;

use serde::{Deserialize, Serialize};
use tetrarch_arena::JobReporter;
use tetrarch_core::{Error, Result, to_json};

use crate::task::{Task, TaskEvent};
use crate::wire;

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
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

#[derive(Serialize)]
struct TaskLine<'a> {
    number: u64,
    task: String,
    bundles: Vec<Cow<'a, str>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Message {
    Played(u64, Vec<wire::GameMessage>),
    Workers(usize),
    Refusal(String),
    Failure(String),
}

fn listen(output: ChildStdout, reporter: &JobReporter<TaskEvent>) -> Error {
    for line in BufReader::new(output).lines().map_while(Result::ok) {
        // Once nobody listens, the rest is still read, so that the bridge can end.
        match serde_json::from_str(&line) {
            Ok(Message::Played(number, games)) => (0..).zip(games).for_each(|(place, game)| {
                reporter.report(TaskEvent::Played(number, place, Box::new(game.into())));
            }),
            Ok(Message::Workers(workers)) => reporter.report(TaskEvent::Workers(workers)),
            Ok(Message::Refusal(cause)) => return Error::Input(cause),
            Ok(Message::Failure(cause)) => return Error::Failure(cause),
            Err(error) => {
                return Error::Failure(format!("the cluster sent what cannot be read: {error}"));
            }
        }
    }
    Error::Failure("the link to the cluster has ended; the same command resumes".into())
}

/// Passes on tasks until there are no more. With none at all, no cluster is started.
pub(crate) fn relay(
    address: &str,
    jobs: usize,
    tasks: &Receiver<(u64, Task)>,
    reporter: &JobReporter<TaskEvent>,
) -> Result<()> {
    let Ok(first) = tasks.recv() else { return Ok(()) };
    let python = std::env::var_os("TETRARCH_PYTHON").unwrap_or(PYTHON.into());
    let mut command = Command::new(&python);
    command
        .args(["-c", BRIDGE, address, &jobs.to_string()])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    // The terminal's Ctrl-C is for us to pass on.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut bridge = command.spawn().map_err(|error| {
        Error::input(format!(
            "a cluster needs Python, and {} cannot be run: {error}",
            python.display()
        ))
    })?;
    let (mut input, output) =
        bridge.stdin.take().zip(bridge.stdout.take()).expect("both are piped");
    let relayed = thread::scope(|scope| {
        scope.spawn(|| reporter.fail(listen(output, reporter)));
        let relayed = std::iter::once(first).chain(tasks).try_for_each(|(number, task)| {
            let bundles = Vec::from_iter(task.bundles().map(|bundle| bundle.to_string_lossy()));
            let line = to_json(&TaskLine { number, task: wire::write_task(&task)?, bundles });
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
