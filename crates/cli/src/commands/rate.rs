//! `rate`: how strong a player is, on the scale of the levels.

use std::path::PathBuf;

use serde::Serialize;
use tetrarch_app::GameEntry;
use tetrarch_arena::{Anchor, Rating, RatingScale};
use tetrarch_core::Result;
use tetrarch_core::text::counted;
use tetrarch_protocol::Entry;
use tetrarch_report::{Facts, sanitize};

use super::lab::unless_interrupted;
use super::matches::progress::show_fault;
use crate::console::{self, Console};
use crate::flags::matches::{MatchGame, RunFlags};
use crate::flags::{GameName, game_count};
use crate::printing::announce;

#[derive(Debug, clap::Args)]
pub(crate) struct RateArguments {
    #[command(flatten)]
    game: GameName,

    /// The player, built in or a guest, named as in match
    spec: Entry,

    /// The most games to play; it stops sooner once the rating is within 50 Elo and names one level
    #[arg(long, value_name = "N", value_parser = game_count(), default_value_t = 1000)]
    games: u64,

    /// Keep every game in this SQLite file, for analyze and replay, and play only those that it lacks
    #[arg(long, value_name = "FILE")]
    db: Option<PathBuf>,

    #[command(flatten)]
    flags: RunFlags,
}

#[derive(Serialize)]
struct OpponentJson<'a> {
    player: &'a str,
    rating: f64,
    wins: u64,
    draws: u64,
    losses: u64,
}

#[derive(Serialize)]
struct RatingJson<'a> {
    player: String,
    rating: f64,
    rating_error: f64,
    level: usize,
    games: u64,
    faults: u64,
    verdict: &'a str,
    opponents: Vec<OpponentJson<'a>>,
}

fn verdict(scale: &RatingScale, rating: &Rating) -> String {
    let [low, high] = [rating.elo - rating.error, rating.elo + rating.error];
    let top = scale.levels.len();
    let weaker = scale.levels.iter().filter(|&&level| level < low).count();
    let is_between = scale.levels.get(weaker).is_none_or(|&level| level > high);
    let of_levels = match scale.level(rating.elo) {
        _ if weaker == top => format!("stronger than level {top}"),
        _ if is_between && weaker == 0 => "weaker than level 1".to_owned(),
        level if is_between && (scale.levels[level - 1] - rating.elo).abs() > 60.0 => {
            format!("between level {weaker} and level {}", weaker + 1)
        }
        level => format!("about as strong as level {}", level.max(1)),
    };
    let distance = |other: &&Anchor| (other.rating - rating.elo).abs();
    let alike = scale.others.iter().filter(|other| distance(other) <= rating.error);
    let alike = alike.min_by(|a, b| distance(a).total_cmp(&distance(b)));
    let clauses = [
        (
            "stronger than",
            scale.others.iter().rfind(|other| other.rating < low).filter(|_| alike.is_none()),
        ),
        ("level with", alike),
        ("weaker than", scale.others.iter().find(|other| other.rating > high)),
    ];
    let clauses =
        clauses.into_iter().filter_map(|(words, other)| Some(format!("{words} {}", other?.player)));
    match &Vec::from_iter(clauses)[..] {
        [] => of_levels,
        [one] => format!("{of_levels}, and {one}"),
        several => format!("{of_levels}: {}", several.join(", and ")),
    }
}

fn report(scale: &RatingScale, player: &Entry, rating: &Rating, console: &Console) -> Result<()> {
    let verdict = verdict(scale, rating);
    let (games, faults) = (rating.games(), rating.fault_count());
    let played = rating.scores.iter().filter(|score| score.games() > 0);
    let opponents = Vec::from_iter(played.map(|score| {
        let [wins, draws, losses] = score.results;
        OpponentJson { player: &score.opponent, rating: score.rating, wins, draws, losses }
    }));
    let mut facts = Facts::default();
    for OpponentJson { player, rating, wins, draws, losses } in &opponents {
        facts.add(
            "against",
            format!("{player} ({rating:.0}): {wins} won, {draws} drawn, {losses} lost"),
        );
    }
    facts.add(
        "rating",
        format!("{:.0} ± {:.0}, from {}", rating.elo, rating.error, counted(games, "game")),
    );
    let mut text = format!("{facts}\n{} is {verdict}.", sanitize(&player.to_string()));
    if faults > 0 {
        text += &format!("\nIt lost {} by faults. Mend those first.", counted(faults, "game"));
    }
    let json = RatingJson {
        player: player.to_string(),
        rating: rating.elo.round(),
        rating_error: rating.error.round(),
        level: scale.level(rating.elo),
        games,
        faults,
        verdict: &verdict,
        opponents,
    };
    console.report(&json, text)
}

fn rate(game: &GameEntry, arguments: &RateArguments, console: &Console) -> Result<()> {
    let scale = game.rating_scale()?;
    let setups = game.rulebook().default_setups()?;
    let match_game = MatchGame { game: game.clone(), setups, openings: None };
    let players = [arguments.spec.clone(), arguments.spec.clone()];
    let mut template = arguments.flags.to_match(&match_game, players, console)?;
    template.games = arguments.games;
    template.database.clone_from(&arguments.db);

    let bar = console::progress(None);
    let (mut notices_shown, mut faults_shown) = (0, 0);
    let rating = scale.rate(&template, console.stop(), |rating, games| {
        bar.suspend(|| {
            announce(
                &rating.notices[std::mem::replace(&mut notices_shown, rating.notices.len())..],
            );
            let faults =
                &rating.faults[std::mem::replace(&mut faults_shown, rating.faults.len())..];
            faults.iter().for_each(|(fault, _)| show_fault(&arguments.spec.to_string(), fault));
        });
        bar.set_position(games);
        if rating.games() > 0 {
            bar.set_message(format!("{:.0} ± {:.0}", rating.elo, rating.error));
        }
    });
    bar.finish_and_clear();
    let rating = rating?;
    if rating.games() == 0 { Ok(()) } else { report(&scale, &arguments.spec, &rating, console) }
}

pub(crate) fn run(game: &GameEntry, arguments: &RateArguments, console: &Console) -> Result<()> {
    unless_interrupted(rate(game, arguments, console), console)
}
