//! Reviewing many games, each on one thread. Reviews are kept, so that a run resumes.

use std::path::PathBuf;

use rayon::prelude::*;
use tetrarch_core::{BinaryFormat, Error, GameRecord, Resources, Result};
use tetrarch_files as files;
use tetrarch_files::{Checksum, Replacement};

use super::{Review, ReviewSettings, mark_for};
use crate::analysis::Analysis;
use crate::entry::GameEntry;

const FORMAT: BinaryFormat = BinaryFormat { kind: "review", version: 1 };

/// Reviews games as [`Analysis::review`] does, unless that has been done before.
pub struct Reviewer<'a> {
    game: &'a GameEntry,
    settings: ReviewSettings<'a>,
    folder: Option<PathBuf>,
    /// All besides the game on which a review depends.
    conditions: String,
}

impl<'a> Reviewer<'a> {
    /// `on_progress` of the settings hears 1 for each game that is done.
    pub fn new(game: &'a GameEntry, settings: ReviewSettings<'a>) -> Result<Self> {
        let ReviewSettings { player, resources, limit, .. } = settings;
        game.analysis().ok_or_else(|| game.lacks("review"))?;
        let alone = Resources { threads: 1, book: false, ..resources };
        let engine = game.rulebook().agent(player, &alone)?.fingerprint();
        let parameters = game.rulebook().parameters(player)?;
        let values = Vec::from_iter(parameters.iter().map(|parameter| parameter.value));
        let options = player.options();
        let hash = resources.hash_megabytes;
        let conditions = format!("{} {engine} {options} {values:?} {limit:?} {hash}", game.name());
        Ok(Self { game, settings, folder: files::cache_folder("reviews"), conditions })
    }

    fn analysis(&self) -> &dyn Analysis {
        self.game.analysis().expect("it has been seen to have one")
    }

    fn path_of(&self, record: &GameRecord) -> Option<PathBuf> {
        let game = (&record.rules, record.start.as_ref()?.position(), record.move_names());
        let name = Checksum::of(format!("{} {game:?}", self.conditions).as_bytes());
        Some(self.folder.as_ref()?.join(format!("{name}.review")))
    }

    fn kept(&self, record: &GameRecord) -> Option<Review> {
        let bytes = std::fs::read(self.path_of(record)?).ok()?;
        let mut review: Review = serde_json::from_slice(FORMAT.decode(&bytes).ok()?).ok()?;
        for step in &mut review.moves {
            step.mark = mark_for(self.analysis().scale(), step.loss);
        }
        Some(review)
    }

    /// If it cannot be kept, the next run only takes longer.
    fn keep(&self, record: &GameRecord, review: &Review) -> Option<()> {
        let mut file = Replacement::new(&self.path_of(record)?).ok()?;
        file.write(&FORMAT.encode(&serde_json::to_vec(review).ok()?)).ok()?;
        file.finish_unsynced().ok()
    }

    fn review_on(&self, record: &GameRecord, threads: usize) -> Result<Option<Review>> {
        let mut review = self.kept(record);
        if review.is_none() && !self.settings.stop.is_raised() {
            let resources = Resources { threads, ..self.settings.resources };
            let settings = ReviewSettings { resources, on_progress: &|_| {}, ..self.settings };
            review = self.analysis().review(&*self.game.check(record)?.state, 0, &settings)?;
            review.as_ref().and_then(|review| self.keep(record, review));
        }
        (self.settings.on_progress)(1);
        Ok(review)
    }

    /// One game, on all threads. There is no review if it is stopped.
    pub fn review(&self, record: &GameRecord) -> Result<Option<Review>> {
        self.review_on(record, self.settings.resources.threads)
    }

    /// The reviews of all these games, or none if it is stopped.
    pub fn review_all(&self, records: &[GameRecord]) -> Result<Option<Vec<Review>>> {
        let threads = self.settings.resources.threads;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool =
            pool.map_err(|error| Error::Failure(format!("cannot start threads: {error}")))?;
        let each = (threads / records.len().max(1)).max(1);
        let review = |record| self.review_on(record, each);
        pool.install(|| records.par_iter().with_max_len(1).map(review).collect())
    }
}
