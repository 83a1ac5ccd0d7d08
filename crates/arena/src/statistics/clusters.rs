//! Sorting games into the clusters that are the units of evidence.
//!
//! Six openings or more are a sample of openings, and each is one cluster, however often it is
//! played. Fewer can show nothing about openings at large, so the question is who is stronger on
//! them. Then the players' own choices are the sample: each pair is a cluster, but that pairs with
//! a game in common are one.

use std::collections::HashMap;

use tetrarch_core::Side;

use super::Evidence;
use super::scales::LEAST_UNITS;
use super::sums::{Group, Sums};

/// One game, from A's side.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ScoredGame {
    /// A hash of its opening or map.
    pub opening: u64,
    /// A hash of that and its moves.
    pub move_hash: u64,
    pub side_of_a: Side,
    /// 0, 1 or 2.
    pub half_points: u64,
}

/// Pairs that have games in common, as a disjoint-set forest.
#[derive(Default)]
struct LinkedPairs {
    parents: Vec<usize>,
    /// For a root, the games of its whole set.
    groups: Vec<Group>,
    sums: Sums,
}

impl LinkedPairs {
    fn root(&mut self, mut set: usize) -> usize {
        while self.parents[set] != set {
            self.parents[set] = self.parents[self.parents[set]];
            set = self.parents[set];
        }
        set
    }

    /// Adds a pair, and joins it to the sets in `known`. Returns its set, unless it stands alone
    /// and is not to be remembered.
    fn add(&mut self, mut group: Group, known: &[usize], is_remembered: bool) -> Option<usize> {
        let mut roots: Vec<_> = known.iter().map(|&set| self.root(set)).collect();
        roots.dedup();
        for &root in &roots {
            self.sums.remove(self.groups[root]);
            group = group.joined(self.groups[root]);
            self.parents[root] = roots[0];
        }
        self.sums.add(group);
        if let Some(&root) = roots.first() {
            self.groups[root] = group;
            Some(root)
        } else if is_remembered {
            self.parents.push(self.groups.len());
            self.groups.push(group);
            Some(self.groups.len() - 1)
        } else {
            None
        }
    }
}

pub(crate) struct Clusters {
    /// How many different openings and games are remembered. Later ones are taken to be new.
    capacity: usize,
    openings: HashMap<u64, Group>,
    /// Each different game, with its set among the linked pairs while those are needed.
    courses: HashMap<(u64, usize), Option<usize>>,
    linked: LinkedPairs,
    by_pair: Sums,
    by_opening: Sums,
    repeats: u64,
}

impl Clusters {
    pub fn new(capacity: usize) -> Self {
        Self {
            capacity,
            openings: HashMap::new(),
            courses: HashMap::new(),
            linked: LinkedPairs::default(),
            by_pair: Sums::default(),
            by_opening: Sums::default(),
            repeats: 0,
        }
    }

    /// Counts the two games of a pair, or one that has no partner.
    pub fn add(&mut self, games: &[ScoredGame]) {
        if let [first, second] = games
            && first.opening != second.opening
        {
            self.add(&[*first]);
            self.add(&[*second]);
            return;
        }
        let half_points = games.iter().map(|game| game.half_points).sum();
        let pair = Group { games: games.len() as u64, half_points };
        self.by_pair.add(pair);
        self.add_to_opening(games[0].opening, pair);
        self.add_courses(games, pair);
    }

    fn add_to_opening(&mut self, opening: u64, pair: Group) {
        let before = self.openings.get(&opening).copied().unwrap_or_default();
        let after = before.joined(pair);
        self.by_opening.remove(before);
        self.by_opening.add(after);
        if before.games > 0 || self.openings.len() < self.capacity {
            self.openings.insert(opening, after);
        }
    }

    fn add_courses(&mut self, games: &[ScoredGame], pair: Group) {
        // The same moves with the players swapped are another game.
        let key = |game: &ScoredGame| (game.move_hash, game.side_of_a.index());
        let mut known = Vec::new();
        for set in games.iter().filter_map(|game| self.courses.get(&key(game))) {
            self.repeats += 1;
            known.extend(*set);
        }
        let has_room = self.courses.len() < self.capacity;
        let set =
            if self.has_few_openings() { self.linked.add(pair, &known, has_room) } else { None };
        if has_room {
            self.courses.extend(games.iter().map(|game| (key(game), set)));
        }
    }

    fn has_few_openings(&self) -> bool {
        self.by_opening.groups < LEAST_UNITS
    }

    pub fn evidence(&self) -> Evidence {
        Evidence {
            pairs: self.by_pair,
            clusters: if self.has_few_openings() { self.linked.sums } else { self.by_opening },
            openings: self.by_opening.groups,
            repeats: self.repeats,
        }
    }
}
