//! Playing written moves by the rules, variations included.

use tetrarch_core::{
    Alternating, Annotation, Annotations, Error, Result, Rulebook, Side, Variation, quoted,
};

use crate::draft::{Draft, Token, append};
use crate::{EndReason, FileResult, Recorded, TypedRecord};

/// Far above real use. Trees are walked by recursion.
pub(crate) const MAX_VARIATION_DEPTH: usize = 200;
/// A shorter game that is legal only when mirrored is likelier to be mistyped.
const LEAST_MIRRORED_MOVES: usize = 4;

/// What the user has said of games whose file says nothing, or says otherwise.
pub(crate) struct Assumptions<G: Recorded> {
    pub rulebook: Alternating<G>,
    /// Its start, which would take long to read for every game.
    pub start: G::Position,
    pub overrides_rules: bool,
    /// Whether comments, scores and the like are not wanted.
    pub skips_annotations: bool,
}

/// A record, and what the reader has to say of it.
pub(crate) type Checked<G> = (TypedRecord<G>, Vec<String>);

/// The main line or a variation, as far as it has been read.
struct OpenLine<G: Recorded> {
    moves: Vec<G::Move>,
    annotations: Annotations<G::Move>,
    position: G::Position,
    before_last: G::Position,
    /// The number of the move that it replaces in its parent.
    replaces: usize,
    /// Whether a move of it was illegal, so that the rest is passed over.
    is_broken: bool,
}

impl<G: Recorded> OpenLine<G> {
    fn new(position: G::Position, replaces: usize) -> Self {
        Self {
            moves: Vec::new(),
            annotations: Annotations::new(),
            before_last: position.clone(),
            position,
            replaces,
            is_broken: false,
        }
    }

    #[inline]
    fn push(&mut self, legal_move: G::Move, next: G::Position) {
        self.before_last = std::mem::replace(&mut self.position, next);
        self.moves.push(legal_move);
    }

    fn pass_if_forced(&mut self) -> bool {
        let forced = G::PASS.filter(|&pass| G::legal_moves(&self.position) == [pass]);
        if let Some(pass) = forced {
            self.push(pass, G::play(&self.position, pass));
        }
        forced.is_some()
    }

    fn is_over(&self) -> bool {
        G::outcome(&self.position).is_some()
    }

    #[inline]
    fn play(&mut self, text: &str, side: Option<Side>) -> Result<()> {
        let is_out_of_turn = side.is_some_and(|side| side != G::mover(&self.position));
        if is_out_of_turn && !self.pass_if_forced() && !self.is_over() {
            let mover = G::SIDES[G::mover(&self.position).index()].name;
            return Err(Error::input(format!(
                "{} is out of turn; {mover} is to move",
                quoted(text)
            )));
        }
        if let Some((step, next)) = G::try_play_text(&self.position, text) {
            self.push(step, next);
            return Ok(());
        }
        let is_pass = G::PASS.is_some() && G::parse_move(text) == G::PASS;
        if !is_pass && side.is_none() {
            self.pass_if_forced();
        }
        match G::read_move(&self.position, text) {
            Ok(step) => self.push(step, G::play(&self.position, step)),
            // Some programs end a game with passes.
            Err(_) if is_pass && self.is_over() => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn annotate(&mut self, token: &Token) {
        let is_first_side = G::mover(&self.before_last) == Side::First;
        let annotation = self.annotations.entry(self.moves.len()).or_default();
        match token {
            Token::Comment(text) => append(&mut annotation.comment, text.trim()),
            Token::Mark(code) => annotation.marks.push(*code),
            Token::Score(score) => annotation.score = Some(*score),
            Token::Lead(lead) => {
                annotation.score = Some(if is_first_side { *lead } else { 0.0 - lead })
            }
            Token::Seconds(seconds) => annotation.seconds = Some(*seconds),
            Token::Property(property) => annotation.properties.push((**property).clone()),
            Token::Move(..) | Token::Variation | Token::Continuation | Token::End => {}
        }
    }

    /// Adds a variation at the move `number`. Those of its own first move are its siblings.
    fn attach(&mut self, number: usize, mut variation: Variation<G::Move>) {
        let siblings =
            variation.annotations.get_mut(&1).map(|first| std::mem::take(&mut first.variations));
        variation.annotations.retain(|_, annotation| *annotation != Annotation::default());
        if !variation.moves.is_empty() {
            self.annotations.entry(number).or_default().variations.push(variation);
        } else if let Some(preamble) = variation.annotations.remove(&0) {
            append(
                &mut self.annotations.entry(number.min(self.moves.len())).or_default().comment,
                &preamble.comment,
            );
        }
        siblings.into_iter().flatten().for_each(|sibling| self.attach(number, sibling));
    }

    /// PGN can only write a line that goes on from the end as one that repeats the last move.
    fn find_continuations(&mut self) {
        let count = self.moves.len();
        let last = self.moves.last().copied();
        let Some(annotation) = self.annotations.get_mut(&count) else { return };
        let goes_on = |line: &mut Variation<G::Move>| {
            line.moves.len() > 1
                && line.moves.first().copied() == last
                && !line.annotations.contains_key(&0)
        };
        let lines: Vec<_> = annotation.variations.extract_if(.., goes_on).collect();
        for Variation { moves, annotations } in lines {
            let annotations =
                annotations.into_iter().map(|(number, it)| (number - 1, it)).collect();
            self.attach(count + 1, Variation { moves: moves[1..].to_vec(), annotations });
        }
    }
}

pub(crate) struct Replayer<G: Recorded> {
    rulebook: Alternating<G>,
    skips_annotations: bool,
    start: G::Position,
    line: OpenLine<G>,
    /// The lines around an open variation.
    parents: Vec<OpenLine<G>>,
    /// Whether its moves are of a board that is upside down.
    pub is_mirrored: bool,
    /// The moves of the main line read so far, among which passes may have been left out.
    pub read: usize,
    /// The first illegal move in a variation.
    broken_variation: Option<Error>,
}

impl<G: Recorded> Replayer<G> {
    pub fn new(
        assumptions: &Assumptions<G>,
        rules: Option<&str>,
        start: Option<&str>,
    ) -> Result<Self> {
        let rulebook = match rules.filter(|_| !assumptions.overrides_rules) {
            Some(rules) if rules != assumptions.rulebook.rules() => {
                assumptions.rulebook.under_rules(rules)?
            }
            _ => assumptions.rulebook,
        };
        let start = match start {
            Some(text) => rulebook.parse_position(text).map_err(|error| error.at("position"))?,
            None => G::under_rules(assumptions.start.clone(), rulebook.rules()),
        };
        let line = OpenLine { moves: Vec::with_capacity(64), ..OpenLine::new(start.clone(), 0) };
        Ok(Self {
            rulebook,
            skips_annotations: assumptions.skips_annotations,
            start,
            line,
            parents: Vec::new(),
            is_mirrored: false,
            read: 0,
            broken_variation: None,
        })
    }

    pub fn is_over(&self) -> bool {
        self.line.is_over()
    }

    fn play(&mut self, text: &str, side: Option<Side>) -> Result<()> {
        let mirrored = if self.is_mirrored { G::mirror_move(text) } else { None };
        match self.line.play(mirrored.as_deref().unwrap_or(text), side) {
            Ok(()) => self.read += usize::from(self.parents.is_empty()),
            Err(error) if self.parents.is_empty() => {
                return Err(error.at(format_args!("move {}", self.read + 1)));
            }
            Err(error) => {
                self.line.is_broken = true;
                self.broken_variation
                    .get_or_insert(error.at(format_args!("a variation of move {}", self.read)));
            }
        }
        Ok(())
    }

    pub fn play_all(&mut self, tokens: &[Token]) -> Result<()> {
        for token in tokens {
            match token {
                Token::Variation | Token::Continuation => {
                    if self.parents.len() == MAX_VARIATION_DEPTH {
                        return Err(too_deep());
                    }
                    let count = self.line.moves.len();
                    let mut line = match token {
                        Token::Variation if count > 0 => {
                            OpenLine::new(self.line.before_last.clone(), count)
                        }
                        _ => OpenLine::new(self.line.position.clone(), count + 1),
                    };
                    line.is_broken = self.line.is_broken;
                    self.parents.push(std::mem::replace(&mut self.line, line));
                }
                Token::End => {
                    if let Some(parent) = self.parents.pop() {
                        let OpenLine { moves, annotations, replaces, .. } =
                            std::mem::replace(&mut self.line, parent);
                        self.line.attach(replaces, Variation { moves, annotations });
                    }
                }
                _ if self.line.is_broken => {}
                Token::Move(text, side) => self.play(text, *side)?,
                _ if self.skips_annotations => {}
                _ => self.line.annotate(token),
            }
        }
        Ok(())
    }

    /// A game of these moves on a board that is upside down, if only that makes them legal.
    pub fn mirrored(assumptions: &Assumptions<G>, tokens: &[Token]) -> Option<Self> {
        let mut game = Self::new(assumptions, None, None).ok()?;
        game.is_mirrored = true;
        game.play_all(tokens).ok().filter(|()| game.read >= LEAST_MIRRORED_MOVES).map(|()| game)
    }

    /// The record, once the draft's moves have been played.
    pub fn finish(mut self, mut draft: Draft) -> Result<Checked<G>> {
        let is_over = self.is_over();
        // A game that was given up may have its count of pieces for a result. That names no winner.
        let counts = draft.counts.filter(|counts| {
            G::POINTS.is_some()
                && !is_over
                && counts.map(u32::cast_signed) == G::standing(&self.line.position)
        });
        if let Some([first, second]) = counts {
            draft.stated = draft
                .stated
                .filter(|stated| stated.manner.is_off_the_board())
                .map(|stated| FileResult { margin: None, ..stated });
            draft.keep("Result", &format!("{first}-{second}"));
        } else if draft.must_be_finished && !is_over {
            return Err(Error::input(format!(
                "is truncated: it has a result, but breaks off after move {} without repeating it",
                self.read
            )));
        }
        let mut remarks = Vec::new();
        if self.is_mirrored {
            remarks.push(
                "its board was mirrored, and is read with its rows from the other end".to_owned(),
            );
        }
        if let Some(error) = self.broken_variation {
            remarks.push(format!("{error}; that variation ends there"));
            draft.leave_unread("illegal moves in variations");
        }
        let resigned =
            FileResult::new(Some(G::mover(&self.line.position).other()), EndReason::Resigned);
        let stated = (draft.resigns && !is_over).then_some(resigned).or(draft.stated);
        self.line.find_continuations();
        let OpenLine { moves, mut annotations, position, .. } = self.line;
        annotations.retain(|_, annotation| *annotation != Annotation::default());
        let mut record = TypedRecord::ending_in(position, self.start, moves, self.rulebook.rules());
        record.details = draft.details;
        record.annotations = annotations;
        remarks.extend(stated.and_then(|stated| record.settle(stated)));
        Ok((record, remarks))
    }

    pub fn check(draft: Draft, assumptions: &Assumptions<G>) -> Result<Checked<G>> {
        let mut game = Self::new(assumptions, draft.rules.as_deref(), draft.start.as_deref())?;
        if let Err(error) = game.play_all(&draft.tokens) {
            let may_be_mirrored = game.read == 0 && draft.start.is_none();
            game = may_be_mirrored
                .then(|| Self::mirrored(assumptions, &draft.tokens))
                .flatten()
                .ok_or(error)?;
        }
        game.finish(draft)
    }
}

pub(crate) fn too_deep() -> Error {
    Error::input(format!(
        "variations lie within variations deeper than the limit of {MAX_VARIATION_DEPTH}"
    ))
}
