//! Following the play of a game with secrets. A strategy is told only what its player sees.

use oddsmith_dice::Stream;
use oddsmith_solve::{Event, Knowledge, Observation, Profile, Strategy};
use smallvec::{SmallVec, smallvec};

use super::lost;
use crate::diagnostic::Result;
use crate::ir::{Address, Instruction};
use crate::ops::Value;
use crate::solve::choices::sights::Sights;
use crate::solve::seats::Seats;
use crate::vm::{Frame, Machine};

pub(super) struct Play {
    pub(super) profile: Profile<f64>,
    pub(super) seats: Seats,
    pub(super) sights: Sights,
}

/// One run, and what each player knows in it.
pub(crate) struct Run<'a> {
    play: &'a Play,
    known: SmallVec<[Knowledge; 2]>,
}

impl<'a> Run<'a> {
    pub(super) fn new(play: &'a Play) -> Self {
        Self { play, known: smallvec![Strategy::<f64>::START; play.profile.strategies.len()] }
    }

    /// Takes note of what is seen where a `frame` has stopped. At a choice, gives an option.
    pub(super) fn follow(
        &mut self,
        machine: &Machine,
        (frame, at): (&Frame, Address),
        stream: &mut Stream,
    ) -> Result<Option<Value>> {
        let (Play { profile, seats, sights }, book) = (self.play, &machine.cx.codebook);
        let (values, audience, chooser) = match frame.routine.code[at as usize] {
            Instruction::Show { value, to, .. } => (
                Vec::from_iter(frame[value].value().cloned()),
                seats.audience(frame, to, book)?,
                None,
            ),
            Instruction::Choose(_) => {
                let player = seats.chooser(frame, at, book)?;
                (machine.options(frame, at)?, 1 << player.0, Some(player))
            }
            _ => return Ok(None),
        };
        let sight = sights.find(frame.routine, at, &values).ok_or_else(lost)?;
        let mut option = None;
        for (strategy, known) in profile.strategies.iter().zip(&mut self.known) {
            *known = strategy.seeing(*known, Observation { sight, audience });
            if chooser == Some(strategy.player) {
                let taken = pick(&strategy.mix(*known).ok_or_else(lost)?.options, stream);
                *known = strategy.after(*known, Event::Took(taken));
                option = Some(sights.values(sight)[taken as usize].clone());
            }
        }
        Ok(option)
    }
}

/// One of some `options`, by their chances.
fn pick(options: &[(u32, f64)], stream: &mut Stream) -> u32 {
    const STEPS: u64 = 1 << f64::MANTISSA_DIGITS;
    let ((last, _), others) = options.split_last().expect("there is one");
    let mut left = if others.is_empty() { 0.0 } else { stream.below(STEPS) as f64 / STEPS as f64 };
    let is_drawn = |(_, chance): &&(u32, f64)| {
        left -= chance;
        left < 0.0
    };
    others.iter().find(is_drawn).map_or(*last, |(option, _)| *option)
}
