//! Playing one game to its end, under the referee alone.

use std::cell::Cell;
use std::time::Duration;

use tetrarch_core::{
    Action, Aftermath, Briefing, Forfeit, Limit, Notes, Reason, Referee, Seat, Setups, Side,
    StopSignal, Turn,
};
use tetrarch_protocol::{Account, Contestant, RETRIES_AFTER_KILL, Stopwatch};

use crate::record::referee_seed;
use crate::schedule::{Fixture, Schedule};
use crate::{Fault, GameResult, PlayedMove};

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

/// A game that has ended. Arrays hold the first side, then the second.
pub struct Played {
    /// How it ended.
    pub result: GameResult,
    /// Empty unless they were asked for.
    pub moves: Vec<PlayedMove>,
    /// What each player printed.
    pub aftermaths: [Aftermath; 2],
}

/// The forfeit of the first side and of the second.
pub type Lapses = [Option<Forfeit>; 2];

impl Played {
    /// A game that one side or both have given away.
    pub fn forfeited(lapses: Lapses, position: String, aftermaths: [Aftermath; 2]) -> Self {
        let (winner, forfeit) = match lapses {
            [Some(first), Some(second)] => (
                None,
                first.reason.because(format!("{}; the other {}", first.detail, second.detail)),
            ),
            [Some(first), None] => (Some(Side::Second), first),
            [None, second] => (Some(Side::First), second.expect("one side has failed")),
        };
        let errors = aftermaths[usize::from(winner == Some(Side::First))].errors.clone();
        let forfeit = Some(Box::new(Fault { forfeit, position, errors }));
        Self {
            result: GameResult { winner, forfeit, ..GameResult::default() },
            moves: Vec::new(),
            aftermaths,
        }
    }
}

/// Where one job plays its games.
pub struct Table<'a> {
    /// A, then B.
    contestants: [Contestant; 2],
    margin: Duration,
    detail: Detail,
    stop: &'a StopSignal,
    /// Whether a side that fails at the same point as the other loses too.
    pub can_void: bool,
    stopwatch: Stopwatch,
    actions: Vec<Action>,
}

/// A game in progress.
struct Game {
    referee: Box<dyn Referee>,
    side_of_a: Side,
    accounts: [Account; 2],
    cpu: [Duration; 2],
    course: u64,
    moves: Vec<PlayedMove>,
    lapses: Lapses,
}

impl Game {
    fn goes_on(&self) -> Option<()> {
        self.lapses.iter().all(Option::is_none).then_some(())
    }
}

fn mix(hash: u64, word: u64) -> u64 {
    (hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl<'a> Table<'a> {
    /// Call it on the thread that will play, whose CPU time it measures.
    pub fn new(
        contestants: [Contestant; 2],
        margin: Duration,
        detail: Detail,
        stop: &'a StopSignal,
    ) -> Self {
        Self {
            contestants,
            margin,
            detail,
            stop,
            can_void: false,
            stopwatch: Stopwatch::start(),
            actions: Vec::new(),
        }
    }

    /// Whether it has been told to stop.
    pub fn is_halted(&self) -> bool {
        self.stop.is_raised()
    }

    /// Plays the games that a learning bot wants before any counts. A fault ends them, and will
    /// show in the games that follow.
    pub fn train(&mut self, schedule: &Schedule) {
        let pairs = self.contestants.iter().map(|it| it.training_games).max().unwrap_or(0);
        for game in 0..2 * pairs {
            let played = self.play_unspoilt(&schedule.fixture(game), |_| {});
            if played.is_none_or(|played| played.result.fault().is_some()) {
                return;
            }
        }
    }

    /// The same, on one game's set-up.
    pub fn train_for(&mut self, fixture: &Fixture) {
        let setups = Setups::Listed(vec![fixture.setup.clone()]);
        self.train(&Schedule::new(&setups, fixture.seed.child(u64::MAX)));
    }

    /// Plays a game, and again if the machine spoils it. Returns `None` if `stop` was raised first.
    pub fn play(&mut self, fixture: &Fixture) -> Option<Played> {
        self.play_unspoilt(fixture, |table| table.train_for(fixture))
    }

    /// `retrain` is called when a learning bot's process has been lost.
    fn play_unspoilt(&mut self, fixture: &Fixture, retrain: impl Fn(&mut Self)) -> Option<Played> {
        let is_timed = |it: &Contestant| matches!(it.limit, Limit::Time(_) | Limit::Clock(_));
        let mut kills = 0;
        let mut pauses = 0;
        loop {
            let pauses_before = self.stopwatch.long_pauses();
            let played = self.play_once(fixture)?;
            // Whoever won it: a player that watches the clock has moved without thinking.
            let was_paused = self.stopwatch.long_pauses() > pauses_before
                && self.contestants.iter().any(is_timed);
            let was_killed = played.aftermaths.iter().any(|it| it.was_killed);
            kills += u32::from(was_killed);
            pauses += u32::from(was_paused);
            let is_spoilt = played.aftermaths.iter().any(|it| it.was_hurried)
                || was_killed && kills <= RETRIES_AFTER_KILL
                || was_paused && pauses <= RETRIES_AFTER_PAUSE;
            if !is_spoilt {
                return Some(played);
            }
            let has_lost_training = |(contestant, aftermath): (&Contestant, &Aftermath)| {
                contestant.training_games > 0 && (aftermath.was_killed || aftermath.was_hurried)
            };
            let aftermaths = fixture.swap(played.aftermaths.each_ref());
            if self.contestants.iter().zip(aftermaths).any(has_lost_training) {
                retrain(self);
            }
        }
    }

    fn play_once(&mut self, fixture: &Fixture) -> Option<Played> {
        let mut game = Game {
            referee: fixture.setup.start(referee_seed(fixture.seed)),
            side_of_a: fixture.side_of_a,
            accounts: fixture.swap(self.contestants.each_ref().map(|it| Account::new(it.limit))),
            cpu: Default::default(),
            course: fixture.setup.text().bytes().map(u64::from).fold(1, mix),
            moves: Vec::new(),
            lapses: Lapses::default(),
        };
        let is_finished = self.conduct(fixture, &mut game).is_some();
        if self.stop.is_raised() {
            return None;
        }
        let outcome = game.referee.outcome().filter(|_| is_finished);
        let winner = match outcome {
            Some(outcome) => outcome.winner,
            None => Side::BOTH.into_iter().find(|side| game.lapses[side.index()].is_none()),
        };
        let aftermaths =
            fixture.swap(self.contestants.each_mut().map(|it| it.agent.end_game(winner)));
        let cpu = [0, 1].map(|side| aftermaths[side].cpu.unwrap_or(game.cpu[side]));
        let (result, aftermaths) = if is_finished {
            let score = outcome.map(|outcome| outcome.score);
            (GameResult { winner, score, ..GameResult::default() }, aftermaths)
        } else {
            let played = Played::forfeited(game.lapses, game.referee.position(), aftermaths);
            (played.result, played.aftermaths)
        };
        let result = GameResult { cpu, course: game.course, ..result };
        Some(Played { result, moves: game.moves, aftermaths })
    }

    /// Gives back A and B.
    pub fn into_contestants(self) -> [Contestant; 2] {
        self.contestants
    }

    /// Returns `None` after a lapse.
    fn conduct(&mut self, fixture: &Fixture, game: &mut Game) -> Option<()> {
        self.begin(fixture, game)?;
        self.brief(game, false)?;
        self.play_out(game)?;
        self.brief(game, true)
    }

    /// Whether a side is still to be heard at this point of the game.
    fn is_heard(&self, game: &Game, side: Side) -> bool {
        game.lapses[side.index()].is_none()
            && (self.can_void || game.lapses[side.other().index()].is_none())
    }

    fn brief(&mut self, game: &mut Game, is_final: bool) -> Option<()> {
        for seat in (0..=u8::MAX).map(Seat).take_while(|_| !self.stop.is_raised()) {
            let (side, is_heard) = (seat.side(), self.is_heard(game, seat.side()));
            let Some(observation) = game.referee.briefing(seat) else { break };
            if is_heard {
                let briefing = Briefing { seat, observation, is_final, stop: self.stop };
                let contestant = &mut self.contestants[usize::from(side != game.side_of_a)];
                game.lapses[side.index()] = contestant.agent.brief(&briefing).err();
                game.cpu[side.index()] += self.stopwatch.lap().cpu;
            }
        }
        game.goes_on()
    }

    fn begin(&mut self, fixture: &Fixture, game: &mut Game) -> Option<()> {
        for side in Side::BOTH {
            if self.is_heard(game, side) {
                // Seeds go with the side, so that two equal players split every pair.
                let seed = fixture.seed.child(side.index() as u64);
                let contestant = &mut self.contestants[usize::from(side != game.side_of_a)];
                game.lapses[side.index()] = contestant.agent.new_game(side, seed, self.stop).err();
            }
        }
        self.stopwatch.lap();
        game.goes_on()
    }

    fn play_out(&mut self, game: &mut Game) -> Option<()> {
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
                        game.course = mix(game.course, action.0.into());
                        self.actions.push(action);
                    }
                    Err(forfeit) => game.lapses[seat.side().index()] = Some(forfeit),
                }
            }
            game.goes_on()?;
            game.referee.apply(&self.actions);
        }
    }

    #[inline]
    fn ask(&mut self, game: &mut Game, seat: Seat) -> Result<Action, Forfeit> {
        let (side, observation) = (seat.side(), game.referee.observe(seat));
        let notes = Cell::new(None);
        let (action, time) = if let Some(action) = observation.automatic_action() {
            (action, Duration::ZERO)
        } else {
            let keep = |latest: Notes| notes.set(Some(latest));
            let turn = Turn {
                seat,
                observation,
                limit: &game.accounts[side.index()].limit,
                opponents_limit: &game.accounts[side.other().index()].limit,
                stop: self.stop,
                on_notes: (self.detail == Detail::Notes).then_some(&keep),
            };
            let agent = &mut self.contestants[usize::from(side != game.side_of_a)].agent;
            let answer = agent.act(&turn);
            let lap = self.stopwatch.lap();
            game.cpu[side.index()] += lap.cpu;
            let action = answer?;
            let time = agent.time_charged().unwrap_or(lap.charged);
            game.accounts[side.index()].charge(time, self.margin).map_err(|lacking| {
                Reason::Time.because(format!("overran its clock by {lacking:.1?}"))
            })?;
            (action, time)
        };
        if self.detail >= Detail::Moves {
            let name = observation.action_name(action);
            game.moves.push(PlayedMove { seat, name, time, notes: notes.take() });
        }
        Ok(action)
    }
}
