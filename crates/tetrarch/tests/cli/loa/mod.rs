//! The commands on Lines of Action.

mod bad_input;
mod classic;
mod conformance;
mod playing;
mod proofs;
mod searching;

const MIDDLEGAME: &str = "8/8/2bb4/2bbw3/3bww2/4w2w/b7/8 w";
/// b4xb2 connects both sides.
const DOUBLE: &str = "7w/7w/8/8/1b6/8/1w6/b7 b";
const BLOCKED: &str = "8/8/8/8/8/8/ww4ww/bw4wb b";
const VARIANTS: [&str; 3] = ["8x8", "6x6", "scrambled-eggs"];
