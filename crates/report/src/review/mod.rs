//! A review as text, as JSON, and as notes on its record.

mod annotations;
mod page;
mod summary;
mod verdict;

use serde::Serialize;
pub use summary::SummaryReport;
use tetrarch_app::{GameEntry, Review, ReviewedMove};
use tetrarch_core::{Advantage, Certainty, GameRecord, Result, Scale, Score, Side};

use crate::record::{RecordJson, facts, player_name, result_text};
use crate::{OrderedMap, Table, sanitize};

const SHOWN_PLIES: usize = 6;
const MARKS: [(&str, &str); 3] = [("?!", "inaccuracies"), ("?", "mistakes"), ("??", "blunders")];

/// A reviewed game.
pub struct ReviewReport<'a> {
    /// Its game.
    pub game: &'a GameEntry,
    /// What its scores mean.
    pub scale: Scale,
    /// The game as it was played.
    pub record: &'a GameRecord,
    /// What each move was worth.
    pub review: &'a Review,
}

#[derive(Serialize)]
struct ReviewJson<'a> {
    #[serde(flatten)]
    record: RecordJson<'a>,
    review: Vec<ReviewedMoveJson<'a>>,
    turning_points: Vec<usize>,
    total_loss: OrderedMap<f64>,
    verdict: String,
    nodes: u64,
}

#[derive(Serialize)]
struct ReviewedMoveJson<'a> {
    ply: usize,
    side: String,
    r#move: &'a str,
    score: Score,
    best: &'a str,
    best_score: Score,
    line: &'a [String],
    loss: f64,
    exact: bool,
    certainty: &'static str,
    confidence: Option<u8>,
    best_certainty: &'static str,
    best_confidence: Option<u8>,
    mark: &'static str,
}

fn for_first_side(step: &ReviewedMove, score: Score) -> Score {
    if step.side == Side::First { score } else { -score }
}

fn amount(units: f64) -> String {
    if units.fract() == 0.0 { format!("{units}") } else { format!("{units:.2}") }
}

fn better_line(step: &ReviewedMove) -> String {
    step.better[..step.better.len().min(SHOWN_PLIES)].join(" ")
}

/// Such as `turns a win into a draw`.
fn turn_text(step: &ReviewedMove) -> Option<String> {
    let word = |advantage: Advantage, certainty: Certainty| {
        let words = if certainty.settles_outcome() {
            ["a loss", "a draw", "a win"]
        } else {
            ["a worse game", "a level game", "a better game"]
        };
        words[advantage as usize]
    };
    let [before, after] = step.turn?;
    Some(format!(
        "turns {} into {}",
        word(before, step.best_certainty),
        word(after, step.certainty)
    ))
}

impl ReviewReport<'_> {
    fn side_name(&self, side: Side) -> &'static str {
        self.game.profile().sides[side]
    }

    /// One of a move's scores, as the first side's lead. A forced result names its winner, since "win"
    /// beside the loser's move would read as theirs.
    fn score_text(&self, step: &ReviewedMove, score: Score) -> String {
        let Some(plies) = score.plies_to_end() else {
            return for_first_side(step, score).to_string();
        };
        let winner = if score.is_win() { step.side } else { step.side.other() };
        format!("{} wins in {plies}", self.side_name(winner))
    }

    fn numbered(&self) -> impl Iterator<Item = (usize, &ReviewedMove)> {
        (1..).zip(&self.review.moves)
    }

    /// The first side's lead at the start, and after each move.
    fn course(&self) -> Vec<f64> {
        let moves = &self.review.moves;
        let start = moves.first().map(|step| for_first_side(step, step.best_score));
        let later = moves.iter().map(|step| for_first_side(step, step.score));
        start.into_iter().chain(later).map(|score| self.scale.measure(score)).collect()
    }

    fn legend(&self) -> String {
        format!("Scores are in {}, for {}.", self.scale.unit, self.side_name(Side::First))
    }

    /// Where the scores of the [`course`](Self::course) stop being estimates.
    fn certainty_of_course(&self) -> String {
        let moves = &self.review.moves;
        let certain = moves.iter().rev().take_while(|step| step.certainty.settles_outcome());
        match certain.count() {
            0 => "The scores may be estimates.".to_owned(),
            count => format!(
                "From move {} the result of perfect play is certain. Earlier scores may be estimates.",
                moves.len() - count + 1
            ),
        }
    }

    fn moves(&self) -> Table {
        let row = |(number, step): (usize, &ReviewedMove)| {
            let if_worse = |text: String| if step.better.is_empty() { String::new() } else { text };
            [
                number.to_string(),
                self.side_name(step.side).to_owned(),
                format!("{}{}", step.name, step.mark),
                self.score_text(step, step.score),
                step.certainty.to_string(),
                if_worse(amount(step.loss)),
                if_worse(self.score_text(step, step.best_score)),
                if_worse(step.best_certainty.to_string()),
                better_line(step),
            ]
        };
        Table::new(
            ["#", "side", "move", "score", "", "loss", "best", "", "better line"],
            self.numbered().map(row),
        )
    }

    fn count(&self, side: Side, mark: &str) -> usize {
        self.review.moves.iter().filter(|step| step.side == side && step.mark == mark).count()
    }

    fn totals(&self) -> Table {
        let row = |side: Side| {
            let [inaccuracies, mistakes, blunders] =
                MARKS.map(|(mark, _)| self.count(side, mark).to_string());
            let loss = amount(self.review.total_loss(side));
            [
                player_name(self.game, self.record, side).to_owned(),
                loss,
                inaccuracies,
                mistakes,
                blunders,
            ]
        };
        let [first, second, third] = MARKS.map(|(mark, name)| format!("{name} {mark}"));
        Table::new(["player", "total loss", &first, &second, &third], Side::BOTH.map(row))
    }

    /// Such as `Move 31, Black's g7, loses 6 discs and turns a win into a draw`.
    fn describe(&self, number: usize) -> String {
        let step = &self.review.moves[number - 1];
        let turn = turn_text(step).map(|turn| format!(" and {turn}")).unwrap_or_default();
        let side = self.side_name(step.side);
        let loss = amount(step.loss);
        let unit = self.scale.unit;
        let certainty = step.loss_certainty();
        format!("Move {number}, {side}'s {}, loses {loss} {unit}{turn} ({certainty})", step.name)
    }

    fn turning_points(&self) -> Vec<usize> {
        self.numbered().filter(|(_, step)| step.turn.is_some()).map(|it| it.0).collect()
    }

    /// Where the game was lost, or else its last turning point.
    fn verdict(&self) -> String {
        if let Some(loser) = self.record.result.winner.map(Side::other) {
            let name = player_name(self.game, self.record, loser);
            return format!("{name} {}.", verdict::how_lost(&self.review.moves, loser, self.scale));
        }
        match self.turning_points().last() {
            Some(&number) => {
                format!("The last turning point: {}.", self.describe(number).replacen('M', "m", 1))
            }
            None => "The game had no turning point.".to_owned(),
        }
    }

    /// For the terminal.
    pub fn text(&self) -> String {
        let turn = |number| format!("{}.\n", self.describe(number));
        let turns: String = self.turning_points().into_iter().map(turn).collect();
        let turns = if turns.is_empty() { turns } else { format!("Turning points:\n{turns}\n") };
        let facts = facts(self.game, self.record);
        let legend = self.legend();
        let moves = self.moves();
        let totals = self.totals();
        format!("{facts}\n{legend}\n{moves}\n{turns}{totals}\n{}", sanitize(&self.verdict()))
    }

    /// Its line among many games.
    pub fn line(&self) -> String {
        let Self { game, record, .. } = *self;
        let [first, second] = Side::BOTH.map(|side| {
            let loss = self.review.total_loss(side);
            format!("{} (gave away {loss:.1})", player_name(game, record, side))
        });
        let (result, opening) = (result_text(game, record), record.opening.unwrap_or_default());
        sanitize(format!("{:>5}  {first}  v  {second}:  {result}  {opening}", record.id).trim_end())
    }

    /// As `analyze --json` prints it.
    pub fn json(&self) -> Result<impl Serialize> {
        let review = self.numbered().map(|(ply, step)| ReviewedMoveJson {
            ply,
            side: self.side_name(step.side).to_lowercase(),
            r#move: &step.name,
            score: step.score,
            best: step.better.first().unwrap_or(&step.name),
            best_score: step.best_score,
            line: &step.better,
            loss: step.loss,
            exact: step.loss_certainty().is_exact(),
            certainty: step.certainty.name(),
            confidence: step.certainty.confidence(),
            best_certainty: step.best_certainty.name(),
            best_confidence: step.best_certainty.confidence(),
            mark: step.mark,
        });
        Ok(ReviewJson {
            record: RecordJson::new(self.game, self.record)?,
            review: review.collect(),
            turning_points: self.turning_points(),
            total_loss: OrderedMap::by_side(self.game.profile().sides, |side| {
                self.review.total_loss(side)
            }),
            verdict: self.verdict(),
            nodes: self.review.nodes,
        })
    }

    /// The record with each move's score in its comment, and a better line for each marked move.
    /// They replace those of an earlier review.
    /// With `has_scores`, the scores are also given as numbers, which only GGF can hold.
    pub fn annotated(&self, has_scores: bool) -> GameRecord {
        let mut record = self.record.clone();
        annotations::remove_review(&mut record.annotations);
        let preamble = format!("{} {}", self.legend(), self.verdict());
        annotations::add_comment(record.annotations.entry(0).or_default(), &preamble);
        for (number, step) in self.numbered() {
            let mut comment = format!("{} {}", self.score_text(step, step.score), step.certainty);
            if let Some(better) = step.better.first().filter(|_| step.loss > 0.0) {
                let turn = turn_text(step).map(|turn| format!(", and {turn}")).unwrap_or_default();
                let loss = amount(step.loss);
                comment +=
                    &format!("; {}{} loses {loss} against {better}{turn}", step.name, step.mark);
            }
            let annotation = record.annotations.entry(number).or_default();
            annotations::add_comment(annotation, &comment);
            if has_scores {
                annotation.score = Some(self.scale.measure(step.score));
            }
            if !step.mark.is_empty() {
                annotations::add_line(annotation, &step.better);
            }
        }
        record
    }
}
