//! The ends of a game other than connection, as a search meets them.

use tetrarch_core::{Score, Side};
use tetrarch_search::MAX_PLY;

use crate::Position;
use crate::board::{Board, Placement};
use crate::kernel::Kernel;
use crate::rules::{Blocked, Rules};

/// A board takes five plies to come back with the other side to move. So below the root, a line
/// this long has ended before it can.
const PLIES_WITHOUT_REPETITION: u32 = 6;

/// The boards on the line that one thread is searching, by ply.
pub(crate) struct Trail([Placement; MAX_PLY as usize + 1]);

impl Default for Trail {
    fn default() -> Self {
        Self([[0; 2]; _])
    }
}

/// What a search must know of the game before its root.
pub(crate) struct Judge {
    pub rules: Rules,
    drawing_boards: Vec<(Placement, Side)>,
    plies_left: u16,
}

impl Judge {
    pub fn new(root: &Position) -> Self {
        let (rules, drawing_boards) = (root.rules, root.drawing_boards());
        Self { rules, drawing_boards, plies_left: rules.max_plies.saturating_sub(root.plies) }
    }

    /// The table's domain for one `kind` of search under these rules.
    #[inline(always)]
    pub fn domain(&self, kind: u8) -> u64 {
        u64::from(kind) << 16 | u64::from(self.rules.index) << 8
    }

    /// Whether a move limit could end a line of `plies` from `root`.
    pub fn has_limit_within(&self, root: &Board, plies: u16) -> bool {
        plies >= self.plies_left || root.quiet_plies + plies >= self.rules.max_quiet_plies
    }

    /// Whether a forced result in `plies` from `root` is a proof. The table knows a board but not
    /// the way to it, so a draw that depends on the way could have been overlooked.
    pub fn upholds_proof(&self, root: &Board, plies: u32, is_table_fresh: bool) -> bool {
        // The first ply is searched without the table, and sees a win in one.
        if plies <= 2 {
            return true;
        }
        let may_repeat = self.rules.repeats_with_either_mover && plies > PLIES_WITHOUT_REPETITION;
        let may_be_outdated = !is_table_fresh && !self.drawing_boards.is_empty();
        !may_repeat && !may_be_outdated && !self.has_limit_within(root, plies as u16)
    }

    /// The result for the side to move, if the game ends on a board where nobody is connected.
    /// It does not look at the search's own line.
    #[inline(always)]
    pub fn result(&self, kernel: impl Kernel, board: &Board, ply: u8) -> Option<Score> {
        let (rules, placement) = (&self.rules, board.placement());
        let repeats = |&(earlier, mover): &(Placement, Side)| {
            earlier == placement && (mover == board.mover || rules.repeats_with_either_mover)
        };
        if u16::from(ply) >= self.plies_left
            || board.quiet_plies >= rules.max_quiet_plies
            || board.quiet_plies >= ply.into() && self.drawing_boards.iter().any(repeats)
        {
            return Some(Score::ZERO);
        }
        match rules.blocked {
            Blocked::Passes => None,
            _ if board.own_reach(kernel).squares() != 0 => None,
            Blocked::Loses => Some(-Score::WIN),
            Blocked::Draws => Some(Score::ZERO),
        }
    }

    /// The same, but a board that comes back within the search's line is a draw too: whoever could
    /// force that once could force it again.
    #[inline(always)]
    pub fn result_on(
        &self,
        kernel: impl Kernel,
        trail: &mut Trail,
        board: &Board,
        ply: u8,
    ) -> Option<Score> {
        let (placement, place) = (board.placement(), usize::from(ply));
        trail.0[place] = placement;
        let period = self.rules.repetition_period();
        let reach = usize::from(board.quiet_plies).min(place.saturating_sub(1));
        // Two passes bring a board back soonest.
        let mut back = 2;
        while back <= reach {
            if trail.0[place - back] == placement {
                return Some(Score::ZERO);
            }
            back += period;
        }
        self.result(kernel, board, ply)
    }
}
