//! The browser's budget: the memory limit, slices of time, and progress.
//!
//! Stop is not here. A busy worker hears no messages, so the page ends the worker instead.

use std::alloc::System;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use cap::Cap;
use oddsmith_dice::{Budget, Stop};
use wasm_bindgen::prelude::wasm_bindgen;

const MEMORY_LIMIT: u64 = 1_000_000_000;
/// The least time between two reports of progress, in milliseconds.
const TICK: u64 = 50;

/// Counts what is in use. The size of the module's memory won't do, as it never shrinks.
#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn milliseconds() -> f64;
}

#[wasm_bindgen(raw_module = "../src/engine/progress")]
extern "C" {
    #[wasm_bindgen(js_name = reportProgress)]
    fn report_progress(share: f64);
}

/// Watches one piece of long work.
pub(crate) struct Watch {
    deadline: Option<f64>,
    next_report: AtomicU64,
}

impl Watch {
    pub(crate) fn start() -> Self {
        Self { deadline: None, next_report: AtomicU64::new(milliseconds() as u64 + TICK) }
    }

    /// A watch that stops the work after this many milliseconds.
    pub(crate) fn for_slice(length: f64) -> Self {
        Self { deadline: Some(milliseconds() + length), ..Self::start() }
    }
}

impl Budget for Watch {
    fn poll(&self) -> Result<(), Stop> {
        match self.deadline {
            Some(deadline) if milliseconds() > deadline => Err(Stop::Time),
            _ => self.reserve(0),
        }
    }

    fn reserve(&self, bytes: u64) -> Result<(), Stop> {
        let wanted = bytes.saturating_add(HEAP.allocated() as u64);
        if wanted <= MEMORY_LIMIT { Ok(()) } else { Err(Stop::Memory) }
    }

    fn progress(&self, done: u64, total: u64) {
        let now = milliseconds() as u64;
        if now >= self.next_report.load(Relaxed) {
            self.next_report.store(now + TICK, Relaxed);
            report_progress(done as f64 / total.max(1) as f64);
        }
    }
}
