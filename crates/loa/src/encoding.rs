//! Lines of Action as input planes and action numbers, for reinforcement learning.

use tetrarch_core::{Action, Encoding, History, Observation};

use crate::{LinesOfAction, LoaMove};

/// Two planes, the mover's pieces and the opponent's, with a1 first. An action is 64 times its
/// origin plus its target, on every size of board, and a pass is 0.
impl Encoding for LinesOfAction {
    const ACTIONS: usize = LoaMove::INDICES;

    fn shape(observation: &dyn Observation) -> [usize; 3] {
        let width = History::<Self>::of(observation).position().board.size.width();
        [width, width, 2]
    }

    fn encode(observation: &dyn Observation, values: &mut [f32]) {
        let board = &History::<Self>::of(observation).position().board;
        for (plane, pieces) in [board.own, board.other].into_iter().enumerate() {
            for square in pieces {
                values[2 * (square / 8 * board.size.width() + square % 8) + plane] = 1.0;
            }
        }
    }

    fn number(observation: &dyn Observation, action: Action) -> usize {
        History::<Self>::of(observation).legal_moves()[usize::from(action.0)].index()
    }
}
