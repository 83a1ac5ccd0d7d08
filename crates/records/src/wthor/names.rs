//! The files of players' and tournaments' names.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use encoding_rs::mem::decode_latin1;
use tetrarch_core::{Error, Result};
use tetrarch_files as files;

use super::{HEADER_BYTES, Header};
use crate::draft::known;
use crate::losses::Losses;

#[derive(Debug, Clone, Copy)]
pub(super) struct NameKind {
    pub extension: &'static str,
    width: usize,
}

pub(super) const PLAYERS: NameKind = NameKind { extension: "jou", width: 20 };
pub(super) const TOURNAMENTS: NameKind = NameKind { extension: "trn", width: 26 };
const UNKNOWN: &[u8] = b"???";

impl NameKind {
    /// The file beside `games` that has its name, or else the federation's, in any letter case.
    fn find(self, games: &Path) -> Option<PathBuf> {
        let folder = Path::new(".").join(games.parent()?);
        let own = games.with_extension(self.extension);
        let entries: Vec<_> =
            folder.read_dir().ok()?.flatten().map(|entry| entry.file_name()).collect();
        let wanted = [
            own.file_name()?.to_owned(),
            format!("wthor.{}", self.extension).into(),
            format!("wth.{}", self.extension).into(),
        ];
        let found =
            wanted.iter().find_map(|name| entries.iter().find(|it| it.eq_ignore_ascii_case(name)));
        Some(games.with_file_name(found?))
    }

    /// The names that belong to a file of games, from the files given with it or from its folder.
    pub fn read(self, games: Option<&Path>, beside: &[(String, Vec<u8>)]) -> Result<Vec<String>> {
        let missing = || {
            Error::input(format!(
                "no WTHOR.{0} or WTH.{0} is with it",
                self.extension.to_uppercase()
            ))
        };
        let is_own = |name: &str| {
            Path::new(name).extension().is_some_and(|it| it.eq_ignore_ascii_case(self.extension))
        };
        let (path, bytes) = match beside.iter().find(|(name, _)| is_own(name)) {
            Some((name, bytes)) => (PathBuf::from(name), bytes.clone()),
            None => {
                let path = games.and_then(|games| self.find(games)).ok_or_else(missing)?;
                let bytes = files::read(&path, 2)?;
                (path, bytes)
            }
        };
        let refuse = |cause| Error::input(cause).at(path.display());
        let header = Header::read(&bytes).ok_or_else(|| refuse("is no WTHOR file of names"))?;
        let records = bytes[HEADER_BYTES..].get(..usize::from(header.names) * self.width);
        let name = |record: &[u8]| {
            known(&decode_latin1(record.split(|&byte| byte == 0).next().unwrap_or_default()))
        };
        Ok(records.ok_or_else(|| refuse("is truncated"))?.chunks(self.width).map(name).collect())
    }
}

/// A file of names, as it grows.
pub(super) struct NameTable {
    pub kind: NameKind,
    places: HashMap<Vec<u8>, u16>,
    records: Vec<u8>,
}

impl NameTable {
    pub fn new(kind: NameKind) -> Self {
        let mut register = Self { kind, places: HashMap::new(), records: Vec::new() };
        register.add(UNKNOWN.to_vec());
        register
    }

    fn add(&mut self, name: Vec<u8>) -> Option<u16> {
        if let Some(&place) = self.places.get(&name) {
            return Some(place);
        }
        let place = u16::try_from(self.places.len() + 1).ok()? - 1;
        self.records.extend(name.iter().copied().chain(std::iter::repeat(0)).take(self.kind.width));
        self.places.insert(name, place);
        Some(place)
    }

    pub fn place(&mut self, name: &str, losses: &mut Losses) -> u16 {
        let letters = name.chars().map(|letter| u8::try_from(letter).unwrap_or(b'?'));
        let bytes: Vec<_> = letters.take(self.kind.width - 1).collect();
        losses.when(decode_latin1(&bytes) != name, "names that are long or not Latin-1");
        let place = if bytes.is_empty() { Some(0) } else { self.add(bytes) };
        losses.when(place.is_none(), "more than 65,535 names");
        place.unwrap_or(0)
    }

    pub fn file(&self) -> Vec<u8> {
        [
            Header { names: self.places.len() as u16, ..Header::default() }.bytes(),
            self.records.clone(),
        ]
        .concat()
    }
}
