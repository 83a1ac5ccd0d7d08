//! The network's sparse features: indices into embedding tables, for each fruit, each type, and
//! the game as a whole.

use std::sync::Arc;

use super::race::Race;
use crate::board::{FruitBoard, MAX_FRUIT, MAX_KINDS, set_bits};

/// The most that the contest has of a type. Larger leads and places are seen as this one.
const MAX_OF_KIND: usize = 9;
const TIMES: usize = 32;
const COUNT_BUCKETS: usize = 16;
const STANDINGS: usize = COUNT_BUCKETS * (2 * MAX_OF_KIND + 1);
/// The radii within which a fruit's neighbours are counted.
const RADII: [u8; 2] = [2, 5];
pub(crate) const TABLE_SIZES: [usize; 7] =
    [STANDINGS, TIMES, TIMES, TIMES, MAX_OF_KIND * MAX_OF_KIND, 6 * 12, 4 * 6];

pub(crate) const FRUIT_ROWS: usize = table_start(TABLE_SIZES.len());
pub(crate) const KIND_ROWS: usize = STANDINGS;
pub(crate) const GLOBAL_ROWS: usize = (2 * MAX_KINDS + 1) * (MAX_KINDS + 1);

pub(crate) const fn table_start(table: usize) -> usize {
    if table == 0 { 0 } else { table_start(table - 1) + TABLE_SIZES[table - 1] }
}

/// A table of `count` buckets: one for each number up to `exact`, and then one for each `stride`.
const fn buckets(exact: usize, stride: usize, count: usize) -> [u8; 256] {
    let mut buckets = [0; 256];
    let mut number = 0;
    while number < 256 {
        let bucket =
            if number <= exact { number } else { exact + (number - exact).div_ceil(stride) };
        buckets[number] = if bucket < count { bucket } else { count - 1 } as u8;
        number += 1;
    }
    buckets
}

static TIME_BUCKET: [u8; 256] = buckets(20, 5, TIMES);
static GAP_BUCKET: [u8; 256] = buckets(10, 5, TIMES / 2);
static COUNT_BUCKET: [u8; 256] = buckets(MAX_OF_KIND, 4, COUNT_BUCKETS);

#[inline(always)]
fn bucket(buckets: &[u8; 256], number: usize) -> usize {
    buckets[number % 256].into()
}

/// A board, with the neighbours of each fruit.
pub(crate) struct FeatureExtractor {
    pub board: Arc<FruitBoard>,
    neighbours: [[u64; 2]; MAX_FRUIT],
}

impl FeatureExtractor {
    pub fn new(board: &Arc<FruitBoard>) -> Self {
        let within = |fruit: usize, radius: u8| {
            let is_near = |&it: &usize| board.squares[it].distance(board.squares[fruit]) <= radius;
            set_bits(board.all & !(1 << fruit)).filter(is_near).fold(0, |set, it| set | 1 << it)
        };
        let neighbours = std::array::from_fn(|fruit| RADII.map(|radius| within(fruit, radius)));
        Self { board: Arc::clone(board), neighbours }
    }

    /// The types that are still open, as a set.
    #[inline(always)]
    pub fn open_kinds(&self, race: &Race) -> u64 {
        let is_open = |kind: usize| u64::from(self.board.of_kind[kind] & race.material.live != 0);
        (0..MAX_KINDS).fold(0, |set, kind| set | is_open(kind) << kind)
    }

    /// The margin in settled types, and how many are open.
    #[inline(always)]
    pub fn global_row(&self, race: &Race) -> usize {
        let margin = (race.material.settled + MAX_KINDS as i8) as usize;
        margin * (MAX_KINDS + 1) + self.open_kinds(race).count_ones() as usize
    }

    /// The fruit left of a type, and the lead in it.
    #[inline(always)]
    pub fn kind_row(&self, race: &Race, kind: usize) -> usize {
        let left = race.material.left(&self.board, kind);
        let lead = race.material.leads[kind % MAX_KINDS];
        let lead = lead.clamp(-(MAX_OF_KIND as i8), MAX_OF_KIND as i8) + MAX_OF_KIND as i8;
        bucket(&COUNT_BUCKET, left as usize) * (2 * MAX_OF_KIND + 1) + lead as usize
    }

    /// For each live fruit of a type: the standing; when each player could be there, and by how
    /// much the sooner; its place among the type's for each; and its neighbours, of any type and of
    /// its own.
    #[inline(always)]
    pub fn for_each_fruit(
        &self,
        race: &Race,
        kind: usize,
        mut visit: impl FnMut([usize; TABLE_SIZES.len()]),
    ) {
        let live = race.material.live;
        let standing = self.kind_row(race, kind);
        let fruit = live & self.board.of_kind[kind % MAX_KINDS];
        let arrivals = |fruit: usize| {
            let square = self.board.squares[fruit];
            [race.own.distance(square), race.other.distance(square) + race.delay].map(usize::from)
        };
        let mut times = [0u64; 2];
        for [own, other] in set_bits(fruit).map(arrivals) {
            times = [times[0] | 1 << own.min(63), times[1] | 1 << other.min(63)];
        }
        let count = |set: u64, bound: usize| (set.count_ones() as usize).min(bound - 1);
        let place = |times: u64, time: usize| count(times & ((1 << time.min(63)) - 1), MAX_OF_KIND);
        for one in set_bits(fruit) {
            let [own, other] = arrivals(one);
            let [close, near] = self.neighbours[one];
            visit([
                standing,
                const { table_start(1) } + bucket(&TIME_BUCKET, own),
                const { table_start(2) } + bucket(&TIME_BUCKET, other),
                const { table_start(3) }
                    + TIMES / 2
                    + bucket(&GAP_BUCKET, other.saturating_sub(own))
                    - bucket(&GAP_BUCKET, own.saturating_sub(other)),
                const { table_start(4) }
                    + place(times[0], own) * MAX_OF_KIND
                    + place(times[1], other),
                const { table_start(5) } + count(close & live, 6) * 12 + count(near & live, 12),
                const { table_start(6) } + count(close & fruit, 4) * 6 + count(near & fruit, 6),
            ]);
        }
    }
}
