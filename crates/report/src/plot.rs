//! Plots, as SVG for a page.

use std::error::Error;
use std::ops::Range;

use maud::{Markup, PreEscaped, Render, html};
use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use tetrarch_core::Parameter;

use crate::sanitize;

/// A plot that fills the page is drawn in both widths, since scaling it to a phone would make its
/// text too small. The style sheet shows the one that fits.
const WIDE: u32 = 780;
const NARROW: u32 = 340;
// The style sheet finds these colours by their values, to change them in the dark.
const INK: RGBColor = RGBColor(31, 41, 51);
const GRID: RGBColor = RGBColor(228, 231, 235);
const ABOVE: RGBColor = RGBColor(67, 147, 195);
const BELOW: RGBColor = RGBColor(230, 130, 70);
/// The most pixels for a label beside its bar.
const MAX_LABEL: u32 = 260;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;
type Drawn<T = ()> = Result<T, Box<dyn Error>>;

/// A chart, as SVG.
pub struct Plot {
    svg: String,
    /// The same for a phone. A plot that is small anyway has none, and has a caption.
    narrow_svg: Option<String>,
    /// What it shows, which is all that a screen reader gets.
    label: String,
}

/// One bar of a chart.
pub struct Bar {
    /// What it stands for.
    pub label: String,
    /// An infinite one reaches the edge.
    pub value: f64,
    /// The ends of its error bar.
    pub interval: Option<[f64; 2]>,
}

impl Render for Plot {
    fn render(&self) -> Markup {
        html! {
            figure {
                @if self.narrow_svg.is_none() { figcaption { (self.label) } }
                .plot role="img" aria-label=(self.label) {
                    @if let Some(narrow_svg) = &self.narrow_svg {
                        .for-desk { (PreEscaped(&self.svg)) }
                        .for-phone { (PreEscaped(narrow_svg)) }
                    } @else { (PreEscaped(&self.svg)) }
                }
            }
        }
    }
}

fn font(across: HPos) -> TextStyle<'static> {
    ("sans-serif", 15).into_font().color(&INK).pos(Pos::new(across, VPos::Center))
}

/// A generous guess, since the reader's font is not known.
fn letter_width(letter: char) -> u32 {
    match letter {
        'm' | 'w' | 'M' | 'W' | '@' | '%' => 12,
        'A'..='Z' => 9,
        _ if letter.is_ascii() => 7,
        _ => 13,
    }
}

fn text_width(text: &str) -> u32 {
    text.chars().map(letter_width).sum()
}

/// Cuts the middle out of a text that is wider than `room`, since names often differ at the end.
fn fitted(text: &str, room: u32) -> String {
    if text_width(text) <= room {
        return text.to_owned();
    }
    let half = |letters: &mut dyn Iterator<Item = char>| {
        let mut width = 0;
        Vec::from_iter(letters.take_while(|&letter| {
            width += letter_width(letter);
            2 * width + letter_width('…') <= room
        }))
    };
    let start = half(&mut text.chars());
    let end = half(&mut text.chars().rev());
    start.into_iter().chain(['…']).chain(end.into_iter().rev()).collect()
}

/// How many labels the x axis has room for.
fn x_ticks(area: &Area) -> usize {
    if is_narrow(area) { 5 } else { 10 }
}

fn is_narrow(area: &Area) -> bool {
    area.dim_in_pixel().0 < WIDE
}

fn svg_of(size: (u32, u32), paint: impl FnOnce(&Area) -> Drawn) -> String {
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
    paint(&area).and_then(|()| Ok(area.present()?)).expect("drawing into a string cannot fail");
    drop(area);
    svg
}

/// A range that holds the finite values, with some room.
fn around(values: impl IntoIterator<Item = f64>) -> Range<f64> {
    let finite = values.into_iter().filter(|value| value.is_finite());
    let (least, most) =
        finite.fold((f64::MAX, f64::MIN), |(least, most), it| (least.min(it), most.max(it)));
    let is_flat = most - least <= 1e-6 * most.abs().max(1e-6);
    let room = if is_flat { (0.1 * most.abs()).max(1.0) } else { 0.08 * (most - least) };
    least - room..most + room
}

/// Four significant digits at most.
fn short(value: f64) -> String {
    let rounded: f64 = format!("{value:.3e}").parse().unwrap_or(value);
    if value.abs() < 1e-10 { "0".to_owned() } else { rounded.to_string() }
}

/// Axes with about `ticks` labels each. With none, the y axis is left for the caller.
fn axes<'a, 'b>(
    area: &'a Area<'b>,
    [x, y]: [Range<f64>; 2],
    names: [&str; 2],
    ticks: [usize; 2],
    left: u32,
) -> Drawn<Chart<'a, 'b>> {
    let mut builder = ChartBuilder::on(area);
    builder.margin(8).margin_right(20).x_label_area_size(40).y_label_area_size(left);
    let mut chart = builder.build_cartesian_2d(x, y)?;
    let mut mesh = chart.configure_mesh();
    let label = |value: &f64| short(*value);
    mesh.x_labels(ticks[0]).y_labels(ticks[1].max(2)).x_desc(names[0]).y_desc(names[1]);
    mesh.x_label_formatter(&label).y_label_formatter(&label).label_style(("sans-serif", 15, &INK));
    mesh.max_light_lines(0).bold_line_style(GRID).axis_style(GRID);
    if ticks[1] == 0 {
        mesh.disable_y_mesh().disable_y_axis();
    }
    mesh.draw()?;
    Ok(chart)
}

impl Plot {
    fn small(label: &str, size: (u32, u32), paint: impl FnOnce(&Area) -> Drawn) -> Self {
        Self { svg: svg_of(size, paint), narrow_svg: None, label: sanitize(label) }
    }

    /// `heights` are those of the wide drawing and the narrow one.
    fn full_width(label: &str, heights: [u32; 2], paint: impl Fn(&Area) -> Drawn) -> Self {
        Self {
            svg: svg_of((WIDE, heights[0]), &paint),
            narrow_svg: Some(svg_of((NARROW, heights[1]), &paint)),
            label: sanitize(label),
        }
    }

    /// Horizontal bars, from the top.
    pub fn bars(axis: &str, bars: &[Bar]) -> Self {
        let ends = |bar: &Bar| bar.interval.unwrap_or([bar.value; 2]);
        let x = around(bars.iter().flat_map(ends).chain([0.0]));
        let widest = bars.iter().map(|bar| text_width(&bar.label)).max().unwrap_or(0);
        // On a phone, long labels stand above their bars.
        let is_crowded = widest > NARROW / 3;
        let row_heights = [28, if is_crowded { 40 } else { 28 }];
        let heights = row_heights.map(|height| 56 + height * bars.len() as u32);
        Self::full_width(&format!("Bars of {axis}"), heights, |area| {
            let is_stacked = is_crowded && is_narrow(area);
            let left = if is_stacked { 8 } else { 8 + widest.min(MAX_LABEL) };
            let (middle, reach) = if is_stacked { (0.7, 0.2) } else { (0.5, 0.33) };
            let rows = bars.len() as f64;
            let ticks = [x_ticks(area), 0];
            let mut chart = axes(area, [x.clone(), 0.0..rows], [axis, ""], ticks, left)?;
            for (row, bar) in bars.iter().enumerate() {
                let y = rows - row as f64 - middle;
                let value = bar.value.clamp(x.start, x.end);
                let colour = if value < 0.0 { BELOW } else { ABOVE };
                chart.draw_series([Rectangle::new(
                    [(0.0, y + reach), (value, y - reach)],
                    colour.filled(),
                )])?;
                let [low, high] = ends(bar);
                chart.draw_series(
                    bar.interval
                        .map(|_| ErrorBar::new_horizontal(y, low, value, high, INK.filled(), 7)),
                )?;
                if bar.value.is_infinite() {
                    let middle = chart.backend_coord(&(value / 2.0, y));
                    area.draw_text("unbounded", &font(HPos::Center), middle)?;
                }
                let (edge, height) = chart.backend_coord(&(x.start, y));
                let label = sanitize(&bar.label);
                if is_stacked {
                    let label = fitted(&label, NARROW - 32);
                    area.draw_text(&label, &font(HPos::Left), (edge, height - 17))?;
                } else {
                    let label = fitted(&label, MAX_LABEL);
                    area.draw_text(&label, &font(HPos::Right), (edge - 8, height))?;
                }
                // The line of zero must not strike through a label.
                let span = if is_stacked { 0.25 } else { 0.5 };
                chart.draw_series(LineSeries::new([(0.0, y - span), (0.0, y + span)], INK))?;
            }
            Ok(())
        })
    }

    /// A small plot of a value against the games played. There is at least one point.
    pub fn course(name: &str, points: &[(f64, f64)]) -> Self {
        let games = points.iter().fold(1.0, |most, point| point.0.max(most));
        Self::small(name, (256, 160), |area| {
            let ranges = [0.0..games, around(points.iter().map(|point| point.1))];
            let line = LineSeries::new(points.iter().copied(), ABOVE.stroke_width(2));
            axes(area, ranges, ["games", ""], [4, 5], 44)?.draw_series(line)?;
            Ok(())
        })
    }

    /// An estimate and its interval against the games played.
    pub fn band(axis: &str, points: &[(f64, f64, [f64; 2])]) -> Self {
        let games = points.iter().fold(1.0, |most, point| point.0.max(most));
        Self::band_over(["games", axis], 0.0..games, points)
    }

    /// The same against any count. `names` are those of the x axis and the y axis.
    pub fn band_over(names: [&str; 2], x: Range<f64>, points: &[(f64, f64, [f64; 2])]) -> Self {
        Self::full_width(&format!("{} against {}", names[1], names[0]), [300, 260], |area| {
            let y = around(points.iter().flat_map(|point| point.2).chain([0.0]));
            let ticks = x_ticks(area).min((x.end - x.start) as usize + 1);
            let mut chart = axes(area, [x.clone(), y], names, [ticks, 8], 56)?;
            let edge = |side: usize| points.iter().map(move |point| (point.0, point.2[side]));
            let outline: Vec<_> = edge(0).chain(edge(1).rev()).collect();
            chart.draw_series([Polygon::new(outline, ABOVE.mix(0.2))])?;
            chart.draw_series(LineSeries::new([(x.start, 0.0), (x.end, 0.0)], INK))?;
            let estimates = points.iter().map(|point| (point.0, point.1));
            chart.draw_series(LineSeries::new(estimates, ABOVE.stroke_width(2)))?;
            Ok(())
        })
    }

    /// A score after each move, from 0. The moves in `marked` get a dot.
    pub fn scores(axis: &str, scores: &[f64], marked: &[usize]) -> Self {
        let points = || (0..).map(f64::from).zip(scores.iter().copied());
        let last = (scores.len() as f64 - 1.0).max(1.0);
        Self::full_width(&format!("{axis} after each move"), [300, 260], |area| {
            let ranges = [0.0..last, around(scores.iter().copied().chain([0.0]))];
            let mut chart =
                axes(area, ranges, ["move", axis], [scores.len().clamp(2, x_ticks(area)), 8], 56)?;
            let outline: Vec<_> =
                [(0.0, 0.0)].into_iter().chain(points()).chain([(last, 0.0)]).collect();
            chart.draw_series([Polygon::new(outline, ABOVE.mix(0.2))])?;
            chart.draw_series(LineSeries::new([(0.0, 0.0), (last, 0.0)], INK))?;
            chart.draw_series(LineSeries::new(points(), ABOVE.stroke_width(2)))?;
            chart.draw_series(
                marked.iter().map(|&at| Circle::new((at as f64, scores[at]), 5, BELOW.filled())),
            )?;
            Ok(())
        })
    }

    /// The piece-square table of that name, as its board is drawn.
    pub fn heat_map(caption: &str, table: &str, parameters: &[Parameter]) -> Self {
        const SIDE: u32 = 46;
        let mut cells = Vec::new();
        for parameter in parameters {
            let squares = parameter.squares.iter().filter(|(name, _)| *name == table);
            cells.extend(
                squares
                    .flat_map(|(_, squares)| squares)
                    .map(|square| (square.map(u32::from), parameter.value)),
            );
        }
        let [columns, rows] =
            [0, 1].map(|axis| cells.iter().map(|cell| cell.0[axis] + 1).max().unwrap_or(1));
        let greatest = cells.iter().fold(f64::MIN_POSITIVE, |most, cell| cell.1.abs().max(most));
        let decimals = (1.0 - greatest.log10().floor()).clamp(0.0, 3.0) as usize;
        Self::small(caption, (SIDE * columns, SIDE * rows), |area| {
            let squares = area.split_evenly((rows as usize, columns as usize));
            for ([column, row], value) in cells {
                let square = squares[(row * columns + column) as usize].margin(0, 1, 0, 1);
                square.fill(
                    &(if value < 0.0 { BELOW } else { ABOVE })
                        .mix(0.05 + 0.95 * value.abs() / greatest),
                )?;
                square.draw_text(
                    &format!("{value:.decimals$}"),
                    &font(HPos::Center),
                    (SIDE as i32 / 2, SIDE as i32 / 2),
                )?;
            }
            Ok(())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_label_keeps_both_its_ends() {
        assert_eq!(fitted("short", 100), "short");
        let label = fitted(&format!("first{}last", "W".repeat(80)), 200);
        assert!(label.starts_with("first") && label.ends_with("last") && text_width(&label) <= 200);
    }

    #[test]
    fn odd_values_and_labels_are_drawn_as_text() {
        for value in [0.0, f64::INFINITY, f64::NEG_INFINITY, 1e12, -1e-12] {
            let bars = [Bar { label: "<script>".to_owned(), value, interval: None }];
            let svg = Plot::bars("Elo", &bars).svg;
            assert!(svg.contains("&lt;script&gt;") && !svg.contains("NaN"), "{value}");
        }
        for value in [0.0, 1e12, -1e-12] {
            assert!(Plot::course("a", &[(0.0, value), (2.0, value)]).svg.contains("polyline"));
        }
    }
}
