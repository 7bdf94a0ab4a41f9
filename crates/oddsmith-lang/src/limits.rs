//! The language's fixed limits. Those of dice themselves are in `oddsmith-dice`.

/// The longest program, in bytes.
pub const MOST_SOURCE_BYTES: usize = 1_000_000;
/// Brackets, blocks and prefix operators within each other; also pools within pools.
pub(crate) const MOST_NESTING: usize = 200;
/// Calls open at once, whatever "maximum function depth" says.
pub(crate) const MOST_OPEN_CALLS: u32 = 10_000;
/// Members of a sequence.
pub(crate) const MOST_MEMBERS: u64 = 10_000_000;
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
