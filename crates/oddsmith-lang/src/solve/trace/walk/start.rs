//! The start of a turn, which many templates have in common.
//!
//! It ends at an offer, or at a guard after the last roll. An earlier guard, such as one on whose turn
//! it is, most often has few values, and each of those gets a start of its own.

use std::sync::Arc;

use oddsmith_solve::{Opening, Word};

use super::{Scratch, term};
use crate::diagnostic::Result;
use crate::solve::precision::Precision;
use crate::solve::trace::Tracing;

/// An opening with fewer nodes isn't worth sharing.
const LEAST_NODES: usize = 16;
/// Once a node has so many, the next ends at any guard, and so suits every state.
const MOST_STARTS: usize = 16;

pub(super) struct Start<R> {
    /// It suits the states whose guards have these values. They have to work out these terms.
    guards: Vec<(Word, Word)>,
    computed: Vec<u32>,
    pub(super) opening: Option<Arc<Opening<R>>>,
    /// The nodes behind its ways out, and behind its own.
    pub(super) ways_out: Vec<u32>,
    pub(super) nodes: Vec<u32>,
}

impl<W: Precision> Tracing<'_, '_, '_, '_, W> {
    /// The start from a `first` node that suits the state at hand, if it has been found. The walk
    /// has then come as far as its ways out.
    pub(super) fn known_start(&mut self, first: u32) -> Result<Option<Arc<Start<W::Ratio>>>> {
        'starts: for start in self.trace.templates.starts.entry(first).or_default().clone() {
            for &(guard, value) in &start.guards {
                let index = self.values(guard, false)?.start;
                if self.scratch.values[index].0 != value {
                    continue 'starts;
                }
            }
            start.computed.iter().for_each(|term| self.scratch.computed.set(*term, ()));
            return Ok(Some(start));
        }
        Ok(None)
    }

    /// Finds it, in a walk of its own.
    pub(super) fn add_start(&mut self, first: u32) -> Result<()> {
        let has_room = self.trace.templates.starts[&first].len() < MOST_STARTS;
        let (until, mut ways_out) = (if has_room { self.trace.rolls_end } else { 0 }, Vec::new());
        self.scratch.clear();
        self.search(vec![first], until, Some(&mut ways_out))?;
        let Scratch { subgraph, nodes, guards, values, computed, .. } = &*self.scratch;
        let guard = |it: &u32| Some((term(*it), values[guards.get(*it)?.start].0));
        let (guards, computed) =
            (guards.keys.iter().filter_map(guard).collect(), computed.keys.clone());
        let start = if nodes.len() < LEAST_NODES {
            Start { guards, computed, opening: None, ways_out: vec![first], nodes: Vec::new() }
        } else {
            let opening = Some(Opening::new(subgraph, ways_out.len()).into());
            Start { guards, computed, opening, ways_out, nodes: nodes.clone() }
        };
        self.trace.templates.starts.entry(first).or_default().push(start.into());
        Ok(())
    }
}
