//! The program as its users run it.

mod choices;
mod docs;
mod guess;
mod manual;
mod numberand;
mod odds;
mod output;
mod roll;
mod run;
#[cfg(unix)]
mod terminal;
mod yahtzee;
