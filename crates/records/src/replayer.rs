//! Playing written moves by the rules.

use std::collections::BTreeMap;

use tetrarch_core::{Alternating, Annotation, Error, Result, Rulebook, Side, quoted};

use crate::draft::{Draft, Written};
use crate::{EndReason, FileResult, Recorded, TypedRecord};

/// What the user has said of games whose file says nothing, or says otherwise.
pub(crate) struct Assumptions<G> {
    pub rulebook: Alternating<G>,
    pub overrides_rules: bool,
}

/// A record, and what the reader has to say of it.
pub(crate) type Checked<G> = (TypedRecord<G>, Option<String>);

pub(crate) struct Replayer<G: Recorded> {
    rulebook: Alternating<G>,
    start: G::Position,
    position: G::Position,
    moves: Vec<G::Move>,
    annotations: BTreeMap<usize, Annotation<G::Move>>,
    /// The moves read, among which passes may have been left out.
    pub read: usize,
}

impl<G: Recorded> Replayer<G> {
    pub fn new(rulebook: Alternating<G>, start: Option<&str>) -> Result<Self> {
        let start = match start {
            Some(text) => rulebook.parse_position(text).map_err(|error| error.at("position"))?,
            None => rulebook.start(),
        };
        let moves = Vec::new();
        let annotations = BTreeMap::new();
        Ok(Self { rulebook, position: start.clone(), start, moves, annotations, read: 0 })
    }

    pub fn is_over(&self) -> bool {
        G::outcome(&self.position).is_some()
    }

    fn push(&mut self, legal_move: G::Move) {
        self.position = G::play(&self.position, legal_move);
        self.moves.push(legal_move);
    }

    fn pass_if_forced(&mut self) -> bool {
        let forced = G::PASS.filter(|&pass| G::legal_moves(&self.position) == [pass]);
        if let Some(pass) = forced {
            self.push(pass);
        }
        forced.is_some()
    }

    fn play(&mut self, text: &str, side: Option<Side>) -> Result<()> {
        let is_out_of_turn = side.is_some_and(|side| side != G::mover(&self.position));
        if is_out_of_turn && !self.pass_if_forced() && !self.is_over() {
            let text = quoted(text);
            let mover = G::SIDES[G::mover(&self.position).index()].name;
            return Err(Error::input(format!("{text} is out of turn; {mover} is to move")));
        }
        match G::read_move(&self.position, text) {
            Ok(step) => self.push(step),
            // Some programs end a game with passes.
            Err(_) if G::PASS.is_some() && G::parse_move(text) == G::PASS && self.is_over() => {}
            Err(_) if side.is_none() && self.pass_if_forced() => {
                self.push(G::read_move(&self.position, text)?)
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    pub fn play_all(&mut self, moves: &[Written]) -> Result<()> {
        for Written { text, side, comment, score, seconds } in moves {
            self.play(text, *side)
                .map_err(|error| error.at(format_args!("move {}", self.read + 1)))?;
            self.read += 1;
            if !comment.is_empty() || score.is_some() || seconds.is_some() {
                let comment = comment.clone();
                let score = *score;
                let seconds = *seconds;
                let annotation = Annotation { comment, score, seconds, ..Annotation::default() };
                self.annotations.entry(self.moves.len()).or_insert(annotation);
            }
        }
        Ok(())
    }

    fn finish(self, draft: Draft) -> Result<Checked<G>> {
        if draft.must_be_finished && !self.is_over() {
            return Err(Error::input(format!(
                "is truncated: it has a result, but breaks off after move {} without repeating it",
                self.read
            )));
        }
        let resigned = FileResult::new(Some(G::mover(&self.position).other()), EndReason::Resigned);
        let stated = (draft.resigns && !self.is_over()).then_some(resigned).or(draft.stated);
        let mut record =
            TypedRecord::ending_in(self.position, self.start, self.moves, self.rulebook.rules());
        record.details = draft.details;
        record.annotations = self.annotations;
        if !draft.preamble.is_empty() {
            record.annotations.entry(0).or_default().comment = draft.preamble;
        }
        let remark = stated.and_then(|stated| record.settle(stated));
        Ok((record, remark))
    }

    pub fn check(draft: Draft, assumptions: &Assumptions<G>) -> Result<Checked<G>> {
        let mut rulebook = assumptions.rulebook;
        if let Some(rules) = draft.rules.as_ref().filter(|_| !assumptions.overrides_rules) {
            rulebook = rulebook.under_rules(rules)?;
        }
        let mut game = Self::new(rulebook, draft.start.as_deref())?;
        game.play_all(&draft.moves)?;
        game.finish(draft)
    }
}
