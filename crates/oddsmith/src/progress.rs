//! How far long work has come, and what to say of that.

use std::time::{Duration, Instant};

/// Work shorter than this has nothing said of it.
const QUIET: Duration = Duration::from_secs(1);
/// Work longer than this earns the advice, if there is any.
const PATIENCE: Duration = Duration::from_secs(60);
/// Work that can't say how far it has come earns the advice after this long.
const BLIND_PATIENCE: Duration = Duration::from_secs(5);

/// What some work has reported.
#[derive(Default)]
pub struct Progress {
    task: Option<Task>,
    /// That of the search for an equilibrium, while that is the task.
    gap: Option<f64>,
    advice: Option<&'static str>,
}

struct Task {
    began: Duration,
    done: u64,
    total: u64,
}

/// What to show of it.
pub struct Status {
    /// How much is done, from 0 to 1.
    pub share: Option<f64>,
    /// Such as `about 5 s left`.
    pub outlook: Option<String>,
    /// Such as `the gap is 1.0e-3`.
    pub gap: Option<String>,
    /// It is given only once.
    pub advice: Option<String>,
}

impl Progress {
    /// It gives any `advice` as soon as the work looks like taking more than a minute.
    pub fn advising(advice: Option<&'static str>) -> Self {
        Self { advice, ..Self::default() }
    }

    /// See [`Budget::progress`](oddsmith_dice::Budget::progress), for work that `started` then.
    pub fn advance(&mut self, done: u64, total: u64, started: Instant) {
        let began = match &self.task {
            Some(task) if task.total == total && task.done <= done => task.began,
            _ => started.elapsed(),
        };
        (self.task, self.gap) = ((done < total).then_some(Task { began, done, total }), None);
    }

    /// See [`Budget::gap`](oddsmith_dice::Budget::gap).
    pub fn narrow(&mut self, gap: f64) {
        (self.task, self.gap) = (None, Some(gap));
    }

    /// There is none while the work is young.
    pub fn status(&mut self, now: Duration) -> Option<Status> {
        if now < QUIET {
            return None;
        }
        let seconds_left = self.task.as_ref().and_then(|task| task.seconds_left(now));
        let seconds = seconds_left.map(|left| now.as_secs_f64() + left);
        let is_slow = seconds.map_or(now > BLIND_PATIENCE, |it| it > PATIENCE.as_secs_f64());
        let advice = self.advice.take_if(|_| is_slow).map(|advice| match seconds {
            Some(seconds) => format!("this looks like taking {}; {advice}", rough_time(seconds)),
            None => format!("this is taking a while; {advice}"),
        });
        Some(Status {
            share: self.task.as_ref().map(Task::share),
            outlook: seconds_left.map(|left| rough_time(left) + " left"),
            gap: self.gap.map(|gap| format!("the gap is {gap:.1e}")),
            advice,
        })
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
