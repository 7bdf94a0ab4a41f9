//! The language's fixed limits. Those of dice themselves are in `oddsmith-dice`.

/// The longest program, in bytes.
pub const MOST_SOURCE_BYTES: usize = 1_000_000;
/// Brackets, blocks and prefix operators within each other; also pools within pools.
pub(crate) const MOST_NESTING: usize = 200;
/// With no more than this, any thread has stack enough. A thread of our own costs half a millisecond.
pub(crate) const SHALLOW_NESTING: usize = 24;
/// Calls open at once, whatever "maximum function depth" says.
pub(crate) const MOST_OPEN_CALLS: u32 = 10_000;
/// Members of a sequence.
pub(crate) const MOST_MEMBERS: u64 = 10_000_000;
/// Records within the fields of records.
pub(crate) const MOST_RECORD_DEPTH: u32 = 32;
/// Values in one field, with all that are within those.
pub(crate) const MOST_IN_A_FIELD: u32 = 1_000_000;
/// Digits above the line of a fraction, and below it.
pub(crate) const MOST_FRACTION_DIGITS: usize = 2000;
/// Statements and values of a program, with each step written out where it is called.
pub(crate) const MOST_PARTS_WITH_STEPS: usize = 1_000_000;
/// Groups of like dice in a mixed pool.
pub(crate) const MOST_GROUPS: u32 = 10_000;
/// Outputs of one program.
pub(crate) const MOST_OUTPUTS: usize = 100_000;
/// The longest label, in bytes.
pub(crate) const MOST_LABEL_BYTES: usize = MOST_SOURCE_BYTES;
/// Operations, each on the result of the last, behind one simulated die.
pub(crate) const MOST_RECIPE_DEPTH: u32 = 5_000;
/// Tries at one expansion, or one reroll, before a simulation gives up.
pub(crate) const MOST_TRIES: u32 = 1_000_000;
/// Situations of one `while` loop.
pub(crate) const MOST_SITUATIONS: usize = 1_000_000;
/// Options of one choice.
pub(crate) const MOST_OPTIONS: usize = 1_000_000;
/// Situations of one call of a function that chooses.
pub(crate) const MOST_GAME_SITUATIONS: usize = 10_000_000;
/// The most playouts of a search for one choice.
pub const MOST_PLAYOUTS: u64 = 1_000_000;
/// Choices of one game that are made by search.
pub(crate) const MOST_SEARCHES: usize = 10_000;
/// Rolls, choices and the like of one game that is played.
pub(crate) const MOST_HAPPENINGS: usize = 100_000;
/// Rounds of a `while` loop in one run.
pub(crate) const MOST_ROUNDS: i64 = 10_000_000;
/// Instructions of a routine that rolls, as its analysis takes memory in their square.
pub(crate) const MOST_ROLLING_INSTRUCTIONS: usize = 20_000;
/// The share of an output's runs that a loop with no last round may leave out.
pub(crate) const MOST_LOOP_CUT: f64 = 1e-15;
/// Explosions go on until the chance of another is below this, unless a `given` makes more of it.
pub(crate) const MOST_EXPLOSION_CUT: f64 = 1e-15;
/// Runs that are cut short more rarely than this change no digit that is shown.
pub(crate) const HARMLESS_CUT: f64 = 1e-12;
