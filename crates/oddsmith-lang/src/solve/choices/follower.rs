//! Taking a simulated run along the best play.

mod hidden;
mod open;

use oddsmith_dice::Stream;
use oddsmith_dice::choice::Choice;
use oddsmith_dice::play::Standing;

use super::rules::Rules;
use super::secrets::Hidden;
use super::{Solved, advice, knowledge};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::Address;
use crate::ops::Value;
use crate::solve::Strategy;
use crate::solve::driver::Driver;
use crate::solve::situation::Layout;
use crate::vm::{Call, Frame, Machine, Slot};

/// The best play of one call. All the threads of a simulation share it.
pub(crate) struct BestPlay {
    play: Play,
    pub(crate) standing: Standing,
    pub(crate) choices: Vec<Choice>,
}

enum Play {
    Open(Box<open::Play>),
    Hidden(Box<hidden::Play>),
}

/// One run.
pub(crate) enum Follower<'a> {
    Open(open::Run<'a>),
    Hidden(hidden::Run<'a>),
}

impl BestPlay {
    /// The `machine` works dice out, and the `frame` has yet to start.
    pub(crate) fn find(
        machine: &mut Machine,
        frame: &mut Frame,
        lists_choices: bool,
    ) -> Result<Self> {
        frame.routine.admit_rolls()?;
        let (layout, has_secrets) = (Layout::from(frame, 0), frame.routine.has_secrets);
        let rules = Rules::new(Driver::<f64>::new(machine, frame, &layout, Strategy::QUICKEST));
        if has_secrets {
            Self::hidden(rules, lists_choices)
        } else {
            Self::open(rules, lists_choices)
        }
    }

    fn open(mut rules: Rules<f64>, lists_choices: bool) -> Result<Self> {
        let mut solved = Solved::find(&mut rules)?;
        // Only past a horizon can any value go missing, and ties have to be broken anew.
        let must_play = solved.solution.is_truncated() || lists_choices;
        let choices = match must_play.then(|| solved.play_out(&mut rules)).transpose()? {
            Some(absorption) if lists_choices => advice::choices(&mut rules, &solved, &absorption)?,
            _ => Vec::new(),
        };
        let standing = rules.standing();
        Ok(Self { play: Play::Open(open::Play::new(solved, rules).into()), standing, choices })
    }

    fn hidden(mut rules: Rules<f64>, lists_choices: bool) -> Result<Self> {
        let mut hidden = Hidden::find(&mut rules)?;
        // That leaves no time to roll.
        rules.driver.machine.cx.diagnostics.stop.map_or(Ok(()), Err)?;
        let choices = match lists_choices.then(|| hidden.play_out(&mut rules)).transpose()? {
            Some(runs) => knowledge::choices(&mut rules, &mut hidden, &runs)?,
            None => Vec::new(),
        };
        let (standing, profile) = (hidden.standing(&rules), hidden.profile);
        let play = hidden::Play { profile, seats: rules.driver.seats, sights: rules.sights };
        Ok(Self { play: Play::Hidden(play.into()), standing, choices })
    }
}

impl<'a> Follower<'a> {
    /// For a `call` whose inputs are worked out.
    pub(crate) fn new(BestPlay { play, .. }: &'a BestPlay, call: Call<'a>) -> Self {
        match play {
            Play::Open(play) => Self::Open(open::Run::new(play, Frame::new(call))),
            Play::Hidden(play) => Self::Hidden(hidden::Run::new(play)),
        }
    }

    /// Takes note of a real frame where it has `stopped`, and at a choice gives an option. `worked_out`
    /// gives a slot as the `machine` has it.
    pub(crate) fn follow(
        &mut self,
        machine: &mut Machine,
        stopped: (&Frame, Address),
        worked_out: impl FnMut(&mut Machine, &Slot) -> Result<Slot>,
        stream: &mut Stream,
    ) -> Result<Option<Value>> {
        match self {
            Self::Open(run) => run.follow(machine, stopped, worked_out),
            Self::Hidden(run) => run.follow(machine, stopped, stream),
        }
    }
}

fn lost() -> Diagnostic {
    Diagnostic::limit("this run has gone further than the best play was worked out")
}
