//! Searching a position and reviewing a game, with moves as text.

use serde_json::Value;
use tetrarch_core::cpu::InstructionSet;
use tetrarch_core::{
    Alternating, Choice, FeatureBoard, Game, GameRecord, GameState, History, Limit, Player,
    PlayerSpec, Repertoire, Request, Resources, Result, Scale, Seed, Side, StopSignal,
};
use tetrarch_search::rank_moves;

use crate::practice::{self, Puzzle};
use crate::review::{Review, ReviewSettings};

/// What can be asked of a game with alternating turns and nothing hidden.
pub trait Analysis {
    /// What its scores mean.
    fn scale(&self) -> Scale;

    /// The plies after which the opening and the middle game are over.
    fn phase_plies(&self) -> [usize; 2];

    /// A hash of a position, which its rotations and mirror images share.
    fn key(&self, state: &dyn GameState) -> u64;

    /// Each legal move, with the key of the position after it.
    fn children(&self, state: &dyn GameState) -> Vec<(String, u64)>;

    /// The keys of a checked record's start, and of the position after each move.
    fn keys_along(&self, record: &GameRecord) -> Vec<u64>;

    /// A record's moves and variations, for a player to follow.
    fn repertoire(&self, record: &GameRecord) -> Result<Repertoire>;

    /// A puzzle for each position in which those of some records give `side` a choice.
    fn drill(&self, records: &[GameRecord], side: Side) -> Result<Vec<Puzzle>>;

    /// The deepest count that [`perft`](Self::perft) can hold.
    fn max_perft_depth(&self) -> u8;

    /// Counts the leaves of the move tree. Returns `None` if `stop` was raised first.
    fn perft(
        &self,
        state: &dyn GameState,
        depth: u8,
        kernel: InstructionSet,
        stop: &StopSignal,
    ) -> Option<u64>;

    /// Makes a built-in player.
    fn searcher(
        &self,
        player: &PlayerSpec,
        resources: &Resources,
        seed: Seed,
    ) -> Result<Box<dyn Searcher>>;

    /// Reviews the moves that led to `end`, from the one numbered `first` on, counting from 0.
    /// There is no review if it is stopped.
    fn review(
        &self,
        end: &dyn GameState,
        first: usize,
        settings: &ReviewSettings,
    ) -> Result<Option<Review>>;

    /// What the adjustable player's features measure, if the page can draw that.
    fn sketch(&self, state: &dyn GameState) -> Option<Value>;

    /// The board as a user's own features see it, in a game that takes those.
    fn feature_board(&self, state: &dyn GameState) -> Option<FeatureBoard>;
}

/// A built-in player that keeps its transposition table from one search to the next.
pub trait Searcher {
    /// The best move. `on_progress` hears each better-founded answer.
    fn choose(
        &mut self,
        state: &dyn GameState,
        limit: Limit,
        stop: &StopSignal,
        on_progress: &dyn Fn(&Choice<String>),
    ) -> Choice<String>;

    /// Multi-PV: `on_round` hears every legal move, best first, after each round of search. Mirror
    /// images come in one group.
    fn rank(
        &mut self,
        state: &dyn GameState,
        limit: Limit,
        stop: &StopSignal,
        on_round: &mut dyn FnMut(Vec<Vec<Choice<String>>>),
    );
}

pub(crate) fn position_of<G: Game>(state: &dyn GameState) -> &G::Position {
    History::<G>::of_state(state).position()
}

impl<G: Game> Analysis for Alternating<G> {
    fn scale(&self) -> Scale {
        G::SCALE
    }

    fn phase_plies(&self) -> [usize; 2] {
        G::PHASE_PLIES
    }

    fn key(&self, state: &dyn GameState) -> u64 {
        G::canonical_key(position_of::<G>(state))
    }

    fn children(&self, state: &dyn GameState) -> Vec<(String, u64)> {
        let position = position_of::<G>(state);
        let child = |step: G::Move| (step.to_string(), G::canonical_key(&G::play(position, step)));
        G::legal_moves(position).into_iter().map(child).collect()
    }

    fn keys_along(&self, record: &GameRecord) -> Vec<u64> {
        let start = record.start.as_deref().expect("a checked record has its start");
        let mut position = position_of::<G>(start).clone();
        let mut keys = Vec::with_capacity(record.moves.len() + 1);
        keys.push(G::canonical_key(&position));
        for played in &record.moves {
            let step = G::parse_move(&played.name).expect("a checked record's moves are legal");
            position = G::play(&position, step);
            keys.push(G::canonical_key(&position));
        }
        keys
    }

    fn repertoire(&self, record: &GameRecord) -> Result<Repertoire> {
        let mut repertoire = Repertoire::default();
        repertoire.add::<G>(record, &mut |_| {}).map(|()| repertoire)
    }

    fn drill(&self, records: &[GameRecord], side: Side) -> Result<Vec<Puzzle>> {
        practice::drill::<G>(records, side)
    }

    fn max_perft_depth(&self) -> u8 {
        G::MAX_PERFT_DEPTH
    }

    fn perft(
        &self,
        state: &dyn GameState,
        depth: u8,
        kernel: InstructionSet,
        stop: &StopSignal,
    ) -> Option<u64> {
        G::perft(position_of::<G>(state), depth, kernel, stop)
    }

    fn searcher(
        &self,
        player: &PlayerSpec,
        resources: &Resources,
        seed: Seed,
    ) -> Result<Box<dyn Searcher>> {
        let mut player = G::player(player, resources)?;
        player.new_game(seed);
        Ok(Box::new(player))
    }

    fn review(
        &self,
        end: &dyn GameState,
        first: usize,
        settings: &ReviewSettings,
    ) -> Result<Option<Review>> {
        let whole = History::<G>::of_state(end);
        let (earlier, later) = whole.moves().split_at(first.min(whole.moves().len()));
        let start = History::<G>::new(whole.start().clone(), earlier).position().clone();
        Review::of(&History::<G>::new(start, later), settings)
    }

    fn sketch(&self, state: &dyn GameState) -> Option<Value> {
        G::sketch(position_of::<G>(state))
    }

    fn feature_board(&self, state: &dyn GameState) -> Option<FeatureBoard> {
        G::feature_board(position_of::<G>(state))
    }
}

impl<G: Game> Searcher for Box<dyn Player<G>> {
    fn choose(
        &mut self,
        state: &dyn GameState,
        limit: Limit,
        stop: &StopSignal,
        on_progress: &dyn Fn(&Choice<String>),
    ) -> Choice<String> {
        let listen = |choice: &Choice<G::Move>| on_progress(&choice.named());
        let request = Request::new(limit, stop).reporting(&listen);
        Player::choose(&mut **self, position_of::<G>(state), &request).named()
    }

    fn rank(
        &mut self,
        state: &dyn GameState,
        limit: Limit,
        stop: &StopSignal,
        on_round: &mut dyn FnMut(Vec<Vec<Choice<String>>>),
    ) {
        rank_moves(&mut **self, position_of::<G>(state), limit, stop, |round| {
            on_round(round.iter().map(|it| it.iter().map(Choice::named).collect()).collect());
        });
    }
}
