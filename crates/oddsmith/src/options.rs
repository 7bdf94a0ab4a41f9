//! Options that several commands share.

use std::num::NonZeroUsize;
use std::sync::LazyLock;
use std::thread;
use std::time::Duration;

use clap::Args;
use oddsmith_lang::{MOST_PLAYOUTS, Program};

use crate::quantity;

#[derive(Args, Clone, Copy, Debug)]
pub(crate) struct Seed {
    /// Make the run repeatable: the same seed gives the same result on every machine
    #[arg(long, value_name = "N", value_parser = quantity::count(0..=u64::MAX))]
    seed: Option<u64>,
}

impl Seed {
    pub(crate) fn is_given(self) -> bool {
        self.seed.is_some()
    }

    /// The seed that was given, or else a fresh one.
    pub(crate) fn or_random(self) -> std::io::Result<u64> {
        self.seed
            .map_or_else(|| getrandom::u64().map_err(|e| std::io::Error::other(e.to_string())), Ok)
    }
}

#[derive(Args, Clone, Copy, Debug)]
pub(crate) struct Search {
    /// For a game too large to solve: make each choice by a search of K playouts, such as 1000
    #[arg(long = "search", id = "search", value_name = "K")]
    #[arg(value_parser = quantity::count(1..=MOST_PLAYOUTS), allow_negative_numbers = true)]
    pub(crate) playouts: Option<u64>,
}

impl Search {
    /// Whether it wasn't asked for, and would do for this `program`.
    pub(crate) fn is_worth_suggesting(self, program: &Program) -> bool {
        program.suits_search() && self.playouts.is_none()
    }
}

/// What one piece of work may take.
#[derive(Args, Clone, Copy, Debug)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = quantity::threads)]
    threads: Option<NonZeroUsize>,

    /// Stop after this many seconds [default: never]
    #[arg(long, value_name = "SECONDS", value_parser = quantity::seconds)]
    pub time_limit: Option<Duration>,

    /// Stop rather than use more memory than this
    #[arg(long, value_name = "SIZE", default_value = "2GB", value_parser = quantity::bytes)]
    pub memory_limit: u64,
}

impl Limits {
    /// As many as were asked for, or else one for each core.
    pub fn threads(&self) -> usize {
        // Counting them takes as long as a small question does.
        static CORES: LazyLock<Option<NonZeroUsize>> =
            LazyLock::new(|| thread::available_parallelism().ok());
        self.threads.or_else(|| *CORES).map_or(1, Into::into)
    }
}
