//! Why a team loses: its deaths, raids, capsules and idle moves, and what each cost in dots.

mod capsules;
mod chase;
mod deaths;
mod habits;
mod heat_map;
mod loads;
mod played_game;
mod races;
mod raids;
mod stalls;
#[cfg(test)]
mod tests;

use played_game::PlayedGame;
use tetrarch_core::{
    BySide, Diagnosable, Diagnosis, DiagnosisLimits, DiagnosisProfile, GameState, Side, Topic,
    own_states,
};

use crate::direction::Direction;
use crate::game::Capture;
use crate::team::team_of;

/// The budget of one search of a chase.
const CHASE_NODES: u64 = 50_000;

const TOTALS: &[Topic] = &[
    Topic { name: "dots_eaten", title: "dots eaten" },
    Topic { name: "dots_banked", title: "dots banked" },
    Topic { name: "dots_lost", title: "dots lost in deaths" },
    Topic { name: "deaths", title: "deaths" },
    Topic { name: "capsules", title: "capsules eaten" },
    Topic { name: "raids", title: "raids let through" },
    Topic { name: "stops", title: "moves spent stopping" },
    Topic { name: "dithering", title: "moves spent dithering" },
];

/// In the order of [`TOTALS`].
fn totals(game: &PlayedGame, side: Side) -> Vec<f64> {
    let moves = || game.moves_of_team(side);
    let deaths = || game.deaths.iter().filter(|death| team_of(death.agent) == side);
    let stalls = stalls::find(game).into_iter().filter(|stall| team_of(stall.agent) == side);
    let counts = [
        moves().filter(|played| played.changes.dot_eaten.is_some()).count(),
        game.end().returned(side).into(),
        deaths().map(|death| usize::from(death.dots_lost)).sum(),
        deaths().count(),
        moves().filter(|played| played.changes.capsule_eaten.is_some()).count(),
        game.moves_of_team(side.other()).filter(|played| played.ends_raid()).count(),
        moves().filter(|played| played.action == Direction::Stop).count(),
        stalls.map(|stall| stall.moves.len() - stall.stops()).sum(),
    ];
    counts.map(|count| count as f64).into()
}

impl Diagnosable for Capture {
    const DIAGNOSIS: &'static DiagnosisProfile = &DiagnosisProfile {
        unit: "dots",
        turn: "move",
        kinds: &[
            deaths::DEATHS,
            raids::RAIDS,
            stalls::STALLS,
            capsules::CAPSULES,
            loads::UNBANKED,
            loads::BANKED,
        ],
        totals: TOTALS,
        layers: heat_map::LAYERS,
        method: "Costs are estimates. They count the dots lost, and a wasted move at the pace that \
            wins a standard game. Escapes and catches come from a search of the chase, in which \
            everyone sees everything and the teammate does not help.",
    };

    fn diagnose(states: &[Box<dyn GameState>], limits: DiagnosisLimits) -> Diagnosis {
        let game = &PlayedGame::new(&own_states(states));
        let nodes = limits.nodes.unwrap_or(CHASE_NODES);
        let searched = deaths::findings(game, nodes).chain(raids::findings(game, nodes));
        let findings = searched
            .take_while(|_| !limits.stop.is_raised())
            .chain(stalls::findings(game))
            .chain(capsules::findings(game))
            .chain(loads::unbanked(game))
            .chain(loads::banked(game));
        Diagnosis {
            findings: findings.collect(),
            totals: BySide::from_fn(|side| totals(game, side)),
            heat_maps: Some(BySide::from_fn(|side| heat_map::of(game, side))),
            stake: game.dots_to_win(),
        }
    }
}
