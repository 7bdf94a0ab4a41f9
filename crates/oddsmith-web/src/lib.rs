//! The browser's bindings. The page that uses them is in `web/`.
//!
//! Each class takes what the user typed and returns a scene: plain data with every word, figure and
//! picture already made, so that the page holds no rule and rounds no number. The scenes'
//! TypeScript types are generated from the Rust ones.

mod editor;
mod field;
mod grid;
mod guess;
mod message;
mod numberand;
mod odds;
mod picture;
mod place;
mod play;
mod prose;
mod script;
mod watch;
mod yahtzee;

pub use editor::{nature, sliders, vocabulary};
pub use guess::Guess;
pub use numberand::NumbeRand;
pub use odds::Calculation;
pub use play::Table;
pub use yahtzee::Yahtzee;
