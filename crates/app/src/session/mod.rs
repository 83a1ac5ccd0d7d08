//! One game between a person and a player, with hints, clocks and undo.

mod clocks;

use std::sync::Arc;
use std::time::Duration;

pub use clocks::Clocks;
use tetrarch_core::{
    Action, BySide, Error, Forfeit, GameRecord, GameResult, GameState, Limit, PlayedMove,
    PlayerLog, Reason, Result, Seat, Seed, Side, StopSignal,
};
use tetrarch_protocol::RunningPlayer;

use crate::entry::GameEntry;
use crate::players;

/// On a clock, a player takes at most this share of what it has left.
const MOVES_TO_PLAN_FOR: u32 = 25;

/// What a [`Session`] starts from.
pub struct SessionSettings {
    /// The game before the session's moves.
    pub start: Box<dyn GameState>,
    /// The person's seat. With none, the person only watches.
    pub person: Option<Seat>,
    /// That of the person's side gives hints, and plays any other seat of that side.
    pub players: BySide<RunningPlayer>,
    /// What the record calls each side's player.
    pub names: BySide<String>,
    /// The clocks, if there are any.
    pub clocks: Option<Clocks>,
    /// Decides the players' random choices.
    pub seed: Seed,
}

/// What a [`Session`] needs next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Waiting {
    /// That the person should [choose](Session::choose).
    Person,
    /// That [the player should move](Session::move_player) for this seat.
    Player(Seat),
    /// Nothing, since the game is over.
    Over,
    /// Nothing, since it was told to stop. It can go on later.
    Stopped,
}

struct SessionTurn {
    actions: Vec<Action>,
    moves: Vec<PlayedMove>,
    /// Whether the person had a choice in it.
    was_chosen: bool,
    clocks_before: Option<Clocks>,
}

/// A game in progress. A front end calls [`next`](Self::next), and does what that asks for.
pub struct Session {
    game: GameEntry,
    start: Arc<dyn GameState>,
    state: Box<dyn GameState>,
    person: Option<Seat>,
    players: BySide<RunningPlayer>,
    names: BySide<String>,
    seed: Seed,
    turns: Vec<SessionTurn>,
    /// What has been chosen in this turn.
    chosen: Vec<(Action, PlayedMove)>,
    hint: Option<PlayedMove>,
    clocks: Option<Clocks>,
    clocks_before: Option<Clocks>,
    forfeit: Option<(Side, Forfeit)>,
    logs: BySide<PlayerLog>,
    /// Whether the players have followed the turns. An undo or an interruption ends that.
    are_players_ready: bool,
    have_players_heard_result: bool,
}

impl Session {
    /// The players are told of the game at the first [`next`](Self::next).
    pub fn new(game: &GameEntry, settings: SessionSettings) -> Self {
        let SessionSettings { start, person, players, names, clocks, seed } = settings;
        Self {
            game: game.clone(),
            state: start.duplicate(),
            start: start.into(),
            person,
            players,
            names,
            seed,
            turns: Vec::new(),
            chosen: Vec::new(),
            hint: None,
            clocks,
            clocks_before: clocks,
            forfeit: None,
            logs: BySide::default(),
            are_players_ready: false,
            have_players_heard_result: false,
        }
    }

    /// Plays the actions of an earlier session, which can then be taken back as this one's can.
    pub fn resume(&mut self, names: impl IntoIterator<Item = String>) -> Result<()> {
        for name in names {
            let seats = self.state.seats_to_act();
            let &seat = seats
                .get(self.chosen.len())
                .ok_or_else(|| Error::input("the game is already over"))?;
            let action = self.state.observe(seat).parse_action(&name)?;
            self.chosen.push((action, PlayedMove::new(seat, name)));
            if self.chosen.len() == seats.len() {
                self.end_turn();
            }
        }
        self.chosen.clear();
        Ok(())
    }

    /// Sets the clocks of a resumed game to the times `left`, with the earlier session's
    /// [`clock_history`](Self::clock_history).
    pub fn resume_clocks(&mut self, left: BySide<Duration>, history: &[BySide<Duration>]) {
        let Some(clocks) = self.clocks else { return };
        let before = |turn: usize| Some(clocks.set_to(*history.get(turn).unwrap_or(&left)));
        for (index, turn) in self.turns.iter_mut().enumerate() {
            turn.clocks_before = before(index);
        }
        self.clocks_before = before(self.turns.len());
        self.clocks = Some(clocks.set_to(left));
    }

    /// What the clocks showed as each turn began, this one included. An undo goes back to that.
    pub fn clock_history(&self) -> Vec<BySide<Duration>> {
        let all = self.turns.iter().map(|turn| turn.clocks_before).chain([self.clocks_before]);
        all.flatten().map(|clocks| BySide::from_fn(|side| clocks.left(side))).collect()
    }

    /// The side that has given the game away, and how.
    pub fn forfeit(&self) -> Option<&(Side, Forfeit)> {
        self.forfeit.as_ref()
    }

    /// Its game.
    pub fn game(&self) -> &GameEntry {
        &self.game
    }

    /// The game now, with nothing hidden.
    pub fn state(&self) -> &dyn GameState {
        &*self.state
    }

    /// The person's seat, unless the person only watches.
    pub fn person(&self) -> Option<Seat> {
        self.person
    }

    /// What its record calls each side's player.
    pub fn names(&self) -> BySide<&str> {
        BySide::from_fn(|side| self.names[side].as_str())
    }

    /// The side whose view the person may see. With none, nothing is hidden.
    pub fn viewer(&self) -> Option<Side> {
        self.person.filter(|_| !self.result().is_finished()).map(Seat::side)
    }

    /// The turns so far.
    pub fn turns(&self) -> usize {
        self.turns.len()
    }

    /// Their actions.
    pub fn moves(&self) -> impl DoubleEndedIterator<Item = &PlayedMove> {
        self.turns.iter().flat_map(|turn| &turn.moves)
    }

    /// The clocks, if it has any.
    pub fn clocks(&self) -> Option<Clocks> {
        self.clocks
    }

    /// Its result so far.
    pub fn result(&self) -> GameResult {
        match (&self.forfeit, self.state.outcome()) {
            (Some((loser, forfeit)), _) => GameResult::by_forfeit(*loser, forfeit.clone()),
            (None, Some(outcome)) => GameResult::by_rules(outcome, self.state.manner_of_ending()),
            (None, None) => GameResult::unfinished(),
        }
    }

    /// The game so far, with nothing hidden. It has the players' logs once it is over.
    pub fn record(&self) -> GameRecord {
        let rules = self.game.rulebook().rules();
        let mut record =
            GameRecord::new(Arc::clone(&self.start), rules, self.moves().cloned().collect());
        record.result = self.result();
        record.details.players = self.names.clone();
        record.logs = self.logs.clone();
        record
    }

    /// The next seat to choose. In a simultaneous turn the person is last, and so never waits after a key.
    fn next_seat(&self) -> Option<Seat> {
        let is_open = |seat: &Seat| self.chosen.iter().all(|(_, played)| played.seat != *seat);
        let seats = self.state.seats_to_act().iter().copied().filter(is_open);
        seats.min_by_key(|&seat| Some(seat) == self.person).filter(|_| self.forfeit.is_none())
    }

    /// The person's seat, if the person has a choice to make now.
    fn awaited_person(&mut self) -> Option<Seat> {
        let seat =
            self.next_seat().filter(|&seat| self.are_players_ready && Some(seat) == self.person)?;
        self.state.observe(seat).automatic_action().is_none().then_some(seat)
    }

    /// The actions from which the person is to choose now, if any.
    pub fn choices(&mut self) -> Option<Vec<String>> {
        self.awaited_person().map(|seat| self.state.observe(seat).action_names())
    }

    /// Says who is to move, and lets that side's clock run.
    pub fn next(&mut self, stop: &StopSignal) -> Waiting {
        if !self.are_players_ready {
            self.ready_players(stop);
        }
        let seat = self.next_seat().filter(|_| !stop.is_raised());
        let is_persons_choice = self.awaited_person().is_some();
        // A team is asked on the person's turn too, so that it misses nothing.
        if is_persons_choice && self.game.profile().has_teams {
            self.hint(stop);
        }
        if let Some(clocks) = &mut self.clocks {
            clocks.run(seat.map(Seat::side));
        }
        match seat {
            Some(_) if is_persons_choice => Waiting::Person,
            Some(seat) => Waiting::Player(seat),
            None if self.result().is_finished() => {
                self.tell_result(stop);
                Waiting::Over
            }
            None => Waiting::Stopped,
        }
    }

    /// Starts the players on a new game, which then jumps to the present turn.
    fn ready_players(&mut self, stop: &StopSignal) {
        self.chosen.clear();
        self.hint = None;
        self.have_players_heard_result = false;
        for side in Side::BOTH {
            let agent = &mut *self.players[side].agent;
            let ready = players::new_game(agent, side, &*self.start, self.seed.of_side(side), stop);
            if let Some(forfeit) = ready.err().filter(|_| !stop.is_raised()) {
                self.lose(side, forfeit);
            }
        }
        self.are_players_ready = !stop.is_raised();
    }

    fn tell_result(&mut self, stop: &StopSignal) {
        if std::mem::replace(&mut self.have_players_heard_result, true) {
            return;
        }
        let winner = self.result().winner;
        for side in Side::BOTH {
            let agent = &mut *self.players[side].agent;
            if self.forfeit.is_none() {
                // The game is decided, whatever a player does now.
                players::brief(agent, side, &mut *self.state, true, stop).ok();
            }
            let log = agent.end_game(winner);
            self.logs[side].stdout += &log.stdout;
            self.logs[side].errors += &log.errors;
        }
    }

    fn ask(&mut self, seat: Seat, stop: &StopSignal) -> Result<(Action, PlayedMove), Forfeit> {
        let player = &mut self.players[seat.side()];
        let limit = match (player.limit, self.clocks) {
            (Limit::Time(usual), Some(clocks)) => {
                Limit::Time(usual.min(clocks.left(seat.side()) / MOVES_TO_PLAN_FOR))
            }
            (limit, _) => limit,
        };
        players::ask_unless_forced(&mut *player.agent, seat, self.state.observe(seat), limit, stop)
    }

    /// Lets the player move for the seat that [`next`](Self::next) named.
    pub fn move_player(&mut self, seat: Seat, stop: &StopSignal) {
        match self.ask(seat, stop) {
            _ if stop.is_raised() => self.are_players_ready = false,
            Ok((action, played)) => self.take(action, played),
            Err(forfeit) => self.lose(seat.side(), forfeit),
        }
    }

    /// What the person's own player would do, if the person is to choose.
    pub fn hint(&mut self, stop: &StopSignal) -> Option<PlayedMove> {
        let seat = self.awaited_person()?;
        if self.hint.is_none() {
            let answer = self.ask(seat, stop).ok().filter(|_| !stop.is_raised());
            self.hint = answer.map(|(_, played)| played);
        }
        self.hint.clone()
    }

    /// Takes the person's action, if the person is to choose. The error says why it is not legal.
    pub fn choose(&mut self, name: &str) -> Result<()> {
        if let Some(seat) = self.awaited_person() {
            let observation = self.state.observe(seat);
            let action = observation.parse_listed_action(name)?;
            let played = PlayedMove::new(seat, observation.action_name(action));
            self.take(action, played);
        }
        Ok(())
    }

    fn take(&mut self, action: Action, played: PlayedMove) {
        if let Some(clocks) = &mut self.clocks {
            clocks.press(played.seat.side());
        }
        self.chosen.push((action, played));
        self.check_clocks();
        if self.forfeit.is_none() && self.next_seat().is_none() {
            self.end_turn();
        }
    }

    fn end_turn(&mut self) {
        self.chosen.sort_by_key(|(_, played)| played.seat.0);
        let (actions, moves): (Vec<_>, Vec<_>) = self.chosen.drain(..).unzip();
        let person = self.person.filter(|&seat| moves.iter().any(|played| played.seat == seat));
        let was_chosen =
            person.is_some_and(|seat| self.state.observe(seat).automatic_action().is_none());
        self.state.apply(&actions);
        self.turns.push(SessionTurn {
            actions,
            moves,
            was_chosen,
            clocks_before: self.clocks_before,
        });
        self.hint = None;
        self.clocks_before = self.clocks;
    }

    /// Whether the person has made a choice that can be taken back.
    pub fn can_undo(&self) -> bool {
        self.turns.iter().any(|turn| turn.was_chosen)
    }

    /// Goes back to the person's last choice, and returns the move that was made there.
    pub fn undo(&mut self) -> Option<PlayedMove> {
        let last = self.turns.iter().rposition(|turn| turn.was_chosen)?;
        let undone = self.turns.drain(last..).next()?;
        self.clocks = undone.clocks_before;
        self.clocks_before = undone.clocks_before;
        self.state = self.start.duplicate();
        for turn in &self.turns {
            self.state.apply(&turn.actions);
        }
        self.forfeit = None;
        self.are_players_ready = false;
        undone.moves.into_iter().find(|played| Some(played.seat) == self.person)
    }

    /// The person gives up.
    pub fn resign(&mut self) {
        if let Some(seat) = self.person {
            self.lose(seat.side(), Reason::Resigned.because("resigned"));
        }
    }

    /// Ends the game if a side's time has run out.
    pub fn check_clocks(&mut self) {
        let is_out = |side: &Side| self.clocks.is_some_and(|clocks| clocks.left(*side).is_zero());
        if let Some(side) = Side::BOTH.into_iter().find(is_out) {
            self.lose(side, Reason::Time.because("ran out of time"));
        }
    }

    /// Ends the game against a side, unless it is over.
    pub fn lose(&mut self, side: Side, forfeit: Forfeit) {
        if !self.result().is_finished() {
            self.forfeit = Some((side, forfeit));
        }
    }
}
