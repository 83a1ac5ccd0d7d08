//! The table of a tournament.

use std::cmp::Reverse;
use std::collections::HashSet;

use serde::Serialize;

use crate::statistics::{Encounter, ratings};
use crate::{EntryStatus, Estimate, GameIndex, HeadToHead, Scoring, TieBreak};

/// One player's line.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// Its place in the index's list.
    pub player: usize,
    /// Its name.
    pub name: String,
    /// With those for its byes.
    pub points: f64,
    /// From 1, and shared by entries that no tie-break parts. Staff have none.
    pub rank: Option<usize>,
    /// What is known of it besides its games.
    pub entrant: EntryStatus,
    /// Its games against all.
    pub total: HeadToHead,
    /// Its games against each opponent, in the order of the index's list.
    pub meetings: Vec<(usize, HeadToHead)>,
    /// In Elo, where the average is 0. Games against broken players do not count towards it.
    pub rating: Option<Estimate>,
}

impl Standing {
    fn whole_rating(&self) -> Option<i64> {
        self.rating.map(|rating| rating.value.round() as i64)
    }

    /// The line as `tournament --json` prints it.
    pub fn row(&self) -> StandingRow<'_> {
        let [losses, draws, wins] = self.total.results;
        let rounded = |elo: f64| (elo * 10.0).round() / 10.0 + 0.0;
        StandingRow {
            name: &self.name,
            rank: self.rank,
            games: wins + draws + losses,
            wins,
            draws,
            losses,
            byes: self.entrant.byes,
            points: self.points,
            rating: self.rating.map(|rating| rounded(rating.value)),
            rating_error: self.rating.map(|rating| rounded(rating.error)),
            faults: self.total.faults,
            staff: self.entrant.is_staff,
            broken: self.entrant.fault.as_deref(),
        }
    }
}

/// A [`Standing`] as JSON and spreadsheets have it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[expect(missing_docs, reason = "the fields are those of `Standing`")]
pub struct StandingRow<'a> {
    pub name: &'a str,
    pub rank: Option<usize>,
    pub games: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub byes: u64,
    pub points: f64,
    pub rating: Option<f64>,
    pub rating_error: Option<f64>,
    pub faults: u64,
    pub staff: bool,
    pub broken: Option<&'a str>,
}

/// The players by points, then tie-breaks, then rating, then name. Staff come last.
#[derive(Debug, Clone, PartialEq)]
pub struct Standings(pub Vec<Standing>);

impl Standings {
    /// The table of an index's finished games.
    pub fn of(game_index: &GameIndex) -> Self {
        let line = |(player, name): (usize, &String)| Standing {
            player,
            name: name.clone(),
            points: 0.0,
            rank: None,
            entrant: game_index.entrants.get(player).cloned().unwrap_or_default(),
            total: HeadToHead::default(),
            meetings: Vec::new(),
            rating: None,
        };
        let mut lines = Vec::from_iter(game_index.players.iter().enumerate().map(line));
        let meetings = game_index.meetings();
        let mut rated = vec![Vec::new(); lines.len()];
        for (&[player, opponent], meeting) in &meetings {
            lines[player].total.include(meeting);
            lines[player].meetings.push((opponent, *meeting));
            let points =
                [meeting, &meetings[&[opponent, player]]].map(|it| it.half_points() as f64 / 2.0);
            if points != [0.0; 2]
                && [player, opponent].iter().all(|&it| lines[it].entrant.fault.is_none())
            {
                let design_effect = meeting.evidence.cautious_design_effect();
                rated[player].push(Encounter { opponent, points, design_effect });
            }
        }
        lines.iter_mut().zip(ratings(&rated)).for_each(|(line, rating)| line.rating = rating);
        let scoring = &game_index.scoring;
        for line in &mut lines {
            line.points = scoring.points(&line.total, line.entrant.byes);
        }
        lines.sort_by_cached_key(|line| {
            let points = scoring.hundredths(&line.total, line.entrant.byes);
            (line.entrant.is_staff, Reverse((points, line.whole_rating())), line.name.clone())
        });
        let ranked = lines.partition_point(|line| !line.entrant.is_staff);
        let mut next_rank = 1;
        for level in lines[..ranked].chunk_by_mut(|one, other| one.points == other.points) {
            rank(level, scoring, &scoring.tie_breaks, &mut next_rank);
        }
        Self(lines)
    }
}

/// Orders and ranks entries that are level so far.
fn rank(level: &mut [Standing], scoring: &Scoring, tie_breaks: &[TieBreak], next_rank: &mut usize) {
    let Some((tie_break, later)) = tie_breaks.split_first().filter(|_| level.len() > 1) else {
        level.iter_mut().for_each(|line| line.rank = Some(*next_rank));
        *next_rank += level.len();
        return;
    };
    let players = HashSet::<_>::from_iter(level.iter().map(|line| line.player));
    let merit = |line: &Standing| match tie_break {
        TieBreak::HeadToHead => {
            let among = line.meetings.iter().filter(|(opponent, _)| players.contains(opponent));
            among.map(|(_, meeting)| scoring.hundredths(meeting, 0) as i64).sum()
        }
        TieBreak::Wins => line.total.results[2] as i64,
        TieBreak::Score => line.total.margin,
        TieBreak::Faults => -(line.total.faults as i64),
        TieBreak::Rating => line.whole_rating().unwrap_or(i64::MIN),
    };
    level.sort_by_cached_key(|line| Reverse(merit(line)));
    for still_level in level.chunk_by_mut(|one, other| merit(one) == merit(other)) {
        rank(still_level, scoring, later, next_rank);
    }
}

#[cfg(test)]
mod tests {
    use tetrarch_core::{Outcome, Reason, Score, Side};

    use super::*;
    use crate::GameHeader;

    /// Each game is its two players and the first one's margin. One of 99 is a crash of the second.
    fn ranks(scoring: Scoring, games: &[(&str, &str, i32)]) -> Vec<(String, usize, f64)> {
        let mut game_index = GameIndex::default();
        game_index.scoring = scoring;
        for (id, &(first, second, margin)) in (1..).zip(games) {
            let players = [first, second].map(|name| game_index.add_player(name));
            let winner = (margin > 0).then_some(Side::First);
            let outcome = Some(Outcome { winner, score: Score::from_units(margin) });
            let forfeit = (margin == 99).then_some(Reason::Crash);
            game_index.games.push(GameHeader { id, players, seed: None, outcome, forfeit });
        }
        let lines = Standings::of(&game_index).0.into_iter();
        lines.map(|line| (line.name, line.rank.unwrap(), line.points)).collect()
    }

    #[test]
    fn each_tie_break_parts_only_those_that_are_still_level() {
        // a and b have two wins each, and c and d one.
        let games = [
            ("a", "b", 1),
            ("a", "c", 1),
            ("b", "c", 9),
            ("b", "d", 9),
            ("c", "d", 1),
            ("d", "a", 1),
        ];
        let order = |tie_breaks: &[TieBreak]| {
            let mut scoring = Scoring::new([3.0, 1.0, 0.0]);
            scoring.tie_breaks = tie_breaks.into();
            let mut lines = ranks(scoring, &games);
            lines.sort_by(|one, other| one.0.cmp(&other.0));
            assert_eq!(Vec::from_iter(lines.iter().map(|line| line.2)), [6.0, 6.0, 3.0, 3.0]);
            Vec::from_iter(lines.iter().map(|line| line.1))
        };
        assert_eq!(order(&[]), [1, 1, 3, 3]);
        assert_eq!(order(&[TieBreak::Wins, TieBreak::HeadToHead]), [1, 2, 3, 4]);
        assert_eq!(order(&[TieBreak::Score]), [2, 1, 3, 3]);
        assert_eq!(order(&[TieBreak::Score, TieBreak::HeadToHead]), [2, 1, 3, 4]);
    }

    #[test]
    fn a_loss_may_be_worth_points_but_a_fault_is_not() {
        let games = [("a", "b", 1), ("a", "c", 99), ("b", "c", 0)];
        let points = ranks(Scoring::new([3.0, 2.0, 1.0]), &games).into_iter().map(|it| it.2);
        assert_eq!(Vec::from_iter(points), [6.0, 3.0, 2.0]);
    }
}
