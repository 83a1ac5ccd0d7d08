//! `bench`: fixed work whose node counts are the same on every CPU, and its speed here.

use std::time::Duration;

use serde::Serialize;
use tetrarch_app::{BenchSettings, GameEntry};
use tetrarch_core::{BenchPart, Limit, PlayerSpec, Resources, Result};

use crate::console::{self, Console};
use crate::flags::{GameName, hash_size, refuse_flags, thread_count};
use crate::printing::{effort, rate, timed};

#[derive(Debug, clap::Args)]
pub(crate) struct BenchArguments {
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

#[derive(Serialize)]
struct BenchJson<'a> {
    part: &'a str,
    kernel: String,
    nodes: u64,
    seconds: f64,
    nodes_per_second: f64,
}

pub(crate) fn run(game: &GameEntry, arguments: &BenchArguments, console: &Console) -> Result<()> {
    if game.analysis().is_none() {
        refuse_flags(
            game.name(),
            &[("--depth", arguments.depth.is_some()), ("--threads", arguments.threads > 1)],
        )?;
    }
    let settings = BenchSettings {
        player: &arguments.player,
        resources: Resources {
            threads: arguments.threads,
            hash_megabytes: arguments.hash,
            kernel: console.kernel,
            book: false,
        },
        limit: arguments.depth.unwrap_or(Limit::Depth(16)),
        stop: console.stop(),
    };
    measure(game.bench_parts(settings)?, console)
}

fn measure(parts: Vec<BenchPart>, console: &Console) -> Result<()> {
    let kernel = console.kernel;
    console.say(format_args!("kernel   {kernel}"))?;
    let report = |part: &str, nodes: u64, time: Duration| {
        let json = BenchJson {
            part,
            kernel: kernel.to_string(),
            nodes,
            seconds: time.as_secs_f64(),
            nodes_per_second: rate(nodes, time).round(),
        };
        console.report(&json, format_args!("{part:<9}{}", effort(nodes, time)))
    };
    let mut total_nodes = 0;
    let mut total_time = Duration::ZERO;
    for (part, work) in parts {
        let spinner = console::progress(None).with_message(part);
        let (nodes, time) = timed(work);
        drop(spinner);
        if console.was_interrupted() {
            return Ok(());
        }
        report(part, nodes, time)?;
        total_nodes += nodes;
        total_time += time;
    }
    report("total", total_nodes, total_time)
}
