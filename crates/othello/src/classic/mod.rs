//! `classic`: full-width alpha-beta over a hand-crafted evaluation of six features.

mod features;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use features::feature_board;
use features::{DIRECTIONS, NAMES, QUARTER, SHAPE, WEIGHTS};
use tetrarch_classic::{Quantiser, Table, UserTerms, read_tables, write_weights};
use tetrarch_core::cpu::{InstructionSet, Portable};
use tetrarch_core::{
    Choice, Evaluation, Feature, Game, Options, Player, Request, Resources, Result, Seed, with_cpu,
};
use tetrarch_search::SearchState;
use tree::ClassicTree;

use crate::{Othello, OthelloMove, OthelloPosition};

pub(crate) struct Classic {
    evaluator: ClassicEvaluator,
    state: SearchState,
    kernel: InstructionSet,
}

struct ClassicEvaluator {
    /// In the order of [`NAMES`].
    weights: [f64; 6],
    table: Table,
    user: UserTerms,
    quantiser: Quantiser,
}

impl Classic {
    pub fn new(options: &mut Options, resources: &Resources) -> Result<Self> {
        let mut user = UserTerms::load(options)?;
        let mut weights = WEIGHTS;
        for (weight, parameter) in weights.iter_mut().zip(features::parameters(WEIGHTS)) {
            *weight = user.built_in(options, parameter)?;
        }
        let mut table = SHAPE.symmetric(&QUARTER);
        read_tables(options, &[SHAPE], std::slice::from_mut(&mut table))?;
        user.read_weights(options, &NAMES, &mut weights)?;
        let terms = weights.iter().zip(features::largest_differences(&table));
        let quantiser = user.quantiser(terms.map(|(weight, most)| weight.abs() * most).sum());
        let state = user.search_state(resources)?;
        let evaluator = ClassicEvaluator { weights, table, user, quantiser };
        Ok(Self { evaluator, state, kernel: resources.kernel })
    }
}

impl Player<Othello> for Classic {
    /// Its files' contents count, and not their names.
    fn fingerprint(&self) -> String {
        let ClassicEvaluator { weights, table, user, .. } = &self.evaluator;
        let checksum = crc32fast::hash(format!("{weights:?} {table:?}").as_bytes());
        format!("settings {checksum:08x}{}", user.fingerprint())
    }

    fn new_game(&mut self, seed: Seed) {
        self.state.new_game(seed);
    }

    fn choose(
        &mut self,
        position: &OthelloPosition,
        request: &Request<OthelloMove>,
    ) -> Choice<OthelloMove> {
        if let Some(outcome) = position.outcome() {
            return Choice::at_end(tree::decisive(outcome.score_for(position.mover).hundredths()));
        }
        let evaluator = &self.evaluator;
        let moves = Othello::legal_moves(position);
        let shown = |choice: &Choice<OthelloMove>| Choice {
            score: evaluator.quantiser.report(choice.score),
            ..choice.clone()
        };
        evaluator.user.attend(|| {
            with_cpu!(self.kernel, kernel => {
                let tree = ClassicTree { kernel, evaluator };
                self.state.choose(tree, position, &moves, request, 0.0, shown)
            })
        })
    }

    fn evaluate(&self, position: &OthelloPosition) -> Option<Evaluation> {
        let ClassicEvaluator { weights, table, user, .. } = &self.evaluator;
        let boards = [position.board, position.board.passed()];
        let [own, other] = boards.map(|board| features::raw_values(Portable, board, table));
        let built_in = (0..NAMES.len()).map(|at| Feature {
            weight: weights[at],
            ..Feature::new(NAMES[at], own[at], other[at], DIRECTIONS[at] * weights[at])
        });
        Some(Evaluation { features: user.after(built_in, &feature_board(position), 1.0) })
    }

    fn settings_file(&self) -> Option<String> {
        let ClassicEvaluator { weights, table, user, .. } = &self.evaluator;
        let text = write_weights(Othello::TITLE, features::parameters(*weights), user);
        Some(text + "\n# The piece-square table, as the board is drawn." + &SHAPE.write(table))
    }
}
