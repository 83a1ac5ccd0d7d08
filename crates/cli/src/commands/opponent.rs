//! One player of any kind, asked for moves outside a match.

use std::cell::Cell;

use tetrarch_core::{
    Action, Alternating, Briefing, Error, Forfeit, Game, History, Limit, Notes, Observation,
    Reason, Result, Rulebook, Seat, Seed, Side, Turn,
};
use tetrarch_protocol::{Conditions, Entry, RunningPlayer};
use tetrarch_report::sanitize;

use crate::console::{self, Console};
use crate::printing::last_lines;

pub(crate) struct Opponent<'a> {
    entry: &'a Entry,
    running: RunningPlayer,
    console: &'a Console,
}

impl<'a> Opponent<'a> {
    /// Starts the player, for a game that is as far on as `game`.
    pub fn start<G: Game>(
        entry: &'a Entry,
        rulebook: Alternating<G>,
        game: &History<G>,
        limit: Limit,
        conditions: &Conditions,
        console: &'a Console,
    ) -> Result<Self> {
        if let Some(Ok(setup)) = game.unusual_start().map(|start| rulebook.parse_setup(&start)) {
            entry.check_setup(&*setup)?;
        }
        Self::seat(entry, &rulebook, Some(limit), conditions, console)
    }

    pub fn seat(
        entry: &'a Entry,
        rulebook: &dyn Rulebook,
        limit: Option<Limit>,
        conditions: &Conditions,
        console: &'a Console,
    ) -> Result<Self> {
        let running = entry.start(rulebook, limit, conditions, console.stop())?;
        running
            .notices
            .iter()
            .for_each(|notice| console::note(format_args!("note: {}", sanitize(notice))));
        Ok(Self { entry, running, console })
    }

    pub fn new_game(&mut self, side: Side, seed: Seed) -> Result<()> {
        let ready = self.running.agent.new_game(side, seed, self.console.stop());
        ready.map_err(|forfeit| self.failure(&forfeit))
    }

    pub fn brief(&mut self, seat: Seat, observation: &dyn Observation) -> Result<()> {
        let briefing = Briefing { seat, observation, is_final: false, stop: self.console.stop() };
        self.running.agent.brief(&briefing).map_err(|forfeit| self.failure(&forfeit))
    }

    /// Its move and notes in a game that is not over. `None` if it resigns, or after Ctrl-C.
    pub fn choose<G: Game>(&mut self, game: &History<G>) -> Result<Option<(G::Move, Notes)>> {
        let answer = self.act(Seat(game.mover().index() as u8), game)?;
        Ok(answer.map(|(action, notes)| (game.legal_moves()[usize::from(action.0)], notes)))
    }

    /// The same in a game of any shape.
    pub fn act(
        &mut self,
        seat: Seat,
        observation: &dyn Observation,
    ) -> Result<Option<(Action, Notes)>> {
        let notes = Cell::new(Notes::new());
        let limit = &self.running.limit;
        let turn = Turn {
            seat,
            observation,
            limit,
            opponents_limit: limit,
            stop: self.console.stop(),
            on_notes: Some(&|latest| notes.set(latest)),
        };
        let automatic = turn.observation.automatic_action();
        match automatic.map_or_else(|| self.running.agent.act(&turn), Ok) {
            _ if self.console.was_interrupted() => Ok(None),
            Ok(action) => Ok(Some((action, notes.take()))),
            Err(forfeit) if forfeit.reason == Reason::Resigned => Ok(None),
            Err(forfeit) => Err(self.failure(&forfeit)),
        }
    }

    fn failure(&mut self, forfeit: &Forfeit) -> Error {
        last_lines(&self.running.agent.end_game(None).errors).for_each(console::note);
        Error::Failure(sanitize(&format!("{} {}", self.entry, forfeit.detail)))
    }
}
