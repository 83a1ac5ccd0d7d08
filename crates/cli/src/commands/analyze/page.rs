//! A review as a page.

use maud::html;
use tetrarch_core::Side;
use tetrarch_records::Recorded;
use tetrarch_report::{Page, Plot, diagram};

use super::report::{Report, better_line};
use crate::games::{facts, player_name};

const MAX_BOARDS: usize = 17;

pub(super) fn page<G: Recorded>(report: &Report<G>) -> String {
    let record = report.record;
    let moves = &report.review.moves;
    let [first, second] = Side::BOTH.map(|side| player_name(record, side));
    let mut page =
        Page::new(G::TITLE, format!("{first} against {second}"), &report.verdict(), &facts(record));
    let axis = format!("{}'s lead in {}", G::SIDES[0].name, G::SCALE.unit);
    let graph = Plot::scores(&axis, &report.course(), &report.turning_points());
    let caption = format!("Dots are turning points. {}", report.certainty_of_course());
    page.plots("The course of the game", &caption, [graph]);
    page.section("What each player gave away", "", report.totals());

    let mut shown: Vec<_> = report.numbered().filter(|(_, step)| !step.mark.is_empty()).collect();
    shown.sort_by(|(_, left), (_, right)| {
        right.turn.is_some().cmp(&left.turn.is_some()).then(right.loss.total_cmp(&left.loss))
    });
    shown.truncate(MAX_BOARDS);
    let boards = html! {
        .plots.boards {
            @for (number, position, step) in record.steps().filter(|it| shown.iter().any(|shown| shown.0 == it.0)) {
                figure {
                    (diagram::<G>(&position, Some(step), moves[number - 1].better.first().copied()))
                    figcaption { (report.describe(number)) ". Better: " b { (better_line::<G>(&moves[number - 1])) } }
                }
            }
            figure { (diagram::<G>(record.position(), None, None)) figcaption { "The last position" } }
        }
    };
    page.section(
        "The costliest moves",
        "A cross marks the move that was played, and a ring the better one.",
        boards,
    );
    page.section("Every move", &report.legend(), report.moves());
    page.finish()
}
