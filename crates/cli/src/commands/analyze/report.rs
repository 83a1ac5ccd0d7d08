//! A review as text, as JSON, and as notes on its record.

use serde_json::{Value, json};
use tetrarch_core::{Advantage, Review, ReviewedMove, Score, Side};
use tetrarch_records::{Format, Record, Recorded};

use crate::commands::printing::{harmless, names};
use crate::games::{facts, player_name, record_json};
use crate::report::Table;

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

fn amount(units: f64) -> String {
    if units.fract() == 0.0 { format!("{units}") } else { format!("{units:.2}") }
}

pub(super) fn better_line<G: Recorded>(step: &ReviewedMove<G::Move>) -> String {
    names(&step.better[..step.better.len().min(SHOWN_PLIES)]).join(" ")
}

/// Such as `turns a win into a draw`.
fn turn_text<M>(step: &ReviewedMove<M>) -> Option<String> {
    let words = match step.exact {
        true => ["a loss", "a draw", "a win"],
        false => ["a worse game", "a level game", "a better game"],
    };
    let word = |advantage: Advantage| words[advantage as usize];
    step.turn.map(|[before, after]| format!("turns {} into {}", word(before), word(after)))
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

    pub fn moves(&self) -> Table {
        let row = |(number, step): (usize, &ReviewedMove<G::Move>)| {
            let if_worse = |text: String| if step.better.is_empty() { String::new() } else { text };
            [
                number.to_string(),
                side_name::<G>(step.side).to_owned(),
                format!("{}{}", step.step, step.mark),
                for_first_side(step, step.score).to_string(),
                if step.exact { "exact" } else { "" }.to_owned(),
                if_worse(amount(step.loss)),
                if_worse(for_first_side(step, step.best_score).to_string()),
                better_line::<G>(step),
            ]
        };
        Table::new(
            ["#", "side", "move", "score", "", "loss", "best", "better line"],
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
        let (side, loss, unit) = (side_name::<G>(step.side), amount(step.loss), G::SCALE.unit);
        format!("Move {number}, {side}'s {}, loses {loss} {unit}{turn}", step.step)
    }

    pub fn turning_points(&self) -> Vec<usize> {
        self.numbered().filter(|(_, step)| step.turn.is_some()).map(|it| it.0).collect()
    }

    /// The loser's last move from a position that was not yet lost, or else its costliest.
    pub fn verdict(&self) -> String {
        let Some(loser) = self.record.ending.and_then(|it| it.winner).map(Side::other) else {
            return match self.turning_points().last() {
                Some(&number) => format!(
                    "The last turning point: {}.",
                    self.describe(number).replacen('M', "m", 1)
                ),
                None => "The game had no turning point.".to_owned(),
            };
        };
        let own = || self.numbered().filter(|(_, step)| step.side == loser);
        let is_behind = |step: &ReviewedMove<G::Move>| step.score < Score::ZERO;
        let name = player_name(self.record, loser);
        let last_chance = own().filter(|(_, step)| step.turn.is_some() && is_behind(step)).last();
        let recovers =
            |&(at, _): &(usize, _)| own().any(|(number, step)| number > at && !is_behind(step));
        let costliest = own()
            .filter(|it| it.1.loss > 0.0)
            .max_by(|left, right| left.1.loss.total_cmp(&right.1.loss));
        match (last_chance.filter(|it| !recovers(it)), costliest) {
            _ if own().last().is_none_or(|(_, step)| !is_behind(step)) => {
                format!("{name} was not behind after their last move.")
            }
            (Some((number, step)), _) => format!(
                "{name} lost the game at move {number}, {}; {} was better.",
                step.step, step.better[0]
            ),
            (None, Some((number, step))) => format!(
                "{name} fell behind gradually. The costliest move was {number}, {}.",
                step.step
            ),
            (None, None) => format!("No better move was found for {name}."),
        }
    }

    pub fn text(&self) -> String {
        let turn = |number| format!("{}.\n", self.describe(number));
        let turns: String = self.turning_points().into_iter().map(turn).collect();
        let turns = if turns.is_empty() { turns } else { format!("Turning points:\n{turns}\n") };
        let (facts, legend, moves, totals) =
            (facts(self.record), self.legend(), self.moves(), self.totals());
        format!("{facts}\n{legend}\n{moves}\n{turns}{totals}\n{}", harmless(&self.verdict()))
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
                "exact": step.exact,
                "mark": step.mark,
            })
        };
        let mut json = record_json(self.record);
        json["review"] = self.numbered().map(step).collect();
        json["turning_points"] = self.turning_points().into();
        json["total_loss"] =
            Value::from_iter(Side::BOTH.map(|side| (key(side), self.review.total_loss(side))));
        json["verdict"] = self.verdict().into();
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
        let mut comment = format!(
            "{}{}",
            for_first_side(step, step.score),
            if step.exact { " exact" } else { "" }
        );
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
