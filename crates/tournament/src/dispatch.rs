//! Handing out tasks, and taking in each of their results once.

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread::{Builder, Scope};
use std::time::{Duration, Instant};

use tetrarch_arena::{TICK, no_thread};
use tetrarch_core::{Error, GameRecord, Result, StopSignal};
use tetrarch_files as files;
use tetrarch_protocol::{Conditions, CoreShare};

use crate::task::{MAX_BUNDLE_MEGABYTES, Task, WorkerContext};
use crate::{RunOptions, cluster};

/// Results wait here while the database is slow, and then hold up the games.
const MAX_WAITING_RESULTS: usize = 256;
const MAX_GAMES_A_TASK: usize = 32;
/// A cluster's task should be worth sending, but no great loss.
const REMOTE_TASK_TIME: Duration = Duration::from_secs(1);

pub(crate) enum Event {
    /// A task's number, a place within it, and the result.
    Played(u64, usize, Box<GameRecord>),
    /// How many tasks can be done at once.
    Workers(usize),
    Failed(Error),
}

type Job<'a> = Box<dyn FnOnce(&SyncSender<Event>) -> Result<()> + Send + 'a>;

/// `K` says what a result is for.
pub(crate) struct Dispatcher<K> {
    tasks: Sender<(u64, Task)>,
    events: Receiver<Event>,
    halt: StopSignal,
    /// For each task that is out, what is still owed.
    owed: HashMap<u64, Vec<Option<K>>>,
    sent: u64,
    workers: usize,
    is_remote: bool,
    /// When the first result came, and how many have come since.
    pace: Option<(Instant, u32)>,
}

fn work(
    tasks: &Mutex<Receiver<(u64, Task)>>,
    context: &WorkerContext,
    events: &SyncSender<Event>,
) -> Result<()> {
    let next = || tasks.lock().ok()?.recv().ok().filter(|_| !context.stop.is_raised());
    while let Some((number, task)) = next() {
        let bundles = task.bundles().map(|bundle| files::read(bundle, 2 * MAX_BUNDLE_MEGABYTES));
        let bundles = bundles.collect::<Result<Vec<_>>>()?;
        task.perform(&WorkerContext { bundles: &bundles, ..*context }, |place, played| {
            events.send(Event::Played(number, place, Box::new(played))).ok();
        })?;
    }
    Ok(())
}

impl<K> Dispatcher<K> {
    /// Its threads end when it is dropped, which raises the bench's `stop`.
    pub fn start<'scope>(
        scope: &'scope Scope<'scope, '_>,
        runner: &'scope RunOptions,
        context: &'scope WorkerContext,
    ) -> Result<Self> {
        let ((tasks, queue), (reports, events)) =
            (mpsc::channel(), mpsc::sync_channel(MAX_WAITING_RESULTS));
        let owed = HashMap::new();
        let halt = context.stop.clone();
        let is_remote = runner.cluster.is_some();
        let dispatch = Self {
            tasks,
            events,
            halt,
            owed,
            sent: 0,
            workers: runner.jobs,
            is_remote,
            pace: None,
        };
        let spawn = |job: Job<'scope>| {
            let reports = reports.clone();
            let job =
                move || job(&reports).or_else(|error| reports.send(Event::Failed(error))).ok();
            Builder::new().spawn_scoped(scope, job).map(drop).map_err(no_thread)
        };
        if let Some(address) = &runner.cluster {
            spawn(Box::new(move |reports| cluster::relay(address, runner.jobs, &queue, reports)))?;
        } else {
            let queue = Arc::new(Mutex::new(queue));
            for (job, queue) in std::iter::repeat_n(queue, runner.jobs).enumerate() {
                let share = Some(CoreShare::of_job(job, runner.jobs));
                let context =
                    WorkerContext { usual: Conditions { share, ..context.usual }, ..*context };
                spawn(Box::new(move |reports| work(&queue, &context, reports)))?;
            }
        }
        Ok(dispatch)
    }

    /// Whether another task is needed, so that no worker has to wait.
    pub fn has_room(&self) -> bool {
        self.owed.len() < 2 * self.workers
    }

    pub fn is_idle(&self) -> bool {
        self.owed.is_empty()
    }

    /// The games for the next task: fewer towards the end, so that all workers finish together.
    pub fn task_size(&self, games_left: usize) -> usize {
        let timely = match self.pace {
            _ if !self.is_remote => usize::MAX,
            Some((since, count)) if count as usize >= 2 * self.workers => {
                let each = since.elapsed() * self.workers as u32 / count;
                REMOTE_TASK_TIME.div_duration_f64(each) as usize
            }
            _ => 1,
        };
        (games_left / (4 * self.workers)).min(timely).clamp(1, MAX_GAMES_A_TASK)
    }

    pub fn send(&mut self, task: Task, keys: impl IntoIterator<Item = K>) {
        self.sent += 1;
        self.owed.insert(self.sent, keys.into_iter().map(Some).collect());
        // If nobody listens, the reason is among the events.
        self.tasks.send((self.sent, task)).ok();
    }

    /// Ends the jobs, and waits until their guests have gone.
    pub fn finish(&mut self) {
        self.halt.raise();
        self.tasks = mpsc::channel().0;
        if !self.is_remote {
            self.events.iter().for_each(drop);
        }
    }

    /// Waits a moment for a result that has not come before.
    pub fn receive(&mut self) -> Result<Option<(K, GameRecord)>> {
        let (number, place, played) = match self.events.recv_timeout(TICK) {
            Ok(Event::Played(number, place, played)) => (number, place, played),
            Ok(Event::Failed(error)) => return Err(error),
            Ok(Event::Workers(workers)) => {
                self.workers = workers.max(1);
                return Ok(None);
            }
            Err(RecvTimeoutError::Timeout) => return Ok(None),
            Err(RecvTimeoutError::Disconnected) => {
                return Err(Error::Failure("the jobs have ended early".into()));
            }
        };
        let Some(owed) = self.owed.get_mut(&number) else { return Ok(None) };
        let key = owed.get_mut(place).and_then(Option::take);
        if owed.iter().all(Option::is_none) {
            self.owed.remove(&number);
        }
        self.pace =
            Some(self.pace.map_or((Instant::now(), 0), |(since, count)| (since, count + 1)));
        Ok(key.map(|key| (key, *played)))
    }
}

impl<K> Drop for Dispatcher<K> {
    fn drop(&mut self) {
        self.halt.raise();
    }
}

#[cfg(test)]
mod tests {
    use tetrarch_core::Reason;

    use super::*;

    #[test]
    fn a_result_that_comes_again_is_taken_once() {
        let ((tasks, _queue), (reports, events)) = (mpsc::channel(), mpsc::sync_channel(9));
        let owed = HashMap::from([(1, vec![Some('a'), Some('b')])]);
        let halt = StopSignal::default();
        let mut dispatch = Dispatcher {
            tasks,
            events,
            halt,
            owed,
            sent: 1,
            workers: 1,
            is_remote: true,
            pace: None,
        };
        let keys = [(1, 1), (1, 1), (2, 0), (1, 0), (1, 0), (1, 1)].map(|(number, place)| {
            let played = forfeited_game(
                [Some(Reason::Time.because("")), None],
                String::new(),
                Default::default(),
            );
            reports.send(Event::Played(number, place, Box::new(played))).unwrap();
            dispatch.receive().unwrap().map(|(key, _)| key)
        });
        assert_eq!(keys, [Some('b'), None, None, Some('a'), None, None]);
        assert!(dispatch.is_idle());
    }
}
