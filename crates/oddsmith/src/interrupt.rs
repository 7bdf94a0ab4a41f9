//! Putting off a signal to end, until what is finished has been shown and no draft is left.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{SigId, flag, low_level};

/// For each signal, whether it ends the program at once, as it usually does.
static IS_FATAL: LazyLock<[(c_int, Arc<AtomicBool>); 2]> = LazyLock::new(|| {
    [SIGINT, SIGTERM].map(|signal| {
        let is_fatal = Arc::new(AtomicBool::new(true));
        // Should a handler be refused, the signal keeps its usual meaning.
        let _ = flag::register_conditional_default(signal, is_fatal.clone())
            .and_then(|_| flag::register_usize(signal, PENDING.clone(), signal as usize));
        (signal, is_fatal)
    })
});
/// The signal that has come during this deferral, and one from an earlier. 0 is none.
static PENDING: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static EARLIER: AtomicUsize = AtomicUsize::new(0);

/// Inside another program, the signals are that one's.
static IS_OURS: AtomicBool = AtomicBool::new(false);

pub(crate) fn take_over() {
    IS_OURS.store(true, Relaxed);
}

/// While this lives, a signal is only noted.
pub(crate) struct Deferral(Option<SigId>);

impl Deferral {
    /// For work that may be slow to ask, so a second Ctrl-C ends it at once.
    pub(crate) fn of_one_ctrl_c() -> Self {
        let (signal, is_fatal) = &IS_FATAL[0];
        is_fatal.store(false, Relaxed);
        Self(flag::register(*signal, is_fatal.clone()).ok())
    }

    /// For work that has to clear up after itself.
    pub(crate) fn of_all() -> Option<Self> {
        IS_OURS.load(Relaxed).then(|| {
            IS_FATAL.iter().for_each(|(_, is_fatal)| is_fatal.store(false, Relaxed));
            Self(None)
        })
    }
}

impl Drop for Deferral {
    fn drop(&mut self) {
        self.0.map(low_level::unregister);
        IS_FATAL.iter().for_each(|(_, is_fatal)| is_fatal.store(true, Relaxed));
        EARLIER.fetch_max(PENDING.swap(0, Relaxed), Relaxed);
    }
}

pub(crate) fn is_pending() -> bool {
    PENDING.load(Relaxed) != 0
}

/// Forgets a signal that has stopped some work, as the program goes on without that.
pub(crate) fn dismiss() {
    EARLIER.store(0, Relaxed);
}

/// Dies of the signal that was put off, if one was. Only that stops the loop of a shell.
pub(crate) fn resume() {
    if let signal @ 1.. = EARLIER.load(Relaxed) {
        let _ = low_level::emulate_default_handler(signal as c_int);
    }
}
