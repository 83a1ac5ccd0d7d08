//! Prepared lines, and a player that follows them.

use std::collections::BTreeMap;
use std::sync::Arc;

use rand::seq::IndexedRandom;

use crate::{
    Annotations, Certainty, Choice, Error, Evaluation, Game, GameRecord, History, Options, Player,
    PlayerSpec, Random, Request, Result, Score, Seed,
};

pub(crate) const REPERTOIRE: &str = "repertoire";
const MAX_MEGABYTES: u64 = 16;
/// PGN's glyphs for `?`, `??` and `?!`.
const BAD_MARKS: [u8; 3] = [2, 4, 6];
/// A prepared move is searched only so that it has a score.
const SCORING_DEPTH: u8 = 4;

/// Reads a file of games, with their variations.
pub type ReadRepertoire = fn(&[u8]) -> Result<Repertoire>;

/// The moves to play in some positions, in any orientation and after any transposition.
#[derive(Debug, Clone, Default)]
pub struct Repertoire {
    /// By a position's key, each move as it was written, with the key of the position after it.
    moves: BTreeMap<u64, Vec<(String, u64)>>,
}

impl Repertoire {
    /// Adds a record's moves and variations, but none that is marked as bad. `on_new` sees each
    /// position that gets its first move, line by line.
    pub fn add<G: Game>(
        &mut self,
        record: &GameRecord,
        on_new: &mut dyn FnMut(&History<G>),
    ) -> Result<()> {
        let start = record.start.as_deref().ok_or_else(|| Error::input("has no start"))?;
        let start = History::<G>::of_state(start).clone();
        self.add_line(start, &record.move_names(), &record.annotations, on_new)
    }

    fn add_line<G: Game>(
        &mut self,
        mut history: History<G>,
        names: &[&str],
        annotations: &Annotations,
        on_new: &mut dyn FnMut(&History<G>),
    ) -> Result<()> {
        let mut branches = Vec::new();
        // One more turn, for the lines that go on from the end.
        for number in 1..=names.len() + 1 {
            let annotation = annotations.get(&number);
            if let Some(annotation) = annotation.filter(|it| !it.variations.is_empty()) {
                branches.push((history.clone(), &annotation.variations));
            }
            let Some(name) = names.get(number - 1) else { break };
            let step = G::parse_legal_move(history.position(), name)?;
            if annotation.is_none_or(|it| !it.marks.iter().any(|mark| BAD_MARKS.contains(mark))) {
                let after = G::canonical_key(&G::play(history.position(), step));
                let known = self.moves.entry(G::canonical_key(history.position())).or_default();
                if known.is_empty() {
                    on_new(&history);
                }
                if known.iter().all(|(_, key)| *key != after) {
                    known.push((step.to_string(), after));
                }
            }
            history.play(step);
        }
        for (before, variations) in branches.into_iter().rev() {
            for line in variations {
                let names = Vec::from_iter(line.moves.iter().map(String::as_str));
                self.add_line(before.clone(), &names, &line.annotations, on_new)?;
            }
        }
        Ok(())
    }

    /// Whether it has no move.
    pub fn is_empty(&self) -> bool {
        self.moves.is_empty()
    }

    /// Its moves in a position. Of those that are mirror images, it gives the one that was written.
    pub fn moves_in<G: Game>(&self, position: &G::Position) -> Vec<G::Move> {
        let find = |(name, after): &(String, u64)| {
            let mut fitting = G::legal_moves(position);
            fitting.retain(|&step| G::canonical_key(&G::play(position, step)) == *after);
            fitting.into_iter().min_by_key(|step| step.to_string() != *name)
        };
        self.moves.get(&G::canonical_key(position)).into_iter().flatten().filter_map(find).collect()
    }

    fn checksum(&self) -> u64 {
        let keys = self
            .moves
            .iter()
            .flat_map(|(before, moves)| moves.iter().flat_map(move |(_, after)| [*before, *after]));
        keys.fold(Seed::default(), Seed::child).0
    }
}

struct RepertoirePlayer<G: Game> {
    repertoire: Arc<Repertoire>,
    player: Box<dyn Player<G>>,
    random: Random,
}

/// Takes out the option `repertoire`, and makes the player follow that.
pub(crate) fn following<G: Game>(
    player: Box<dyn Player<G>>,
    spec: &PlayerSpec,
    options: &mut Options,
) -> Result<Box<dyn Player<G>>> {
    let Some(read) = G::READ_REPERTOIRE else { return Ok(player) };
    let named = options.parsed(REPERTOIRE, |name| {
        let bytes = (spec.read_file)(name.as_ref(), MAX_MEGABYTES)?;
        read(&bytes).map(Arc::new).map_err(|error| error.at(name))
    })?;
    let Some(repertoire) = spec.repertoire.clone().or(named) else { return Ok(player) };
    Ok(Box::new(RepertoirePlayer { repertoire, player, random: Seed::default().random() }))
}

impl<G: Game> Player<G> for RepertoirePlayer<G> {
    fn fingerprint(&self) -> String {
        format!("{}, repertoire {:016x}", self.player.fingerprint(), self.repertoire.checksum())
    }

    fn new_game(&mut self, seed: Seed) {
        self.random = seed.child(0).random();
        self.player.new_game(seed);
    }

    fn choose(&mut self, position: &G::Position, request: &Request<G::Move>) -> Choice<G::Move> {
        let mut prepared = self.repertoire.moves_in::<G>(position);
        prepared.retain(|step| !request.excluded.contains(step));
        let Some(&step) = prepared.choose(&mut self.random) else {
            return self.player.choose(position, request);
        };
        let mut others = G::legal_moves(position);
        others.retain(|&other| other != step);
        let only_that = Request::new(request.limit, request.stop).excluding(&others);
        let scored = self.player.choose(position, &only_that.within(SCORING_DEPTH));
        // The score is the move's, which proves nothing of the position.
        let certainty = Certainty::Heuristic;
        if scored.best_move() == Some(step) {
            return Choice { certainty, nodes: 0, ..scored };
        }
        Choice { line: vec![step], score: Score::ZERO, certainty, depth: 0, nodes: 0 }
    }

    fn evaluate(&self, position: &G::Position) -> Option<Evaluation> {
        self.player.evaluate(position)
    }

    fn settings_file(&self) -> Option<String> {
        self.player.settings_file()
    }
}
