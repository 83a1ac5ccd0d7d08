//! The knockout between the best entries, after the rounds.

use tetrarch_arena::{HeadToHead, KnockoutTie, Standing};
use tetrarch_core::{Error, Result, Side};

use crate::Tournament;
use crate::rounds::{PairedGame, Rounds, rounds};
use crate::running::TournamentRun;

/// The seeds, from 0, in the order of a bracket in which the best two can meet only in the final.
/// A seed of `entries` or more is a bye.
fn bracket(entries: usize) -> Vec<usize> {
    let mut seeds = vec![0];
    while seeds.len() < entries {
        let last = 2 * seeds.len() - 1;
        seeds = seeds.into_iter().flat_map(|seed| [seed, last - seed]).collect();
    }
    seeds
}

impl Tournament<'_> {
    /// How many entries play in it. The staff and broken entries do not.
    pub(crate) fn knockout_places(&self) -> usize {
        let entrants = self.participants.iter().map(|it| &it.entrant);
        let eligible = entrants.filter(|it| !it.is_staff && it.fault.is_none());
        eligible.count().min(self.config.knockout.unwrap_or(0))
    }

    /// `standings` are those after the last round, and give the seeds.
    pub(crate) fn play_knockout(
        &self,
        run: &mut TournamentRun,
        league: &mut Rounds,
        standings: &[Standing],
    ) -> Result<()> {
        let eligible =
            standings.iter().filter(|it| it.rank.is_some() && it.entrant.fault.is_none());
        let place = |line: &Standing| self.participants.iter().position(|it| it.name == line.name);
        let seeded = Vec::from_iter(eligible.take(self.knockout_places()).filter_map(place));
        let mut seeds = bracket(seeded.len());
        // Its games are not those that the same two have played before.
        let mut meeting = rounds(self.config, self.participants.len()) as usize;
        run.counts = false;
        while seeds.len() > 1 {
            let pairs = seeds.chunks(2).map(|it| [it[0].min(it[1]), it[0].max(it[1])]);
            let pairs = Vec::from_iter(pairs);
            let mut games = vec![Vec::new(); pairs.len()];
            let mut pending = Vec::new();
            for (pair, games) in pairs.iter().zip(&mut games).filter(|(it, _)| it[1] < seeded.len())
            {
                *games = league.games_of(pair.map(|seed| seeded[seed]), meeting);
                for &game in &*games {
                    match league.find(game, self.database())? {
                        Some(_) => run.stored += 1,
                        None => pending.push(game),
                    }
                }
            }
            self.play_games(run, league, &pending)?;
            if run.stop.is_raised() {
                return Ok(());
            }
            let round_of = std::mem::take(&mut seeds).len() as u32;
            for (pair, games) in pairs.into_iter().zip(games) {
                if games.is_empty() {
                    seeds.push(pair[0]);
                    continue;
                }
                let tie = self.decide(league, pair.map(|seed| seeded[seed]), &games, round_of)?;
                self.store().save_tie(&tie)?;
                seeds.push(pair[tie.winner]);
            }
            meeting += 1;
        }
        Ok(())
    }

    /// By points, then by the score difference, and then for the higher seed, which comes first.
    fn decide(
        &self,
        league: &Rounds,
        pair: [usize; 2],
        games: &[PairedGame],
        round_of: u32,
    ) -> Result<KnockoutTie<i64>> {
        let mut results = [HeadToHead::default(); 2];
        let mut stored = Vec::new();
        for &game in games {
            let lost = || Error::Failure("a game of the knockout was not stored".into());
            let (id, outcome, forfeit) = league.find(game, self.database())?.ok_or_else(lost)?;
            let first = usize::from(league.sides(game)[0] == pair[1]);
            results[first].count(outcome, forfeit, Side::First);
            results[1 - first].count(outcome, forfeit, Side::Second);
            stored.push((id, first));
        }
        let scoring = &self.config.scoring;
        let [higher, lower] = results.map(|it| (scoring.hundredths(&it, 0), it.margin));
        Ok(KnockoutTie {
            round_of,
            players: pair.map(|player| league.players[player].row),
            points: results.map(|it| scoring.points(&it, 0)),
            winner: usize::from(lower > higher),
            games: stored,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_seeds_get_the_byes_and_meet_last() {
        assert_eq!(bracket(2), [0, 1]);
        assert_eq!(bracket(6), [0, 7, 3, 4, 1, 6, 2, 5]);
    }
}
