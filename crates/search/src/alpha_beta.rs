//! A whole player for any game that has an evaluation.

use tetrarch_core::{
    Choice, Evaluation, Feature, Game, Options, Parameters, Player, Request, Resources, Result,
    Score, Seed,
};

use crate::{GameTree, Key, LmrStyle, LmrTree, MoveList, SearchState};

/// What [`AlphaBeta`] needs besides a game's rules.
pub trait Searchable: Game<Position: Copy> {
    /// The numbers in its evaluation, which become the player's options.
    type Weights: Parameters + Send + Sync;

    /// [`move_index`](Self::move_index) is below this, which is at most 65,535.
    const MOVE_INDICES: usize;

    /// A number that no other move of the same position has.
    fn move_index(legal_move: Self::Move) -> usize;

    /// Two words that differ between any two positions, or a hash of that size.
    fn key(position: &Self::Position) -> [u64; 2];

    /// The terms of the evaluation of a game that is not over. The search sees their sum in
    /// hundredths, within ±9,000.
    fn features(
        weights: &Self::Weights,
        position: &Self::Position,
    ) -> impl IntoIterator<Item = Feature>;
}

/// Iterative deepening with a transposition table, on any number of threads. At a given depth it
/// equals minimax.
pub struct AlphaBeta<G: Searchable> {
    weights: G::Weights,
    state: SearchState,
}

impl<G: Searchable> AlphaBeta<G> {
    /// The [`Maker`](tetrarch_core::Maker) for [`Game::PLAYERS`].
    pub fn make(options: &mut Options, resources: &Resources) -> Result<Box<dyn Player<G>>> {
        let weights = G::Weights::from_options(options)?;
        Ok(Box::new(Self { weights, state: SearchState::new(resources)? }))
    }
}

pub(crate) fn result<G: Game>(position: &G::Position) -> Option<Score> {
    G::outcome(position).map(|outcome| outcome.score_for(G::mover(position)))
}

impl<G: Searchable> Player<G> for AlphaBeta<G> {
    fn new_game(&mut self, seed: Seed) {
        self.state.new_game(seed);
    }

    fn choose(&mut self, position: &G::Position, request: &Request<G::Move>) -> Choice<G::Move> {
        if let Some(score) = result::<G>(position) {
            return Choice::at_end(score);
        }
        let tree = SearchableTree::<G>(&self.weights);
        let moves = G::legal_moves(position);
        self.state.choose(tree, position, &moves, request, 0.0, Choice::clone)
    }

    fn evaluate(&self, position: &G::Position) -> Option<Evaluation> {
        Some(Evaluation { features: G::features(&self.weights, position).into_iter().collect() })
    }
}

pub(crate) struct SearchableTree<'a, G: Searchable>(pub &'a G::Weights);

impl<G: Searchable> Clone for SearchableTree<'_, G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: Searchable> Copy for SearchableTree<'_, G> {}

impl<G: Searchable> GameTree for SearchableTree<'_, G> {
    type Node = G::Position;
    type Move = G::Move;
    type ThreadData = ();
    type Style = LmrStyle;

    const MOVE_INDICES: usize = G::MOVE_INDICES;
    const ASPIRATION: Score = Score::from_units(5);

    fn moves(self, position: &G::Position, list: &mut MoveList<G::Move>) {
        G::list_moves(position, list);
    }

    fn play(self, position: &G::Position, legal_move: G::Move) -> G::Position {
        G::play(position, legal_move)
    }

    fn evaluate(self, (): &mut (), position: &G::Position) -> Score {
        let sum: f64 = G::features(self.0, position).into_iter().map(|it| it.share).sum();
        Score::from_hundredths((100.0 * sum).round() as i32)
            .clamp(-Score::MAX_ESTIMATE, Score::MAX_ESTIMATE)
    }

    fn key(self, position: &G::Position) -> Key {
        let [first, second] = G::key(position);
        Key::from_words(first, second, 0)
    }

    fn move_index(legal_move: G::Move) -> usize {
        G::move_index(legal_move)
    }
}

impl<G: Searchable> LmrTree for SearchableTree<'_, G> {
    fn terminal_score(self, (): &mut (), position: &G::Position, _: u8) -> Option<Score> {
        result::<G>(position)
    }
}
