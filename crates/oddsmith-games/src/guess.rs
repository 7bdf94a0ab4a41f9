//! The computer finds your number.
