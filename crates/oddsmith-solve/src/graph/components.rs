//! A graph's strongly connected components.
//!
//! This is Tarjan's algorithm. The crates that have it either recurse, which a game of a million
//! moves would overflow, or need the graph turned round as well.

use std::ops::Range;

pub(crate) struct Components {
    /// Those of each component in turn, as a depth-first search finishes with them. So an edge leads
    /// to an earlier state, unless it closes a cycle.
    states: Vec<u32>,
    /// Where each state is among those.
    places: Vec<u32>,
    /// Lowest first: each is higher than any that it leads to.
    components: Vec<Component>,
}

#[derive(Clone)]
pub(crate) struct Component {
    height: u32,
    places: Range<u32>,
    pub(crate) is_cyclic: bool,
}

impl Components {
    pub(crate) fn of<'a>(count: usize, next: impl Fn(u32) -> &'a [u32]) -> Self {
        const UNSEEN: u32 = 0;
        const DONE: u32 = u32::MAX;
        let mut all = Self { states: Vec::new(), places: vec![0; count], components: Vec::new() };
        // The earliest open state that each is known to reach, and the least height that it can have.
        let mut marks = vec![(UNSEEN, 0); count];
        let (mut path, mut finished, mut clock) = (Vec::new(), Vec::new(), 0);
        for root in 0..count as u32 {
            let mut arrival = Some(root);
            while let Some(state) = arrival.take() {
                if marks[state as usize].0 == UNSEEN {
                    clock += 1;
                    marks[state as usize].0 = clock;
                    path.push((state, clock, next(state).iter().copied(), finished.len(), false));
                } else if let Some((from, .., is_cyclic)) = path.last_mut() {
                    let (low, height) = marks[state as usize];
                    let mark = &mut marks[*from as usize];
                    *mark = (mark.0.min(low), mark.1.max(height + u32::from(low == DONE)));
                    *is_cyclic |= low != DONE;
                }
                let Some((_, _, rest, ..)) = path.last_mut() else { break };
                arrival = rest.next();
                if arrival.is_none()
                    && let Some((state, time, _, start, is_cyclic)) = path.pop()
                {
                    finished.push(state);
                    if let (low, height) = marks[state as usize]
                        && low == time
                    {
                        finished[start..]
                            .iter()
                            .for_each(|it| marks[*it as usize] = (DONE, height));
                        all.add(finished.drain(start..), height, is_cyclic);
                    }
                    arrival = Some(state);
                }
            }
        }
        all.components.sort_by_key(|component| component.height);
        all
    }

    fn add(&mut self, states: impl Iterator<Item = u32>, height: u32, is_cyclic: bool) {
        let start = self.states.len() as u32;
        for state in states {
            self.places[state as usize] = self.states.len() as u32;
            self.states.push(state);
        }
        self.components.push(Component {
            height,
            places: start..self.states.len() as u32,
            is_cyclic,
        });
    }

    /// Each component, after all that it leads to.
    pub(crate) fn iter(&self) -> std::slice::Iter<'_, Component> {
        self.components.iter()
    }

    /// The same in groups, none of whose components leads to another.
    pub(crate) fn levels(&self) -> impl Iterator<Item = &[Component]> {
        self.components.chunk_by(|left, right| left.height == right.height)
    }

    pub(crate) fn has_cycles(&self) -> bool {
        self.iter().any(|component| component.is_cyclic)
    }

    #[inline]
    pub(crate) fn states(&self, Component { places, .. }: &Component) -> &[u32] {
        &self.states[places.start as usize..places.end as usize]
    }

    /// Where a `state` is among all. An edge leads to a lower place, unless it closes a cycle.
    #[inline]
    pub(crate) fn place(&self, state: u32) -> u32 {
        self.places[state as usize]
    }

    /// Whether a `successor` of one of its states is in a component too.
    #[inline]
    pub(crate) fn holds(&self, component: &Component, successor: u32) -> bool {
        component.is_cyclic && self.index(component, successor).is_some()
    }

    /// A state's index among those of a component, if it is one of them.
    #[inline]
    pub(crate) fn index(&self, Component { places, .. }: &Component, state: u32) -> Option<u32> {
        let place = self.places[state as usize];
        places.contains(&place).then(|| place - places.start)
    }
}
