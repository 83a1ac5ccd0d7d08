//! A labelled race, as the features that the network sees.

use bytemuck::{Pod, Zeroable};

use crate::best::features::{FeatureExtractor, GLOBAL_ROWS, KIND_ROWS, TABLE_SIZES, table_start};
use crate::best::race::Race;
use crate::board::{MAX_FRUIT, MAX_KINDS, set_bits};

/// A fruit's first row is its type's, so it keeps only the others.
pub(super) const OWN_TABLES: usize = TABLE_SIZES.len() - 1;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct RaceSample {
    /// The value for the mover.
    pub(super) label: f32,
    kind_rows: [u16; MAX_KINDS],
    /// The live fruit of each type.
    counts: [u8; MAX_KINDS],
    /// Those fruit, type by type: their rows within each table.
    fruit: [[u8; OWN_TABLES]; MAX_FRUIT],
    pub(super) global_row: u8,
    padding: [u8; 3],
}

/// An open type.
#[derive(Clone, Copy)]
pub(super) struct KindFeatures<'a> {
    pub row: usize,
    pub fruit: &'a [[u8; OWN_TABLES]],
}

impl KindFeatures<'_> {
    /// The rows of one of its fruit.
    #[inline(always)]
    pub fn rows(self, fruit: &[u8; OWN_TABLES]) -> [usize; TABLE_SIZES.len()] {
        const STARTS: [usize; OWN_TABLES] = [
            table_start(1),
            table_start(2),
            table_start(3),
            table_start(4),
            table_start(5),
            table_start(6),
        ];
        let mut rows = [self.row; TABLE_SIZES.len()];
        for table in 0..OWN_TABLES {
            rows[table + 1] = STARTS[table] + usize::from(fruit[table]);
        }
        rows
    }
}

impl RaceSample {
    pub(super) fn new(extractor: &FeatureExtractor, race: &Race, label: f32) -> Self {
        let mut sample =
            Self { label, global_row: extractor.global_row(race) as u8, ..Self::zeroed() };
        let mut places = sample.fruit.iter_mut();
        for kind in set_bits(extractor.open_kinds(race)) {
            sample.kind_rows[kind] = extractor.kind_row(race, kind) as u16;
            extractor.for_each_fruit(race, kind, |rows| {
                *places.next().expect("a board has no more fruit") =
                    std::array::from_fn(|at| (rows[at + 1] - table_start(at + 1)) as u8);
                sample.counts[kind] += 1;
            });
        }
        sample
    }

    pub(super) fn live_fruit(&self) -> usize {
        self.counts.iter().map(|&count| usize::from(count)).sum()
    }

    #[inline(always)]
    pub(super) fn kinds(&self) -> impl Iterator<Item = KindFeatures<'_>> {
        let mut rest = &self.fruit[..];
        let open = self.counts.iter().zip(self.kind_rows).filter(|(count, _)| **count > 0);
        open.map(move |(&count, row)| {
            let fruit;
            (fruit, rest) = rest.split_at(count.into());
            KindFeatures { row: row.into(), fruit }
        })
    }

    pub(super) fn is_valid(&self) -> bool {
        let fits = |(&row, &size): (&u8, &usize)| usize::from(row) < size;
        self.label.abs() <= 1.0
            && self.live_fruit() <= MAX_FRUIT
            && usize::from(self.global_row) < GLOBAL_ROWS
            && self.kind_rows.iter().all(|&row| usize::from(row) < KIND_ROWS)
            && self.fruit.iter().all(|rows| rows.iter().zip(&TABLE_SIZES[1..]).all(fits))
    }
}
