//! A shard as a file: NumPy's `.npz`, which is a zip archive with an array for each column.

use std::io::{self, Cursor, Read, Write};

use npyz::{AutoSerialize, NpyHeader, Order, WriteOptions, WriterBuilder};
use serde::{Deserialize, Serialize};
use tetrarch_core::{Error, Result, quoted};
use tetrarch_nn::{Column, Number, Shard, ShardPlan, Trainer};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

/// Of a file, and of its samples in memory.
pub(super) const MAX_SHARD_MEGABYTES: u64 = 2048;
const VERSION: u32 = 1;
const ORIGIN: &str = "shard.json";
const MAX_HEADER_BYTES: u64 = 1 << 16;

/// How a shard was made. One that was made elsewhere need not say.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct ShardOrigin {
    version: u32,
    pub game: String,
    /// The checksum of its weights file.
    teacher: String,
    /// Those of its league.
    #[serde(default)]
    league: Vec<String>,
    #[serde(flatten)]
    pub plan: ShardPlan,
}

impl ShardOrigin {
    pub fn new(trainer: &Trainer, teacher: String, league: Vec<String>, plan: ShardPlan) -> Self {
        Self { version: VERSION, game: trainer.network.game.into(), teacher, league, plan }
    }

    pub fn file_name(&self) -> String {
        format!("{:016x}.npz", self.plan.seed)
    }
}

fn npy<T: AutoSerialize>(shape: &[u64], values: Vec<T>) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut writer =
        WriteOptions::new().default_dtype().shape(shape).writer(&mut bytes).begin_nd()?;
    writer.extend(values)?;
    writer.finish().map(|()| bytes)
}

fn shape_of(count: usize, each: &[usize]) -> Vec<u64> {
    [count].iter().chain(each).map(|&length| length as u64).collect()
}

/// Each column with the place of its bytes in a sample.
fn placed(trainer: &Trainer) -> impl Iterator<Item = (&'static Column, std::ops::Range<usize>)> {
    trainer.columns.iter().scan(0, |end, column| {
        *end += column.bytes();
        Some((column, *end - column.bytes()..*end))
    })
}

fn write(trainer: &Trainer, origin: &ShardOrigin, shard: &Shard) -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, bytes: Vec<u8>| {
        // With no date, equal shards are equal files.
        let options = SimpleFileOptions::DEFAULT.compression_level(Some(2));
        zip.start_file(name, options.compression_method(zip::CompressionMethod::Deflated))?;
        zip.write_all(&bytes)
    };
    let count = shard.samples.count();
    add(ORIGIN, serde_json::to_vec(origin)?)?;
    add("game.npy", npy(&[count as u64], shard.games.clone())?)?;
    add("held_out.npy", npy(&[count as u64], shard.held_out.clone())?)?;
    for (column, place) in placed(trainer) {
        let mut bytes = Vec::new();
        shard.samples.rows().for_each(|row| bytes.extend_from_slice(&row[place.clone()]));
        let shape = &shape_of(count, column.shape);
        let array = match column.number {
            Number::U8 => npy(shape, bytes),
            Number::U16 => npy::<u16>(shape, bytemuck::pod_collect_to_vec(&bytes)),
            Number::U64 => npy::<u64>(shape, bytemuck::pod_collect_to_vec(&bytes)),
            Number::F32 => npy::<f32>(shape, bytemuck::pod_collect_to_vec(&bytes)),
        };
        add(&format!("{}.npy", column.name), array?)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// The contents of a shard's file.
pub(super) fn encode(trainer: &Trainer, origin: &ShardOrigin, shard: &Shard) -> Result<Vec<u8>> {
    check_size(shard.samples.bytes() as u64)
        .map_err(|error| error.at("self_play.games_per_shard"))?;
    write(trainer, origin, shard).map_err(|error| Error::Failure(error.to_string()))
}

fn check_size(bytes: u64) -> Result<()> {
    if bytes > MAX_SHARD_MEGABYTES << 20 {
        return Err(Error::input(format!(
            "a shard's samples may take at most {MAX_SHARD_MEGABYTES} MB"
        )));
    }
    Ok(())
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::input(format!("not a whole shard: {cause}"))
}

/// A shard's file, whose arrays have not been read yet.
pub(super) struct ShardFile<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    pub origin: Option<ShardOrigin>,
}

impl<'a> ShardFile<'a> {
    pub fn open(trainer: &Trainer, bytes: &'a [u8]) -> Result<Self> {
        let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        let mut origin = None::<ShardOrigin>;
        if archive.index_for_name(ORIGIN).is_some() {
            let json = archive.by_name(ORIGIN).map_err(damaged)?.take(MAX_HEADER_BYTES);
            let json: serde_json::Value = serde_json::from_reader(json).map_err(damaged)?;
            if json["version"] != VERSION {
                let found = &json["version"];
                return Err(Error::input(format!(
                    "shard of version {found}, but this build reads version {VERSION}"
                )));
            }
            origin = Some(serde_json::from_value(json).map_err(damaged)?);
        }
        match origin.as_ref().filter(|origin| origin.game != trainer.network.game) {
            Some(other) => Err(Error::input(format!(
                "a shard of {}, and not of {}",
                quoted(&other.game),
                trainer.network.game
            ))),
            None => Ok(Self { archive, origin }),
        }
    }

    /// The numbers of an array, which must have that type, and that shape for each sample.
    fn array(
        &mut self,
        name: &str,
        dtype: &str,
        each: &[usize],
        count: Option<usize>,
    ) -> Result<Vec<u8>> {
        let lacks = |_| Error::input(format!("it lacks the array {name}"));
        let mut entry = self.archive.by_name(&format!("{name}.npy")).map_err(lacks)?;
        let header =
            NpyHeader::from_reader((&mut entry).take(MAX_HEADER_BYTES)).map_err(damaged)?;
        let count = count.unwrap_or(header.shape().first().map_or(0, |&it| it as usize));
        let (found, shape) = (header.dtype().descr(), shape_of(count, each));
        if found != format!("'{dtype}'") || header.shape() != shape || header.order() != Order::C {
            let found =
                format!("{found} of shape {:?} in {:?} order", header.shape(), header.order());
            return Err(Error::input(format!(
                "{name} is {found}, and not '{dtype}' of shape {shape:?} in C order"
            )));
        }
        let width = u64::from(dtype.as_bytes()[2] - b'0');
        let length = shape.into_iter().fold(width, u64::saturating_mul);
        check_size(length)?;
        let mut bytes = Vec::new();
        // Only reading past the end checks the archive's checksum.
        entry.take(length + 1).read_to_end(&mut bytes).map_err(damaged)?;
        if bytes.len() as u64 != length {
            return Err(damaged(format!("{name} has the wrong length")));
        }
        Ok(bytes)
    }

    pub fn read(mut self, trainer: &Trainer) -> Result<Shard> {
        let games: Vec<u32> =
            bytemuck::pod_collect_to_vec(&self.array("game", "<u4", &[], None)?);
        let count = Some(games.len());
        let held_out =
            self.array("held_out", "|b1", &[], count)?.iter().map(|&it| it != 0).collect();
        check_size(games.len() as u64 * trainer.samples(1).bytes() as u64)?;
        let mut samples = trainer.samples(games.len());
        for (column, place) in placed(trainer) {
            let dtype = match column.number {
                Number::U8 => "|u1",
                Number::U16 => "<u2",
                Number::U64 => "<u8",
                Number::F32 => "<f4",
            };
            let bytes = self.array(column.name, dtype, column.shape, count)?;
            for (row, field) in samples.rows_mut().zip(bytes.chunks(column.bytes())) {
                row[place.clone()].copy_from_slice(field);
            }
        }
        match (trainer.first_invalid)(&samples) {
            Some(at) => Err(Error::input(format!(
                "sample {at} is no position, or its label is out of range"
            ))),
            None => Ok(Shard { samples, games, held_out }),
        }
    }
}
