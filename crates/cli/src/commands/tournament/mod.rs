//! `tournament`: a contest between many players, and its results.

mod exports;

use std::path::{Path, PathBuf};

use exports::{ExportFlags, Exports};
use indicatif::{HumanDuration, ProgressBar};
use serde::Serialize;
use tetrarch_app::{GameEntry, find_game};
use tetrarch_arena::{Standing, StandingRow};
use tetrarch_core::text::counted;
use tetrarch_core::{Error, Result};
use tetrarch_report::Facts;
use tetrarch_report::tournament::{KnockoutRow, Results, SiteSources};
use tetrarch_tournament::{
    NOTHING_HANDED_IN, RunOptions, Starts, Tournament, TournamentConfig, TournamentEvent,
};

use crate::console::{self, Console};
use crate::flags::{or_all_cores, thread_count};
use crate::printing::announce;

/// A terminal is too narrow for the cross-table of more.
const MAX_GRID: usize = 20;
const EXAMPLE: &str = r#"The smallest file:
  game = "othello"
  games_per_pair = 10
  time = "50ms"
  submissions = "entries"    # a folder of bots; or list them:
  [[players]]
  name = "ours"
  spec = "best"
  [[players]]
  spec = "greedy"
The same command resumes a run, and plays only the games of new or changed entries."#;

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLE)]
pub(crate) struct TournamentArguments {
    /// The tournament's TOML file
    file: PathBuf,

    /// Only say how many games are to be played, and about how long they will take
    #[arg(long)]
    dry_run: bool,

    /// Games to play at once, or the workers of a local cluster [default: all cores]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    jobs: Option<usize>,

    /// Play on a Dask cluster: its scheduler's address or file, or local to start one here
    #[arg(long, value_name = "ADDRESS")]
    cluster: Option<String>,

    /// Check again the entries that were found broken
    #[arg(long)]
    recheck: bool,

    #[command(flatten)]
    exports: ExportFlags,
}

#[derive(Serialize)]
struct ForecastJson {
    entries: usize,
    games: u64,
    played_now: u64,
    to_play: u64,
    to_check: usize,
    seconds: f64,
}

#[derive(Serialize)]
struct TournamentJson<'a> {
    games: u64,
    planned: u64,
    played_now: u64,
    seed: u64,
    standings: Vec<StandingRow<'a>>,
    knockout: Vec<KnockoutRow<'a>>,
    champion: Option<&'a str>,
}

/// The game under the rules, and on the openings or maps, that the file names.
fn configured_game(games: &[GameEntry], config: &TournamentConfig) -> Result<(GameEntry, Starts)> {
    let blame = |key| move |error| config.blame(key, error);
    let game = find_game(games, &config.game).map_err(blame("game"))?;
    let has_maps = game.profile().maps.is_some();
    let keys = [
        ("maps", !config.maps.is_empty() && !has_maps),
        ("random_maps", config.random_maps > 0 && !has_maps),
        ("opening_plies", config.opening_plies.is_some() && has_maps),
    ];
    if let Some((key, _)) = keys.into_iter().find(|(_, is_misplaced)| *is_misplaced) {
        return Err(config.blame(key, Error::input(format!("does not apply to {}", game.name()))));
    }
    let game = game.with_rules(config.rules.as_deref()).map_err(blame("rules"))?;
    let game = game.with_variant(config.variant.as_deref()).map_err(blame("variant"))?;
    let game = game.with_move_limit(config.move_limit).map_err(blame("move_limit"))?;
    let starts = match &config.openings {
        Some(path) => {
            // Here `-` is a file like any other.
            let path = if path == "-" { Path::new("./-") } else { path };
            let setups = game.read_setups(path, config.opening_plies, &console::notify);
            Starts::Other(setups.map_err(blame("openings"))?)
        }
        None if config.has_maps() => Starts::Maps(game.maps(&config.maps).map_err(blame("maps"))?),
        None => Starts::Other(game.rulebook().default_setups()?),
    };
    Ok((game, starts))
}

pub(crate) fn run(
    games: &[GameEntry],
    arguments: &TournamentArguments,
    console: &Console,
) -> Result<()> {
    let mut config = TournamentConfig::read(&arguments.file)?;
    config.conditions.resources.kernel = console.kernel;
    let (game, starts) = configured_game(games, &config)?;
    let rulebook = game.rulebook();
    let exports = (!arguments.dry_run).then(|| Exports::claim(&arguments.exports, &config));
    let exports = exports.transpose()?;

    let mut runner = RunOptions::default();
    runner.jobs = or_all_cores(arguments.jobs);
    runner.cluster = arguments.cluster.clone();
    runner.rechecks = arguments.recheck;
    runner.is_dry = arguments.dry_run;
    let mut tournament = Tournament::new(&config, &runner, rulebook, starts)?;
    announce(tournament.notes());
    let Some(exports) = exports else {
        return forecast(&tournament, runner.jobs, console);
    };
    let Some(played) = play(&mut tournament, console)? else {
        return console.tell("The checks were interrupted; the same command resumes them.");
    };
    let database = tournament.database().expect("only a dry run has none");
    let results = Results::read(database)?;
    let mut facts = results.facts(&config, rulebook, tournament.games_per_pair());
    facts.0.push(("seed", tournament.seed().0.to_string()));
    report(&results, &facts, played, &tournament, console)?;
    if console.was_interrupted() {
        return console.say("\nThe tournament was interrupted; the same command resumes it.");
    }
    let replays = results.games().count() as u64;
    let bar = if exports.has_site() {
        console::progress(Some(replays)).with_message("replays")
    } else {
        ProgressBar::hidden()
    };
    let sources = SiteSources {
        config: &config,
        database,
        results: &results,
        rulebook,
        replay_page: &tetrarch_web::site_player(),
        replay_script: &|record| tetrarch_web::site_replay(&game, &record),
        stop: console.stop(),
        notify: &|notice| bar.suspend(|| _ = announce([notice])),
        on_replay: &|| {
            bar.inc(1);
            if bar.length() == Some(bar.position()) {
                bar.finish_and_clear();
            }
        },
        games_per_pair: tournament.games_per_pair(),
        jobs: runner.jobs,
    };
    exports.write(&sources, &tournament, console)
}

fn announce_broken(name: &str, fault: &str) {
    announce([match fault {
        NOTHING_HANDED_IN => format!("{name} has {fault}, and forfeits its games"),
        _ => format!("{name} is broken, and forfeits its games: it {fault}"),
    }]);
}

fn play(tournament: &mut Tournament, console: &Console) -> Result<Option<u64>> {
    let bar = console::progress(Some(0));
    let show = |what: &'static str, done: u64, total: u64| {
        bar.set_length(total);
        bar.set_position(done);
        bar.set_message(what);
    };
    tournament.play(console.stop(), &mut |news| match news {
        TournamentEvent::Checked(done, total) => show("checks", done as u64, total as u64),
        TournamentEvent::Broken(name, fault) => bar.suspend(|| announce_broken(name, fault)),
        TournamentEvent::Played(done, games) => show("games", done, games),
        TournamentEvent::Notice(notice) => bar.suspend(|| _ = announce([notice])),
        _ => {}
    })
}

fn forecast(tournament: &Tournament, jobs: usize, console: &Console) -> Result<()> {
    tournament.broken().for_each(|(name, fault)| announce_broken(name, fault));
    let forecast = tournament.forecast(console.stop())?;
    let time = forecast.time / jobs as u32;
    let json = ForecastJson {
        entries: tournament.entries(),
        games: tournament.games(),
        played_now: 0,
        to_play: forecast.games,
        to_check: forecast.checks,
        seconds: time.as_secs_f64(),
    };
    let mut facts = vec![
        ("entries", format!("{}, of which {} to check", tournament.entries(), forecast.checks)),
        ("games", format!("{}, of which {} to play", tournament.games(), forecast.games)),
    ];
    if forecast.games > 0 {
        let time = HumanDuration(time.max(std::time::Duration::from_secs(1)));
        let caveat = (forecast.unknown > 0).then(|| {
            format!(
                ", if {} never seen to play should use all the time allowed",
                counted(forecast.unknown as u64, "guest")
            )
        });
        facts.push((
            "time",
            format!(
                "about {time} with {}{}",
                counted(jobs as u64, "job"),
                caveat.unwrap_or_default()
            ),
        ));
    }
    console.report(&json, Facts(facts).to_string().trim_end())
}

fn report(
    results: &Results,
    facts: &Facts,
    played: u64,
    tournament: &Tournament,
    console: &Console,
) -> Result<()> {
    let games = results.games().count() as u64;
    if console.json {
        let standings = results.lines.iter().map(Standing::row).collect();
        let json = TournamentJson {
            games,
            planned: tournament.games(),
            played_now: played,
            seed: tournament.seed().0,
            standings,
            knockout: results.knockout().collect(),
            champion: results.champion(),
        };
        return console.report(&json, "");
    }
    console.say(format_args!("{facts}\n{}", results.standings()))?;
    match results.lines.len() {
        ..=MAX_GRID => console.say(format_args!(
            "The points that each row took from each column:\n{}",
            results.grid()
        ))?,
        _ => console.say("For the cross-table of so many, use --csv or --site.\n")?,
    }
    if let Some(champion) = results.champion() {
        let champion = tetrarch_report::sanitize(champion);
        console.say(format_args!("{}{champion} wins the knockout.\n", results.knockout_table()))?;
    }
    if !results.fault_table().is_empty() {
        console.say(results.fault_table())?;
    }
    if results.lines.iter().any(|line| line.entrant.fault.is_some()) {
        console.say("A broken entry is checked again when it changes, or with --recheck.")?;
    }
    console.say(format_args!(
        "{} played now, and {} stored before.",
        counted(played, "game"),
        games - played
    ))
}
