//! Writes the book that `best` plays from on the 6x6 board, from the certificate of its proof.
//!
//! ```sh
//! cargo run --release -p tetrarch-loa --example book -- crates/loa/proofs/6x6.{proof,book}
//! ```

use std::path::PathBuf;

use tetrarch_core::{Error, Result};
use tetrarch_files::Claim;

fn main() -> Result<()> {
    let paths: Vec<_> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [certificate, book] = &paths[..] else {
        return Err(Error::input("give a certificate, and the book to write"));
    };
    let mut claim = Claim::new(book)?;
    claim.allow_any();
    claim.write(&tetrarch_loa::book_of_certificate(&tetrarch_files::read(certificate, 64)?)?)
}
