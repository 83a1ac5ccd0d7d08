//! Reading a data set for fitting, in windows that fit in memory.

use std::path::{Path, PathBuf};

use rand::seq::SliceRandom;
use tetrarch_core::{Error, Random, Result, StopSignal};
use tetrarch_files::{self as files, Checksum};
use tetrarch_nn::{Samples, Shard, Trainer};

use super::shard::{MAX_SHARD_MEGABYTES, ShardFile};

/// Samples are shuffled within a window of about this size.
const WINDOW_BYTES: usize = 1 << 30;
const MAX_HELD_OUT_BYTES: usize = WINDOW_BYTES / 16;

pub(super) struct DataSet {
    shards: Vec<(PathBuf, Checksum)>,
    /// The samples to fit to, if all fit in one window.
    whole: Option<Samples>,
    pub held_out: Samples,
    /// How many samples there are to fit to.
    pub count: usize,
}

/// The shards of a folder in the order of their names, or a single one.
fn list(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let refuse = |cause: String| Error::input(cause).at(path.display());
    let entries = path.read_dir().and_then(|entries| entries.collect::<Result<Vec<_>, _>>());
    let mut paths: Vec<_> =
        (entries.map_err(|error| refuse(format!("cannot be read: {error}")))?.iter())
            .filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
            .map(|entry| entry.path())
            .filter(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("npz")))
            .collect();
    paths.sort();
    if paths.is_empty() {
        Err(refuse("holds no shard (.npz); selfplay makes them".into()))
    } else {
        Ok(paths)
    }
}

fn read(trainer: &Trainer, path: &Path) -> Result<(Shard, Checksum)> {
    let bytes = files::read(path, MAX_SHARD_MEGABYTES)?;
    let shard = ShardFile::open(trainer, &bytes).and_then(|file| file.read(trainer));
    Ok((shard.map_err(|error| error.at(path.display()))?, Checksum::of(&bytes)))
}

impl DataSet {
    /// Reads and checks every shard. Copies of one count once.
    pub fn open(trainer: &Trainer, paths: &[PathBuf]) -> Result<Self> {
        let (whole, held_out) = (Some(trainer.samples(0)), trainer.samples(0));
        let mut set = Self { shards: Vec::new(), whole, held_out, count: 0 };
        for path in paths.iter().map(|path| list(path)).collect::<Result<Vec<_>>>()?.concat() {
            let (shard, checksum) = read(trainer, &path)?;
            if set.shards.iter().any(|(_, known)| *known == checksum) {
                continue;
            }
            set.shards.push((path, checksum));
            set.count += shard.held_out.iter().filter(|&&is_held_out| !is_held_out).count();
            if set.held_out.bytes() < MAX_HELD_OUT_BYTES {
                shard.select(true, &mut set.held_out);
            }
            set.whole.take_if(|whole| whole.bytes() >= WINDOW_BYTES);
            set.whole.iter_mut().for_each(|whole| shard.select(false, whole));
        }
        if set.count == 0 {
            return Err(Error::input("the data set has no sample that is not held out"));
        }
        Ok(set)
    }

    pub fn checksum(&self) -> Checksum {
        let all: String = self.shards.iter().map(|(_, checksum)| checksum.to_string()).collect();
        Checksum::of(all.as_bytes())
    }

    /// Calls `visit` with each window of one epoch, until `stop` is raised.
    pub fn for_each_window(
        &self,
        trainer: &Trainer,
        random: &mut Random,
        stop: &StopSignal,
        mut visit: impl FnMut(&Samples, &mut Random),
    ) -> Result<()> {
        if let Some(whole) = &self.whole {
            visit(whole, random);
            return Ok(());
        }
        let mut order = Vec::from_iter(&self.shards);
        order.shuffle(random);
        let mut window = trainer.samples(0);
        while let Some((path, checksum)) = order.pop().filter(|_| !stop.is_raised()) {
            let (shard, found) = read(trainer, path)?;
            if found != *checksum {
                return Err(Error::input("has changed during the run").at(path.display()));
            }
            shard.select(false, &mut window);
            if window.bytes() >= WINDOW_BYTES || order.is_empty() {
                visit(&window, random);
                window.clear();
            }
        }
        Ok(())
    }
}
