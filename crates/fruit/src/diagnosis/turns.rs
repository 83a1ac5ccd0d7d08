//! The turns in which a player's expected points fell.

use serde::Serialize;
use tetrarch_core::{Certainty, Finding, Side, Topic};

use super::habits;
use super::values::{Judge, Value};
use crate::action::{FruitAction, Strategy};
use crate::json;
use crate::notation::SIDE_NAMES;
use crate::position::FruitPosition;

pub(super) const COSTLY_TURNS: Topic = Topic { name: "costly_turns", title: "Costliest turns" };
/// The solver's values are within a thousandth.
const MIN_EXACT_COST: f64 = 0.01;
/// A smaller fall in an estimate may be the search's own noise.
const MIN_ESTIMATED_COST: f64 = 0.05;
/// An action that a good strategy plays at least this often is no mistake.
const MIN_CHANCE: f64 = 0.01;

#[derive(Serialize)]
struct TurnJson {
    action: &'static str,
    better: Option<&'static str>,
    before: f64,
    after: f64,
    exact: bool,
}

fn likeliest(strategy: &Strategy) -> FruitAction {
    let chance = |step: &FruitAction| strategy[*step as usize];
    let steps = FruitAction::LEGAL.iter().copied().rev();
    steps.max_by(|left, right| chance(left).total_cmp(&chance(right))).expect("there are steps")
}

/// For the first turn of `positions`, in which the side is A.
fn finding(
    judge: &mut Judge,
    positions: &[FruitPosition],
    [start, end]: [&Value; 2],
    (turn, side): (usize, Side),
) -> Option<Finding> {
    let exact = start.is_exact && end.is_exact;
    let least = if exact { MIN_EXACT_COST } else { MIN_ESTIMATED_COST };
    let [mut before, after] = [start, end].map(|value| value.points(side));
    if before - after < least {
        return None;
    }
    let [action, reply] = positions[1].last;
    let strategy = start.strategies.map_or_else(|| judge.estimate(&positions[0]).1, |it| it[side]);
    let better = likeliest(&strategy);
    let has_stalled = end.is_exact && end.strategies.is_none() && positions[1].verdict().is_none();
    let is_sound = has_stalled || strategy.get(action as usize).is_some_and(|&it| it >= MIN_CHANCE);
    if !exact && !has_stalled {
        // An estimate also falls when the search just sees further. The better action must hold it.
        let mut instead = positions[0].clone();
        instead.play([better, reply]);
        let solved = end.is_exact.then(|| judge.solve(&instead).equilibrium.ok()).flatten();
        before = before.min(solved.map_or_else(|| judge.estimate(&instead).0, |it| it.value));
        if is_sound || before - after < least {
            return None;
        }
    }
    let (habit, deed) = if has_stalled {
        (Some(habits::STALLING), "took nothing until the game ran out".to_owned())
    } else if is_sound {
        (None, "had to guess, and guessed wrong".to_owned())
    } else {
        let (habit, deed) = habits::explain(positions, better);
        (Some(habit), format!("{deed}; {} was better", FruitAction::WORDS[better as usize]))
    };
    let [before, after] = [before, after].map(|points| (points * 1e3).round() / 1e3);
    let name = SIDE_NAMES[side.index()];
    let better = (!is_sound).then(|| better.letter());
    Some(Finding {
        kind: COSTLY_TURNS,
        side,
        turn,
        last_chance: None,
        text: format!("{name} {deed}. Its expected points fell from {before:.2} to {after:.2}."),
        certainty: if exact { Certainty::Exact } else { Certainty::Heuristic },
        habit,
        cost: before - after,
        details: json::to_object(&TurnJson {
            action: action.letter(),
            better,
            before,
            after,
            exact,
        }),
    })
}

/// In `positions` the side is A.
pub(super) fn findings(
    judge: &mut Judge,
    positions: &[FruitPosition],
    values: &[Value],
    side: Side,
) -> Vec<Finding> {
    let of_turn = |turn: usize| {
        finding(judge, &positions[turn - 1..], [&values[turn - 1], &values[turn]], (turn, side))
    };
    (1..positions.len()).filter_map(of_turn).collect()
}
