//! What an ablation found, in every form.

use std::borrow::Cow;

use serde::Serialize;
use tetrarch_arena::{ByPlayer, Match};
use tetrarch_core::Limit;
use tetrarch_core::text::grouped;
use tetrarch_lab::{AblationResult, OptionChange, TunedPlayer};
use tetrarch_protocol::Entry;

use crate::tuning::{short_name, tables};
use crate::{Bar, Facts, Output, Page, Plot, Table, sanitize};

/// The measured variants of a player.
pub struct AblationSummary<'a> {
    /// The player as it is.
    pub subject: &'a TunedPlayer,
    /// How each variant played.
    pub template: &'a Match<'a>,
    /// Whom the variants met, if not the player itself.
    pub opponent: Option<&'a Entry>,
    /// What a move could cost.
    pub limit: Limit,
    /// At least one.
    pub findings: &'a [AblationResult],
    /// What else bears on the result.
    pub notices: &'a [String],
}

#[derive(Serialize)]
struct VariantJson<'a> {
    parameter: &'a str,
    change: &'static str,
    value: &'a str,
    worth: Option<f64>,
    elo: Option<f64>,
    elo_error: Option<f64>,
    clear: bool,
    games: u64,
    wins: u64,
    draws: u64,
    losses: u64,
    faults: ByPlayer<u64>,
}

#[derive(Serialize)]
struct AblationJson<'a> {
    variants: Vec<VariantJson<'a>>,
    seed: u64,
    notices: &'a [String],
    csv: Option<Cow<'a, str>>,
    html: Option<Cow<'a, str>>,
    verdict: String,
}

fn label(AblationResult { name, change, value, .. }: &AblationResult) -> String {
    match change {
        OptionChange::Off => name.clone(),
        OptionChange::Only => format!("only {name}"),
        _ => format!("{name}={value}"),
    }
}

impl AblationSummary<'_> {
    fn legend(&self) -> &'static str {
        match self.findings[0].change {
            OptionChange::Off | OptionChange::On => {
                "Worth is the Elo lost by switching a feature off, or gained by switching it on. Errors are 95% intervals."
            }
            _ => {
                "Worth is the variant's lead over the player as it is, in Elo. Errors are 95% intervals."
            }
        }
    }

    fn verdict(&self) -> String {
        let first = self.findings.iter().max_by(|left, right| left.rank().total_cmp(&right.rank()));
        let clear = self.findings.iter().filter(|finding| finding.is_clear).count();
        match first.filter(|_| clear > 0) {
            Some(first) => format!(
                "{} ranks first. A difference is clear for {clear} of {}.",
                label(first),
                self.findings.len()
            ),
            None => "No variant differs clearly from the player.".to_owned(),
        }
    }

    fn facts(&self) -> Facts {
        let games = self.findings.iter().map(|finding| finding.tally.games());
        let games = grouped(games.max().unwrap_or_default());
        let mut facts = vec![
            ("player", format!("{}  ({})", self.subject.player, self.limit)),
            ("against", self.opponent.map_or("itself, unchanged".to_owned(), Entry::to_string)),
            (
                "games",
                format!(
                    "{games} for each variant, on the same openings or maps, from seed {}",
                    self.template.seed.0
                ),
            ),
        ];
        let stopped = self.findings.iter().filter(|finding| finding.tally.exhaustion.is_some());
        let stopped: Vec<_> = stopped.map(label).collect();
        if !stopped.is_empty() {
            let cause = "early, since more games on these openings or maps would add nothing";
            facts.push(("stopped", format!("{cause}: {}", stopped.join(", "))));
        }
        for finding in self.findings {
            let first = finding.tally.faults[0].first();
            facts.extend(first.map(|(fault, _)| {
                ("fault", format!("{}: {}", label(finding), fault.forfeit.detail))
            }));
        }
        facts.extend(self.notices.iter().map(|notice| ("note", notice.clone())));
        Facts(facts)
    }

    /// A row for each variant.
    pub fn table(&self) -> Table {
        let row = |finding: &AblationResult| {
            let AblationResult { name, change, value, tally, .. } = finding.clone();
            let unbounded = if finding.rank() > 0.0 { "unbounded gain" } else { "unbounded loss" };
            let worth = finding
                .worth()
                .map_or(unbounded.to_owned(), |worth| format!("{:+}", worth.round() + 0.0));
            let error = finding.error().map(|error| format!("{error:.0}")).unwrap_or_default();
            let [won, drawn, lost, faults] =
                [tally.wins, tally.draws, tally.losses, tally.fault_counts().iter().sum()]
                    .map(|it| it.to_string());
            [name, change.name().to_owned(), value, worth, error, won, drawn, lost, faults]
        };
        let headings =
            ["parameter", "change", "value", "worth", "error", "won", "drawn", "lost", "faults"];
        Table::new(headings, self.findings.iter().map(row))
    }

    /// For the terminal.
    pub fn text(&self) -> String {
        format!(
            "{}\n{}\n{}\n{}",
            self.facts(),
            self.table(),
            self.legend(),
            sanitize(&self.verdict())
        )
    }

    /// As `ablate --json` prints it. The files are those of the table and the page, if they are written.
    pub fn json<'a>(&'a self, files: Option<[&'a Output; 2]>) -> impl Serialize {
        let variant = |finding: &'a AblationResult| {
            let AblationResult { name, change, value, tally, elo, .. } = finding;
            VariantJson {
                parameter: name,
                change: change.name(),
                value,
                worth: finding.worth(),
                elo: *elo,
                elo_error: finding.error(),
                clear: finding.is_clear,
                games: tally.games(),
                wins: tally.wins,
                draws: tally.draws,
                losses: tally.losses,
                faults: tally.fault_counts().into(),
            }
        };
        AblationJson {
            variants: self.findings.iter().map(variant).collect(),
            seed: self.template.seed.0,
            notices: self.notices,
            csv: files.map(|[csv, _]| csv.path.to_string_lossy()),
            html: files.map(|[_, html]| html.path.to_string_lossy()),
            verdict: self.verdict(),
        }
    }

    /// A page with plots.
    pub fn page(&self) -> String {
        let TunedPlayer { player, parameters, .. } = self.subject;
        let title = format!("What matters to {}", short_name(player));
        let mut page =
            Page::new(self.template.rulebook.title(), title, &self.verdict(), &self.facts());
        let bar = |finding: &AblationResult| Bar {
            label: label(finding),
            value: finding.rank(),
            interval: finding.worth_interval(),
        };
        let bars: Vec<_> = self.findings.iter().map(bar).collect();
        page.plots("Worth by feature", self.legend(), [Plot::bars("Elo", &bars)]);
        page.section("Variants", "Games are counted from the variant's side.", self.table());
        let heat_map = |table| Plot::heat_map(table, table, parameters);
        page.plots("Piece-square tables", "", tables(parameters).into_iter().map(heat_map));
        page.finish()
    }
}
