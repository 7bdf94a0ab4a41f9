//! Hunt a number that moves.
//!
//! ```
//! use oddsmith_games::numberand::{Answer, Fate, Game, Scenario};
//!
//! let scenario = Scenario::custom(vec!["x * 0 + 42".parse()?])?;
//! let mut game = Game::new(&scenario, 7);
//! game.pick("500,000".parse()?);
//! while game.ending().is_none() {
//!     let hint = game.hint();
//!     assert_eq!(game.pick(hint.pick), Some(Answer::Exact));
//! }
//! assert_eq!(game.ending().map(|ending| ending.fate), Some(Fate::Won));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answer;
mod catalogue;
mod ending;
mod formula;
mod game;
mod hint;
mod level;
mod menu;
mod number;
mod reply;
mod scenario;
mod solver;
mod trial;

pub use answer::{Answer, Clue};
pub use ending::{Ending, Fate, Turn};
pub use formula::{Fault, Formula, FormulaError};
pub use game::{Game, INTRODUCTION, RULES};
pub use hint::Hint;
pub use level::Level;
pub use menu::{Choice, Menu};
pub use number::{BadNumber, Number};
pub use reply::Reply;
pub use scenario::{BadScenario, Scenario};
pub use solver::Solver;
pub use trial::Trial;
