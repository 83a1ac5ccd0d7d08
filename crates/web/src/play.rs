//! The calls by which a person plays.

use std::sync::Mutex;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tetrarch_app::{Clocks, GameEntry, Session, SessionSettings, Waiting, players};
use tetrarch_core::{
    BySide, Error, Forfeit, GameRecord, GameState, Limit, Notes, Result, Seat, Seed, Side,
    StopSignal, to_json,
};
use tetrarch_protocol::Entry;

use crate::app::AppState;
use crate::call::{Call, parse, unknown};
use crate::profile::ChosenGame;
use crate::replay::{LineJson, ending};
use crate::study::StudyTree;

const MAX_CLOCK_SECONDS: u64 = 3 * 3600;
/// More than the increments of any game add up to.
const MAX_SECONDS_LEFT: f64 = 1e9;

/// What a person has chosen to play.
#[derive(Deserialize)]
struct NewGame {
    game: String,
    rules: Option<String>,
    board: Option<String>,
    /// Whether to start from a random balanced opening.
    opening: bool,
    is_second: bool,
    opponent: String,
    /// Seconds for the game, and for each move.
    clock: Option<[u64; 2]>,
    seed: u64,
    /// A study whose lines the opponent follows.
    repertoire: Option<StudyTree>,
    /// What has been played, if the game is taken up again after the server has lost it.
    #[serde(default)]
    moves: Vec<String>,
    /// The clocks of such a game, as the tab last showed them.
    clocks: Option<ClocksJson>,
    /// How it ended, if its moves do not show that.
    forfeit: Option<ForfeitJson>,
}

#[derive(Deserialize)]
struct PlayCommand {
    id: String,
    /// The turn that the tab shows. Another tab may have moved on.
    turn: Option<usize>,
    action: Option<String>,
}

#[derive(Serialize)]
struct Preview {
    layout: Value,
    frame: Value,
}

#[derive(Serialize)]
struct ClosedSession {
    is_closed: bool,
}

#[derive(Serialize)]
struct HintJson {
    name: String,
    notes: Option<Notes>,
}

/// All times are in seconds.
#[derive(Serialize, Deserialize)]
struct ClocksJson {
    left: BySide<f64>,
    running: Option<usize>,
    /// What was left as each turn began.
    history: Vec<BySide<f64>>,
}

#[derive(Serialize, Deserialize)]
struct ForfeitJson {
    loser: Side,
    cause: Forfeit,
}

/// All that the person may know.
#[derive(Serialize)]
struct SessionJson {
    turn: usize,
    layout: Value,
    frame: Value,
    legal: Option<Vec<String>>,
    moves: Option<Vec<String>>,
    line: Option<LineJson>,
    can_undo: bool,
    clocks: Option<ClocksJson>,
    forfeit: Option<ForfeitJson>,
    winner: Option<usize>,
    ending: Option<String>,
}

impl NewGame {
    fn start(&self, app: &AppState) -> Result<(GameEntry, Box<dyn GameState>)> {
        let seed = Seed(self.seed);
        let chosen =
            ChosenGame::new(app.game(&self.game)?, self.rules.as_deref(), self.board.as_deref())?;
        let setup = chosen.setup(self.opening, seed.of_setup())?;
        let start = chosen.game.new_state(setup.text(), seed.of_referee())?;
        Ok((chosen.game, start))
    }

    fn into_session(mut self, app: &AppState, stop: &StopSignal) -> Result<Session> {
        let (game, start) = self.start(app)?;
        let side = if self.is_second { Side::Second } else { Side::First };
        let mut conditions = app.modest_conditions();
        conditions.default_limit = Limit::Time(thinking_time(&game));
        let mut opponent = app.player(&game, &self.opponent)?;
        if let Some(tree) = self.repertoire.take() {
            opponent = following(&game, &opponent, tree)?;
        }
        let player = |entry: &Entry| players::start(&game, entry, &*start, None, &conditions, stop);
        let settings = SessionSettings {
            person: Some(Seat::of(side)),
            players: BySide::seen_from(
                side,
                player(&app.player(&game, "best")?)?,
                player(&opponent)?,
            ),
            names: BySide::seen_from(side, "you".to_owned(), self.opponent),
            clocks: self.clock.map(clocks).transpose()?,
            seed: Seed(self.seed),
            start,
        };
        let mut session = Session::new(&game, settings);
        session.resume(self.moves)?;
        if let Some(ClocksJson { left, history, .. }) = self.clocks {
            let history: Vec<_> = history.into_iter().map(durations).collect::<Result<_>>()?;
            session.resume_clocks(durations(left)?, &history);
        }
        if let Some(ForfeitJson { loser, cause }) = self.forfeit {
            session.lose(loser, cause);
        }
        Ok(session)
    }
}

fn following(game: &GameEntry, player: &Entry, tree: StudyTree) -> Result<Entry> {
    let cannot = || Error::input("only a built-in player can follow a study");
    let (spec, analysis) = player.built_in().zip(game.analysis()).ok_or_else(cannot)?;
    let repertoire = analysis.repertoire(&tree.into_record(game)?.0)?;
    Ok(spec.clone().with_repertoire(repertoire).into())
}

/// What a built-in player takes over a move. Where a person steers by keys, all must think
/// between one key and the next.
fn thinking_time(game: &GameEntry) -> Duration {
    let profile = game.profile();
    Duration::from_millis(match profile.maps {
        None => 1000,
        Some(_) if profile.has_teams => 15,
        Some(_) => 100,
    })
}

fn clocks([seconds, increment]: [u64; 2]) -> Result<Clocks> {
    if !(1..=MAX_CLOCK_SECONDS).contains(&seconds) || increment > MAX_CLOCK_SECONDS {
        return Err(Error::input("a clock runs from a second to three hours"));
    }
    Ok(Clocks::new(Duration::from_secs(seconds), Duration::from_secs(increment)))
}

fn durations(seconds: BySide<f64>) -> Result<BySide<Duration>> {
    if !seconds.0.iter().all(|time| (0.0..=MAX_SECONDS_LEFT).contains(time)) {
        return Err(Error::input("a clock cannot show that time"));
    }
    Ok(BySide(seconds.0.map(Duration::from_secs_f64)))
}

fn seconds(times: BySide<Duration>) -> BySide<f64> {
    BySide(times.0.map(|time| time.as_secs_f64()))
}

fn describe(session: &mut Session) -> SessionJson {
    let legal = session.choices();
    let game = session.game();
    let state = session.state();
    let result = session.result();
    // A team's moves would tell where its unseen agents are. Without them no game is taken up again.
    let is_resumable = !game.profile().has_teams || result.is_finished();
    let history = if is_resumable { session.clock_history() } else { Vec::new() };
    let moves = || session.moves().map(|played| played.name.clone()).collect();
    SessionJson {
        turn: session.turns(),
        layout: state.layout(),
        frame: state.frame(session.viewer()),
        legal,
        moves: is_resumable.then(moves),
        line: LineJson::of(game, state, game.rulebook().rules()),
        can_undo: session.can_undo(),
        clocks: session.clocks().map(|clocks| ClocksJson {
            left: BySide::from_fn(|side| clocks.left(side).as_secs_f64()),
            running: clocks.running().map(Side::index),
            history: history.into_iter().map(seconds).collect(),
        }),
        forfeit: session.forfeit().cloned().map(|(loser, cause)| ForfeitJson { loser, cause }),
        winner: result.winner.map(Side::index),
        ending: ending(game, &result),
    }
}

/// Lets the players move until the person must, and shows each turn.
fn advance(session: &mut Session, call: &Call) {
    loop {
        let waiting = session.next(&call.stop);
        if waiting != Waiting::Stopped {
            call.update(&describe(session));
        }
        let Waiting::Player(seat) = waiting else { return };
        session.move_player(seat, &call.stop);
    }
}

pub(crate) fn answer(app: &AppState, verb: &str, arguments: Value, call: &Call) -> Result<Value> {
    match verb {
        "preview" => {
            let (_, start) = parse::<NewGame>(arguments)?.start(app)?;
            Ok(to_json(&Preview { layout: start.layout(), frame: start.frame(None) }))
        }
        "start" => {
            let session = parse::<NewGame>(arguments)?.into_session(app, &call.stop)?;
            Ok(app.sessions.add(Mutex::new(session)).into())
        }
        _ => obey(app, verb, parse(arguments)?, call),
    }
}

fn obey(app: &AppState, verb: &str, command: PlayCommand, call: &Call) -> Result<Value> {
    let session = app.sessions.get(&command.id);
    // A panic may have left a game half changed. The tab then starts it again from its moves.
    let Some(Ok(mut session)) = session.as_deref().map(Mutex::lock) else {
        return Ok(to_json(&ClosedSession { is_closed: true }));
    };
    session.check_clocks();
    let is_current = command.turn == Some(session.turns());
    match (verb, command.action) {
        ("act", Some(action)) if is_current => session.choose(&action)?,
        ("undo", _) => _ = session.undo(),
        ("resign", _) => session.resign(),
        ("hint", _) => {
            let hint = session.hint(&call.stop);
            return Ok(to_json(&hint.map(|hint| HintJson { name: hint.name, notes: hint.notes })));
        }
        ("act" | "follow", _) => {}
        _ => return Err(unknown(verb)),
    }
    advance(&mut session, call);
    Ok(Value::Null)
}

/// A game that has been played here to its end, with nothing hidden.
pub(crate) fn record(app: &AppState, id: &str) -> Result<(GameEntry, GameRecord)> {
    let session = app.sessions.get(id);
    let Some(Ok(session)) = session.as_deref().map(Mutex::lock) else {
        return Err(Error::input("that game is no longer open"));
    };
    if !session.result().is_finished() {
        return Err(Error::input("that game is not over yet"));
    }
    Ok((session.game().clone(), session.record()))
}
