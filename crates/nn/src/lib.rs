//! The arithmetic of small networks, and the traits by which a game trains one by self-play.
//!
//! Every sum has a fixed order, so every instruction set gives the same bits:
//!
//! ```
//! use tetrarch_core::cpu::Portable;
//! use tetrarch_nn::floats::{FloatKernel, dot};
//!
//! let hidden = Portable.plus_scaled([1.0; 16], &[0.5; 16], 2.0);
//! assert_eq!(dot(&hidden, &[0.25; 16]), 8.0);
//! ```

pub mod floats;
mod learner;
mod selfplay;

pub use learner::{Learner, RoundReport, Trainable, TrainingPlan};
pub use selfplay::SelfPlay;
