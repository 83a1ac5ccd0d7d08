//! Mazes: their graph, the `.lay` format, dead ends, and the contest's generator.

pub(crate) mod catalogue;
mod cell;
mod dead_ends;
mod graph;
mod layout;
pub(crate) mod random;

pub(crate) use cell::{CellId, CellSet};
pub(crate) use dead_ends::DeadEnds;
pub(crate) use graph::{Maze, UNREACHABLE};
pub(crate) use layout::MAX_SIDE;
