//! Every situation of a game, and how each leads to others.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::diagnostic::Result;
use crate::ir::{Address, Register, Worth};
use crate::ops::{Arithmetic, Change, Cut};
use crate::outcome::Codebook;
use crate::solve::situation::{Place, Situations};
use crate::vm::Frame;

/// A *node* is the number of a situation. The way on from one is a wiring, with a link for each leaf.
/// Nodes are explored in the order of their numbers.
#[derive(Default)]
pub(super) struct Game {
    pub(super) situations: Situations,
    pub(super) start: Link,
    /// For each node that has been explored: its wiring if it has one, and the end of its links.
    explored: Vec<(u32, u32)>,
    pub(super) links: Vec<Link>,
    /// What links add to the result: numbers, or the codes of records.
    pub(super) gains: IndexSet<i64, FxBuildHasher>,
    /// What is cut from the dice that a node rolls, where anything is.
    pub(super) cuts: FxHashMap<u32, Cut>,
    /// For each instruction, the registers that hold scores there.
    scores: Vec<Vec<(Register, Worth)>>,
    /// If its situations have no end: the first node that no run is followed to.
    pub(super) horizon: Option<u32>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Link {
    pub(super) to: u32,
    /// An index into [`Game::gains`].
    pub(super) gain: u32,
}

impl Game {
    const NO_WIRING: u32 = u32::MAX;

    pub(super) fn new(scores: Vec<Vec<(Register, Worth)>>) -> Self {
        Self { scores, gains: [0].into_iter().collect(), ..Self::default() }
    }

    pub(super) fn explored(&self) -> u32 {
        self.explored.len() as u32
    }

    /// Finishes the next node, whose links have just been added.
    pub(super) fn push(&mut self, wiring: Option<u32>) {
        if wiring.is_none() {
            self.links.truncate(self.explored.last().map_or(0, |(_, end)| *end as usize));
        }
        self.explored.push((wiring.unwrap_or(Self::NO_WIRING), self.links.len() as u32));
    }

    /// Notes what is cut from the dice of the next node.
    pub(super) fn cut_from_next(&mut self, cut: Cut) {
        if !cut.is_none() {
            self.cuts.insert(self.explored(), cut);
        }
    }

    /// Forgets what lies beyond the first so many `nodes`.
    pub(super) fn truncate(&mut self, nodes: u32) {
        self.explored.truncate(nodes as usize);
    }

    #[inline]
    pub(super) fn wiring(&self, node: u32) -> Option<usize> {
        let (wiring, _) = *self.explored.get(node as usize)?;
        (wiring != Self::NO_WIRING).then_some(wiring as usize)
    }

    #[inline]
    pub(super) fn links(&self, node: u32) -> &[Link] {
        let Some((_, end)) = self.explored.get(node as usize) else { return &[] };
        let start = node.checked_sub(1).map_or(0, |before| self.explored[before as usize].1);
        &self.links[start as usize..*end as usize]
    }

    #[inline]
    pub(super) fn link(&mut self, to: u32, gain: i64) -> Link {
        Link { to, gain: if gain == 0 { 0 } else { self.gains.insert_full(gain).0 as u32 } }
    }

    #[inline]
    pub(super) fn gain(&self, link: Link) -> i64 {
        self.gains[link.gain as usize]
    }

    pub(super) fn place(&self, node: u32) -> Place {
        self.situations.get(node).0
    }

    /// Whether the run has its result there, all of which has been gained on the way.
    pub(super) fn is_end(&self, node: u32) -> bool {
        matches!(self.situations.get(node), (Place { at: Place::ENDED, .. }, []))
    }

    pub(super) fn has_horizon(&self) -> bool {
        self.horizon.is_some()
    }

    pub(super) fn is_beyond_horizon(&self, node: u32) -> bool {
        self.horizon.is_some_and(|horizon| node >= horizon && !self.is_end(node))
    }

    pub(super) fn is_score(&self, at: Address, register: Register) -> bool {
        self.scores[at as usize].iter().any(|(score, _)| *score == register)
    }

    /// Takes the scores out of a frame that has stopped `at`, and gives what they add to its result.
    #[inline]
    pub(super) fn take_scores(
        &self,
        frame: &mut Frame,
        at: Address,
        codebook: &Codebook,
    ) -> Result<i64> {
        let mut gain = 0;
        for &(register, Worth { factor, field }) in &self.scores[at as usize] {
            let score = frame[register].as_number().filter(|it| *it != 0 && !codebook.is_name(*it));
            let Some(mut score) = score else { continue };
            frame[register].set(0);
            if factor != 1 {
                score = if factor == 0 {
                    0
                } else {
                    Arithmetic::Multiply.of_any(codebook, score, factor)?
                };
            }
            if let Some(field) = field {
                score = Change::Wrap(field).of(codebook, score)?;
            }
            gain = if gain == 0 { score } else { Arithmetic::Add.of_any(codebook, gain, score)? };
        }
        Ok(gain)
    }
}
