//! The browser's budget: the memory limit, slices of time, progress and Stop.

use std::alloc::System;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use cap::Cap;
use oddsmith_dice::{Budget, Stop};
use wasm_bindgen::prelude::wasm_bindgen;

const MEMORY_LIMIT: u64 = 1_000_000_000;
const MEMORY_FOR_SHOWING: u64 = 600_000_000;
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

#[wasm_bindgen(raw_module = "../src/engine/watch")]
extern "C" {
    #[wasm_bindgen(js_name = reportProgress)]
    fn report_progress(share: f64);
    #[wasm_bindgen(js_name = reportGap)]
    fn report_gap(gap: &str);
    #[wasm_bindgen(js_name = isStopped)]
    fn is_stopped() -> bool;
}

/// Watches one piece of long work.
pub(crate) struct Watch {
    memory: u64,
    deadline: Option<f64>,
    is_stoppable: bool,
    next_report: AtomicU64,
}

impl Watch {
    pub(crate) fn start() -> Self {
        let next_report = AtomicU64::new(milliseconds() as u64 + TICK);
        Self { memory: MEMORY_LIMIT, deadline: None, is_stoppable: true, next_report }
    }

    /// A watch that stops the work after this many milliseconds.
    pub(crate) fn for_slice(length: f64) -> Self {
        Self { deadline: Some(milliseconds() + length), ..Self::start() }
    }

    /// What was finished is still shown when Stop or the memory limit has ended the work.
    pub(crate) fn for_showing() -> Self {
        Self { memory: MEMORY_LIMIT + MEMORY_FOR_SHOWING, is_stoppable: false, ..Self::start() }
    }

    /// Whether it is time for another report.
    fn is_due(&self) -> bool {
        let now = milliseconds() as u64;
        let is_due = now >= self.next_report.load(Relaxed);
        is_due.then(|| self.next_report.store(now + TICK, Relaxed)).is_some()
    }
}

impl Budget for Watch {
    fn poll(&self) -> Result<(), Stop> {
        match self.deadline {
            Some(deadline) if milliseconds() > deadline => Err(Stop::Time),
            _ if self.is_stoppable && is_stopped() => Err(Stop::Cancelled),
            _ => self.reserve(0),
        }
    }

    fn reserve(&self, bytes: u64) -> Result<(), Stop> {
        let wanted = bytes.saturating_add(HEAP.allocated() as u64);
        if wanted <= self.memory { Ok(()) } else { Err(Stop::Memory) }
    }

    fn progress(&self, done: u64, total: u64) {
        if self.is_due() {
            report_progress(done as f64 / total.max(1) as f64);
        }
    }

    fn gap(&self, gap: f64) {
        if self.is_due() {
            report_gap(&format!("{gap:.1e}"));
        }
    }
}
