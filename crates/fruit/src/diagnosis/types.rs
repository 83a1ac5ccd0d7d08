//! The types that a player could have been sure to win, and did not.

use std::sync::Arc;

use serde::Serialize;
use tetrarch_core::{Certainty, Finding, Side, Topic};

use super::values::Judge;
use crate::board::FruitBoard;
use crate::json;
use crate::material::Material;
use crate::notation::SIDE_NAMES;
use crate::position::{FruitPosition, Holdings};

pub(super) const TYPES_GIVEN_AWAY: Topic =
    Topic { name: "types_given_away", title: "Types given away" };

#[derive(Serialize)]
struct TypeJson {
    #[serde(rename = "type")]
    kind: usize,
    /// The turn after which it was decided.
    decided: usize,
    tied: bool,
}

/// The game for one undecided type alone.
fn race_for(position: &FruitPosition, kind: usize) -> FruitPosition {
    let mut columns = position.columns();
    for square in columns.iter_mut().flatten() {
        *square = u8::from(usize::from(*square) == kind + 1);
    }
    let mut halves = Holdings::default();
    for (alone, all) in halves.iter_mut().zip(position.halves) {
        alone[0] = all[kind];
    }
    let board = FruitBoard::new(&columns, &[(halves[0][0] + halves[1][0]) / 2]);
    let board = board.expect("a part of a board is a board");
    FruitPosition { left: board.all, board: Arc::new(board), halves, ..*position }
}

fn finding(judge: &Judge, positions: &[FruitPosition], kind: usize, side: Side) -> Option<Finding> {
    let is_decided = |it: &FruitPosition| Material::of(it).live & it.board.of_kind[kind] == 0;
    let decided = positions.iter().position(is_decided)?;
    let [own, other] = positions[decided].halves.map(|held| held[kind]);
    if own > other {
        return None;
    }
    // Earlier races have more fruit, so none is solved once one is not.
    let mut earlier = (1..=decided).rev().map_while(|turn| {
        let [least, _] = judge.solve(&race_for(&positions[turn - 1], kind)).bounds?;
        Some((turn, least))
    });
    let turn = earlier.find(|&(_, least)| least == 1.0)?.0;
    let tied = own == other;
    let text = format!(
        "{} could still force a win of type {}, and {} it at turn {decided}.",
        SIDE_NAMES[side.index()],
        kind + 1,
        if tied { "only tied" } else { "lost" },
    );
    Some(Finding {
        kind: TYPES_GIVEN_AWAY,
        side,
        turn,
        last_chance: None,
        text,
        certainty: Certainty::Proved,
        // It may have been traded for a better type. If not, its turn is among the costly ones.
        habit: None,
        cost: 0.0,
        details: json::to_object(&TypeJson { kind: kind + 1, decided, tied }),
    })
}

/// In `positions` the side is A.
pub(super) fn findings(judge: &Judge, positions: &[FruitPosition], side: Side) -> Vec<Finding> {
    let kinds = 0..positions[0].board.totals.len();
    kinds.filter_map(|kind| finding(judge, positions, kind, side)).collect()
}
