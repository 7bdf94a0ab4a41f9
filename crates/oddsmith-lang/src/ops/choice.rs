//! The options that `choose` offers.

use oddsmith_dice::Stream;
use rustc_hash::FxHashMap;

use super::{Context, Definition, Reads, Rule, Value};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::MOST_OPTIONS;

/// The option that a member of [`Offer::listed`] stands for.
pub(crate) static OPTION: Definition = Definition::implied(
    "option",
    Rule::Unary(|cx, listed| cx.total(listed).map(|it| cx.unboxed(it)), Reads::Total),
);

/// What may be taken from a sequence. `T` is how a size is given.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Offer<T> {
    One,
    Some,
    Exactly(T),
    UpTo(T),
    AtLeast(T),
}

impl<T> Offer<T> {
    pub(crate) fn size(&self) -> Option<&T> {
        match self {
            Self::Exactly(size) | Self::UpTo(size) | Self::AtLeast(size) => Some(size),
            Self::One | Self::Some => None,
        }
    }

    pub(crate) fn size_mut(&mut self) -> Option<&mut T> {
        match self {
            Self::Exactly(size) | Self::UpTo(size) | Self::AtLeast(size) => Some(size),
            Self::One | Self::Some => None,
        }
    }

    pub(crate) fn map<'a, U>(&'a self, change: impl FnOnce(&'a T) -> U) -> Offer<U> {
        match self {
            Self::One => Offer::One,
            Self::Some => Offer::Some,
            Self::Exactly(size) => Offer::Exactly(change(size)),
            Self::UpTo(size) => Offer::UpTo(change(size)),
            Self::AtLeast(size) => Offer::AtLeast(change(size)),
        }
    }
}

impl Offer<&Value> {
    /// The different options, as ties are broken: smaller parts first, then earlier members.
    pub(crate) fn options(self, cx: &Context, from: &Value) -> Result<Vec<Value>> {
        let options = self.all(cx, from)?;
        if options.is_empty() {
            let size = self.size().map(|it| cx.total(it)).transpose()?;
            return Err(no_options(size, from.members().map_or(0, <[_]>::len)));
        }
        Ok(options)
    }

    /// One of them at random without listing them, if there plainly is one. They aren't all as likely.
    #[inline]
    pub(crate) fn any(self, cx: &Context, from: &Value, stream: &mut Stream) -> Option<Value> {
        let members = from.members().filter(|it| !it.is_empty())?;
        if let Self::One = self {
            return Some(cx.unboxed(members[stream.below(members.len() as u64) as usize]));
        }
        let ((fewest, most), held) = (self.sizes(cx).ok()?, members.len() as i64);
        let (fewest, most) = (fewest.max(0), most.min(held));
        let heads = (0..held).map(|_| stream.below(2) as i64).sum::<i64>();
        let mut wanted = (fewest <= most).then(|| heads.clamp(fewest, most) as u64)?;
        let mut part = Vec::with_capacity(wanted as usize);
        for (member, left) in members.iter().zip((1..=held as u64).rev()) {
            if stream.below(left) < wanted {
                part.push(*member);
                wanted -= 1;
            }
        }
        Some(Value::sequence(part))
    }

    /// The fewest members that an option has, and the most.
    fn sizes(self, cx: &Context) -> Result<(i64, i64)> {
        let size = |size| cx.number(size, "the size of a choice");
        Ok(match self {
            Self::One => (1, 1),
            Self::Some => (0, i64::MAX),
            Self::Exactly(it) => (size(it)?, size(it)?),
            Self::UpTo(it) => (0, size(it)?),
            Self::AtLeast(it) => (size(it)?, i64::MAX),
        })
    }

    /// All the options as one sequence, which may be empty. Choosing one of that is the same choice.
    pub(super) fn listed(self, cx: &Context, from: &Value) -> Result<Value> {
        Ok(Value::sequence(self.all(cx, from)?.iter().map(|it| cx.boxed(it)).collect()))
    }

    fn all(self, cx: &Context, from: &Value) -> Result<Vec<Value>> {
        let members = from.members().ok_or_else(|| {
            Diagnostic::error("the options of `choose` must be a sequence, not dice").with_help(
                "to choose among the dice of one roll, write `DICE: roll each 5d6` first",
            )
        })?;
        let (fewest, most) = self.sizes(cx)?;
        let (mut options, held) = (Vec::new(), members.len() as i64);
        let mut parts = Subsequences::of(members);
        for size in fewest.max(0)..=most.min(held) {
            parts.each(size as usize, cx, |part| {
                options.push(match self {
                    Self::One => cx.unboxed(part[0]),
                    _ => Value::sequence(part.to_vec()),
                })
            })?;
        }
        Ok(options)
    }
}

#[cold]
fn no_options(size: Option<i64>, held: usize) -> Diagnostic {
    let (cause, help) = match size {
        None => ("the sequence is empty".to_owned(), "test for that first, as in `if #S > 0`"),
        Some(size @ ..0) => (format!("no part has {size} members"), "write `[highest of N and 0]`"),
        Some(size) => {
            (format!("this takes {size} of {held}"), "write `up to N`, or `[lowest of N and #S]`")
        }
    };
    Diagnostic::error(format!("there is nothing to choose from, as {cause}"))
        .with_help(format!("{help}; or end the choice with `otherwise` and a value"))
}

/// The parts of a sequence, each of them once however often its members repeat.
struct Subsequences<'a> {
    members: &'a [i64],
    /// For each member: the place after the last one like it, and that of the next unlike one.
    neighbours: Vec<(usize, usize)>,
    steps: usize,
}

impl<'a> Subsequences<'a> {
    /// So many steps count towards the limit as one option does, so long options count as several.
    const STEPS_PER_OPTION: usize = 64;

    fn of(members: &'a [i64]) -> Self {
        let (mut neighbours, mut seen) = (Vec::new(), FxHashMap::default());
        for run in members.chunk_by(i64::eq) {
            let end = neighbours.len() + run.len();
            neighbours.push((seen.insert(run[0], end).unwrap_or(0), end));
            (neighbours.len()..end).for_each(|place| neighbours.push((place, end)));
        }
        Self { members, neighbours, steps: 0 }
    }

    /// Of like members, a part always takes the first that is left.
    fn each(&mut self, size: usize, cx: &Context, mut take: impl FnMut(&[i64])) -> Result<()> {
        // For each place in the part: the first member that may stand there, and the next to try.
        let (mut part, mut tries) = (Vec::new(), vec![(0, 0)]);
        while let Some((first, next)) = tries.pop() {
            part.truncate(tries.len());
            if part.len() == size {
                self.steps += Self::STEPS_PER_OPTION;
                take(&part);
            } else if next + size - part.len() <= self.members.len() {
                let (after_like, unlike) = self.neighbours[next];
                tries.push((first, unlike));
                if after_like <= first {
                    part.push(self.members[next]);
                    tries.push((next + 1, next + 1));
                }
            }
            self.steps += 1;
            cx.meter.spend(4)?;
            if self.steps > MOST_OPTIONS * Self::STEPS_PER_OPTION {
                return Err(Diagnostic::past_limit("this has more than", MOST_OPTIONS, "options")
                    .with_help("sort the sequence first, or choose one member at a time"));
            }
        }
        Ok(())
    }
}
