//! Why a bot loses: the turns that cost it most, and the types that it gave away.

mod habits;
#[cfg(test)]
mod tests;
mod turns;
mod types;
mod values;

use tetrarch_core::{
    BySide, Diagnosable, Diagnosis, DiagnosisLimits, DiagnosisProfile, GameState, Referee, Side,
    Topic, own_states,
};
use values::Judge;

use crate::game::Fruitbots;
use crate::material::Material;
use crate::position::FruitPosition;
use crate::referee::FruitReferee;

const TOTALS: &[Topic] = &[
    Topic { name: "types_won", title: "types won" },
    Topic { name: "fruit_taken", title: "fruit taken" },
    Topic { name: "decided_fruit_taken", title: "of those, in decided types" },
    Topic { name: "idle_turns", title: "turns without a step or a take" },
];

/// In the order of [`TOTALS`], for A.
fn totals(positions: &[FruitPosition]) -> Vec<f64> {
    let turns = || positions.iter().zip(&positions[1..]);
    let takes =
        || turns().filter_map(|(before, after)| Some((before, before.takes(after.last)[0]?)));
    let end = &positions[positions.len() - 1];
    let counts = [
        end.counts().filter(|[own, _, total]| own > total).count(),
        takes().count(),
        takes().filter(|&(before, fruit)| !Material::of(before).is_live(fruit)).count(),
        turns().filter(|(before, after)| habits::is_idle(before, after)).count(),
    ];
    counts.map(|count| count as f64).into()
}

impl Diagnosable for Fruitbots {
    const DIAGNOSIS: &'static DiagnosisProfile = &DiagnosisProfile {
        unit: "points",
        turn: "turn",
        kinds: &[turns::COSTLY_TURNS, types::TYPES_GIVEN_AWAY],
        totals: TOTALS,
        layers: &[],
        method: "A win is 1 point, and a tie 0.5. A turn costs the points that could be expected \
            before it, less those after it. That is exact where the solver reaches, and otherwise \
            an estimate by best.",
    };

    fn diagnose(states: &[Box<dyn GameState>], limits: DiagnosisLimits) -> Diagnosis {
        let referees = own_states::<FruitReferee>(states);
        // Each side's game as if it were A.
        let games = BySide::from_fn(|side| {
            let positions = referees.iter().map(|referee| &referee.position);
            Vec::from_iter(
                positions.map(|it| if side == Side::First { it.clone() } else { it.swapped() }),
            )
        });
        let mut judge = Judge::new(limits);
        let values = judge.course(&games[Side::First], referees[referees.len() - 1].outcome());
        let mut findings = Vec::new();
        for side in Side::BOTH {
            findings.extend(turns::findings(&mut judge, &games[side], &values, side));
            findings.extend(types::findings(&judge, &games[side], side));
        }
        let totals = BySide::from_fn(|side| totals(&games[side]));
        Diagnosis { findings, totals, heat_maps: None, stake: 1.0 }
    }
}
