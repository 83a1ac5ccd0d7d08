//! The rounds of a tournament: which games each has, and which of those are stored.

use std::cmp::Reverse;
use std::collections::HashMap;

use tetrarch_arena::{Database, Enrolled, Schedule, identify_game};
use tetrarch_core::{Error, Limit, Result, Rulebook, Seed, Side};
use tetrarch_protocol::number;

use crate::field::{Competitor, broken_identity};
use crate::task::Start;
use crate::{Format, Plan, Tournament, pairing};

const MAX_GAMES: u64 = 5_000_000;

/// One game.
#[derive(Clone, Copy)]
pub(crate) struct Bout {
    /// A and B, as places in the field.
    pub pair: [usize; 2],
    /// Its place among the starts.
    pub start: usize,
}

#[derive(Default)]
pub(crate) struct Round {
    /// The numbers of its stored games.
    pub stored: Vec<i64>,
    /// The others, those of one pair together.
    pub pending: Vec<Bout>,
    /// Who sits it out, and gets the points of a whole meeting.
    pub bye: Option<usize>,
}

pub(crate) struct Season<'a> {
    plan: &'a Plan,
    rulebook: &'a dyn Rulebook,
    field: &'a [Competitor],
    pub players: Vec<Enrolled>,
    seed: Seed,
    games_per_pair: u32,
    schedule: Schedule,
    /// Every pair plays the same ones, so that results compare.
    pub starts: Vec<Start>,
    pub rounds_left: u32,
    half_points: Vec<u64>,
    byes: Vec<u32>,
    meetings: HashMap<[usize; 2], usize>,
}

fn rounds(plan: &Plan, entries: usize) -> u32 {
    let enough = (entries.next_power_of_two().ilog2() + 2).min(entries as u32 / 2);
    if plan.format == Format::Swiss { plan.rounds.unwrap_or(enough) } else { 1 }
}

/// The games of all rounds.
pub(crate) fn game_count(plan: &Plan, games_per_pair: u32, field: &[Competitor]) -> Result<u64> {
    let (all, staff) =
        (field.len() as u64, field.iter().filter(|it| it.entrant.is_staff).count() as u64);
    let pairs = match plan.format {
        Format::RoundRobin => all * (all - 1) / 2,
        Format::Gauntlet => staff * (all - staff),
        Format::Swiss => all / 2 * u64::from(rounds(plan, field.len())),
    };
    match pairs * u64::from(games_per_pair) {
        games @ ..=MAX_GAMES => Ok(games),
        games => Err(Error::input(format!("asks for {games} games, and the limit is {MAX_GAMES}"))
            .at(plan.path.display())),
    }
}

impl<'a> Season<'a> {
    pub fn new(tournament: &Tournament<'a>, field: &'a [Competitor]) -> Self {
        let Tournament { plan, rulebook, games_per_pair, .. } = *tournament;
        let player = |competitor: &Competitor| Enrolled {
            row: 0,
            identity: match competitor.entrant.fault {
                Some(_) => broken_identity(competitor.identity),
                None => competitor.identity,
            },
            limit: competitor.limit.map(Limit::as_option).unwrap_or_default().into(),
        };
        Self {
            plan,
            rulebook,
            field,
            players: field.iter().map(player).collect(),
            seed: tournament.seed(),
            games_per_pair,
            schedule: Schedule::new(&tournament.setups, tournament.seed()),
            starts: Vec::new(),
            rounds_left: rounds(plan, field.len()),
            half_points: vec![0; field.len()],
            byes: vec![0; field.len()],
            meetings: HashMap::new(),
        }
    }

    /// The first side's player and the second's, as places in the field.
    pub fn sides(&self, bout: Bout) -> [usize; 2] {
        let [a, b] = bout.pair;
        if self.starts[bout.start].is_a_first { [a, b] } else { [b, a] }
    }

    /// Credits the first side and the second.
    pub fn score(&mut self, bout: Bout, half_points: [u64; 2]) {
        Side::BOTH.map(Side::index).into_iter().for_each(|side| {
            let player = self.sides(bout)[side];
            self.half_points[player] += half_points[side];
        });
    }

    /// By content, so that neither names nor the order of the file decide who has which side.
    fn ordered(&self, mut pair: [usize; 2]) -> [usize; 2] {
        pair.sort_by_key(|&player| self.field[player].identity);
        pair
    }

    fn swiss_pairs(&mut self, bye: &mut Option<usize>) -> Vec<[usize; 2]> {
        let mut order = Vec::from_iter(0..self.field.len());
        let lot = |player: usize| self.seed.child(number(self.field[player].identity)).0;
        order.sort_by_cached_key(|&player| (Reverse(self.half_points[player]), lot(player)));
        if order.len() % 2 == 1 {
            let places = (0..order.len()).rev();
            let is_broken = |&place: &usize| self.field[order[place]].entrant.fault.is_some();
            // A broken entry could win nothing in any case, so it sits out for nothing.
            if let Some(place) = places.clone().find(is_broken) {
                order.remove(place);
            } else if let Some(place) = places.min_by_key(|&place| self.byes[order[place]]) {
                let player = order.remove(place);
                self.byes[player] += 1;
                self.half_points[player] += 2 * u64::from(self.games_per_pair);
                *bye = Some(player);
            }
        }
        pairing::swiss(&order, |one, other| self.meetings.contains_key(&self.ordered([one, other])))
    }

    /// The next round, once all games of the last have been scored.
    pub fn next_round(&mut self, database: Option<&Database>) -> Result<Round> {
        self.rounds_left -= 1;
        let (mut round, all) = (Round::default(), 0..self.field.len());
        let pairs: Vec<_> = match self.plan.format {
            Format::RoundRobin => {
                all.flat_map(|one| (0..one).map(move |other| [one, other])).collect()
            }
            Format::Gauntlet => {
                let (staff, others): (Vec<_>, Vec<_>) =
                    all.partition(|&it| self.field[it].entrant.is_staff);
                others
                    .into_iter()
                    .flat_map(|one| staff.iter().map(move |&other| [one, other]))
                    .collect()
            }
            Format::Swiss => self.swiss_pairs(&mut round.bye),
        };
        let games = self.games_per_pair as usize;
        for pair in pairs {
            let (pair, mut first) = (self.ordered(pair), 0);
            if self.plan.format == Format::Swiss {
                let meetings = self.meetings.entry(pair).or_default();
                (first, *meetings) = (*meetings * games, *meetings + 1);
            }
            let unmade = self.starts.len() as u64..(first + games) as u64;
            self.starts.extend(unmade.map(|game| Start::of(&self.schedule.fixture(game))));
            for bout in (first..first + games).map(|start| Bout { pair, start }) {
                let (start, players) =
                    (&self.starts[bout.start], self.sides(bout).map(|it| &self.players[it]));
                let identity = identify_game(self.rulebook, &start.setup, start.seed(), players);
                match database.map(|database| database.find(identity)).transpose()?.flatten() {
                    Some((id, half_points)) => {
                        round.stored.push(id);
                        self.score(bout, half_points);
                    }
                    None => round.pending.push(bout),
                }
            }
        }
        Ok(round)
    }
}
