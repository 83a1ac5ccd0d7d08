//! A game on a map, in which a person steers one agent, or only watches.

use std::cell::Cell;
use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tetrarch_core::{
    Action, Briefing, Error, Forfeit, Limit, MapGame, Notes, Result, Seat, Seed, Side, Spectacle,
    Turn,
};
use tetrarch_files::Claim;
use tetrarch_protocol::{Entry, RunningPlayer};
use tetrarch_report::sanitize;

use super::steering::{KeyCommand, KeyboardAgent};
use super::{Arguments, parse_side};
use crate::commands::replay::on_map::{TRACE_VERSION, ending, with_notes};
use crate::console::{self, Console};
use crate::picture::Screen;
use crate::printing::last_lines;

/// Four agents think between one key and the next.
const DEFAULT_LIMIT: Limit = Limit::Time(Duration::from_millis(20));

/// Why a game has stopped before its end.
enum StopReason {
    Quit,
    Forfeit(Side, Forfeit),
    Error(Error),
}

impl From<Error> for StopReason {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

struct MapSession<'a> {
    console: &'a Console,
    screen: Screen<'a>,
    game: Box<dyn Spectacle>,
    /// By side.
    running_players: [RunningPlayer; 2],
    person: Option<(Seat, KeyboardAgent)>,
    has_teams: bool,
    pace: Duration,
    /// Who plays, and how to read the picture.
    captions: Vec<String>,
    trace: Vec<Value>,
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

/// `position` is where to start, if not at the start of a map.
pub(crate) fn run<G: MapGame>(
    position: Option<&str>,
    arguments: &Arguments,
    console: &Console,
) -> Result<()> {
    let record = arguments.record.as_deref().map(claim_new).transpose()?;
    let rulebook = arguments.place.rules.map_game::<G>(arguments.move_limit)?;
    let seed = arguments.seed();
    let setup = match (position, &arguments.place.map) {
        (Some(position), _) => rulebook.parse_setup(position)?,
        (_, Some(name)) => rulebook.map(name)?,
        _ => rulebook.any_map(seed.child(3))?,
    };
    let names = Side::BOTH.map(|side| rulebook.side_name(side));
    let side =
        arguments.side.as_deref().map(|text| parse_side(text, names.map(|name| (name, None))));
    let side = side.unwrap_or(Ok(Side::First))?;
    let or_best = |entry: &Option<Entry>| entry.clone().map_or_else(|| "best".parse(), Ok);
    let mut entries = [or_best(&arguments.team)?, or_best(&arguments.player)?];
    entries.swap(0, side.index());

    let mut conditions = arguments.guests.conditions(arguments.machine.resources(console.kernel));
    conditions.default_limit = DEFAULT_LIMIT;
    let start = |entry: &Entry| {
        entry.start(&rulebook, arguments.limits.given(), &conditions, console.stop())
    };
    let screen = Screen::new(console);
    let steering = || (Seat(side.index() as u8), KeyboardAgent::new(G::STEERING, screen.is_live()));
    let mut shown = entries.each_ref().map(ToString::to_string);
    if !G::HAS_TEAMS && !arguments.watch {
        shown[side.index()] = "you".to_owned();
    }
    let players =
        format!("{} is {}, {} is {}; seed {}.", names[0], shown[0], names[1], shown[1], seed.0);
    let mut session = MapSession {
        console,
        game: rulebook.spectacle(setup.text(), seed.child(2))?,
        running_players: [start(&entries[0])?, start(&entries[1])?],
        person: (!arguments.watch).then(steering),
        screen,
        has_teams: G::HAS_TEAMS,
        pace: G::PACE,
        captions: [&players, G::LEGEND]
            .into_iter()
            .flat_map(str::lines)
            .map(String::from)
            .collect(),
        trace: Vec::new(),
    };
    let notices = session.running_players.iter().flat_map(|running| &running.notices);
    session.captions.extend(notices.map(|notice| format!("note: {notice}")));
    if !session.screen.is_live() {
        session.captions.drain(..).try_for_each(|line| console.tell(sanitize(&line)))?;
    }
    let halt = session.play_out(seed).err().filter(|_| !console.was_interrupted());
    if let Some(record) = &record {
        session.save(record)?;
    }
    let outcome = session.game.outcome();
    let mut text = ending(&rulebook, &*session.game);
    let (reason, winner) = match halt {
        Some(StopReason::Error(error)) => return Err(error),
        Some(StopReason::Forfeit(loser, forfeit)) => {
            let log = session.running_players[loser.index()].agent.end_game(None).errors;
            last_lines(&log).for_each(console::note);
            let winner = loser.other();
            let loser = &entries[loser.index()];
            text = format!("{} wins: {loser} {}", names[winner.index()], forfeit.detail);
            (forfeit.reason.name(), Some(winner))
        }
        _ => outcome.map_or(("unfinished", None), |outcome| ("finished", outcome.winner)),
    };
    let json = json!({
        "ending": reason,
        "winner": winner.map(|side| names[side.index()].to_lowercase()),
        "score": outcome.map(|outcome| Value::from(outcome.score)),
        "moves": session.trace.len(),
        "position": session.game.position(),
        "seed": seed.0,
    });
    console.report(&json, format_args!("Result: {}.", sanitize(&text)))
}

impl MapSession<'_> {
    fn play_out(&mut self, seed: Seed) -> Result<(), StopReason> {
        for (side, running) in Side::BOTH.into_iter().zip(&mut self.running_players) {
            let ready =
                running.agent.new_game(side, seed.child(side.index() as u64), self.console.stop());
            ready.map_err(|forfeit| StopReason::Forfeit(side, forfeit))?;
        }
        self.brief(false)?;
        while let seats @ [_, ..] = self.game.seats_to_act() {
            let started = Instant::now();
            let answers: Vec<_> =
                seats.iter().map(|&seat| self.ask(seat)).collect::<Result<_, _>>()?;
            let (actions, notes): (Vec<_>, Vec<_>) = answers.into_iter().unzip();
            self.game.apply(&actions);
            let seat = seats[0];
            if self.person.is_none() && (self.screen.is_live() || seat == Seat(0)) {
                self.show(Some((seat, &notes[0])), &[])?;
                let pace = if self.screen.is_live() { self.pace } else { Duration::ZERO };
                std::thread::sleep(pace.saturating_sub(started.elapsed()));
            }
            let notes = notes.iter().map(|notes| Some(notes).filter(|notes| !notes.is_empty()));
            self.trace.push(with_notes(self.game.last_turn(), notes));
        }
        self.person = None;
        self.show(None, &[])?;
        self.brief(true)
    }

    fn brief(&mut self, is_final: bool) -> Result<(), StopReason> {
        for seat in (0..=u8::MAX).map(Seat) {
            let Some(observation) = self.game.briefing(seat) else { break };
            let briefing = Briefing { seat, observation, is_final, stop: self.console.stop() };
            let heard = self.running_players[seat.side().index()].agent.brief(&briefing);
            heard.map_err(|forfeit| StopReason::Forfeit(seat.side(), forfeit))?;
        }
        Ok(())
    }

    /// The person's team is asked on the person's turn too, so that it misses nothing.
    fn ask(&mut self, seat: Seat) -> Result<(Action, Notes), StopReason> {
        let observation = self.game.observe(seat);
        let notes = Cell::new(Notes::new());
        let RunningPlayer { agent, limit, .. } = &mut self.running_players[seat.side().index()];
        let stop = self.console.stop();
        let keep = |latest| notes.set(latest);
        let turn =
            Turn { seat, observation, limit, opponents_limit: limit, stop, on_notes: Some(&keep) };
        let action =
            agent.act(&turn).map_err(|forfeit| StopReason::Forfeit(seat.side(), forfeit))?;
        if stop.is_raised() {
            return Err(StopReason::Quit);
        } else if self.person.as_ref().is_none_or(|(own, _)| *own != seat) {
            return Ok((action, notes.take()));
        }
        let name = |index| observation.action_name(Action(index as u16));
        let legal: Vec<_> = (0..observation.action_count()).map(name).collect();
        Ok((self.listen(seat, &legal, action, &notes.take())?, Notes::new()))
    }

    fn listen(
        &mut self,
        seat: Seat,
        legal: &[String],
        suggestion: Action,
        notes: &Notes,
    ) -> Result<Action, StopReason> {
        let suggested = &legal[usize::from(suggestion.0)];
        // Where the person plays alone, a suggestion that nobody asked for would spoil the game.
        let (mut prompt, notes) = match self.has_teams {
            true => (
                format!("You steer agent {}. Your team suggests {suggested}.", seat.0),
                Some((seat, notes)),
            ),
            false => (
                "Your move. Neither side sees the other's until both have chosen.".to_owned(),
                None,
            ),
        };
        loop {
            let help =
                self.person.as_ref().map(|(_, steering)| steering.help()).unwrap_or_default();
            self.show(notes, &[prompt, help])?;
            let order = self.person.as_ref().map(|(_, it)| it.next_order(self.console.stop()));
            let name = match order.transpose()? {
                Some(KeyCommand::Action(name)) => name,
                Some(KeyCommand::Suggestion) => return Ok(suggestion),
                _ => return Err(StopReason::Quit),
            };
            let action = self.game.observe(seat).parse_action(&name).ok();
            match action.filter(|action| usize::from(action.0) < legal.len()) {
                Some(action) => return Ok(action),
                None => prompt = format!("From here you can only choose {}.", legal.join(", ")),
            }
        }
    }

    fn show(&mut self, notes: Option<(Seat, &Notes)>, prompts: &[String]) -> Result<()> {
        let viewer = self.person.as_ref().map(|(seat, _)| seat.side());
        if viewer.is_none() && self.console.json {
            return Ok(());
        }
        let mut picture = self.game.picture(viewer, notes);
        picture.captions.extend(prompts.iter().chain(&self.captions).cloned());
        self.screen.show(&picture)
    }

    fn save(&self, record: &Claim) -> Result<()> {
        let mut header = self.game.header();
        header["version"] = TRACE_VERSION.into();
        let lines = self.game.trace(header, self.trace.clone());
        let lines = lines.iter().map(|line| format!("{line}\n"));
        record.write(lines.collect::<String>().as_bytes())
    }
}
