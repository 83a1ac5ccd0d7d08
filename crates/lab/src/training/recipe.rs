//! A recipe: all that a trained network depends on, as a short TOML file.

use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tetrarch_core::cpu::InstructionSet;
use tetrarch_core::{Error, Result, Seed, quoted, text, weights_file};
use tetrarch_files::{self as files, Checksum};
use tetrarch_nn::{AdamSettings, Descent, Schedule, ShardPlan, Trainer, Weights};
use toml::{Table, Value};

/// Weights that are good already would be shaken loose by the full rate.
const CONTINUING_RATE: f32 = 0.2;

/// The weights that play the first games, and that fitting starts from.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(from = "PathBuf")]
pub enum Teacher {
    /// Random numbers.
    Random,
    /// The weights inside the program.
    BuiltIn,
    /// A weights file or a checkpoint.
    File(PathBuf),
}

impl From<PathBuf> for Teacher {
    fn from(path: PathBuf) -> Self {
        match path.to_str() {
            Some("random") => Self::Random,
            Some("built-in") => Self::BuiltIn,
            _ => Self::File(path),
        }
    }
}

/// The games of a run.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SelfPlaySection {
    /// The weights and the checkpoint are written after each round.
    pub rounds: u32,
    /// In each round.
    pub games: u32,
    /// Of the searches that choose and score their moves.
    pub depth: u8,
    games_per_shard: u32,
    /// The players take up the new weights after this many games, and after each round.
    pub(super) games_per_fit: u32,
    warm_up_games: u32,
    #[serde(default)]
    league_share: f64,
}

/// The descent of a run.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FitSection {
    /// How often each sample is fitted to.
    pub epochs: u32,
    /// Scales both learning rates. By default it depends on the teacher.
    pub rate: Option<f32>,
    batch: u32,
    schedule: Schedule,
    sparse_rate: f32,
    dense_rate: f32,
    epsilon: f32,
    weight_decay: f32,
}

/// A game's default recipe, with what a file and flags have changed.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    game: String,
    pub(super) teacher: Teacher,
    teacher_checksum: Option<String>,
    #[serde(default)]
    league: Vec<Teacher>,
    /// The origin of every random choice.
    pub seed: u64,
    /// Its table `self_play`.
    pub self_play: SelfPlaySection,
    /// Its table `fit`.
    pub fit: FitSection,
}

fn table(text: &str) -> Result<Table> {
    Ok(weights_file::entries(text)?.into_iter().map(|(key, value, _)| (key, value)).collect())
}

fn within<T: PartialOrd + Display>(key: &str, value: T, range: RangeInclusive<T>) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    let (low, high) = range.into_inner();
    Err(Error::input(format!("{key}: {value} is not from {low} to {high}")))
}

impl Recipe {
    /// The game's own, or the file at `path` over that.
    pub fn read(trainer: &Trainer, path: Option<&Path>) -> Result<Self> {
        let Some(path) = path else { return Self::parse(trainer, "") };
        let text = files::read_text(path, 1)?;
        let recipe = match text::content_lines(&text).next() {
            Some(_) => Self::parse(trainer, &text),
            None => Err(Error::input("it is empty")),
        };
        let mut recipe = recipe.map_err(|error| error.at(path.display()))?;
        for named in recipe.league.iter_mut().chain([&mut recipe.teacher]) {
            if let (Teacher::File(file), Some(folder)) = (named, path.parent()) {
                *file = folder.join(&*file);
            }
        }
        Ok(recipe)
    }

    fn parse(trainer: &Trainer, text: &str) -> Result<Self> {
        let mut merged = table(trainer.recipe)?;
        for (key, value) in table(text)? {
            match (merged.get_mut(&key), value) {
                (Some(Value::Table(section)), Value::Table(given)) => section.extend(given),
                (_, value) => drop(merged.insert(key, value)),
            }
        }
        let recipe: Self = merged.try_into().map_err(|error: toml::de::Error| {
            Error::input(error.to_string().split_whitespace().collect::<Vec<_>>().join(" "))
        })?;
        recipe.check(trainer).map(|()| recipe)
    }

    /// Refuses values that are out of range, or for another game.
    pub fn check(&self, trainer: &Trainer) -> Result<()> {
        let (Self { self_play, fit, .. }, game) = (self, trainer.network.game);
        if !self.game.eq_ignore_ascii_case(game) {
            return Err(Error::input(format!(
                "game: it is for {}, and not {game}",
                quoted(&self.game)
            )));
        }
        if trainer.max_depth == 1 && self_play.depth > 1 {
            return Err(Error::input("depth: the teams that train do not search"));
        }
        if !trainer.has_league && !self.league.is_empty() {
            return Err(Error::input(format!("league: in {game}, the teacher plays only itself")));
        }
        within("self_play.league_share", self_play.league_share, 0.0..=1.0)?;
        within("self_play.rounds", self_play.rounds, 1..=100_000)?;
        within("self_play.games", self_play.games, 2..=100_000_000)?;
        within("self_play.depth", self_play.depth, 1..=trainer.max_depth)?;
        within("self_play.games_per_shard", self_play.games_per_shard, 1..=10_000)?;
        within("self_play.games_per_fit", self_play.games_per_fit, 1..=1_000_000)?;
        within("fit.epochs", fit.epochs, 1..=10_000)?;
        within("fit.rate", fit.rate.unwrap_or_default(), 0.0..=1.0)?;
        within("fit.batch", fit.batch, 2..=1_000_000)?;
        within("fit.sparse_rate", fit.sparse_rate, 0.0..=1.0)?;
        within("fit.dense_rate", fit.dense_rate, 0.0..=1.0)?;
        within("fit.epsilon", fit.epsilon, 1e-9..=1000.0)?;
        within("fit.weight_decay", fit.weight_decay, 0.0..=1.0)
    }

    /// Takes another teacher than the one that it names.
    pub fn set_teacher(&mut self, teacher: Teacher) {
        (self.teacher, self.teacher_checksum) = (teacher, None);
    }

    /// What scales the learning rates.
    pub fn rate(&self) -> f32 {
        self.fit.rate.unwrap_or(if self.teacher == Teacher::Random { 1.0 } else { CONTINUING_RATE })
    }

    /// The teacher's weights, as a player would take them.
    pub(super) fn teacher_weights(&self, trainer: &Trainer) -> Result<Weights> {
        self.weights(trainer, &self.teacher, self.teacher_checksum.as_deref())
    }

    /// The weights files of the league.
    pub(super) fn league(&self, trainer: &Trainer) -> Result<Vec<Vec<u8>>> {
        self.league.iter().map(|member| Ok(self.weights(trainer, member, None)?.export())).collect()
    }

    fn weights(
        &self,
        trainer: &Trainer,
        named: &Teacher,
        checksum: Option<&str>,
    ) -> Result<Weights> {
        let path = match named {
            Teacher::Random => {
                return Ok(Weights::random(trainer.network, &mut Seed(self.seed).random()));
            }
            Teacher::BuiltIn => return Weights::read(trainer.network, trainer.built_in),
            Teacher::File(path) => path,
        };
        let bytes = files::read(path, super::MAX_MEGABYTES)?;
        let found = Checksum::of(&bytes).to_string();
        let weights = match checksum.filter(|named| **named != found) {
            Some(named) => Err(Error::input(format!(
                "its checksum is {found}, but the recipe's teacher has {}",
                quoted(named)
            ))),
            None => Weights::read(trainer.network, &bytes),
        };
        weights.map_err(|error| error.at(path.display()))
    }

    /// The shards that hold the run's games with these numbers.
    pub(super) fn shards(&self, games: Range<u64>) -> impl Iterator<Item = ShardPlan> + use<> {
        let SelfPlaySection { depth, games_per_shard, warm_up_games, league_share, .. } =
            self.self_play;
        let warm_up_games =
            if self.teacher == Teacher::Random { warm_up_games.into() } else { 0u64 };
        let warm_up =
            warm_up_games.saturating_sub(games.start) as f64 / warm_up_games.max(1) as f64;
        let (seed, end) = (Seed(self.seed), games.end);
        games.step_by(games_per_shard as usize).map(move |first| {
            let games = (end - first).min(games_per_shard.into()) as u32;
            ShardPlan { seed: seed.child(first).0, games, depth, warm_up, league_share }
        })
    }

    pub(super) fn descent(&self, kernel: InstructionSet) -> Descent {
        let FitSection { batch, schedule, sparse_rate, dense_rate, epsilon, weight_decay, .. } =
            self.fit;
        let [sparse_rate, dense_rate] = [sparse_rate, dense_rate].map(|full| full * self.rate());
        let adam = AdamSettings { sparse_rate, dense_rate, epsilon, weight_decay };
        Descent { batch: batch as usize, adam, schedule, kernel }
    }
}
