//! The board that a feature is given.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyList, PyString, PyTuple};
use tetrarch_core::{Bitboard, BoardMove, BySide, FeatureBoard, Side, quoted};

/// The pieces of Othello or Lines of Action. It never changes.
///
/// A side is 0 for Black and 1 for White. A square is (file, rank) from 0, so b1 is (1, 0).
#[pyclass(frozen, name = "Board", module = "tetrarch")]
pub(crate) struct PyBoard(pub FeatureBoard);

fn parse_side(side: i64) -> PyResult<Side> {
    let known = usize::try_from(side).ok().and_then(|index| Side::BOTH.get(index).copied());
    known.ok_or_else(|| PyValueError::new_err(format!("a side is 0 or 1, not {side}")))
}

/// The tuples are made once, since a search asks for millions.
fn listed(py: Python<'_>, squares: Bitboard) -> PyResult<Bound<'_, PyList>> {
    static TUPLES: PyOnceLock<Vec<Py<PyTuple>>> = PyOnceLock::new();
    let tuple = |square: u8| Ok(PyTuple::new(py, [square % 8, square / 8])?.unbind());
    let tuples = TUPLES.get_or_try_init(py, || (0..64).map(tuple).collect::<PyResult<_>>())?;
    PyList::new(py, Vec::from_iter(squares.into_iter().map(|square| tuples[square].bind(py))))
}

impl PyBoard {
    fn key(&self) -> ([u64; 2], Side, u8) {
        (self.0.pieces.map(|pieces| pieces.0), self.0.mover, self.0.width)
    }

    fn move_name<'py>(&self, py: Python<'py>, mv: BoardMove) -> Bound<'py, PyString> {
        let name = |square: u8| [b'a' + square % 8, b'1' + square / 8];
        let is_capture = self.0.pieces.iter().any(|pieces| pieces.contains(mv.target.into()));
        let [a, b] = name(mv.origin.unwrap_or(0));
        let [c, d] = name(mv.target);
        let whole = [a, b, if is_capture { b'x' } else { b'-' }, c, d];
        PyString::new(
            py,
            &String::from_utf8_lossy(&whole[if mv.origin.is_some() { 0 } else { 3 }..]),
        )
    }
}

#[pymethods]
impl PyBoard {
    /// The squares along one edge.
    #[getter]
    fn size(&self) -> u8 {
        self.0.width
    }

    /// The side to move.
    #[getter]
    fn mover(&self) -> usize {
        self.0.mover.index()
    }

    /// The squares on which a side's pieces stand.
    fn pieces<'py>(&self, py: Python<'py>, side: i64) -> PyResult<Bound<'py, PyList>> {
        listed(py, self.0.pieces[parse_side(side)?])
    }

    /// All the squares, from a1 along the ranks.
    fn squares<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let rank = Bitboard((1 << self.0.width) - 1);
        listed(
            py,
            (0..self.0.width.into()).fold(Bitboard::EMPTY, |all, at: u32| all | rank << (8 * at)),
        )
    }

    /// The square of a name such as `b1`.
    #[staticmethod]
    fn square(name: &str) -> PyResult<(u8, u8)> {
        match *name.as_bytes() {
            [file @ b'a'..=b'h', rank @ b'1'..=b'8'] => Ok((file - b'a', rank - b'1')),
            _ => Err(PyValueError::new_err(format!("{} is no square", quoted(name)))),
        }
    }

    /// The moves that a side would have if it were to move, such as `f5`, `d1-b3` or `c1xa3`.
    /// A side that must pass has none.
    fn legal_moves<'py>(&self, py: Python<'py>, side: i64) -> PyResult<Bound<'py, PyList>> {
        let mut moves = Vec::with_capacity(64);
        (self.0.rules.moves)(&self.0, parse_side(side)?, &mut moves);
        PyList::new(py, moves.into_iter().map(|mv| self.move_name(py, mv)))
    }

    /// The side whose piece is on a square, or None if it is empty or off the board.
    fn __getitem__(&self, square: (i64, i64)) -> Option<usize> {
        let (file, rank) = square;
        let is_on = (0..8).contains(&file) && (0..8).contains(&rank);
        self.0.pieces.iter().position(|it| is_on && it.contains((8 * rank + file) as usize))
    }

    fn _with_pieces(&self, pieces: [u64; 2], mover: i64) -> PyResult<Self> {
        let pieces = BySide(pieces.map(Bitboard));
        Ok(Self(FeatureBoard { pieces, mover: parse_side(mover)?, ..self.0 }))
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.key() == other.key()
    }

    fn __hash__(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::new().hash_one(self.key())
    }

    fn __str__(&self) -> String {
        (self.0.rules.notation)(&self.0)
    }

    fn __repr__(&self) -> String {
        format!("<Board: {}>", self.__str__())
    }
}
