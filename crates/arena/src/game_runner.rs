//! Playing one game to its end, under the referee alone.

use std::cell::Cell;
use std::time::Duration;

use tetrarch_core::{
    Action, Briefing, BySide, FailedMove, Fault, Forfeit, GameRecord, GameResult, Limit, Notes,
    PlayedMove, PlayerLog, Reason, Referee, Seat, Setups, Side, StopSignal, Turn,
};
use tetrarch_protocol::{GameClock, RETRIES_AFTER_KILL, RunningPlayer, Stopwatch};

use crate::schedule::{Schedule, ScheduledGame};

/// A run that is stopped again and again must still get on. No pause is charged to anyone.
const RETRIES_AFTER_PAUSE: u32 = 2;

/// How much of a game is kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// How it ended.
    Result,
    /// Its moves too.
    Moves,
    /// And what the players said of them.
    Notes,
}

/// The forfeit of the first side and of the second.
pub type Forfeits = [Option<Forfeit>; 2];

/// A game that one side or both have given away.
pub fn forfeited_game(forfeits: Forfeits, position: String, logs: [PlayerLog; 2]) -> GameRecord {
    let (winner, forfeit) = match forfeits {
        [Some(first), Some(second)] => {
            (None, first.reason.because(format!("{}; the other {}", first.detail, second.detail)))
        }
        [Some(first), None] => (Some(Side::Second), first),
        [None, second] => (Some(Side::First), second.expect("one side has failed")),
    };
    let logs = BySide(logs);
    let errors = logs[winner.map_or(Side::First, Side::other)].last_errors().to_owned();
    let forfeit = Some(Box::new(Fault { forfeit, position, errors }));
    let result = GameResult { winner, forfeit, ..GameResult::default() };
    GameRecord { result, logs, ..GameRecord::default() }
}

/// Where one job plays its games.
pub struct GameRunner<'a> {
    /// A, then B.
    running_players: [RunningPlayer; 2],
    margin: Duration,
    detail: Detail,
    stop: &'a StopSignal,
    /// Whether a side that fails at the same point as the other loses too.
    pub can_void: bool,
    stopwatch: Stopwatch,
    actions: Vec<Action>,
}

/// A game in progress.
struct GameInProgress {
    referee: Box<dyn Referee>,
    side_of_a: Side,
    clocks: BySide<GameClock>,
    cpu: BySide<Duration>,
    move_hash: u64,
    moves: Vec<PlayedMove>,
    forfeits: Forfeits,
    /// For each time that a side was asked to act, the index of that move.
    asked: BySide<Vec<usize>>,
    failed_moves: BySide<Option<FailedMove>>,
}

impl GameInProgress {
    fn goes_on(&self) -> Option<()> {
        self.forfeits.iter().all(Option::is_none).then_some(())
    }
}

/// 0 if A plays that side, and 1 if B does.
fn player_of(side: Side, side_of_a: Side) -> usize {
    usize::from(side != side_of_a)
}

fn mix(hash: u64, word: u64) -> u64 {
    (hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl<'a> GameRunner<'a> {
    /// Call it on the thread that will play, whose CPU time it measures.
    pub fn new(
        running_players: [RunningPlayer; 2],
        margin: Duration,
        detail: Detail,
        stop: &'a StopSignal,
    ) -> Self {
        Self {
            running_players,
            margin,
            detail,
            stop,
            can_void: false,
            stopwatch: Stopwatch::start(),
            actions: Vec::new(),
        }
    }

    /// Plays the games that a learning bot wants before any counts. A fault ends them, and will
    /// show in the games that follow.
    pub fn train(&mut self, schedule: &Schedule) {
        let pairs = self.running_players.iter().map(|it| it.training_games).max().unwrap_or(0);
        for game in 0..2 * pairs {
            let played = self.play_unspoilt(&schedule.scheduled(game), |_| {});
            if played.is_none_or(|played| played.result.fault().is_some()) {
                return;
            }
        }
    }

    /// The same, on one game's set-up.
    pub fn train_for(&mut self, scheduled: &ScheduledGame) {
        let setups = Setups::Listed(vec![scheduled.setup.clone()]);
        self.train(&Schedule::new(&setups, scheduled.seed.child(u64::MAX)));
    }

    /// Plays a game, and again if the machine spoils it. Returns `None` if `stop` was raised first.
    pub fn play(&mut self, scheduled: &ScheduledGame) -> Option<GameRecord> {
        self.play_unspoilt(scheduled, |game_runner| game_runner.train_for(scheduled))
    }

    /// `retrain` is called when a learning bot's process has been lost.
    fn play_unspoilt(
        &mut self,
        scheduled: &ScheduledGame,
        retrain: impl Fn(&mut Self),
    ) -> Option<GameRecord> {
        let is_timed = |it: &RunningPlayer| matches!(it.limit, Limit::Time(_) | Limit::Clock(_));
        let mut kills = 0;
        let mut pauses = 0;
        loop {
            let pauses_before = self.stopwatch.long_pauses();
            let played = self.play_once(scheduled)?;
            // Whoever won it: a player that watches the clock has moved without thinking.
            let was_paused = self.stopwatch.long_pauses() > pauses_before
                && self.running_players.iter().any(is_timed);
            let was_killed = played.logs.iter().any(|it| it.was_killed);
            kills += u32::from(was_killed);
            pauses += u32::from(was_paused);
            let is_spoilt = played.logs.iter().any(|it| it.was_hurried)
                || was_killed && kills <= RETRIES_AFTER_KILL
                || was_paused && pauses <= RETRIES_AFTER_PAUSE;
            if !is_spoilt {
                return Some(played);
            }
            let has_lost_training = |(running, log): (&RunningPlayer, &PlayerLog)| {
                running.training_games > 0 && (log.was_killed || log.was_hurried)
            };
            let logs = scheduled.swap(played.logs.each_ref());
            if self.running_players.iter().zip(logs).any(has_lost_training) {
                retrain(self);
            }
        }
    }

    fn play_once(&mut self, scheduled: &ScheduledGame) -> Option<GameRecord> {
        let mut game = GameInProgress {
            referee: scheduled.setup.start(scheduled.seed.of_referee()),
            side_of_a: scheduled.side_of_a,
            clocks: BySide(
                scheduled.swap(self.running_players.each_ref().map(|it| GameClock::new(it.limit))),
            ),
            cpu: Default::default(),
            move_hash: scheduled.setup.text().bytes().map(u64::from).fold(1, mix),
            moves: Vec::new(),
            forfeits: Forfeits::default(),
            asked: BySide::default(),
            failed_moves: BySide::default(),
        };
        let is_finished = self.conduct(scheduled, &mut game).is_some();
        if self.stop.is_raised() {
            return None;
        }
        let outcome = game.referee.outcome().filter(|_| is_finished);
        let winner = match outcome {
            Some(outcome) => outcome.winner,
            None => Side::BOTH.into_iter().find(|side| game.forfeits[side.index()].is_none()),
        };
        let mut logs =
            scheduled.swap(self.running_players.each_mut().map(|it| it.agent.end_game(winner)));
        for (side, log) in Side::BOTH.into_iter().zip(&mut logs) {
            log.failed_move = game.failed_moves[side].take();
            if self.detail < Detail::Moves {
                log.marks.clear();
            }
            for mark in &mut log.marks {
                mark.on_move = mark.on_move.map(|action| game.asked[side][action]);
            }
        }
        let timings = BySide::from_fn(|side| logs[side.index()].timings);
        let cpu = BySide::from_fn(|side| logs[side.index()].cpu.unwrap_or(game.cpu[side]));
        let (result, logs) = if is_finished {
            let score = outcome.map(|outcome| outcome.score);
            (GameResult { winner, score, ..GameResult::default() }, BySide(logs))
        } else {
            let played = forfeited_game(game.forfeits, game.referee.position(), logs);
            (played.result, played.logs)
        };
        let result = GameResult { cpu, timings, move_hash: game.move_hash, ..result };
        Some(GameRecord { result, moves: game.moves, logs, ..GameRecord::default() })
    }

    /// Gives back A and B.
    pub fn into_players(self) -> [RunningPlayer; 2] {
        self.running_players
    }

    /// Returns `None` after a forfeit.
    fn conduct(&mut self, scheduled: &ScheduledGame, game: &mut GameInProgress) -> Option<()> {
        self.begin(scheduled, game)?;
        self.brief(game, false)?;
        self.play_out(game)?;
        self.brief(game, true)
    }

    /// Whether a side is still to be heard at this point of the game.
    fn is_heard(&self, game: &GameInProgress, side: Side) -> bool {
        game.forfeits[side.index()].is_none()
            && (self.can_void || game.forfeits[side.other().index()].is_none())
    }

    fn brief(&mut self, game: &mut GameInProgress, is_final: bool) -> Option<()> {
        for seat in (0..=u8::MAX).map(Seat).take_while(|_| !self.stop.is_raised()) {
            let side = seat.side();
            let is_heard = self.is_heard(game, seat.side());
            let Some(observation) = game.referee.briefing(seat) else { break };
            if is_heard {
                let briefing = Briefing { seat, observation, is_final, stop: self.stop };
                let running = &mut self.running_players[player_of(side, game.side_of_a)];
                game.forfeits[side.index()] = running.agent.brief(&briefing).err();
                game.cpu[side] += self.stopwatch.lap().cpu;
            }
        }
        game.goes_on()
    }

    fn begin(&mut self, scheduled: &ScheduledGame, game: &mut GameInProgress) -> Option<()> {
        for side in Side::BOTH {
            if self.is_heard(game, side) {
                // Seeds go with the side, so that two equal players split every pair.
                let seed = scheduled.seed.of_side(side);
                let running = &mut self.running_players[player_of(side, game.side_of_a)];
                game.forfeits[side.index()] = running.agent.new_game(side, seed, self.stop).err();
            }
        }
        self.stopwatch.lap();
        game.goes_on()
    }

    fn play_out(&mut self, game: &mut GameInProgress) -> Option<()> {
        loop {
            let seats = game.referee.seats_to_act();
            if seats.is_empty() || self.stop.is_raised() {
                return Some(());
            }
            self.actions.clear();
            for &seat in seats {
                if !self.is_heard(game, seat.side()) {
                    continue;
                }
                match self.ask(game, seat) {
                    Ok(action) => {
                        game.move_hash = mix(game.move_hash, action.0.into());
                        self.actions.push(action);
                    }
                    Err(forfeit) => game.forfeits[seat.side().index()] = Some(forfeit),
                }
            }
            game.goes_on()?;
            game.referee.apply(&self.actions);
        }
    }

    #[inline]
    fn ask(&mut self, game: &mut GameInProgress, seat: Seat) -> Result<Action, Forfeit> {
        let side = seat.side();
        let observation = game.referee.observe(seat);
        let notes = Cell::new(None);
        let (action, time) = if let Some(action) = observation.automatic_action() {
            (action, Duration::ZERO)
        } else {
            let keep = |latest: Notes| notes.set(Some(latest));
            let turn = Turn {
                seat,
                observation,
                limit: &game.clocks[side].limit,
                opponents_limit: &game.clocks[side.other()].limit,
                stop: self.stop,
                on_notes: (self.detail == Detail::Notes).then_some(&keep),
            };
            let agent = &mut self.running_players[player_of(side, game.side_of_a)].agent;
            if self.detail >= Detail::Moves {
                game.asked[side].push(game.moves.len());
            }
            let answer = agent.act(&turn);
            let lap = self.stopwatch.lap();
            game.cpu[side] += lap.cpu;
            let time = agent.time_charged().unwrap_or(lap.charged);
            let overran = |lacking: Duration| {
                Reason::Time.because(format!("overran its clock by {lacking:.1?}"))
            };
            let answer = answer.and_then(|action| {
                game.clocks[side].charge(time, self.margin).map_err(overran).map(|()| action)
            });
            if answer.is_err() {
                game.failed_moves[side] = Some(FailedMove { seat, notes: notes.take() });
            }
            (answer?, time)
        };
        if self.detail >= Detail::Moves {
            let name = observation.action_name(action);
            game.moves.push(PlayedMove { seat, name, time: Some(time), notes: notes.take() });
        }
        Ok(action)
    }
}
