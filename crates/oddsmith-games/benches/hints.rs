//! Times the slowest hint of each scenario: a first one, asked for after answers that told little.

use std::time::{Duration, Instant};

use oddsmith_games::numberand::{Answer, Level, Number, Scenario, Solver};

fn main() {
    for scenario in Scenario::all() {
        println!("{:<14} {:>4} ms", scenario.name(), slowest_hint(&scenario).as_millis());
    }
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    if let Some(peak) = status.lines().find_map(|line| line.strip_prefix("VmHWM:")) {
        println!("peak memory: {}", peak.trim());
    }
}

fn slowest_hint(scenario: &Scenario) -> Duration {
    let mut solver = Solver::new(scenario);
    let (mut catching_up, mut slowest) = (Duration::ZERO, Duration::ZERO);
    for level in Level::all() {
        let asked = Instant::now();
        let Some(hint) = solver.hint() else { break };
        slowest = slowest.max(catching_up + asked.elapsed());

        // No clue leaves more open than an OK for an opening pick at the very edge.
        let edge = Number::new(0).filter(|_| level == Level::OPENING);
        let told = Instant::now();
        solver.learn(edge.unwrap_or(hint.pick), Answer::Ok);
        catching_up += told.elapsed();
    }
    slowest
}
