//! The dots that were brought home, and those that were still on their way at the end.

use serde::Serialize;
use tetrarch_core::{Finding, Topic};

use super::habits;
use super::played_game::{PlayedGame, Scene, dots_text};
use crate::rules::AgentState;
use crate::team::team_of;

pub(super) const BANKED: Topic = Topic { name: "banked", title: "Dots banked" };
pub(super) const UNBANKED: Topic = Topic { name: "unbanked", title: "Dots never brought home" };

#[derive(Serialize)]
struct LoadJson {
    dots: u16,
}

pub(super) fn banked(game: &PlayedGame) -> impl Iterator<Item = Finding> {
    game.moves.iter().filter(|played| played.dots_banked() > 0).map(|played| {
        let dots = played.dots_banked();
        let text = format!("Agent {} banked {}.", played.agent, dots_text(dots));
        game.finding(BANKED, played.into(), text, LoadJson { dots })
    })
}

pub(super) fn unbanked(game: &PlayedGame) -> impl Iterator<Item = Finding> {
    let end = game.end();
    let loaded = (0..4).filter(|&agent| end.is_over && end.agents[agent].carrying > 0);
    loaded.map(|agent| {
        let AgentState { cell, carrying: dots, .. } = end.agents[agent];
        let text = format!("Agent {agent} still carried {} at the end.", dots_text(dots));
        let scene = Scene { number: game.moves.len(), agent, cell };
        let has_won = end.lead(team_of(agent)) > 0;
        Finding {
            habit: (!has_won).then_some(habits::UNBANKED),
            cost: if has_won { 0.0 } else { dots.into() },
            ..game.finding(UNBANKED, scene, text, LoadJson { dots })
        }
    })
}
