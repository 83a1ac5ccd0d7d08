//! A game's moves with all that each did, and the words that its findings share.

use serde::Serialize;
use tetrarch_core::text::counted;
use tetrarch_core::{Certainty, Finding, Side, Topic};

use crate::direction::Direction;
use crate::items::{ItemChanges, ItemState};
use crate::json::{self, Place};
use crate::maze::{CellId, CellSet, DeadEnds, Maze};
use crate::referee::CaptureReferee;
use crate::rules::{AgentState, CaptureRules, CaptureState, Items, STANDARD_MOVE_LIMIT};
use crate::team::team_of;
use crate::view::is_seen_by;

pub(super) struct Move<'a> {
    /// From 1.
    pub number: usize,
    pub agent: usize,
    pub action: Direction,
    pub before: &'a CaptureState,
    pub after: &'a CaptureState,
    /// Those on the board before it.
    pub capsules: &'a CellSet,
    pub changes: &'a ItemChanges,
}

impl Move<'_> {
    /// The mover's cell after it.
    pub fn cell(&self) -> CellId {
        self.after.agents[self.agent].cell
    }

    pub fn dots_banked(&self) -> u16 {
        self.after.agents[self.agent].returned - self.before.agents[self.agent].returned
    }

    /// Under `drop=off`, a load is also banked from the start, by an agent that was caught.
    pub fn ends_raid(&self) -> bool {
        self.dots_banked() > 0 && self.before.agents[self.agent].is_pacman
    }
}

pub(super) struct Death {
    /// The number of the move, which may be the eater's.
    pub number: usize,
    pub agent: usize,
    pub eater: usize,
    pub cell: CellId,
    pub was_pacman: bool,
    pub dots_lost: u16,
}

/// The items of one move, which take down its deaths.
struct DeathLog<'a> {
    items: ItemState,
    rules: CaptureRules,
    number: usize,
    deaths: &'a mut Vec<Death>,
}

impl Items for DeathLog<'_> {
    fn take_dot(&mut self, cell: CellId) -> bool {
        self.items.take_dot(cell)
    }

    fn take_capsule(&mut self, cell: CellId) -> bool {
        self.items.take_capsule(cell)
    }

    fn report_death(&mut self, agents: &[AgentState; 4], agent: usize, eater: usize) {
        let AgentState { cell, is_pacman: was_pacman, carrying, .. } = agents[agent];
        let dots_lost = if was_pacman && self.rules.drops_dots { carrying } else { 0 };
        self.deaths.push(Death { number: self.number, agent, eater, cell, was_pacman, dots_lost });
    }
}

pub(super) struct PlayedGame<'a> {
    pub maze: &'a Maze,
    pub rules: CaptureRules,
    pub dead_ends: DeadEnds,
    pub moves: Vec<Move<'a>>,
    pub deaths: Vec<Death>,
    start: &'a CaptureState,
}

/// The fields that every finding has, and then its own.
#[derive(Serialize)]
struct FindingJson<T> {
    agent: usize,
    cell: Place,
    #[serde(flatten)]
    details: T,
}

/// Whom a finding is about, when and where.
pub(super) struct Scene {
    pub number: usize,
    pub agent: usize,
    pub cell: CellId,
}

impl From<&Move<'_>> for Scene {
    fn from(played: &Move) -> Self {
        Self { number: played.number, agent: played.agent, cell: played.cell() }
    }
}

impl<'a> PlayedGame<'a> {
    /// From the game at its start and after each move.
    pub fn new(states: &[&'a CaptureReferee]) -> Self {
        let maze = &*states[0].public_view().maze;
        let rules = states[0].public_view().rules;
        let mut moves = Vec::new();
        let mut deaths = Vec::new();
        for (number, (&before, &after)) in (1..).zip(states.iter().zip(&states[1..])) {
            let items = &before.public_view().items;
            let mut log = DeathLog { items: items.clone(), rules, number, deaths: &mut deaths };
            let mut state = before.true_state;
            state.play(maze, rules, &mut log, after.last_action);
            moves.push(Move {
                number,
                agent: before.true_state.mover(),
                action: after.last_action,
                before: &before.true_state,
                after: &after.true_state,
                capsules: &items.capsules,
                changes: &after.public_view().items.changes,
            });
        }
        let start = &states[0].true_state;
        Self { maze, rules, dead_ends: DeadEnds::new(maze), moves, deaths, start }
    }

    pub fn end(&self) -> &CaptureState {
        self.moves.last().map_or(self.start, |played| played.after)
    }

    pub fn moves_of_team(&self, side: Side) -> impl Iterator<Item = &Move<'a>> {
        self.moves.iter().filter(move |played| team_of(played.agent) == side)
    }

    /// Whether `side` saw that agent before the move.
    pub fn sees(&self, side: Side, agent: usize, played: &Move) -> bool {
        let agents = &played.before.agents;
        is_seen_by(self.maze, self.rules.sight, agents, side, agents[agent].cell)
    }

    pub fn dots_to_win(&self) -> f64 {
        self.rules.threshold(self.maze).max(1).into()
    }

    /// What moves are worth in dots, at the pace that just wins a game of the standard length.
    pub fn worth_of_moves(&self, moves: usize) -> f64 {
        moves as f64 * self.dots_to_win() / f64::from(STANDARD_MOVE_LIMIT / 2)
    }

    /// Such as `(3, 14)`.
    pub fn cell_text(&self, cell: CellId) -> String {
        let [x, y] = self.maze.place(cell);
        format!("({x}, {y})")
    }

    /// A plain fact about the agent's team, which is no mistake.
    pub fn finding(
        &self,
        kind: Topic,
        Scene { number, agent, cell }: Scene,
        text: String,
        details: impl Serialize,
    ) -> Finding {
        Finding {
            kind,
            side: team_of(agent),
            turn: number,
            last_chance: None,
            text,
            certainty: Certainty::Exact,
            habit: None,
            cost: 0.0,
            details: json::to_notes(&FindingJson { agent, cell: self.maze.place(cell), details }),
        }
    }
}

/// Such as `3 dots`.
pub(super) fn dots_text(dots: u16) -> String {
    counted(dots.into(), "dot")
}
