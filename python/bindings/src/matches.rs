//! Matches, and the results in a database.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use pyo3::prelude::*;
use tetrarch_arena::{
    Database, EloModel, GameIndex, Match, MatchSummary, Sprt, Standing, Standings,
};
use tetrarch_core::{Seed, to_json};
use tetrarch_protocol::Entry;

use crate::function::Function;
use crate::game::PyGame;
use crate::thinking::{GivenLimit, count, parse_limit};
use crate::waiting::wait_for;

const ERROR_RATE: f64 = 0.05;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct MatchOptions {
    games: u64,
    limit: GivenLimit,
    maps: Vec<String>,
    openings: Vec<String>,
    seed: u64,
    jobs: usize,
    sprt: Option<[f64; 2]>,
    database: Option<PathBuf>,
    notes: bool,
}

/// Each player is a spec, or a name with a function.
#[pyfunction]
pub(crate) fn play_match(
    py: Python,
    game: &PyGame,
    players: [(String, Option<Py<PyAny>>); 2],
    options: MatchOptions,
) -> PyResult<String> {
    let players = players.map(|(name, call)| (name, call.map(Arc::new)));
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
    wait_for(py, |stop, main_thread| {
        let entry = |place: usize| {
            let (name, Some(call)) = players[place].clone() else {
                return players[place].0.parse();
            };
            let game = game.entry.clone();
            let main_thread = main_thread.clone();
            let fingerprint = now + place as u128;
            let function = Function { call, game, main_thread, fingerprint, cpu: Duration::ZERO };
            Ok(Entry::own(&name, move || Box::new(function.clone())))
        };
        let rulebook = game.entry.rulebook();
        let setups = game.setups(&options.maps, &options.openings)?;
        let setups = setups.map_or_else(|| rulebook.default_setups(), Ok)?;
        let mut matchup = Match::new(rulebook, [entry(0)?, entry(1)?], setups);
        matchup.games = options.games;
        matchup.seed = Seed(options.seed);
        matchup.limit = parse_limit(options.limit)?;
        matchup.jobs = count("jobs", options.jobs)?;
        let sprt = |bounds| Sprt::new(EloModel::Logistic, bounds, ERROR_RATE, ERROR_RATE);
        matchup.sprt = options.sprt.map(sprt).transpose().map_err(|error| error.at("sprt"))?;
        matchup.database = options.database;
        matchup.keeps_notes = options.notes;
        let seated = matchup.seat(stop)?;
        let notices = Vec::from_iter(seated.notices().map(String::from));
        let tally = seated.play(stop, |_| {})?;
        Ok(to_json(&MatchSummary::new(&matchup, &tally, &notices)).to_string())
    })
}

#[pyfunction]
pub(crate) fn standings(py: Python, database: PathBuf) -> PyResult<String> {
    wait_for(py, |_, _| {
        let mut game_index = GameIndex::default();
        Database::open_any(&database)?.extend_index(&mut game_index, u32::MAX)?;
        let Standings(lines) = Standings::of(&game_index);
        Ok(to_json(&Vec::from_iter(lines.iter().map(Standing::row))).to_string())
    })
}
