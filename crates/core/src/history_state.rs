//! A [`History`] as a referee, as what its players observe, and as a state to draw.

use std::any::Any;

use serde::Serialize;
use serde_json::Value;

use crate::{
    Action, BySide, Cell, Drawing, Game, GameState, History, Notes, Observation, OpenGame, Outcome,
    PlayedMove, Referee, Result, Seat, Side, opening_of, to_json,
};

#[derive(Serialize)]
struct BoardObservation {
    position: String,
    start: String,
    moves: Vec<String>,
}

#[derive(Serialize)]
struct GridLayout {
    ranks: Vec<u8>,
}

#[derive(Serialize)]
struct GridFrame {
    rows: Vec<String>,
    mover: usize,
    legal: Vec<String>,
    last: Option<String>,
    counts: [i32; 2],
    position: String,
    opening: Option<&'static str>,
}

impl<G: Game> Referee for History<G> {
    fn seats_to_act(&self) -> &'static [Seat] {
        let count =
            usize::from(!self.legal_moves().is_empty() && self.moves().len() < self.move_cap());
        &[Seat(0), Seat(1)][self.mover().index()..][..count]
    }

    fn observe(&mut self, _: Seat) -> &dyn Observation {
        self
    }

    fn apply(&mut self, actions: &[Action]) {
        self.play(self.legal_moves()[usize::from(actions[0].0)]);
    }

    fn outcome(&self) -> Option<Outcome> {
        G::outcome(self.position())
            .or((self.moves().len() >= self.move_cap()).then_some(Outcome::DRAW))
    }

    fn position(&self) -> String {
        self.position().to_string()
    }
}

pub(crate) fn action_of<G: Game>(history: &History<G>, step: G::Move) -> Option<Action> {
    history.legal_moves().iter().position(|&legal| legal == step).map(|index| Action(index as u16))
}

impl<G: Game> Observation for History<G> {
    fn action_count(&self) -> usize {
        self.legal_moves().len()
    }

    fn action_name(&self, action: Action) -> String {
        self.legal_moves()[usize::from(action.0)].to_string()
    }

    fn parse_action(&self, text: &str) -> Result<Action> {
        let step = G::parse_legal_move(self.position(), text)?;
        Ok(action_of(self, step).expect("a legal move is in the list"))
    }

    fn automatic_action(&self) -> Option<Action> {
        self.must_pass().then_some(Action(0))
    }

    fn to_json(&self) -> Value {
        to_json(&BoardObservation {
            position: self.position().to_string(),
            start: self.start().to_string(),
            moves: self.moves().iter().map(ToString::to_string).collect(),
        })
    }

    fn open_game(&self) -> Option<OpenGame> {
        let moves = self.moves().iter().enumerate();
        Some(OpenGame {
            start: self.unusual_start(),
            moves: moves.map(|(ply, step)| (self.mover_at(ply), step.to_string())).collect(),
            position: self.position().to_string(),
        })
    }
}

impl<G: Game> History<G> {
    /// The game behind a state, which must be one of `G`.
    pub fn of_state(state: &dyn GameState) -> &Self {
        (state as &dyn Any).downcast_ref().expect("one game made both")
    }

    /// The moves from the one numbered `ply` on, as a record has them.
    pub fn played_moves(&self, ply: usize) -> Vec<PlayedMove> {
        let played = |(ply, step): (usize, &G::Move)| {
            PlayedMove::new(Seat::of(self.mover_at(ply)), step.to_string())
        };
        self.moves().iter().enumerate().skip(ply).map(played).collect()
    }

    /// The game behind an observation, which must be one of `G`.
    pub fn of(observation: &dyn Observation) -> &Self {
        (observation as &dyn Any).downcast_ref().expect("one rulebook made both")
    }
}

impl<G: Game> GameState for History<G> {
    fn duplicate(&self) -> Box<dyn GameState> {
        Box::new(self.clone())
    }

    fn drawing(&self, _: Option<Side>, _: Option<(Seat, &Notes)>) -> Drawing {
        Drawing::Board {
            diagram: G::diagram(self.position(), self.last_move()),
            counts: BySide(G::standing(self.position())),
            last_move: self.last_move().map(|step| step.to_string()),
            opening: self.opening(),
        }
    }

    fn opening(&self) -> Option<&'static str> {
        opening_of::<G>(self.start(), self.moves())
    }

    fn mover(&self) -> Side {
        History::mover(self)
    }

    fn layout(&self) -> Value {
        let rows = G::diagram(self.position(), None).rows;
        to_json(&GridLayout { ranks: rows.iter().map(|(number, _)| *number).collect() })
    }

    fn frame(&self, _: Option<Side>) -> Value {
        let mark = |cell: &Cell| cell.piece.map_or('.', |side| ['0', '1'][side.index()]);
        let rows = G::diagram(self.position(), None).rows;
        to_json(&GridFrame {
            rows: rows.iter().map(|(_, cells)| cells.iter().map(mark).collect()).collect(),
            mover: self.mover().index(),
            legal: self.action_names(),
            last: self.last_move().map(|step| step.to_string()),
            counts: G::standing(self.position()),
            position: self.position().to_string(),
            opening: self.opening(),
        })
    }

    fn manner_of_ending(&self) -> String {
        match G::outcome(self.position()) {
            Some(_) => G::manner_of_ending(self.position()),
            None => "at the move cap".to_owned(),
        }
    }

    fn play_text(&mut self, text: &str) -> Result<Vec<PlayedMove>> {
        let before = self.moves().len();
        let (_, moves) = G::play_moves(self.position(), text)?;
        moves.into_iter().for_each(|step| self.play(step));
        Ok(self.played_moves(before))
    }

    fn history(&self) -> Option<(Box<dyn GameState>, Vec<PlayedMove>)> {
        let mut start = self.clone();
        start.truncate(0);
        Some((Box::new(start), self.played_moves(0)))
    }

    fn transcript(&self) -> Option<String> {
        Some(G::transcript(self.moves()))
    }

    fn remove_move_cap(&mut self) {
        self.is_capped = false;
    }
}
