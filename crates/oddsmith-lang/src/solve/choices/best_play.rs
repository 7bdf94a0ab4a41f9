//! A game that has been solved, kept with all that it takes to ask more of it later.

use std::mem::take;
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use oddsmith_dice::Budget;
use oddsmith_dice::play::Standing;
use oddsmith_solve::Explorer;

use super::Solved;
use super::picks::Picks;
use super::rules::{Findings, Rules};
use super::secrets::Hidden;
use crate::diagnostic::Result;
use crate::outcome::Codebook;
use crate::solve::driver::Driver;
use crate::solve::precision::Precision;
use crate::solve::situation::Layout;
use crate::solve::{Exact, Strategy};
use crate::vm::{Frame, KeptCall, Machine};

/// That of one call. All the threads of a simulation share it.
pub(crate) struct BestPlay<W: Precision = f64> {
    call: KeptCall,
    codebook: Codebook,
    strategy: Strategy,
    pub(super) layout: Layout,
    pub(crate) standing: Standing,
    shelf: RwLock<Shelf<W>>,
}

/// What may grow as it is asked.
pub(super) struct Shelf<W: Precision> {
    pub(super) findings: Findings<W>,
    pub(super) found: Found<W::Ratio>,
}

pub(super) enum Found<R> {
    Open(Box<Solved<R>>, Picks),
    Hidden(Box<Hidden<R>>),
}

impl<R> Found<R> {
    pub(super) fn explorer(&self) -> &Explorer<R> {
        match self {
            Self::Open(solved, _) => &solved.explorer,
            Self::Hidden(hidden) => &hidden.explorer,
        }
    }
}

impl<W: Precision> BestPlay<W> {
    /// Keeps what has been `found` by some `rules`.
    pub(super) fn new(rules: &mut Rules<W>, found: Found<W::Ratio>, standing: Standing) -> Self {
        let Driver { machine, frame, layout, strategy, .. } = &rules.driver;
        Self {
            call: frame.call.into(),
            codebook: machine.cx.codebook.clone(),
            strategy: *strategy,
            layout: (*layout).clone(),
            standing,
            shelf: Shelf { findings: rules.take_findings(), found }.into(),
        }
    }

    pub(super) fn read(&self) -> RwLockReadGuard<'_, Shelf<W>> {
        self.shelf.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes its rules up again, for some `work` that has it all to itself.
    pub(super) fn consult<T>(
        &self,
        budget: &dyn Budget,
        work: impl FnOnce(&mut Rules<W>, &mut Found<W::Ratio>) -> Result<T>,
    ) -> Result<T> {
        let Shelf { findings, found } =
            &mut *self.shelf.write().unwrap_or_else(PoisonError::into_inner);
        let (solver, frame) = (Exact::<W>::new(self.strategy), &mut Frame::new(self.call.get()));
        let machine = &mut Machine::new(&solver, self.codebook.clone(), budget);
        let driver = Driver::new(machine, frame, &self.layout, self.strategy);
        let mut rules = Rules::resumed(driver, take(findings));
        let done = work(&mut rules, found);
        *findings = rules.take_findings();
        done
    }
}
