//! The searches behind a review: in each position, the best move besides the one that was played.
//!
//! Each runs on one thread, from an empty table, in the position's canonical orientation. So none
//! depends on another, on the thread that takes it, or on which way round the game was played.

use std::cell::Cell;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use tetrarch_core::{
    Choice, Game, History, Limit, Player, PlayerSpec, Request, Resources, Result, Seed, StopSignal,
    moves_towards, reorient,
};

/// The positions of a shorter game get no more of the budget than those of one this long.
const LEAST_SHARES: usize = 40;

pub(super) struct Searches<'a, G: Game> {
    /// Before each move, and after the last.
    positions: Vec<G::Position>,
    limit: Limit,
    stop: &'a StopSignal,
}

impl<'a, G: Game> Searches<'a, G> {
    pub fn new(game: &History<G>, limit: Option<Limit>, stop: &'a StopSignal) -> Self {
        let mut positions = vec![game.start().clone()];
        for (ply, &step) in game.moves().iter().enumerate() {
            positions.push(G::play(&positions[ply], step));
        }
        let limited = positions.iter().filter(|position| !G::is_easily_solved(position)).count();
        let share = (G::REVIEW_NODES / limited.max(LEAST_SHARES) as u64).max(1);
        Self { positions, limit: limit.unwrap_or(Limit::Nodes(share)), stop }
    }

    /// What was found in each position. That is nothing where there was no other move.
    pub fn run(
        &self,
        spec: &PlayerSpec,
        resources: &Resources,
        on_progress: &(dyn Fn(usize) + Sync),
    ) -> Result<Vec<Option<Choice<G::Move>>>> {
        // The first position that is solved can take far the longest, so it must not start last.
        let mut order: Vec<_> = (0..self.positions.len()).collect();
        order.sort_by_key(|&ply| !G::is_easily_solved(&self.positions[ply]));
        let found: Vec<_> = order.iter().map(|_| OnceLock::new()).collect();
        let taken = AtomicUsize::new(0);
        let done = AtomicUsize::new(0);
        let work = |mut player: Box<dyn Player<G>>| {
            while let Some(&ply) = order.get(taken.fetch_add(1, Relaxed))
                && !self.stop.is_raised()
            {
                found[ply].get_or_init(|| self.search(&mut *player, ply));
                on_progress(done.fetch_add(1, Relaxed) + 1);
            }
        };

        let make_player = || G::player(spec, &Resources { threads: 1, book: false, ..*resources });
        let own_player = make_player()?;
        let helpers = (1..resources.threads.min(order.len())).map(|_| make_player());
        let helpers = helpers.collect::<Result<Vec<_>>>()?;
        std::thread::scope(|scope| {
            for player in helpers {
                // If the system has no more threads to give, the review only gets slower.
                std::thread::Builder::new().spawn_scoped(scope, move || work(player)).ok();
            }
            work(own_player);
        });
        Ok(found.into_iter().map(|choice| choice.into_inner().flatten()).collect())
    }

    fn search(&self, player: &mut dyn Player<G>, ply: usize) -> Option<Choice<G::Move>> {
        let position = &self.positions[ply];
        if let Some(outcome) = G::outcome(position) {
            return Some(Choice::at_end(outcome.score_for(G::mover(position))));
        }
        let canonical = G::canonical(position);
        // The mirror image of the move that was played is no alternative to it.
        let excluded = match self.positions.get(ply + 1) {
            Some(next) => moves_towards::<G>(&canonical, next),
            None => Vec::new(),
        };
        if excluded.len() == G::legal_moves(&canonical).len() {
            return None;
        }
        let limit = if G::is_easily_solved(position) { Limit::None } else { self.limit };
        let last_report = Cell::new(None);
        let listen = |choice: &Choice<G::Move>| last_report.set(Some(choice.clone()));
        let request =
            Request::new(limit, self.stop).excluding(&excluded).seeking_proof().reporting(&listen);
        player.new_game(Seed::default());
        let answer = player.choose(&canonical, &request);
        // An iteration that was cut short has seen only some of the moves.
        let choice = match last_report.take() {
            Some(report) if report.certainty >= answer.certainty => {
                Choice { nodes: answer.nodes, ..report }
            }
            _ => answer,
        };
        if choice.best_move().is_some_and(|step| excluded.contains(&step)) {
            return None;
        }
        Some(Choice { line: reorient::<G>(&choice.line, &canonical, position), ..choice })
    }
}
