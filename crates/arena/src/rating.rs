//! A player's rating, from games against opponents whose ratings are fixed.

use tetrarch_core::{Error, Fault, Limit, Result, StopSignal};

use crate::statistics::{ELO_SCALE, Z_95};
use crate::{Evidence, Match, Tally};

/// The half-width of the 95% interval at which a rating is good enough, unless levels are closer.
const WANTED_ERROR: f64 = 50.0;
/// Batches grow from the first size to the second, as the choice of opponent settles.
const BATCH_GAMES: [u64; 2] = [8, 48];
/// This far past an end of the scale, games tell little more than that it is past it.
const OFF_SCALE: f64 = 400.0;

/// A player with a fixed rating.
#[derive(Debug, Clone, Copy)]
pub struct Anchor {
    /// Its name on the command line.
    pub player: &'static str,
    /// In Elo.
    pub rating: f64,
}

/// What a game's ratings mean.
#[derive(Debug, Clone, Copy)]
pub struct RatingScale {
    /// The ratings of `best:level=1` and up, in Elo.
    pub levels: &'static [f64],
    /// Other known players, each with any limit, from the weakest. Those below the first level are played too.
    pub others: &'static [Anchor],
    /// The limit of the levels, which makes the scale the same on every machine.
    pub nodes: u64,
}

/// The games against one opponent.
#[derive(Debug, Clone)]
pub struct AnchorScore {
    /// Its name on the command line.
    pub opponent: String,
    /// Its rating.
    pub rating: f64,
    /// Wins, draws and losses of the player that is rated.
    pub results: [u64; 3],
    evidence: Evidence,
}

/// What the games so far show.
#[derive(Debug, Clone, Default)]
pub struct Rating {
    /// The maximum-likelihood estimate.
    pub elo: f64,
    /// Half the width of its 95% interval.
    pub error: f64,
    /// For each opponent of the scale, from the weakest.
    pub scores: Vec<AnchorScore>,
    /// The player's first fault of each kind, and how often there was one of that kind.
    pub faults: Vec<(Fault, u64)>,
    /// What the user should know of the player.
    pub notices: Vec<String>,
}

fn expected_score(lead: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-lead / ELO_SCALE))
}

impl AnchorScore {
    /// All of them.
    pub fn games(&self) -> u64 {
        self.results.iter().sum()
    }
}

impl Rating {
    /// All that were played.
    pub fn games(&self) -> u64 {
        self.scores.iter().map(AnchorScore::games).sum()
    }

    /// Those that the player lost by a fault.
    pub fn fault_count(&self) -> u64 {
        self.faults.iter().map(|(_, count)| count).sum()
    }

    fn nearest_opponent(&self) -> usize {
        let distance = |index: &usize| (self.scores[*index].rating - self.elo).abs();
        (0..self.scores.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
    }

    fn add(&mut self, opponent: usize, tally: &Tally) {
        let score = &mut self.scores[opponent];
        let [wins, draws, losses] = score.results;
        score.results = [wins + tally.wins, draws + tally.draws, losses + tally.losses];
        score.evidence.include(&tally.evidence);
        for (fault, count) in &tally.faults[0] {
            match self.faults.iter_mut().find(|(it, _)| it.forfeit.reason == fault.forfeit.reason) {
                Some((_, total)) => *total += count,
                None => self.faults.push((fault.clone(), *count)),
            }
        }
        self.estimate(self.scores[opponent].rating);
    }

    /// One draw against a player of the rating `prior` keeps the estimate finite.
    fn estimate(&mut self, prior: f64) {
        let played = Vec::from_iter(self.scores.iter().filter(|score| score.games() > 0));
        let surplus = |elo: f64| {
            let of_one = |score: &&AnchorScore| {
                let [wins, draws, _] = score.results.map(|count| count as f64);
                wins + draws / 2.0 - score.games() as f64 * expected_score(elo - score.rating)
            };
            played.iter().map(of_one).sum::<f64>() + 0.5 - expected_score(elo - prior)
        };
        let (mut low, mut high) = (prior - 8000.0, prior + 8000.0);
        while high - low > 0.01 {
            let middle = f64::midpoint(low, high);
            *if surplus(middle) > 0.0 { &mut low } else { &mut high } = middle;
        }
        // The sandwich estimator, since pairs, draws and repeated games change the variance.
        let (mut information, mut variance) = (0.0, 0.0);
        for score in played {
            let (games, expected) = (score.games() as f64, expected_score(low - score.rating));
            information += games * expected * (1.0 - expected);
            variance +=
                games * games * expected * (1.0 - expected) * score.evidence.relative_variance();
        }
        (self.elo, self.error) = (low, Z_95 * ELO_SCALE * variance.sqrt() / information);
    }
}

impl RatingScale {
    /// The level that is nearest, or 0 for a rating that is more than half a step below the first.
    pub fn level(&self, elo: f64) -> usize {
        let lowest = 1.5 * self.levels[0] - 0.5 * self.levels[1];
        let bounds = self.levels.windows(2).map(|pair| f64::midpoint(pair[0], pair[1]));
        [lowest].into_iter().chain(bounds).filter(|&bound| elo >= bound).count()
    }

    /// Those that are played, from the weakest.
    fn opponents(&self) -> Vec<AnchorScore> {
        let weakest = self.others.iter().filter(|other| other.rating < self.levels[0]);
        let weakest = weakest.map(|other| (other.player.to_owned(), other.rating));
        let levels = (1..).zip(self.levels).map(|(level, &it)| (format!("best:level={level}"), it));
        let unplayed = |(opponent, rating)| AnchorScore {
            opponent,
            rating,
            results: [0; 3],
            evidence: Evidence::default(),
        };
        weakest.chain(levels).map(unplayed).collect()
    }

    fn is_settled(&self, rating: &Rating) -> bool {
        let step = self.level(rating.elo).clamp(1, self.levels.len() - 1);
        let wanted = WANTED_ERROR.min((self.levels[step] - self.levels[step - 1]) / 2.0);
        let nearest = &rating.scores[rating.nearest_opponent()];
        let is_off_scale = (rating.elo - nearest.rating).abs() > OFF_SCALE;
        nearest.games() >= BATCH_GAMES[1] && (rating.error <= wanted || is_off_scale)
    }

    /// Rates A of `template`, in at most its number of games, each batch against the opponent that
    /// is nearest to the estimate so far. `best` with no limit gets the scale's.
    pub fn rate(
        &self,
        template: &Match,
        stop: &StopSignal,
        mut on_progress: impl FnMut(&Rating, u64),
    ) -> Result<Rating> {
        let elo = self.levels[self.levels.len() / 4];
        let mut rating = Rating { elo, scores: self.opponents(), ..Rating::default() };
        let mut batch = template.clone();
        // A node costs another player more or less, so that one keeps the usual limit.
        if batch.players[0].built_in().is_some_and(|spec| spec.name() == "best") {
            batch.conditions.default_limit = Limit::Nodes(self.nodes);
        }
        while rating.games() < template.games && !self.is_settled(&rating) && !stop.is_raised() {
            let (done, opponent) = (rating.games(), rating.nearest_opponent());
            let name = &rating.scores[opponent].opponent;
            let limit =
                if name.starts_with("best:") { &format!(",nodes={}", self.nodes) } else { "" };
            batch.players[1] = format!("{name}{limit}").parse()?;
            batch.seed = template.seed.child(done);
            batch.games =
                (done / 4 * 2).clamp(BATCH_GAMES[0], BATCH_GAMES[1]).min(template.games - done);
            let started = batch.seat(stop)?;
            if done == 0 {
                rating.notices.extend(started.notices().map(String::from));
            }
            let tally = started.play(stop, |tally| on_progress(&rating, done + tally.games()))?;
            if tally.games() == 0 {
                break;
            }
            rating.add(opponent, &tally);
            on_progress(&rating, rating.games());
            if rating.fault_count() == rating.games() {
                let cause = format!(
                    "lost all of its {} games by faults, so it has no rating",
                    rating.games()
                );
                return Err(Error::Failure(format!("{} {cause}", template.players[0])));
            }
        }
        Ok(rating)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCALE: RatingScale =
        RatingScale { levels: &[1000.0, 1200.0, 1300.0], others: &[], nodes: 1 };

    #[test]
    fn a_rating_belongs_to_the_nearest_level() {
        let levels = [850.0, 950.0, 1099.0, 1101.0, 1251.0, 5000.0].map(|elo| SCALE.level(elo));
        assert_eq!(levels, [0, 1, 1, 2, 3, 3]);
    }

    #[test]
    fn the_estimate_is_the_rating_that_expects_the_points_that_were_scored() {
        let mut rating = Rating { scores: SCALE.opponents(), ..Rating::default() };
        // 64% is a lead of 100.
        rating.scores[0].results = [6000, 800, 3200];
        rating.scores[1].results = [3200, 800, 6000];
        rating.estimate(1000.0);
        assert!((rating.elo - 1100.0).abs() < 0.5, "{}", rating.elo);
        rating.scores[1].results = [0; 3];
        rating.scores[0].results = [8, 0, 0];
        rating.estimate(1000.0);
        assert!((rating.elo - (1000.0 + 400.0 * 17_f64.log10())).abs() < 0.5, "{}", rating.elo);
    }
}
