//! Telling a story what happens in a frame, one instruction at a time.

mod table;

use std::ops::ControlFlow::{Break, Continue};

use oddsmith_dice::Outcome;
use oddsmith_dice::choice::Held;
use oddsmith_dice::story::{Happening, Kind, Seat};
use oddsmith_solve::Player;
use rustc_hash::FxHashMap;

use super::Roller;
use super::pilot::{At, Pilot, Rounds};
use super::searcher::{self, Searcher};
use crate::diagnostic::{Result, Span};
use crate::ir::{Address, Expected, Instruction, Register, Telling};
use crate::ops::Value;
use crate::ops::piece::Role;
use crate::simulate::recipe::{Expansion, Recipe};
use crate::simulate::story::Story;
use crate::simulate::throw::Transcript;
use crate::solve::{Trail, held, name_of, only_side};
use crate::syntax::Tree;
use crate::vm::{Exit, Frame, Question};

/// A roll of more dice than this is told without their faces.
const MOST_FACES: usize = 20;

/// That of one run of one frame.
#[derive(Default)]
pub(in crate::simulate) struct Narrator<'a> {
    /// If the frame is a game's.
    game: Option<&'a Expansion>,
    trail: Trail,
    has_chosen: bool,
    /// It lasts only for one telling, so that no hint or undo changes a move.
    searcher: Searcher,
    /// A call that is under way: its address, where it comes back to, and the register for its result.
    awaited: Option<(Address, Address, Register)>,
    /// What each variable was last said to be.
    told: FxHashMap<String, Held>,
}

impl<'a> Narrator<'a> {
    pub(super) fn of_game(game: &'a Expansion) -> Self {
        Self { game: Some(game), ..Self::default() }
    }

    /// Whoever makes all the choices is the first player, even if they minimise.
    fn seat(&self, story: &Story, frame: &Frame, player: Player) -> Seat {
        story
            .seat(only_side(frame.routine).map_or(player, |_| Player::MAX), &self.trail.seats.names)
    }

    /// Tells of the instruction `at`, which has been carried out.
    fn tell_of(&mut self, roller: &mut Roller, frame: &Frame, at: Address) -> Result<()> {
        let (routine, next) = (frame.routine, frame.routine.code.get(at as usize + 1));
        let provenance = &routine.provenance[at as usize];
        match (&routine.code[at as usize], next) {
            (Instruction::Roll(rolls), _) if provenance.telling != Telling::Plain => {
                self.tell_roll(roller, (frame, at), rolls[0].0, Vec::new())
            }
            (_, Some(Instruction::Show { name: None, .. })) => Ok(()),
            (&Instruction::Check(value, Expected::Fit(Role::Shown)), _) => {
                let shown = happening(roller, (frame, at), value, Kind::Show);
                roller.story().tell(Happening { is_secret: false, ..shown })
            }
            (_, Some(Instruction::Roll(_)))
                if routine.provenance[at as usize + 1].telling != Telling::Plain =>
            {
                Ok(())
            }
            _ if provenance.level > 0 || provenance.telling == Telling::Trial => Ok(()),
            _ if !roller.story().is_watched() => Ok(()),
            (Instruction::Call(site), _) => {
                self.awaited = Some((at, site.after, site.to));
                Ok(())
            }
            _ => routine
                .writes(at..at + 1)
                .try_for_each(|it| self.tell_change(roller, (frame, at), it)),
        }
    }

    fn tell_change(
        &mut self,
        roller: &mut Roller,
        (frame, at): (&Frame, Address),
        register: Register,
    ) -> Result<()> {
        let name = frame.name(register).filter(|_| frame.routine.variables.contains_key(&register));
        let Some((name, _)) = name.zip(frame[register].value().and_then(Value::members)) else {
            return Ok(());
        };
        let change = Happening {
            name: name.to_owned(),
            ..happening(roller, (frame, at), register, Kind::Change)
        };
        let is_news = self.told.get(name) != Some(&change.value);
        if is_news { self.tell(roller, change) } else { Ok(()) }
    }

    /// Tells what a roll `at` an address has put in a `register`.
    fn tell_roll(
        &mut self,
        roller: &mut Roller,
        (frame, at): (&Frame, Address),
        register: Register,
        faces: Vec<Outcome>,
    ) -> Result<()> {
        let (name, kind) = match frame.routine.provenance[at as usize].telling {
            Telling::Draw(name) => (name, Kind::Draw),
            Telling::Roll(name) => (name, Kind::Roll(faces)),
            // How many dice there are isn't seen by itself.
            _ if at > 0 && frame.routine.has_secrets => return Ok(()),
            _ => (register, Kind::Roll(faces)),
        };
        let mut roll = happening(roller, (frame, at), register, kind);
        frame.name(name).inspect(|name| roll.name = (*name).to_owned());
        if roll.value == Held::Sequence(Vec::new()) { Ok(()) } else { self.tell(roller, roll) }
    }

    fn tell_show(&mut self, roller: &mut Roller, (frame, at): (&Frame, Address)) -> Result<()> {
        let Instruction::Show { value, to, name: None } = frame.routine.code[at as usize] else {
            return Ok(());
        };
        let audience = self.trail.seats.audience(frame, to, &roller.machine.cx.codebook)?;
        let players = (0..self.trail.seats.names.len() as u8)
            .filter(|it| to.is_some() && audience >> it & 1 == 1);
        let audience =
            Vec::from_iter(players.map(|it| self.seat(roller.story(), frame, Player(it))));
        let is_secret = to.is_some() && !audience.iter().any(|it| it.is_person);
        let shown = happening(roller, (frame, at), value, Kind::Show);
        roller.story().tell(Happening { audience, is_secret, ..shown })
    }

    fn tell(&mut self, roller: &mut Roller, happening: Happening) -> Result<()> {
        self.told.insert(happening.name.clone(), happening.value.clone());
        roller.story().tell(happening)
    }
}

/// What has happened `at` an address, which is known by its text and has left its value in a `register`.
fn happening(
    roller: &Roller,
    (frame, at): (&Frame, Address),
    register: Register,
    kind: Kind,
) -> Happening {
    let (source, provenance) =
        (&frame.call.library.tree().source, &frame.routine.provenance[at as usize]);
    Happening {
        line: source.line(provenance.span),
        kind,
        name: if frame.routine.is_choice(at) {
            name_of(frame, at)
        } else {
            provenance.span.quote(source)
        },
        value: held(
            frame[register].value().expect("it has just been given one"),
            &roller.machine.cx,
        ),
        audience: Vec::new(),
        is_secret: provenance.in_secret,
    }
}

impl Pilot for Narrator<'_> {
    fn run(&mut self, roller: &mut Roller, (frame, mut at): At, _: &mut Rounds) -> Result<Exit> {
        if self.game.is_some() && roller.story().setup.search.is_some() {
            searcher::admit(frame)?;
        }
        let exit = loop {
            if let Some((call, _, result)) = self.awaited.take_if(|it| it.1 == at) {
                self.tell_change(roller, (frame, call), result)?;
            }
            match roller.machine.run_one(frame, at)? {
                Continue(next) => {
                    self.tell_of(roller, frame, at).map_err(|it| it.at(frame.routine.span(at)))?;
                    at = next;
                }
                Break(exit) => break exit,
            }
        };
        if self.game.is_some() {
            self.trail.note(roller.machine, frame, &exit)?;
        }
        if let Instruction::Seat(_) = frame.routine.code[at as usize] {
            let (story, names) = (roller.story(), &self.trail.seats.names);
            story.admit(names).map_err(|it| it.at(frame.routine.span(at)))?;
            story.telling.players.clone_from(names);
        }
        self.tell_show(roller, (frame, at)).and(Ok(exit))
    }

    fn choose(&mut self, roller: &mut Roller, at: At) -> Result<Option<Value>> {
        let span = at.0.routine.span(at.1);
        self.take_turn(roller, at).map(Some).map_err(|it| it.at(span))
    }

    fn roll(&mut self, roller: &mut Roller, frame: &mut Frame, question: &Question) -> Result<()> {
        let (at, tree) = (question.resume - 1, frame.call.library.tree());
        let is_unseen =
            frame.routine.has_secrets || frame.routine.provenance[at as usize].in_secret;
        let ((), faces) = roller.aloud((tree, is_unseen), |it| it.answer(frame, question))?;
        for wanted in &question.rolls {
            let is_total =
                question.rolls.len() == 1 && frame[wanted.register].as_number().is_some();
            let faces = if is_total { faces.clone() } else { Vec::new() };
            self.tell_roll(roller, (frame, at), wanted.register, faces)?;
        }
        Ok(())
    }
}

impl Roller<'_, '_> {
    fn story(&mut self) -> &mut Story {
        self.story.as_deref_mut().expect("a narrator has one")
    }

    /// Makes one `roll` of a story, and gives its faces unless they may give a secret away or have been told.
    fn aloud<T>(
        &mut self,
        (tree, is_unseen): (&Tree, bool),
        roll: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, Vec<Outcome>)> {
        self.stream = self.story().dice();
        let (outer, telling) =
            (self.record.replace(Transcript::default()), &mut self.story().telling);
        let (was_unseen, rolls) = (telling.is_unseen, telling.rolls);
        telling.is_unseen |= is_unseen;
        let rolled = roll(self);
        let (faces, telling) = (self.take_record().faces(), &mut self.story().telling);
        let is_plain = !tree.has_secrets && telling.rolls == rolls && faces.len() <= MOST_FACES;
        (telling.is_unseen, self.record) = (was_unseen, outer);
        Ok((rolled?, if is_plain { faces } else { Vec::new() }))
    }

    /// Rolls the dice that a function or an output gives. A story is told of those that stand at a `span`.
    pub(in crate::simulate) fn result(
        &mut self,
        dice: &Recipe,
        (tree, span): (&Tree, Span),
    ) -> Result<Option<i64>> {
        if self.story.is_none() {
            return self.outcome(dice);
        }
        let (outcome, faces) = self.aloud((tree, false), |it| it.outcome(dice))?;
        if let Some(outcome) = outcome.filter(|_| !faces.is_empty()) {
            let (line, name) = (tree.source.line(span), span.quote(&tree.source));
            let value = Held::One(self.machine.cx.codebook.outcome(outcome));
            self.story().tell(Happening {
                line,
                kind: Kind::Roll(faces),
                name,
                value,
                audience: Vec::new(),
                is_secret: false,
            })?;
        }
        Ok(outcome)
    }

    /// How far its story has come, if it has one: its happenings and its moves.
    pub(in crate::simulate) fn bookmark(&self) -> [usize; 2] {
        self.story.as_ref().map_or([0; 2], |it| [it.telling.happenings.len(), it.telling.moves])
    }

    /// Forgets a run since a bookmark, which doesn't count. If someone has moved in it, that has to be said.
    pub(in crate::simulate) fn retract(&mut self, [happenings, moves]: [usize; 2]) -> Result<()> {
        let Some(story) = self.story.as_deref_mut() else { return Ok(()) };
        if story.telling.moves == moves {
            story.telling.happenings.truncate(happenings);
            return Ok(());
        }
        let words = "That run doesn't count, so it starts again.".to_owned();
        let (line, value) =
            (story.telling.happenings.last().map_or(0, |it| it.line), Held::Words(words.clone()));
        story.tell(Happening {
            line,
            kind: Kind::Show,
            name: words,
            value,
            audience: Vec::new(),
            is_secret: false,
        })
    }
}
