//! Python's budget. Work has a thread of its own, while the caller's runs signal handlers and shows progress.

use std::alloc::System;
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use cap::Cap;
use oddsmith::{Limits, Progress, Status};
use oddsmith_dice::{Budget, Stop};
use pyo3::prelude::*;

use crate::message::Fault;

const TICK: Duration = Duration::from_millis(50);
/// Waking up takes longer than a small question does, so the caller stays awake for this long.
const AWAKE: Duration = Duration::from_micros(150);
/// A main thread's. What needs more gets that for itself.
const STACK_BYTES: usize = 8 << 20;

/// Counts what we have in use, which the size of the process can't tell from the notebook's.
#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

/// What some work has come to, and the exception that interrupted it, if any did.
pub(crate) type InPart<T> = Result<(T, Option<PyErr>), Fault>;

/// Watches one piece of work.
pub(crate) struct Watch {
    limits: Limits,
    started: Instant,
    /// What earlier results held by then.
    held: usize,
    /// What a signal handler has raised.
    interruption: OnceLock<PyErr>,
    progress: Mutex<Progress>,
}

/// Does `work` without the interpreter's lock.
pub(crate) fn watched<T: Send>(
    py: Python,
    limits: Limits,
    work: impl FnOnce(&Watch) -> Result<T, Fault> + Send,
) -> Result<T, Fault> {
    let (done, interruption) = watched_in_part(py, limits, work)?;
    interruption.map_or(Ok(done), |it| Err(it.into()))
}

/// The same for work whose result is worth having even if it was interrupted.
pub(crate) fn watched_in_part<T: Send>(
    py: Python,
    limits: Limits,
    work: impl FnOnce(&Watch) -> Result<T, Fault> + Send,
) -> InPart<T> {
    let (interruption, progress) = Default::default();
    let watch =
        Watch { limits, started: Instant::now(), held: HEAP.allocated(), interruption, progress };
    match (py.detach(|| watch.wait_for(work)), watch.interruption.into_inner()) {
        (Err(_), Some(interruption)) => Err(interruption.into()),
        (done, interruption) => Ok((done?, interruption)),
    }
}

impl Watch {
    /// See [`Progress::advising`].
    pub(crate) fn advise(&self, advice: Option<&'static str>) {
        *self.reported() = Progress::advising(advice);
    }

    fn wait_for<T: Send>(
        &self,
        work: impl FnOnce(&Self) -> Result<T, Fault> + Send,
    ) -> Result<T, Fault> {
        thread::scope(|scope| {
            // A result that is sent needn't wait for its thread to be cleared away.
            let (send, receive) = mpsc::channel();
            let work = move || send.send(panic::catch_unwind(AssertUnwindSafe(|| work(self))));
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?;
            let mut bar = None;
            let done = loop {
                let is_young = self.started.elapsed() < AWAKE;
                match receive.recv_timeout(if is_young { Duration::ZERO } else { TICK }) {
                    Ok(done) => break done,
                    Err(_) if is_young => thread::yield_now(),
                    Err(_) => self.attend(|py| self.tick(py, &mut bar)),
                }
            };
            if let Some(bar) = bar {
                self.attend(|py| bar.into_bound(py).call_method0("close").map(drop));
            }
            done.unwrap_or_else(|payload| panic::resume_unwind(payload))
        })
    }

    /// Runs some Python, unless that is shutting down, and has whatever it raises stop the work.
    fn attend(&self, code: impl FnOnce(Python) -> PyResult<()>) {
        if let Some(Err(error)) = Python::try_attach(code) {
            self.interruption.get_or_init(|| error);
        }
    }

    fn tick(&self, py: Python, bar: &mut Option<Py<PyAny>>) -> PyResult<()> {
        py.check_signals()?;
        let now = self.started.elapsed();
        let Some(Status { share, outlook, gap, advice }) = self.reported().status(now) else {
            return Ok(());
        };
        let bar = match bar {
            Some(bar) => bar,
            None => bar.insert(py.import("oddsmith._progress")?.call_method0("Bar")?.unbind()),
        };
        bar.call_method1(py, "show", (now.as_secs(), share, outlook.or(gap), advice)).map(drop)
    }

    fn reported(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Budget for Watch {
    fn poll(&self) -> Result<(), Stop> {
        match self.limits.time_limit {
            _ if self.interruption.get().is_some() => Err(Stop::Cancelled),
            Some(limit) if self.started.elapsed() > limit => Err(Stop::Time),
            _ => self.reserve(0),
        }
    }

    fn reserve(&self, bytes: u64) -> Result<(), Stop> {
        let wanted = bytes.saturating_add(HEAP.allocated().saturating_sub(self.held) as u64);
        if wanted <= self.limits.memory_limit { Ok(()) } else { Err(Stop::Memory) }
    }

    fn progress(&self, done: u64, total: u64) {
        self.reported().advance(done, total, self.started);
    }

    fn gap(&self, gap: f64) {
        self.reported().narrow(gap);
    }

    fn threads(&self) -> usize {
        self.limits.threads()
    }
}
