//! Counting games in the order of the schedule, whatever order they end in.
//!
//! Short games end first, and counting them first would bias a sequential test. In order, it also
//! stops at the same game with any number of jobs, and after any resume.

use std::collections::BTreeMap;

use tetrarch_core::{GameResult, Side};

use crate::statistics::{Clusters, ScoredGame};
use crate::{Sprt, Tally};

/// Repeats are noticed among this many different games, which keeps memory flat.
const REMEMBERED_GAMES: usize = 100_000;

pub(crate) struct OrderedTally {
    pub tally: Tally,
    sprt: Option<Sprt>,
    games: u64,
    /// Whether the openings are a list, which comes round again.
    can_run_out: bool,
    claimed: u64,
    /// The game that is to be counted next.
    due: u64,
    early: BTreeMap<u64, FinishedGame>,
    /// The first game of a pair, and its number, until the second is counted.
    unpaired: Option<(u64, ScoredGame)>,
    clusters: Clusters,
}

/// A game that has ended.
pub(crate) struct FinishedGame {
    /// A hash of its opening or map.
    pub opening: u64,
    pub result: GameResult,
    pub was_stored: bool,
}

impl OrderedTally {
    /// `openings` is the length of the match's list, unless it makes fresh ones.
    pub fn new(games: u64, openings: Option<usize>, sprt: Option<Sprt>) -> Self {
        Self {
            tally: Tally::default(),
            sprt,
            games,
            can_run_out: openings.is_some(),
            claimed: 0,
            due: 0,
            early: BTreeMap::new(),
            unpaired: None,
            clusters: Clusters::new(REMEMBERED_GAMES.max(openings.unwrap_or(0))),
        }
    }

    /// Whether the match has ended before its last game, so that no more are counted.
    pub fn has_concluded(&self) -> bool {
        self.tally.decision.is_some() || self.tally.exhaustion.is_some()
    }

    /// The number of the next game to play, if more are needed.
    pub fn claim(&mut self) -> Option<u64> {
        let is_needed = self.claimed < self.games && !self.has_concluded();
        self.claimed += u64::from(is_needed);
        is_needed.then(|| self.claimed - 1)
    }

    pub fn end_with_this_pair(&mut self) {
        self.games = self.games.min(self.claimed.max(1).next_multiple_of(2));
    }

    pub fn enter(&mut self, game: u64, entry: FinishedGame) {
        if game != self.due {
            self.early.insert(game, entry);
            return;
        }
        let mut next = Some(entry);
        while let Some(entry) = next {
            self.count(self.due, &entry);
            self.due += 1;
            next = self.early.remove(&self.due);
        }
    }

    /// The final tally, with the games that ended after one that never did.
    pub fn close(mut self) -> Tally {
        self.sprt = None;
        self.can_run_out = false;
        for (game, entry) in std::mem::take(&mut self.early) {
            self.count(game, &entry);
        }
        self.count_unpaired();
        self.tally
    }

    fn count(&mut self, game: u64, entry: &FinishedGame) {
        if self.has_concluded() {
            return;
        }
        let side_of_a = Side::BOTH[(game % 2) as usize];
        let half_points = self.tally.add(side_of_a, &entry.result);
        self.tally.stored += u64::from(entry.was_stored);
        let move_hash = entry.result.move_hash;
        let scored = ScoredGame { opening: entry.opening, move_hash, side_of_a, half_points };
        match self.unpaired.take_if(|(first, _)| *first / 2 == game / 2) {
            Some((_, first)) => self.count_pair([first, scored]),
            None => {
                self.count_unpaired();
                self.unpaired = Some((game, scored));
            }
        }
    }

    fn count_unpaired(&mut self) {
        if let Some((_, game)) = self.unpaired.take() {
            self.clusters.add(&[game]);
            self.tally.evidence = self.clusters.evidence();
        }
    }

    fn count_pair(&mut self, pair: [ScoredGame; 2]) {
        self.clusters.add(&pair);
        self.tally.add_pair(pair[0].half_points + pair[1].half_points, self.clusters.evidence());
        self.tally.decision = self.sprt.and_then(|sprt| sprt.decide(&self.tally));
        if self.can_run_out && self.tally.decision.is_none() && self.tally.games() < self.games {
            self.tally.exhaustion = self.tally.evidence.exhaustion();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Decision, EloModel, Pairs};

    /// A wins two games in three.
    fn entry(game: u64) -> FinishedGame {
        let side_of_a = Side::BOTH[game as usize % 2];
        let winner = if game.is_multiple_of(3) { side_of_a.other() } else { side_of_a };
        let result = GameResult { winner: Some(winner), move_hash: game, ..GameResult::default() };
        FinishedGame { opening: game / 2, result, was_stored: false }
    }

    #[test]
    fn a_test_stops_at_the_same_game_in_any_order() {
        let sprt = Sprt::new(EloModel::Logistic, [0.0, 50.0], 0.05, 0.05).unwrap();
        let tally = |order: &mut dyn Iterator<Item = u64>| {
            let mut ordered_tally = OrderedTally::new(1000, None, Some(sprt));
            order.for_each(|game| ordered_tally.enter(game, entry(game)));
            ordered_tally.close()
        };
        let forwards = tally(&mut (0..1000));
        assert_eq!(forwards, tally(&mut (0..1000).rev()));
        assert_eq!(forwards.decision, Some(Decision::H1));
        assert!(forwards.games() < 200);
    }

    #[test]
    fn games_beside_a_gap_are_counted_but_make_no_pair() {
        let mut ordered_tally = OrderedTally::new(6, None, None);
        [0, 3, 4, 5].into_iter().for_each(|game| ordered_tally.enter(game, entry(game)));
        let tally = ordered_tally.close();
        assert_eq!((tally.wins, tally.losses, tally.pairs), (2, 2, Pairs([0, 0, 0, 0, 1])));
        assert_eq!((tally.evidence.games(), tally.evidence.openings()), (4, 3));
    }
}
