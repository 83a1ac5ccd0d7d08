//! One game in progress.

use serde_json::{Value, json};
use tetrarch_core::{
    Action, Error, Notes, Observation, Outcome, Picture, Referee, Result, Score, Seat, Side,
    Spectacle, Staged, quoted,
};

use crate::board::members;
use crate::position::Position;
use crate::stakes::Stakes;
use crate::step::Step;
use crate::tags::Tags;
use crate::view::{View, holdings_json};
use crate::{notation, picture, trace};

/// They differ in what becomes of a value that is no action.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Rules {
    /// It passes.
    #[default]
    Kit,
    /// It loses.
    Server,
}

impl Rules {
    pub fn name(self) -> &'static str {
        if self == Self::Kit { "kit" } else { "server" }
    }

    pub fn named(name: &str) -> Result<Self> {
        let is_named = |rules: &Self| rules.name().eq_ignore_ascii_case(name.trim());
        [Self::Kit, Self::Server].into_iter().find(is_named).ok_or_else(|| {
            Error::input(format!("unknown rules {}; choose kit or server", quoted(name)))
        })
    }
}

/// Where a game starts, and on what terms.
#[derive(Clone)]
pub(crate) struct Opening {
    pub number: Option<u64>,
    pub position: Position,
    pub rules: Rules,
    /// The kit has none.
    pub stall_limit: Option<u32>,
}

#[derive(Clone)]
pub(crate) struct Contest {
    opening: Opening,
    pub position: Position,
    view: View,
    tags: Tags,
    has_begun: bool,
}

impl Contest {
    pub fn new(opening: Opening) -> Self {
        let position = opening.position.clone();
        let view = View { position: position.clone(), rules: opening.rules };
        Self { opening, position, view, tags: Tags::default(), has_begun: false }
    }

    fn has_stalled(&self) -> bool {
        self.opening.stall_limit.is_some_and(|limit| self.position.idle >= limit)
    }

    fn verdict(&self) -> Option<i32> {
        self.position.verdict().or_else(|| self.has_stalled().then(|| self.position.standing()))
    }

    pub fn play(&mut self, steps: [Step; 2]) {
        self.tags.add_turn(&self.position, steps);
        self.position.play(steps);
        self.has_begun = true;
    }
}

impl Referee for Contest {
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
        self.play([actions[0], actions[1]].map(View::step));
    }

    fn outcome(&self) -> Option<Outcome> {
        self.verdict().map(|margin| Outcome {
            winner: (margin != 0).then(|| Side::BOTH[usize::from(margin < 0)]),
            score: Score::from_units(margin),
        })
    }

    fn position(&self) -> String {
        self.position.to_string()
    }
}

impl Staged for Contest {
    fn scenery(&self) -> Value {
        let board = &self.position.board;
        json!({
            "width": board.width,
            "height": board.height,
            "totals": board.totals,
            "stall_limit": self.opening.stall_limit,
        })
    }

    fn scene(&self, _: Option<Side>) -> Value {
        let (position, board) = (&self.position, &self.position.board);
        let live = Stakes::of(position).live;
        let fruit = |at: usize| json!([board.squares[at].pair(), board.kind(at)]);
        let leaders = Vec::from_iter(position.counts().map(|[a, b, _]| (a - b).signum()));
        let led = |sign| leaders.iter().filter(|&&leader| leader == sign).count();
        let is_settled = |kind: usize| live & board.of_kind[kind] == 0;
        json!({
            "fruit": members(position.left).map(fruit).collect::<Value>(),
            "pos": position.squares.map(|square| square.pair()),
            "held": [holdings_json(position, 0), holdings_json(position, 1)],
            "leaders": leaders,
            "settled": (0..leaders.len()).map(is_settled).collect::<Value>(),
            "counts": [led(1), led(-1)],
            "steps": self.has_begun.then(|| position.last.map(Step::letter)),
            "idle": position.idle,
        })
    }
}

impl Spectacle for Contest {
    fn duplicate(&self) -> Box<dyn Spectacle> {
        Box::new(self.clone())
    }

    fn header(&self) -> Value {
        trace::header(&self.opening)
    }

    fn last_turn(&self) -> Value {
        let position = &self.position;
        json!({
            "m": notation::turn_text(position.last),
            "p": position.squares.map(|square| square.pair()).as_flattened(),
            "a": holdings_json(position, 0),
            "b": holdings_json(position, 1),
        })
    }

    fn trace(&self, mut header: Value, turns: Vec<Value>) -> Vec<Value> {
        let verdict = self.verdict();
        header["turns"] = turns.into();
        header["verdict"] = verdict.into();
        // A stored game has its own, which may be a forfeit.
        if header["result"].is_null() || verdict.is_some() {
            let word = |margin: i32| ["b", "tie", "a"][(margin.signum() + 1) as usize];
            header["result"] = verdict.map(word).into();
        }
        header["fruit_left"] = self.position.left.count_ones().into();
        header["tags"] = self.tags.names(&self.position, self.has_stalled()).into();
        vec![header]
    }

    fn picture(&self, _: Option<Side>, notes: Option<(Seat, &Notes)>) -> Picture {
        let mut picture = picture::of_position(&self.position, notes);
        picture.captions.extend(self.has_begun.then(|| picture::last_turn(&self.position)));
        let idle = self.position.idle;
        if let Some(limit) = self.opening.stall_limit.filter(|limit| 2 * idle >= *limit) {
            picture.captions.push(format!("Nothing taken for {idle} turns; {limit} end the game."));
        }
        picture
    }
}
