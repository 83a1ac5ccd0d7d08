//! What the fuzz targets share.

use std::path::PathBuf;

/// Makes a target of a function that takes bytes. Without `cargo fuzz`, the program runs it on the
/// files that are named.
#[macro_export]
macro_rules! target {
    ($check:ident) => {
        #[cfg(fuzzing)]
        libfuzzer_sys::fuzz_target!(|bytes: &[u8]| $check(bytes));

        #[cfg(not(fuzzing))]
        fn main() -> std::io::Result<()> {
            std::env::args_os()
                .skip(1)
                .try_for_each(|path| std::fs::read(path).map(|it| $check(&it)))
        }
    };
}

/// The bytes as a file, for what reads only files.
pub fn scratch_file(extension: &str, bytes: &[u8]) -> PathBuf {
    let path =
        std::env::temp_dir().join(format!("tetrarch-fuzz-{}.{extension}", std::process::id()));
    std::fs::write(&path, bytes).expect("the temporary folder can be written");
    path
}
