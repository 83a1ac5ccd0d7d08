//! The results of many games without their moves, and how their players have fared.

use std::collections::{BTreeMap, HashMap};

use tetrarch_core::{Outcome, Reason, Seed, Side};

use crate::schedule::opening_key;
use crate::statistics::{Clusters, ScoredGame};
use crate::{Comparison, Evidence};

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

/// What tells a game that is independent of others from one that is not.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Origin {
    opening: u64,
    course: u64,
}

impl Origin {
    /// `course` is equal for games with the same opening and moves.
    pub fn new(opening: &str, course: u64) -> Self {
        Self { opening: opening_key(opening), course }
    }
}

/// A forfeit with no winner is one by both sides.
pub fn half_points(winner: Option<Side>, is_forfeit: bool, side: Side) -> usize {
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
    /// Those that it won by the opponent's fault.
    pub opponent_faults: u64,
    /// What they show.
    pub evidence: Evidence,
}

impl Meeting {
    /// Two for each win, and one for each draw.
    pub fn half_points(&self) -> u64 {
        self.results[1] + 2 * self.results[2]
    }

    /// Counts another meeting's games too.
    pub fn include(&mut self, other: &Self) {
        for (sum, more) in self.results.iter_mut().zip(other.results) {
            *sum += more;
        }
        self.faults += other.faults;
        self.opponent_faults += other.opponent_faults;
        self.evidence.include(&other.evidence);
    }

    /// How the player, as A, compares with its opponents.
    pub fn comparison(&self) -> Comparison {
        Comparison::new(&self.evidence, self.faults + self.opponent_faults)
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
    /// By the number of each game. One that has none is taken to be independent of the others.
    pub origins: HashMap<i64, Origin>,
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

    /// The finished games of each player against each opponent.
    pub fn meetings(&self) -> BTreeMap<[usize; 2], Meeting> {
        let mut games = BTreeMap::<_, Vec<_>>::new();
        for game in self.games.iter().filter(|game| game.outcome.is_some()) {
            let [first, second] = game.players;
            if first != second {
                games.entry([first, second]).or_default().push((game, Side::First));
                games.entry([second, first]).or_default().push((game, Side::Second));
            }
        }
        games.into_iter().map(|(players, games)| (players, self.meeting(&games))).collect()
    }

    /// Finished games between two players, each with the side of the one whose meeting it is. Two
    /// that share an opening and a seed, with the sides swapped, are a pair.
    fn meeting(&self, games: &[(&Heading, Side)]) -> Meeting {
        let mut meeting = Meeting::default();
        let mut clusters = Clusters::new(usize::MAX);
        // For each opening and seed, the games that wait for a partner. All have the same side.
        let mut waiting = BTreeMap::<_, Vec<ScoredGame>>::new();
        for &(game, side) in games {
            let points = game.half_points(side).unwrap_or_default();
            meeting.results[points] += 1;
            meeting.faults += u64::from(game.has_fault() && points == 0);
            meeting.opponent_faults += u64::from(game.has_fault() && points == 2);

            let alone = Origin { opening: game.id as u64, course: game.id as u64 };
            let Origin { opening, course } = self.origins.get(&game.id).copied().unwrap_or(alone);
            let scored =
                ScoredGame { opening, course, side_of_a: side, half_points: points as u64 };
            let others = waiting.entry((opening, game.seed.map(|seed| seed.0))).or_default();
            match others.pop_if(|other| other.side_of_a != side) {
                Some(partner) => clusters.add(&[partner, scored]),
                None => others.push(scored),
            }
        }
        for game in waiting.into_values().flatten() {
            clusters.add(&[game]);
        }
        Meeting { evidence: clusters.evidence(), ..meeting }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Standings;

    /// Two players who never vary play 20 openings from both sides, `rounds` times over.
    fn catalogue(rounds: u64) -> Catalogue {
        let mut catalogue = Catalogue::default();
        let players = ["one", "other"].map(|name| catalogue.enrol(name));
        // All games of one side come first, so that no partners are neighbours.
        for side in [0, 1] {
            for pair in 0..20 * rounds {
                let (id, opening) = (catalogue.games.len() as i64 + 1, pair % 20);
                let course = 2 * opening + side as u64;
                let winner = if course.is_multiple_of(3) { Side::First } else { Side::Second };
                catalogue.origins.insert(id, Origin::new(&opening.to_string(), course));
                catalogue.games.push(Heading {
                    id,
                    players: [players[side], players[1 - side]],
                    seed: Some(Seed(pair)),
                    outcome: Some(Outcome::won_by(winner)),
                    forfeit: (id == 1).then_some(Reason::Crash),
                });
            }
        }
        catalogue
    }

    #[test]
    fn a_meeting_is_the_same_from_either_side() {
        let meetings = catalogue(1).meetings();
        let [one, other] = [[0, 1], [1, 0]].map(|players| meetings[&players]);
        assert_eq!((one.results, other.results), ([20, 0, 20], [20, 0, 20]));
        assert_eq!([one.faults, one.opponent_faults, other.faults], [0, 1, 1]);
        assert_eq!(one.comparison(), other.comparison());
    }

    #[test]
    fn repeated_games_narrow_neither_an_interval_nor_a_ratings_error() {
        let [once, often] = [1, 25].map(catalogue);
        let [first, second] = [&once, &often].map(|it| it.meetings()[&[0, 1]].comparison());
        assert_eq!((second.repeats, second.effective_games), (960, 40));
        assert!((first.elo_error.unwrap() - second.elo_error.unwrap()).abs() < 1e-6);
        let [first, second] = [&once, &often].map(|it| Standings::of(it).0[0].rating.unwrap());
        assert!((first.error / second.error - 1.0).abs() < 0.02, "{first:?} {second:?}");
    }
}
