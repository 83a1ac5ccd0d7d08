//! A review as a page.

use maud::{Markup, PreEscaped, html};
use tetrarch_core::{Diagram, Drawing, GameState, Result, Side};

use super::{ReviewReport, better_line};
use crate::record::{facts, player_name};
use crate::svg::{self, Marks};
use crate::{Page, Plot};

const MAX_BOARDS: usize = 17;

fn diagram(state: &dyn GameState) -> Option<Diagram> {
    match state.drawing(None, None) {
        Drawing::Board { diagram, .. } => Some(diagram),
        Drawing::Map(_) => None,
    }
}

pub(super) fn diagram_after(state: &dyn GameState, name: &str) -> Option<Diagram> {
    let mut after = state.duplicate();
    after.play_text(name).ok()?;
    diagram(&*after)
}

pub(super) fn figure(state: &dyn GameState, marks: &Marks, caption: Markup) -> Markup {
    let board = diagram(state).map(|diagram| svg::board(&diagram, marks, &state.position()));
    html! { figure { (PreEscaped(board.unwrap_or_default())) figcaption { (caption) } } }
}

impl ReviewReport<'_> {
    /// The numbers of the moves that get a board: turning points first, then the greatest losses.
    fn costliest(&self) -> Vec<usize> {
        let mut marked: Vec<_> =
            self.numbered().filter(|(_, step)| !step.mark.is_empty()).collect();
        marked.sort_by(|(_, left), (_, right)| {
            right.turn.is_some().cmp(&left.turn.is_some()).then(right.loss.total_cmp(&left.loss))
        });
        marked.into_iter().map(|(number, _)| number).take(MAX_BOARDS).collect()
    }

    fn boards(&self) -> Result<Markup> {
        let shown = self.costliest();
        let mut state = self.game.start_of(self.record)?;
        let mut figures = Vec::new();
        for (number, step) in self.numbered() {
            if shown.contains(&number) {
                let marks = Marks {
                    played: diagram_after(&*state, &step.name),
                    better: step.better.first().and_then(|name| diagram_after(&*state, name)),
                };
                let caption =
                    html! { (self.describe(number)) ". Better: " b { (better_line(step)) } };
                figures.push(figure(&*state, &marks, caption));
            }
            state.play_text(&step.name)?;
        }
        figures.push(figure(&*state, &Marks::default(), html! { "The last position" }));
        Ok(html! { .plots.boards { @for figure in figures { (figure) } } })
    }

    /// A page with the score graph and boards.
    pub fn page(&self) -> Result<String> {
        let Self { game, record, .. } = *self;
        let [first, second] = Side::BOTH.map(|side| player_name(game, record, side));
        let title = format!("{first} against {second}");
        let mut page =
            Page::new(game.profile().title, title, &self.verdict(), &facts(game, record));
        let axis = format!("{}'s lead in {}", self.side_name(Side::First), self.scale.unit);
        let graph = Plot::scores(&axis, &self.course(), &self.turning_points());
        let caption = format!("Dots are turning points. {}", self.certainty_of_course());
        page.plots("The course of the game", &caption, [graph]);
        page.section("What each player gave away", "", self.totals());
        let legend = "A cross marks the move that was played, and a ring the better one.";
        page.section("The costliest moves", legend, self.boards()?);
        page.section("Every move", &self.legend(), self.moves());
        Ok(page.finish())
    }
}
