//! One game in progress.

use serde::Serialize;
use serde_json::Value;
use tetrarch_core::{
    Action, Drawing, GameState, Notes, Observation, Outcome, Referee, Score, Seat, Side,
};

use crate::action::FruitAction;
use crate::board::set_bits;
use crate::json::{self, FruitCount};
use crate::material::Material;
use crate::position::FruitPosition;
use crate::start::GameStart;
use crate::tags::RuleTags;
use crate::view::PlayerView;
use crate::{notation, picture};

#[derive(Clone)]
pub(crate) struct FruitReferee {
    start: GameStart,
    pub position: FruitPosition,
    view: PlayerView,
    tags: RuleTags,
    has_begun: bool,
}

impl FruitReferee {
    pub fn new(start: GameStart) -> Self {
        let position = start.position.clone();
        let view = PlayerView { position: position.clone(), rules: start.rules };
        Self { start, position, view, tags: RuleTags::default(), has_begun: false }
    }

    fn has_stalled(&self) -> bool {
        self.start.stall_limit.is_some_and(|limit| self.position.idle >= limit)
    }

    fn verdict(&self) -> Option<i32> {
        self.position.verdict().or_else(|| self.has_stalled().then(|| self.position.standing()))
    }

    /// By type: 1 where A leads, and -1 where B does.
    fn leaders(&self) -> impl Iterator<Item = i32> {
        self.position.counts().map(|[a, b, _]| (a - b).signum())
    }

    /// The number of types in which each player leads.
    fn types_led(&self) -> [usize; 2] {
        [1, -1].map(|sign| self.leaders().filter(|&leader| leader == sign).count())
    }

    pub fn play(&mut self, steps: [FruitAction; 2]) {
        self.tags.add_turn(&self.position, steps);
        self.position.play(steps);
        self.has_begun = true;
    }
}

impl Referee for FruitReferee {
    fn seats_to_act(&self) -> &'static [Seat] {
        if self.verdict().is_some() { &[] } else { &[Seat(0), Seat(1)] }
    }

    fn observe(&mut self, seat: Seat) -> &dyn Observation {
        let is_first = seat.side() == Side::First;
        self.view.position = if is_first { self.position.clone() } else { self.position.swapped() };
        &self.view
    }

    fn briefing(&mut self, seat: Seat) -> Option<&dyn Observation> {
        (seat.0 < 2 && !self.has_begun).then(|| self.observe(seat))
    }

    fn apply(&mut self, actions: &[Action]) {
        self.play([actions[0], actions[1]].map(PlayerView::step));
    }

    fn outcome(&self) -> Option<Outcome> {
        self.verdict().map(|margin| Outcome {
            winner: match margin {
                1.. => Some(Side::First),
                0 => None,
                ..0 => Some(Side::Second),
            },
            score: Score::from_units(margin),
        })
    }

    fn position(&self) -> String {
        self.position.to_string()
    }
}

/// What the page draws once for a game.
#[derive(Serialize)]
struct BoardLayoutJson<'a> {
    width: u8,
    height: u8,
    totals: &'a [u8],
    stall_limit: Option<u32>,
}

/// What the page draws for each turn.
#[derive(Serialize)]
struct BoardFrameJson {
    /// Each one's square and type.
    fruit: Vec<([u8; 2], usize)>,
    pos: [[u8; 2]; 2],
    held: [Vec<FruitCount>; 2],
    /// By type: 1 where A leads, and -1 where B does.
    leaders: Vec<i32>,
    settled: Vec<bool>,
    /// The types in which each player leads.
    counts: [usize; 2],
    steps: Option<[&'static str; 2]>,
    idle: u32,
}

impl GameState for FruitReferee {
    fn layout(&self) -> Value {
        let board = &self.position.board;
        json::to_value(&BoardLayoutJson {
            width: board.width,
            height: board.height,
            totals: &board.totals,
            stall_limit: self.start.stall_limit,
        })
    }

    fn frame(&self, _: Option<Side>) -> Value {
        let position = &self.position;
        let board = &self.position.board;
        let live = Material::of(position).live;
        let fruit = |at: usize| (board.squares[at].pair(), board.kind(at));
        let leaders = Vec::from_iter(self.leaders());
        let is_settled = |kind: usize| live & board.of_kind[kind] == 0;
        json::to_value(&BoardFrameJson {
            fruit: set_bits(position.left).map(fruit).collect(),
            pos: position.squares.map(|square| square.pair()),
            held: [json::holdings(position, 0), json::holdings(position, 1)],

            settled: (0..leaders.len()).map(is_settled).collect(),
            counts: self.types_led(),
            steps: self.has_begun.then(|| position.last.map(FruitAction::letter)),
            idle: position.idle,
            leaders,
        })
    }

    /// The types led, as a scoreboard shows them. The score is only the margin that is certain.
    fn manner_of_ending(&self) -> String {
        let [first, second] = self.types_led();
        format!("{}-{}", first.max(second), first.min(second))
    }

    fn duplicate(&self) -> Box<dyn GameState> {
        Box::new(self.clone())
    }

    fn trace_header(&self) -> Value {
        json::to_value(&self.start.header())
    }

    fn trace_turn(&self) -> Value {
        let position = &self.position;
        let [a, b] = position.squares;
        json::to_value(&FruitTraceTurn {
            letters: notation::turn_text(position.last),
            squares: [a.x, a.y, b.x, b.y],
            held_by_a: json::holdings(position, 0),
            held_by_b: json::holdings(position, 1),
        })
    }

    fn trace(&self, mut header: Value, turns: Vec<Value>) -> Vec<Value> {
        let verdict = self.verdict();
        let result = match verdict {
            Some(1..) => Some("a"),
            Some(0) => Some("tie"),
            Some(..0) => Some("b"),
            // A stored game has its own, which may be a forfeit.
            None => header["result"].as_str(),
        };
        let ending = json::to_object(&FruitTraceEnding {
            verdict,
            result,
            fruit_left: self.position.left.count_ones(),
            tags: self.tags.names(&self.position, self.has_stalled()),
        });
        // The turns are moved, since serialising them would copy each.
        header["turns"] = turns.into();
        for (key, value) in ending {
            header[key] = value;
        }
        vec![header]
    }

    fn drawing(&self, _: Option<Side>, notes: Option<(Seat, &Notes)>) -> Drawing {
        let mut picture = picture::of_position(&self.position, notes);
        if self.has_begun {
            picture.captions.push(picture::last_turn(&self.position));
        }
        let idle = self.position.idle;
        if let Some(limit) = self.start.stall_limit.filter(|limit| 2 * idle >= *limit) {
            picture.captions.push(format!("Nothing taken for {idle} turns; {limit} end the game."));
        }
        Drawing::Map(picture)
    }
}

#[derive(Serialize)]
struct FruitTraceTurn {
    #[serde(rename = "m")]
    letters: String,
    #[serde(rename = "p")]
    squares: [u8; 4],
    #[serde(rename = "a")]
    held_by_a: Vec<FruitCount>,
    #[serde(rename = "b")]
    held_by_b: Vec<FruitCount>,
}

/// The fields of a trace that follow its turns.
#[derive(Serialize)]
struct FruitTraceEnding<'a> {
    verdict: Option<i32>,
    result: Option<&'a str>,
    fruit_left: u32,
    tags: Vec<&'static str>,
}
