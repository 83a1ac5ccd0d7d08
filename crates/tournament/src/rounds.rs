//! The rounds of a tournament: which games each has, and which of those are stored.

use std::cmp::Reverse;
use std::collections::HashMap;

use tetrarch_arena::{Database, HeadToHead, Schedule, StoredPlayer, identify_game};
use tetrarch_core::{Error, Limit, Outcome, Reason, Result, Rulebook, Seed, Side};
use tetrarch_protocol::number;

use crate::participants::{Participant, broken_identity};
use crate::task::TaskGame;
use crate::{Tournament, TournamentConfig, TournamentFormat, pairing};

const MAX_GAMES: u64 = 5_000_000;

/// One game.
#[derive(Clone, Copy)]
pub(crate) struct PairedGame {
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
    pub pending: Vec<PairedGame>,
    /// Who sits it out, and gets the points of a whole meeting.
    pub bye: Option<usize>,
}

pub(crate) struct Rounds<'a> {
    config: &'a TournamentConfig,
    rulebook: &'a dyn Rulebook,
    participants: &'a [Participant],
    pub players: Vec<StoredPlayer>,
    seed: Seed,
    games_per_pair: u32,
    schedule: Schedule,
    /// Every pair plays the same ones, so that results compare.
    pub starts: Vec<TaskGame>,
    pub rounds_left: u32,
    /// By player, the games so far.
    results: Vec<HeadToHead>,
    byes: Vec<u32>,
    meetings: HashMap<[usize; 2], usize>,
}

pub(crate) fn rounds(config: &TournamentConfig, entries: usize) -> u32 {
    let enough = (entries.next_power_of_two().ilog2() + 2).min(entries as u32 / 2);
    if config.format == TournamentFormat::Swiss { config.rounds.unwrap_or(enough) } else { 1 }
}

/// The games of all rounds.
pub(crate) fn game_count(
    config: &TournamentConfig,
    games_per_pair: u32,
    participants: &[Participant],
) -> Result<u64> {
    let all = participants.len() as u64;
    let staff = participants.iter().filter(|it| it.entrant.is_staff).count() as u64;
    let pairs = match config.format {
        TournamentFormat::RoundRobin => all * (all - 1) / 2,
        TournamentFormat::Gauntlet => staff * (all - staff),
        TournamentFormat::Swiss => all / 2 * u64::from(rounds(config, participants.len())),
    };
    match pairs * u64::from(games_per_pair) {
        games @ ..=MAX_GAMES => Ok(games),
        games => Err(Error::input(format!("asks for {games} games, and the limit is {MAX_GAMES}"))
            .at(config.path.display())),
    }
}

impl<'a> Rounds<'a> {
    pub fn new(tournament: &Tournament<'a>, participants: &'a [Participant]) -> Self {
        let Tournament { config, rulebook, games_per_pair, .. } = *tournament;
        let player = |participant: &Participant| StoredPlayer {
            row: 0,
            identity: match participant.entrant.fault {
                Some(_) => broken_identity(participant.identity),
                None => participant.identity,
            },
            limit: participant.limit.map(Limit::as_option).unwrap_or_default().into(),
        };
        Self {
            config,
            rulebook,
            participants,
            players: participants.iter().map(player).collect(),
            seed: tournament.seed(),
            games_per_pair,
            schedule: Schedule::new(&tournament.setups, tournament.seed()),
            starts: Vec::new(),
            rounds_left: rounds(config, participants.len()),
            results: vec![HeadToHead::default(); participants.len()],
            byes: vec![0; participants.len()],
            meetings: HashMap::new(),
        }
    }

    /// The first side's player and the second's, as places in the field.
    pub fn sides(&self, paired_game: PairedGame) -> [usize; 2] {
        let [a, b] = paired_game.pair;
        if self.starts[paired_game.start].is_a_first { [a, b] } else { [b, a] }
    }

    /// Credits the first side and the second.
    pub fn score(&mut self, paired_game: PairedGame, outcome: Outcome, forfeit: Option<Reason>) {
        for (player, side) in self.sides(paired_game).into_iter().zip(Side::BOTH) {
            self.results[player].count(outcome, forfeit, side);
        }
    }

    /// By content, so that neither names nor the order of the file decide who has which side.
    fn ordered(&self, mut pair: [usize; 2]) -> [usize; 2] {
        pair.sort_by_key(|&player| self.participants[player].identity);
        pair
    }

    fn swiss_pairs(&mut self, bye: &mut Option<usize>) -> Vec<[usize; 2]> {
        let mut order = Vec::from_iter(0..self.participants.len());
        let lot = |player: usize| self.seed.child(number(self.participants[player].identity)).0;
        let points = |player: usize| {
            let byes = u64::from(self.byes[player] * self.games_per_pair);
            self.config.scoring.hundredths(&self.results[player], byes)
        };
        order.sort_by_cached_key(|&player| (Reverse(points(player)), lot(player)));
        if order.len() % 2 == 1 {
            let places = (0..order.len()).rev();
            let is_broken =
                |&place: &usize| self.participants[order[place]].entrant.fault.is_some();
            // A broken entry could win nothing in any case, so it sits out for nothing.
            if let Some(place) = places.clone().find(is_broken) {
                order.remove(place);
            } else if let Some(place) = places.min_by_key(|&place| self.byes[order[place]]) {
                let player = order.remove(place);
                self.byes[player] += 1;
                *bye = Some(player);
            }
        }
        pairing::swiss(&order, |one, other| self.meetings.contains_key(&self.ordered([one, other])))
    }

    /// The next round, once all games of the last have been scored.
    pub fn next_round(&mut self, database: Option<&Database>) -> Result<Round> {
        self.rounds_left -= 1;
        let mut round = Round::default();
        let all = 0..self.participants.len();
        let pairs: Vec<_> = match self.config.format {
            TournamentFormat::RoundRobin => {
                all.flat_map(|one| (0..one).map(move |other| [one, other])).collect()
            }
            TournamentFormat::Gauntlet => {
                let (staff, others): (Vec<_>, Vec<_>) =
                    all.partition(|&it| self.participants[it].entrant.is_staff);
                others
                    .into_iter()
                    .flat_map(|one| staff.iter().map(move |&other| [one, other]))
                    .collect()
            }
            TournamentFormat::Swiss => self.swiss_pairs(&mut round.bye),
        };
        for pair in pairs {
            let mut meeting = 0;
            if self.config.format == TournamentFormat::Swiss {
                let meetings = self.meetings.entry(self.ordered(pair)).or_default();
                meeting = std::mem::replace(meetings, *meetings + 1);
            }
            for paired_game in self.games_of(pair, meeting) {
                match self.find(paired_game, database)? {
                    Some((id, outcome, forfeit)) => {
                        round.stored.push(id);
                        self.score(paired_game, outcome, forfeit);
                    }
                    None => round.pending.push(paired_game),
                }
            }
        }
        Ok(round)
    }

    /// The games of a pair. A meeting with another number, from 0, has other starts or seeds.
    pub fn games_of(&mut self, pair: [usize; 2], meeting: usize) -> Vec<PairedGame> {
        let pair = self.ordered(pair);
        let games = self.games_per_pair as usize;
        let starts = meeting * games..(meeting + 1) * games;
        let unmade = self.starts.len() as u64..starts.end as u64;
        self.starts.extend(unmade.map(|game| TaskGame::of(&self.schedule.scheduled(game))));
        starts.map(|start| PairedGame { pair, start }).collect()
    }

    /// A game's number and how it ended, if it is stored.
    pub fn find(
        &self,
        paired_game: PairedGame,
        database: Option<&Database>,
    ) -> Result<Option<(i64, Outcome, Option<Reason>)>> {
        let start = &self.starts[paired_game.start];
        let players = self.sides(paired_game).map(|it| &self.players[it]);
        let identity = identify_game(self.rulebook, &start.setup, start.seed(), players);
        Ok(database.map(|database| database.find(identity)).transpose()?.flatten())
    }
}
