//! `bench`: fixed work whose node counts are the same on every CPU, and its speed here.

use std::time::Duration;

use serde_json::json;
use tetrarch_core::{
    BenchPart, Game, Limit, MapGame, PlayerSpec, Problem, Request, Resources, Result, Seed,
    Solvable,
};

use crate::console::{self, Console};
use crate::flags::{GameName, hash_size, refuse_flags, thread_count};
use crate::printing::{effort, rate, timed};

#[derive(Debug, clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    game: GameName,

    /// The depth of the midgame searches [default: 16]
    #[arg(long, value_name = "N", value_parser = Limit::parse_depth)]
    depth: Option<Limit>,

    /// Search threads; with more than one, the counts vary from run to run
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = thread_count())]
    threads: usize,

    /// The size of the hash table, in MB
    #[arg(long, value_name = "MB", default_value_t = 16, value_parser = hash_size())]
    hash: usize,

    /// The engine's options, such as best:weights=FILE
    #[arg(long, value_name = "SPEC", default_value = "best", value_parser = tetrarch_files::parse_player)]
    player: PlayerSpec,
}

impl Arguments {
    fn limit(&self) -> Limit {
        self.depth.unwrap_or(Limit::Depth(16))
    }

    fn resources(&self, console: &Console) -> Resources {
        Resources {
            threads: self.threads,
            hash_megabytes: self.hash,
            kernel: console.kernel,
            book: false,
        }
    }
}

/// For a game that has no problems of its own: a search from the start.
pub(crate) fn run<G: Game>(arguments: &Arguments, console: &Console) -> Result<()> {
    let kernel = console.kernel;
    let stop = console.stop();
    let mut player = G::player(&arguments.player, &arguments.resources(console))?;
    let perft = || G::perft(&G::start(), G::BENCH_PERFT_DEPTH, kernel, stop).unwrap_or_default();
    let search = || player.choose(&G::start(), &Request::new(arguments.limit(), stop)).nodes;
    measure(vec![("perft", Box::new(perft)), ("midgame", Box::new(search))], console)
}

pub(crate) fn run_with_solver<G: Solvable>(arguments: &Arguments, console: &Console) -> Result<()> {
    let kernel = console.kernel;
    let stop = console.stop();
    let resources = arguments.resources(console);
    let mut solver = G::solver(&arguments.player, &resources)?;
    let mut player = G::player(&arguments.player, &resources)?;
    let [midgames, endgames] = G::BENCH_PROBLEMS.map(G::parse_problems);
    let midgames = midgames?;
    let endgames = endgames?;

    let perft = || G::perft(&G::start(), G::BENCH_PERFT_DEPTH, kernel, stop).unwrap_or_default();
    let search = |problem: &Problem<G>| {
        player.new_game(Seed::default());
        player.choose(&problem.position, &Request::new(arguments.limit(), stop)).nodes
    };
    let solve = |problem: &Problem<G>| {
        solver.solve(&problem.position, &Request::new(Limit::None, stop)).nodes
    };
    let mut searches = midgames.iter().map(search);
    let mut solves = endgames.iter().map(solve);
    let parts: Vec<BenchPart> = vec![
        ("perft", Box::new(perft)),
        ("midgame", Box::new(|| searches.by_ref().sum())),
        ("endgame", Box::new(|| solves.by_ref().sum())),
    ];
    measure(parts, console)
}

pub(crate) fn run_on_maps<G: MapGame>(arguments: &Arguments, console: &Console) -> Result<()> {
    let flags = [("--depth", arguments.depth.is_some()), ("--threads", arguments.threads > 1)];
    refuse_flags(G::NAME, &flags)?;
    let resources = arguments.resources(console);
    measure(G::bench(&arguments.player, &resources, console.stop())?, console)
}

fn measure(parts: Vec<BenchPart>, console: &Console) -> Result<()> {
    let kernel = console.kernel;
    console.say(format_args!("kernel   {kernel}"))?;
    let report = |part: &str, nodes: u64, time: Duration| {
        let json = json!({
            "part": part,
            "kernel": kernel.to_string(),
            "nodes": nodes,
            "seconds": time.as_secs_f64(),
            "nodes_per_second": rate(nodes, time).round(),
        });
        console.report(&json, format_args!("{part:<9}{}", effort(nodes, time)))
    };
    let mut total = (0, Duration::ZERO);
    for (part, work) in parts {
        let spinner = console::progress(None).with_message(part);
        let (nodes, time) = timed(work);
        drop(spinner);
        if console.was_interrupted() {
            return Ok(());
        }
        report(part, nodes, time)?;
        total = (total.0 + nodes, total.1 + time);
    }
    report("total", total.0, total.1)
}
