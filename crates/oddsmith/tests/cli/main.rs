//! The program as its users run it.

mod cards;
mod choices;
mod comparison;
mod docs;
mod fractions;
mod guess;
mod header;
mod layers;
mod manual;
mod means;
mod numberand;
mod odds;
mod output;
mod pictures;
mod play;
mod publishing;
mod roll;
mod run;
mod search;
mod secrets;
#[cfg(unix)]
mod terminal;
mod yahtzee;
