//! The kind of mistake that a costly turn was. The player is always A.

use tetrarch_core::Habit;

use crate::action::FruitAction;
use crate::board::set_bits;
use crate::material::Material;
use crate::position::FruitPosition;

const IDLING: Habit = Habit {
    name: "idling",
    title: "throws turns away",
    advice: "A pass, a step off the board and a take on an empty square do nothing. Check what your \
        bot returns when it has no target.",
};

const DECIDED_TYPES: Habit = Habit {
    name: "decided_types",
    title: "goes after fruit of types that are already decided",
    advice: "Once either player holds more than half of a type, ignore the rest of it. Do not even \
        stop to take one.",
};

const LOST_RACES: Habit = Habit {
    name: "lost_races",
    title: "races for fruit that the opponent reaches first",
    advice: "Compare both players' distances to a fruit. If the opponent is nearer and is heading \
        there, go for the next one.",
};

const WALKING_PAST: Habit = Habit {
    name: "walking_past",
    title: "walks off fruit that it should take",
    advice: "When you stand on a fruit of an undecided type, take it, unless that turn loses you a \
        race for a better one.",
};

const POOR_TAKES: Habit = Habit {
    name: "poor_takes",
    title: "stops for a fruit while a better one is at stake",
    advice: "A take costs a turn. Before you take, check whether that turn lets the opponent reach \
        a rarer fruit first.",
};

const POOR_TARGETS: Habit = Habit {
    name: "poor_targets",
    title: "heads for the wrong fruit",
    advice: "Every type counts the same, so a fruit is worth more when few are needed to win its \
        type. Weigh that against its distance, and prefer fruit that lies near more.",
};

pub(super) const STALLING: Habit = Habit {
    name: "stalling",
    title: "lets the game run out while it is not ahead",
    advice: "A game in which nothing is taken for long is scored as it stands. Keep to one target \
        until it is gone, so that you do not go back and forth.",
};

/// Whether the player neither moved nor took anything.
pub(super) fn is_idle(before: &FruitPosition, after: &FruitPosition) -> bool {
    before.squares[0] == after.squares[0] && before.takes(after.last)[0].is_none()
}

/// The fruit that the player was going for: the first to be taken, by either, of those that each of
/// its steps has led towards.
fn target(positions: &[FruitPosition]) -> Option<usize> {
    let board = &positions[0].board;
    let mut approached = positions[0].left;
    for (before, after) in positions.iter().zip(&positions[1..]) {
        let [own, other] = before.takes(after.last);
        let distance =
            |at: &FruitPosition, fruit: usize| at.squares[0].distance(board.squares[fruit]);
        let is_nearer = |&fruit: &usize| distance(after, fruit) < distance(before, fruit);
        approached = set_bits(approached).filter(is_nearer).map(|fruit| 1 << fruit).sum();
        let nearest = set_bits(approached).min_by_key(|&fruit| distance(before, fruit));
        if own.is_some() || nearest.is_none() || other == nearest {
            return own.or(nearest);
        }
    }
    None
}

/// For the first turn of `positions`, with what the player did in words.
pub(super) fn explain(positions: &[FruitPosition], better: FruitAction) -> (Habit, String) {
    let [before, after] = [&positions[0], &positions[1]];
    let step = after.last[0];
    let word = FruitAction::WORDS.get(step as usize).unwrap_or(&"no action");
    if is_idle(before, after) {
        return (IDLING, format!("played {word}, which did nothing"));
    }
    let Some(fruit) = target(positions) else {
        let habit = if better == FruitAction::Take { WALKING_PAST } else { POOR_TARGETS };
        return (habit, format!("went {word}"));
    };
    let square = before.board.squares[fruit];
    let name = format!(
        "the fruit of type {} at ({}, {})",
        before.board.kind(fruit) + 1,
        square.x,
        square.y
    );
    let is_take = step == FruitAction::Take;
    let deed = if is_take { format!("took {name}") } else { format!("went {word}, for {name}") };
    let [own, other] = before.squares.map(|from| from.distance(square));
    let is_beaten = |(before, after): (&FruitPosition, &FruitPosition)| {
        before.takes(after.last)[1] == Some(fruit)
    };
    if !Material::of(before).is_live(fruit) {
        (DECIDED_TYPES, format!("{deed}, whose type was decided"))
    } else if is_take {
        (POOR_TAKES, deed)
    } else if better == FruitAction::Take {
        (WALKING_PAST, deed)
    } else if other < own && positions.iter().zip(&positions[1..]).any(is_beaten) {
        (LOST_RACES, format!("{deed}, which the opponent reached first"))
    } else {
        (POOR_TARGETS, deed)
    }
}
