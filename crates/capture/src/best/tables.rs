//! Tables for one maze: distances, and the pursuit game of one ghost against one Pac-Man, solved by
//! retrograde analysis.

use std::sync::Arc;

use tetrarch_core::Side;
use tetrarch_nn::simd::{ByteLanes, LANES};

use crate::maze::{CellId, DeadEnds, Maze};

/// Longer distances are all alike. Sums of two still fit in a byte.
pub(super) const FAR: u8 = 120;

/// How many moves a ghost needs before it stands in the way of a Pac-Man on some cell.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Threat {
    /// To reach the cell.
    pub reach: u8,
    /// To stop the Pac-Man from ever getting home, if both play perfectly.
    pub block: u8,
    /// To shut it in a dead end, or to catch it.
    pub trap: u8,
}

pub(crate) struct MazeTables {
    pub maze: Arc<Maze>,
    /// By side, each cell's distance to that side's half.
    pub(super) to_half: [Vec<u8>; 2],
    /// By side, each cell's distances to that side's crossings, and `u8::MAX` in spare lanes.
    pub(super) to_crossings: [Vec<ByteLanes>; 2],
    /// How deep each cell lies in a dead end, for an invader, to whom the border is a way out.
    pub(super) depths: Vec<u8>,
    /// By the ghost's cell, then the Pac-Man's.
    threats: Vec<Threat>,
}

fn capped(distance: u16) -> u8 {
    distance.min(FAR.into()) as u8
}

impl MazeTables {
    pub fn new(maze: Arc<Maze>) -> Self {
        let crossings = Side::BOTH.map(|side| maze.crossings(side).collect::<Vec<_>>());
        let dead_ends =
            DeadEnds::excluding(&maze, |cell| crossings.iter().any(|it| it.contains(&cell)));
        let mut threats = vec![Threat::default(); maze.len() * maze.len()];
        for defender in Side::BOTH {
            let escapes = retrograde_analysis(&maze, defender);
            for (pacman, escapes) in maze.cells_of(defender).zip(escapes.chunks(maze.len())) {
                let to_block = maze.distances_from(maze.cells().filter(|it| !escapes[it.index()]));
                let mouth = dead_ends.mouth(pacman);
                let depth = dead_ends.depth(pacman);
                for (ghost, block) in maze.cells().zip(to_block) {
                    threats[ghost.index() * maze.len() + pacman.index()] = Threat {
                        reach: capped(maze.distance(pacman, ghost)),
                        block: capped(block),
                        trap: capped(maze.distance(mouth, ghost).saturating_sub(depth).max(block)),
                    };
                }
            }
        }
        let to_half =
            |side| maze.distances_from(maze.cells_of(side)).into_iter().map(capped).collect();
        let to_crossings = |crossings: &Vec<CellId>| {
            let spaced: Vec<_> =
                crossings.iter().step_by(crossings.len().div_ceil(LANES).max(1)).collect();
            let lane = |cell, lane| {
                spaced.get(lane).map_or(u8::MAX, |&&to| capped(maze.distance(to, cell)))
            };
            maze.cells().map(|cell| std::array::from_fn(|index| lane(cell, index))).collect()
        };
        Self {
            to_half: Side::BOTH.map(to_half),
            to_crossings: crossings.each_ref().map(to_crossings),
            depths: maze.cells().map(|cell| capped(dead_ends.depth(cell))).collect(),
            threats,
            maze,
        }
    }

    #[inline(always)]
    pub(super) fn threat(&self, ghost: CellId, pacman: CellId) -> Threat {
        self.threats[ghost.index() * self.maze.len() + pacman.index()]
    }
}

/// For each cell of the defender's half, and each cell of one ghost: whether a Pac-Man there, whose
/// move it is, can force its way home. Capsules are left out.
fn retrograde_analysis(maze: &Maze, defender: Side) -> Vec<bool> {
    let first = maze.cells_of(defender).next().map_or(0, CellId::index);
    let index =
        |pacman: CellId, ghost: CellId| (pacman.index() - first) * maze.len() + ghost.index();
    // With the ghost to move: its moves that are not yet known to let the Pac-Man escape.
    let choices: Vec<_> = maze.cells().map(|ghost| maze.legal(ghost).len() as u8).collect();
    let mut undecided_replies = choices.repeat(maze.cells_of(defender).count());
    let mut escapes = vec![false; undecided_replies.len()];
    let pairs =
        maze.crossings(defender).flat_map(|pacman| maze.cells().map(move |it| (pacman, it)));
    let mut frontier: Vec<_> = pairs.filter(|(pacman, ghost)| pacman != ghost).collect();
    for &(pacman, ghost) in frontier.iter() {
        escapes[index(pacman, ghost)] = true;
    }
    while let Some((pacman, ghost)) = frontier.pop() {
        for ghost in maze.reach(ghost) {
            undecided_replies[index(pacman, ghost)] -= 1;
            if undecided_replies[index(pacman, ghost)] > 0 {
                continue;
            }
            for pacman in maze.reach(pacman).filter(|&it| maze.owner(it) == defender && it != ghost)
            {
                if !escapes[index(pacman, ghost)] {
                    escapes[index(pacman, ghost)] = true;
                    frontier.push((pacman, ghost));
                }
            }
        }
    }
    escapes
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::maze::catalogue;

    #[test]
    fn chases_agree_with_plain_iteration() {
        let tables = MazeTables::new(catalogue::find("yard").unwrap().1);
        let maze = &*tables.maze;
        for defender in Side::BOTH {
            let pairs =
                maze.cells_of(defender).flat_map(|it| maze.cells().map(move |ghost| (it, ghost)));
            let mut won = BTreeSet::new();
            loop {
                let wins = |&(pacman, ghost): &(CellId, CellId)| {
                    let is_good = |next| {
                        maze.owner(next) != defender
                            || next != ghost
                                && maze.reach(ghost).all(|reply| won.contains(&(next, reply)))
                    };
                    pacman != ghost && maze.reach(pacman).any(is_good)
                };
                let more: BTreeSet<_> = pairs.clone().filter(wins).collect();
                if std::mem::replace(&mut won, more) == won {
                    break;
                }
            }
            assert!(won.len() * 10 < pairs.clone().count() * 9 && !won.is_empty());
            for (pacman, ghost) in pairs {
                assert_eq!(tables.threat(ghost, pacman).block > 0, won.contains(&(pacman, ghost)));
            }
        }
    }
}
