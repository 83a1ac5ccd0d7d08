//! A player's first moves against random ones: to see whether it works, and how long it takes.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use tetrarch_core::{
    Action, Agent, Briefing, Forfeit, GameRecord, Limit, PlayerLog, RandomAgent, Reason, Seed,
    Side, StopSignal, Turn,
};
use tetrarch_protocol::RunningPlayer;

use crate::game_runner::{Detail, GameRunner};
use crate::jobs::TICK;
use crate::schedule::ScheduledGame;

/// Enough for each seat of a team to act.
const LEAST_DECISIONS: u32 = 2;
/// For a [`bounded`] one.
const LONGEST: Duration = Duration::from_secs(60);
const LONGEST_ONCE_STOPPED: Duration = Duration::from_secs(2);

/// Resigns once it has been seen at work.
struct TrialAgent {
    agent: Box<dyn Agent>,
    decisions: u32,
    deadline: Instant,
}

impl Agent for TrialAgent {
    fn new_game(&mut self, side: Side, seed: Seed, stop: &StopSignal) -> Result<(), Forfeit> {
        self.agent.new_game(side, seed, stop)
    }

    fn brief(&mut self, briefing: &Briefing) -> Result<(), Forfeit> {
        self.agent.brief(briefing)
    }

    fn act(&mut self, turn: &Turn) -> Result<Action, Forfeit> {
        self.decisions += 1;
        if self.decisions > LEAST_DECISIONS && Instant::now() >= self.deadline {
            return Err(Reason::Resigned.because("has been tried"));
        }
        self.agent.act(turn)
    }

    fn time_charged(&self) -> Option<Duration> {
        self.agent.time_charged()
    }

    fn end_game(&mut self, winner: Option<Side>) -> PlayerLog {
        self.agent.end_game(winner)
    }
}

/// Plays A for two decisions, and then for the rest of `duration`. Returns `None` if stopped.
pub fn trial(
    running: RunningPlayer,
    scheduled: &ScheduledGame,
    margin: Duration,
    duration: Duration,
    stop: &StopSignal,
) -> Option<GameRecord> {
    let curtailed =
        TrialAgent { agent: running.agent, decisions: 0, deadline: Instant::now() + duration };
    let running_players = [
        RunningPlayer::in_process(Box::new(curtailed), running.limit),
        RunningPlayer::in_process(Box::<RandomAgent>::default(), Limit::None),
    ];
    GameRunner::new(running_players, margin, Detail::Moves, stop).play(scheduled)
}

/// Runs a trial that must not hold up the run around it. Its own signal is raised a little after
/// `stop`, so that an interrupted run can still tell a log from an edit.
pub fn bounded(stop: &StopSignal, work: impl FnOnce(&StopSignal)) {
    let own_stop = StopSignal::default();
    let (working, done) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let own_stop = &own_stop;
        scope.spawn(move || {
            let started = Instant::now();
            while done.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                let longest = if stop.is_raised() { LONGEST_ONCE_STOPPED } else { LONGEST };
                if started.elapsed() >= longest {
                    own_stop.raise();
                }
            }
        });
        work(own_stop);
        drop(working);
    });
}
