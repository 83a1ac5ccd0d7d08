//! Handing out tasks, and taking in each of their results once.

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread::Scope;
use std::time::{Duration, Instant};

use tetrarch_arena::{JobPoll, JobPool, JobReporter};
use tetrarch_core::{Error, GameRecord, Result};
use tetrarch_files as files;
use tetrarch_protocol::{Conditions, CoreShare};

use crate::bundle::MAX_BUNDLE_MEGABYTES;
use crate::task::{Task, TaskEvent, WorkerContext};
use crate::{ClusterEvent, RunOptions, relay_to_cluster, wire};

const MAX_GAMES_A_TASK: usize = 32;
/// A cluster's task should be worth sending, but no great loss.
const REMOTE_TASK_TIME: Duration = Duration::from_secs(1);

type Job<'a> = Box<dyn FnOnce(&JobReporter<TaskEvent>) -> Result<()> + Send + 'a>;

fn relay(
    address: &str,
    jobs: usize,
    tasks: &mpsc::Receiver<(u64, Task)>,
    reporter: &JobReporter<TaskEvent>,
) -> Result<()> {
    let tasks = tasks.iter().map(|(number, task)| wire::cluster_task(number, &task));
    relay_to_cluster::<Vec<wire::GameMessage>>(address, jobs, tasks, |event| match event {
        ClusterEvent::Done(number, games) => (0..).zip(games).for_each(|(place, game)| {
            reporter.report(TaskEvent::Played(number, place, Box::new(game.into())));
        }),
        ClusterEvent::Workers(workers) => reporter.report(TaskEvent::Workers(workers)),
        ClusterEvent::Ended(error) => reporter.fail(error),
    })
}

/// `K` says what a result is for.
pub(crate) struct Dispatcher<K> {
    tasks: Sender<(u64, Task)>,
    pool: JobPool<TaskEvent>,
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
    reporter: &JobReporter<TaskEvent>,
) -> Result<()> {
    let next = || tasks.lock().ok()?.recv().ok().filter(|_| !context.stop.is_raised());
    while let Some((number, task)) = next() {
        let bundles = task.bundles().map(|bundle| files::read(bundle, 2 * MAX_BUNDLE_MEGABYTES));
        let bundles = bundles.collect::<Result<Vec<_>>>()?;
        task.perform(&WorkerContext { bundles: &bundles, ..*context }, |place, played| {
            reporter.report(TaskEvent::Played(number, place, Box::new(played)));
        })?;
    }
    Ok(())
}

impl<K> Dispatcher<K> {
    /// Its threads end when it is dropped, which raises the context's `stop`.
    pub fn start<'scope>(
        scope: &'scope Scope<'scope, '_>,
        runner: &'scope RunOptions,
        context: &'scope WorkerContext,
    ) -> Result<Self> {
        let (tasks, queue) = mpsc::channel();
        let mut jobs = Vec::<Job>::new();
        if let Some(address) = &runner.cluster {
            jobs.push(Box::new(move |reporter| relay(address, runner.jobs, &queue, reporter)));
        } else {
            let queue = Arc::new(Mutex::new(queue));
            for (job, queue) in std::iter::repeat_n(queue, runner.jobs).enumerate() {
                let share = Some(CoreShare::of_job(job, runner.jobs));
                let context =
                    WorkerContext { usual: Conditions { share, ..context.usual }, ..*context };
                jobs.push(Box::new(move |reporter| work(&queue, &context, reporter)));
            }
        }
        let pool = JobPool::start(scope, context.stop, jobs)?;
        Ok(Self {
            tasks,
            pool,
            owed: HashMap::new(),
            sent: 0,
            workers: runner.jobs,
            is_remote: runner.cluster.is_some(),
            pace: None,
        })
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
        self.pool.halt();
        self.tasks = mpsc::channel().0;
        if !self.is_remote {
            self.pool.join();
        }
    }

    /// Waits a moment for a result that has not come before.
    pub fn receive(&mut self) -> Result<Option<(K, GameRecord)>> {
        let (number, place, played) = match self.pool.poll()? {
            JobPoll::Event(TaskEvent::Played(number, place, played)) => (number, place, played),
            JobPoll::Event(TaskEvent::Workers(workers)) => {
                self.workers = workers.max(1);
                return Ok(None);
            }
            JobPoll::Working => return Ok(None),
            JobPoll::Done => return Err(Error::Failure("the jobs have ended early".into())),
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

#[cfg(test)]
mod tests {
    use tetrarch_arena::{JobPool, JobReporter};
    use tetrarch_core::StopSignal;

    use super::*;
    use crate::task::TaskEvent;

    #[test]
    fn a_result_that_comes_again_is_taken_once() {
        let results = [(1, 1), (1, 1), (2, 0), (1, 0), (1, 0), (1, 1)];
        let job = |reporter: &JobReporter<_>| {
            for (number, place) in results {
                reporter.report(TaskEvent::Played(number, place, Box::default()));
            }
            Ok(())
        };
        let mut dispatch = Dispatcher {
            tasks: mpsc::channel().0,
            pool: std::thread::scope(|scope| JobPool::start(scope, &StopSignal::default(), [job]))
                .unwrap(),
            owed: HashMap::from([(1, vec![Some('a'), Some('b')])]),
            sent: 1,
            workers: 1,
            is_remote: true,
            pace: None,
        };
        let keys = results.map(|_| dispatch.receive().unwrap().map(|(key, _)| key));
        assert_eq!(keys, [Some('b'), None, None, Some('a'), None, None]);
        assert!(dispatch.is_idle());
    }
}
