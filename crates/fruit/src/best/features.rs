//! What the network sees of a race: rows to add up for each fruit, each type, and the whole.

use std::sync::Arc;

use super::race::Race;
use crate::board::{Board, MAX_FRUIT, MAX_KINDS, members};

/// The most that the contest has of a type. Larger leads and places are seen as this one.
const MOST: usize = 9;
const TIMES: usize = 32;
const STOCKS: usize = 16;
const STANDINGS: usize = STOCKS * (2 * MOST + 1);
/// The radii within which a fruit's neighbours are counted.
const RADII: [u8; 2] = [2, 5];
const TABLES: [usize; 7] = [STANDINGS, TIMES, TIMES, TIMES, MOST * MOST, 6 * 12, 4 * 6];

pub(crate) const FRUIT_ROWS: usize = start(TABLES.len());
pub(crate) const KIND_ROWS: usize = STANDINGS;
pub(crate) const WHOLE_ROWS: usize = (2 * MAX_KINDS + 1) * (MAX_KINDS + 1);

const fn start(table: usize) -> usize {
    if table == 0 { 0 } else { start(table - 1) + TABLES[table - 1] }
}

/// Tells numbers apart up to `exact`, and then in runs of `stride`, in `count` classes.
const fn classes(exact: usize, stride: usize, count: usize) -> [u8; 256] {
    let (mut classes, mut number) = ([0; 256], 0);
    while number < 256 {
        let class =
            if number <= exact { number } else { exact + (number - exact).div_ceil(stride) };
        classes[number] = if class < count { class } else { count - 1 } as u8;
        number += 1;
    }
    classes
}

static TIME_CLASSES: [u8; 256] = classes(20, 5, TIMES);
static GAP_CLASSES: [u8; 256] = classes(10, 5, TIMES / 2);
static STOCK_CLASSES: [u8; 256] = classes(MOST, 4, STOCKS);

#[inline(always)]
fn class(classes: &[u8; 256], number: usize) -> usize {
    classes[number % 256].into()
}

/// A board, with the neighbours of each fruit.
pub(crate) struct Terrain {
    pub board: Arc<Board>,
    neighbours: [[u64; 2]; MAX_FRUIT],
}

impl Terrain {
    pub fn new(board: &Arc<Board>) -> Self {
        let within = |fruit: usize, radius: u8| {
            let is_near = |&it: &usize| board.squares[it].distance(board.squares[fruit]) <= radius;
            members(board.all & !(1 << fruit)).filter(is_near).fold(0, |set, it| set | 1 << it)
        };
        let neighbours = std::array::from_fn(|fruit| RADII.map(|radius| within(fruit, radius)));
        Self { board: Arc::clone(board), neighbours }
    }

    /// The types that are still open, as a set.
    #[inline(always)]
    pub fn open_kinds(&self, race: &Race) -> u64 {
        let is_open = |kind: usize| u64::from(self.board.of_kind[kind] & race.stakes.live != 0);
        (0..MAX_KINDS).fold(0, |set, kind| set | is_open(kind) << kind)
    }

    /// The margin in settled types, and how many are open.
    #[inline(always)]
    pub fn whole_row(&self, race: &Race) -> usize {
        let margin = (race.stakes.settled + MAX_KINDS as i8) as usize;
        margin * (MAX_KINDS + 1) + self.open_kinds(race).count_ones() as usize
    }

    /// The fruit left of a type, and the lead in it.
    #[inline(always)]
    pub fn kind_row(&self, race: &Race, kind: usize) -> usize {
        let (left, lead) =
            (race.stakes.left(&self.board, kind), race.stakes.leads[kind % MAX_KINDS]);
        let lead = lead.clamp(-(MOST as i8), MOST as i8) + MOST as i8;
        class(&STOCK_CLASSES, left as usize) * (2 * MOST + 1) + lead as usize
    }

    /// For each live fruit of a type: the standing; when each player could be there, and by how
    /// much the sooner; its place among the type's for each; and its neighbours, of any type and of its own.
    #[inline(always)]
    pub fn for_each_fruit(
        &self,
        race: &Race,
        kind: usize,
        mut visit: impl FnMut([usize; TABLES.len()]),
    ) {
        let (live, standing) = (race.stakes.live, self.kind_row(race, kind));
        let fruit = live & self.board.of_kind[kind % MAX_KINDS];
        let arrivals = |fruit: usize| {
            let square = self.board.squares[fruit];
            [race.own.distance(square), race.other.distance(square) + race.delay].map(usize::from)
        };
        let mut times = [0u64; 2];
        for [own, other] in members(fruit).map(arrivals) {
            times = [times[0] | 1 << own.min(63), times[1] | 1 << other.min(63)];
        }
        let count = |set: u64, bound: usize| (set.count_ones() as usize).min(bound - 1);
        let place = |times: u64, time: usize| count(times & ((1 << time.min(63)) - 1), MOST);
        for one in members(fruit) {
            let ([own, other], [close, near]) = (arrivals(one), self.neighbours[one]);
            visit([
                standing,
                const { start(1) } + class(&TIME_CLASSES, own),
                const { start(2) } + class(&TIME_CLASSES, other),
                const { start(3) } + TIMES / 2 + class(&GAP_CLASSES, other.saturating_sub(own))
                    - class(&GAP_CLASSES, own.saturating_sub(other)),
                const { start(4) } + place(times[0], own) * MOST + place(times[1], other),
                const { start(5) } + count(close & live, 6) * 12 + count(near & live, 12),
                const { start(6) } + count(close & fruit, 4) * 6 + count(near & fruit, 6),
            ]);
        }
    }
}
