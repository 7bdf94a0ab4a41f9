//! The command line's budget: Ctrl-C, the time and memory limits, and the progress bar.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use oddsmith_dice::{Budget, Stop};

use crate::interrupt::{self, Deferral};
use crate::options::Limits;

/// How often memory is measured and the bar redrawn.
const TICK: Duration = Duration::from_millis(10);
/// Work shorter than this shows no bar.
const QUIET: Duration = Duration::from_secs(1);
/// Work longer than this earns the advice, if there is any.
const PATIENCE: Duration = Duration::from_secs(60);
/// Work that can't say how far it has come earns the advice after this long.
const BLIND_PATIENCE: Duration = Duration::from_secs(5);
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
    task: Option<Task>,
    /// That of the search for an equilibrium, while that is the task.
    gap: Option<f64>,
    bar: Option<ProgressBar>,
    advice: Option<&'static str>,
}

struct Task {
    began: Duration,
    done: u64,
    total: u64,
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
        let time_limit = self.limits.time_limit.map(|limit| match self.started.elapsed() {
            spent if spent > limit => spent + GRACE,
            _ => limit,
        });
        let memory_limit = match self.out_of_memory.load(Relaxed) {
            true => self.limits.memory_limit.max(memory_in_use() + SMALL_BYTES),
            false => self.limits.memory_limit,
        };
        Self::new(Limits { time_limit, memory_limit, ..self.limits }, self.started, None)
    }

    /// Says any `advice` once, as soon as the work looks like taking more than a minute.
    pub(crate) fn advising(mut self, advice: Option<&'static str>) -> Self {
        self.display.get_mut().unwrap_or_else(PoisonError::into_inner).advice = advice;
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
        let began = match &display.task {
            Some(task) if task.total == total && task.done <= done => task.began,
            _ => self.started.elapsed(),
        };
        display.task = (done < total).then_some(Task { began, done, total });
        display.gap = None;
    }

    fn gap(&self, gap: f64) {
        let Ok(mut display) = self.display.try_lock() else { return };
        (display.task, display.gap) = (None, Some(gap));
    }

    fn threads(&self) -> usize {
        self.limits.threads.or_else(|| thread::available_parallelism().ok()).map_or(1, Into::into)
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.clear();
    }
}

impl Display {
    fn tick(&mut self, now: Duration) {
        if now < QUIET {
            return;
        }
        let seconds_left = self.task.as_ref().and_then(|task| task.seconds_left(now));
        let slow = match seconds_left {
            Some(left) => now.as_secs_f64() + left > PATIENCE.as_secs_f64(),
            None => now > BLIND_PATIENCE,
        };
        let bar = self.bar.get_or_insert_with(|| match io::stderr().is_terminal() {
            true => ProgressBar::new(1000).with_elapsed(now),
            false => ProgressBar::hidden(),
        });
        if let Some(advice) = self.advice.take_if(|_| slow) {
            let outlook = match seconds_left {
                Some(left) => {
                    format!("this looks like taking {}", rough_time(now.as_secs_f64() + left))
                }
                None => "this is taking a while".to_owned(),
            };
            bar.suspend(|| crate::tell("note", &format!("{outlook}; {advice}")));
        }
        let template = match &self.task {
            Some(task) => {
                bar.set_position((task.share() * 1000.0) as u64);
                "{wide_bar} {percent:>3}% {msg}"
            }
            None => "{spinner} working for {elapsed}{msg}",
        };
        if let Ok(style) = ProgressStyle::with_template(template) {
            bar.set_style(style);
        }
        let gap =
            self.gap.map(|gap| format!("; the gap is {gap:.1e}, and Ctrl-C gives the play so far"));
        bar.set_message(
            seconds_left.map(|left| rough_time(left) + " left").or(gap).unwrap_or_default(),
        );
        bar.tick();
    }
}

impl Task {
    fn share(&self) -> f64 {
        self.done as f64 / self.total as f64
    }

    /// A forecast, once there is enough of a pace to go by.
    fn seconds_left(&self, now: Duration) -> Option<f64> {
        let spent = now.saturating_sub(self.began);
        (self.done > 0 && spent > QUIET / 2)
            .then(|| spent.as_secs_f64() * (1.0 / self.share() - 1.0))
    }
}

fn rough_time(seconds: f64) -> String {
    const UNITS: [(f64, &str); 4] =
        [(31_557_600.0, "years"), (86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes")];
    match UNITS.into_iter().find(|(length, _)| seconds >= 2.0 * length) {
        Some((length, unit)) => format!("about {:.0} {unit}", seconds / length),
        None => format!("about {:.0} s", seconds.ceil()),
    }
}
