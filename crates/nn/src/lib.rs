//! Layers, the optimiser, quantisation and network files, and the traits of training by self-play.
//!
//! A [`Network`] is declared as a list of tensors, and a game writes its forward and backward pass
//! with [`Sparse`] and [`Dense`] layers. Every sum has a fixed order, so every instruction set gives
//! the same bits.
//!
//! ```
//! use tetrarch_core::{Seed, cpu::Portable};
//! use tetrarch_nn::{Network, Sparse, Storage, Tensor, Weights, active};
//!
//! static NETWORK: Network = Network {
//!     game: "example",
//!     tensors: &[Tensor::sparse("features", &[64, 16], [0.3, 0.3]).quantised(Storage::I8(4.0))],
//!     migrate: |_, _| {},
//! };
//! let file = Weights::random(&NETWORK, &mut Seed(1).random()).export();
//! let weights = Weights::read(&NETWORK, &file)?;
//! assert_eq!(Sparse(0).forward(Portable, &weights, active([3, 9]), [0.0; 16]), [0.5; 16]);
//! # Ok::<(), tetrarch_core::Error>(())
//! ```

mod adam;
mod file;
pub mod floats;
mod gradient_check;
mod layers;
mod model;
mod network;
mod samples;
mod schedule;
mod selfplay;
pub mod simd;
mod trainable;
mod version_1;
mod weights;

pub use adam::AdamSettings;
pub use file::NetworkFile;
pub use gradient_check::check_gradients;
pub use layers::{Dense, Sparse, active, affine};
pub use model::{Descent, HeldOutErrors, Model};
pub use network::{Network, Storage, Tensor};
pub use samples::{Column, Number, Samples, Shard};
pub use schedule::Schedule;
pub use selfplay::{SelfPlay, ShardPlan, play_in_jobs};
pub use trainable::{Trainable, Trainer, total_loss};
pub use version_1::{CheckpointHead, RawNumbers};
pub use weights::{Gradients, Weights};
