//! A diagnosis as text and as JSON. Its HTML is the page's own view.

use serde::Serialize;
use tetrarch_app::{
    DiagnosedGame, DiagnosisReport, HabitSummary, PlayerSummary, PooledHeatMap, ReportedFinding,
};
use tetrarch_core::text::grouped;

use crate::{OrderedMap, Table, sanitize};

/// The habits that get advice and an example.
const MAIN_HABITS: usize = 3;
const WIDTH: usize = 100;

#[derive(Serialize)]
struct DiagnosisJson<'a> {
    unit: &'static str,
    players: &'a [PlayerSummary],
    games: &'a [DiagnosedGame],
    #[serde(flatten)]
    lists: OrderedMap<Vec<&'a ReportedFinding>>,
    skipped: Vec<String>,
}

/// As `analyze --json` prints it.
pub fn json(report: &DiagnosisReport) -> impl Serialize {
    let of_kind = |kind| report.findings.iter().filter(|finding| finding.kind == kind).collect();
    DiagnosisJson {
        unit: report.profile.unit,
        players: &report.players,
        games: &report.games,
        lists: report.kinds().map(|kind| (kind.name, of_kind(kind))).collect(),
        skipped: report.skipped.iter().map(ToString::to_string).collect(),
    }
}

/// Text after a label, and under its end on further lines.
fn hanging(label: &str, text: &str) -> String {
    let indent = label.chars().count();
    let mut lines = label.to_owned();
    let mut column = indent;
    for word in sanitize(text).split_whitespace() {
        let length = word.chars().count();
        if column > indent && column + 1 + length > WIDTH {
            lines += &format!("\n{:indent$}", "");
            column = indent;
        } else if column > indent {
            lines.push(' ');
            column += 1;
        }
        lines += word;
        column += length;
    }
    lines + "\n"
}

fn finding_text(report: &DiagnosisReport, finding: &ReportedFinding) -> String {
    let ReportedFinding { game, turn, text, certainty, .. } = finding;
    let place = format!("{} {turn}", report.profile.turn);
    format!("Game {game}, {place}: {text} [{certainty}]")
}

fn habits_text(report: &DiagnosisReport, habits: &[HabitSummary]) -> String {
    let mut text = String::new();
    for (rank, HabitSummary { habit, text: cost, examples, .. }) in (1..).zip(habits) {
        if rank <= MAIN_HABITS + 1 {
            text.push('\n');
        }
        text += &hanging(&format!("{rank:>2}. "), &format!("It {}: {cost}.", habit.title));
        if rank <= MAIN_HABITS {
            text += &hanging("    Try:   ", habit.advice);
            text += &hanging("    Worst: ", &finding_text(report, &examples[0]));
        }
    }
    text
}

/// Its first layer, with two characters for each cell.
fn heat_map_text(PooledHeatMap { title, walls, layers, .. }: &PooledHeatMap) -> String {
    let cell = |(&is_wall, &count): (&bool, &u32)| match count {
        _ if is_wall => "##".to_owned(),
        0 => " .".to_owned(),
        1..10 => format!("{count:>2}"),
        _ => " +".to_owned(),
    };
    let row = |(walls, counts): (&Vec<bool>, &Vec<u32>)| {
        walls.iter().zip(counts).map(cell).collect::<String>() + "\n"
    };
    let rows: String = walls.iter().zip(&layers[0].counts).map(row).collect();
    format!("\n{} ({title}; + is 10 or more)\n{rows}", layers[0].topic.title)
}

fn player_text(report: &DiagnosisReport, player: &PlayerSummary) -> String {
    let is_single = report.games.len() == 1;
    let mut text = format!("== {}\n{}", sanitize(&player.name), hanging("", &player.verdict));
    text += &habits_text(report, &player.habits);
    let rows = player.totals.iter().map(|total| {
        let number = |mean: f64| format!("{mean:.*}", usize::from(!is_single));
        [total.topic.title.to_owned(), number(total.own), number(total.opponents)]
    });
    let headings =
        if is_single { ["", "it", "opponent"] } else { ["In a game", "it", "opponents"] };
    text += &format!("\n{}", Table::new(headings, rows));
    if !is_single {
        return text + &player.heat_maps.first().map(heat_map_text).unwrap_or_default();
    }
    for list in report.lists(&player.name, usize::MAX) {
        text += &format!("\n{} ({})\n", list.title, grouped(list.count as u64));
        for ReportedFinding { turn, text: said, certainty, .. } in list.findings {
            let label = format!("  {} {turn:<5}", report.profile.turn);
            text += &hanging(&label, &format!("{said} [{certainty}]"));
        }
    }
    text
}

/// Each player's habits and totals. Then come all the findings of one game, or the heat map of
/// several.
pub fn text(report: &DiagnosisReport) -> String {
    let players = report.players.iter().map(|player| player_text(report, player) + "\n");
    players.collect::<String>() + &hanging("", report.profile.method)
}
