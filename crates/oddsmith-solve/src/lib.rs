//! From a [`Game`] to its answers: where a Markov chain ends, and how a game is best played, by one
//! player or several, with secrets or without.
//!
//! ```
//! use oddsmith_dice::{Meter, Unlimited};
//! use oddsmith_solve::{Explorer, Game, Limits, Moves, Player, Turn, Word, decide};
//!
//! /// Roll a die, and keep it or roll again, up to three times. A state is the rolls left and the face.
//! struct Reroll;
//!
//! impl Game for Reroll {
//!     type Chance = f64;
//!     type Error = ();
//!
//!     fn is_end(&self, state: &[Word]) -> bool {
//!         state == [0, 0]
//!     }
//!
//!     fn moves(&mut self, state: &[Word], moves: &mut Moves<f64>) -> Result<Turn<f64>, ()> {
//!         let (left, face) = (state[0], state[1]);
//!         if face == 0 {
//!             (1..=6).for_each(|face| moves.push(&[left - 1, face], 0, 1.0 / 6.0));
//!             return Ok(Turn::Chance);
//!         }
//!         moves.push(&[0, 0], face.into(), 1.0);
//!         moves.push(&[left, 0], 0, 1.0);
//!         Ok(Turn::Decision(Player::MAX))
//!     }
//! }
//!
//! let budget = Unlimited::default();
//! let mut explorer = Explorer::new(Limits { most_states: 99, most_rewards: 99, tolerance: 1e-16 });
//! explorer.start(&Reroll, &[3, 0], 0, 1.0);
//! let solution = decide::solve(&mut explorer, &mut Reroll, &Meter::new(&budget)).unwrap();
//! assert!((solution.value() - 14.0 / 3.0).abs() < 1e-12);
//! ```
//!
//! Each module uses only those that are listed before it.

// Numbers with a sign.
mod real;
// Chances, in floating point or as fractions.
mod ratio;
// Numbering lists.
mod interner;
// One sparse graph, with rewards and shared subgraphs.
mod graph;
// What can go wrong.
mod fault;
// The interface.
mod game;
// From a game to its graph.
mod explore;
// The linear equations of a component with cycles.
mod linear;
// Where a Markov chain ends, and with what reward.
pub mod chain;
// Expected rewards.
mod value;
// What rewards are worth to each player.
mod utility;
// What each state is worth, what to do in it, and the chain which that induces.
mod policy;
// Backward induction and policy iteration.
pub mod decide;
// Games that are made from one with secrets.
mod derived;
// How one player plays such a game.
mod strategy;
// How all do, and the chain which that induces.
mod profile;
// One player with secrets.
pub mod belief;
// Two.
pub mod equilibrium;
// One of two, against the other's strategy.
pub mod response;
// Games that are too large to explore.
pub mod search;

pub use explore::{Explorer, Limits};
pub use fault::{Error, Fault};
pub use game::{Game, Moves, Observation, Sight, Turn, Word};
pub use graph::{Mover, Opening, Player, Reward, Stage, State, Subgraph, Target, Transition};
pub use interner::Interner;
pub use policy::Decision;
pub use profile::{Meeting, Profile, Runs, Shortfall};
pub use ratio::Ratio;
pub use real::Real;
pub use strategy::{Event, Knowledge, Mix, Strategy};
