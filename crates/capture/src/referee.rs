//! One game in progress, with its hidden state.

use std::sync::Arc;

use rand::{Rng, RngExt};
use serde::Serialize;
use serde_json::Value;
use tetrarch_core::{
    Action, Drawing, GameState, Notes, Observation, Outcome, Random, Referee, Score, Seat, Seed,
    Side,
};

use crate::direction::Direction;
use crate::items::ItemState;
use crate::json::{self, AgentsJson, ItemChangesJson, Place};
use crate::maze::{DeadEnds, Maze};
use crate::picture;
use crate::rules::{CaptureRules, CaptureState};
use crate::team::team_of;
use crate::view::{AgentView, SONAR_NOISE, is_seen_by, masked};

#[derive(Clone)]
pub(crate) struct CaptureReferee {
    pub true_state: CaptureState,
    /// It holds the only copy of the public state.
    view: AgentView,
    opening: CaptureState,
    pub last_action: Direction,
    noise: Random,
}

impl CaptureReferee {
    /// A game whose starter is drawn from the seed.
    pub fn new(maze: Arc<Maze>, rules: CaptureRules, move_limit: u32, seed: Seed) -> Self {
        let starter = seed.child(0).random().random_range(0..2);
        Self::with_starter(maze, rules, starter, move_limit, seed)
    }

    pub fn with_starter(
        maze: Arc<Maze>,
        rules: CaptureRules,
        starter: u8,
        move_limit: u32,
        seed: Seed,
    ) -> Self {
        let state = CaptureState::new(&maze, starter, move_limit);
        let items = ItemState::new(&maze);
        Self::from_state(maze, rules, state, items, seed)
    }

    pub fn from_state(
        maze: Arc<Maze>,
        rules: CaptureRules,
        state: CaptureState,
        items: ItemState,
        seed: Seed,
    ) -> Self {
        let view =
            AgentView { maze, rules, agent: 0, state, items, sonar: None, has_last_move: false };
        Self {
            true_state: state,
            view,
            opening: state,
            last_action: Direction::Stop,
            noise: seed.random(),
        }
    }

    /// What the mover sees. Each call takes new sonar readings.
    #[inline(always)]
    pub fn observe_mover(&mut self) -> &AgentView {
        let maze = &*self.view.maze;
        let true_state = &self.true_state;
        let agent = self.true_state.mover();
        // The four noises are the leading digits of one random fraction.
        let mut fraction = self.noise.next_u64();
        let mut sonar = [0; 4];
        for (reading, agent_state) in sonar.iter_mut().zip(&true_state.agents) {
            let product = u128::from(fraction) * (2 * SONAR_NOISE + 1) as u128;
            fraction = product as u64;
            let distance = maze.manhattan(true_state.agents[agent].cell, agent_state.cell) as i16;
            *reading = distance + (product >> 64) as i16 - SONAR_NOISE;
        }
        self.view.state = masked(maze, self.view.rules.sight, true_state, team_of(agent));
        self.view.agent = agent;
        self.view.sonar = Some(sonar);
        &self.view
    }

    /// Everything, as if `agent` saw it.
    pub fn reveal(&mut self, agent: usize) -> &AgentView {
        self.view.agent = agent;
        self.view.state = self.true_state;
        self.view.sonar = None;
        &self.view
    }

    /// The maze, the rules and the items. Its agents are those of the last observation.
    pub fn public_view(&self) -> &AgentView {
        &self.view
    }

    fn seen_by(&self, viewer: Option<Side>) -> CaptureState {
        viewer.map_or(self.true_state, |side| {
            masked(&self.view.maze, self.view.rules.sight, &self.true_state, side)
        })
    }

    /// Plays a legal action.
    #[inline(always)]
    pub fn play(&mut self, action: Direction) {
        self.view.items.forget_changes();
        self.true_state.play(&self.view.maze, self.view.rules, &mut self.view.items, action);
        self.last_action = action;
        self.view.has_last_move = true;
    }
}

impl Referee for CaptureReferee {
    fn seats_to_act(&self) -> &'static [Seat] {
        static SEATS: [[Seat; 1]; 4] = [[Seat(0)], [Seat(1)], [Seat(2)], [Seat(3)]];
        if self.true_state.is_over { &[] } else { &SEATS[self.true_state.mover()] }
    }

    fn observe(&mut self, _: Seat) -> &dyn Observation {
        self.observe_mover()
    }

    fn briefing(&mut self, seat: Seat) -> Option<&dyn Observation> {
        let is_due = seat.0 < 4 && (self.true_state.is_over || !self.view.has_last_move);
        is_due.then(|| self.reveal(seat.0.into()) as _)
    }

    fn apply(&mut self, actions: &[Action]) {
        let legal = self.view.maze.legal(self.true_state.agents[self.true_state.mover()].cell);
        self.play(legal[usize::from(actions[0].0)]);
    }

    fn outcome(&self) -> Option<Outcome> {
        let lead = self.true_state.lead(Side::First);
        let winner = match lead {
            1.. => Some(Side::First),
            0 => None,
            ..0 => Some(Side::Second),
        };
        self.true_state.is_over.then_some(Outcome { winner, score: Score::from_units(lead) })
    }

    fn position(&self) -> String {
        let CaptureState { agents, moves_left, mover, .. } = self.true_state;
        let places = agents.map(|agent_state| self.view.maze.place(agent_state.cell));
        let places = places.map(|[x, y]| format!("({x}, {y})")).join(" ");
        let score = self.true_state.lead(Side::First);
        format!("agents at {places}, score {score}, {moves_left} moves left, agent {mover} to move")
    }
}

/// What the page draws once for a game.
#[derive(Serialize)]
struct MazeLayoutJson {
    dead_ends: Vec<Vec<i32>>,
    border: usize,
    sight: u16,
    goal: u16,
}

/// What the page draws for each move.
#[derive(Serialize)]
struct MazeFrameJson {
    food: Vec<Place>,
    capsules: Vec<Place>,
    counts: [u32; 2],
    moves_left: u32,
    #[serde(flatten)]
    agents: AgentsJson,
}

impl GameState for CaptureReferee {
    fn layout(&self) -> Value {
        let maze = &*self.view.maze;
        json::to_value(&MazeLayoutJson {
            dead_ends: DeadEnds::new(maze).depth_grid(maze),
            border: maze.width / 2,
            sight: self.view.rules.sight,
            goal: self.view.rules.threshold(maze),
        })
    }

    fn frame(&self, viewer: Option<Side>) -> Value {
        let AgentView { maze, items, .. } = &self.view;
        let state = self.seen_by(viewer);
        json::to_value(&MazeFrameJson {
            food: json::places(maze, items.dots.iter()),
            capsules: json::places(maze, items.capsules.iter()),
            counts: Side::BOTH.map(|side| state.points(side)),
            moves_left: state.moves_left,
            agents: AgentsJson::new(maze, &state.agents),
        })
    }

    fn duplicate(&self) -> Box<dyn GameState> {
        Box::new(self.clone())
    }

    fn trace_header(&self) -> Value {
        json::to_value(&MazeTraceHeader {
            rules: self.view.rules.to_string(),
            layout: &self.view.maze.rows,
            starter: self.opening.mover,
            move_limit: self.opening.moves_left,
        })
    }

    fn trace_turn(&self) -> Value {
        let maze = &*self.view.maze;
        let state = &self.true_state;
        let is_visible = |agent| {
            is_seen_by(
                maze,
                self.view.rules.sight,
                &state.agents,
                team_of(agent).other(),
                state.agents[agent].cell,
            )
        };
        json::to_value(&MazeTraceMove {
            agent: state.last_mover(),
            action: self.last_action.name(),
            agents: AgentsJson::new(maze, &state.agents),
            visible: std::array::from_fn(is_visible),
            score: state.lead(Side::First),
            changes: ItemChangesJson::new(maze, &self.view.items.changes),
            over: state.is_over,
        })
    }

    fn drawing(&self, viewer: Option<Side>, notes: Option<(Seat, &Notes)>) -> Drawing {
        let view = AgentView { state: self.seen_by(viewer), ..self.view.clone() };
        Drawing::Map(picture::of_game(&view, notes))
    }
}

/// The first line of a trace.
#[derive(Serialize)]
struct MazeTraceHeader<'a> {
    rules: String,
    layout: &'a [String],
    starter: u8,
    move_limit: u32,
}

/// Each later line: a move, and the state after it.
#[derive(Serialize)]
struct MazeTraceMove {
    agent: usize,
    action: &'static str,
    #[serde(flatten)]
    agents: AgentsJson,
    visible: [bool; 4],
    score: i32,
    #[serde(flatten)]
    changes: ItemChangesJson,
    over: bool,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::maze::CellId;
    use crate::test_position::TestPosition;

    const FIELD: &str = "%%%%%%%%%%%%%%%%%%%%
                         %1       c%   b   2%
                         %3       %%%   d  4%
                         %%%%%%%%%%%%%%%%%%%%";

    #[test]
    fn either_member_sees_five_cells_through_walls() {
        let mut referee = TestPosition::new(FIELD).referee();
        let seen = referee
            .observe_mover()
            .state
            .agents
            .map(|agent_state| agent_state.cell != CellId::NOWHERE);
        assert_eq!(seen, [true, true, true, false]);
        assert!(referee.observe_mover().to_json()["facing"][3].is_null());
    }

    #[test]
    fn sonar_noise_is_uniform_and_independent() {
        let mut referee = TestPosition::new(FIELD).referee();
        let mut counts = [[[0; 13]; 13]; 2];
        for _ in 0..169 * 400 {
            let sonar = referee.observe_mover().sonar.unwrap();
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
        let maze = TestPosition::new(FIELD).maze;
        let starter = |seed| {
            CaptureReferee::new(Arc::clone(&maze), CaptureRules::default(), 9, Seed(seed))
                .true_state
                .mover
        };
        assert!((450..550).contains(&(0..1000).map(starter).map(u32::from).sum::<u32>()));
    }

    #[test]
    fn nothing_is_revealed_while_the_game_goes_on() {
        let mut referee = TestPosition::new(FIELD).referee();
        referee.true_state.moves_left = 2;
        for is_revealed in [true, false] {
            assert_eq!(referee.briefing(Seat(3)).is_some(), is_revealed);
            referee.play(Direction::Stop);
        }
        assert!(referee.briefing(Seat(3)).is_some() && referee.briefing(Seat(4)).is_none());
    }
}
