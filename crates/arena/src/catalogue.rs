//! The results of many games without their moves, and how their players have fared.

use std::collections::{BTreeMap, HashMap};

use tetrarch_core::{Outcome, Reason, Seed, Side};

use crate::Pairs;

/// What a list shows of a game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Heading {
    /// Its number.
    pub id: i64,
    /// The first side's player and the second's, as places in the catalogue's list.
    pub players: [usize; 2],
    /// The same in both games of a pair, if it is known.
    pub seed: Option<Seed>,
    /// `None` if it is unfinished.
    pub outcome: Option<Outcome>,
    /// Why the loser did not play on.
    pub forfeit: Option<Reason>,
}

impl Heading {
    /// Whether it was lost by a fault.
    pub fn has_fault(&self) -> bool {
        self.forfeit.is_some_and(|reason| reason != Reason::Resigned)
    }

    /// What a side took from it, if it is finished: 0, 1 or 2.
    pub fn half_points(&self, side: Side) -> Option<usize> {
        self.outcome.map(|outcome| half_points(outcome.winner, self.forfeit.is_some(), side))
    }
}

/// A forfeit with no winner is one by both sides.
pub(crate) fn half_points(winner: Option<Side>, is_forfeit: bool, side: Side) -> usize {
    winner.map_or(usize::from(!is_forfeit), |winner| 2 * usize::from(winner == side))
}

/// What a tournament knows of a player besides its games.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entrant {
    /// Whether it plays without being ranked.
    pub is_staff: bool,
    /// The games that it was given for sitting out a round.
    pub byes: u64,
    /// What it did in its check, if it is broken.
    pub fault: Option<String>,
    /// The end of its standard error there.
    pub errors: String,
}

/// One player's games against another, or against several.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Meeting {
    /// The games that it lost, drew and won.
    pub results: [u64; 3],
    /// Those that it lost by a fault.
    pub faults: u64,
    /// The games that make pairs, one with each side.
    pub pairs: Pairs,
}

impl Meeting {
    /// Two for each win, and one for each draw.
    pub fn half_points(&self) -> u64 {
        self.results[1] + 2 * self.results[2]
    }

    /// Counts another meeting's games too.
    pub fn include(&mut self, other: &Self) {
        let own = self.results.iter_mut().chain(&mut self.pairs.0);
        own.zip(other.results.iter().chain(&other.pairs.0)).for_each(|(sum, more)| *sum += more);
        self.faults += other.faults;
    }
}

/// Games, and the names of their players.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Catalogue {
    /// No two are alike.
    pub players: Vec<String>,
    /// In the order of their numbers.
    pub games: Vec<Heading>,
    /// One for each player, if the games are a tournament's.
    pub entrants: Vec<Entrant>,
    /// That tournament's title and revision.
    pub(crate) tournament: Option<(String, i64)>,
    /// The place of each of its stored players.
    pub(crate) entered: HashMap<i64, usize>,
    places: HashMap<String, usize>,
    /// The place of a database's player under one limit and one set of rules.
    pub(crate) stored: HashMap<(i64, String, String), usize>,
}

impl Catalogue {
    /// The title of the tournament, if the games are one's.
    pub fn title(&self) -> Option<&str> {
        self.tournament.as_ref().map(|(title, _)| title.as_str())
    }

    /// The place of the player of that name, which is added if it is new.
    pub fn enrol(&mut self, name: &str) -> usize {
        *self.places.entry(name.to_owned()).or_insert_with(|| {
            self.players.push(name.to_owned());
            self.players.len() - 1
        })
    }

    /// Adds a player that is unlike all others, even if it has one's name.
    pub(crate) fn enrol_apart(&mut self, name: &str, limit: &str) -> usize {
        let numbered = (2..).map(|number| format!("{name} ({number})"));
        let limited = format!("{name} ({limit})");
        let is_limit_new = !self.stored.keys().any(|(_, known, _)| known == limit);
        let mut names =
            [name.to_owned()].into_iter().chain(is_limit_new.then_some(limited)).chain(numbered);
        let free = names.find(|name| !self.places.contains_key(name)).expect("numbers never end");
        self.enrol(&free)
    }

    /// The finished games of each player against each opponent. Two games that share a seed are a
    /// pair. The others are independent, and so may be paired in any way that swaps the sides.
    pub fn meetings(&self) -> BTreeMap<[usize; 2], Meeting> {
        let mut meetings = BTreeMap::<_, Meeting>::new();
        // For each meeting and seed, the half points of the games that wait for a partner, by side.
        let mut waiting = BTreeMap::<_, [Vec<usize>; 2]>::new();
        for (game, side) in self.games.iter().flat_map(|game| Side::BOTH.map(|side| (game, side))) {
            let players = [side, side.other()].map(|side| game.players[side.index()]);
            let Some(points) = game.half_points(side).filter(|_| players[0] != players[1]) else {
                continue;
            };
            let meeting = meetings.entry(players).or_default();
            meeting.results[points] += 1;
            meeting.faults += u64::from(points == 0 && game.has_fault());
            let key = (players, game.seed.map(|seed| seed.0));
            let both = waiting.entry(key).or_default();
            match both[side.other().index()].pop() {
                Some(partner) => meeting.pairs.0[points + partner] += 1,
                None => both[side.index()].push(points),
            }
            if both.iter().all(Vec::is_empty) {
                waiting.remove(&key);
            }
        }
        let mut single = BTreeMap::<_, [Vec<usize>; 2]>::new();
        for ((players, _), both) in waiting {
            let sides = single.entry(players).or_default().iter_mut();
            sides.zip(both).for_each(|(all, more)| all.extend(more));
        }
        for (players, [first, second]) in single {
            let pairs = &mut meetings.entry(players).or_default().pairs.0;
            first.iter().zip(second).for_each(|(one, other)| pairs[one + other] += 1);
        }
        meetings
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn catalogue(games: &[([usize; 2], u64, Side)]) -> Catalogue {
        let heading = |(id, &(players, seed, winner))| Heading {
            id,
            players,
            seed: Some(Seed(seed)),
            outcome: Some(Outcome::won_by(winner)),
            forfeit: (id == 1).then_some(Reason::Crash),
        };
        Catalogue { games: (1..).zip(games).map(heading).collect(), ..Catalogue::default() }
    }

    #[test]
    fn games_pair_by_their_seeds_in_any_order() {
        let (first, second) = (Side::First, Side::Second);
        let games =
            [([0, 1], 7, first), ([1, 0], 8, first), ([0, 1], 8, second), ([1, 0], 7, second)];
        let meetings = catalogue(&games).meetings();
        let expected = Meeting { results: [2, 0, 2], faults: 0, pairs: Pairs([1, 0, 0, 0, 1]) };
        assert_eq!(meetings[&[0, 1]], expected);
        assert_eq!(meetings[&[1, 0]], Meeting { faults: 1, ..expected });
    }

    #[test]
    fn games_without_a_partner_pair_only_across_sides() {
        let games = [([0, 1], 1, Side::First), ([0, 1], 2, Side::First), ([1, 0], 3, Side::First)];
        assert_eq!(catalogue(&games).meetings()[&[0, 1]].pairs, Pairs([0, 0, 1, 0, 0]));
    }
}
