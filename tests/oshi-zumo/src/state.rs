//! The rules.

use serde_json::{Value, json};
use tetrarch_core::{
    Action, BySide, Drawing, Error, GameState, Notes, Observation, Outcome, Picture, Referee,
    Result, Seat, Side, Tile, TileStyle, quoted,
};

pub const MAX_COINS: u8 = 20;
pub const MAX_BID: u8 = 3;
/// The steps from the middle that take the wrestler out of the ring.
pub const EDGE: i8 = 3;

#[derive(Clone)]
pub struct Ring {
    pub coins: BySide<u8>,
    /// How far the first side has pushed the wrestler.
    pub wrestler: i8,
    /// The side that observes it.
    pub viewer: Side,
}

impl Ring {
    pub fn new(coins: u8) -> Self {
        Self { coins: BySide([coins; 2]), wrestler: 0, viewer: Side::First }
    }

    /// A side bids at least one coin, unless it has none.
    pub fn bids(&self, side: Side) -> Vec<u8> {
        (self.coins[side].min(1)..=self.coins[side].min(MAX_BID)).collect()
    }
}

impl Observation for Ring {
    fn action_count(&self) -> usize {
        self.bids(self.viewer).len()
    }

    fn action_name(&self, action: Action) -> String {
        self.bids(self.viewer)[usize::from(action.0)].to_string()
    }

    fn parse_action(&self, text: &str) -> Result<Action> {
        let index = self.action_names().iter().position(|name| name == text);
        let index = index.ok_or_else(|| Error::input(format!("{} is no bid", quoted(text))))?;
        Ok(Action(index as u16))
    }

    fn to_json(&self) -> Value {
        json!([self.coins, self.wrestler, self.viewer])
    }
}

impl Referee for Ring {
    fn seats_to_act(&self) -> &'static [Seat] {
        if self.outcome().is_some() { &[] } else { &[Seat(0), Seat(1)] }
    }

    fn observe(&mut self, seat: Seat) -> &dyn Observation {
        self.viewer = seat.side();
        self
    }

    fn apply(&mut self, actions: &[Action]) {
        let bids = BySide::from_fn(|side| self.bids(side)[usize::from(actions[side.index()].0)]);
        self.coins = BySide::from_fn(|side| self.coins[side] - bids[side]);
        self.wrestler += bids[Side::First].cmp(&bids[Side::Second]) as i8;
    }

    fn outcome(&self) -> Option<Outcome> {
        let is_over = self.wrestler.abs() == EDGE || *self.coins == [0; 2];
        is_over.then(|| match self.wrestler {
            0 => Outcome::DRAW,
            1.. => Outcome::won_by(Side::First),
            _ => Outcome::won_by(Side::Second),
        })
    }

    fn position(&self) -> String {
        format!("{} {} {}", self.coins[Side::First], self.coins[Side::Second], self.wrestler)
    }
}

impl GameState for Ring {
    fn duplicate(&self) -> Box<dyn GameState> {
        Box::new(self.clone())
    }

    fn drawing(&self, _: Option<Side>, _: Option<(Seat, &Notes)>) -> Drawing {
        let tile = |place| {
            let mark = if place == self.wrestler { 'W' } else { '.' };
            Tile { text: [' ', mark], style: TileStyle::Plain }
        };
        let [left, right] = *self.coins;
        let captions = vec![format!("Left has {left} coins, and Right {right}.")];
        Drawing::Map(Picture { rows: vec![(-EDGE..=EDGE).map(tile).collect()], captions })
    }
}
