//! The exact value of a position: its bounds where they meet, and otherwise by iteration over the
//! positions around it whose bounds differ too.

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;
use tetrarch_search::MAX_CHOICES;

use super::frame::Frame;
use super::iteration::{Entry, Open, iterate};
use super::regions::Regions;
use super::{Effort, Obstacle};
use crate::board::Board;
use crate::stakes::{Scene, Stakes};
use crate::turn_game::TurnGame;
use tetrarch_core::cpu::InstructionSet;

/// What each turn of waiting costs the player who needs a take. Without it, a strategy that
/// keeps its win and never collects it would be as good as any.
const IMPATIENCE: f64 = 1e-7;
const BYTES_PER_POSITION: usize = 512;

/// Values run from -1 to 1.
pub(super) struct Mixer<'a> {
    board: &'a Board,
    regions: Regions<'a>,
    /// Only here does impatience count, since only here are strategies wanted.
    root: Stakes,
    solved: FxHashMap<Scene, f64>,
}

impl<'a> Mixer<'a> {
    pub fn new(board: &'a Board, root: &Scene, kernel: InstructionSet, effort: Effort<'a>) -> Self {
        let regions = Regions::new(board, Frame::around(board, root), kernel, effort);
        Self { board, regions, root: root.stakes, solved: FxHashMap::default() }
    }

    /// The root's matrix of exact values.
    pub fn turn(&mut self, root: &Scene) -> Result<TurnGame, Obstacle> {
        let mut game = TurnGame::unknown(self.board, root, 0.0);
        game.renew_all(|turns| {
            turns.iter().map(|&turn| self.value(&root.after(self.board, turn))).collect()
        })?;
        Ok(game)
    }

    /// The value if we must show each step first, and if they must.
    pub fn bounds(&mut self, scene: &Scene) -> Result<[i8; 2], Obstacle> {
        let mut forces = |scene: Scene, even_a_tie: bool| {
            let stakes = if even_a_tie { scene.stakes.favoured() } else { scene.stakes };
            self.regions.forces_win(&Scene { stakes, ..scene })
        };
        Ok(if forces(*scene, false)? {
            [1, 1]
        } else if forces(scene.swapped(), false)? {
            [-1, -1]
        } else {
            [i8::from(forces(*scene, true)?) - 1, 1 - i8::from(forces(scene.swapped(), true)?)]
        })
    }

    /// The value, or if that takes iteration, where it would start.
    fn look_up(&mut self, scene: &Scene) -> Result<Result<f64, f64>, Obstacle> {
        if let Some(&value) = self.solved.get(scene) {
            return Ok(Ok(value));
        }
        let ([lower, upper], standing) = (self.bounds(scene)?, scene.stakes.standing());
        if lower != upper {
            return Ok(Err(standing.clamp(lower, upper).into()));
        } else if scene.stakes != self.root || lower == standing {
            return Ok(Ok(lower.into()));
        }
        let mut needy = if lower > standing { *scene } else { scene.swapped() };
        needy.stakes = if lower == 0 { needy.stakes.favoured() } else { needy.stakes };
        let wait = IMPATIENCE * self.regions.turns_to_take(&needy)? as f64;
        Ok(Ok(f64::from(lower) - wait.copysign((lower - standing).into())))
    }

    fn value(&mut self, scene: &Scene) -> Result<f64, Obstacle> {
        let start = match self.look_up(scene)? {
            Ok(value) => return Ok(value),
            Err(start) => start,
        };
        let mut open = self.explore(scene, start)?;
        let cost = if scene.stakes == self.root { IMPATIENCE } else { 0.0 };
        iterate(&mut open, cost, &mut self.regions.effort)?;
        self.solved.extend(open.iter().map(|it| (it.scene, it.value)));
        Ok(open[0].value)
    }

    /// The unsolved positions that can follow without a take. Those after a take get solved.
    fn explore(&mut self, first: &Scene, start: f64) -> Result<Vec<Open>, Obstacle> {
        let unexplored = |scene, value| Open {
            scene,
            value,
            columns: 0,
            entries: Vec::new(),
            parents: Vec::new(),
        };
        let (mut open, mut places) = (vec![unexplored(*first, start)], FxHashMap::default());
        places.insert(first.squares, 0);
        let mut parent = 0;
        while let Some(&Open { scene, .. }) = open.get(parent) {
            self.regions.effort.hold(BYTES_PER_POSITION)?;
            let [ours, theirs] = [0, 1].map(|side| scene.steps(self.board, side));
            self.regions.effort.spend((ours.len() * theirs.len()) as u64 / 2)?;
            let mut entries = ArrayVec::<_, { MAX_CHOICES * MAX_CHOICES }>::new();
            for steps in ours.iter().flat_map(|&own| theirs.iter().map(move |&other| [own, other]))
            {
                let next = scene.after(self.board, steps);
                let entry = match places.get(&next.squares) {
                    _ if next.stakes != scene.stakes => Entry::Known(self.value(&next)?),
                    Some(&place) => Entry::Open(place),
                    None => self.look_up(&next)?.map_or_else(
                        |start| {
                            places.insert(next.squares, open.len());
                            open.push(unexplored(next, start));
                            Entry::Open(open.len() - 1)
                        },
                        Entry::Known,
                    ),
                };
                if let Entry::Open(child) = entry {
                    open[child].parents.push(parent);
                }
                entries.push(entry);
            }
            (open[parent].columns, open[parent].entries) = (theirs.len(), entries.to_vec());
            parent += 1;
        }
        Ok(open)
    }
}
