//! Reading users' files within limits, and writing our own so that none of theirs is lost.
//!
//! An output is [claimed](Claim) before the work that fills it begins, and replaced in one step:
//!
//! ```
//! use tetrarch_files::Claim;
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("result.txt");
//! let claim = Claim::new(&path)?;
//! assert!(Claim::new(&path).is_err(), "no other run can take it");
//! claim.write(b"done")?;
//! assert_eq!(tetrarch_files::read_text(&path, 1)?, "done");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod archive;
mod checksum;
mod claim;
pub mod command_line;
mod folder;
mod identity;
mod inputs;
mod lock;
mod named_input;
mod own_command;
mod path_list;
pub mod python;
mod reading;
mod replacement;
mod user_folders;

pub use archive::{archive_stem, is_archive, unpack, unpack_file};
pub use checksum::Checksum;
pub use claim::Claim;
pub use folder::{LeftOut, MAX_FOLDER_FILES, files_in, is_litter, too_large, too_many_files};
pub use identity::{canonical, is_same, is_standard_output};
pub use inputs::{add_input, check_is_no_input, is_output, outputs, track_inputs};
pub use lock::{Lock, release_locks};
pub use named_input::{MAX_INPUT_MEGABYTES, input_name, open_input, parse_input};
pub use own_command::OwnCommand;
pub use path_list::split_paths;
pub use reading::{open, parse_player, read, read_line, read_stream, read_text, unpacked};
pub use replacement::{OWN_PREFIX, Replacement, is_temporary, own_file, scratch, unwritable};
pub use user_folders::{cache_folder, create_private_folder, state_folder};
