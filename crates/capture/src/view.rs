//! What one seat may know.

use std::any::Any;
use std::sync::Arc;

use serde_json::Value;
use tetrarch_core::{Action, Error, Observation, Result, Side};

use crate::direction::Direction;
use crate::maze::{Cell, Maze};
use crate::rules::{Pawn, Pieces, Rules, members, team_of};
use crate::stock::Stock;

/// The Manhattan distance within which an opponent is seen.
pub(crate) const SIGHT: u16 = 5;
/// The most by which a sonar reading is off.
pub(crate) const SONAR_NOISE: i16 = 6;

#[derive(Debug, Clone)]
pub(crate) struct View {
    pub maze: Arc<Maze>,
    pub rules: Rules,
    /// The agent that looks.
    pub agent: usize,
    /// Without the place and facing of an opponent that is out of sight.
    pub pieces: Pieces,
    pub stock: Stock,
    /// A reading for each agent. A briefing has none, and hides nothing.
    pub sonar: Option<[i16; 4]>,
    pub has_last_move: bool,
}

/// Whether either member of `side` sees the cell.
#[inline(always)]
pub(crate) fn is_seen_by(maze: &Maze, pawns: &[Pawn; 4], side: Side, cell: Cell) -> bool {
    let [first, second] = members(side);
    maze.manhattan(pawns[first].cell, cell).min(maze.manhattan(pawns[second].cell, cell)) <= SIGHT
}

/// The pieces as `side` sees them.
#[inline(always)]
pub(crate) fn masked(maze: &Maze, truth: &Pieces, side: Side) -> Pieces {
    let mut pieces = *truth;
    for agent in members(side.other()) {
        if !is_seen_by(maze, &truth.pawns, side, truth.pawns[agent].cell) {
            (pieces.pawns[agent].cell, pieces.pawns[agent].facing) =
                (Cell::NOWHERE, Direction::Stop);
        }
    }
    pieces
}

impl View {
    /// The view behind an observation of this game.
    pub fn of(observation: &dyn Observation) -> &Self {
        (observation as &dyn Any).downcast_ref().expect("a team is given only its own game")
    }

    pub fn side(&self) -> Side {
        team_of(self.agent)
    }

    #[inline(always)]
    pub fn me(&self) -> &Pawn {
        &self.pieces.pawns[self.agent]
    }

    #[inline(always)]
    pub fn legal(&self) -> &[Direction] {
        if self.pieces.is_over { &[] } else { self.maze.legal(self.me().cell) }
    }

    /// The place of a legal action among the others.
    pub fn action(&self, direction: Direction) -> Option<Action> {
        self.legal().iter().position(|&legal| legal == direction).map(|at| Action(at as u16))
    }

    /// The opponents that can be seen.
    pub fn sighted(&self) -> impl Iterator<Item = &Pawn> {
        let opponents = members(self.side().other()).map(|agent| &self.pieces.pawns[agent]);
        opponents.into_iter().filter(|pawn| pawn.cell != Cell::NOWHERE)
    }

    /// The dots that `side` is after.
    pub fn dots_for(&self, side: Side) -> impl Iterator<Item = Cell> {
        self.stock.dots.iter().filter(move |&dot| self.maze.owner(dot) != side)
    }

    /// The capsules that `side` can eat.
    pub fn capsules_for(&self, side: Side) -> impl Iterator<Item = Cell> {
        let is_edible = move |&capsule: &Cell| {
            self.maze.owner(capsule) != side
                && self.rules.capsule_owner(&self.maze, capsule) != side
        };
        self.stock.capsules.iter().filter(is_edible)
    }
}

impl Observation for View {
    fn action_count(&self) -> usize {
        self.legal().len()
    }

    fn action_name(&self, action: Action) -> String {
        self.legal()[usize::from(action.0)].name().to_owned()
    }

    fn parse_action(&self, text: &str) -> Result<Action> {
        let direction = text.parse()?;
        self.action(direction).ok_or_else(|| {
            let [x, y] = self.maze.place(self.me().cell);
            Error::input(format!("{direction} from ({x}, {y}) is into a wall"))
        })
    }

    fn to_json(&self) -> Value {
        crate::json::write_view(self)
    }
}
