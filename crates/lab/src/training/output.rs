//! A run's weights file, and the checkpoint beside it by which the run survives a kill.

use std::path::Path;

use serde::{Deserialize, Serialize};
use tetrarch_core::{Error, Result, to_json};
use tetrarch_files::{Checksum, Claim};
use tetrarch_nn::{CheckpointHead, Model, NetworkFile, Trainer, Weights};

use super::MAX_MEGABYTES;

/// Everything that a run's result depends on, so that only the same run resumes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct RunIdentity {
    /// What the flags decide.
    pub summary: String,
    /// The checksum of the weights that it starts from.
    pub teacher: String,
    /// The rest of the recipe.
    pub settings: serde_json::Value,
}

#[derive(Serialize, Deserialize)]
struct SavedRun {
    identity: RunIdentity,
    rounds_done: u32,
    /// The checksum of the weights of the round before.
    written: Option<String>,
}

pub(super) struct RunOutput {
    pub model: Model,
    pub rounds: u32,
    pub rounds_done: u32,
    pub identity: RunIdentity,
    weights: Claim,
    /// The checksum of the weights that were written last.
    written: Option<Checksum>,
    checkpoint: Claim,
}

impl RunOutput {
    pub fn new(model: Model, rounds: u32, identity: RunIdentity, path: &Path) -> Result<Self> {
        let mut checkpoint = path.to_owned();
        checkpoint.as_mut_os_string().push(".checkpoint");
        let (weights, checkpoint) = (Claim::new(path)?, Claim::new(&checkpoint)?);
        Ok(Self { model, rounds, rounds_done: 0, identity, weights, written: None, checkpoint })
    }

    /// Resumes from the checkpoint, if there is one. `name_1` is what one of version 1 would call
    /// this run.
    pub fn start(&mut self, trainer: &Trainer, name_1: &str, overwrite: bool) -> Result<()> {
        if let Err(error) = self.resume(trainer, name_1)
            && !overwrite
        {
            return Err(Error::input(format!("{error}; --force starts afresh")));
        }
        if overwrite {
            self.weights.allow_any();
        }
        self.weights.check()?;
        self.checkpoint.allow_any();
        // Saving now finds a full disk before any time is spent. And a kill may have come between
        // the checkpoint and the weights.
        if self.rounds_done == 0 { self.save_checkpoint() } else { self.save_weights() }
    }

    pub fn end_round(&mut self) -> Result<()> {
        self.rounds_done += 1;
        // In this order, the checkpoint always knows what the output holds.
        self.save_checkpoint()?;
        self.save_weights()
    }

    fn save_weights(&mut self) -> Result<()> {
        let weights = self.model.export();
        self.weights.update(&weights)?;
        self.written = Some(Checksum::of(&weights));
        if self.rounds_done >= self.rounds {
            self.checkpoint.remove();
        }
        Ok(())
    }

    fn save_checkpoint(&mut self) -> Result<()> {
        let (identity, written) = (self.identity.clone(), self.written.map(|it| it.to_string()));
        let run = SavedRun { identity, rounds_done: self.rounds_done, written };
        self.checkpoint.write(&self.model.checkpoint(to_json(&run)))
    }

    /// After an error, the run is as it was.
    fn resume(&mut self, trainer: &Trainer, name_1: &str) -> Result<()> {
        let Some(bytes) = self.checkpoint.read(MAX_MEGABYTES)? else { return Ok(()) };
        let resumed = match CheckpointHead::read(&bytes) {
            Ok(None) => self.resume_from(trainer, &bytes),
            Ok(Some(head)) if head.run != name_1 => Err(another_run(head.run)),
            Ok(Some(head)) => self.resume_from_version_1(trainer, &bytes, head.rounds_done),
            Err(error) => Err(error),
        };
        resumed.map_err(|error| error.at(self.checkpoint.path().display()))?;
        if self.rounds_done > 0 {
            self.weights.allow(Checksum::of(&self.model.export()));
        }
        Ok(())
    }

    fn resume_from(&mut self, trainer: &Trainer, bytes: &[u8]) -> Result<()> {
        let (model, run) = Model::from_checkpoint(*trainer, bytes)?;
        let SavedRun { identity, rounds_done, written } = serde_json::from_value(run)
            .map_err(|error| Error::input(format!("damaged: {error}")))?;
        if identity != self.identity {
            let RunIdentity { summary, teacher, settings } = identity;
            let rest = if settings == self.identity.settings { "" } else { ", by another recipe" };
            return Err(another_run(&format!("{summary}, from weights {teacher}{rest}")));
        }
        (self.model, self.rounds_done) = (model, rounds_done);
        if let Some(checksum) = written.and_then(|checksum| checksum.parse().ok()) {
            self.weights.allow(checksum);
        }
        Ok(())
    }

    /// Its optimisers were others, so only its weights carry over.
    fn resume_from_version_1(
        &mut self,
        trainer: &Trainer,
        bytes: &[u8],
        rounds_done: u32,
    ) -> Result<()> {
        let weights = Weights::read(trainer.network, bytes)?;
        if let Some(output) = self.weights.read(MAX_MEGABYTES)?
            && NetworkFile::read(trainer.network, &output)
                == NetworkFile::read(trainer.network, bytes)
        {
            self.weights.allow(Checksum::of(&output));
        }
        (self.model, self.rounds_done) = (Model::new(*trainer, weights), rounds_done);
        Ok(())
    }
}

fn another_run(name: &str) -> Error {
    Error::input(format!("belongs to another run ({})", name.escape_debug()))
}
