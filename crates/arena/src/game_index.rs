//! The results of many games without their moves, and how their players have fared.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};
use tetrarch_core::{Outcome, Reason, Seed, Side};

use crate::schedule::opening_key;
use crate::statistics::{Clusters, ScoredGame};
use crate::{Comparison, Evidence, Scoring};

/// What a list shows of a game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct GameHeader {
    /// Its number.
    pub id: i64,
    /// The first side's player and the second's, as places in the index's list.
    pub players: [usize; 2],
    /// The same in both games of a pair, if it is known.
    pub seed: Option<Seed>,
    /// `None` if it is unfinished.
    pub outcome: Option<Outcome>,
    /// Why the loser did not play on.
    pub forfeit: Option<Reason>,
}

impl GameHeader {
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
pub struct GameKeys {
    opening: u64,
    move_hash: u64,
}

impl GameKeys {
    /// `move_hash` is equal for games with the same opening and moves.
    pub fn new(opening: &str, move_hash: u64) -> Self {
        Self { opening: opening_key(opening), move_hash }
    }
}

/// A forfeit with no winner is one by both sides.
pub fn half_points(winner: Option<Side>, is_forfeit: bool, side: Side) -> usize {
    winner.map_or(usize::from(!is_forfeit), |winner| 2 * usize::from(winner == side))
}

/// What a tournament knows of a player besides its games.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct EntryStatus {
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
pub struct HeadToHead {
    /// The games that it lost, drew and won.
    pub results: [u64; 3],
    /// Those that it lost by a fault.
    pub faults: u64,
    /// Those that it won by the opponent's fault.
    pub opponent_faults: u64,
    /// The sum of its margins in those that were played out, in hundredths.
    pub margin: i64,
    /// What they show.
    pub evidence: Evidence,
}

impl HeadToHead {
    /// Two for each win, and one for each draw.
    pub fn half_points(&self) -> u64 {
        self.results[1] + 2 * self.results[2]
    }

    /// Counts a finished game, but not as evidence.
    pub fn count(&mut self, outcome: Outcome, forfeit: Option<Reason>, side: Side) {
        let points = half_points(outcome.winner, forfeit.is_some(), side);
        let has_fault = forfeit.is_some_and(|reason| reason != Reason::Resigned);
        self.results[points] += 1;
        self.faults += u64::from(has_fault && points == 0);
        self.opponent_faults += u64::from(has_fault && points == 2);
        if forfeit.is_none() && !outcome.score.is_decisive() {
            self.margin += (100.0 * outcome.score_for(side).units()).round() as i64;
        }
    }

    /// Counts another meeting's games too.
    pub fn include(&mut self, other: &Self) {
        for (sum, more) in self.results.iter_mut().zip(other.results) {
            *sum += more;
        }
        self.faults += other.faults;
        self.opponent_faults += other.opponent_faults;
        self.margin += other.margin;
        self.evidence.include(&other.evidence);
    }

    /// How the player, as A, compares with its opponents.
    pub fn comparison(&self) -> Comparison {
        Comparison::new(&self.evidence, self.faults + self.opponent_faults)
    }
}

/// A decided meeting of a tournament's knockout. `P` is what its players are known by.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct KnockoutTie<P> {
    /// The places in its round: 2 in the final, 4 in the semi-finals, and so on.
    pub round_of: u32,
    /// The higher seed, and the lower.
    pub players: [P; 2],
    /// What each took from its games.
    pub points: [f64; 2],
    /// Which of the two goes on.
    pub winner: usize,
    /// The number of each game, and which of the two had the first side.
    pub games: Vec<(i64, usize)>,
}

/// Games, and the names of their players.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct GameIndex {
    /// No two are alike.
    pub players: Vec<String>,
    /// In the order of their numbers.
    pub games: Vec<GameHeader>,
    /// By the number of each game. One that has none is taken to be independent of the others.
    pub origins: HashMap<i64, GameKeys>,
    /// One for each player, if the games are a tournament's.
    pub entrants: Vec<EntryStatus>,
    /// How its table is made.
    pub scoring: Scoring,
    /// Its knockout so far, round by round. Those games are not among the others.
    pub knockout: Vec<KnockoutTie<usize>>,
    /// How often its database was found to be another one, so that it started afresh.
    pub replacements: u32,
    /// What tells the last of its games from any in another database.
    pub(crate) last_mark: Option<String>,
    /// Its tournament's title and revision.
    pub(crate) tournament: Option<(String, i64)>,
    /// The place of each of its stored players.
    pub(crate) entered: HashMap<i64, usize>,
    places: HashMap<String, usize>,
    /// The place of a database's player under one limit and one set of rules.
    pub(crate) stored: HashMap<(i64, String, String), usize>,
}

impl GameIndex {
    /// The title of the tournament, if the games are one's.
    pub fn title(&self) -> Option<&str> {
        self.tournament.as_ref().map(|(title, _)| title.as_str())
    }

    /// Changes whenever its tournament's games are not merely added to.
    pub fn revision(&self) -> Option<i64> {
        self.tournament.as_ref().map(|&(_, revision)| revision)
    }

    /// The place of the player of that name, if there is one.
    pub fn player_named(&self, name: &str) -> Option<usize> {
        self.places.get(name).copied()
    }

    /// The place of the player of that name, which is added if it is new.
    pub fn add_player(&mut self, name: &str) -> usize {
        *self.places.entry(name.to_owned()).or_insert_with(|| {
            self.players.push(name.to_owned());
            self.players.len() - 1
        })
    }

    /// Adds a player that is unlike all others, even if it has one's name.
    pub(crate) fn add_distinct_player(&mut self, name: &str, limit: &str) -> usize {
        let numbered = (2..).map(|number| format!("{name} ({number})"));
        let limited = format!("{name} ({limit})");
        let is_limit_new = !self.stored.keys().any(|(_, known, _)| known == limit);
        let mut names =
            [name.to_owned()].into_iter().chain(is_limit_new.then_some(limited)).chain(numbered);
        let free = names.find(|name| !self.places.contains_key(name)).expect("numbers never end");
        self.add_player(&free)
    }

    /// The finished games of each player against each opponent.
    pub fn meetings(&self) -> BTreeMap<[usize; 2], HeadToHead> {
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
    fn meeting(&self, games: &[(&GameHeader, Side)]) -> HeadToHead {
        let mut meeting = HeadToHead::default();
        let mut clusters = Clusters::new(usize::MAX);
        // For each opening and seed, the games that wait for a partner. All have the same side.
        let mut waiting = BTreeMap::<_, Vec<ScoredGame>>::new();
        for &(game, side) in games {
            let points = game.half_points(side).unwrap_or_default();
            meeting.count(game.outcome.unwrap_or(Outcome::DRAW), game.forfeit, side);

            let alone = GameKeys { opening: game.id as u64, move_hash: game.id as u64 };
            let GameKeys { opening, move_hash } =
                self.origins.get(&game.id).copied().unwrap_or(alone);
            let scored =
                ScoredGame { opening, move_hash, side_of_a: side, half_points: points as u64 };
            let others = waiting.entry((opening, game.seed.map(|seed| seed.0))).or_default();
            match others.pop_if(|other| other.side_of_a != side) {
                Some(partner) => clusters.add(&[partner, scored]),
                None => others.push(scored),
            }
        }
        for game in waiting.into_values().flatten() {
            clusters.add(&[game]);
        }
        HeadToHead { evidence: clusters.evidence(), ..meeting }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Standings;

    /// Two players who never vary play 20 openings from both sides, `rounds` times over.
    fn game_index(rounds: u64) -> GameIndex {
        let mut game_index = GameIndex::default();
        let players = ["one", "other"].map(|name| game_index.add_player(name));
        // All games of one side come first, so that no partners are neighbours.
        for side in [0, 1] {
            for pair in 0..20 * rounds {
                let id = game_index.games.len() as i64 + 1;
                let opening = pair % 20;
                let move_hash = 2 * opening + side as u64;
                let winner = if move_hash.is_multiple_of(3) { Side::First } else { Side::Second };
                game_index.origins.insert(id, GameKeys::new(&opening.to_string(), move_hash));
                game_index.games.push(GameHeader {
                    id,
                    players: [players[side], players[1 - side]],
                    seed: Some(Seed(pair)),
                    outcome: Some(Outcome::won_by(winner)),
                    forfeit: (id == 1).then_some(Reason::Crash),
                });
            }
        }
        game_index
    }

    #[test]
    fn a_meeting_is_the_same_from_either_side() {
        let meetings = game_index(1).meetings();
        let [one, other] = [[0, 1], [1, 0]].map(|players| meetings[&players]);
        assert_eq!((one.results, other.results), ([20, 0, 20], [20, 0, 20]));
        assert_eq!([one.faults, one.opponent_faults, other.faults], [0, 1, 1]);
        assert_eq!(one.comparison(), other.comparison());
    }

    #[test]
    fn repeated_games_narrow_neither_an_interval_nor_a_ratings_error() {
        let [once, often] = [1, 25].map(game_index);
        let [first, second] = [&once, &often].map(|it| it.meetings()[&[0, 1]].comparison());
        assert_eq!((second.repeats, second.effective_games), (960, 40));
        assert!((first.elo_error.unwrap() - second.elo_error.unwrap()).abs() < 1e-6);
        let [first, second] = [&once, &often].map(|it| Standings::of(it).0[0].rating.unwrap());
        assert!((first.error / second.error - 1.0).abs() < 0.02, "{first:?} {second:?}");
    }
}
