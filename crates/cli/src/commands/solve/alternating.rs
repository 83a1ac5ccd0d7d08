//! Solving games with alternating turns, checked against any answers in the file.

use std::time::Duration;

use indicatif::HumanCount;
use serde_json::Value;
use tetrarch_core::{Choice, Error, Game, Problem, Request, Result, Rulebook, Solvable};

use super::Arguments;
use crate::commands::parse_file;
use crate::commands::printing::{choice_json, effort, names, thinking, timed};
use crate::console::{self, Console};

const SHOWN_PLIES: usize = 8;

/// How an exact answer contradicts the file, if it does.
fn difference<G: Game>(problem: &Problem<G>, choice: &Choice<G::Move>) -> Option<String> {
    let expected = problem.known_score.filter(|_| choice.exact)?;
    if expected != choice.score {
        return Some(format!("the file gives {expected}"));
    }
    let (step, given) =
        problem.known_scores.iter().find(|&&(step, _)| Some(step) == choice.best_move())?;
    (*given != choice.score).then(|| format!("the file gives {given} for {step}"))
}

/// The word for an answer in a game without margins.
fn result<M>(choice: &Choice<M>) -> &'static str {
    match choice.score {
        _ if !choice.exact => "unknown",
        score if score.is_win() => "win",
        score if score.is_loss() => "loss",
        _ => "draw",
    }
}

fn columns([number, step, score, nodes, seconds, remark]: [&str; 6]) -> String {
    format!("{number:>4}  {step:<5}  {score:>10}  {nodes:>14}  {seconds:>8}  {remark}")
}

fn row<G: Solvable>(number: usize, choice: &Choice<G::Move>, time: Duration) -> String {
    let line = names(&choice.line);
    let score = match choice.score {
        score if choice.exact && (G::HAS_MARGINS || score.is_decisive()) => score.to_string(),
        _ if G::HAS_MARGINS => "?".to_owned(),
        _ => result(choice).to_owned(),
    };
    let remark = match line.len() {
        0 => "the game is over".to_owned(),
        _ if !choice.exact => format!("not solved; about {}", choice.score),
        plies => line[..plies.min(SHOWN_PLIES)].join(" "),
    };
    let (step, nodes) =
        (line.first().map_or("-", String::as_str), HumanCount(choice.nodes).to_string());
    let seconds = format!("{:.3}", time.as_secs_f64());
    columns([&number.to_string(), step, &score, &nodes, &seconds, &remark])
}

pub(crate) fn run<G: Solvable>(arguments: &Arguments, console: &Console) -> Result<()> {
    let rulebook = arguments.place.rules.rulebook::<G>()?;
    let problems = match &arguments.file {
        Some(path) => parse_file(path, |text| {
            let under_rules = |problem: Problem<G>| Problem {
                position: G::under_rules(problem.position, rulebook.rules()),
                ..problem
            };
            let problems: Vec<_> = G::parse_problems(text)?.into_iter().map(under_rules).collect();
            if problems.is_empty() { Err(Error::input("holds no positions")) } else { Ok(problems) }
        })?,
        None => {
            let position = arguments.place.position::<G>()?;
            vec![Problem { position, known_score: None, known_scores: Vec::new() }]
        }
    };
    let mut solver = G::solver(&arguments.player, &arguments.machine.resources(console.kernel))?;
    let limit = arguments.limit();

    console.say(columns(["#", "move", "score", "nodes", "seconds", "line"]))?;
    let bar = console::progress(Some(problems.len() as u64));
    let show = |choice: &Choice<G::Move>| bar.set_message(thinking(choice));
    let request = Request::new(limit, console.stop()).reporting(&show);
    let (mut solved, mut nodes, mut total_time) = (0, 0, Duration::ZERO);
    let mut differing = Vec::new();
    for (number, problem) in (1..).zip(&problems) {
        let (choice, time) = timed(|| solver.solve(&problem.position, &request));
        let (mut json, mut text) = (choice_json(&choice, time), row::<G>(number, &choice, time));
        if !G::HAS_MARGINS {
            json["result"] = result(&choice).into();
            json["plies"] = choice.score.plies_to_end().filter(|_| choice.exact).into();
        }
        if !choice.exact {
            json["estimate"] = std::mem::replace(&mut json["score"], Value::Null);
        }
        let difference = difference(problem, &choice);
        if let Some(expected) = problem.known_score {
            json["expected"] = expected.into();
            json["differs"] = difference.is_some().into();
        }
        if let Some(difference) = difference {
            text += &format!("  DIFFERS: {difference}");
            differing.push(number);
        }
        bar.suspend(|| console.report(&json, text))?;
        bar.inc(1);
        (solved, nodes, total_time) =
            (solved + usize::from(choice.exact), nodes + choice.nodes, total_time + time);
        if console.was_interrupted() {
            break;
        }
    }
    bar.finish_and_clear();

    console.say(format_args!(
        "Solved {solved} of {}: {}.",
        problems.len(),
        effort(nodes, total_time)
    ))?;
    if !differing.is_empty() {
        let numbers = names(&differing).join(", ");
        console::note(format!("note: the score differs from the file's in problem {numbers}"));
    }
    Ok(())
}
