//! `ablate`: what each of a player's features is worth.

use tetrarch_report::AblationSummary;

use crate::flags::matches::MatchGame;
mod sweep;

use std::path::PathBuf;

use tetrarch_core::Result;
use tetrarch_lab::{Ablation, AblationKind};
use tetrarch_protocol::Entry;
use tetrarch_report::{Output, sanitize};

use super::lab::Experiment;
use crate::console::{self, Console};
use crate::flags::matches::MatchFlags;
use crate::flags::{GameName, game_count};
use crate::printing::announce;

const EXAMPLES: &str = "\
For example:
  tetrarch ablate capture --player attacker
  tetrarch ablate loa --player classic --only
  tetrarch ablate loa --player classic --sweep mobility=0,1,2,4
With no limit, built-in players search a few thousand nodes a move, or what suits the game.";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct AblateArguments {
    #[command(flatten)]
    game: GameName,

    #[command(flatten)]
    experiment: Experiment,

    /// Games for each variant, in place of a time
    #[arg(long, value_name = "N", value_parser = game_count())]
    games: Option<u64>,

    /// Keep only each feature in turn, instead of switching it off
    #[arg(long)]
    only: bool,

    /// Try values of one parameter: NAME=A,B,C or NAME=FROM..TO
    #[arg(long, value_name = "VALUES", conflicts_with_all = ["only", "parameters"], value_parser = sweep::parse)]
    sweep: Option<AblationKind>,

    /// Whom the variants meet [default: the player itself]
    #[arg(long, value_name = "SPEC")]
    opponent: Option<Entry>,

    /// The name of the .csv and the .html [default: GAME-PLAYER-ablation]
    #[arg(long, value_name = "NAME")]
    output: Option<PathBuf>,

    #[command(flatten)]
    pub flags: MatchFlags,
}

impl AblateArguments {
    fn question(&self) -> AblationKind {
        let names = self.experiment.parameters.clone();
        self.sweep.clone().unwrap_or(if self.only {
            AblationKind::Only(names)
        } else {
            AblationKind::Each(names)
        })
    }

    fn claim(&self, match_game: &MatchGame, kind: &str) -> Result<Output> {
        let mut path = self
            .output
            .clone()
            .unwrap_or_else(|| self.experiment.stem(match_game, "ablation").into());
        if path
            .extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("csv") || it.eq_ignore_ascii_case("html"))
        {
            path.set_extension("");
        }
        path.as_mut_os_string().push(format!(".{kind}"));
        Output::claim(path, self.experiment.force)
    }
}

pub(crate) fn run(
    match_game: &MatchGame,
    arguments: &AblateArguments,
    console: &Console,
) -> Result<()> {
    let AblateArguments { experiment, opponent, .. } = arguments;
    let question = arguments.question();
    let stop = console.stop();
    let (subject, template) =
        experiment.prepare(match_game, &arguments.flags, opponent.as_ref(), console)?;
    let ablation = Ablation::new(&subject, &question, opponent.clone(), &template, stop)?;
    let csv = arguments.claim(match_game, "csv")?;
    let html = arguments.claim(match_game, "html")?;
    let notices = announce(ablation.notices());

    let spinner = console::progress(None).with_message("finding out how many games will fit");
    let games = ablation.games(experiment.budget(arguments.games), stop)?;
    drop(spinner);
    let bar = console::progress(Some(games * ablation.matches()));
    let mut findings = ablation.run(games, stop, |done, variant| {
        bar.set_position(done);
        bar.set_message(sanitize(variant));
    })?;
    drop(bar);
    if findings.is_empty() {
        return console.tell("Stopped before any variant was measured.");
    } else if arguments.sweep.is_none() {
        findings.sort_by(|left, right| right.rank().total_cmp(&left.rank()));
    }

    let opponent = opponent.as_ref();
    let limit = ablation.limit();
    let summary = AblationSummary {
        subject: &subject,
        template: &template,
        opponent,
        limit,
        findings: &findings,
        notices: &notices,
    };
    let stopped = if console.was_interrupted() {
        "\nIt was stopped, so some variants are missing."
    } else {
        ""
    };

    let text = summary.text() + stopped;
    if console.was_interrupted() && (csv.path.exists() || html.path.exists()) {
        return console
            .report(&summary.json(None), text + " The files of the earlier run are kept.");
    }
    // Shown first, so that a file that cannot be written loses nothing.
    console.report(&summary.json(Some([&csv, &html])), text)?;
    csv.write(&summary.table().csv())?;
    html.write(&summary.page())?;
    console.say(format_args!("Wrote {csv} and {html}."))
}
