//! The names of openings, by the position that defines each.

use std::sync::LazyLock;

use tetrarch_core::{Game, text};

use crate::board::OthelloBoard;
use crate::{Othello, OthelloPosition};

/// The length of the longest.
pub(crate) const NAMED_PLIES: usize = 21;

fn lines() -> impl Iterator<Item = (&'static str, &'static str)> {
    text::content_lines(include_str!("../opening-names.txt"))
        .map(|(_, line)| line.split_once(' ').expect("a line has moves and a name"))
}

/// What no symmetry changes, and is far quicker to find than the canonical board.
fn disc_counts(board: OthelloBoard) -> [usize; 2] {
    [board.mover, board.opponent].map(|discs| discs.count() as usize)
}

pub(crate) fn name_of(position: &OthelloPosition) -> Option<&'static str> {
    type Named = Vec<(OthelloBoard, &'static str)>;
    /// The canonical boards with their names, by their counts of discs.
    static NAMES: LazyLock<Vec<Vec<Named>>> = LazyLock::new(|| {
        let most = NAMED_PLIES + 4;
        let mut names = vec![vec![Named::new(); most]; most];
        for (moves, name) in lines() {
            let played = Othello::play_moves(&OthelloPosition::START, moves);
            let board = played.expect("the openings are legal").0.board;
            let [mover, opponent] = disc_counts(board);
            names[mover][opponent].push((board.canonical(), name));
        }
        names
    });
    let [mover, opponent] = disc_counts(position.board);
    let named = NAMES.get(mover)?.get(opponent).filter(|named| !named.is_empty())?;
    let board = position.board.canonical();
    named.iter().find(|named| named.0 == board).map(|named| named.1)
}

#[cfg(test)]
mod tests {
    use tetrarch_core::{GameState, History};

    use super::*;

    fn opening(moves: &str) -> Option<&'static str> {
        History::<Othello>::parse(OthelloPosition::START, moves).unwrap().opening()
    }

    #[test]
    fn every_opening_has_its_own_name() {
        assert_eq!(lines().count(), 77);
        assert_eq!(lines().map(|(moves, _)| moves.len() / 2).max(), Some(NAMED_PLIES));
        for (moves, name) in lines() {
            assert_eq!(opening(moves), Some(name));
        }
    }

    #[test]
    fn a_game_keeps_its_last_name_in_any_orientation() {
        assert_eq!(opening("f5"), None);
        for tiger in ["f5d6c3d3c4", "c4e3f6e6f5", "d3c5f6f5e6", "e6f4c3c4d3", "f5d6c3d3c4b5"] {
            assert_eq!(opening(tiger), Some("Tiger"), "{tiger}");
        }
    }
}
