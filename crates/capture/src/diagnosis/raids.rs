//! The raids that a defence let through, with its last chance to force a catch.

use serde::Serialize;
use tetrarch_core::{Certainty, Finding, Habit, Topic};

use super::chase::{Chase, Pursuit};
use super::habits;
use super::played_game::{Move, PlayedGame, dots_text};
use crate::direction::Direction;
use crate::rules::AgentState;
use crate::team::{members, team_of};

pub(super) const RAIDS: Topic = Topic { name: "raids", title: "Raids let through" };
/// The moves of all agents within which a catch must be forced.
const HORIZON: u32 = 48;
/// A raid has far more positions than a death, and a catch takes far fewer nodes than its absence.
const BUDGET_DIVISOR: u64 = 25;
/// No catch is looked for further back, in moves of all agents.
const MAX_LOOK_BACK: usize = 1200;

#[derive(Serialize)]
struct RaidJson {
    dots: u16,
    entered: usize,
    last_catch: Option<usize>,
    defender: Option<usize>,
    catch: Option<&'static str>,
}

/// The last of a raid's moves at which a defender saw the raider, and could force a catch.
fn last_catch<'a>(
    game: &PlayedGame,
    raid: &'a [Move<'a>],
    raider: usize,
    nodes: u64,
) -> Option<(&'a Move<'a>, Direction)> {
    let moves = raid.iter().rev().take(MAX_LOOK_BACK);
    let side = team_of(raider).other();
    let is_chance =
        |played: &&Move| team_of(played.agent) == side && game.sees(side, raider, played);
    moves.filter(is_chance).find_map(|played| {
        let position = (*played.before, played.capsules);
        let mut chase = Chase::new(game.maze, game.rules, position, raider, nodes / BUDGET_DIVISOR);
        let mut others = chase.actions(&chase.root).into_iter().filter(|&it| it != played.action);
        let action = others.find(|&action| chase.pursue(action, HORIZON) == Pursuit::Caught)?;
        // If the played action would have done too, the raider owes its escape to its teammate.
        (chase.pursue(played.action, HORIZON) != Pursuit::Caught).then_some((played, action))
    })
}

/// Why a raid got through that could not be caught, and the same in words.
fn excuse(game: &PlayedGame, raid: &[Move], raider: usize) -> (Habit, &'static str) {
    let side = team_of(raider).other();
    let defenders = members(side);
    let mostly = |holds: fn(&AgentState) -> bool| {
        let all = |played: &&Move| defenders.iter().all(|&it| holds(&played.before.agents[it]));
        2 * raid.iter().filter(all).count() > raid.len()
    };
    if mostly(|defender| defender.is_pacman) {
        (habits::NOBODY_HOME, "Both defenders were away for most of it.")
    } else if mostly(|defender| !defender.is_dangerous()) {
        (habits::SCARED_DEFENCE, "The defence was scared for most of it.")
    } else if 2 * raid.iter().filter(|played| game.sees(side, raider, played)).count() < raid.len()
    {
        (habits::UNSEEN_RAIDERS, "It was out of sight for most of the raid.")
    } else {
        (habits::LATE_DEFENCE, "It was in sight, but no sure catch was found.")
    }
}

fn finding(game: &PlayedGame, last: &Move, nodes: u64) -> Finding {
    let raider = last.agent;
    let side = team_of(raider).other();
    let moves = &game.moves[..last.number];
    let is_entry = |played: &Move| !played.before.agents[raider].is_pacman;
    let entered = moves.iter().rposition(is_entry).map_or(0, |index| index + 1);
    let raid = &moves[entered..];
    let catch = last_catch(game, raid, raider, nodes);
    let (habit, reason) = match catch {
        Some((&Move { number, agent, action: played, .. }, action)) => {
            let reason =
                format!("At move {number} agent {agent} played {played}; {action} forced a catch.");
            (habits::MISSED_CATCHES, reason)
        }
        None => {
            let (habit, reason) = excuse(game, raid, raider);
            (habit, reason.to_owned())
        }
    };
    let dots = last.dots_banked();
    let text = format!(
        "Agent {raider} came in at move {entered} and took {} home. {reason}",
        dots_text(dots)
    );
    let last_catch = catch.map(|(played, _)| played.number);
    let details = RaidJson {
        dots,
        entered,
        last_catch,
        defender: catch.map(|(played, _)| played.agent),
        catch: catch.map(|(_, action)| action.name()),
    };
    Finding {
        side,
        last_chance: last_catch,
        certainty: if catch.is_some() { Certainty::Proved } else { Certainty::Heuristic },
        habit: Some(habit),
        cost: dots.into(),
        ..game.finding(RAIDS, last.into(), text, details)
    }
}

pub(super) fn findings(game: &PlayedGame, nodes: u64) -> impl Iterator<Item = Finding> {
    let ends = game.moves.iter().filter(|played| played.ends_raid());
    ends.map(move |last| finding(game, last, nodes))
}
