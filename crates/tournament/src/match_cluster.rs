//! A Dask cluster as the place where matches play their games.

use std::collections::HashMap;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

use tempfile::TempDir;
use tetrarch_arena::{Detail, Match, RemoteRunner, ScheduledGame, TICK};
use tetrarch_core::{Error, GameRecord, Result, StopSignal};
use tetrarch_protocol::{Entry, PathResolver, ResolvedEntry};

use crate::cluster::run_bridge;
use crate::task::{Launch, Task, TaskGame, TaskSettings};
use crate::wire::{self, GameMessage};
use crate::{ClusterEvent, ClusterTask, bundle};

/// What the cluster has said so far.
#[derive(Default)]
struct Replies {
    workers: usize,
    /// By the number of each task that is awaited.
    games: HashMap<u64, Option<GameRecord>>,
    sent: u64,
    ended: Option<Error>,
}

#[derive(Default)]
struct Mailbox {
    replies: Mutex<Replies>,
    has_news: Condvar,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Mailbox {
    fn deliver(&self, event: ClusterEvent<Vec<GameMessage>>) {
        let mut replies = lock(&self.replies);
        match event {
            ClusterEvent::Done(number, mut games) => {
                replies.games.entry(number).and_modify(|it| *it = games.pop().map(Into::into));
            }
            ClusterEvent::Workers(workers) => replies.workers = workers,
            ClusterEvent::Ended(error) => _ = replies.ended.get_or_insert(error),
        }
        self.has_news.notify_all();
    }

    /// Waits until `take` finds something, or `stop` is raised.
    fn wait_for<T>(
        &self,
        stop: &StopSignal,
        take: impl Fn(&mut Replies) -> Option<T>,
    ) -> Result<Option<T>> {
        let mut replies = lock(&self.replies);
        loop {
            match (take(&mut replies), &replies.ended) {
                (None, _) if stop.is_raised() => return Ok(None),
                (None, Some(error)) => return Err(error.clone()),
                (None, None) => {}
                (found, _) => return Ok(found),
            }
            let waited = self.has_news.wait_timeout(replies, TICK);
            (replies, _) = waited.unwrap_or_else(PoisonError::into_inner);
        }
    }
}

/// A link to a cluster, which lasts as long as the value. Each game is a task.
pub struct MatchCluster {
    tasks: Sender<Result<ClusterTask>>,
    mailbox: Arc<Mailbox>,
    bridge: Option<JoinHandle<()>>,
    /// By spec. A player's files are packed and sent once, however many matches it plays.
    launches: Mutex<HashMap<String, Launch>>,
    bundles: TempDir,
}

impl MatchCluster {
    /// Waits until the cluster has a worker. `jobs` is the size of a `local` one.
    pub fn connect(address: &str, jobs: usize, stop: &StopSignal) -> Result<Self> {
        let bundles = tetrarch_files::scratch(&std::env::temp_dir())?;
        let (tasks, queue) = mpsc::channel();
        let mailbox = Arc::<Mailbox>::default();
        let (address, inbox) = (address.to_owned(), Arc::clone(&mailbox));
        let bridge = thread::spawn(move || {
            let deliver = |event| inbox.deliver(event);
            if let Err(error) = run_bridge(&address, jobs, queue.into_iter(), deliver) {
                deliver(ClusterEvent::Ended(error));
            }
        });
        let cluster =
            Self { tasks, mailbox, bridge: Some(bridge), launches: Mutex::default(), bundles };
        cluster.mailbox.wait_for(stop, |replies| (replies.workers > 0).then_some(()))?;
        Ok(cluster)
    }

    /// How many games it can play at once.
    pub fn workers(&self) -> usize {
        lock(&self.mailbox.replies).workers.max(1)
    }

    fn launch(&self, player: &Entry, matchup: &Match) -> Result<Launch> {
        let spec = player.to_string();
        let mut launches = lock(&self.launches);
        if !launches.contains_key(&spec) {
            let home = std::env::current_dir().map_err(Error::input)?;
            let resolved =
                ResolvedEntry::new(&spec, PathResolver { home: home.clone(), copy: None })?;
            let sources = resolved.sources(matchup.rulebook)?;
            let paths = resolved.paths_to_copy(sources.as_ref(), &matchup.private_files())?;
            let bundle = self.bundles.path().join(format!("{}.zip", launches.len()));
            bundle::pack_mirrored(paths, &bundle).map_err(|error| error.at(player))?;
            let is_guest = sources.is_some();
            let is_sandboxed = is_guest && matchup.sandbox.is_some();
            let launch = Launch::new(&spec, home, Some(bundle), is_guest, is_sandboxed);
            launches.insert(spec.clone(), launch);
        }
        Ok(Launch { overrides: player.overrides().to_vec(), ..launches[&spec].clone() })
    }
}

impl RemoteRunner for MatchCluster {
    fn play(
        &self,
        matchup: &Match,
        scheduled: &ScheduledGame,
        detail: Detail,
        stop: &StopSignal,
    ) -> Result<Option<GameRecord>> {
        let players = matchup.players.iter().map(|player| self.launch(player, matchup));
        let task = Task {
            settings: TaskSettings::of_match(matchup, detail),
            players: players.collect::<Result<_>>()?,
            starts: vec![TaskGame::of(scheduled)],
        };
        let mut replies = lock(&self.mailbox.replies);
        replies.sent += 1;
        let number = replies.sent;
        replies.games.insert(number, None);
        drop(replies);
        // If nobody listens, the reason is among the replies.
        self.tasks.send(Ok(wire::cluster_task(number, &task)?)).ok();
        let played = self.mailbox.wait_for(stop, |it| it.games.get_mut(&number)?.take());
        lock(&self.mailbox.replies).games.remove(&number);
        played
    }
}

impl Drop for MatchCluster {
    fn drop(&mut self) {
        // The bridge ends with its input.
        self.tasks = mpsc::channel().0;
        self.bridge.take().and_then(|bridge| bridge.join().ok());
    }
}
