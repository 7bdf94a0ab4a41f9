//! The two guessing games, through their public interface.

mod analysis;
mod guess;
mod numberand;
mod solver;
