//! Asking a player or a solver about a position.

use std::time::Duration;

use pyo3::prelude::*;
use serde::Serialize;
use serde_json::Value;
use tetrarch_app::{SolverCapability, SolverRequest, players};
use tetrarch_core::{
    Certainty, Choice, Equilibrium, Error, Forfeit, Limit, Notes, Resources, Result, Seat, Seed,
    Solution, StopSignal, to_json,
};
use tetrarch_protocol::{Conditions, Entry};
use tetrarch_report::OrderedMap;

use crate::features::PythonFeatures;
use crate::state::PyState;
use crate::waiting::{wait_for, work_here};

const USUAL_LIMIT: Limit = Limit::Time(Duration::from_secs(1));

/// The name of a kind of limit, and its text.
pub(crate) type GivenLimit = Option<(String, String)>;

pub(crate) fn parse_limit(given: GivenLimit) -> Result<Option<Limit>> {
    let parse = |(kind, text): (String, String)| {
        let limit = match kind.as_str() {
            "time" => Limit::parse_time(&text),
            "depth" => Limit::parse_depth(&text),
            "nodes" => Limit::parse_nodes(&text),
            _ => text.parse().map(Limit::Clock),
        };
        limit.map_err(|error| error.at(kind))
    };
    given.map(parse).transpose()
}

/// A number of threads or jobs.
pub(crate) fn count(what: &str, given: usize) -> Result<usize> {
    let most = Resources::MAX_THREADS;
    let wrong = || Error::input(format!("{what} runs from 1 to {most}"));
    Some(given).filter(|given| (1..=most).contains(given)).ok_or_else(wrong)
}

fn resources(threads: usize, hash: usize) -> Result<Resources> {
    let most = Resources::MAX_HASH_MEGABYTES;
    if !(1..=most).contains(&hash) {
        return Err(Error::input(format!("hash runs from 1 to {most} MB")));
    }
    Ok(Resources {
        threads: count("threads", threads)?,
        hash_megabytes: hash,
        ..Resources::default()
    })
}

/// Who searches, and with what.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct SearchOptions {
    player: String,
    limit: GivenLimit,
    threads: usize,
    hash: usize,
}

fn ask(
    state: &PyState,
    options: SearchOptions,
    seat: Option<u8>,
    seed: Seed,
    stop: &StopSignal,
) -> Result<Notes> {
    let entry: Entry = options.player.parse()?;
    let seat = state.seat(seat)?;
    if state.state.seats_to_act().is_empty() {
        return Err(Error::input("the game is over"));
    }
    let resources = resources(options.threads, options.hash)?;
    let conditions = Conditions { default_limit: USUAL_LIMIT, resources, ..Conditions::default() };
    let mut player = players::start(
        &state.game,
        &entry,
        &*state.state,
        parse_limit(options.limit)?,
        &conditions,
        stop,
    )?;
    let failed = |forfeit: Forfeit| Error::Failure(format!("{entry} {}", forfeit.detail));
    players::new_game(&mut *player.agent, seat.side(), &*state.start, seed, stop)
        .map_err(failed)?;
    // A built-in player has a score even for a forced pass.
    let ask = if entry.built_in().is_some() { players::ask } else { players::ask_unless_forced };
    let mut game = state.state.duplicate();
    let (_, played) =
        ask(&mut *player.agent, seat, game.observe(seat), player.limit, stop).map_err(failed)?;
    let mut notes = played.notes.unwrap_or_default();
    notes.insert("move".into(), played.name.into());
    Ok(notes)
}

/// A solution in the form of a player's notes.
#[derive(Serialize)]
#[serde(untagged)]
enum SolutionNotes {
    Solved {
        bounds: Option<[f64; 2]>,
        nodes: u64,
        line: Vec<String>,
        exact: bool,
        score: f64,
        strategy: OrderedMap<f64>,
        opponent_strategy: OrderedMap<f64>,
    },
    Unsolved {
        bounds: Option<[f64; 2]>,
        nodes: u64,
        unsolved: String,
    },
}

impl From<Solution> for SolutionNotes {
    fn from(Solution { equilibrium, bounds, nodes }: Solution) -> Self {
        match equilibrium {
            Ok(Equilibrium { value, strategies: [own, other], .. }) => Self::Solved {
                bounds,
                nodes,
                line: own.iter().take(1).map(|(name, _)| name.clone()).collect(),
                exact: true,
                score: value,
                strategy: own.into_iter().collect(),
                opponent_strategy: other.into_iter().collect(),
            },
            Err(unsolved) => Self::Unsolved { bounds, nodes, unsolved },
        }
    }
}

/// The notes as JSON, with the certainty of their score spelt out whoever wrote them.
fn with_certainty(mut notes: Value) -> String {
    if let Some(fields) = notes.as_object_mut()
        && let Some(certainty) = Certainty::from_notes(fields)
    {
        fields.extend(certainty.notes());
    }
    notes.to_string()
}

#[pyfunction]
pub(crate) fn search(
    py: Python,
    state: &PyState,
    options: SearchOptions,
    seat: Option<u8>,
    seed: u64,
) -> PyResult<String> {
    wait_for(py, |stop, _| Ok(with_certainty(ask(state, options, seat, Seed(seed), stop)?.into())))
}

/// The best move of a built-in player, or all its moves with the best first. `evaluate` is a
/// feature to give it.
#[pyfunction]
pub(crate) fn analyse(
    py: Python,
    state: &PyState,
    options: SearchOptions,
    evaluate: Option<Py<PyAny>>,
    ranks_all: bool,
    seed: u64,
) -> PyResult<Vec<String>> {
    let features = evaluate.map(PythonFeatures::of_function);
    let calls_back = features.is_some();
    let analyse = |stop: &StopSignal| {
        let analysis = state.game.analysis();
        let analysis = analysis.ok_or_else(|| state.game.lacks("alpha-beta search"))?;
        if state.state.seats_to_act().is_empty() {
            return Err(Error::input("the game is over"));
        }
        let mut player = tetrarch_files::parse_player(&options.player)?;
        if let Some(features) = features {
            player = player.with_features(features);
        }
        let limit = player.limit().or(parse_limit(options.limit)?).unwrap_or(USUAL_LIMIT);
        let resources = Resources { book: false, ..resources(options.threads, options.hash)? };
        let mut searcher = analysis.searcher(&player, &resources, Seed(seed))?;
        let mut choices = Vec::new();
        if ranks_all {
            searcher.rank(&*state.state, limit, stop, &mut |ranking| choices = ranking.concat());
        } else {
            choices.push(searcher.choose(&*state.state, limit, stop, &|_| {}));
        }
        Ok(choices.iter().map(Choice::notes).map(|notes| with_certainty(notes.into())).collect())
    };
    if calls_back {
        work_here(py, || analyse(&StopSignal::default()))
    } else {
        wait_for(py, |stop, _| analyse(stop))
    }
}

#[pyfunction]
pub(crate) fn solve(
    py: Python,
    state: &PyState,
    options: SearchOptions,
    is_outcome_only: bool,
) -> PyResult<String> {
    wait_for(py, |stop, _| {
        let player = tetrarch_files::parse_player(&options.player)?;
        let resources = resources(options.threads, options.hash)?;
        let limit = player.limit().or(parse_limit(options.limit)?).unwrap_or(Limit::None);
        Ok(with_certainty(match state.game.solver()? {
            SolverCapability::Score(solver) => {
                let request = SolverRequest {
                    limit,
                    stop,
                    is_outcome_only,
                    solves_all_moves: false,
                    on_progress: &|_| {},
                    on_proof_progress: &|_| {},
                };
                solver
                    .start(&player, &resources)?
                    .solve(&*state.state, &request)
                    .choice
                    .notes()
                    .into()
            }
            SolverCapability::Equilibrium(solve) => {
                let solution =
                    solve(state.state.duplicate().observe(Seat(0)), limit, &resources, stop);
                to_json(&SolutionNotes::from(solution))
            }
        }))
    })
}

/// The name of a feature, its values for the mover and the opponent, its weight and its share.
type FeatureTuple = (&'static str, f64, f64, f64, f64);

#[pyfunction]
pub(crate) fn evaluate(
    py: Python,
    state: &PyState,
    player: &str,
    seat: Option<u8>,
) -> PyResult<Vec<FeatureTuple>> {
    let evaluate = || {
        let player = tetrarch_files::parse_player(player)?;
        let resources = Resources { hash_megabytes: 1, ..Resources::default() };
        let mut agent = state.game.rulebook().agent(&player, &resources)?;
        let evaluation = agent.evaluate(state.state.duplicate().observe(state.seat(seat)?));
        evaluation
            .ok_or_else(|| Error::input(format!("the player {} has no evaluation", player.name())))
    };
    let features = work_here(py, evaluate)?.features.into_iter();
    Ok(features.map(|it| (it.name, it.mover, it.opponent, it.weight, it.share)).collect())
}
