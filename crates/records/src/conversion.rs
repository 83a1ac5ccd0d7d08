//! Between a [`GameRecord`] and the same in a game's own types.

use std::sync::Arc;

use tetrarch_core::{
    Annotation, Annotations, Error, GameRecord, GameResult, GameState, History, PlayedMove, Reason,
    Result, Seat, Termination, Variation, opening_of,
};

use crate::Recorded;
use crate::replayer::{MAX_VARIATION_DEPTH, too_deep};
use crate::typed_record::{EndReason, FileResult, TypedRecord};

fn with_variations<A, B>(
    annotation: &Annotation<A>,
    variations: Vec<Variation<B>>,
) -> Annotation<B> {
    Annotation {
        comment: annotation.comment.clone(),
        marks: annotation.marks.clone(),
        score: annotation.score,
        seconds: annotation.seconds,
        properties: annotation.properties.clone(),
        variations,
    }
}

fn named<M: ToString>(annotations: &Annotations<M>) -> Annotations {
    let line = |line: &Variation<M>| Variation {
        moves: line.moves.iter().map(ToString::to_string).collect(),
        annotations: named(&line.annotations),
    };
    annotations
        .iter()
        .map(|(&number, it)| {
            (number, with_variations(it, it.variations.iter().map(line).collect()))
        })
        .collect()
}

/// A line in the game's own types, and the position at its end.
fn typed_line<'a, G: Recorded>(
    start: &G::Position,
    names: impl Iterator<Item = &'a str>,
    annotations: &Annotations,
    depth: usize,
) -> Result<(Variation<G::Move>, G::Position)> {
    if depth > MAX_VARIATION_DEPTH {
        return Err(too_deep());
    }
    let mut line = Variation::new(Vec::with_capacity(64));
    let mut position = start.clone();
    if let Some(preamble) = annotations.get(&0) {
        line.annotations.insert(0, with_variations(preamble, Vec::new()));
    }
    // One more turn, for the lines that go on from the end.
    for (number, name) in (1..).zip(names.map(Some).chain([None])) {
        let at_move = |error: Error| error.at(format_args!("move {number}"));
        if let Some(annotation) = annotations.get(&number) {
            let typed = |it: &Variation| {
                Ok(typed_line::<G>(
                    &position,
                    it.moves.iter().map(String::as_str),
                    &it.annotations,
                    depth + 1,
                )?
                .0)
            };
            let variations = annotation
                .variations
                .iter()
                .filter(|it| !it.moves.is_empty())
                .map(typed)
                .collect::<Result<_>>();
            line.annotations
                .insert(number, with_variations(annotation, variations.map_err(at_move)?));
        }
        if let Some(name) = name {
            let (step, next) = play_named::<G>(&position, name).map_err(at_move)?;
            line.moves.push(step);
            position = next;
        }
    }
    Ok((line, position))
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
        let opening = opening_of::<G>(&self.start, &self.moves);
        let result = self.result();
        GameRecord { id, result, opening, details: self.details, ..GameRecord::default() }
    }

    pub fn into_record(self, id: u64) -> GameRecord {
        let result = self.result();
        let opening = opening_of::<G>(&self.start, &self.moves);
        let mut start = History::<G>::new(self.start, &[]);
        start.remove_move_cap();
        let played = |(ply, step): (usize, &G::Move)| {
            PlayedMove::new(Seat::of(start.mover_at(ply)), step.to_string())
        };
        GameRecord {
            id,
            rules: self.rules,
            moves: self.moves.iter().enumerate().map(played).collect(),
            start: Some(Arc::new(start)),
            result,
            details: self.details,
            opening,
            annotations: named(&self.annotations),
            ..GameRecord::default()
        }
    }

    /// Fails unless the record has its start, and its moves and variations are legal.
    pub fn from_record(record: &GameRecord) -> Result<Self> {
        let start = record.start.as_deref().ok_or_else(|| Error::input("has no start"))?;
        let start = History::<G>::of_state(start).position().clone();
        let names = record.moves.iter().map(|played| played.name.as_str());
        let (Variation { moves, mut annotations }, position) =
            typed_line::<G>(&start, names, &record.annotations, 0)?;
        // A match's game has its times and scores with its moves.
        for (number, played) in
            (1..).zip(&record.moves).filter(|(_, it)| it.time.is_some() || it.notes.is_some())
        {
            let annotation = annotations.entry(number).or_default();
            let score = played.notes.as_ref().and_then(|notes| notes.get("score")?.as_f64());
            annotation.score = annotation.score.or(score);
            annotation.seconds =
                annotation.seconds.or(played.time.map(|time| time.as_micros() as f64 / 1e6));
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
    if let Some(played) = G::try_play_text(position, name) {
        return Ok(played);
    }
    let step = G::parse_legal_move(position, name)?;
    Ok((step, G::play(position, step)))
}
