//! The players of a game: who is seated, who chooses, who is shown something, and what each gains.

use oddsmith_dice::text::all_of;
use oddsmith_dice::{Name, Outcome, Rational, play};
use oddsmith_solve::{Observation, Player, Reward};
use rustc_hash::FxHashSet;

use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Address, Register};
use crate::ops::Value;
use crate::outcome::{Codebook, Field};
use crate::syntax::Chooser;
use crate::vm::Frame;

#[derive(Clone, Default)]
pub(crate) struct Seats {
    /// There are none until `players` has run.
    codes: Vec<i64>,
    pub(crate) names: Vec<Name>,
    /// Those who have had a choice, each with their first.
    pub(super) choosers: Vec<(Player, Address)>,
    /// Each choice that anyone has had.
    pub(super) choices: FxHashSet<(Address, Player)>,
}

impl Seats {
    /// Seats those whom a register of a `frame` `names`.
    pub(crate) fn seat(&mut self, frame: &Frame, names: Register, book: &Codebook) -> Result<()> {
        let codes = members(frame, names)?;
        let name =
            |code: &i64| if let Outcome::Name(it) = book.outcome(*code) { Some(it) } else { None };
        let names: Option<Vec<_>> = codes.iter().map(name).collect();
        let is_repeated = |(seat, code): (usize, &i64)| codes[..seat].contains(code);
        let (message, help) = match names.filter(|names| !names.is_empty()) {
            None => {
                ("players are names", r#"write them in quotes, as in `players {"ann", "bob"}`"#)
            }
            Some(names) if names.len() > Observation::MOST_PLAYERS => {
                return Err(Diagnostic::past_limit(
                    "this is past",
                    Observation::MOST_PLAYERS,
                    "players",
                ));
            }
            Some(_) if codes.iter().enumerate().any(is_repeated) => {
                ("two of these players have one name", "give each their own")
            }
            Some(_) if !self.codes.is_empty() && self.codes != codes => (
                "the players must be the same in every run, and in the same order",
                "seat them once; for a random start, write `FIRST: roll dPLAYERS` and `as FIRST`",
            ),
            Some(names) => {
                (self.codes, self.names) = (codes.to_vec(), names);
                return Ok(());
            }
        };
        Err(Diagnostic::error(message).with_help(help))
    }

    /// Who makes the choice `at` which a `frame` has stopped.
    pub(crate) fn chooser(&self, frame: &Frame, at: Address, book: &Codebook) -> Result<Player> {
        let player = match frame.routine.choice(at).chooser {
            Chooser::Side(side) => Ok(side),
            Chooser::Seat(seat) => members(frame, seat).and_then(|names| match *names {
                [name] => self.player(name, book),
                _ => Err(Diagnostic::error("a choice is one player's, and this is a sequence")
                    .with_help("take one of them, as in `as TURN@PLAYERS`")),
            }),
        };
        player.map_err(|fault| fault.at(frame.routine.span(at)))
    }

    /// Takes note that a `player` has the choice `at` an address.
    pub(crate) fn note(&mut self, player: Player, at: Address) {
        if self.choices.insert((at, player))
            && self.choosers.iter().all(|(known, _)| *known != player)
        {
            self.choosers.push((player, at));
        }
    }

    /// A bit for each player whom a register of a `frame` names, or for all if there is none.
    pub(crate) fn audience(
        &self,
        frame: &Frame,
        to: Option<Register>,
        book: &Codebook,
    ) -> Result<u32> {
        let Some(to) = to else { return Ok(u32::MAX) };
        members(frame, to)?
            .iter()
            .try_fold(0, |all, name| Ok(all | 1 << self.player(*name, book)?.0))
    }

    fn player(&self, name: i64, book: &Codebook) -> Result<Player> {
        if let Some(seat) = self.codes.iter().position(|code| *code == name) {
            return Ok(Player(seat as u8));
        }
        let seated = all_of(self.codes.iter().map(|it| format!("{:#}", book.outcome(*it))));
        let help = seated
            .map_or("put `players` before this".to_owned(), |it| format!("`players` seats {it}"));
        Err(Diagnostic::error(format!("{:#} isn't seated", book.outcome(name))).with_help(help))
    }

    /// The name of a `player`, if they have one.
    pub(super) fn name(&self, player: Player) -> Option<&str> {
        self.names.get(player.index()).map(Name::as_str)
    }

    /// Checks a `result` for what it no longer shows once it is a reward: 0 is also an empty record.
    pub(super) fn admit(&self, result: i64, frame: &Frame) -> Result<()> {
        let may_be_record = !frame.call.library.tree().records.is_empty();
        match result == 0 && self.names.len() > 2 && !may_be_record {
            true => Err(self.unsaid(&Outcome::Number(0)).at(frame.routine.name)),
            false => Ok(()),
        }
    }

    /// For each player, what each of some `rewards` is worth. Those that are records have these `fields`.
    pub(super) fn utilities(
        &self,
        rewards: &[Reward],
        fields: &[Field],
        book: &Codebook,
    ) -> Result<Vec<Vec<Rational>>> {
        let has_field = |name: &str| fields.iter().any(|field| book.field_name(*field) == name);
        let mut choosers = self.choosers.iter().filter_map(|(player, _)| self.name(*player));
        if let Some(name) = choosers.find(|name| !fields.is_empty() && !has_field(name)) {
            return Err(Diagnostic::error(format!(r#"the result doesn't say how "{name}" did"#))
                .with_help("a record has a field for each player who chooses, with their name in lower case"));
        }
        // Without anyone seated, no run has come to a choice.
        let mut all = vec![Vec::with_capacity(rewards.len()); self.names.len().max(1)];
        for &reward in rewards {
            let result = book.admit_size(reward).map(|()| book.outcome(reward))?;
            for (seat, own) in all.iter_mut().enumerate() {
                let gain = (!self.names.is_empty()).then(|| play::gain(&result, &self.names, seat));
                own.push(gain.unwrap_or(Some(Rational::ZERO)).ok_or_else(|| self.unsaid(&result))?);
            }
        }
        Ok(all)
    }

    fn unsaid(&self, result: &Outcome) -> Diagnostic {
        if let Outcome::Record(_) = result {
            return Diagnostic::error(format!(
                "a player's field is a number, unlike one of {result:#}"
            ))
            .with_help("keep a name or a sequence in a field of its own");
        }
        let fields = Vec::from_iter(self.names.iter().map(|name| format!("{}: …", name.as_str())));
        Diagnostic::error(format!("a number doesn't say how each of {} players did", fields.len()))
            .with_help(format!(
                "give the winner's name, or a record: `result: ({})`",
                fields.join(", ")
            ))
    }
}

fn members<'a>(frame: &'a Frame, register: Register) -> Result<&'a [i64]> {
    frame[register].value().and_then(Value::members).ok_or_else(|| {
        Diagnostic::error("a player is a name, and this is dice")
            .with_help("put `roll` before them")
    })
}
