//! What a real game has come through, as far as its best play needs to know.

use oddsmith_solve::{Event, Observation, Player, State};
use smallvec::{SmallVec, smallvec};

use super::sights::Sights;
use crate::diagnostic::Result;
use crate::ir::{Address, Instruction, Routine};
use crate::ops::Value;
use crate::solve::seats::Seats;
use crate::vm::{CutShort, Exit, Frame, Machine, Slot};

/// Gives a slot of a real game as a machine has it that works dice out.
pub(crate) type WorkedOut = fn(&mut Machine, &Slot) -> Result<Slot>;

/// It needs no solution, so a game can start before there is one.
#[derive(Default)]
pub(crate) struct Trail {
    pub(crate) seats: Seats,
    /// Without secrets: the last of the solver's states that it was in, and where it has stopped since.
    pub(super) state: Option<State>,
    pub(super) stops: Vec<(Address, CutShort, Vec<Slot>)>,
    /// With them: all that anyone has seen or been asked.
    pub(super) sightings: Vec<Sighting>,
}

pub(super) struct Sighting {
    pub(super) at: Address,
    /// What is shown, or the options.
    pub(super) values: SmallVec<[Value; 2]>,
    audience: u32,
    pub(super) taken: Option<Value>,
}

impl Trail {
    /// Takes note of each `exit` of a `frame`.
    pub(crate) fn note(&mut self, machine: &Machine, frame: &Frame, exit: &Exit) -> Result<()> {
        let at = match *exit {
            Exit::Ask(ref question) => question.resume - 1,
            Exit::Yield(at) if frame.routine.code[at as usize].is_turn() => at,
            _ => return Ok(()),
        };
        self.stop(machine, frame, at).map_err(|fault| fault.at(frame.routine.span(at)))
    }

    fn stop(&mut self, machine: &Machine, frame: &Frame, at: Address) -> Result<()> {
        let (instruction, book) = (&frame.routine.code[at as usize], &machine.cx.codebook);
        if let Instruction::Seat(names) = *instruction {
            self.seats.seat(frame, names, book)?;
        }
        let (values, audience) = match *instruction {
            _ if !frame.routine.has_secrets => {
                self.stops.push((at, frame.cut, frame.slots.clone()));
                return Ok(());
            }
            Instruction::Show { value, to, .. } => {
                let value = frame[value].value().expect("what is shown has been checked");
                (smallvec![value.clone()], self.seats.audience(frame, to, book)?)
            }
            Instruction::Choose(_) => {
                (machine.options(frame, at)?.into(), 1 << self.seats.chooser(frame, at, book)?.0)
            }
            _ => return Ok(()),
        };
        self.sightings.push(Sighting { at, values, audience, taken: None });
        Ok(())
    }

    /// The same for the `option` that is taken at the choice which it has last noted.
    pub(crate) fn took(&mut self, option: &Value) {
        if let Some(last) = self.sightings.last_mut() {
            last.taken = Some(option.clone());
        }
    }

    /// All that a `player` knows of it. Nothing else of a game with secrets reaches their play.
    pub(super) fn seen_by(&self, player: Player) -> impl Iterator<Item = &Sighting> {
        let is_seen = move |it: &&Sighting| {
            Observation { sight: 0, audience: it.audience }.by(player).is_some()
        };
        self.sightings.iter().filter(is_seen)
    }
}

impl Sighting {
    /// It as the solver has it, if that has met it.
    pub(super) fn events(&self, sights: &Sights, routine: &Routine) -> Option<[Option<Event>; 2]> {
        let sight = sights.find(routine, self.at, &self.values)?;
        let place = |taken| sights.values(sight).iter().position(|it| it == taken);
        let took = self.taken.as_ref().and_then(place).map(|it| Event::Took(it as u32));
        Some([Some(Event::Saw(sight)), took])
    }
}
