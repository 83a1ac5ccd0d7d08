//! Tasks and their games as JSON, between builds of one version. Nothing stores this form.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tetrarch_core::{
    BySide, Error, GameRecord, GameResult, PlayedMove, PlayerLog, Result, Rulebook, StopSignal,
    quoted, to_json,
};
use tetrarch_protocol::{Conditions, CoreShare};

use crate::ClusterTask;
use crate::task::{Task, WorkerContext};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What a worker knows of a game. The tournament knows the rest.
#[derive(Serialize, Deserialize)]
pub(crate) struct GameMessage {
    result: GameResult,
    moves: Vec<PlayedMove>,
    logs: BySide<PlayerLog>,
}

impl From<GameRecord> for GameMessage {
    fn from(GameRecord { result, moves, logs, .. }: GameRecord) -> Self {
        Self { result, moves, logs }
    }
}

impl From<GameMessage> for GameRecord {
    fn from(GameMessage { result, moves, logs }: GameMessage) -> Self {
        Self { result, moves, logs, ..Self::default() }
    }
}

#[derive(Serialize, Deserialize)]
struct TaskMessage<T> {
    version: String,
    task: T,
}

pub(crate) fn cluster_task(number: u64, task: &Task) -> Result<ClusterTask> {
    let bundles = task.bundles().map(|bundle| bundle.to_string_lossy().into()).collect();
    let task = serde_json::to_string(&TaskMessage { version: VERSION.to_owned(), task })
        .map_err(|error| Error::input(format!("a task cannot be sent: {error}")))?;
    Ok(ClusterTask { number, function: "work", task, bundles })
}

/// Does a task that a tournament has sent to a cluster, and returns its games as JSON. Copies of its
/// players' files go into `scratch`. `rulebook_of` is given the names of the game and its rules.
pub fn work(
    task: &str,
    bundles: &[Vec<u8>],
    scratch: &Path,
    rulebook_of: impl FnOnce(&str, &str) -> Result<Box<dyn Rulebook>>,
    stop: &StopSignal,
) -> Result<String> {
    let damaged = |error| Error::input(format!("not a task: {error}"));
    // The task of another version may have another form, so it is read second.
    let sent: TaskMessage<Value> = serde_json::from_str(task).map_err(damaged)?;
    if sent.version != VERSION {
        let other = quoted(&sent.version);
        return Err(Error::input(format!(
            "a worker has version {VERSION} of tetrarch, and the command {other}"
        )));
    }
    let task: Task = serde_json::from_value(sent.task).map_err(damaged)?;
    if task.players.iter().any(|launch| launch.is_sandboxed) {
        task.settings.sandbox.probe("do without it, or mend this worker")?;
    }
    let rulebook = &*rulebook_of(&task.settings.game, &task.settings.rules)?;
    let mut games = Vec::new();
    // A worker has one core for each of its threads, and knows nothing of the others.
    let share = Some(CoreShare { job: 0, cores: 1 });
    let usual = Conditions { share, ..Conditions::default() };
    let context = WorkerContext { rulebook, bundles, scratch, usual, stop };
    task.perform(&context, |_, played| games.push(GameMessage::from(played)))?;
    Ok(to_json(&games).to_string())
}
