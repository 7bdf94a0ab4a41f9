//! A written game in words, for a terminal and for the page alike.

mod json;
mod reply;
mod review;

use oddsmith_dice::choice::Held;
use oddsmith_dice::story::{Ending, Happening, Kind, Prompt, Seat};
use oddsmith_dice::text::{Layout, all_of, grouped, printable};
use oddsmith_dice::{Outcome, Rational};

pub use self::json::json;
pub use self::reply::{Reply, handful};
pub use self::review::{hint, review};

/// What to say in place of a hint.
pub const NO_HINT: &str = "There is no hint, as the game has gone further than was worked out.";

/// The most options that a question names, the most that a refusal does, and the most secrets at the end.
const MOST_ASKED: usize = 12;
const MOST_LISTED: usize = 60;
const MOST_SECRETS: usize = 30;

/// Says who people are: `you` if one plays, and otherwise each by name.
#[derive(Clone, Copy, Debug)]
pub struct Voice {
    /// How many seats people have.
    pub people: usize,
}

impl Voice {
    /// One thing that has happened. A change is set in.
    pub fn happening(
        self,
        Happening { kind, name, value, audience: seats, .. }: &Happening,
    ) -> String {
        let what = |verb: &str| name.strip_prefix(verb).unwrap_or(name).trim_start();
        let is_plain = *name == format!("{value:#}");
        let named = if is_plain { value.to_string() } else { format!("{name}: {value}") };
        plain(match kind {
            Kind::Roll(faces)
                if faces.is_empty()
                    || [Some(faces[0].clone())] == [value.outcome()] && faces.len() == 1 =>
            {
                format!("Roll {}: {value}.", what("roll "))
            }
            Kind::Roll(faces) => {
                format!("Roll {}: {value}, from {}.", what("roll "), listed(faces.iter()))
            }
            Kind::Draw => format!("Draw {}: {value}.", what("draw ")),
            Kind::Choice(seat) if self.is_you(seat) => format!("You choose {name}: {value}."),
            Kind::Choice(seat) => format!("{} chooses {name}: {value}.", self.who(seat)),
            Kind::Show if matches!(value, Held::Words(_)) => value.to_string(),
            Kind::Show => {
                let names = all_of(seats.iter().map(|it| it.name.clone()));
                let (is_you, colon) = (
                    self.people > 0 && seats.iter().all(|it| self.is_you(it)),
                    if is_plain { ":" } else { "" },
                );
                match names.filter(|_| !is_you) {
                    None if is_you => format!("You are shown{colon} {named}."),
                    None => format!("Everybody is shown{colon} {named}."),
                    Some(name) if seats.len() == 1 => format!("{name} is shown{colon} {named}."),
                    Some(names) => format!("{names} are shown{colon} {named}."),
                }
            }
            Kind::Change => format!("  {name} is {value}."),
        })
    }

    /// What a person is asked.
    pub fn question(self, Prompt { name, seat, options, .. }: &Prompt) -> String {
        let whom = (!self.is_you(seat)).then(|| format!("{}, ", self.who(seat)));
        let options = match (range(options), handful(options)) {
            (Some(range), _) => range,
            (_, Some(members)) => format!("which of {}", Held::Sequence(members)),
            _ if options.len() > MOST_LISTED => {
                format!("which of {} options", grouped(options.len()))
            }
            _ => either(options),
        };
        plain(format!("{}{name}: {options}?", whom.unwrap_or_default()))
    }

    /// The result, and what it is to the people who have played.
    pub fn ending(self, Ending { label, result, gains }: &Ending) -> String {
        let label = label.as_ref().map(|it| format!(" ({it})")).unwrap_or_default();
        let Some(result) = result else { return plain(format!("There is no result{label}.")) };
        let own = gains.iter().find(|(seat, _)| self.is_you(seat)).map(|(_, gain)| gain);
        let amount = |gain: &Rational| Outcome::from(gain.clone());
        let verdict = match (result, own) {
            (_, None) => String::new(),
            (Outcome::Name(_), Some(gain)) if gain.is_one() => " You win.".to_owned(),
            (Outcome::Name(_), Some(gain)) if gain.is_zero() => " You lose.".to_owned(),
            (Outcome::Name(_), _) => " It is a draw.".to_owned(),
            (Outcome::Record(_), Some(gain)) => format!(" You get {}.", amount(gain)),
            (_, Some(gain)) if gain.is_zero() => String::new(),
            (_, Some(gain)) if *gain < Rational::ZERO => format!(" You lose {}.", amount(&-gain)),
            (_, Some(gain)) => format!(" You win {}.", amount(gain)),
        };
        plain(format!("Result{label}: {result}.{verdict}"))
    }

    fn is_you(self, seat: &Seat) -> bool {
        seat.is_person && self.people == 1
    }

    fn who(self, Seat { name, is_named, is_person }: &Seat) -> String {
        match name.as_str() {
            _ if *is_named => name.clone(),
            _ if *is_person => format!("The {name} player"),
            "first" => "The computer".to_owned(),
            _ => "The rival".to_owned(),
        }
    }
}

/// The variables that a person knows at a `prompt`, each with its value.
pub fn variables(prompt: &Prompt) -> impl Iterator<Item = [String; 2]> {
    prompt.variables.iter().map(|(name, value)| [name.clone(), plain(value.to_string())])
}

/// Those among `all` the happenings of a game that is over, but for what was shown since.
pub fn secrets(all: &[Happening]) -> Vec<String> {
    let is_kept = |(index, it): &(usize, &Happening)| {
        let is_same = |other: &Happening| (&other.name, &other.value) == (&it.name, &it.value);
        let is_shown = |other: &&Happening| other.kind == Kind::Show;
        let next =
            all[index + 1..].iter().take_while(|other| is_shown(other) || other.name != it.name);
        it.is_secret
            && !is_shown(it)
            && !next.filter(is_shown).any(|it| !it.is_secret && is_same(it))
    };
    let mut kept = all.iter().enumerate().filter(is_kept).map(|(_, it)| it);
    let told =
        kept.by_ref().take(MOST_SECRETS).map(|it| plain(format!("{} was {}.", it.name, it.value)));
    let told = Vec::from_iter(told);
    told.into_iter()
        .chain(kept.next().map(|_| "There were more secrets, which JSON lists.".to_owned()))
        .collect()
}

/// Such as `1 to 20`, if the `options` are four or more numbers in a row.
fn range(options: &[Held]) -> Option<String> {
    let numbers = Option::<Vec<_>>::from_iter(options.iter().map(|it| it.outcome()?.number()))?;
    let [first, _, _, .., last] = numbers[..] else { return None };
    let is_row = numbers.array_windows().all(|[a, b]| a.checked_add(1) == Some(*b));
    is_row.then(|| format!("{first} to {last}"))
}

/// Such as `fold, call or raise`.
fn either(options: &[Held]) -> String {
    match options {
        [others @ .., last] if !others.is_empty() => format!("{} or {last}", listed(others.iter())),
        _ => listed(options.iter()),
    }
}

fn listed(all: impl Iterator<Item: ToString>) -> String {
    Vec::from_iter(all.map(|it| it.to_string())).join(", ")
}

/// A program's words stay text.
fn plain(words: String) -> String {
    printable(&words, Layout::OneLine).into_owned()
}
