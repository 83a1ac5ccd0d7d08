//! Solving games with alternating turns, checked against any answers in the file.

use std::cmp::Reverse;
use std::time::Duration;

use indicatif::HumanCount;
use serde_json::Value;
use tetrarch_core::{
    Certainty, Choice, Error, Game, Problem, Request, Result, Rulebook, Score, Solvable, Solver,
};
use tetrarch_records::Recorded;

use super::Arguments;
use crate::console::{self, Console};
use crate::flags::refuse_flags;
use crate::input_files::parse_file;
use crate::printing::{choice_json, effort, names, thinking, timed};

const SHOWN_PLIES: usize = 8;

/// The best move of a position, and with `--all-moves` every move, best first.
struct SolvedPosition<M> {
    choice: Choice<M>,
    moves: Vec<Choice<M>>,
}

fn answer<G: Solvable>(
    solver: &mut dyn Solver<G>,
    position: &G::Position,
    request: &Request<G::Move>,
    arguments: &Arguments,
) -> SolvedPosition<G::Move> {
    let mut solve = |position: &G::Position| {
        if arguments.wld {
            solver.solve_outcome(position, request)
        } else {
            solver.solve(position, request)
        }
    };
    let steps = G::legal_moves(position).into_iter().filter(|_| arguments.all_moves);
    let mut moves: Vec<_> = steps.map(|step| solve(&G::play(position, step)).after(step)).collect();
    moves.sort_by_key(|choice| Reverse(choice.score));
    let of_all = |best: &Choice<G::Move>| Choice {
        certainty: Certainty::of_best(
            (best.score, best.certainty),
            moves[1..].iter().map(|other| (other.score, other.certainty)),
        ),
        nodes: moves.iter().map(|it| it.nodes).sum(),
        ..best.clone()
    };
    SolvedPosition { choice: moves.first().map(of_all).unwrap_or_else(|| solve(position)), moves }
}

/// Whether the answer is all that was asked for.
fn is_solved<M>(choice: &Choice<M>, wld: bool) -> bool {
    choice.certainty.is_exact() || wld && choice.certainty.settles_outcome()
}

/// How an exact answer contradicts the file, if it does.
fn difference<G: Game>(
    problem: &Problem<G>,
    answer: &SolvedPosition<G::Move>,
    wld: bool,
) -> Option<String> {
    let differs = |given: Score, choice: &Choice<G::Move>| {
        let is_same_outcome = given.cmp(&Score::ZERO) == choice.score.cmp(&Score::ZERO);
        is_solved(choice, wld) && given != choice.score && !(wld && is_same_outcome)
    };
    let expected = problem.known_score?;
    if differs(expected, &answer.choice) {
        return Some(format!("the file gives {expected}"));
    }
    let is_contradicted = |&&(step, given): &&(G::Move, Score)| {
        let mut choices = answer.moves.iter().chain([&answer.choice]);
        choices.any(|choice| choice.best_move() == Some(step) && differs(given, choice))
    };
    let (step, given) = problem.known_scores.iter().find(is_contradicted)?;
    Some(format!("the file gives {given} for {step}"))
}

/// The word for an answer, whatever its margin.
fn result<M>(choice: &Choice<M>) -> &'static str {
    match choice.score {
        _ if !choice.certainty.settles_outcome() => "unknown",
        score if score > Score::ZERO => "win",
        score if score < Score::ZERO => "loss",
        _ => "draw",
    }
}

fn columns([number, step, score, nodes, seconds, remark]: [&str; 6]) -> String {
    format!("{number:>4}  {step:<5}  {score:>10}  {nodes:>14}  {seconds:>8}  {remark}")
}

fn json<G: Solvable>(choice: &Choice<G::Move>, time: Duration, wld: bool) -> Value {
    let mut json = choice_json(choice, time);
    json["result"] = result(choice).into();
    if !G::HAS_MARGINS {
        json["plies"] =
            choice.score.plies_to_end().filter(|_| choice.certainty.settles_outcome()).into();
    }
    json["exact"] = is_solved(choice, wld).into();
    if !is_solved(choice, wld) {
        json["estimate"] = json["score"].take();
    } else if wld {
        json["score"].take();
    }
    json
}

fn row<G: Solvable>(number: &str, choice: &Choice<G::Move>, seconds: &str, wld: bool) -> String {
    let line = names(&choice.line);
    let score = match choice.score {
        _ if wld => result(choice).to_owned(),
        score if choice.certainty.is_exact() && (G::HAS_MARGINS || score.is_decisive()) => {
            score.to_string()
        }
        _ if G::HAS_MARGINS => "?".to_owned(),
        _ => result(choice).to_owned(),
    };
    let remark = match line.len() {
        0 => "the game is over".to_owned(),
        _ if !is_solved(choice, wld) => match choice.certainty {
            Certainty::Proved => format!("not solved; {} is proved, as a bound", choice.score),
            certainty => format!("not solved; about {}, {certainty}", choice.score),
        },
        plies => line[..plies.min(SHOWN_PLIES)].join(" "),
    };
    let step = line.first().map_or("-", String::as_str);
    let nodes = HumanCount(choice.nodes).to_string();
    columns([number, step, &score, &nodes, seconds, &remark])
}

pub(crate) fn run<G: Recorded + Solvable>(arguments: &Arguments, console: &Console) -> Result<()> {
    refuse_flags(G::NAME, &[("--wld", arguments.wld && !G::HAS_MARGINS)])?;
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
    let mut solved = 0;
    let mut nodes = 0;
    let mut total_time = Duration::ZERO;
    let mut differing = Vec::new();
    for (number, problem) in (1..).zip(&problems) {
        let (answer, time) = timed(|| answer(&mut *solver, &problem.position, &request, arguments));
        let choice = &answer.choice;
        let wld = arguments.wld;
        let mut text =
            row::<G>(&number.to_string(), choice, &format!("{:.3}", time.as_secs_f64()), wld);
        let move_json = |choice| {
            let mut json = json::<G>(choice, time, wld);
            json.as_object_mut().map(|fields| fields.shift_remove("seconds"));
            json
        };
        let moves: Value = answer.moves.iter().map(move_json).collect();
        let mut json = json::<G>(choice, time, wld);
        if arguments.all_moves {
            json["moves"] = moves;
        }
        let difference = difference(problem, &answer, wld);
        if let Some(expected) = problem.known_score {
            json["expected"] = expected.into();
            json["differs"] = difference.is_some().into();
        }
        if let Some(difference) = difference {
            text += &format!("  DIFFERS: {difference}");
            differing.push(number);
        }
        text.extend(
            answer.moves.iter().skip(1).map(|it| format!("\n{}", row::<G>("", it, "", wld))),
        );
        bar.suspend(|| console.report(&json, text))?;
        bar.inc(1);
        solved += usize::from(is_solved(choice, wld));
        nodes += choice.nodes;
        total_time += time;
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
