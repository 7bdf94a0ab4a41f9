//! The command line's budget: Ctrl-C, the time and memory limits, and the progress bar.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use oddsmith_dice::{Budget, Stop};

use crate::interrupt::{self, Deferral};
use crate::options::Limits;
use crate::progress::{Progress, Status};

/// How often memory is measured and the bar redrawn.
const TICK: Duration = Duration::from_millis(10);
/// A request this small isn't worth measuring memory for.
const SMALL_BYTES: u64 = 1 << 20;
/// How long what is finished may take to print, once the time is up.
const GRACE: Duration = Duration::from_secs(1);

/// Watches one piece of long work. Drop it before printing, to clear the bar.
pub(crate) struct Watch {
    limits: Limits,
    started: Instant,
    /// There is none while the result is printed, which has no bar and which Ctrl-C simply ends.
    deferral: Option<Deferral>,
    out_of_memory: AtomicBool,
    display: Mutex<Display>,
}

#[derive(Default)]
struct Display {
    last_tick: Duration,
    progress: Progress,
    bar: Option<ProgressBar>,
}

impl Watch {
    /// Starts the clock and takes over Ctrl-C. A second Ctrl-C ends the program at once.
    pub(crate) fn start(limits: Limits) -> Self {
        Self::new(limits, Instant::now(), Some(Deferral::of_one_ctrl_c()))
    }

    fn new(limits: Limits, started: Instant, deferral: Option<Deferral>) -> Self {
        let (out_of_memory, display) = Default::default();
        Self { limits, started, deferral, out_of_memory, display }
    }

    /// Holds the printing of the result to the same limits. If the work used one up, there is a
    /// little more of it, for what was finished.
    pub(crate) fn printing(self) -> Self {
        let mut limits = self.limits;
        limits.time_limit = limits.time_limit.map(|limit| match self.started.elapsed() {
            spent if spent > limit => spent + GRACE,
            _ => limit,
        });
        if self.out_of_memory.load(Relaxed) {
            limits.memory_limit = limits.memory_limit.max(memory_in_use() + SMALL_BYTES);
        }
        Self::new(limits, self.started, None)
    }

    /// See [`Progress::advising`].
    pub(crate) fn advising(mut self, advice: Option<&'static str>) -> Self {
        self.display.get_mut().unwrap_or_else(PoisonError::into_inner).progress =
            Progress::advising(advice);
        self
    }

    /// Takes the bar away for good, as results are about to be printed.
    pub(crate) fn clear(&self) {
        let mut display = self.display.lock().unwrap_or_else(PoisonError::into_inner);
        display.bar.replace(ProgressBar::hidden()).inspect(ProgressBar::finish_and_clear);
    }

    fn has_room_for(&self, bytes: u64) -> bool {
        memory_in_use().saturating_add(bytes) <= self.limits.memory_limit
    }
}

fn memory_in_use() -> u64 {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
}

impl Budget for Watch {
    fn poll(&self) -> Result<(), Stop> {
        let now = self.started.elapsed();
        if let Ok(mut display) = self.display.try_lock()
            && now >= display.last_tick + TICK
        {
            display.last_tick = now;
            if self.deferral.is_some() {
                display.tick(now);
            }
            self.out_of_memory.fetch_or(!self.has_room_for(0), Relaxed);
        }
        if interrupt::is_pending() {
            Err(Stop::Cancelled)
        } else if self.limits.time_limit.is_some_and(|limit| now > limit) {
            Err(Stop::Time)
        } else if self.out_of_memory.load(Relaxed) {
            Err(Stop::Memory)
        } else {
            Ok(())
        }
    }

    fn reserve(&self, bytes: u64) -> Result<(), Stop> {
        if bytes < SMALL_BYTES || self.has_room_for(bytes) { Ok(()) } else { Err(Stop::Memory) }
    }

    fn progress(&self, done: u64, total: u64) {
        let Ok(mut display) = self.display.try_lock() else { return };
        display.progress.advance(done, total, self.started);
    }

    fn gap(&self, gap: f64) {
        let Ok(mut display) = self.display.try_lock() else { return };
        display.progress.narrow(gap);
    }

    fn threads(&self) -> usize {
        self.limits.threads()
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.clear();
    }
}

impl Display {
    fn tick(&mut self, now: Duration) {
        let Some(Status { share, outlook, gap, advice }) = self.progress.status(now) else {
            return;
        };
        let bar = self.bar.get_or_insert_with(|| match io::stderr().is_terminal() {
            true => ProgressBar::new(1000).with_elapsed(now),
            false => ProgressBar::hidden(),
        });
        advice.inspect(|advice| bar.suspend(|| crate::tell("note", advice)));
        let template = match share {
            Some(share) => {
                bar.set_position((share * 1000.0) as u64);
                "{wide_bar} {percent:>3}% {msg}"
            }
            None => "{spinner} working for {elapsed}{msg}",
        };
        if let Ok(style) = ProgressStyle::with_template(template) {
            bar.set_style(style);
        }
        let gap = gap.map(|gap| format!("; {gap}, and Ctrl-C gives the play so far"));
        bar.set_message(outlook.or(gap).unwrap_or_default());
        bar.tick();
    }
}
