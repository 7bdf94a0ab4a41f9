//! Hunt a number that moves.
