//! Repetitions, move limits and blocked sides, as a search meets them.

use tetrarch_core::{Bitboard, Score, Side};
use tetrarch_search::MAX_PLY;

use crate::LoaPosition;
use crate::board::{LoaBoard, Placement};
use crate::kernel::LoaKernel;
use crate::rules::{Blocked, LoaRules};

/// A board takes five plies to come back with the other side to move. So below the root, a line
/// this long has ended before it can.
const PLIES_WITHOUT_REPETITION: u32 = 6;

/// The boards on the line that one thread is searching, by ply.
pub(crate) struct RepetitionStack([Placement; MAX_PLY as usize + 1]);

impl Default for RepetitionStack {
    fn default() -> Self {
        Self([[Bitboard::EMPTY; 2]; _])
    }
}

/// What a search must know of the game before its root.
pub(crate) struct DrawDetector {
    pub rules: LoaRules,
    drawing_boards: Vec<(Placement, Side)>,
    plies_left: u16,
}

impl DrawDetector {
    pub fn new(root: &LoaPosition) -> Self {
        let rules = root.rules;
        let drawing_boards = root.drawing_boards();
        Self { rules, drawing_boards, plies_left: rules.max_plies.saturating_sub(root.plies) }
    }

    /// The TT's domain for one `kind` of search under these rules.
    #[inline(always)]
    pub fn domain(&self, kind: u8) -> u64 {
        u64::from(kind) << 16 | u64::from(self.rules.index) << 8
    }

    /// Whether a move limit could end a line of `plies` from `root`.
    pub fn has_limit_within(&self, root: &LoaBoard, plies: u16) -> bool {
        plies >= self.plies_left || root.quiet_plies + plies >= self.rules.max_quiet_plies
    }

    /// Whether the game's history or a move limit could draw it on a child of `board`, which is
    /// `ply` plies from the root.
    #[inline(always)]
    pub fn may_draw_next(&self, board: &LoaBoard, ply: u8) -> bool {
        u16::from(ply) + 1 >= self.plies_left
            || board.quiet_plies + 1 >= self.rules.max_quiet_plies
            || board.quiet_plies >= ply.into() && !self.drawing_boards.is_empty()
    }

    /// Whether a forced result in `plies` from `root` is a proof. The TT knows a board but not the
    /// path to it, so it could hide a draw that depends on the path (graph history interaction).
    pub fn upholds_proof(&self, root: &LoaBoard, plies: u32, is_tt_fresh: bool) -> bool {
        // The first ply is searched without the TT, and sees a win in one.
        if plies <= 2 {
            return true;
        }
        let may_repeat = self.rules.repeats_with_either_mover && plies > PLIES_WITHOUT_REPETITION;
        let may_be_outdated = !is_tt_fresh && !self.drawing_boards.is_empty();
        !may_repeat && !may_be_outdated && !self.has_limit_within(root, plies as u16)
    }

    /// The result for the side to move, if the game ends on a board where nobody is connected.
    /// It does not look at the search's own line.
    #[inline(always)]
    pub fn result(&self, kernel: impl LoaKernel, board: &LoaBoard, ply: u8) -> Option<Score> {
        let rules = &self.rules;
        let placement = board.placement();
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
            _ if board.own_targets(kernel).squares().any() => None,
            Blocked::Loses => Some(-Score::WIN),
            Blocked::Draws => Some(Score::ZERO),
        }
    }

    /// The same, but a board that comes back within the search's line is a draw too: whoever could
    /// force that once could force it again.
    #[inline(always)]
    pub fn result_with_repetition(
        &self,
        kernel: impl LoaKernel,
        repetitions: &mut RepetitionStack,
        board: &LoaBoard,
        ply: u8,
    ) -> Option<Score> {
        let placement = board.placement();
        let place = usize::from(ply);
        repetitions.0[place] = placement;
        let period = self.rules.repetition_period();
        let reversible_plies = usize::from(board.quiet_plies).min(place.saturating_sub(1));
        // Two passes bring a board back soonest.
        let mut back = 2;
        while back <= reversible_plies {
            if repetitions.0[place - back] == placement {
                return Some(Score::ZERO);
            }
            back += period;
        }
        self.result(kernel, board, ply)
    }
}
