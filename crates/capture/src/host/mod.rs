//! Running a team that was written for the contest, under the user's own Python.

mod quotients;
mod tokens;
mod version;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Serialize, Serializer};
use serde_json::{Map, Value};
use tetrarch_core::{ContestClocks, Error, Hosting, Options, Result, quoted};
use tetrarch_files::python;
use version::PythonVersion;

/// The player that is our own `baselineTeam`.
pub(crate) const BASELINE: &str = "baseline";
pub(crate) const TEAM_FILES: [&str; 2] = ["myTeam.py", "my_team.py"];

const CLOCKS: ContestClocks = ContestClocks {
    briefing: Duration::from_secs(15),
    each_move: Duration::from_secs(1),
    warnings: 3,
    alarm: Duration::from_secs(3),
    total: Duration::from_secs(900),
};
const TRAINING_OPTIONS: [&str; 2] = ["numTraining", "num_training"];
const MAX_TRAINING_GAMES: u64 = 1_000_000;

const BOOTSTRAP: &str = include_str!("../../python/host/bootstrap.py");

/// Python modules by name.
struct PythonModules(&'static [(&'static str, &'static str)]);

impl Serialize for PythonModules {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().copied())
    }
}

macro_rules! modules {
    ($folder:literal, [$($name:literal),* $(,)?]) => {
        PythonModules(&[$(($name, include_str!(concat!("../../python/", $folder, "/", $name, ".py")))),*])
    };
}

const HOST_MODULES: PythonModules = modules!(
    "host",
    [
        "tetrarch_distances",
        "tetrarch_failures",
        "tetrarch_host",
        "tetrarch_lazy",
        "tetrarch_modules",
        "tetrarch_spelling",
        "tetrarch_team"
    ]
);
const API_MODULES: PythonModules = modules!(
    "api",
    [
        "baseline_team",
        "capture",
        "capture_agents",
        "capture_command_line",
        "capture_geometry",
        "capture_graphics_display",
        "capture_observer",
        "capture_rules",
        "distance_calculator",
        "game",
        "ghost_agents",
        "graphics_display",
        "graphics_utils",
        "keyboard_agents",
        "layout",
        "maze_generator",
        "pacman",
        "pacman_agents",
        "text_display",
        "util"
    ]
);

/// The host's first line of input. A database knows a team by this line too, so any change to it,
/// or to a module's text, makes every team a new player there.
#[derive(Serialize)]
struct TeamHostConfig<'a> {
    host: PythonModules,
    api: PythonModules,
    /// `None` for the baseline team.
    file: Option<Cow<'a, str>>,
    /// The keyword arguments of `createTeam`.
    options: Map<String, Value>,
    keep: bool,
    log: Option<Cow<'a, str>>,
}

/// The team's file, if `name` is meant as one.
fn team_file(name: &str) -> Result<Option<PathBuf>> {
    let path = Path::new(name);
    let is_python = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("py"));
    let within = TEAM_FILES.map(|file| path.join(file));
    let within = within.into_iter().find(|file| file.is_file() && name.contains(['/', '\\', '.']));
    let Some(file) = within.or(is_python.then(|| path.to_owned())) else { return Ok(None) };
    let unreadable = |error| Error::input(format!("cannot be read: {error}"));
    if !file.metadata().map_err(unreadable)?.is_file() {
        return Err(Error::input("is not a file"));
    }
    std::path::absolute(file).map(Some).map_err(unreadable)
}

/// A team's file and its folder, and the package `referee` if it lies within a checkout.
fn sources(file: &Path) -> Vec<PathBuf> {
    let package = file.ancestors().skip(2).find(|folder| folder.ends_with("contest"));
    let package = package.filter(|folder| folder.join("capture.py").is_file());
    [Some(file), file.parent(), package].into_iter().flatten().map(Path::to_owned).collect()
}

/// The interpreter that the options name, or else one of the version that the team needs.
fn interpreter(file: Option<&Path>, options: &mut Options) -> Result<String> {
    let named_2 = options.parsed("python2", python::named)?;
    let named_3 = options.parsed("python3", python::named)?;
    let version = match options.parsed("python", python::named)?.as_deref() {
        Some("2") => PythonVersion::Two,
        Some("3") => PythonVersion::Three,
        Some(program) => return Ok(program.to_owned()),
        None => file.map_or(PythonVersion::Three, version::of_team),
    };
    match version {
        PythonVersion::Three => Ok(named_3.unwrap_or_else(|| python::version_3().to_owned())),
        PythonVersion::Two => {
            named_2.or_else(|| python::version_2().map(String::from)).ok_or_else(|| {
                Error::input(format!(
                    "needs Python 2.7, and there is none on the PATH; {}, and name it with python2=PATH",
                    python::HOW_TO_GET_2
                ))
            })
        }
    }
}

pub(crate) fn hosting(name: &str, mut options: Options) -> Result<Option<Hosting>> {
    let file = team_file(name)?;
    if file.is_none() && !name.eq_ignore_ascii_case(BASELINE) {
        return Ok(None);
    }
    let absolute = |text: &str| std::path::absolute(text).map_err(Error::input);
    let python = interpreter(file.as_deref(), &mut options)?;
    let folder = options.parsed("cwd", absolute)?;
    let log = options.parsed("log", absolute)?;
    let has_clocks = options.switch("clocks")?.unwrap_or(true);
    let keep = options.switch("keep")?;

    let mut team_options = Map::new();
    let mut training_games = 0;
    for (key, text) in options.family("option.NAME").into_iter().chain(options.into_rest()) {
        let mut value = Value::from(text.as_str());
        // The contest passes this one as a number.
        if TRAINING_OPTIONS.contains(&key.as_str()) {
            let games = text.parse().ok().filter(|games| *games <= MAX_TRAINING_GAMES);
            training_games = games.ok_or_else(|| {
                let cause =
                    format!("expected 0 to {MAX_TRAINING_GAMES} games, not {}", quoted(&text));
                Error::input(cause).at(format!("option {key}"))
            })?;
            value = training_games.into();
        }
        team_options.insert(key, value);
    }
    let config = TeamHostConfig {
        host: HOST_MODULES,
        api: API_MODULES,
        file: file.as_deref().map(Path::to_string_lossy),
        options: team_options,
        keep: keep.unwrap_or(training_games > 0),
        log: log.as_deref().map(Path::to_string_lossy),
    };
    Ok(Some(Hosting {
        words: [python.as_str(), "-B", "-c", BOOTSTRAP].map(String::from).into(),
        folder: folder.or_else(|| Some(file.as_ref()?.parent()?.to_owned())),
        // So that sets of strings have the same order in every run.
        environment: vec![("PYTHONHASHSEED", "0")],
        preamble: serde_json::to_string(&config).expect("every key is a string"),
        sources: file.as_deref().map(sources).unwrap_or_default(),
        clocks: has_clocks.then_some(CLOCKS),
        training_games,
    }))
}
