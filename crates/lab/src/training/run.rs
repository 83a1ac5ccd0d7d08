//! Fits a network round by round: to the games that it plays as it goes, or to a data set.

use std::ops::Range;
use std::path::PathBuf;

use rayon::ThreadPool;
use tetrarch_core::cpu::InstructionSet;
use tetrarch_core::{Random, Result, Seed, StopSignal, to_json};
use tetrarch_files::Checksum;
use tetrarch_nn::{Descent, HeldOutErrors, Model, SelfPlay, Trainer};

use super::data_set::DataSet;
use super::output::{RunIdentity, RunOutput};
use super::recipe::{Recipe, SelfPlaySection, Teacher};
use super::selfplay::ShardStore;

/// Where a run's samples come from.
#[derive(Debug, Clone)]
pub enum TrainingSource {
    /// The network plays them as it learns. Its shards are kept if a folder is named.
    SelfPlay(Option<PathBuf>),
    /// These shards, or folders of them. A round is one epoch.
    DataSet(Vec<PathBuf>),
}

/// What to train, and where to put it.
#[derive(Debug, Clone)]
pub struct Training {
    /// The starting point, and all settings.
    pub recipe: Recipe,
    /// The samples.
    pub source: TrainingSource,
    /// The weights file, which is written after every round.
    pub output: PathBuf,
    /// Whether a weights file, and a checkpoint of another run, are replaced and not refused.
    pub overwrite: bool,
    /// Threads for the games. Fitting uses at most two.
    pub threads: usize,
    /// The instruction set to compute with.
    pub kernel: InstructionSet,
}

/// What one round did.
#[derive(Debug, Clone, Default)]
pub struct RoundReport {
    /// The positions that it fitted to.
    pub positions: u64,
    /// The errors on games that are never fitted to.
    pub held_out: HeldOutErrors,
}

enum OpenSource {
    SelfPlay { folder: Option<PathBuf>, league: Vec<Vec<u8>> },
    DataSet(DataSet),
}

/// A training run in progress.
pub struct TrainingRun {
    trainer: Trainer,
    recipe: Recipe,
    descent: Descent,
    source: OpenSource,
    output: RunOutput,
    pool: ThreadPool,
}

/// The part `from..to` of `whole` equal parts of a range.
fn part_of(range: &Range<f64>, part: Range<u64>, whole: u64) -> Range<f64> {
    let at = |place: u64| range.start + (range.end - range.start) * (place as f64 / whole as f64);
    at(part.start)..at(part.end)
}

/// What shuffles an epoch over the games from number `first_game` on.
fn epoch_random(recipe: &Recipe, first_game: u64, epoch: u64) -> Random {
    Seed(recipe.seed).child(u64::MAX).child(first_game).child(epoch).random()
}

impl TrainingRun {
    /// Starts a run, or resumes it if its checkpoint lies beside the output.
    pub fn open(trainer: Trainer, training: Training) -> Result<Self> {
        let Training { recipe, source, output, overwrite, threads, kernel } = training;
        let model = Model::new(trainer, recipe.teacher_weights(&trainer)?);
        let (SelfPlaySection { rounds, games, depth, .. }, epochs) =
            (recipe.self_play, recipe.fit.epochs);
        // The summary has the rate, whether it was given or not.
        let mut fit = recipe.fit;
        fit.rate = None;
        let (source, rounds, work, settings) = match source {
            TrainingSource::SelfPlay(folder) => {
                let work = format!("{rounds} rounds of {games} games at depth {depth}");
                let (warms_up, league) =
                    (recipe.teacher == Teacher::Random, recipe.league(&trainer)?);
                let settings =
                    to_json(&(recipe.self_play, fit, warms_up, super::checksums(&league)));
                (OpenSource::SelfPlay { folder, league }, rounds, work, settings)
            }
            TrainingSource::DataSet(paths) => {
                let set = DataSet::open(&trainer, &paths)?;
                let work = format!("{epochs} epochs of {} positions", set.count);
                let settings = to_json(&(set.checksum().to_string(), fit));
                (OpenSource::DataSet(set), epochs, work, settings)
            }
        };
        let summary = format!("{work}, rate {}, seed {}", recipe.rate(), recipe.seed);
        let teacher_name = match &recipe.teacher {
            Teacher::Random => "nothing".into(),
            Teacher::BuiltIn => "built-in".into(),
            Teacher::File(path) => path.file_name().unwrap_or_default().to_string_lossy(),
        };
        let name_1 =
            format!("{}, {summary}, from {}", trainer.network.game, teacher_name.escape_debug());
        let teacher = Checksum::of(&model.export()).to_string();
        let identity = RunIdentity { summary, teacher, settings };
        let mut output = RunOutput::new(model, rounds, identity, &output)?;
        output.start(&trainer, &name_1, overwrite)?;
        let (descent, pool) = (recipe.descent(kernel), crate::pool(threads)?);
        Ok(Self { trainer, recipe, descent, source, output, pool })
    }

    /// Its size, rate and seed, in words.
    pub fn summary(&self) -> &str {
        &self.output.identity.summary
    }

    /// How many rounds it has.
    pub fn rounds(&self) -> u32 {
        self.output.rounds
    }

    /// The rounds finished so far, those before a resume included.
    pub fn rounds_done(&self) -> u32 {
        self.output.rounds_done
    }

    /// The errors of the present weights on a data set's held-out games.
    pub fn measure(&self) -> Result<HeldOutErrors> {
        let mut errors = HeldOutErrors::default();
        if let OpenSource::DataSet(set) = &self.source {
            errors.add(&self.trainer, &self.output.model.export(), &set.held_out)?;
        }
        Ok(errors)
    }

    /// Does and saves the next round. Returns `None` if none is left. It does so too once `stop` is
    /// raised, and then only a new run can go on.
    pub fn next_round(
        &mut self,
        stop: &StopSignal,
        on_game: &(dyn Fn() + Sync),
    ) -> Result<Option<RoundReport>> {
        if self.rounds_done() >= self.rounds() {
            return Ok(None);
        }
        let Self { trainer, recipe, descent, source, output, pool } = self;
        let number = output.rounds_done.into();
        let mut round = Round { trainer, recipe, descent, model: &mut output.model, number, stop };
        let report = pool.install(|| match source {
            OpenSource::SelfPlay { folder, league } => {
                round.play_and_fit(folder.as_ref(), league, on_game)
            }
            OpenSource::DataSet(set) => round.fit_epoch(set),
        })?;
        if stop.is_raised() {
            return Ok(None);
        }
        output.end_round().map(|()| Some(report))
    }
}

/// One round of a run. What it gives after `stop` is raised is not used.
struct Round<'a> {
    trainer: &'a Trainer,
    recipe: &'a Recipe,
    descent: &'a Descent,
    model: &'a mut Model,
    /// From 0.
    number: u64,
    stop: &'a StopSignal,
}

impl Round<'_> {
    fn fit_epoch(&mut self, set: &DataSet) -> Result<RoundReport> {
        let Self { trainer, recipe, descent, number, stop, .. } = *self;
        let epoch = &part_of(&(0.0..1.0), number..number + 1, recipe.fit.epochs.into());
        let mut report = RoundReport::default();
        set.for_each_window(
            trainer,
            &mut epoch_random(recipe, 0, number),
            stop,
            |window, random| {
                let done = report.positions;
                report.positions += window.count() as u64;
                let progress = part_of(epoch, done..report.positions, set.count as u64);
                self.model.fit(window, descent, progress, random, stop);
            },
        )?;
        report.held_out.add(trainer, &self.model.export(), &set.held_out)?;
        Ok(report)
    }

    fn play_and_fit(
        &mut self,
        folder: Option<&PathBuf>,
        league: &[Vec<u8>],
        on_game: &(dyn Fn() + Sync),
    ) -> Result<RoundReport> {
        let Self { trainer, recipe, descent, number, stop, .. } = *self;
        let SelfPlaySection { rounds, games, games_per_fit, .. } = recipe.self_play;
        let [rounds, games, per_fit, epochs] =
            [rounds, games, games_per_fit, recipe.fit.epochs].map(u64::from);
        let (mut report, mut teacher) = (RoundReport::default(), self.model.export());
        let [mut fitted, mut held_out] = [0; 2].map(|count| trainer.samples(count));
        for first in (number * games..(number + 1) * games).step_by(per_fit as usize) {
            let numbers = first..(first + per_fit).min((number + 1) * games);
            let mut plans = Vec::from_iter(recipe.shards(numbers.clone()));
            // As they would be read from a folder.
            plans.sort_by_key(|plan| plan.seed);
            let store = folder
                .map(|folder| ShardStore::new(trainer, &teacher, league, folder))
                .transpose()?;
            for plan in plans {
                let play = SelfPlay { plan, league, kernel: descent.kernel, stop, on_game };
                let shard = match &store {
                    Some(store) => store.get(play),
                    None => (trainer.self_play)(&teacher, play),
                };
                let Some(shard) = shard? else { return Ok(report) };
                shard.select(false, &mut fitted);
                shard.select(true, &mut held_out);
            }
            let progress = &part_of(&(0.0..1.0), numbers, rounds * games);
            for epoch in 0..epochs {
                let random = &mut epoch_random(recipe, first, epoch);
                self.model.fit(
                    &fitted,
                    descent,
                    part_of(progress, epoch..epoch + 1, epochs),
                    random,
                    stop,
                );
            }
            teacher = self.model.export();
            report.positions += fitted.count() as u64;
            report.held_out.add(trainer, &teacher, &held_out)?;
            fitted.clear();
            held_out.clear();
        }
        Ok(report)
    }
}
