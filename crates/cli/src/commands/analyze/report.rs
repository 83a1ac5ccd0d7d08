//! A review as text, as JSON, and as notes on its record.

use serde_json::{Value, json};
use tetrarch_core::{Advantage, Certainty, Review, ReviewedMove, Score, Side};
use tetrarch_records::{Format, Record, Recorded};
use tetrarch_report::{Table, sanitize};

use super::verdict;
use crate::games::{facts, player_name, record_json};
use crate::printing::names;

const SHOWN_PLIES: usize = 6;
const MARKS: [(&str, &str); 3] = [("?!", "inaccuracies"), ("?", "mistakes"), ("??", "blunders")];

pub(super) struct Report<'a, G: Recorded> {
    pub record: &'a Record<G>,
    pub review: &'a Review<G::Move>,
}

fn side_name<G: Recorded>(side: Side) -> &'static str {
    G::SIDES[side.index()].name
}

fn for_first_side<M>(step: &ReviewedMove<M>, score: Score) -> Score {
    if step.side == Side::First { score } else { -score }
}

/// One of a move's scores, as the first side's lead. A forced result names its winner, since "win"
/// beside the loser's move would read as theirs.
fn score_text<G: Recorded>(step: &ReviewedMove<G::Move>, score: Score) -> String {
    let Some(plies) = score.plies_to_end() else { return for_first_side(step, score).to_string() };
    let winner = if score.is_win() { step.side } else { step.side.other() };
    format!("{} wins in {plies}", side_name::<G>(winner))
}

fn amount(units: f64) -> String {
    if units.fract() == 0.0 { format!("{units}") } else { format!("{units:.2}") }
}

pub(super) fn better_line<G: Recorded>(step: &ReviewedMove<G::Move>) -> String {
    names(&step.better[..step.better.len().min(SHOWN_PLIES)]).join(" ")
}

/// Such as `turns a win into a draw`.
fn turn_text<M>(step: &ReviewedMove<M>) -> Option<String> {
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

impl<G: Recorded> Report<'_, G> {
    pub fn numbered(&self) -> impl Iterator<Item = (usize, &ReviewedMove<G::Move>)> {
        (1..).zip(&self.review.moves)
    }

    /// The first side's lead at the start, and after each move.
    pub fn course(&self) -> Vec<f64> {
        let moves = &self.review.moves;
        let start = moves.first().map(|step| for_first_side(step, step.best_score));
        let later = moves.iter().map(|step| for_first_side(step, step.score));
        start.into_iter().chain(later).map(|score| G::SCALE.measure(score)).collect()
    }

    pub fn legend(&self) -> String {
        format!("Scores are in {}, for {}.", G::SCALE.unit, side_name::<G>(Side::First))
    }

    /// Where the scores of the [`course`](Self::course) stop being estimates.
    pub fn certainty_of_course(&self) -> String {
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

    pub fn moves(&self) -> Table {
        let row = |(number, step): (usize, &ReviewedMove<G::Move>)| {
            let if_worse = |text: String| if step.better.is_empty() { String::new() } else { text };
            [
                number.to_string(),
                side_name::<G>(step.side).to_owned(),
                format!("{}{}", step.step, step.mark),
                score_text::<G>(step, step.score),
                step.certainty.to_string(),
                if_worse(amount(step.loss)),
                if_worse(score_text::<G>(step, step.best_score)),
                if_worse(step.best_certainty.to_string()),
                better_line::<G>(step),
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

    pub fn totals(&self) -> Table {
        let row = |side: Side| {
            let [inaccuracies, mistakes, blunders] =
                MARKS.map(|(mark, _)| self.count(side, mark).to_string());
            let loss = amount(self.review.total_loss(side));
            [player_name(self.record, side).to_owned(), loss, inaccuracies, mistakes, blunders]
        };
        let [first, second, third] = MARKS.map(|(mark, name)| format!("{name} {mark}"));
        Table::new(["player", "total loss", &first, &second, &third], Side::BOTH.map(row))
    }

    /// Such as `Move 31, Black's g7, loses 6 discs and turns a win into a draw`.
    pub fn describe(&self, number: usize) -> String {
        let step = &self.review.moves[number - 1];
        let turn = turn_text(step).map(|turn| format!(" and {turn}")).unwrap_or_default();
        let side = side_name::<G>(step.side);
        let loss = amount(step.loss);
        let unit = G::SCALE.unit;
        let certainty = step.loss_certainty();
        format!("Move {number}, {side}'s {}, loses {loss} {unit}{turn} ({certainty})", step.step)
    }

    pub fn turning_points(&self) -> Vec<usize> {
        self.numbered().filter(|(_, step)| step.turn.is_some()).map(|it| it.0).collect()
    }

    /// Where the game was lost, or else its last turning point.
    pub fn verdict(&self) -> String {
        if let Some(loser) = self.record.ending.and_then(|it| it.winner).map(Side::other) {
            let name = player_name(self.record, loser);
            return format!("{name} {}.", verdict::how_lost(&self.review.moves, loser, G::SCALE));
        }
        match self.turning_points().last() {
            Some(&number) => {
                format!("The last turning point: {}.", self.describe(number).replacen('M', "m", 1))
            }
            None => "The game had no turning point.".to_owned(),
        }
    }

    pub fn text(&self) -> String {
        let turn = |number| format!("{}.\n", self.describe(number));
        let turns: String = self.turning_points().into_iter().map(turn).collect();
        let turns = if turns.is_empty() { turns } else { format!("Turning points:\n{turns}\n") };
        let facts = facts(self.record);
        let legend = self.legend();
        let moves = self.moves();
        let totals = self.totals();
        format!("{facts}\n{legend}\n{moves}\n{turns}{totals}\n{}", sanitize(&self.verdict()))
    }

    pub fn json(&self) -> Value {
        let key = |side| side_name::<G>(side).to_lowercase();
        let step = |(number, step): (usize, &ReviewedMove<G::Move>)| {
            json!({
                "ply": number,
                "side": key(step.side),
                "move": step.step.to_string(),
                "score": Value::from(step.score),
                "best": step.better.first().unwrap_or(&step.step).to_string(),
                "best_score": Value::from(step.best_score),
                "line": names(&step.better),
                "loss": step.loss,
                "exact": step.loss_certainty().is_exact(),
                "certainty": step.certainty.name(),
                "confidence": step.certainty.confidence(),
                "best_certainty": step.best_certainty.name(),
                "best_confidence": step.best_certainty.confidence(),
                "mark": step.mark,
            })
        };
        let mut json = record_json(self.record);
        json["review"] = self.numbered().map(step).collect();
        json["turning_points"] = self.turning_points().into();
        json["total_loss"] =
            Value::from_iter(Side::BOTH.map(|side| (key(side), self.review.total_loss(side))));
        json["verdict"] = self.verdict().into();
        json["nodes"] = self.review.nodes.into();
        json
    }
}

/// Adds each move's score to what is said of it, and a better line to each marked one.
pub(super) fn annotate<G: Recorded>(
    record: &mut Record<G>,
    review: &Review<G::Move>,
    format: Format,
) {
    let report = Report { record, review };
    let mut comments = vec![format!("{} {}", report.legend(), report.verdict())];
    comments.extend(review.moves.iter().map(|step| {
        let mut comment = format!("{} {}", score_text::<G>(step, step.score), step.certainty);
        if let Some(better) = step.better.first().filter(|_| step.loss > 0.0) {
            let turn = turn_text(step).map(|turn| format!(", and {turn}")).unwrap_or_default();
            comment += &format!(
                "; {}{} loses {} against {better}{turn}",
                step.step,
                step.mark,
                amount(step.loss)
            );
        }
        comment
    }));
    for (number, comment) in comments.into_iter().enumerate() {
        let annotation = record.annotations.entry(number).or_default();
        annotation.comment = format!("{} {comment}", annotation.comment).trim_start().to_owned();
        if let Some(step) = number.checked_sub(1).map(|index| &review.moves[index]) {
            if format == Format::Ggf {
                annotation.score = Some(G::SCALE.measure(step.score));
            }
            annotation.alternative =
                if step.mark.is_empty() { Vec::new() } else { step.better.clone() };
        }
    }
}
