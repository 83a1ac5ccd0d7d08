//! WTHOR: games of 68 bytes, which name their players and tournaments by place in two other files.

mod names;
mod reading;
mod writing;

pub(crate) use reading::WthorGames;
pub(crate) use writing::WthorWriter;

const HEADER_BYTES: usize = 16;
const GAME_BYTES: usize = 68;
/// The tags that hold Black's count under perfect play, and the empties from which that is.
const THEORETICAL_SCORE: &str = "TheoreticalScore";
const THEORETICAL_EMPTIES: &str = "TheoreticalEmpties";

#[derive(Debug, Clone, Copy, Default)]
struct Header {
    games: u32,
    names: u16,
    year: u16,
    size: u8,
    is_solitaire: bool,
    solved_empties: u8,
}

/// Whether a file that begins so is WTHOR. Its first byte, the century, begins no text.
pub(crate) fn begins(bytes: &[u8]) -> bool {
    let limits = [(0, 19..=21), (1, 0..=99), (2, 0..=12), (3, 0..=31), (12, 0..=10), (13, 0..=1)];
    !bytes.is_empty()
        && limits.iter().all(|(at, range)| bytes.get(*at).is_none_or(|byte| range.contains(byte)))
}

impl Header {
    fn read(bytes: &[u8]) -> Option<Self> {
        let bytes: &[u8; HEADER_BYTES] = bytes.first_chunk().filter(|_| begins(bytes))?;
        Some(Self {
            games: u32::from_le_bytes([bytes[4], bytes[5], bytes[6], bytes[7]]),
            names: u16::from_le_bytes([bytes[8], bytes[9]]),
            year: u16::from_le_bytes([bytes[10], bytes[11]]),
            size: bytes[12],
            is_solitaire: bytes[13] == 1,
            solved_empties: bytes[14],
        })
    }

    /// Dated today.
    fn bytes(self) -> Vec<u8> {
        let today = jiff::Timestamp::now().to_string();
        let date = [0, 2, 5, 8].map(|at| today[at..at + 2].parse().unwrap_or(0));
        let rest = [self.size, self.is_solitaire.into(), self.solved_empties, 0];
        [
            &date[..],
            &self.games.to_le_bytes(),
            &self.names.to_le_bytes(),
            &self.year.to_le_bytes(),
            &rest,
        ]
        .concat()
    }
}
