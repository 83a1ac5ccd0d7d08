//! One game, with all its secrets.

use std::sync::Arc;

use rand::{Rng, RngExt};
use serde_json::{Value, json};
use tetrarch_core::{
    Action, Notes, Observation, Outcome, Picture, Random, Referee, Score, Seat, Seed, Side,
    Spectacle, Staged,
};

use crate::direction::Direction;
use crate::maze::{DeadEnds, Maze};
use crate::rules::{Pieces, Rules, team_of};
use crate::stock::Stock;
use crate::view::{SIGHT, SONAR_NOISE, View, is_seen_by, masked};
use crate::{json, picture};

#[derive(Clone)]
pub(crate) struct Contest {
    pub truth: Pieces,
    /// It holds the only copy of all that is never secret.
    view: View,
    opening: Pieces,
    last_action: Direction,
    noise: Random,
}

impl Contest {
    /// A game whose starter is drawn from the seed.
    pub fn new(maze: Arc<Maze>, rules: Rules, move_limit: u32, seed: Seed) -> Self {
        let starter = seed.child(0).random().random_range(0..2);
        let (pieces, stock) = (Pieces::new(&maze, starter, move_limit), Stock::new(&maze));
        Self::from_state(maze, rules, pieces, stock, seed)
    }

    pub fn from_state(
        maze: Arc<Maze>,
        rules: Rules,
        pieces: Pieces,
        stock: Stock,
        seed: Seed,
    ) -> Self {
        let view = View { maze, rules, agent: 0, pieces, stock, sonar: None, has_last_move: false };
        Self {
            truth: pieces,
            view,
            opening: pieces,
            last_action: Direction::Stop,
            noise: seed.random(),
        }
    }

    /// What the mover sees. Each call takes new sonar readings.
    #[inline(always)]
    pub fn look(&mut self) -> &View {
        let (maze, truth, agent) = (&*self.view.maze, &self.truth, self.truth.mover());
        // The four noises are the leading digits of one random fraction.
        let (mut fraction, mut sonar) = (self.noise.next_u64(), [0; 4]);
        for (reading, pawn) in sonar.iter_mut().zip(&truth.pawns) {
            let product = u128::from(fraction) * (2 * SONAR_NOISE + 1) as u128;
            fraction = product as u64;
            let distance = maze.manhattan(truth.pawns[agent].cell, pawn.cell) as i16;
            *reading = distance + (product >> 64) as i16 - SONAR_NOISE;
        }
        self.view.pieces = masked(maze, truth, team_of(agent));
        (self.view.agent, self.view.sonar) = (agent, Some(sonar));
        &self.view
    }

    /// Everything, as if `agent` saw it.
    pub fn reveal(&mut self, agent: usize) -> &View {
        (self.view.agent, self.view.pieces, self.view.sonar) = (agent, self.truth, None);
        &self.view
    }

    fn seen_by(&self, viewer: Option<Side>) -> Pieces {
        viewer.map_or(self.truth, |side| masked(&self.view.maze, &self.truth, side))
    }

    /// Plays a legal action.
    #[inline(always)]
    pub fn play(&mut self, action: Direction) {
        self.view.stock.forget_changes();
        self.truth.play(&self.view.maze, self.view.rules, &mut self.view.stock, action);
        (self.last_action, self.view.has_last_move) = (action, true);
    }
}

impl Referee for Contest {
    fn seats_to_act(&self) -> &'static [Seat] {
        static SEATS: [[Seat; 1]; 4] = [[Seat(0)], [Seat(1)], [Seat(2)], [Seat(3)]];
        if self.truth.is_over { &[] } else { &SEATS[self.truth.mover()] }
    }

    fn observe(&mut self, _: Seat) -> &dyn Observation {
        self.look()
    }

    fn briefing(&mut self, seat: Seat) -> Option<&dyn Observation> {
        let is_due = seat.0 < 4 && (self.truth.is_over || !self.view.has_last_move);
        is_due.then(|| self.reveal(seat.0.into()) as _)
    }

    fn apply(&mut self, actions: &[Action]) {
        let legal = self.view.maze.legal(self.truth.pawns[self.truth.mover()].cell);
        self.play(legal[usize::from(actions[0].0)]);
    }

    fn outcome(&self) -> Option<Outcome> {
        let lead = self.truth.lead(Side::First);
        let winner = (lead != 0).then(|| Side::BOTH[usize::from(lead < 0)]);
        self.truth.is_over.then_some(Outcome { winner, score: Score::from_units(lead) })
    }

    fn position(&self) -> String {
        let Pieces { pawns, moves_left, mover, .. } = self.truth;
        let places = pawns.map(|pawn| self.view.maze.place(pawn.cell));
        let places = places.map(|[x, y]| format!("({x}, {y})")).join(" ");
        let score = self.truth.lead(Side::First);
        format!("agents at {places}, score {score}, {moves_left} moves left, agent {mover} to move")
    }
}

impl Staged for Contest {
    fn scenery(&self) -> Value {
        let maze = &*self.view.maze;
        json!({
            "dead_ends": DeadEnds::new(maze).chart(maze),
            "border": maze.width / 2,
            "sight": SIGHT,
            "goal": self.view.rules.threshold(maze),
        })
    }

    fn scene(&self, viewer: Option<Side>) -> Value {
        let (View { maze, stock, .. }, pieces) = (&self.view, self.seen_by(viewer));
        let mut scene = json!({
            "food": json::places(maze, stock.dots.iter()),
            "capsules": json::places(maze, stock.capsules.iter()),
            "counts": Side::BOTH.map(|side| pieces.returned(side)),
            "moves_left": pieces.moves_left,
        });
        json::write_pawns(&mut scene, maze, &pieces.pawns);
        scene
    }
}

impl Spectacle for Contest {
    fn duplicate(&self) -> Box<dyn Spectacle> {
        Box::new(self.clone())
    }

    fn header(&self) -> Value {
        json!({
            "rules": self.view.rules.name(),
            "layout": self.view.maze.rows,
            "starter": self.opening.mover,
            "move_limit": self.opening.moves_left,
        })
    }

    fn last_turn(&self) -> Value {
        let (maze, pawns) = (&*self.view.maze, &self.truth.pawns);
        let mut line =
            json!({ "agent": (self.truth.mover() + 3) % 4, "action": self.last_action.name() });
        json::write_pawns(&mut line, maze, pawns);
        let is_visible = |agent| is_seen_by(maze, pawns, team_of(agent).other(), pawns[agent].cell);
        line["visible"] = (0..4).map(is_visible).collect();
        line["score"] = self.truth.lead(Side::First).into();
        json::write_changes(&mut line, maze, &self.view.stock.changes);
        line["over"] = self.truth.is_over.into();
        line
    }

    fn picture(&self, viewer: Option<Side>, notes: Option<(Seat, &Notes)>) -> Picture {
        picture::of_game(&View { pieces: self.seen_by(viewer), ..self.view.clone() }, notes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::maze::Cell;
    use crate::scene::Scene;

    const FIELD: &str = "%%%%%%%%%%%%%%%%%%%%
                         %1       c%   b   2%
                         %3       %%%   d  4%
                         %%%%%%%%%%%%%%%%%%%%";

    #[test]
    fn either_member_sees_five_cells_through_walls() {
        let mut contest = Scene::new(FIELD).contest();
        let seen = contest.look().pieces.pawns.map(|pawn| pawn.cell != Cell::NOWHERE);
        assert_eq!(seen, [true, true, true, false]);
        assert!(contest.look().to_json()["facing"][3].is_null());
    }

    #[test]
    fn sonar_noise_is_uniform_and_independent() {
        let (mut contest, mut counts) = (Scene::new(FIELD).contest(), [[[0; 13]; 13]; 2]);
        for _ in 0..169 * 400 {
            let sonar = contest.look().sonar.unwrap();
            let noise = |agent: usize| (sonar[agent] - [0, 13, 8, 15][agent] + 6) as usize;
            counts[0][noise(0)][noise(1)] += 1;
            counts[1][noise(2)][noise(3)] += 1;
        }
        assert!(
            counts.as_flattened().as_flattened().iter().all(|count| (310..490).contains(count))
        );
    }

    #[test]
    fn a_fair_coin_picks_the_starter() {
        let maze = Scene::new(FIELD).maze;
        let starter =
            |seed| Contest::new(Arc::clone(&maze), Rules::default(), 9, Seed(seed)).truth.mover;
        assert!((450..550).contains(&(0..1000).map(starter).map(u32::from).sum::<u32>()));
    }

    #[test]
    fn nothing_is_revealed_while_the_game_goes_on() {
        let mut contest = Scene::new(FIELD).contest();
        contest.truth.moves_left = 2;
        for is_revealed in [true, false] {
            assert_eq!(contest.briefing(Seat(3)).is_some(), is_revealed);
            contest.play(Direction::Stop);
        }
        assert!(contest.briefing(Seat(3)).is_some() && contest.briefing(Seat(4)).is_none());
    }
}
