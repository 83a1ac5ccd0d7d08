//! The score of a match, and the difference in strength that it shows.

use std::cmp::Ordering;
use std::time::Duration;

use crate::referee::GameResult;

/// The normal quantile for a 95% interval.
const Z_95: f64 = 1.959_963_984_540_054;

/// The score from player A's side. Arrays hold A, then B.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// Games that A won.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games that A lost.
    pub losses: u64,
    /// Games lost by an illegal move or on time.
    pub faults: [u64; 2],
    /// CPU time spent on choosing moves.
    pub cpu: [Duration; 2],
    /// Pairs, by the half points that A took from them.
    pairs: [u64; 5],
}

impl Tally {
    pub(crate) fn add(&mut self, games: &[GameResult]) {
        let mut half_points = 0;
        for game in games {
            let (count, earned) = match game.for_a {
                Ordering::Greater => (&mut self.wins, 2),
                Ordering::Equal => (&mut self.draws, 1),
                Ordering::Less => (&mut self.losses, 0),
            };
            *count += 1;
            half_points += earned;
            for seat in 0..2 {
                self.faults[seat] += u64::from(game.faults[seat]);
                self.cpu[seat] += game.cpu[seat];
            }
        }
        self.pairs[half_points] += u64::from(games.len() == 2);
    }

    /// The games played.
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// A's share of the points, from 0 to 1, if any game was played.
    pub fn score(&self) -> Option<f64> {
        (self.games() > 0)
            .then(|| (self.wins as f64 + self.draws as f64 / 2.0) / self.games() as f64)
    }

    /// How much stronger A is. `None` if one side took every point.
    pub fn elo(&self) -> Option<f64> {
        self.score().and_then(elo_of)
    }

    /// Half the width of the 95% interval round [`elo`](Self::elo). The two games of a pair
    /// share an opening, so the pair is the unit of evidence. `None` if all pairs went alike,
    /// or the interval is unbounded.
    pub fn elo_error(&self) -> Option<f64> {
        let count = self.pairs.iter().sum::<u64>() as f64;
        let average = |of: &dyn Fn(f64) -> f64| {
            let terms = self.pairs.iter().zip([0.0, 0.25, 0.5, 0.75, 1.0]);
            terms.map(|(&pairs, score)| pairs as f64 * of(score)).sum::<f64>() / count
        };
        let mean = average(&|score| score);
        let reach = Z_95 * (average(&|score| (score - mean).powi(2)) / count).sqrt();
        Some((elo_of(mean + reach)? - elo_of(mean - reach)?) / 2.0).filter(|&error| error > 0.0)
    }
}

fn elo_of(score: f64) -> Option<f64> {
    (0.0 < score && score < 1.0).then(|| 400.0 * (score / (1.0 - score)).log10())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tally_of(pairs: [u64; 5]) -> Tally {
        use Ordering::{Equal, Greater, Less};
        let kinds = [[Less, Less], [Less, Equal], [Greater, Less], [Equal, Greater], [Greater; 2]];
        let mut tally = Tally::default();
        for (kind, count) in kinds.into_iter().zip(pairs) {
            let games =
                kind.map(|for_a| GameResult { for_a, faults: [false; 2], cpu: Default::default() });
            (0..count).for_each(|_| tally.add(&games));
        }
        tally
    }

    #[test]
    fn elo_and_its_error_match_published_values() {
        for (pairs, elo, error) in
            [([34, 54, 63, 64, 75], 55.580, 27.653), ([332, 433, 498, 333, 334], -8.643, 10.334)]
        {
            let tally = tally_of(pairs);
            assert!((tally.elo().unwrap() - elo).abs() < 0.001);
            assert!((tally.elo_error().unwrap() - error).abs() < 0.001);
        }
    }

    #[test]
    fn sweeps_and_split_pairs_have_no_error_bar() {
        let (sweep, split) = (tally_of([0, 0, 0, 0, 50]), tally_of([0, 0, 50, 0, 0]));
        assert_eq!((sweep.elo(), sweep.elo_error()), (None, None));
        assert_eq!((split.elo(), split.elo_error()), (Some(0.0), None));
        assert_eq!(Tally::default().elo_error(), None);
    }
}
