//! Othello as input planes and action numbers, for reinforcement learning.

use tetrarch_core::{Action, Encoding, History, Observation};

use crate::{Othello, OthelloSquare};

const PASS: usize = 64;

/// Two planes, the mover's discs and the opponent's, with a1 first. An action is its square.
impl Encoding for Othello {
    const ACTIONS: usize = PASS + 1;

    fn shape(_: &dyn Observation) -> [usize; 3] {
        [8, 8, 2]
    }

    fn encode(observation: &dyn Observation, values: &mut [f32]) {
        let board = History::<Self>::of(observation).position().board;
        for (plane, discs) in [board.mover, board.opponent].into_iter().enumerate() {
            for square in discs {
                values[2 * square + plane] = 1.0;
            }
        }
    }

    fn number(observation: &dyn Observation, action: Action) -> usize {
        let mv = History::<Self>::of(observation).legal_moves()[usize::from(action.0)];
        mv.square().map_or(PASS, OthelloSquare::index)
    }
}
