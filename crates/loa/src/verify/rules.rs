//! The rules once more, so that a fault in the engine's cannot pass a false proof.
//!
//! A set of squares is a number whose bit `8 * rank + file` stands for each.

pub(super) struct Rules {
    pub name: &'static str,
    pub double_connection_draws: bool,
    /// What a side with no move gets: 0 for a draw, -1 for a loss, and nothing if it passes.
    pub blocked: Option<i8>,
    pub drawing_occurrence: usize,
    pub repeats_with_either_mover: bool,
    pub max_plies: u32,
    pub max_quiet_plies: u32,
}

const STANDARD: Rules = Rules {
    name: "standard",
    double_connection_draws: false,
    blocked: None,
    drawing_occurrence: 3,
    repeats_with_either_mover: false,
    max_plies: 10_000,
    max_quiet_plies: 10_000,
};

pub(super) static RULES: [Rules; 4] = [
    STANDARD,
    Rules { name: "olympiad", double_connection_draws: true, ..STANDARD },
    Rules {
        name: "openspiel",
        blocked: Some(-1),
        drawing_occurrence: 2,
        repeats_with_either_mover: true,
        max_plies: 1000,
        ..STANDARD
    },
    Rules {
        name: "playstrategy",
        double_connection_draws: true,
        blocked: Some(0),
        drawing_occurrence: 5,
        max_quiet_plies: 100,
        ..STANDARD
    },
];

/// The pieces of the side to move, and those of the other.
pub(super) type Pieces = [u64; 2];
/// From one square to another. A pass goes from 0 to 0.
pub(super) type Move = [u8; 2];
pub(super) const PASS: Move = [0, 0];

pub(super) fn squares(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let square = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        square
    })
}

pub(super) fn is_connected(pieces: u64) -> bool {
    let mut group = pieces & pieces.wrapping_neg();
    loop {
        let wide = group | group << 1 & 0xfefe_fefe_fefe_fefe | group >> 1 & 0x7f7f_7f7f_7f7f_7f7f;
        let grown = (wide | wide << 8 | wide >> 8) & pieces;
        if grown == group {
            return group == pieces;
        }
        group = grown;
    }
}

pub(super) fn play([own, other]: Pieces, [from, to]: Move) -> Pieces {
    if from == to { [other, own] } else { [other & !(1 << to), own ^ (1 << from) ^ (1 << to)] }
}

/// One way to go from one square to another.
struct Route {
    to: u8,
    length: u32,
    line: u64,
    between: u64,
}

pub(super) struct Board {
    pub width: usize,
    /// From each square, in the order of their ends.
    routes: Vec<Vec<Route>>,
}

impl Board {
    pub fn new(width: usize) -> Self {
        let is_on = |line: i32| (0..width as i32).contains(&line);
        let route = |from: i32, to: i32| {
            let (files, ranks) = (to % 8 - from % 8, to / 8 - from / 8);
            let length = files.abs().max(ranks.abs());
            let at = |steps: i32| {
                let file = from % 8 + steps * files.signum();
                let rank = from / 8 + steps * ranks.signum();
                if is_on(file) && is_on(rank) { 1u64 << (8 * rank + file) } else { 0 }
            };
            (length > 0 && at(length) == 1 << to).then(|| Route {
                to: to as u8,
                length: length as u32,
                line: (-7..=7).map(at).sum(),
                between: (1..length).map(at).sum(),
            })
        };
        let routes = |from| (0..64).filter_map(|to| route(from, to)).collect();
        Self { width, routes: (0..64).map(routes).collect() }
    }

    /// The moves of the pieces on `origins`, in the order of their squares.
    pub fn moves(&self, [own, other]: Pieces, origins: u64) -> impl Iterator<Item = Move> {
        squares(own & origins).flat_map(move |from| {
            let is_legal = move |route: &&Route| {
                ((own | other) & route.line).count_ones() == route.length
                    && other & route.between == 0
                    && own & 1 << route.to == 0
            };
            self.routes[from].iter().filter(is_legal).map(move |route| [from as u8, route.to])
        })
    }

    /// The same for any rotation or mirror image of the pieces.
    pub fn canonical(&self, pieces: Pieces) -> Pieces {
        let turned = |set: u64, symmetry: usize| {
            let mirror = |line, bit| if symmetry & bit == 0 { line } else { self.width - 1 - line };
            let image = |square: usize| match [mirror(square % 8, 1), mirror(square / 8, 2)] {
                [file, rank] if symmetry & 4 == 0 => 1u64 << (8 * rank + file),
                [file, rank] => 1 << (8 * file + rank),
            };
            squares(set).map(image).sum()
        };
        (0..8).map(|symmetry| pieces.map(|set| turned(set, symmetry))).fold(pieces, Pieces::min)
    }
}
