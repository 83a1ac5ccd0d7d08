//! Shards that are played on a Dask cluster. Workers need no folder in common with us.

use std::io::Write;
use std::sync::mpsc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use tempfile::NamedTempFile;
use tetrarch_core::cpu::InstructionSet;
use tetrarch_core::{Error, Result, StopSignal, to_json};
use tetrarch_nn::{SelfPlay, ShardPlan, Trainer};
use tetrarch_tournament::{ClusterEvent, ClusterTask, relay_to_cluster};

use super::selfplay::ShardStore;
use super::shard::{self, ShardOrigin};

const STOP_CHECK: Duration = Duration::from_millis(100);

/// Plays the shard that `task` describes, on one thread, with the `weights` of the teacher and then
/// of its league. Returns its file in Base64, as JSON.
#[doc(hidden)]
pub fn play_cluster_shard(
    task: &str,
    weights: &[Vec<u8>],
    trainer_of: impl FnOnce(&str) -> Result<Trainer>,
) -> Result<String> {
    let origin: ShardOrigin = serde_json::from_str(task).map_err(Error::input)?;
    let (teacher, league) = weights.split_first().ok_or_else(|| Error::input("no teacher"))?;
    let (trainer, kernel) = (&trainer_of(&origin.game)?, InstructionSet::fastest());
    let play = SelfPlay {
        plan: origin.plan,
        league,
        kernel,
        stop: &StopSignal::default(),
        on_game: &|| {},
    };
    let shard = crate::pool(1)?.install(|| (trainer.self_play)(teacher, play))?;
    let bytes = shard::encode(trainer, &origin, &shard.expect("nothing stops it"))?;
    Ok(to_json(&BASE64_STANDARD.encode(bytes)).to_string())
}

pub(super) fn play_shards(
    address: &str,
    jobs: usize,
    store: &ShardStore,
    plans: &[ShardPlan],
    stop: &StopSignal,
    on_stored: &mut dyn FnMut(ShardPlan) -> Result<()>,
) -> Result<()> {
    let to_file = |bytes: &[u8]| {
        let file = NamedTempFile::new().and_then(|mut file| file.write_all(bytes).map(|()| file));
        file.map_err(|error| tetrarch_files::unwritable(&std::env::temp_dir(), error))
    };
    let weights = [store.teacher].into_iter().chain(store.league.iter().map(Vec::as_slice));
    let files = weights.map(to_file).collect::<Result<Vec<_>>>()?;
    let tasks = (0..).zip(plans).map(|(number, &plan)| {
        let task = to_json(&store.origin(plan)).to_string();
        let bundles = files.iter().map(|file| file.path().to_string_lossy().into()).collect();
        Ok(ClusterTask { number, function: "play_shard", task, bundles })
    });
    let (events, received) = mpsc::channel::<ClusterEvent<String>>();
    let mut collect = || {
        let mut left = plans.len();
        while left > 0 && !stop.is_raised() {
            match received.recv_timeout(STOP_CHECK) {
                Ok(ClusterEvent::Done(number, text)) => {
                    let bytes = BASE64_STANDARD
                        .decode(text)
                        .map_err(|it| Error::Failure(it.to_string()))?;
                    store.store(plans[number as usize], &bytes)?;
                    on_stored(plans[number as usize])?;
                    left -= 1;
                }
                Ok(ClusterEvent::Ended(error)) => return Err(error),
                Ok(ClusterEvent::Workers(_)) | Err(_) => {}
            }
        }
        Ok(())
    };
    // The link ends with its tasks, so the last of them waits for the results.
    let tasks = tasks.chain(std::iter::from_fn(|| collect().err().map(Err)));
    relay_to_cluster(address, jobs, tasks, |event| drop(events.send(event)))
}
