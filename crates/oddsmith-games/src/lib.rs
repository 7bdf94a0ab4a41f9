//! The games as state machines, with their solvers and analyses.
//!
//! A game takes an answer and returns what happened. Nothing here touches the terminal, the clock
//! or the system's randomness, so every front end plays the same game from the same seed.

pub mod guess;
pub mod numberand;
pub mod yahtzee;
