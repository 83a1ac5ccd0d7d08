//! One game between a person and a player.

use std::cell::Cell;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};
use tetrarch_arena::Contestant;
use tetrarch_core::{
    Action, Briefing, Error, Forfeit, Limit, Notes, Reason, RecordedMove, Result, Seat, Seed, Side,
    Staged, StopSignal, Turn,
};

use super::clocks::Clocks;
use crate::Hall;
use crate::call::Call;
use crate::script::{self, Conclusion, Script};
use crate::venue::{Ground, Venue};

/// On a clock, a player takes at most this share of what it has left.
const MOVES_TO_PLAN_FOR: u32 = 25;

#[derive(Deserialize)]
pub(super) struct Terms {
    pub game: String,
    rules: Option<String>,
    board: Option<String>,
    /// Whether to start from a random balanced opening.
    opening: bool,
    is_second: bool,
    opponent: String,
    /// Seconds for the game, and for each move.
    clock: Option<[u64; 2]>,
    seed: u64,
    /// What has been played, if the game is taken up again after the server has lost it.
    #[serde(default)]
    moves: Vec<String>,
}

impl Terms {
    /// The game, and the text of its set-up.
    pub fn ground(&self, venue: &dyn Venue) -> Result<(Ground, String)> {
        let ground = venue.ground(self.rules.as_deref(), self.board.as_deref())?;
        let setup = ground.setup(self.opening, Seed(self.seed).child(3))?.text().to_owned();
        Ok((ground, setup))
    }

    pub fn referee_seed(&self) -> Seed {
        Seed(self.seed).child(2)
    }
}

struct PlayedTurn {
    moves: Vec<RecordedMove>,
    /// Whether the person had a choice in it.
    was_chosen: bool,
    clocks_before: Option<Clocks>,
}

/// Arrays hold the first side, then the second.
pub(crate) struct Sitting {
    pub(super) venue: Arc<dyn Venue>,
    terms: Terms,
    rules: String,
    setup: String,
    person: Seat,
    /// The person's own gives hints, and plays any other seat of that side.
    contestants: [Contestant; 2],
    stage: Box<dyn Staged>,
    /// Whether the stage and the players have followed the turns. An undo or an interruption ends that.
    is_in_step: bool,
    turns: Vec<PlayedTurn>,
    /// What has been chosen in this turn.
    answers: Vec<(Seat, Action, RecordedMove)>,
    advice: Option<(Action, RecordedMove)>,
    clocks: Option<Clocks>,
    clocks_before: Option<Clocks>,
    forfeit: Option<(Side, Forfeit)>,
    log: String,
}

impl Sitting {
    pub(super) fn new(hall: &Hall, mut terms: Terms, stop: &StopSignal) -> Result<Self> {
        let venue = hall.venue(&terms.game)?;
        let (ground, setup) = terms.ground(&*venue)?;
        let (rules, person) = (ground.rulebook.rules().to_owned(), Seat(terms.is_second.into()));
        let mut conditions = hall.modest_conditions();
        conditions.default_limit = Limit::Time(venue.profile().thinking);
        let start = |name: &str| {
            let entry = hall.player(&*venue, name)?;
            entry.check_setup(&*ground.rulebook.parse_setup(&setup)?)?;
            entry.start(&*ground.rulebook, None, &conditions, stop)
        };
        let mut contestants = [start("best")?, start(&terms.opponent)?];
        contestants.swap(0, person.side().index());
        let (clocks, moves) =
            (terms.clock.map(Clocks::new).transpose()?, std::mem::take(&mut terms.moves));
        let stage = venue.stage(&rules, &setup, terms.referee_seed())?;
        let (turns, answers, advice, forfeit, log) = Default::default();
        let mut sitting = Self {
            venue,
            terms,
            rules,
            setup,
            person,
            contestants,
            stage,
            turns,
            answers,
            advice,
            clocks,
            forfeit,
            log,
            is_in_step: false,
            clocks_before: clocks,
        };
        sitting.take_up(moves).map(|()| sitting)
    }

    fn take_up(&mut self, names: Vec<String>) -> Result<()> {
        for name in names {
            let seats = self.stage.seats_to_act();
            let &seat = seats
                .get(self.answers.len())
                .ok_or_else(|| Error::input("the game is already over"))?;
            let action = self.stage.observe(seat).parse_action(&name)?;
            self.answers.push((seat, action, RecordedMove { seat: Some(seat), name, notes: None }));
            if self.answers.len() == seats.len() {
                self.apply();
            }
        }
        self.answers.clear();
        Ok(())
    }

    pub(super) fn turn(&self) -> usize {
        self.turns.len()
    }

    fn conclusion(&self) -> Option<Conclusion> {
        match &self.forfeit {
            Some((loser, forfeit)) => {
                Some(Conclusion::by_forfeit(self.venue.profile(), *loser, forfeit))
            }
            None => Conclusion::by_rules(self.venue.profile(), &*self.stage),
        }
    }

    /// The next seat to choose. In a simultaneous turn the person is last, and so never waits after a key.
    fn next_seat(&self) -> Option<Seat> {
        let is_open =
            |seat: &Seat| self.forfeit.is_none() && self.answers.iter().all(|it| it.0 != *seat);
        self.stage
            .seats_to_act()
            .iter()
            .copied()
            .filter(is_open)
            .min_by_key(|&seat| seat == self.person)
    }

    fn awaits_person(&mut self) -> bool {
        self.is_in_step
            && self.next_seat() == Some(self.person)
            && self.stage.observe(self.person).automatic_action().is_none()
    }

    fn run_clock(&mut self, side: Option<Side>) {
        self.clocks.iter_mut().for_each(|clocks| clocks.run(side));
    }

    fn lose(&mut self, side: Side, forfeit: Forfeit) {
        if self.conclusion().is_none() {
            self.forfeit = Some((side, forfeit));
        }
    }

    pub(super) fn check_clock(&mut self) {
        let is_out = |side: &Side| self.clocks.is_some_and(|clocks| clocks.left(*side).is_zero());
        if let Some(side) = Side::BOTH.into_iter().find(is_out) {
            self.lose(side, Reason::Time.because("ran out of time"));
        }
    }

    pub(super) fn resign(&mut self) {
        self.lose(self.person.side(), Reason::Resigned.because("resigned"));
    }

    /// Goes back to the person's last choice.
    pub(super) fn undo(&mut self) {
        if let Some(last) = self.turns.iter().rposition(|turn| turn.was_chosen) {
            (self.clocks, self.clocks_before) = [self.turns[last].clocks_before; 2].into();
            self.turns.truncate(last);
            (self.forfeit, self.is_in_step) = (None, false);
        }
    }

    pub(super) fn choose(&mut self, name: &str) -> Result<()> {
        if !self.awaits_person() {
            return Ok(());
        }
        let observation = self.stage.observe(self.person);
        let action = observation.parse_action(name)?;
        if usize::from(action.0) >= observation.action_count() {
            return Err(Error::input("that is no action"));
        }
        let step = RecordedMove {
            seat: Some(self.person),
            name: observation.action_name(action),
            notes: None,
        };
        self.answer(self.person, action, step);
        Ok(())
    }

    pub(super) fn hint(&mut self, stop: &StopSignal) -> Result<Value> {
        if !self.awaits_person() {
            return Ok(Value::Null);
        } else if self.advice.is_none() {
            self.advice = self.ask(self.person, stop).ok().filter(|_| !stop.is_raised());
        }
        Ok(json!(
            self.advice.as_ref().map(|(_, step)| json!({ "name": step.name, "notes": step.notes }))
        ))
    }

    fn answer(&mut self, seat: Seat, action: Action, step: RecordedMove) {
        self.clocks.iter_mut().for_each(|clocks| clocks.press(seat.side()));
        self.answers.push((seat, action, step));
        self.check_clock();
        if self.forfeit.is_none() && self.next_seat().is_none() {
            self.apply();
        }
    }

    fn apply(&mut self) {
        let mut answers = std::mem::take(&mut self.answers);
        answers.sort_by_key(|(seat, ..)| seat.0);
        let was_chosen = answers.iter().any(|it| it.0 == self.person)
            && self.stage.observe(self.person).automatic_action().is_none();
        let (actions, moves): (Vec<_>, _) = answers.into_iter().map(|it| (it.1, it.2)).unzip();
        self.stage.apply(&actions);
        self.turns.push(PlayedTurn { moves, was_chosen, clocks_before: self.clocks_before });
        (self.advice, self.clocks_before) = (None, self.clocks);
    }

    fn ask(&mut self, seat: Seat, stop: &StopSignal) -> Result<(Action, RecordedMove), Forfeit> {
        let (observation, notes) = (self.stage.observe(seat), Cell::new(None));
        let Contestant { agent, limit, .. } = &mut self.contestants[seat.side().index()];
        let limit = &match (*limit, self.clocks) {
            (Limit::Time(usual), Some(clocks)) => {
                Limit::Time(usual.min(clocks.left(seat.side()) / MOVES_TO_PLAN_FOR))
            }
            (limit, _) => limit,
        };
        let keep = |latest: Notes| notes.set(Some(latest));
        let turn =
            Turn { seat, observation, limit, opponents_limit: limit, stop, on_notes: Some(&keep) };
        let action = observation.automatic_action().map_or_else(|| agent.act(&turn), Ok)?;
        Ok((
            action,
            RecordedMove {
                seat: Some(seat),
                name: observation.action_name(action),
                notes: notes.take(),
            },
        ))
    }

    /// The game from its start.
    fn fresh_script(&self) -> Result<Script> {
        let stage = self.venue.stage(&self.rules, &self.setup, self.terms.referee_seed())?;
        let moves = self.turns.iter().flat_map(|turn| turn.moves.iter().cloned());
        Ok(Script::new(stage, &self.rules, moves.collect()))
    }

    /// Starts the players on a new game, which then jumps to the present turn.
    fn bring_in_step(&mut self, stop: &StopSignal) -> Result<()> {
        let mut script = self.fresh_script()?;
        let seed = Seed(self.terms.seed);
        let mut forfeit = None;
        for (side, Contestant { agent, .. }) in Side::BOTH.into_iter().zip(&mut self.contestants) {
            let mut ready = agent.new_game(side, seed.child(side.index() as u64), stop);
            for seat in (0..=u8::MAX).map(Seat).filter(|seat| seat.side() == side) {
                let Some(observation) = script.stage.briefing(seat) else { break };
                ready = ready.and_then(|()| {
                    agent.brief(&Briefing { seat, observation, is_final: false, stop })
                });
            }
            forfeit = forfeit.or(ready.err().map(|forfeit| (side, forfeit)));
        }
        script.perform(self.venue.profile(), |_, _| Ok(true))?;
        (self.stage, self.answers, self.advice) = (script.stage, Vec::new(), None);
        self.is_in_step = !stop.is_raised();
        if let Some((side, forfeit)) = forfeit.filter(|_| self.is_in_step) {
            self.lose(side, forfeit);
        }
        Ok(())
    }

    /// Lets the players move until the person must, and shows each turn.
    pub(super) fn advance(&mut self, call: &Call) -> Result<()> {
        if !self.is_in_step {
            self.bring_in_step(&call.stop)?;
        }
        while let Some(seat) = self.next_seat().filter(|_| !call.stop.is_raised()) {
            if self.awaits_person() {
                // A team is asked on the person's turn too, so that it misses nothing.
                if self.venue.profile().has_teams {
                    self.hint(&call.stop)?;
                }
                self.run_clock(Some(seat.side()));
                call.update(&self.state());
                return Ok(());
            }
            self.run_clock(Some(seat.side()));
            call.update(&self.state());
            match self.ask(seat, &call.stop) {
                _ if call.stop.is_raised() => self.is_in_step = false,
                Ok((action, step)) => self.answer(seat, action, step),
                Err(forfeit) => self.lose(seat.side(), forfeit),
            }
        }
        self.run_clock(None);
        if let Some(conclusion) = self.conclusion() {
            let opponent = &mut self.contestants[self.person.side().other().index()].agent;
            let aftermath = opponent.end_game(conclusion.outcome.winner);
            self.log += &[aftermath.chatter, aftermath.errors].concat();
            call.update(&self.state());
        }
        Ok(())
    }

    /// All that the person may know.
    fn state(&mut self) -> Value {
        let (venue, conclusion) = (Arc::clone(&self.venue), self.conclusion());
        let legal = self.awaits_person().then(|| {
            let observation = self.stage.observe(self.person);
            Vec::from_iter(
                (0..observation.action_count() as u16)
                    .map(|it| observation.action_name(Action(it))),
            )
        });
        let moves = self.turns.iter().flat_map(|turn| &turn.moves).map(|step| &step.name);
        json!({
            "turn": self.turn(),
            "scenery": self.stage.scenery(),
            "scene": self.stage.scene(conclusion.is_none().then_some(self.person.side())),
            "legal": legal,
            "moves": (!venue.profile().has_teams).then(|| Vec::from_iter(moves)),
            "line": script::line(venue.profile(), &mut *self.stage, &self.rules),
            "can_undo": self.turns.iter().any(|turn| turn.was_chosen),
            "clocks": self.clocks.map(Clocks::to_json),
            "winner": conclusion.as_ref().and_then(|it| it.outcome.winner).map(Side::index),
            "ending": conclusion.map(|conclusion| conclusion.text),
        })
    }

    /// The whole game, with nothing hidden, once it is over.
    pub(super) fn script(&self) -> Result<Script> {
        let conclusion =
            self.conclusion().ok_or_else(|| Error::input("that game is not over yet"))?;
        let (mut script, other) = (self.fresh_script()?, self.person.side().other().index());
        script.players = ["you".into(), "you".into()];
        (script.players[other], script.logs[other]) =
            (self.terms.opponent.clone(), self.log.clone());
        script.conclusion = Some(conclusion);
        Ok(script)
    }
}
