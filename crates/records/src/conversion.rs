//! Between a [`GameRecord`] and the same in a game's own types.

use std::sync::Arc;

use tetrarch_core::{
    Annotation, Error, GameRecord, GameResult, GameState, History, PlayedMove, Reason, Result,
    Seat, Termination,
};

use crate::Recorded;
use crate::typed_record::{EndReason, FileResult, TypedRecord};

fn with_moves<A, B>(annotation: &Annotation<A>, alternative: Vec<B>) -> Annotation<B> {
    let comment = annotation.comment.clone();
    let variations = Vec::from_iter(
        (!alternative.is_empty()).then(|| tetrarch_core::Variation::new(alternative)),
    );
    Annotation {
        comment,
        score: annotation.score,
        seconds: annotation.seconds,
        variations,
        ..Annotation::default()
    }
}

impl FileResult {
    fn of(result: &GameResult) -> Option<Self> {
        let manner = match result.forfeit_reason() {
            _ if !result.is_finished() || result.is_void() => return None,
            None => EndReason::Stated,
            Some(Reason::Resigned) => EndReason::Resigned,
            Some(Reason::Time) => EndReason::Time,
            Some(_) => EndReason::Forfeit,
        };
        let margin = result.lead().filter(|_| result.winner.is_some()).map(i32::unsigned_abs);
        Some(Self { winner: result.winner, margin, manner })
    }
}

impl<G: Recorded> TypedRecord<G> {
    fn result(&self) -> GameResult {
        let Some(ending) = self.ending else { return GameResult::unfinished() };
        if let (EndReason::Finished, Some(outcome)) = (ending.manner, G::outcome(&self.position)) {
            return GameResult::by_rules(outcome, G::manner_of_ending(&self.position));
        }
        let counts = G::POINTS.and_then(|points| ending.counts(points));
        let (reason, manner) = match (ending.manner, counts) {
            (EndReason::Resigned, _) => (Some(Reason::Resigned), "by resignation".to_owned()),
            (EndReason::Time, _) => (Some(Reason::Time), "on time".to_owned()),
            (EndReason::Forfeit, _) => (Some(Reason::Unspecified), "by forfeit".to_owned()),
            (_, Some([first, second])) => {
                (None, format!("{}-{}, before the end", first.max(second), first.min(second)))
            }
            (_, None) => (None, "before the end".to_owned()),
        };
        GameResult { manner, ..GameResult::stated(ending.winner, ending.lead(), reason) }
    }

    /// Only the result and the details, unless it has no result and so is known by its moves.
    pub fn into_summary(self, id: u64) -> GameRecord {
        if self.ending.is_none() {
            return self.into_record(id);
        }
        GameRecord { id, result: self.result(), details: self.details, ..GameRecord::default() }
    }

    pub fn into_record(self, id: u64) -> GameRecord {
        let result = self.result();
        let mut start = History::<G>::new(self.start, &[]);
        start.remove_move_cap();
        let played = |(ply, step): (usize, &G::Move)| {
            PlayedMove::new(Seat::of(start.mover_at(ply)), step.to_string())
        };
        let named = |(&number, annotation): (&usize, &Annotation<G::Move>)| {
            let names = annotation
                .variations
                .first()
                .map_or(&[][..], |it| &it.moves[..])
                .iter()
                .map(ToString::to_string)
                .collect();
            (number, with_moves(annotation, names))
        };
        GameRecord {
            id,
            rules: self.rules,
            moves: self.moves.iter().enumerate().map(played).collect(),
            start: Some(Arc::new(start)),
            result,
            details: self.details,
            annotations: self.annotations.iter().map(named).collect(),
            ..GameRecord::default()
        }
    }

    /// Fails unless the record has its start, and its moves and variations are legal.
    pub fn from_record(record: &GameRecord) -> Result<Self> {
        let start = record.start.as_deref().ok_or_else(|| Error::input("has no start"))?;
        let start = History::<G>::of_state(start).position().clone();
        let mut annotations = std::collections::BTreeMap::new();
        if let Some(preamble) = record.annotations.get(&0) {
            annotations.insert(0, with_moves(preamble, Vec::new()));
        }
        let mut position = start.clone();
        let mut moves = Vec::with_capacity(record.moves.len());
        for (number, played) in (1..).zip(&record.moves) {
            let at_move = |error: Error| error.at(format_args!("move {number}"));
            if let Some(annotation) = record.annotations.get(&number) {
                let line = G::play_moves(
                    &position,
                    &annotation.variations.first().map_or(&[][..], |it| &it.moves[..]).join(" "),
                );
                annotations.insert(number, with_moves(annotation, line.map_err(at_move)?.1));
            }
            let (step, next) = play_named::<G>(&position, &played.name).map_err(at_move)?;
            moves.push(step);
            position = next;
        }
        let mut typed = Self::ending_in(position, start, moves, &record.rules);
        typed.details = record.details.clone();
        typed.annotations = annotations;
        let stated = FileResult::of(&record.result).map(|stated| FileResult {
            margin: stated.margin.filter(|&margin| G::POINTS.is_none_or(|all| margin <= all)),
            ..stated
        });
        let overrules_board = record.result.termination == Termination::Stated
            && stated.is_some_and(|stated| stated.manner.is_off_the_board());
        typed.ending = if overrules_board { stated } else { typed.ending.or(stated) };
        Ok(typed)
    }
}

fn play_named<G: Recorded>(position: &G::Position, name: &str) -> Result<(G::Move, G::Position)> {
    // Listing the legal moves would take most of the time of a conversion.
    if let Some(step) = G::parse_move(name).filter(|&step| Some(step) != G::PASS)
        && let Some(next) = G::try_play(position, step)
    {
        return Ok((step, next));
    }
    let step = G::parse_legal_move(position, name)?;
    Ok((step, G::play(position, step)))
}
