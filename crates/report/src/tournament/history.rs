//! Earlier runs of a tournament, as its site shows them.

use maud::html;
use tetrarch_arena::{KeptRun, KeptStanding};

use super::pages::slug;
use crate::{Facts, Page, Plot, Table};

const COLUMNS: [&str; 7] = ["rank", "points", "won", "drawn", "lost", "rating", "±"];

pub(super) fn path_of(run: &KeptRun) -> String {
    format!("runs/{}.html", run.number)
}

fn cells(line: &KeptStanding) -> impl Iterator<Item = String> {
    let rank = line.rank.map_or("staff".to_owned(), |rank| rank.to_string());
    let rating =
        line.rating.map(|[elo, error]| [format!("{:+}", elo.round() + 0.0), format!("{error:.0}")]);
    let results = line.results.map(|count| count.to_string());
    [rank, line.points.to_string()].into_iter().chain(results).chain(rating.unwrap_or_default())
}

fn leaders(run: &KeptRun) -> String {
    let first = Vec::from_iter(run.standings.iter().filter(|line| line.rank == Some(1)));
    match first[..] {
        [leader] => leader.name.clone(),
        _ => format!("{} entries", first.len()),
    }
}

/// A section that lists them all, the latest first.
pub(super) fn add_runs(page: &mut Page, runs: &[KeptRun]) {
    let row = |run: &KeptRun| {
        [run.ended.clone(), run.number.to_string(), run.standings.len().to_string(), leaders(run)]
    };
    let mut table =
        Table::new(["ended", "run", "entries", "in the lead"], runs.iter().rev().map(row));
    table.links.extend(runs.iter().rev().enumerate().map(|(row, run)| ([row, 0], path_of(run))));
    page.section("Runs", "The standings after each run.", table);
}

/// Sections with one entry's results in each run. `site` leads to the site's top, if there is one.
pub(super) fn add_entry_history(page: &mut Page, name: &str, runs: &[KeptRun], site: Option<&str>) {
    let own = |run| Some((run, KeptRun::line_of(run, name)?));
    let lines = Vec::from_iter(runs.iter().filter_map(own));
    let point = |(run, line): &(&KeptRun, &KeptStanding)| {
        line.rating.map(|[elo, error]| (run.number as f64, elo, [elo - error, elo + error]))
    };
    let points = Vec::from_iter(lines.iter().filter_map(point));
    if let [first, .., last] = points[..] {
        let remark = "With its 95% interval. The average of each run's entries is 0.";
        let plot = Plot::band_over(["run", "Elo"], first.0..last.0, &points);
        page.plots("Its rating over time", remark, [plot]);
    }
    if lines.len() > 1 {
        let row = |(run, line): &(&KeptRun, &KeptStanding)| {
            [run.ended.clone(), run.number.to_string()].into_iter().chain(cells(line)).collect()
        };
        let headings = [&["ended", "run"], &COLUMNS[..]].concat();
        let mut table = Table::with_columns(&headings, lines.iter().rev().map(row));
        for (row, (run, _)) in lines.iter().rev().enumerate() {
            table.links.extend(site.map(|site| ([row, 0], format!("{site}{}", path_of(run)))));
        }
        page.section("Runs", "", table);
    }
}

/// The page of one run. The entries that `is_current` have pages to link to.
pub(super) fn run_page(title: &str, run: &KeptRun, is_current: impl Fn(&str) -> bool) -> String {
    let verdict = format!("The standings as they were at {}.", run.ended);
    let mut page = Page::new(title, format!("Run {}", run.number), &verdict, &Facts(Vec::new()));
    let row = |line: &KeptStanding| {
        let mut cells = Vec::from_iter(cells(line));
        cells.insert(1, line.name.clone());
        cells
    };
    let headings = [&[COLUMNS[0], "name"], &COLUMNS[1..]].concat();
    let mut table = Table::with_columns(&headings, run.standings.iter().map(row));
    for (row, line) in run.standings.iter().enumerate().filter(|(_, it)| is_current(&it.name)) {
        table.links.insert([row, 1], format!("../entries/{}.html", slug(&line.name)));
    }
    page.section("Standings", "", table);
    page.section("More", "", html! { a href="../index.html" { "The latest standings" } });
    page.finish()
}
