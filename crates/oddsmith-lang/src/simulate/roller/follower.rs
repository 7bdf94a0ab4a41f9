//! Taking a game along its best play.

use oddsmith_dice::Stream;

use super::Roller;
use super::pilot::{At, Pilot, Rounds};
use crate::diagnostic::Result;
use crate::ir::{Address, Decision, Routine};
use crate::ops::{Context, Value};
use crate::simulate::recipe::{Expansion, worked_out};
use crate::solve::{BestPlay, ByHeart, Trail};
use crate::vm::{Exit, Frame, Slot};

/// Looks at every stop, and so can find any pick.
struct Follower<'a>(&'a BestPlay, Trail);

/// Looks at none, and gives up at a choice that no follower has been near.
struct Repeater<'a>(ByHeart<'a>, &'a Routine);

impl Roller<'_, '_> {
    /// Plays the game of an `expansion`, whose `frame` has yet to start.
    pub(super) fn play_best(
        &mut self,
        frame: &mut Frame,
        expansion: &Expansion,
        lists_choices: bool,
    ) -> Result<Exit> {
        let play = expansion.best_play(&mut self.machine.cx, lists_choices)?;
        if self.record.is_none() && !frame.routine.has_secrets {
            let untouched = self.stream.clone();
            let exit = self.fly(&mut Repeater(play.by_heart(), frame.routine), (frame, 0))?;
            if let Exit::Return(_) = exit {
                return Ok(exit);
            }
            // With the same dice, so that it makes no difference what was known.
            self.stream = untouched;
            frame.rewind();
        }
        self.fly(&mut Follower(play, Trail::default()), (frame, 0))
    }
}

impl Pilot for Repeater<'_> {
    #[inline]
    fn at_once(
        &self,
        (at, _): (Address, &Decision),
        slots: &[Slot],
        cx: &Context,
        _: &mut Stream,
    ) -> Option<Value> {
        self.0.option((self.1, at), slots, cx)
    }
}

impl Pilot for Follower<'_> {
    fn run(&mut self, roller: &mut Roller, (frame, at): At, _: &mut Rounds) -> Result<Exit> {
        let exit = roller.machine.run(frame, at)?;
        self.1.note(roller.machine, frame, &exit).and(Ok(exit))
    }

    fn choose(&mut self, roller: &mut Roller, (frame, at): At) -> Result<Option<Value>> {
        let Self(play, trail) = self;
        let option =
            play.pick(roller.machine, (frame, at), (trail, worked_out), &mut roller.stream)?;
        trail.took(&option);
        Ok(Some(option))
    }
}
