//! The file that holds an index: blocks, and then a directory of them.
//!
//! A segment holds some thousand games. Its postings, one for each position of each game, lie in
//! buckets by their key. Each block has its own checksum, so a lookup reads and checks only a few.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Read, Seek, SeekFrom, Write};

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};
use tetrarch_core::{BinaryFormat, GameRecord, Side};

use crate::filter::normal_form;

const FORMAT: BinaryFormat = BinaryFormat { kind: "game index", version: 1 };
/// So that a segment's games and texts can be numbered in 16 bits.
const SEGMENT_GAMES: usize = 8192;
const SEGMENT_POSTINGS: usize = 1 << 20;
const BUCKET_BITS: u32 = 9;
const MAX_TEXT_CHARS: usize = 200;

/// A position that a game reached.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Posting {
    /// The low 48 bits of its key. The bucket stands for more.
    key: [u16; 3],
    /// The hash of the next move's name, which tells the usual one of some mirror images.
    pub spelling: u16,
    /// The low 32 bits of the next position's key, unless the game ended here.
    pub next: u32,
    pub game: u16,
    pub ply: u16,
}

/// A game. Its names and texts are places in its segment's tables.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct GameRow {
    pub id: u32,
    /// The place of its file among those of the index.
    pub source: u32,
    pub plies: u16,
    pub players: [u16; 2],
    pub event: u16,
    pub date: u16,
    pub result: u16,
    pub opening: u16,
    /// The winner's index, or one of the two values below.
    pub outcome: u16,
}

pub(super) const DRAW: u16 = 2;
const NO_RESULT: u16 = 3;

#[derive(Debug, Clone, Copy, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
struct Block {
    offset: u64,
    length: u32,
    checksum: u32,
}

#[derive(Serialize, Deserialize)]
struct SegmentBlocks {
    games: u64,
    rows: Block,
    players: Block,
    events: Block,
    texts: Block,
    /// A block for each bucket.
    buckets: Block,
}

/// What an index was made from, and where its parts lie.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Directory {
    /// The file or folder that it belongs to.
    pub owner: String,
    /// It is up to date while these are the same.
    pub stamps: Vec<String>,
    /// The first errors, each with the place of its file.
    pub errors: Vec<(usize, String)>,
    pub error_count: u64,
    /// The same for what else the readers said.
    pub notes: Vec<(usize, String)>,
    segments: Vec<SegmentBlocks>,
}

/// What a lookup needs of a segment. A table has a line for each text, and two for each name: its
/// normal form, and itself.
pub(super) struct Segment {
    pub rows: Vec<GameRow>,
    pub players: String,
    pub events: String,
    pub texts: String,
    pub postings: Vec<Posting>,
}

pub(super) fn spelling(name: &str) -> u16 {
    name.bytes().fold(0, |hash: u16, byte| hash.wrapping_mul(251).wrapping_add(byte.into()))
}

fn split_key(key: u64) -> (usize, [u16; 3]) {
    ((key >> (64 - BUCKET_BITS)) as usize, [0, 16, 32].map(|shift| (key >> shift) as u16))
}

fn damaged() -> io::Error {
    ErrorKind::InvalidData.into()
}

#[derive(Default)]
struct TextTable {
    places: HashMap<String, u16>,
    lines: String,
}

impl TextTable {
    fn place(&mut self, text: &str, is_name: bool) -> u16 {
        if let Some(&place) = self.places.get(text) {
            return place;
        } else if is_name {
            self.lines.extend([&normal_form(text), "\n"]);
        }
        let shown = text.chars().map(|letter| if letter.is_control() { ' ' } else { letter });
        self.lines.extend(shown.take(MAX_TEXT_CHARS).chain(['\n']));
        let place = self.places.len() as u16;
        self.places.insert(text.to_owned(), place);
        place
    }
}

#[derive(Default)]
struct OpenSegment {
    rows: Vec<GameRow>,
    players: TextTable,
    events: TextTable,
    texts: TextTable,
    buckets: Vec<Vec<Posting>>,
    postings: usize,
}

pub(super) struct IndexWriter<'a> {
    pub directory: Directory,
    file: BufWriter<&'a File>,
    written: u64,
    segment: OpenSegment,
}

impl<'a> IndexWriter<'a> {
    pub fn new(file: &'a File, owner: String, stamps: Vec<String>) -> Self {
        let directory = Directory { owner, stamps, ..Directory::default() };
        Self { directory, file: BufWriter::new(file), written: 0, segment: OpenSegment::default() }
    }

    /// `keys` are those of the game's start, and of the position after each move.
    pub fn add(
        &mut self,
        source: usize,
        record: &GameRecord,
        result: &str,
        keys: &[u64],
    ) -> io::Result<()> {
        let OpenSegment { rows, players, events, texts, buckets, postings } = &mut self.segment;
        buckets.resize_with(1 << BUCKET_BITS, Vec::new);
        let game = rows.len() as u16;
        let plies = u16::try_from(record.moves.len()).unwrap_or(u16::MAX);
        for (ply, &key) in (0..=plies).zip(keys) {
            let (bucket, key) = split_key(key);
            let bucket = &mut buckets[bucket];
            // A game that comes back to a position counts once, with its first move there.
            if !bucket.iter().rev().take_while(|it| it.game == game).any(|it| it.key == key) {
                let next = keys.get(usize::from(ply) + 1).map_or(0, |&next| next as u32);
                let played = record.moves.get(usize::from(ply));
                let spelling = played.map_or(0, |played| spelling(&played.name));
                bucket.push(Posting { key, spelling, next, game, ply });
            }
        }
        *postings += keys.len();
        let details = &record.details;
        rows.push(GameRow {
            id: record.id as u32,
            source: source as u32,
            plies,
            players: Side::BOTH.map(|side| players.place(&details.players[side], true)),
            event: events.place(&details.event, true),
            date: texts.place(&details.date, false),
            result: texts.place(result, false),
            opening: texts.place(record.opening.unwrap_or_default(), false),
            outcome: match record.result.winner {
                Some(winner) => winner.index() as u16,
                None if record.result.is_finished() && !record.result.is_void() => DRAW,
                None => NO_RESULT,
            },
        });
        if rows.len() == SEGMENT_GAMES || *postings >= SEGMENT_POSTINGS {
            self.end_segment()?;
        }
        Ok(())
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<Block> {
        let checksum = crc32fast::hash(bytes);
        let block = Block { offset: self.written, length: bytes.len() as u32, checksum };
        self.written += bytes.len() as u64;
        self.file.write_all(bytes).map(|()| block)
    }

    fn end_segment(&mut self) -> io::Result<()> {
        let segment = std::mem::take(&mut self.segment);
        let buckets = segment.buckets.iter().map(|it| self.write(bytemuck::cast_slice(it)));
        let buckets = buckets.collect::<io::Result<Vec<_>>>()?;
        let blocks = SegmentBlocks {
            games: segment.rows.len() as u64,
            rows: self.write(bytemuck::cast_slice(&segment.rows))?,
            players: self.write(segment.players.lines.as_bytes())?,
            events: self.write(segment.events.lines.as_bytes())?,
            texts: self.write(segment.texts.lines.as_bytes())?,
            buckets: self.write(bytemuck::cast_slice(&buckets))?,
        };
        self.directory.segments.push(blocks);
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        if !self.segment.rows.is_empty() {
            self.end_segment()?;
        }
        let directory = FORMAT.encode(&serde_json::to_vec(&self.directory)?);
        let block = self.write(&directory)?;
        self.file.write_all(bytemuck::bytes_of(&block))?;
        self.file.flush()
    }
}

/// An error in reading one means that it is damaged.
pub(super) struct IndexReader {
    pub directory: Directory,
    file: File,
    length: u64,
}

impl IndexReader {
    pub fn new(mut file: File) -> io::Result<Self> {
        let mut block = Block::zeroed();
        let length = file.seek(SeekFrom::End(-(size_of::<Block>() as i64)))?;
        file.read_exact(bytemuck::bytes_of_mut(&mut block))?;
        let mut reader = Self { directory: Directory::default(), file, length };
        let bytes = reader.read(block)?;
        reader.directory = serde_json::from_slice(FORMAT.decode(&bytes).map_err(|_| damaged())?)?;
        Ok(reader)
    }

    fn read<T: Pod>(&self, block: Block) -> io::Result<Vec<T>> {
        if block.offset.saturating_add(block.length.into()) > self.length {
            return Err(damaged());
        }
        let mut values = bytemuck::zeroed_vec(block.length as usize / size_of::<T>());
        let bytes = bytemuck::cast_slice_mut(&mut values);
        (&self.file).seek(SeekFrom::Start(block.offset))?;
        (&self.file).read_exact(bytes)?;
        if crc32fast::hash(bytes) == block.checksum { Ok(values) } else { Err(damaged()) }
    }

    fn text(&self, block: Block) -> io::Result<String> {
        String::from_utf8(self.read(block)?).map_err(|_| damaged())
    }

    pub fn games(&self) -> u64 {
        self.directory.segments.iter().map(|segment| segment.games).sum()
    }

    /// Its segments, with the postings of `key`, or else one for the start of each game.
    /// Those with no posting are left out, unless their names are needed.
    pub fn look_up(&self, key: Option<u64>, needs_names: bool) -> io::Result<Vec<Segment>> {
        let mut segments = Vec::new();
        for blocks in &self.directory.segments {
            let postings = if let Some((bucket, key)) = key.map(split_key) {
                let bucket = *self.read(blocks.buckets)?.get(bucket).ok_or_else(damaged)?;
                let mut postings: Vec<Posting> = self.read(bucket)?;
                postings.retain(|posting| posting.key == key);
                postings
            } else {
                (0..blocks.games as u16).map(|game| Posting { game, ..Posting::zeroed() }).collect()
            };
            if needs_names || !postings.is_empty() {
                segments.push(Segment {
                    rows: if postings.is_empty() { Vec::new() } else { self.read(blocks.rows)? },
                    players: self.text(blocks.players)?,
                    events: self.text(blocks.events)?,
                    texts: self.text(blocks.texts)?,
                    postings,
                });
            }
        }
        Ok(segments)
    }
}
