//! The flags that `train`, `selfplay` and `fit` share. Each overrides a value of the recipe.

use std::path::PathBuf;

use clap::value_parser;
use tetrarch_core::{Error, Result};
use tetrarch_lab::Recipe;
use tetrarch_nn::Trainer;

use crate::flags::{GameName, thread_count};

#[derive(Debug, clap::Args)]
pub(super) struct RecipeFlags {
    #[command(flatten)]
    game: GameName,

    /// A TOML file of settings, which flags override [default: the game's own]
    #[arg(long, value_name = "FILE")]
    pub recipe: Option<PathBuf>,

    /// The teacher: a weights file, a checkpoint, built-in or random [default: the recipe's]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,

    /// Decides every random choice [default: the recipe's]
    #[arg(long)]
    seed: Option<u64>,

    /// Threads; the result does not depend on them [default: all cores]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    pub threads: Option<usize>,
}

impl RecipeFlags {
    /// `adjust` applies the command's other flags.
    pub fn recipe(&self, trainer: &Trainer, adjust: impl FnOnce(&mut Recipe)) -> Result<Recipe> {
        let mut recipe = Recipe::read(trainer, self.recipe.as_deref())?;
        adjust(&mut recipe);
        if let Some(from) = &self.from {
            recipe.set_teacher(from.clone().into());
        }
        recipe.seed = self.seed.unwrap_or(recipe.seed);
        recipe.check(trainer).map(|()| recipe)
    }
}

#[derive(Debug, clap::Args)]
pub(super) struct PlayFlags {
    /// Games to play, in each round if there are several [default: the recipe's]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(2..=100_000_000))]
    games: Option<u32>,

    /// The depth of the searches in those games [default: the recipe's]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=20))]
    depth: Option<u8>,
}

impl PlayFlags {
    pub fn apply(&self, Recipe { self_play, .. }: &mut Recipe) {
        self_play.games = self.games.unwrap_or(self_play.games);
        self_play.depth = self.depth.unwrap_or(self_play.depth);
    }
}

#[derive(Debug, clap::Args)]
pub(super) struct FitFlags {
    /// The weights file to write [default: GAME.weights]
    #[arg(long, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// How often each position is fitted to [default: the recipe's]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=10_000))]
    epochs: Option<u32>,

    /// Scales the learning rate, from 0 to 1 [default: the recipe's; else 1, or 0.2 with --from]
    #[arg(long, value_parser = parse_rate)]
    rate: Option<f32>,

    /// Replace the weights file, and another run's checkpoint; the same run still resumes
    #[arg(long)]
    pub force: bool,
}

fn parse_rate(text: &str) -> Result<f32> {
    let rate = text.trim().parse().ok().filter(|rate| (0.0..=1.0).contains(rate));
    rate.ok_or_else(|| Error::input("a rate is a number from 0 to 1"))
}

impl FitFlags {
    pub fn apply(&self, Recipe { fit, .. }: &mut Recipe) {
        fit.epochs = self.epochs.unwrap_or(fit.epochs);
        fit.rate = self.rate.or(fit.rate);
    }
}
