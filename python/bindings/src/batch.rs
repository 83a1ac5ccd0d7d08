//! Many games that each take one action a step. One that ends starts again at once.

use std::sync::{Arc, Mutex, PoisonError};

use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use rand::RngExt;
use tetrarch_app::{Encoder, GameEntry};
use tetrarch_core::{Action, Error, Random, Referee, Result, Seed, Setup, Setups, Side};

use crate::errors::Raise;
use crate::game::PyGame;
use crate::state::{PyState, floats};

const MAX_STEP_BYTES: usize = 1 << 30;

/// Where a game began.
#[derive(Clone)]
enum GameOrigin {
    Setup(Arc<dyn Setup>, Seed),
    Position(Arc<PyState>),
}

/// A referee cannot be copied or shown, so a game is played again from its origin for those.
struct BatchedGame {
    origin: GameOrigin,
    /// Those of all the turns since.
    played: Vec<Action>,
    referee: Box<dyn Referee>,
    /// Those of a simultaneous turn that have been chosen so far.
    chosen: Vec<Action>,
    /// The numbers of the legal actions of the seat that is next.
    legal: Vec<u16>,
}

impl BatchedGame {
    fn new(origin: GameOrigin) -> Self {
        let referee = match &origin {
            GameOrigin::Setup(setup, seed) => setup.start(*seed),
            GameOrigin::Position(position) => position.state.duplicate(),
        };
        Self { origin, played: Vec::new(), referee, chosen: Vec::new(), legal: Vec::new() }
    }

    /// Every turn of a game has the same number of seats.
    fn turns(&self) -> impl Iterator<Item = &[Action]> {
        self.played.chunks(self.referee.seats_to_act().len())
    }

    fn duplicate(&self) -> Self {
        let mut copy = Self::new(self.origin.clone());
        // Each look may draw on the game's chance, so the copy looks as often as this one has.
        let look = |referee: &mut dyn Referee| {
            referee.seats_to_act().iter().for_each(|&seat| _ = referee.observe(seat));
        };
        look(&mut *copy.referee);
        for turn in self.turns() {
            copy.referee.apply(turn);
            look(&mut *copy.referee);
        }
        Self {
            played: self.played.clone(),
            chosen: self.chosen.clone(),
            legal: self.legal.clone(),
            ..copy
        }
    }

    fn position(&self, game: &GameEntry) -> Result<PyState> {
        let mut position = match &self.origin {
            GameOrigin::Position(position) => position.duplicate(),
            GameOrigin::Setup(setup, seed) if game.profile().maps.is_some() => {
                PyState::on_setup(game, setup.text().into(), *seed)?
            }
            GameOrigin::Setup(setup, seed) => {
                PyState::of_state(game, game.new_state(setup.text(), *seed)?)
            }
        };
        self.turns().for_each(|turn| position.apply(turn));
        Ok(position)
    }

    fn shape(mut self, encoder: Encoder) -> [usize; 3] {
        (encoder.shape)(self.referee.observe(self.referee.seats_to_act()[0]))
    }
}

/// The observations, the masks, the seats, the rewards, and which games have ended.
type BatchStep<'py> = [Bound<'py, PyByteArray>; 5];

#[pyclass(module = "tetrarch._native")]
pub(crate) struct Batch {
    game: GameEntry,
    encoder: Encoder,
    setups: Setups,
    /// The lock is never taken. It only lets Python move a batch between threads.
    slots: Mutex<Vec<BatchedGame>>,
    #[pyo3(get)]
    shape: [usize; 3],
    starts: Random,
    choices: Random,
}

fn held(slots: &mut Mutex<Vec<BatchedGame>>) -> &mut Vec<BatchedGame> {
    slots.get_mut().unwrap_or_else(PoisonError::into_inner)
}

fn start(setups: &Setups, random: &mut Random) -> BatchedGame {
    let seed = Seed(random.random());
    BatchedGame::new(match setups {
        Setups::Listed(list) => {
            GameOrigin::Setup(list[random.random_range(0..list.len())].clone(), seed)
        }
        Setups::Generated(generate) => GameOrigin::Setup(generate(seed), seed.child(1)),
    })
}

fn usual_starts(game: &GameEntry) -> Result<Setups> {
    if game.profile().maps.is_none() {
        return Ok(Setups::Listed(vec![game.usual_setup(Seed::default())?]));
    }
    let game = game.clone();
    let any = move |seed| game.usual_setup(seed).expect("a game can make its own maps");
    Ok(Setups::Generated(Arc::new(any)))
}

/// The shape that all the games share.
fn shape(setups: &Setups, encoder: Encoder) -> Result<[usize; 3]> {
    let of = |setup: &Arc<dyn Setup>| {
        BatchedGame::new(GameOrigin::Setup(setup.clone(), Seed::default())).shape(encoder)
    };
    let shape = start(setups, &mut Seed::default().random()).shape(encoder);
    match setups {
        Setups::Listed(list) if list.iter().any(|it| of(it) != shape) => {
            Err(Error::input("the maps or openings of a batch must all be of one size"))
        }
        _ => Ok(shape),
    }
}

impl Batch {
    fn observe<'py>(
        &mut self,
        py: Python<'py>,
        rewards: &[[f32; 2]],
        ended: &[u8],
    ) -> PyResult<BatchStep<'py>> {
        let encoder = self.encoder;
        let size = held(&mut self.slots).len();
        let length = self.shape.iter().product();
        let mut seats = Vec::with_capacity(size);
        let mut masks = vec![0; size * encoder.actions];
        let observations = floats(py, size * length, |values| {
            let rows = values.chunks_exact_mut(length).zip(masks.chunks_exact_mut(encoder.actions));
            for (slot, (values, mask)) in held(&mut self.slots).iter_mut().zip(rows) {
                let seat = slot.referee.seats_to_act()[slot.chosen.len()];
                let observation = slot.referee.observe(seat);
                (encoder.encode)(observation, values);
                slot.legal.clear();
                (encoder.list)(observation, &mut slot.legal);
                slot.legal.iter().for_each(|&number| mask[usize::from(number)] = 1);
                seats.push(seat.0);
            }
        })?;
        let [masks, seats, rewards, ended] = [&masks, &seats, bytemuck::cast_slice(rewards), ended]
            .map(|it| PyByteArray::new(py, it));
        Ok([observations, masks, seats, rewards, ended])
    }

    fn placed(&self, position: &PyState) -> Result<BatchedGame> {
        let origin = GameOrigin::Position(Arc::new(position.duplicate()));
        if position.game.name() != self.game.name() {
            Err(Error::input(format!("is not of {}", self.game.name())))
        } else if position.state.seats_to_act().is_empty() {
            Err(Error::input("the game is over"))
        } else if BatchedGame::new(origin.clone()).shape(self.encoder) != self.shape {
            Err(Error::input("is not of the batch's size"))
        } else {
            Ok(BatchedGame::new(origin))
        }
    }

    /// Every action is checked before any is taken.
    fn actions(&mut self, numbers: &[u8]) -> Result<Vec<Action>> {
        let numbers = numbers.as_chunks().0.iter().map(|&bytes| i64::from_ne_bytes(bytes));
        if numbers.len() != held(&mut self.slots).len() {
            let size = held(&mut self.slots).len();
            let given = numbers.len();
            return Err(Error::input(format!("expected {size} actions, not {given}")));
        }
        let mut actions = Vec::with_capacity(numbers.len());
        for (index, (slot, number)) in held(&mut self.slots).iter().zip(numbers).enumerate() {
            let place = slot.legal.iter().position(|&legal| i64::from(legal) == number);
            actions.push(Action(place.ok_or_else(|| {
                Error::input(format!(
                    "game {index}: {number} is illegal; the actions are {:?}",
                    slot.legal
                ))
            })? as u16));
        }
        Ok(actions)
    }
}

#[pymethods]
impl Batch {
    #[new]
    fn new(game: &PyGame, maps: Vec<String>, openings: Vec<String>) -> PyResult<Self> {
        let setups = game.setups(&maps, &openings).or_raise()?;
        let setups = setups.map_or_else(|| usual_starts(&game.entry), Ok).or_raise()?;
        let encoder = game.entry.encoder().or_raise()?;
        let random = Seed::default().random();
        let shape = shape(&setups, encoder).or_raise()?;
        Ok(Self {
            game: game.entry.clone(),
            encoder,
            setups,
            slots: Mutex::default(),
            shape,
            starts: random.clone(),
            choices: random,
        })
    }

    fn reset<'py>(
        &mut self,
        py: Python<'py>,
        size: usize,
        seed: Option<u64>,
        positions: Vec<PyRef<PyState>>,
    ) -> PyResult<BatchStep<'py>> {
        let each = size_of::<f32>() * self.shape.iter().product::<usize>() + self.encoder.actions;
        let most = MAX_STEP_BYTES / each;
        if !(1..=most).contains(&size) {
            return Err(Error::input(format!("the size runs from 1 to {most}"))).or_raise();
        }
        let placed = positions.iter().enumerate().map(|(index, position)| {
            self.placed(position).map_err(|error| error.at(format_args!("position {index}")))
        });
        let mut games = placed.collect::<Result<Vec<_>>>().or_raise()?;
        if let Some(seed) = seed {
            self.starts = Seed(seed).child(0).random();
            self.choices = Seed(seed).child(1).random();
        }
        games.resize_with(size, || start(&self.setups, &mut self.starts));
        *held(&mut self.slots) = games;
        self.observe(py, &vec![[0.0; 2]; size], &vec![0; size])
    }

    /// `numbers` are 64-bit integers.
    fn step<'py>(&mut self, py: Python<'py>, numbers: &[u8]) -> PyResult<BatchStep<'py>> {
        let actions = self.actions(numbers).or_raise()?;
        let mut rewards = vec![[0.0; 2]; actions.len()];
        let mut ended = vec![0; actions.len()];
        for (index, (slot, action)) in held(&mut self.slots).iter_mut().zip(actions).enumerate() {
            slot.chosen.push(action);
            if slot.chosen.len() < slot.referee.seats_to_act().len() {
                continue;
            }
            slot.referee.apply(&slot.chosen);
            slot.played.append(&mut slot.chosen);
            if slot.referee.seats_to_act().is_empty() {
                if let Some(winner) = slot.referee.outcome().and_then(|outcome| outcome.winner) {
                    rewards[index] = Side::BOTH.map(|side| if side == winner { 1.0 } else { -1.0 });
                }
                ended[index] = 1;
                *slot = start(&self.setups, &mut self.starts);
            }
        }
        self.observe(py, &rewards, &ended)
    }

    fn positions(&mut self) -> PyResult<Vec<PyState>> {
        held(&mut self.slots).iter().map(|slot| slot.position(&self.game).or_raise()).collect()
    }

    fn copy(&mut self) -> Self {
        Self {
            game: self.game.clone(),
            encoder: self.encoder,
            setups: self.setups.clone(),
            slots: Vec::from_iter(held(&mut self.slots).iter().map(BatchedGame::duplicate)).into(),
            shape: self.shape,
            starts: self.starts.clone(),
            choices: self.choices.clone(),
        }
    }

    fn random_actions<'py>(&mut self, py: Python<'py>) -> Bound<'py, PyByteArray> {
        let choose = |slot: &BatchedGame| {
            i64::from(slot.legal[self.choices.random_range(0..slot.legal.len())])
        };
        PyByteArray::new(
            py,
            bytemuck::cast_slice(&Vec::from_iter(held(&mut self.slots).iter().map(choose))),
        )
    }
}
