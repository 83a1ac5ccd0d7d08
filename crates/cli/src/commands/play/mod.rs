//! `play`: a person against any player, in the terminal or from a pipe.

mod ending;
mod steered;
mod steering;
mod typed;

use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use tetrarch_app::{GameEntry, GameProfile, GameWriter, Session, SessionSettings, players};
use tetrarch_core::{BySide, Error, GameState, Limit, Result, Seat, Seed, Side, quoted};
use tetrarch_files::Claim;
use tetrarch_protocol::Entry;

use super::best::DEFAULT_LIMIT;
use crate::console::Console;
use crate::flags::position::PositionFlags;
use crate::flags::{
    GameName, GuestFlags, LimitFlags, ResourceFlags, refuse_flags, with_move_limit,
};
use crate::printing::announce;

/// On a map, several agents think between one key and the next.
const LIMIT_ON_MAPS: Limit = Limit::Time(Duration::from_millis(20));
/// For the player that only gives hints.
const HINT_HASH_MEGABYTES: usize = 16;

#[derive(Debug, clap::Args)]
#[command(after_help = "With no limit, the opponent takes one second a move, or 20ms on a map.")]
pub(crate) struct PlayArguments {
    #[command(flatten)]
    game: GameName,

    /// The opponent, by default the strongest. It is any program, or built in
    #[arg(long, visible_alias = "opponent", value_name = "SPEC")]
    player: Option<Entry>,

    /// Your side, by default the one to move
    #[arg(long)]
    side: Option<String>,

    #[command(flatten)]
    place: PositionFlags,

    #[command(flatten)]
    limits: LimitFlags,

    #[command(flatten)]
    machine: ResourceFlags,

    /// Decides the opponent's random choices [default: a new one for each game]
    #[arg(long)]
    seed: Option<u64>,

    /// The moves of all agents together after which a game ends
    #[arg(long, value_name = "N", help_heading = "Games on maps")]
    move_limit: Option<u32>,

    /// Who suggests your moves, and plays your side's other agent [default: best]
    #[arg(long, visible_alias = "teammate", value_name = "SPEC", help_heading = "Games on maps")]
    team: Option<Entry>,

    /// Steer nothing, and watch --team play --player
    #[arg(long, help_heading = "Games on maps")]
    watch: bool,

    /// Write the game's trace to this new file
    #[arg(long, value_name = "FILE", help_heading = "Games on maps")]
    record: Option<PathBuf>,

    #[command(flatten)]
    guests: GuestFlags,
}

/// A side goes by its name, its initial, or the letter of its pieces.
fn parse_side(text: &str, profile: &GameProfile) -> Result<Side> {
    let is_named = |side: &Side| {
        let name = profile.sides[*side];
        let mut forms = [name, &name[..1]]
            .map(String::from)
            .into_iter()
            .chain([profile.letters[*side].to_string()]);
        forms.any(|form| form.eq_ignore_ascii_case(text.trim()))
    };
    Side::BOTH.into_iter().find(is_named).ok_or_else(|| {
        let sides = profile.sides.join(" or ").to_lowercase();
        Error::input(format!("--side: unknown side {}; choose {sides}", quoted(text)))
    })
}

fn claim_new(path: &Path) -> Result<Claim> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let cause = match path.symlink_metadata() {
        Ok(_) => "exists already; choose another name",
        Err(_) if folder.is_some_and(|folder| !folder.is_dir()) => "its folder does not exist",
        Err(_) => return Claim::new(path),
    };
    Err(Error::input(cause).at(path.display()))
}

/// Where play begins.
fn first_state(game: &GameEntry, place: &PositionFlags, seed: Seed) -> Result<Box<dyn GameState>> {
    place.check(game)?;
    let setup = match &place.map {
        _ if game.profile().maps.is_none() => return place.state(game),
        _ if place.is_set_up() => game.rulebook().parse_setup(&place.state(game)?.position())?,
        Some(name) => game.map(name)?,
        None => game.usual_setup(seed.of_setup())?,
    };
    game.new_state(setup.text(), seed.of_referee())
}

/// The session, and what its players want the person to know.
fn start_session(
    game: &GameEntry,
    arguments: &PlayArguments,
    seed: Seed,
    console: &Console,
) -> Result<(Session, Vec<String>)> {
    let profile = game.profile();
    let state = first_state(game, &arguments.place, seed)?;
    let usual_side = if profile.maps.is_some() { Side::First } else { state.mover() };
    let side =
        arguments.side.as_deref().map_or(Ok(usual_side), |text| parse_side(text, profile))?;
    let or_built_in =
        |entry: &Option<Entry>, name: &str| entry.clone().map_or_else(|| name.parse(), Ok);
    let team = or_built_in(&arguments.team, "best")?;
    let opponent = or_built_in(&arguments.player, profile.opponent)?;
    let mut conditions = arguments.guests.conditions(arguments.machine.resources(console.kernel));
    conditions.default_limit = if profile.maps.is_some() { LIMIT_ON_MAPS } else { DEFAULT_LIMIT };
    let mut own_conditions = conditions;
    let mut own_name = team.to_string();
    if !profile.has_teams && !arguments.watch {
        own_conditions.resources.hash_megabytes = HINT_HASH_MEGABYTES;
        own_name = "you".to_owned();
    }
    let start = |entry, conditions| {
        players::start(game, entry, &*state, arguments.limits.given(), conditions, console.stop())
    };
    let players =
        BySide::seen_from(side, start(&team, &own_conditions)?, start(&opponent, &conditions)?);
    let notices = players.iter().flat_map(|player| player.notices.clone()).collect();
    // The moves that led here can be taken back too.
    let (start, moves) = state.history().unwrap_or((state, Vec::new()));
    let person = (!arguments.watch).then_some(Seat::of(side));
    let names = BySide::seen_from(side, own_name, opponent.to_string());
    let mut session =
        Session::new(game, SessionSettings { start, person, players, names, clocks: None, seed });
    session.resume(moves.into_iter().map(|played| played.name))?;
    Ok((session, notices))
}

pub(crate) fn run(game: &GameEntry, arguments: &PlayArguments, console: &Console) -> Result<()> {
    let PlayArguments { team, watch, record, .. } = arguments;
    let maps = game.profile().maps;
    if maps.is_none() {
        refuse_flags(
            game.name(),
            &[("--team", team.is_some()), ("--watch", *watch), ("--record", record.is_some())],
        )?;
    }
    let record = record.as_deref().map(claim_new).transpose()?;
    let game = with_move_limit(&arguments.place.rules.apply(game)?, arguments.move_limit)?;
    let from_clock = || UNIX_EPOCH.elapsed().unwrap_or_default().subsec_micros().into();
    let seed = Seed(arguments.seed.unwrap_or_else(from_clock));
    let (mut session, notices) = start_session(&game, arguments, seed, console)?;
    let played = match maps.filter(|maps| *watch || !maps.steering.is_empty()) {
        Some(maps) => steered::play(&mut session, maps, &notices, seed, console),
        None => {
            announce(notices);
            typed::play(&mut session, seed, console)
        }
    };
    // The moves are worth having even after an error.
    if let Some(file) = record {
        file.write(&GameWriter::of_traces(&game).add(&session.record())?)?;
    }
    let reported = ending::report(&session, seed, console);
    played.and(reported)
}
