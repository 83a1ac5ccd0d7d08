//! Making a data set: a folder of shards, each of which is played only once.

use std::fs;
use std::path::{Path, PathBuf};

use tetrarch_core::cpu::InstructionSet;
use tetrarch_core::{Error, Result, StopSignal};
use tetrarch_files::{Checksum, Claim};
use tetrarch_nn::{SelfPlay, Shard, ShardPlan, Trainer};

use super::recipe::Recipe;
use super::shard::{self, MAX_SHARD_MEGABYTES, ShardFile, ShardOrigin};

enum Stored {
    Whole(Shard),
    /// The checksum of a file with too few games, if there is one.
    Replaceable(Option<Checksum>),
}

/// A teacher, and the folder that its shards go to.
pub(super) struct ShardStore<'a> {
    pub trainer: &'a Trainer,
    pub teacher: &'a [u8],
    pub league: &'a [Vec<u8>],
    teacher_checksum: String,
    league_checksums: Vec<String>,
    folder: &'a Path,
}

impl<'a> ShardStore<'a> {
    pub fn new(
        trainer: &'a Trainer,
        teacher: &'a [u8],
        league: &'a [Vec<u8>],
        folder: &'a Path,
    ) -> Result<Self> {
        let refusal = |error| Error::input(format!("cannot be made a folder: {error}"));
        fs::create_dir_all(folder).map_err(|error| refusal(error).at(folder.display()))?;
        let teacher_checksum = Checksum::of(teacher).to_string();
        let league_checksums = super::checksums(league);
        Ok(Self { trainer, teacher, league, teacher_checksum, league_checksums, folder })
    }

    pub fn origin(&self, plan: ShardPlan) -> ShardOrigin {
        ShardOrigin::new(
            self.trainer,
            self.teacher_checksum.clone(),
            self.league_checksums.clone(),
            plan,
        )
    }

    pub fn path(&self, plan: ShardPlan) -> PathBuf {
        self.folder.join(self.origin(plan).file_name())
    }

    /// What a shard's file holds. One with only the first of those games may be replaced, and any
    /// other is refused. It takes no lock, so that many runs can read one data set.
    fn find(&self, plan: ShardPlan) -> Result<Stored> {
        if !self.path(plan).exists() {
            return Ok(Stored::Replaceable(None));
        }
        let bytes = tetrarch_files::read(&self.path(plan), MAX_SHARD_MEGABYTES)?;
        let refuse = |cause: &dyn std::fmt::Display| {
            Error::input(format!("{cause}; remove it, or choose another folder or seed"))
                .at(self.path(plan).display())
        };
        let file = ShardFile::open(self.trainer, &bytes).map_err(|error| refuse(&error))?;
        let found = file.origin.clone();
        let games = found.as_ref().map_or(0, |found| found.plan.games);
        if found != Some(self.origin(ShardPlan { games, ..plan })) {
            return Err(refuse(&"was played by other weights, or at another depth"));
        }
        if games < plan.games {
            return Ok(Stored::Replaceable(Some(Checksum::of(&bytes))));
        }
        let mut shard = file.read(self.trainer).map_err(|error| refuse(&error))?;
        shard.truncate(plan.games);
        Ok(Stored::Whole(shard))
    }

    fn claim(&self, plan: ShardPlan, replaced: Option<Checksum>) -> Result<Claim> {
        let mut claim = Claim::in_place(&self.path(plan))?;
        replaced.into_iter().for_each(|checksum| claim.allow(checksum));
        Ok(claim)
    }

    pub fn has(&self, plan: ShardPlan) -> Result<bool> {
        Ok(matches!(self.find(plan)?, Stored::Whole(_)))
    }

    /// Stores the file of a shard that was played elsewhere.
    pub fn store(&self, plan: ShardPlan, bytes: &[u8]) -> Result<()> {
        match self.find(plan)? {
            Stored::Whole(_) => Ok(()),
            Stored::Replaceable(replaced) => self.claim(plan, replaced)?.write(bytes),
        }
    }

    /// Reads a shard, or plays and stores it. `None` if it was stopped.
    pub fn get(&self, play: SelfPlay) -> Result<Option<Shard>> {
        let claim = match self.find(play.plan)? {
            Stored::Whole(shard) => {
                (0..play.plan.games).for_each(|_| (play.on_game)());
                return Ok(Some(shard));
            }
            Stored::Replaceable(replaced) => self.claim(play.plan, replaced)?,
        };
        let Some(shard) = (self.trainer.self_play)(self.teacher, play)? else { return Ok(None) };
        claim.write(&shard::encode(self.trainer, &self.origin(play.plan), &shard)?)?;
        Ok(Some(shard))
    }
}

/// A shard that is in its folder.
#[derive(Debug, Clone)]
pub struct ShardReport {
    /// Its file.
    pub path: PathBuf,
    /// How many games it was asked to have.
    pub games: u32,
    /// Whether it was played now, and not found there.
    pub is_new: bool,
}

/// A data set to make: the games of the first round of a recipe, all played by its teacher.
pub struct DataSetPlan<'a> {
    /// Names the teacher, the seed, the depth and the number of games.
    pub recipe: &'a Recipe,
    /// Where the shards go.
    pub folder: &'a Path,
    /// Threads here, or the workers of a local cluster.
    pub threads: usize,
    /// The address of a Dask scheduler, or `local`.
    pub cluster: Option<&'a str>,
    /// The instruction set to compute with.
    pub kernel: InstructionSet,
}

impl DataSetPlan<'_> {
    /// Plays the shards that are missing, until all are there or `stop` is raised.
    pub fn make(
        &self,
        trainer: &Trainer,
        stop: &StopSignal,
        on_shard: &mut dyn FnMut(ShardReport) -> Result<()>,
    ) -> Result<()> {
        let Self { recipe, folder, threads, cluster, kernel } = *self;
        let teacher = recipe.teacher_weights(trainer)?.export();
        let league = &recipe.league(trainer)?;
        let store = ShardStore::new(trainer, &teacher, league, folder)?;
        let mut report = |plan: ShardPlan, is_new| {
            on_shard(ShardReport { path: store.path(plan), games: plan.games, is_new })
        };
        let mut missing = Vec::new();
        for plan in recipe.shards(0..recipe.self_play.games.into()) {
            if store.has(plan)? { report(plan, false)? } else { missing.push(plan) }
        }
        if let Some(address) = cluster {
            let on_stored = &mut |plan| report(plan, true);
            return super::cluster::play_shards(
                address, threads, &store, &missing, stop, on_stored,
            );
        }
        let pool = crate::pool(threads)?;
        for plan in missing {
            let play = SelfPlay { plan, league, kernel, stop, on_game: &|| {} };
            if pool.install(|| store.get(play))?.is_none() {
                break;
            }
            report(plan, true)?;
        }
        Ok(())
    }
}
