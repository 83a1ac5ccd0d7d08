//! The exact values of the positions whose bounds differ, by value iteration over those alone.

use std::collections::VecDeque;

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;
use tetrarch_search::{MAX_CHOICES, Matrix};

use super::Obstacle;
use super::regions::Regions;
use crate::board::Board;
use crate::stakes::{Scene, Stakes};

/// What each turn of waiting costs the player who needs a take. Without it, a strategy that
/// keeps its win and never collects it would be as good as any.
pub(super) const IMPATIENCE: f64 = 1e-7;
/// Smaller changes are not passed on. Where a value is approached as 1/n, this leaves it 1e-4 short.
const PRECISION: f64 = 1e-8;
const BYTES_PER_POSITION: usize = 512;

/// Values run from -1 to 1.
pub(super) struct Mixer<'a> {
    board: &'a Board,
    pub regions: Regions<'a>,
    /// Only here does impatience count, since only here are strategies wanted.
    root: Stakes,
    solved: FxHashMap<Scene, f64>,
}

#[derive(Clone, Copy)]
enum Entry {
    Known(f64),
    Open(usize),
}

struct Open {
    scene: Scene,
    value: f64,
    columns: usize,
    entries: Vec<Entry>,
    parents: Vec<usize>,
}

impl<'a> Mixer<'a> {
    pub fn new(board: &'a Board, regions: Regions<'a>, root: Stakes) -> Self {
        Self { board, regions, root, solved: FxHashMap::default() }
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

    pub fn value(&mut self, scene: &Scene) -> Result<f64, Obstacle> {
        let start = match self.look_up(scene)? {
            Ok(value) => return Ok(value),
            Err(start) => start,
        };
        let mut open = self.explore(scene, start)?;
        self.iterate(&mut open)?;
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

    fn iterate(&mut self, open: &mut [Open]) -> Result<(), Obstacle> {
        let standing = f64::from(open[0].scene.stakes.standing());
        let cost = if open[0].scene.stakes == self.root { IMPATIENCE } else { 0.0 };
        let mut is_queued = vec![true; open.len()];
        let mut queue: VecDeque<_> = (0..open.len()).rev().collect();
        while let Some(at) = queue.pop_front() {
            is_queued[at] = false;
            self.regions.effort.spend(2)?;
            let Open { columns, entries, .. } = &open[at];
            let payoff = |row, column| match entries[row * columns + column] {
                Entry::Known(value) => value,
                Entry::Open(child) => open[child].value,
            };
            let value = Matrix::from_fn(entries.len() / columns, *columns, payoff).solve().value;
            let value = value - (value - standing).clamp(-cost, cost);
            if (value - open[at].value).abs() > PRECISION {
                open[at].value = value;
                let parents = open[at].parents.iter().copied();
                queue.extend(parents.filter(|&it| !std::mem::replace(&mut is_queued[it], true)));
            }
        }
        Ok(())
    }
}
