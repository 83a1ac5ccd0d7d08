//! `match`: paired games between two players, and the score.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::json;
use tetrarch_arena::{Match, Openings, Tally, play_match};
use tetrarch_core::{Clock, Game, Limit, PlayerSpec, Resources, Result, Seed};

use super::parse_file;
use crate::arguments::{GameName, Limits, hash_size, or_all_cores, thread_count};
use crate::console::{self, Console};

const DEFAULT_LIMIT: Limit = Limit::Time(Duration::from_millis(100));

#[derive(Debug, clap::Args)]
#[command(after_help = "With no limit, players take 100ms a move. Each uses one thread.")]
pub(crate) struct Arguments {
    #[command(flatten)]
    game: GameName,

    /// The first player, such as best or best:level=3; the score is told from its side
    a: PlayerSpec,

    /// The second player
    b: PlayerSpec,

    /// Games to play, in pairs that share an opening
    #[arg(long, value_name = "N", default_value_t = 100)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    games: u64,

    #[command(flatten)]
    limits: Limits,

    /// Each side's time for the game, and its increment, such as 10s+0.1s
    #[arg(long, conflicts_with = "Limits")]
    clock: Option<Clock>,

    /// A file with an opening's moves on each line, or none [default: six random moves]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,

    /// Decides the openings and the players' random choices
    #[arg(long, default_value_t = 0)]
    seed: u64,

    /// Games to play at once [default: all cores]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    jobs: Option<usize>,

    /// The size of each player's hash table, in MB
    #[arg(long, value_name = "MB", default_value_t = 16, value_parser = hash_size())]
    hash: usize,
}

fn record(tally: &Tally) -> String {
    let percent = 100.0 * tally.score().unwrap_or_default();
    format!("{} won, {} drawn, {} lost ({percent:.1}%)", tally.wins, tally.draws, tally.losses)
}

fn strength(tally: &Tally) -> String {
    match (tally.elo(), tally.elo_error()) {
        (Some(elo), Some(error)) => format!("{elo:+.0} ± {error:.0} (95%)"),
        (Some(elo), None) => format!("{elo:+.0}, with too little to go on for an error bar"),
        (None, _) if tally.games() == 0 => "unknown: no game was finished".to_owned(),
        (None, _) => "unbounded: one player won every game".to_owned(),
    }
}

pub(super) fn run<G: Game>(arguments: &Arguments, console: &Console) -> Result<()> {
    let Arguments { a, b, games, hash, .. } = arguments;
    let seed = Seed(arguments.seed);
    let contest = Match::<G> {
        players: [a.clone(), b.clone()],
        games: *games,
        limit: arguments
            .limits
            .given()
            .or(arguments.clock.map(Limit::Clock))
            .unwrap_or(DEFAULT_LIMIT),
        openings: match &arguments.openings {
            None => Openings::random(),
            Some(path) if path == Path::new("none") => Openings::none(),
            Some(path) => parse_file(path, |text| Openings::parse(text, seed))?,
        },
        seed,
        jobs: or_all_cores(arguments.jobs),
        resources: Resources { threads: 1, hash_megabytes: *hash, kernel: console.kernel },
    };
    let bar = console::progress(Some(*games));
    let tally = play_match(&contest, console.stop(), |tally| {
        if !bar.is_hidden() {
            bar.set_position(tally.games());
            bar.set_message(record(tally));
        }
    })?;
    drop(bar);

    let ([faults_a, faults_b], [cpu_a, cpu_b]) =
        (tally.faults, tally.cpu.map(|time| time.as_secs_f64()));
    let json = json!({
        "games": tally.games(),
        "wins": tally.wins,
        "draws": tally.draws,
        "losses": tally.losses,
        "score": tally.score(),
        "elo": tally.elo(),
        "elo_error": tally.elo_error(),
        "faults": { "a": faults_a, "b": faults_b },
        "cpu_seconds": { "a": cpu_a, "b": cpu_b },
        "seed": seed.0,
    });
    let text = [
        format!("{a} against {b}: {} games, {}, seed {}", tally.games(), contest.limit, seed.0),
        format!("score   {}", record(&tally)),
        format!("Elo     {}", strength(&tally)),
        format!("CPU     {cpu_a:.2} s against {cpu_b:.2} s"),
        format!("faults  {faults_a} against {faults_b}"),
    ];
    console.report(&json, text.join("\n"))
}
