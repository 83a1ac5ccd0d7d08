//! `selfplay`: plays games, and writes them as a data set.

use std::path::{Path, PathBuf};

use indicatif::HumanCount;
use serde::Serialize;
use tetrarch_app::GameEntry;
use tetrarch_core::Result;
use tetrarch_lab::{DataSetPlan, ShardReport, Teacher};

use super::flags::{PlayFlags, RecipeFlags};
use crate::console::{self, Console};
use crate::flags::or_all_cores;

#[derive(Debug, clap::Args)]
#[command(after_help = "With no --recipe and no --from, the built-in weights play.\n\
    The same command resumes, and one with more --games adds to the folder.\n\
    To fit a network to the result: tetrarch fit GAME FOLDER")]
pub(crate) struct SelfplayArguments {
    #[command(flatten)]
    recipe: RecipeFlags,

    /// The folder of shards to write
    #[arg(long, value_name = "FOLDER")]
    data: PathBuf,

    #[command(flatten)]
    play: PlayFlags,

    /// Play on a Dask cluster: its scheduler's address or file, or local to start one here
    #[arg(long, value_name = "ADDRESS")]
    cluster: Option<String>,
}

#[derive(Serialize)]
struct ShardJson<'a> {
    file: std::borrow::Cow<'a, str>,
    games: u32,
    new: bool,
}

pub(crate) fn run(
    game: &GameEntry,
    arguments: &SelfplayArguments,
    console: &Console,
) -> Result<()> {
    let trainer = &game.trainer()?;
    let recipe = &arguments.recipe.recipe(trainer, |recipe| {
        arguments.play.apply(recipe);
        if arguments.recipe.recipe.is_none() {
            recipe.set_teacher(Teacher::BuiltIn);
        }
    })?;
    let folder: &Path = &arguments.data;
    let (threads, cluster) = (or_all_cores(arguments.recipe.threads), arguments.cluster.as_deref());
    let plan = DataSetPlan { recipe, folder, threads, cluster, kernel: console.kernel };
    let wanted = u64::from(recipe.self_play.games);
    let bar = console::progress(Some(wanted)).with_message("games");
    let (mut done, mut played) = (0, 0);
    plan.make(trainer, console.stop(), &mut |ShardReport { path, games, is_new }| {
        done += u64::from(games);
        played += u64::from(games) * u64::from(is_new);
        bar.set_position(done);
        let text = format!(
            "{}: {games} games{}",
            path.display(),
            if is_new { "" } else { ", there already" }
        );
        bar.suspend(|| {
            console.report(&ShardJson { file: path.to_string_lossy(), games, new: is_new }, text)
        })
    })?;
    drop(bar);
    if done < wanted {
        return console.say("Stopped. The same command resumes.");
    }
    let [done, played] = [done, played].map(HumanCount);
    console.say(format_args!(
        "All {done} games are in {}; {played} were played now.",
        folder.display()
    ))
}
