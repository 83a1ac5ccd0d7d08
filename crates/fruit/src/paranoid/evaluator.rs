//! The paranoid bot's evaluation. Its sums keep the original's order, since ties decide the
//! pruning.

use tetrarch_core::{Evaluation, Feature};

use crate::board::{Coord, FruitBoard, MAX_FRUIT, MAX_KINDS, set_bits};
use crate::position::Holdings;

tetrarch_core::parameters! {
    pub(crate) struct ParanoidWeights {
        /// For a type that is won.
        won = 1.0, 0.0..=10.0, feature();
        /// For the lead in an open type, as a share of its total.
        lead = 1.0, 0.0..=10.0, feature();
        /// For being the nearer to each fruit.
        distance = 0.5, 0.0..=10.0, feature();
        /// Added to each distance before it is inverted.
        reach = 1.0, 0.1..=20.0;
        /// How much less a fruit counts for each that the leader still needs of its type.
        need = 1.0, 0.0..=10.0;
        /// The same for each fruit of the lead.
        gap = 1.0, 0.0..=10.0;
        /// Added to those two.
        damping = 2.0, 0.1..=20.0;
        /// A position `d` turns from the horizon counts this to the power `d + 1`.
        shallow = 0.1, 0.0..=1.0, off(0.0);
    }
}

/// The double that has the same decimal digits, so that 0.1 is the original's 0.1.
pub(super) fn to_decimal_f64(weight: f32) -> f64 {
    weight.to_string().parse().expect("a number reads back")
}

pub(super) struct ParanoidEvaluator {
    won: f64,
    lead: f64,
    distance: f64,
    need: f64,
    gap: f64,
    damping: f64,
    reach: f64,
    /// For each square of the board, by column and row, its nearness to each fruit.
    nearness: Vec<[f64; MAX_FRUIT]>,
    height: usize,
}

/// The part of the score that does not depend on where the players stand.
#[derive(Clone, Copy)]
pub(super) struct TypeTerms {
    won: [usize; 2],
    score: f64,
    /// The fruit that counts.
    open: u64,
    /// What the distance term of each type's fruit is divided by.
    divisors: [f64; MAX_KINDS],
}

impl ParanoidEvaluator {
    pub fn new(weights: &ParanoidWeights) -> Self {
        let ParanoidWeights { won, lead, distance, reach, need, gap, damping, .. } = *weights;
        let [won, lead, distance, reach, need, gap, damping] =
            [won, lead, distance, reach, need, gap, damping].map(to_decimal_f64);
        Self { won, lead, distance, need, gap, damping, reach, nearness: Vec::new(), height: 0 }
    }

    /// Call it before anything is scored on a board.
    pub fn prepare(&mut self, board: &FruitBoard) {
        let squares = (0..board.width).flat_map(|x| (0..board.height).map(move |y| Coord { x, y }));
        let row =
            |from: Coord| board.squares.map(|to| 1.0 / (f64::from(from.distance(to)) + self.reach));
        self.nearness = squares.map(row).collect();
        self.height = board.height.into();
    }

    #[inline(always)]
    pub fn types(&self, board: &FruitBoard, left: u64, halves: &Holdings) -> TypeTerms {
        let mut types = TypeTerms { won: [0; 2], score: 0.0, open: 0, divisors: [1.0; MAX_KINDS] };
        for (kind, &total) in board.totals.iter().enumerate() {
            if let Some(side) = halves.iter().position(|held| held[kind] > total) {
                types.won[side] += 1;
                types.score += [self.won, -self.won][side];
                continue;
            }
            let [own, other] = halves.map(|it| f64::from(it[kind]) / 2.0);
            let total = f64::from(total);
            types.score += self.lead * (own - other) / total;
            types.open |= left & board.of_kind[kind];
            let need = (total + 1.0) / 2.0 - own.max(other);
            types.divisors[kind] = self.need * need + self.gap * (own - other).abs() + self.damping;
        }
        if 2 * types.won[0] > board.totals.len() {
            types.score = f64::INFINITY;
            types.open = 0;
        } else if types.won.map(|won| 2 * won) == [board.totals.len(); 2] {
            types.score = 0.0;
            types.open = 0;
        }
        types
    }

    #[inline(always)]
    fn nearness(&self, square: Coord) -> &[f64; MAX_FRUIT] {
        &self.nearness[usize::from(square.x) * self.height + usize::from(square.y)]
    }

    #[inline(always)]
    pub fn score(&self, board: &FruitBoard, types: &TypeTerms, squares: [Coord; 2]) -> f64 {
        let own = self.nearness(squares[0]);
        let other = self.nearness(squares[1]);
        set_bits(types.open).fold(types.score, |score, fruit| {
            score + self.distance * (own[fruit] - other[fruit]) / types.divisors[board.kind(fruit)]
        })
    }

    pub fn terms(
        &self,
        board: &FruitBoard,
        left: u64,
        halves: &Holdings,
        squares: [Coord; 2],
    ) -> Evaluation {
        let types = self.types(board, left, halves);
        let term =
            |name, weight, raw: &dyn Fn(usize) -> f64| Feature::new(name, raw(0), raw(1), weight);
        let share = |side: usize| {
            let open = board.totals.iter().enumerate();
            let open = open.filter(|&(kind, &total)| halves.iter().all(|held| held[kind] <= total));
            open.fold(0.0, |sum, (kind, &all)| {
                sum + f64::from(halves[side][kind]) / f64::from(2 * all)
            })
        };
        let proximity = |side: usize| {
            set_bits(types.open).fold(0.0, |sum, fruit| {
                sum + self.nearness(squares[side])[fruit] / types.divisors[board.kind(fruit)]
            })
        };
        let mut victory =
            term("victory", 0.0, &|side| f64::from(2 * types.won[side] > board.totals.len()));
        victory.share = if victory.mover > 0.0 { f64::INFINITY } else { 0.0 };
        let features = vec![
            term("won", self.won, &|side| types.won[side] as f64),
            term("lead", self.lead, &share),
            term("distance", self.distance, &proximity),
            victory,
        ];
        Evaluation { features }
    }
}
