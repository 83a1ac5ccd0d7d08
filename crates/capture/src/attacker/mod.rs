//! The textbook team: an attacker with two modes, and a plain defender.

mod defence;
mod offence;
mod path;
mod settings;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use rand::seq::SliceRandom;
pub(crate) use settings::Settings;
use tetrarch_core::{Action, Agent, Forfeit, Notes, Random, Seed, Side, StopSignal, Turn};

use crate::direction::Direction;
use crate::json;
use crate::maze::{Cell, DeadEnds, Maze};
use crate::view::View;

/// Raise it whenever the team's play changes, so that stored games are not taken for its own.
const EDITION: u32 = 1;

/// What an agent has decided.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Plan {
    mode: &'static str,
    goal: &'static str,
    target: Option<Cell>,
    /// The cells after its own. With none, it stops.
    path: Vec<Cell>,
}

impl Plan {
    pub fn action(&self, view: &View) -> Direction {
        let next = self.path.first().copied();
        let leads_on = |&action: &Direction| Some(view.maze.step(view.me().cell, action)) == next;
        Direction::ALL.into_iter().find(leads_on).unwrap_or(Direction::Stop)
    }

    fn notes(&self, maze: &Maze) -> Notes {
        let fields = [
            ("mode", self.mode.into()),
            ("goal", self.goal.into()),
            ("target", self.target.map(|cell| json::place(maze, cell)).into()),
            ("path", json::places(maze, self.path.iter().copied())),
        ];
        fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
    }
}

/// What is worked out at set-up.
struct Chart {
    maze: Arc<Maze>,
    dead_ends: DeadEnds,
    /// By side.
    crossings: [Vec<Cell>; 2],
}

/// All that one decision rests on.
struct Situation<'a> {
    view: &'a View,
    chart: &'a Chart,
    settings: &'a Settings,
    /// What the agent was heading for on its last move.
    last_target: Option<Cell>,
    random: &'a mut Random,
}

impl Situation<'_> {
    fn here(&self) -> Cell {
        self.view.me().cell
    }

    fn is_abroad(&self, cell: Cell) -> bool {
        self.view.maze.owner(cell) != self.view.side()
    }

    /// The cells, nearest first, and in random order among equals.
    fn by_distance(&mut self, cells: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
        let mut cells: Vec<_> = cells.into_iter().collect();
        cells.shuffle(self.random);
        cells.sort_by_key(|&cell| self.view.maze.distance(self.here(), cell));
        cells
    }

    /// The way to `target`. Without A*, it is the one step that looks nearest as the crow flies.
    fn route(&self, target: Cell, is_allowed: impl Fn(Cell, Cell) -> bool) -> Option<Vec<Cell>> {
        let (maze, here) = (&*self.view.maze, self.here());
        if self.settings.a_star {
            return path::shortest(maze, here, target, is_allowed);
        }
        let steps = maze.neighbours(here).filter(|&next| is_allowed(here, next));
        steps.min_by_key(|&next| maze.manhattan(next, target)).map(|next| vec![next])
    }
}

pub(crate) struct Attacker {
    settings: Settings,
    chart: Option<Chart>,
    /// By agent.
    targets: [Option<Cell>; 4],
    random: Random,
}

impl Attacker {
    pub fn new(settings: Settings, seed: Seed) -> Self {
        Self { settings, chart: None, targets: [None; 4], random: seed.random() }
    }

    pub fn plan(&mut self, view: &View) -> Plan {
        if self.chart.take_if(|chart| !Arc::ptr_eq(&chart.maze, &view.maze)).is_some() {
            self.targets = [None; 4];
        }
        let chart = self.chart.get_or_insert_with(|| Chart {
            maze: Arc::clone(&view.maze),
            dead_ends: DeadEnds::new(&view.maze),
            crossings: Side::BOTH.map(|side| view.maze.crossings(side).collect()),
        });
        let (settings, last_target) = (&self.settings, self.targets[view.agent]);
        let mut situation =
            Situation { view, chart, settings, last_target, random: &mut self.random };
        let plan = if view.agent / 2 < settings.attackers {
            situation.attack()
        } else {
            situation.defend()
        };
        self.targets[view.agent] = plan.target;
        plan
    }
}

impl Agent for Attacker {
    fn edition(&self) -> String {
        EDITION.to_string()
    }

    fn new_game(&mut self, _: Side, seed: Seed, _: &StopSignal) -> Result<(), Forfeit> {
        *self = Self::new(self.settings, seed);
        Ok(())
    }

    fn act(&mut self, turn: &Turn) -> Result<Action, Forfeit> {
        let view = View::of(turn.observation);
        let plan = self.plan(view);
        turn.on_notes.inspect(|hear| hear(plan.notes(&view.maze)));
        Ok(view.action(plan.action(view)).expect("a path goes through open cells"))
    }
}
