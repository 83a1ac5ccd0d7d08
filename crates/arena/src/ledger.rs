//! Counting games in the order of the schedule, whatever order they end in.
//!
//! Short games end first, and counting them first would bias a sequential test. In order, it also
//! stops at the same game with any number of jobs, and after any resume.

use std::collections::{BTreeMap, HashSet};

use crate::{GameResult, Sprt, Tally};

/// Repeats are noticed among this many different games, which keeps memory flat.
const REMEMBERED_GAMES: usize = 100_000;

pub(crate) struct Ledger {
    pub tally: Tally,
    sprt: Option<Sprt>,
    games: u64,
    claimed: u64,
    /// The game that is to be counted next.
    due: u64,
    early: BTreeMap<u64, Entry>,
    courses: HashSet<u64>,
}

struct Entry {
    result: GameResult,
    was_stored: bool,
}

impl Ledger {
    pub fn new(games: u64, sprt: Option<Sprt>) -> Self {
        let (tally, early, courses) = Default::default();
        Self { tally, sprt, games, claimed: 0, due: 0, early, courses }
    }

    /// The number of the next game to play, if more are needed.
    pub fn claim(&mut self) -> Option<u64> {
        let is_needed = self.claimed < self.games && self.tally.decision.is_none();
        self.claimed += u64::from(is_needed);
        is_needed.then(|| self.claimed - 1)
    }

    pub fn end_with_this_pair(&mut self) {
        self.games = self.games.min(self.claimed.max(1).next_multiple_of(2));
    }

    pub fn enter(&mut self, game: u64, result: GameResult, was_stored: bool) {
        let entry = Entry { result, was_stored };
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
        for (game, entry) in std::mem::take(&mut self.early) {
            self.count(game, &entry);
        }
        self.tally
    }

    fn count(&mut self, game: u64, Entry { result, was_stored }: &Entry) {
        if self.tally.decision.is_some() {
            return;
        }
        // The same moves with the players swapped are another game.
        let course = result.course ^ (game % 2);
        let is_repeat = if self.courses.len() < REMEMBERED_GAMES {
            !self.courses.insert(course)
        } else {
            self.courses.contains(&course)
        };
        self.tally.repeats += u64::from(is_repeat);
        self.tally.stored += u64::from(*was_stored);
        self.tally.add(game, result);
        if let Some(sprt) = self.sprt.filter(|_| game % 2 == 1) {
            self.tally.decision = sprt.decide(self.tally.pairs);
        }
    }
}

#[cfg(test)]
mod tests {
    use tetrarch_core::Side;

    use super::*;
    use crate::{Decision, EloModel, Pairs};

    /// A wins two games in three.
    fn result(game: u64) -> GameResult {
        let side_of_a = Side::BOTH[game as usize % 2];
        let winner = if game.is_multiple_of(3) { side_of_a.other() } else { side_of_a };
        GameResult { winner: Some(winner), course: game << 1, ..GameResult::default() }
    }

    #[test]
    fn a_test_stops_at_the_same_game_in_any_order() {
        let sprt = Sprt::new(EloModel::Logistic, [0.0, 50.0], 0.05, 0.05).unwrap();
        let tally = |order: &mut dyn Iterator<Item = u64>| {
            let mut ledger = Ledger::new(1000, Some(sprt));
            order.for_each(|game| ledger.enter(game, result(game), false));
            ledger.close()
        };
        let forwards = tally(&mut (0..1000));
        assert_eq!(forwards, tally(&mut (0..1000).rev()));
        assert_eq!(forwards.decision, Some(Decision::H1));
        assert!(forwards.games() < 200);
    }

    #[test]
    fn games_beside_a_gap_are_counted_but_make_no_pair() {
        let mut ledger = Ledger::new(6, None);
        [0, 3, 4, 5].into_iter().for_each(|game| ledger.enter(game, result(game), false));
        let tally = ledger.close();
        assert_eq!((tally.wins, tally.losses, tally.pairs), (2, 2, Pairs([0, 0, 0, 0, 1])));
    }
}
