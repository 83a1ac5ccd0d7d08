//! Error rates and power, measured on simulated matches that go through the real `OrderedTally`.
//!
//! `cargo test --workspace --lib simulation -- --ignored --nocapture` prints the rates in the docs.

use rand::RngExt;
use tetrarch_core::Seed;

use super::scales::{ELO_SCALE, LEAST_UNITS, elo_of};
use super::tests::entry;
use super::{Comparison, Decision, EloModel, MatchPlayer, Sprt, Tally};
use crate::ordered_tally::OrderedTally;

const DRAW_CHANCE: f64 = 0.04;

/// How players behave when an opening comes round again. Each opening has a usual game for each
/// side, whose result is drawn once, by the players' strengths.
#[derive(Clone, Copy)]
struct Players {
    name: &'static str,
    /// The share of the openings on which they never vary.
    rigid_openings: f64,
    /// On the others, the chance of the usual game, move for move.
    repeat: f64,
    /// The chance of a game that differs too late for its result to change.
    late_change: f64,
}

const DETERMINISTIC: Players =
    Players { name: "deterministic", rigid_openings: 1.0, repeat: 1.0, late_change: 0.0 };
const NEARLY: Players =
    Players { name: "nearly deterministic", rigid_openings: 0.0, repeat: 0.6, late_change: 0.2 };
const CORRELATED: Players =
    Players { name: "no repeats, but alike", rigid_openings: 0.0, repeat: 0.0, late_change: 0.6 };
const MIXED: Players =
    Players { name: "half and half", rigid_openings: 0.5, repeat: 0.0, late_change: 0.0 };
const RANDOM: Players =
    Players { name: "random", rigid_openings: 0.0, repeat: 0.0, late_change: 0.0 };
const ALL_PLAYERS: [Players; 5] = [DETERMINISTIC, NEARLY, CORRELATED, MIXED, RANDOM];

#[derive(Clone, Copy)]
struct Scenario {
    players: Players,
    openings: u64,
    games: u64,
    /// A's true lead in Elo, over all openings.
    lead: f64,
    sprt: Option<Sprt>,
}

fn uniform(seed: Seed) -> f64 {
    seed.random().random()
}

impl Scenario {
    fn fixed(players: Players, openings: u64, games: u64, lead: f64) -> Self {
        Self { players, openings, games, lead, sprt: None }
    }

    fn sequential(players: Players, openings: u64, upper_bound: f64, lead: f64) -> Self {
        let sprt = Sprt::new(EloModel::Logistic, [0.0, upper_bound], 0.05, 0.05).unwrap();
        Self { players, openings, games: u64::MAX, lead, sprt: Some(sprt) }
    }

    fn score(&self) -> f64 {
        1.0 / (1.0 + (-self.lead / ELO_SCALE).exp())
    }

    fn half_points(&self, luck: f64) -> usize {
        let score = self.score();
        usize::from(luck < score - DRAW_CHANCE / 2.0)
            + usize::from(luck < score + DRAW_CHANCE / 2.0)
    }

    fn play(&self, seed: Seed) -> Tally {
        let mut ordered_tally =
            OrderedTally::new(self.games, Some(self.openings as usize), self.sprt);
        let mut random = seed.random();
        while let Some(game) = ordered_tally.claim() {
            let opening = game / 2 % self.openings;
            let usual = seed.child(opening).child(game % 2);
            let is_rigid = uniform(seed.child(opening)) < self.players.rigid_openings;
            let chance: f64 = random.random();
            let (move_hash, luck) = if is_rigid || chance < self.players.repeat {
                (usual.0, uniform(usual))
            } else if chance < self.players.repeat + self.players.late_change {
                (random.random(), uniform(usual))
            } else {
                (random.random(), random.random())
            };
            ordered_tally.enter(game, entry(game, opening, move_hash, self.half_points(luck)));
        }
        ordered_tally.close()
    }

    /// The percentage of matches of which something is true.
    fn rate(&self, matches: u64, is_true: impl Fn(Seed, Comparison, &Tally) -> bool) -> f64 {
        let seeds = (0..matches).map(|number| Seed(2026).child(number));
        let count = seeds.filter(|&seed| {
            let tally = self.play(seed);
            is_true(seed, tally.comparison(None), &tally)
        });
        100.0 * count.count() as f64 / matches as f64
    }

    /// Games that never repeat, on a few openings, can measure only the lead on those openings.
    fn is_about_its_openings(&self) -> bool {
        self.openings < LEAST_UNITS && self.players.repeat == 0.0 && self.players.late_change > 0.0
    }

    /// The lead that a match's verdict speaks of.
    fn truth(&self, seed: Seed) -> f64 {
        if !self.is_about_its_openings() {
            return self.lead;
        }
        let usual_games = (0..2 * self.openings).map(|game| seed.child(game / 2).child(game % 2));
        let half_points: usize = usual_games.map(|usual| self.half_points(uniform(usual))).sum();
        let usual = half_points as f64 / 4.0 / self.openings as f64;
        let share = self.players.late_change;
        elo_of(share * usual + (1.0 - share) * self.score()).unwrap()
    }

    /// How often the interval misses the truth, or one of two equal players is called stronger.
    fn error_rate(&self, matches: u64) -> f64 {
        self.rate(matches, |seed, found, _| {
            if let Some(los) = found.los {
                assert_eq!(found.stronger.is_some(), !(0.025..=0.975).contains(&los));
            }
            let truth = self.truth(seed);
            let has_missed =
                found.elo_interval.is_some_and(|[low, high]| !(low..=high).contains(&truth));
            has_missed || truth.abs() < 1e-6 && found.stronger.is_some()
        })
    }

    fn power(&self, matches: u64) -> f64 {
        self.rate(matches, |_, found, _| found.stronger == Some(MatchPlayer::A))
    }

    fn acceptance(&self, matches: u64, decision: Decision) -> f64 {
        self.rate(matches, |_, _, tally| tally.decision == Some(decision))
    }
}

/// 5%, and two and a half standard errors of a rate that is measured in so many matches.
fn tolerated(matches: u64) -> f64 {
    5.0 + 2.5 * (5.0 * 95.0 / matches as f64).sqrt()
}

#[test]
fn intervals_keep_their_error_rate_however_often_openings_come_round() {
    const MATCHES: u64 = 400;
    for players in ALL_PLAYERS {
        for (openings, games) in [(5000, 20), (1, 20), (1, 100), (3, 100), (6, 100), (20, 78)] {
            for lead in [0.0, 150.0] {
                let scenario = Scenario::fixed(players, openings, games, lead);
                let name = players.name;
                let rate = scenario.error_rate(MATCHES);
                assert!(rate < tolerated(MATCHES), "{name} {openings} {games} {lead}: {rate}");
            }
        }
    }
}

#[test]
fn sequential_tests_keep_their_error_rates_and_come_to_an_end() {
    const MATCHES: u64 = 80;
    for players in ALL_PLAYERS {
        for openings in [1, 20] {
            for (lead, wrong) in [(0.0, Decision::H1), (80.0, Decision::H0)] {
                let scenario = Scenario::sequential(players, openings, 80.0, lead);
                if !scenario.is_about_its_openings() {
                    let name = players.name;
                    let rate = scenario.acceptance(MATCHES, wrong);
                    assert!(rate < tolerated(MATCHES), "{name} {openings} {lead}: {rate}");
                }
            }
        }
    }
}

#[test]
fn players_that_vary_are_told_apart_on_any_number_of_openings() {
    for (openings, least) in [(5000, 75.0), (20, 65.0), (3, 75.0), (1, 75.0)] {
        let power = Scenario::fixed(RANDOM, openings, 100, 100.0).power(500);
        assert!(power > least, "{openings}: {power}");
        let passed =
            Scenario::sequential(RANDOM, openings, 80.0, 80.0).acceptance(100, Decision::H1);
        assert!(passed > 85.0, "{openings}: {passed}");
    }
}

#[test]
fn a_match_stops_only_when_more_games_would_add_nothing() {
    use super::Exhaustion::{Openings, Repeats};
    for (players, openings, games, exhaustion) in [
        (DETERMINISTIC, 20, 60..61, Some(Repeats)),
        (DETERMINISTIC, 1, 22..23, Some(Repeats)),
        (NEARLY, 1, 22..400, Some(Repeats)),
        (CORRELATED, 20, 400..10_000, Some(Openings)),
        (RANDOM, 20, 10_000..10_001, None),
        (RANDOM, 1, 10_000..10_001, None),
    ] {
        let tally = Scenario::fixed(players, openings, 10_000, 0.0).play(Seed(1));
        assert_eq!(tally.exhaustion, exhaustion, "{} {openings}", players.name);
        assert!(games.contains(&tally.games()), "{} {openings}: {}", players.name, tally.games());
    }
}

fn print(title: &str, rate: &dyn Fn(Players, u64) -> f64) {
    println!("\n{title}, on 1, 3, 6, 20 and 5,000 openings");
    for players in ALL_PLAYERS {
        let rates = [1, 3, 6, 20, 5000].map(|openings| format!("{:.1}", rate(players, openings)));
        println!("| {} | {} |", players.name, rates.join(" | "));
    }
}

#[test]
#[ignore = "takes a minute"]
fn print_the_rates_of_intervals() {
    for games in [20, 78, 400] {
        for lead in [0.0, 150.0] {
            print(&format!("errors in {games} games at {lead} Elo"), &|players, openings| {
                Scenario::fixed(players, openings, games, lead).error_rate(5000)
            });
        }
    }
    print("power in 100 games at 100 Elo", &|players, openings| {
        Scenario::fixed(players, openings, 100, 100.0).power(5000)
    });
}

#[test]
#[ignore = "takes a few minutes"]
fn print_the_rates_of_sequential_tests() {
    for (lead, decision) in [(0.0, Decision::H1), (50.0, Decision::H0), (50.0, Decision::H1)] {
        print(&format!("{decision:?} of 0,50 at {lead} Elo"), &|players, openings| {
            Scenario::sequential(players, openings, 50.0, lead).acceptance(1000, decision)
        });
    }
}
