//! Solving games with simultaneous turns: a value, and a mixed strategy for each side.

use std::time::Duration;

use serde_json::{Value, json};
use tetrarch_core::{Certainty, Error, Limit, Result, Seat, Side, Simultaneous, Solution, text};

use super::Arguments;
use crate::console::{self, Console};
use crate::flags::refuse_flags;
use crate::input_files::parse_file;
use crate::printing::{effort, timed};

fn columns([number, value, bounds, seconds, play]: [&str; 5]) -> String {
    format!("{number:>4}  {value:>5}  {bounds:<10}  {seconds:>8}  {play}")
}

fn row(number: usize, solution: &Solution, time: Duration, sides: [&str; 2]) -> String {
    let number = number.to_string();
    let seconds = format!("{:.3}", time.as_secs_f64());
    let bounds = solution.bounds.map_or("?".into(), |[lower, upper]| format!("{lower} to {upper}"));
    let found = match &solution.equilibrium {
        Ok(found) => found,
        Err(cause) => {
            return columns([&number, "?", &bounds, &seconds, &format!("not solved: {cause}")]);
        }
    };
    let lottery = |side: usize| {
        let chance = |(name, chance): &(String, f64)| format!(" {name} {:.1}%", 100.0 * chance);
        format!("{}:{}", sides[side], found.strategies[side].iter().map(chance).collect::<String>())
    };
    let is_over = found.strategies[0].is_empty();
    let play = if is_over { "the game is over".into() } else { [0, 1].map(lottery).join("   ") };
    columns([&number, &format!("{:.3}", found.value), &bounds, &seconds, &play])
}

fn solution_json(solution: &Solution, time: Duration, position: &str) -> Value {
    let found = solution.equilibrium.as_ref().ok();
    let strategy = |side: usize| found.map(|it| Value::from_iter(it.strategies[side].clone()));
    json!({
        "move": found.and_then(|it| it.strategies[0].first()).map(|(name, _)| name),
        "exact": found.is_some(),
        "certainty": found.map(|_| Certainty::Exact.name()),
        "value": found.map(|it| it.value),
        "bounds": solution.bounds,
        "strategy": strategy(0),
        "opponent_strategy": strategy(1),
        "payoffs": found.map(|it| Value::from_iter(it.payoffs.clone())),
        "unsolved": solution.equilibrium.as_ref().err(),
        "nodes": solution.nodes,
        "seconds": time.as_secs_f64(),
        "position": position,
    })
}

pub(crate) fn run<G: Simultaneous>(arguments: &Arguments, console: &Console) -> Result<()> {
    refuse_flags(G::NAME, &[("--all-moves", arguments.all_moves), ("--wld", arguments.wld)])?;
    let limit = arguments.limit();
    let player = &arguments.player;
    let has_player = player.name() != "best" || player.options().finish().is_err();
    let flags = [("--depth", matches!(limit, Limit::Depth(_))), ("--player", has_player)];
    refuse_flags(&format!("solving {}", G::NAME), &flags)?;
    let (rulebook, game) = arguments.place.on_map::<G>()?;
    let positions = arguments.file.as_ref().map_or(Ok(vec![game.position()]), |path| {
        parse_file(path, |text| {
            let read = |(number, line)| {
                let game =
                    rulebook.after(line, "").map_err(|it| it.at(format!("line {number}")))?;
                Ok(game.position())
            };
            let all: Vec<_> = text::content_lines(text).map(read).collect::<Result<_>>()?;
            if all.is_empty() { Err(Error::input("holds no positions")) } else { Ok(all) }
        })
    })?;
    let resources = arguments.machine.resources(console.kernel);
    let sides = Side::BOTH.map(|side| rulebook.side_name(side));

    console.say(columns(["#", "value", "bounds", "seconds", "optimal play"]))?;
    let bar = console::progress(Some(positions.len() as u64));
    let mut solved = 0;
    let mut nodes = 0;
    let mut total_time = Duration::ZERO;
    for (number, position) in (1..).zip(&positions).take_while(|_| !console.was_interrupted()) {
        let mut game = rulebook.after(position, "")?;
        let (solution, time) =
            timed(|| G::solve(game.observe(Seat(0)), limit, &resources, console.stop()));
        let json = solution_json(&solution, time, position);
        bar.suspend(|| console.report(&json, row(number, &solution, time, sides)))?;
        bar.inc(1);
        solved += usize::from(solution.equilibrium.is_ok());
        nodes += solution.nodes;
        total_time += time;
    }
    bar.finish_and_clear();
    console.say(format_args!(
        "Solved {solved} of {}: {}.",
        positions.len(),
        effort(nodes, total_time)
    ))
}
