//! Solving games with simultaneous turns: a value, and a mixed strategy for each side.

use std::time::Duration;

use serde::Serialize;
use tetrarch_app::{GameEntry, SolveEquilibrium};
use tetrarch_core::{Certainty, Error, Limit, Result, Seat, Solution, text};
use tetrarch_files::parse_input;
use tetrarch_report::OrderedMap;

use super::arguments::SolveArguments;
use crate::console::{self, Console};
use crate::flags::refuse_flags;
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

#[derive(Serialize)]
struct SolutionJson<'a> {
    r#move: Option<&'a str>,
    exact: bool,
    certainty: Option<&'static str>,
    value: Option<f64>,
    bounds: Option<[f64; 2]>,
    strategy: Option<OrderedMap<f64>>,
    opponent_strategy: Option<OrderedMap<f64>>,
    payoffs: Option<OrderedMap<f64>>,
    unsolved: Option<&'a String>,
    nodes: u64,
    seconds: f64,
    position: &'a str,
}

fn solution_json<'a>(
    solution: &'a Solution,
    time: Duration,
    position: &'a str,
) -> SolutionJson<'a> {
    let found = solution.equilibrium.as_ref().ok();
    let strategy = |side: usize| found.map(|it| it.strategies[side].iter().cloned().collect());
    SolutionJson {
        r#move: found.and_then(|it| it.strategies[0].first()).map(|(name, _)| name.as_str()),
        exact: found.is_some(),
        certainty: found.map(|_| Certainty::Exact.name()),
        value: found.map(|it| it.value),
        bounds: solution.bounds,
        strategy: strategy(0),
        opponent_strategy: strategy(1),
        payoffs: found.map(|it| it.payoffs.iter().cloned().collect()),
        unsolved: solution.equilibrium.as_ref().err(),
        nodes: solution.nodes,
        seconds: time.as_secs_f64(),
        position,
    }
}

pub(super) fn run(
    game: &GameEntry,
    solve: SolveEquilibrium,
    arguments: &SolveArguments,
    console: &Console,
) -> Result<()> {
    refuse_flags(game.name(), &[("--all-moves", arguments.all_moves), ("--wld", arguments.wld)])?;
    refuse_flags(game.name(), &arguments.proof_flags())?;
    let limit = arguments.limit();
    let player = &arguments.player;
    let has_player = player.name() != "best" || player.options().finish().is_err();
    let flags = [("--depth", matches!(limit, Limit::Depth(_))), ("--player", has_player)];
    refuse_flags(&format!("solving {}", game.name()), &flags)?;
    let state = arguments.place.state(game)?;
    let positions = arguments.file.as_ref().map_or(Ok(vec![state.position()]), |path| {
        parse_input(path, |text| {
            let read = |(number, line)| {
                let state =
                    game.position(Some(line), "").map_err(|it| it.at(format!("line {number}")))?;
                Ok(state.position())
            };
            let all: Vec<_> = text::content_lines(text).map(read).collect::<Result<_>>()?;
            if all.is_empty() { Err(Error::input("holds no positions")) } else { Ok(all) }
        })
    })?;
    let resources = arguments.machine.resources(console.kernel);
    let sides = game.profile().sides.0;

    console.say(columns(["#", "value", "bounds", "seconds", "optimal play"]))?;
    let bar = console::progress(Some(positions.len() as u64));
    let mut solved = 0;
    let mut nodes = 0;
    let mut total_time = Duration::ZERO;
    for (number, position) in (1..).zip(&positions).take_while(|_| !console.was_interrupted()) {
        let mut state = game.position(Some(position), "")?;
        let (solution, time) =
            timed(|| solve(state.observe(Seat(0)), limit, &resources, console.stop()));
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
