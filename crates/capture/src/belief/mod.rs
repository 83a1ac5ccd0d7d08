//! Where each hidden opponent can be, given all that a team has seen.
//!
//! Between two views of a team lie one move of its own and one of an opponent. Every such pair is
//! played by the rules from every cell that was possible, and kept if it leads to the new view.
//! So the set of cells is exact. The chances within it rest on a guess of how opponents move.

use std::sync::Arc;

use arrayvec::ArrayVec;

use crate::direction::Direction;
use crate::maze::{Cell, Maze};
use crate::rules::{Items, Pawn, Pieces, members, team_of};
use crate::stock::Stock;
use crate::view::{SONAR_NOISE, View, is_seen_by};

/// Cells, each with its chance.
pub(crate) type Spread = Vec<(Cell, f32)>;
/// States with the hidden opponents put somewhere, each with its weight.
pub(crate) type Guesses = Vec<(Pieces, f32)>;

/// How likely a move is, against an ordinary step.
const STOPPING: f32 = 0.4;
const LEAVING_HOME: f32 = 3.0;
/// Nearer to the border than this, a ghost has no obvious way to go.
const FRONT_DEPTH: u16 = 6;
/// No possible cell's chance falls below this.
const LEAST_CHANCE: f32 = 1e-6;

#[derive(Default)]
pub(crate) struct Belief {
    last: Option<View>,
    /// What the team chose in that view.
    pub chosen: Option<Direction>,
    /// By agent. A teammate's is empty.
    spreads: [Spread; 4],
    /// Each cell's distance to the half that it is not in.
    to_border: Vec<u16>,
    /// All zero between updates.
    weights: Vec<f32>,
    touched: Vec<Cell>,
}

/// Answers for the dots and capsules without changing them, and notes what was eaten.
struct Probe<D, C> {
    has_dot: D,
    has_capsule: C,
    eaten: (Option<Cell>, Option<Cell>),
}

impl<D: Fn(Cell) -> bool, C: Fn(Cell) -> bool> Items for Probe<D, C> {
    fn take_dot(&mut self, cell: Cell) -> bool {
        self.eaten.0 = (self.has_dot)(cell).then_some(cell);
        self.eaten.0.is_some()
    }

    fn take_capsule(&mut self, cell: Cell) -> bool {
        self.eaten.1 = (self.has_capsule)(cell).then_some(cell);
        self.eaten.1.is_some()
    }
}

fn probe(stock: &Stock) -> Probe<impl Fn(Cell) -> bool, impl Fn(Cell) -> bool> {
    Probe {
        has_dot: |cell| stock.dots.contains(cell),
        has_capsule: |cell| stock.capsules.contains(cell),
        eaten: (None, None),
    }
}

fn probe_before_last_move(stock: &Stock) -> Probe<impl Fn(Cell) -> bool, impl Fn(Cell) -> bool> {
    let changes = &stock.changes;
    Probe {
        has_dot: move |cell| {
            changes.dot_eaten == Some(cell)
                || stock.dots.contains(cell) && !changes.dropped.contains(&cell)
        },
        has_capsule: move |cell| {
            changes.capsule_eaten == Some(cell) || stock.capsules.contains(cell)
        },
        eaten: (None, None),
    }
}

/// Whether an opponent on that cell would give this view's sight and sonar.
#[inline]
fn fits(view: &View, agent: usize, cell: Cell) -> bool {
    let (maze, pawn) = (&*view.maze, &view.pieces.pawns[agent]);
    if pawn.cell != Cell::NOWHERE {
        return pawn.cell == cell;
    }
    let distance = maze.manhattan(view.me().cell, cell) as i16;
    view.sonar.is_none_or(|sonar| (sonar[agent] - distance).abs() <= SONAR_NOISE)
        && pawn.is_pacman == (maze.owner(cell) != team_of(agent))
        && !is_seen_by(maze, &view.pieces.pawns, view.side(), cell)
}

fn agree_in_public(view: &View, pieces: &Pieces) -> bool {
    let public = |pawn: &Pawn| (pawn.is_pacman, pawn.scared, pawn.carrying, pawn.returned);
    let (seen, played) = (&view.pieces.pawns, &pieces.pawns);
    (0..4).all(|agent| public(&seen[agent]) == public(&played[agent]))
        && members(view.side()).iter().all(|&agent| seen[agent].cell == played[agent].cell)
}

impl Belief {
    /// An opponent's cells, of which there is at least one, with chances that add up to 1.
    pub fn spread(&self, agent: usize) -> &[(Cell, f32)] {
        &self.spreads[agent]
    }

    /// Cells that stand for equal shares of an opponent's spread, from the nearest to the farthest.
    fn quantiles(&self, view: &View, agent: usize, count: usize) -> Vec<Cell> {
        let mut spread = self.spreads[agent].clone();
        spread.sort_by_key(|&(cell, _)| view.maze.distance(view.me().cell, cell));
        let (mut cells, mut below) = (Vec::with_capacity(count), 0.0);
        for (cell, chance) in spread {
            below += chance * count as f32;
            while cells.len() < count && cells.len() as f32 + 0.5 < below {
                cells.push(cell);
            }
        }
        cells
    }

    /// At most `count` guesses, which together stand for the belief.
    pub fn guesses(&self, view: &View, count: usize) -> Guesses {
        let opponents = members(view.side().other());
        let [first, second] = opponents.map(|agent| self.quantiles(view, agent, count));
        let mut guesses = Guesses::new();
        for (index, &cell) in first.iter().enumerate() {
            // So that the two are not always near together, or far together.
            let shuffled = if index % 2 == 0 { index / 2 } else { count - 1 - index / 2 };
            let mut pieces = view.pieces;
            pieces.pawns[opponents[0]].cell = cell;
            pieces.pawns[opponents[1]].cell = second[(shuffled + count / 2) % count];
            match guesses.iter_mut().find(|(known, _)| *known == pieces) {
                Some((_, weight)) => *weight += 1.0 / count as f32,
                None => guesses.push((pieces, 1.0 / count as f32)),
            }
        }
        guesses
    }

    /// Takes in a briefing, or the team's next view. One that does not follow on is taken alone.
    pub fn update(&mut self, view: &View) {
        let is_alike =
            |last: &View| Arc::ptr_eq(&last.maze, &view.maze) && last.side() == view.side();
        let mut last = self.last.take().filter(is_alike);
        if last.is_none() {
            self.survey(&view.maze);
        }
        let just_moved = (view.agent + 3) % 4;
        let gap =
            last.as_ref().and_then(|it| it.pieces.moves_left.checked_sub(view.pieces.moves_left));
        match (&last, gap) {
            (Some(last), Some(1)) => {
                let pieces = Pieces { mover: just_moved as u8, ..last.pieces };
                self.advance(&[pieces], view);
            }
            (Some(last), Some(2)) => {
                let actions = own_actions(last, view, self.chosen.take());
                let before = Pieces { mover: (view.agent as u8 + 2) % 4, ..last.pieces };
                if view.stock.dots.exceeds(&last.stock.dots) {
                    self.weigh_drops((before, &last.stock), &actions, view);
                }
                let play = |&action: &Direction| {
                    let mut pieces = before;
                    pieces.play(&view.maze, view.rules, &mut probe(&last.stock), action);
                    pieces
                };
                self.advance(&actions.iter().map(play).collect::<ArrayVec<_, 5>>(), view);
            }
            (Some(_), Some(0)) => {}
            _ => self.spreads.iter_mut().for_each(Vec::clear),
        }
        members(view.side().other()).into_iter().for_each(|agent| self.narrow(view, agent));
        match &mut last {
            Some(last) => {
                last.stock.dots.clone_from(&view.stock.dots);
                last.stock.capsules.clone_from(&view.stock.capsules);
                last.pieces = view.pieces;
            }
            None => last = Some(view.clone()),
        }
        self.last = last;
    }

    fn survey(&mut self, maze: &Maze) {
        let to_half =
            tetrarch_core::Side::BOTH.map(|side| maze.distances_from(maze.cells_of(side)));
        self.to_border =
            to_half[0].iter().zip(&to_half[1]).map(|(red, blue)| *red.max(blue)).collect();
        self.weights = vec![0.0; maze.len()];
    }

    fn likelihood(&self, pawn: &Pawn, from: Cell, to: Cell) -> f32 {
        let (before, after) = (self.to_border[from.index()], self.to_border[to.index()]);
        match from == to {
            true => STOPPING,
            false if !pawn.is_pacman && before > FRONT_DEPTH && after < before => LEAVING_HOME,
            false => 1.0,
        }
    }

    /// Dropped dots pass over an agent, so they tell where a hidden one was, or was not.
    fn weigh_drops(&mut self, (before, stock): (Pieces, &Stock), own: &[Direction], view: &View) {
        let is_hidden = |&agent: &usize| before.pawns[agent].cell == Cell::NOWHERE;
        let hidden: ArrayVec<_, 2> =
            members(view.side().other()).into_iter().filter(is_hidden).collect();
        let [agent] = hidden[..] else { return };
        let play = |(mut pieces, mut stock): (Pieces, Stock), action: Direction| {
            stock.forget_changes();
            pieces.play(&view.maze, view.rules, &mut stock, action);
            (pieces, stock)
        };
        let has_fitting_reply = |world: (Pieces, Stock)| {
            let replies = view.maze.legal(world.0.pawns[world.0.mover()].cell).iter();
            let mut worlds = replies.map(|&reply| play(world.clone(), reply));
            worlds.any(|(pieces, stock)| {
                stock.dots == view.stock.dots && agree_in_public(view, &pieces)
            })
        };
        self.spreads[agent].retain(|&(cell, _)| {
            let mut pieces = before;
            pieces.pawns[agent].cell = cell;
            own.iter().any(|&action| has_fitting_reply(play((pieces, stock.clone()), action)))
        });
    }

    /// Moves the spreads on by the opponent's move, from any of the states `before` it.
    fn advance(&mut self, before: &[Pieces], view: &View) {
        let (maze, mover, idle) = (&*view.maze, (view.agent + 3) % 4, (view.agent + 1) % 4);
        let eaten = (view.stock.changes.dot_eaten, view.stock.changes.capsule_eaten);
        let mut items = probe_before_last_move(&view.stock);
        let mut idle_places = Vec::new();
        for before in before {
            let known = before.pawns[mover].cell.somewhere().map(|cell| [(cell, 1.0)]);
            for &(from, chance) in known.as_ref().map_or(&self.spreads[mover][..], |it| it) {
                let pawn = &before.pawns[mover];
                let total: f32 = maze.reach(from).map(|to| self.likelihood(pawn, from, to)).sum();
                for &action in maze.legal(from) {
                    let mut pieces = *before;
                    (pieces.pawns[mover].cell, items.eaten) = (from, (None, None));
                    pieces.play(maze, view.rules, &mut items, action);
                    if items.eaten != eaten || !agree_in_public(view, &pieces) {
                        continue;
                    }
                    let cell = pieces.pawns[mover].cell;
                    if self.weights[cell.index()] == 0.0 {
                        self.touched.push(cell);
                    }
                    let share = self.likelihood(pawn, from, maze.step(from, action)) / total;
                    self.weights[cell.index()] += chance * share;
                    let place = pieces.pawns[idle].cell.somewhere().map(|cell| (cell, 1.0));
                    idle_places.extend(place.filter(|place| !idle_places.contains(place)));
                }
            }
        }
        let take = |cell: Cell| (cell, std::mem::take(&mut self.weights[cell.index()]));
        self.spreads[mover].clear();
        self.spreads[mover].extend(self.touched.drain(..).map(take));
        // The other opponent has not moved, but it was in sight, so it may have been eaten.
        if !idle_places.is_empty() {
            self.spreads[idle] = idle_places;
        }
    }

    /// Keeps the cells that fit the view. If none does, the past is dropped.
    fn narrow(&mut self, view: &View, agent: usize) {
        let (spread, seen) = (&mut self.spreads[agent], view.pieces.pawns[agent].cell.somewhere());
        spread.retain(|&(cell, _)| fits(view, agent, cell));
        if spread.is_empty() {
            let cells = view.maze.cells().filter(|&cell| fits(view, agent, cell));
            match seen {
                Some(cell) => spread.push((cell, 1.0)),
                None => spread.extend(cells.map(|cell| (cell, 1.0))),
            }
        }
        if spread.is_empty() {
            spread.push((view.maze.starts[agent], 1.0));
        }
        let total: f32 = spread.iter().map(|&(_, chance)| chance).sum();
        spread.iter_mut().for_each(|(_, chance)| *chance = (*chance / total).max(LEAST_CHANCE));
    }
}

/// The actions that the team's last mover can have taken. A person may have overruled its choice.
fn own_actions(last: &View, view: &View, chosen: Option<Direction>) -> ArrayVec<Direction, 5> {
    let (maze, agent) = (&*view.maze, (view.agent + 2) % 4);
    let (from, now) = (last.pieces.pawns[agent].cell, view.pieces.pawns[agent].cell);
    let may_have_led_here =
        |action: &Direction| maze.step(from, *action) == now || now == maze.starts[agent];
    let mut actions: ArrayVec<_, 5> =
        maze.legal(from).iter().copied().filter(may_have_led_here).collect();
    if let Some(chosen) = chosen.filter(|chosen| actions.contains(chosen)) {
        actions.retain(|action| *action == chosen);
    }
    actions
}

#[cfg(test)]
mod tests;
