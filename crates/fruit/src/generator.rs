//! The kit's numbered boards.

use crate::board::{Coord, FruitBoard};
use crate::position::FruitPosition;

/// The kit picks its own boards below this number.
pub(crate) const KIT_BOARDS: u64 = 999_999;

/// RC4, keyed and read as the kit's random library does.
struct Rc4 {
    state: [u8; 256],
    i: u8,
    j: u8,
}

impl Rc4 {
    fn new(number: u64) -> Self {
        let key = format!("{number}\0");
        let mut state = std::array::from_fn(|index| index as u8);
        let mut j = 0u8;
        for (i, byte) in (0..256).zip(key.bytes().cycle()) {
            j = j.wrapping_add(state[i]).wrapping_add(byte);
            state.swap(i, j.into());
        }
        let mut random = Self { state, i: 0, j: 0 };
        for _ in 0..256 {
            random.byte();
        }
        random
    }

    fn byte(&mut self) -> u8 {
        self.i = self.i.wrapping_add(1);
        self.j = self.j.wrapping_add(self.state[usize::from(self.i)]);
        let [i, j] = [self.i, self.j].map(usize::from);
        self.state.swap(i, j);
        self.state[usize::from(self.state[i].wrapping_add(self.state[j]))]
    }

    fn fraction(&mut self) -> f64 {
        let mut numerator = (0..6).fold(0.0, |sum, _| 256.0 * sum + f64::from(self.byte()));
        let mut denominator = (1u64 << 48) as f64;
        let mut last = 0;
        while numerator < (1u64 << 52) as f64 {
            numerator = 256.0 * (numerator + f64::from(last));
            denominator *= 256.0;
            last = self.byte();
        }
        while numerator >= (1u64 << 53) as f64 {
            numerator /= 2.0;
            denominator /= 2.0;
            last >>= 1;
        }
        (numerator + f64::from(last)) / denominator
    }

    fn below(&mut self, bound: usize) -> usize {
        (bound as f64 * self.fraction()) as usize
    }

    fn empty_square(&mut self, columns: &[Vec<u8>]) -> [usize; 2] {
        loop {
            let [x, y] = [self.below(columns.len()), self.below(columns[0].len())];
            if columns[x][y] == 0 {
                return [x, y];
            }
        }
    }
}

pub(crate) fn numbered(number: u64) -> FruitPosition {
    let mut random = Rc4::new(number);
    let height = 5 + random.below(11);
    let width = 5 + random.below(11);
    let kinds = loop {
        let kinds = (3.0 * random.fraction() + 3.0) as u8;
        if usize::from(kinds * kinds) < width * height {
            break kinds;
        }
    };
    let mut columns = vec![vec![0; height]; width];
    for kind in (1..=kinds).flat_map(|kind| std::iter::repeat_n(kind, (2 * kind - 1).into())) {
        let [x, y] = random.empty_square(&columns);
        columns[x][y] = kind;
    }
    let [x, y] = random.empty_square(&columns).map(|at| at as u8);
    FruitPosition::start(
        FruitBoard::new(&columns, &[]).expect("it is within the limits"),
        Coord { x, y },
    )
}

#[test]
fn board_123_is_the_kits() {
    let mut random = Rc4::new(123);
    let position = numbered(123);
    let found = [(); 3].map(|()| random.fraction());
    assert_eq!(found, [0.047035554534303387, 0.848563925739746, 0.7598672967721807]);
    let FruitBoard { width, height, totals, .. } = &*position.board;
    assert_eq!((*width, *height, &totals[..]), (14, 5, &[1, 3, 5, 7, 9][..]));
    assert_eq!(position.squares[0].pair(), [1, 3]);
}
