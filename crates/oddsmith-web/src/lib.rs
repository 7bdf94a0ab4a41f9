//! The browser's bindings. The page that uses them is in `web/`.
//!
//! Each class takes what the user typed and returns a scene: plain data with every word, figure and
//! picture already made, so that the page holds no rule and rounds no number. The scenes'
//! TypeScript types are generated from the Rust ones.

mod editor;
mod field;
mod grid;
mod guess;
mod numberand;
mod odds;
mod picture;
mod place;
mod prose;
mod watch;
mod yahtzee;

pub use editor::{sliders, vocabulary};
pub use guess::Guess;
pub use numberand::NumbeRand;
pub use odds::Calculation;
pub use yahtzee::Yahtzee;
