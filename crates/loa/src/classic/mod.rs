//! `classic`: full-width alpha-beta over a hand-crafted evaluation of six features.

mod feature_board;
mod features;
mod file;
mod settings;
mod sketch;
mod tables;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use feature_board::feature_board;
use features::{MOBILITY, NAMES};
use settings::ClassicSettings;
pub(crate) use sketch::sketch;
use tetrarch_core::cpu::{InstructionSet, Portable};
use tetrarch_core::{
    Choice, Evaluation, Feature, Options, Player, Request, Resources, Result, Seed, with_cpu,
};
use tetrarch_search::SearchState;
use tree::{ClassicEvaluator, ClassicTree};

use crate::board::LoaBoard;
use crate::draws::DrawDetector;
use crate::{LinesOfAction, LoaMove, LoaPosition, root};

pub(crate) struct Classic {
    evaluator: ClassicEvaluator,
    state: SearchState,
    kernel: InstructionSet,
}

impl Classic {
    pub fn new(options: &mut Options, resources: &Resources) -> Result<Self> {
        let evaluator = ClassicEvaluator::new(ClassicSettings::from_options(options)?);
        let state = evaluator.settings.user.search_state(resources)?;
        Ok(Self { evaluator, state, kernel: resources.kernel })
    }
}

/// The mover's raw values.
fn raw_values(settings: &ClassicSettings, board: &LoaBoard) -> [f64; 6] {
    let mut values = settings.placement_features(board.own, board.size);
    values[MOBILITY] = settings.mobility(&board.own_targets(Portable), board.other, board.size);
    values
}

impl Player<LinesOfAction> for Classic {
    /// Its files' contents count, and not their names.
    fn fingerprint(&self) -> String {
        let settings = &self.evaluator.settings;
        let checksum = crc32fast::hash(settings.fingerprint_text().as_bytes());
        format!("settings {checksum:08x}{}", settings.user.fingerprint())
    }

    fn new_game(&mut self, seed: Seed) {
        self.state.new_game(seed);
    }

    fn choose(&mut self, position: &LoaPosition, request: &Request<LoaMove>) -> Choice<LoaMove> {
        let evaluator = &self.evaluator;
        let draws = &DrawDetector::new(position);
        evaluator.settings.user.attend(|| {
            with_cpu!(self.kernel, kernel => {
                let tree = ClassicTree { kernel, evaluator, draws };
                let report = |score| evaluator.quantiser.report(score);
                root::choose(&mut self.state, tree, position, request, 0.0, report)
            })
        })
    }

    fn evaluate(&self, position: &LoaPosition) -> Option<Evaluation> {
        let settings = &self.evaluator.settings;
        let [own, other] =
            [position.board, position.board.passed()].map(|it| raw_values(settings, &it));
        let feature = |(index, factor): (usize, f64)| Feature {
            weight: settings.weights[index],
            ..Feature::new(NAMES[index], own[index], other[index], factor)
        };
        let built_in = settings.factors().into_iter().enumerate().map(feature);
        let board = feature_board(&position.board);
        Some(Evaluation { features: settings.user.after(built_in, &board, settings.divisor()) })
    }

    fn settings_file(&self) -> Option<String> {
        Some(file::write(&self.evaluator.settings))
    }
}
