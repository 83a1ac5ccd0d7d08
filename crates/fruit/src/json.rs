//! The parts that observations, traces and notes share as JSON.

use serde::Serialize;
use serde_json::Value;
use tetrarch_core::Notes;

use crate::position::FruitPosition;

pub(crate) fn to_value(fields: &impl Serialize) -> Value {
    serde_json::to_value(fields).expect("every key is a string")
}

/// The fields of a struct, as notes or as a part of a trace.
pub(crate) fn to_object(fields: &impl Serialize) -> Notes {
    match to_value(fields) {
        Value::Object(object) => object,
        _ => unreachable!("an object is made from a struct"),
    }
}

/// What a player holds of one type. A whole count is a JSON integer.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum FruitCount {
    Whole(i32),
    WithHalf(f64),
}

/// One player's holdings by type.
pub(crate) fn holdings(position: &FruitPosition, side: usize) -> Vec<FruitCount> {
    let count = |counts: [i32; 3]| match counts[side] {
        halves if halves % 2 == 0 => FruitCount::Whole(halves / 2),
        halves => FruitCount::WithHalf(f64::from(halves) / 2.0),
    };
    position.counts().map(count).collect()
}
