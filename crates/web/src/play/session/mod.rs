//! One game between a person and a player.

mod players;

use std::sync::Arc;

use serde_json::{Value, json};
use tetrarch_core::{
    Action, Error, Forfeit, Limit, Reason, RecordedMove, Result, Seat, Side, Staged, StopSignal,
};
use tetrarch_protocol::RunningPlayer;

use super::clocks::Clocks;
use super::terms::SessionSettings;
use crate::AppState;
use crate::adapter::GameAdapter;
use crate::replay::{self, Conclusion, GameReplay};

struct PlayedTurn {
    moves: Vec<RecordedMove>,
    /// Whether the person had a choice in it.
    was_chosen: bool,
    clocks_before: Option<Clocks>,
}

/// Arrays hold the first side, then the second.
pub(crate) struct PlaySession {
    pub(super) adapter: Arc<dyn GameAdapter>,
    terms: SessionSettings,
    rules: String,
    setup: String,
    person: Seat,
    /// The person's own gives hints, and plays any other seat of that side.
    running_players: [RunningPlayer; 2],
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

impl PlaySession {
    pub(super) fn new(
        app: &AppState,
        mut terms: SessionSettings,
        stop: &StopSignal,
    ) -> Result<Self> {
        let adapter = app.adapter(&terms.game)?;
        let (configured, setup) = terms.configured(&*adapter)?;
        let rules = configured.rulebook.rules().to_owned();
        let person = Seat(terms.is_second.into());
        let mut conditions = app.modest_conditions();
        conditions.default_limit = Limit::Time(adapter.profile().thinking);
        let start = |name: &str| {
            let entry = app.player(&*adapter, name)?;
            entry.check_setup(&*configured.rulebook.parse_setup(&setup)?)?;
            entry.start(&*configured.rulebook, None, &conditions, stop)
        };
        let mut running_players = [start("best")?, start(&terms.opponent)?];
        running_players.swap(0, person.side().index());
        let clocks = terms.clock.map(Clocks::new).transpose()?;
        let moves = std::mem::take(&mut terms.moves);
        let stage = adapter.stage(&rules, &setup, terms.referee_seed())?;
        let mut session = Self {
            adapter,
            terms,
            rules,
            setup,
            person,
            running_players,
            stage,
            turns: Vec::new(),
            answers: Default::default(),
            advice: None,
            clocks,
            forfeit: None,
            log: Default::default(),
            is_in_step: false,
            clocks_before: clocks,
        };
        session.take_up(moves).map(|()| session)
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
                Some(Conclusion::by_forfeit(self.adapter.profile(), *loser, forfeit))
            }
            None => Conclusion::by_rules(self.adapter.profile(), &*self.stage),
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
            self.forfeit = None;
            self.is_in_step = false;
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
        self.advice = None;
        self.clocks_before = self.clocks;
    }

    /// The game from its start.
    fn fresh_script(&self) -> Result<GameReplay> {
        let stage = self.adapter.stage(&self.rules, &self.setup, self.terms.referee_seed())?;
        let moves = self.turns.iter().flat_map(|turn| turn.moves.iter().cloned());
        Ok(GameReplay::new(stage, &self.rules, moves.collect()))
    }

    /// All that the person may know.
    fn state(&mut self) -> Value {
        let adapter = Arc::clone(&self.adapter);
        let conclusion = self.conclusion();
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
            "moves": (!adapter.profile().has_teams).then(|| Vec::from_iter(moves)),
            "line": replay::line(adapter.profile(), &mut *self.stage, &self.rules),
            "can_undo": self.turns.iter().any(|turn| turn.was_chosen),
            "clocks": self.clocks.map(Clocks::to_json),
            "winner": conclusion.as_ref().and_then(|it| it.outcome.winner).map(Side::index),
            "ending": conclusion.map(|conclusion| conclusion.text),
        })
    }

    /// The whole game, with nothing hidden, once it is over.
    pub(super) fn script(&self) -> Result<GameReplay> {
        let conclusion =
            self.conclusion().ok_or_else(|| Error::input("that game is not over yet"))?;
        let mut script = self.fresh_script()?;
        let other = self.person.side().other().index();
        script.players = ["you".into(), "you".into()];
        (script.players[other], script.logs[other]) =
            (self.terms.opponent.clone(), self.log.clone());
        script.conclusion = Some(conclusion);
        Ok(script)
    }
}
