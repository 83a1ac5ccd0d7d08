//! The heat maps of many games, laid on top of each other.

use std::collections::BTreeMap;

use serde::Serialize;
use tetrarch_core::text::counted;
use tetrarch_core::{HeatMap, Topic};

/// A map with fewer games is pooled with the others of its size.
const MIN_GAMES: usize = 6;
const MAX_MAPS: usize = 4;

/// One count for each cell.
#[derive(Serialize)]
pub struct HeatLayer {
    /// What is counted.
    #[serde(flatten)]
    pub topic: Topic,
    /// By rows from the top.
    pub counts: Vec<Vec<u32>>,
}

/// Where things happened in games on one map, or on several of one size.
#[derive(Serialize)]
pub struct PooledHeatMap {
    /// Which games those were.
    pub title: String,
    games: usize,
    maps: usize,
    /// Whether each cell is a wall in every one of the maps.
    pub walls: Vec<Vec<bool>>,
    /// The most telling first.
    pub layers: Vec<HeatLayer>,
}

fn combine<T: Copy>(grid: &mut [Vec<T>], other: &[Vec<T>], join: fn(T, T) -> T) {
    for (cell, &more) in grid.iter_mut().flatten().zip(other.iter().flatten()) {
        *cell = join(*cell, more);
    }
}

/// `maps` holds each map's games.
fn pool(maps: &[Vec<&HeatMap>], topics: &[Topic]) -> PooledHeatMap {
    let mut sum = maps[0][0].clone();
    for game in maps.iter().flatten().skip(1) {
        combine(&mut sum.walls, &game.walls, |left, right| left && right);
        for (layer, more) in sum.layers.iter_mut().zip(&game.layers) {
            combine(layer, more, u32::saturating_add);
        }
    }
    let games = maps.iter().map(Vec::len).sum();
    let title = format!(
        "{} on {} of {} by {}, turned so that its home is on the left",
        counted(games as u64, "game"),
        counted(maps.len() as u64, "map"),
        sum.walls[0].len(),
        sum.walls.len(),
    );
    let layers = topics.iter().zip(sum.layers).map(|(&topic, counts)| HeatLayer { topic, counts });
    PooledHeatMap { title, games, maps: maps.len(), walls: sum.walls, layers: layers.collect() }
}

/// Those with most games come first.
pub(super) fn pooled<'a>(
    games: impl Iterator<Item = &'a HeatMap>,
    topics: &[Topic],
) -> Vec<PooledHeatMap> {
    let mut by_map = BTreeMap::<_, Vec<_>>::new();
    for game in games {
        by_map.entry(&game.walls).or_default().push(game);
    }
    let mut pools = BTreeMap::<_, Vec<_>>::new();
    for (walls, games) in by_map {
        let own_walls = (games.len() >= MIN_GAMES).then_some(walls);
        pools.entry((walls.len(), walls[0].len(), own_walls)).or_default().push(games);
    }
    let mut maps = Vec::from_iter(pools.values().map(|maps| pool(maps, topics)));
    maps.sort_by_key(|map| std::cmp::Reverse(map.games));
    maps.truncate(MAX_MAPS);
    maps
}
