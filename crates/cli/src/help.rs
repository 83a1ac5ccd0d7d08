//! Help that offers only what works. It follows from each game's profile and capabilities.

use std::ffi::OsString;

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Arg, Command};
use tetrarch_app::{GameEntry, SolverCapability};

use crate::dispatch::missing_commands;

/// Fits a command's help to the game that `words` name, or else to all that have the command.
/// What is hidden is still parsed, so that it can be refused with a reason.
pub(crate) fn fit_to_games(command: Command, games: &[GameEntry], words: &[OsString]) -> Command {
    let name = command.get_name().to_owned();
    if !command.get_arguments().any(|argument| argument.get_id() == "game") {
        return command;
    }
    let has_command = |game: &&GameEntry| missing_commands(game).iter().all(|(it, _)| *it != name);
    let offered: Vec<_> = games.iter().filter(has_command).collect();
    let named = words
        .iter()
        .find_map(|word| offered.iter().find(|game| word.eq_ignore_ascii_case(game.name())));
    let shown = named.map_or(&offered[..], std::slice::from_ref);
    let values = games.iter().map(|game| PossibleValue::new(game.name()).hide(!has_command(&game)));
    let values = PossibleValuesParser::new(values);
    command.mut_args(|argument| match argument.get_id().as_str() {
        "game" => argument.value_parser(values.clone()).ignore_case(true),
        _ => fit_argument(&name, argument, shown),
    })
}

fn fit_argument(command: &str, argument: Arg, games: &[&GameEntry]) -> Arg {
    let flag = argument.get_long().unwrap_or_default();
    let users: Vec<_> = games.iter().filter(|game| applies(command, flag, game)).collect();
    let choices = users.iter().filter_map(|game| {
        let choices = choices(command, flag, game)?;
        Some(if games.len() == 1 { choices } else { format!("for {} {choices}", game.name()) })
    });
    let choices: Vec<_> = choices.collect();
    match argument.get_help() {
        _ if users.is_empty() => argument.hide(true),
        Some(help) if !choices.is_empty() => {
            let help = format!("{help}: {}", choices.join("; "));
            argument.help(help)
        }
        _ => argument,
    }
}

fn applies(command: &str, flag: &str, game: &GameEntry) -> bool {
    let profile = game.profile();
    let score_solver = match game.solver() {
        Ok(SolverCapability::Score(solver)) => Some(solver),
        _ => None,
    };
    match (command, flag) {
        (_, "variant") => profile.variants.len() > 1,
        (_, "rules") => profile.rules.len() > 1,
        (_, "move-limit") => profile.move_limit.is_some(),
        (_, "map" | "team" | "watch" | "record") => profile.maps.is_some(),
        (_, "opening-plies") => profile.maps.is_none(),
        (_, "position" | "moves") => profile.has_positions,
        ("play" | "best" | "solve" | "eval", "from" | "id" | "ply") => !profile.has_traces(),
        ("analyze", "output" | "to" | "time" | "depth" | "hash")
        | ("analyze", "engine" | "latest" | "side" | "event" | "year") => game.analysis().is_some(),
        (_, "multipv") | ("bench", "depth" | "threads") => game.analysis().is_some(),
        ("solve", "all-moves" | "depth" | "player") => score_solver.is_some(),
        ("solve", "wld") => score_solver.is_some_and(|solver| solver.has_margins()),
        ("solve", "any" | "checkpoint") => score_solver.is_some_and(|solver| !solver.has_margins()),
        ("solve", "proof" | "force") => game.verifier().is_ok(),
        _ => true,
    }
}

/// What a flag can be in one game.
fn choices(command: &str, flag: &str, game: &GameEntry) -> Option<String> {
    let profile = game.profile();
    Some(match (command, flag) {
        (_, "rules") => match profile.maps.and_then(|maps| maps.rule_options) {
            Some(options) => format!("{}; then any of {options}", profile.rules.join(", ")),
            None => profile.rules.join(", "),
        },
        (_, "variant") => profile.variants.join(", "),
        (_, "map") => profile.maps?.help.to_owned(),
        (_, "move-limit") => format!("{} by default", profile.move_limit?),
        (_, "to") => Vec::from_iter(profile.formats.iter().map(|format| format.name())).join(", "),
        (_, "side") => profile.sides.join(" or ").to_lowercase(),
        (_, "protocol") => {
            Vec::from_iter(game.rulebook().protocols().iter().map(ToString::to_string)).join(", ")
        }
        ("weights", "player") => format!("{} by default", game.rulebook().adjustable_player()),
        ("play", "player") => match profile.levels {
            0 => profile.players.join(", "),
            levels => format!(
                "{}, or best:level=1 (a beginner's) to {levels}",
                profile.players.join(", ")
            ),
        },
        _ => return None,
    })
}
