//! The player behind UGI, NBoard and GTP, and the settings that a host may change.

use std::time::{Duration, Instant};

use tetrarch_core::{Choice, Game, Limit, Player, Request, Result, StopSignal};
use tetrarch_search::rank_moves;

use super::settings::EngineSettings;

/// Hears the best moves, best first, and the time taken so far.
pub(super) type Reporter<'a, M> = &'a dyn Fn(&[Choice<M>], Duration);

pub(super) struct EngineState<G: Game> {
    pub settings: EngineSettings,
    player: Box<dyn Player<G>>,
    games: u64,
}

/// What a host wants of a search.
pub(super) struct SearchOrder<'a> {
    /// `None` leaves it to the settings.
    pub limit: Option<Limit>,
    pub max_depth: u8,
    /// How many of the best moves to score.
    pub moves: usize,
    /// Whether a move's mirror images count among those too, as they must to be drawn on a board.
    pub scores_mirror_images: bool,
    pub stop: &'a StopSignal,
}

impl<'a> SearchOrder<'a> {
    pub fn new(limit: Option<Limit>, stop: &'a StopSignal) -> Self {
        Self { limit, max_depth: u8::MAX, moves: 1, scores_mirror_images: true, stop }
    }
}

impl<G: Game> EngineState<G> {
    pub fn new(settings: EngineSettings) -> Result<Self> {
        let mut player = G::player(&settings.player, &settings.resources)?;
        player.new_game(settings.seed);
        Ok(Self { settings, player, games: 0 })
    }

    /// Changes the settings, unless the result would be no player.
    pub fn change(&mut self, change: impl FnOnce(&mut EngineSettings) -> Result<()>) -> Result<()> {
        let mut settings = self.settings.clone();
        change(&mut settings)?;
        Self::new(settings).map(|state| *self = state)
    }

    pub fn set_player_option(&mut self, name: &str, value: &str) -> Result<()> {
        self.change(|settings| {
            settings.player.with_option(name, value).map(|spec| settings.player = spec)
        })
    }

    pub fn new_game(&mut self) {
        self.games += 1;
        self.player.new_game(self.settings.seed.child(self.games));
    }

    /// Searches, and reports as it goes and at the end. Returns the best move's line.
    pub fn search(
        &mut self,
        position: &G::Position,
        order: &SearchOrder,
        report: Reporter<G::Move>,
    ) -> Choice<G::Move> {
        let limit = self.settings.player.limit().or(order.limit).unwrap_or(self.settings.limit);
        let started = Instant::now();
        let can_rank = matches!(limit, Limit::None | Limit::Time(_) | Limit::Depth(_));
        let mut best = None;
        if can_rank && order.moves.min(G::legal_moves(position).len()) > 1 {
            rank_moves(&mut *self.player, position, limit, order.stop, |groups| {
                let shown = if order.scores_mirror_images { usize::MAX } else { 1 };
                let ranking =
                    Vec::from_iter(groups.iter().flat_map(|it| it.iter().take(shown)).cloned());
                report(&ranking[..order.moves.min(ranking.len())], started.elapsed());
                best = ranking.first().cloned();
            });
        }
        best.unwrap_or_else(|| {
            let report = |choice: &Choice<G::Move>| {
                if !choice.line.is_empty() {
                    report(std::slice::from_ref(choice), started.elapsed());
                }
            };
            let request =
                Request::new(limit, order.stop).within(order.max_depth).reporting(&report);
            let choice = self.player.choose(position, &request);
            report(&choice);
            choice
        })
    }
}
