//! The winning moves of the 6x6 proof, as a book.
//!
//! A certificate can only be read from its start, which takes seconds. So its moves are kept beside
//! it as a sorted table, without those of short wins, which the search finds at once.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use tetrarch_core::{
    BinaryFormat, Bitboard, Certainty, Choice, Error, Limit, Options, Request, Resources, Result,
    Score, StopSignal, parse_book_switch,
};

use crate::draws::DrawDetector;
use crate::rules::Blocked;
use crate::square::BoardSize;
use crate::{LoaMove, LoaPosition, verify};

const FORMAT: BinaryFormat = BinaryFormat { kind: "loa book", version: 1 };
const SIZE: BoardSize = BoardSize::Six;
/// A shorter win is left to the search.
const LEAST_PLIES: u8 = 13;
const KEY_BYTES: usize = 9;

/// The canonical pieces, the mover's first, in 36 bits each.
type BookKey = [u8; KEY_BYTES];
/// A key, the squares of its move in that orientation, and the plies of its win.
type BookEntry = [u8; KEY_BYTES + 3];

static ENTRIES: LazyLock<&[BookEntry]> = LazyLock::new(|| {
    let bytes = include_bytes!("../../proofs/6x6.book");
    FORMAT.decode(bytes).expect("the built-in book is whole").as_chunks().0
});

/// The key of a position, and what turns its squares into those of the key's orientation.
fn orient(pieces: [Bitboard; 2]) -> (BookKey, impl Fn(usize) -> u8) {
    let canonical = SIZE.canonical(pieces);
    let is_canonical =
        |&symmetry: &u8| pieces.map(|it| SIZE.transformed(it, symmetry)) == canonical;
    let symmetry = (0..8).find(is_canonical).expect("one orientation is the canonical one");
    let ranks =
        canonical.into_iter().flat_map(|squares| squares.0.to_le_bytes().into_iter().take(6));
    let packed = ranks.fold(0, |bits: u128, rank| bits << 6 | u128::from(rank));
    let key = *packed.to_be_bytes().last_chunk().expect("72 bits fit");
    (key, move |square| SIZE.transformed(Bitboard::from_square(square), symmetry).lsb() as u8)
}

/// The book of a certificate for the 6x6 board under `olympiad` rules, as a file.
pub fn book_of_certificate(certificate: &[u8]) -> Result<Vec<u8>> {
    let mut shortest = BTreeMap::new();
    let mut on_move = |pieces: [u64; 2], squares: [u8; 2], plies: u32| {
        // Nothing is kept of another board, whose certificate is refused below.
        if pieces.iter().all(|&it| (Bitboard(it) & !SIZE.squares()).is_empty()) {
            let (key, turned) = orient(pieces.map(Bitboard));
            let found = (plies as u8, squares.map(|square| turned(square.into())));
            let entry = shortest.entry(key).or_insert(found);
            *entry = found.min(*entry);
        }
    };
    let verified = verify::walk(certificate, &StopSignal::default(), &|_| {}, &mut on_move)?;
    if !verified.is_some_and(|it| it.rules == "olympiad" && it.position.matches('/').count() == 5) {
        return Err(Error::input("a book needs a proof on the 6x6 board, under olympiad rules"));
    }
    let long = shortest.into_iter().filter(|&(_, (plies, _))| plies >= LEAST_PLIES);
    let bytes =
        long.flat_map(|(key, (plies, [from, to]))| key.into_iter().chain([from, to, plies]));
    Ok(FORMAT.encode(&bytes.collect::<Vec<_>>()))
}

/// A player's use of the book.
#[derive(Clone, Copy)]
pub(super) struct ProofBook {
    is_asked_for: bool,
}

impl ProofBook {
    /// Takes out the option `book`. `is_weakened` is whether the player should make mistakes.
    pub fn new(
        options: &mut Options,
        resources: &Resources,
        is_weakened: bool,
    ) -> Result<Option<Self>> {
        let chosen = options.parsed("book", |word| {
            parse_book_switch(word).ok_or_else(|| Error::input("expected on or off"))
        })?;
        let is_used = chosen.unwrap_or(resources.book && !is_weakened);
        Ok(is_used.then_some(Self { is_asked_for: chosen.is_some() }))
    }

    /// The proof's move, if it has one. Whoever sets a depth or nodes wants a search.
    pub fn choose(
        self,
        position: &LoaPosition,
        request: &Request<LoaMove>,
    ) -> Option<Choice<LoaMove>> {
        let is_timed = matches!(request.limit, Limit::Time(_) | Limit::Clock(_))
            && request.max_depth == u8::MAX;
        let board = &position.board;
        // No line of the proof ends in a double connection, so it holds under `standard` rules too.
        if !(is_timed || self.is_asked_for)
            || board.size != SIZE
            || position.rules.blocked != Blocked::Passes
            || !position.drawing_boards().is_empty()
        {
            return None;
        }
        let (key, turned) = orient([board.own, board.other]);
        let place = ENTRIES.binary_search_by(|entry| entry[..KEY_BYTES].cmp(&key)).ok()?;
        let [.., from, to, plies] = ENTRIES[place];
        let is_proofs = |mv: &LoaMove| [turned(mv.from()), turned(mv.to())] == [from, to];
        let mv = position.legal_moves().into_iter().find(is_proofs)?;
        let is_in_time = !DrawDetector::new(position).has_limit_within(board, plies.into());
        (is_in_time && !request.excluded.contains(&mv)).then(|| Choice {
            line: vec![mv],
            score: Score::win_in(plies),
            certainty: Certainty::Proved,
            depth: 0,
            nodes: 0,
        })
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use tetrarch_core::{Game, Seed};

    use super::*;
    use crate::LinesOfAction;

    #[test]
    fn the_built_in_certificate_holds_and_gives_the_built_in_book() {
        let book = book_of_certificate(include_bytes!("../../proofs/6x6.proof")).unwrap();
        assert!(book == include_bytes!("../../proofs/6x6.book"), "write the book again");
    }

    #[test]
    fn best_wins_6x6_as_soon_as_the_book_promises() {
        let stop = StopSignal::default();
        let make =
            |spec: &str| LinesOfAction::player(&spec.parse().unwrap(), &Resources::default());
        let (mut black, mut white) = (make("best:book=on").unwrap(), make("best").unwrap());
        let mut random = Seed(1).random();
        for game in 0..20 {
            let start = LinesOfAction::VARIANTS[1].start.parse().unwrap();
            let mut position = LinesOfAction::under_rules(start, LinesOfAction::RULES[game % 2]);
            let mut promised = u32::MAX;
            while let choice = black.choose(&position, &Request::new(Limit::Nodes(30_000), &stop))
                && choice.nodes == 0
            {
                let plies = choice.score.plies_to_end().unwrap();
                assert!(plies <= promised - 2, "{position}");
                (promised, position) = (plies, position.play(choice.line[0]));
                let defence = white.choose(&position, &Request::new(Limit::Nodes(3000), &stop));
                let any = *position.legal_moves().choose(&mut random).unwrap();
                let is_careless = usize::from(position.plies) == game % 10 * 2 + 1;
                position = position.play(if is_careless { any } else { defence.line[0] });
            }
            assert!(promised < 60, "the start is in the book");
            let rest = black.choose(&position, &Request::new(Limit::Nodes(300_000), &stop));
            assert!(rest.score.is_win(), "{position}: {rest:?}");
        }
    }
}
