//! The computer finds your number.
//!
//! ```
//! use oddsmith_games::guess::{Answer, Bounds, Event, Game, Reply, Strategy};
//!
//! let mut game = Game::new(Bounds::default(), Strategy::Bisect, 7);
//! assert_eq!(game.announcement(), "The computer guesses 10.");
//! assert_eq!(game.reply(Reply::Answer(Answer::Low)), Event::Guessed);
//! assert_eq!(game.guess(), 15);
//!
//! let Event::Found(victory) = game.reply(" Correct ".parse()?) else { unreachable!() };
//! assert!(victory.to_string().starts_with("Nice work!"));
//! assert_eq!(victory.guesses, 2);
//! # Ok::<(), oddsmith_games::guess::BadReply>(())
//! ```

mod analysis;
mod bounds;
mod event;
mod game;
mod luck;
mod reply;
mod strategy;

pub use analysis::{Analysis, AnalysisError};
pub use bounds::{Bounds, EmptyBounds};
pub use event::{Event, Victory};
pub use game::{Game, INTRODUCTION};
pub use luck::Luck;
pub use reply::{Answer, BadReply, Clue, Reply};
pub use strategy::Strategy;
