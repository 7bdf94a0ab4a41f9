//! Where the runs of a chain without a last round end, all but for a few.
//!
//! Every run makes one move at a time. The result has no fractions, so this is in floating point.

use indexmap::{IndexMap, IndexSet};
use oddsmith_dice::Meter;
use oddsmith_dice::text::grouped;
use rustc_hash::FxBuildHasher;

use super::gains::{Gain, Gains};
use super::graph::{Exits, Graph, Move};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::MOST_SITUATIONS;
use crate::ops::Cut;
use crate::solve::ratio::{Precision, Ratio};

/// The moves to make where nothing says that the runs ever end.
const PATIENCE: usize = 20_000_000;
/// Runs whose chance is this share of the tolerance are dropped as they arise.
const NEGLIGIBLE: f64 = 1e-12;

/// For each gain, the nodes that runs have reached with it, each with a chance.
type Round = IndexMap<Gain, Vec<(u32, f64)>, FxBuildHasher>;

/// The exits of all but the share `tolerance` of the runs, and how many rounds that took. There are
/// none if too many reach a node that is unexplored, or if it takes long and isn't `sure` to end.
pub(super) fn exits<W: Precision>(
    graph: &Graph<W>,
    entries: &[Move<W::Ratio>],
    gains: &mut Gains,
    tolerance: f64,
    is_sure: bool,
    meter: &Meter,
) -> Result<Option<(Exits<W::Ratio>, u64)>> {
    let whole = W::Ratio::sum(entries.iter().map(|it| &it.chance)).expect("some run got here");
    let share = whole.inverse()?;
    let mut round = Round::default();
    for it in entries {
        round.entry(it.gain).or_default().push((it.to, it.chance.times(&share).to_f64()));
    }
    let mut mover = Mover::new(graph);
    let mut left = IndexMap::<(u32, Gain), f64, FxBuildHasher>::default();
    let (mut cut, mut lost, mut sums) = (Cut::NONE, 0.0, vec![0.0; graph.exits.len()]);
    for rounds in 0.. {
        let mut going = 0.0;
        for (gain, runs) in &mut round {
            runs.iter().for_each(|(node, chance)| sums[*node as usize] += chance);
            runs.retain_mut(|(number, chance)| {
                *chance = std::mem::take(&mut sums[*number as usize]);
                match *chance {
                    0.0 => {}
                    _ if graph.exits[*number as usize] => {
                        *left.entry((*number, *gain)).or_default() += *chance
                    }
                    _ if graph.moves(*number).is_empty() || *chance < tolerance * NEGLIGIBLE => {
                        lost += *chance
                    }
                    _ => {
                        (going, cut) =
                            (going + *chance, cut.plus(graph.cut(*number).scaled(*chance)));
                        return true;
                    }
                }
                false
            });
        }
        if going + lost < tolerance {
            let loops = (going + lost).max(f64::MIN_POSITIVE);
            let cut = cut.plus(Cut { loops, ..Cut::NONE }).scaled(whole.to_f64());
            let exit =
                |((to, gain), share)| Move { to, gain, chance: W::Ratio::of(share).times(&whole) };
            return Ok(Some(((left.into_iter().map(exit).collect(), cut), rounds)));
        }
        if lost >= tolerance || !is_sure && mover.moves_made > PATIENCE {
            break;
        }
        if left.len().max(gains.len().max(round.len())) > MOST_SITUATIONS {
            return Err(Diagnostic::limit(format!(
                "this loop's counts take more than the limit of {} values before its runs have ended",
                grouped(MOST_SITUATIONS)
            ))
            .with_help("ask about a count up to some number, as in `ROUNDS <= 100`, or simulate it"));
        }
        round = mover.next(&round, gains, meter)?;
    }
    Ok(None)
}

/// A graph's moves in one array, with what is needed to make them quickly.
struct Mover {
    /// Each node's moves in turn: where to, an index into `gains`, and the chance.
    moves: Vec<(u32, u32, f64)>,
    starts: Vec<usize>,
    /// The gains of single moves. Each has the sum that it was last part of, and that sum's place.
    gains: Vec<(Gain, usize, usize)>,
    sums_made: usize,
    moves_made: usize,
}

impl Mover {
    fn new<W: Precision>(graph: &Graph<W>) -> Self {
        let (mut moves, mut starts) = (Vec::new(), vec![0]);
        let mut gains = IndexSet::<Gain, FxBuildHasher>::default();
        for node in 0..graph.exits.len() as u32 {
            let flat = |it: &Move<W::Ratio>| {
                (it.to, gains.insert_full(it.gain).0 as u32, it.chance.to_f64())
            };
            moves.extend(graph.moves(node).iter().map(flat));
            starts.push(moves.len());
        }
        let gains = gains.into_iter().map(|gain| (gain, 0, 0)).collect();
        Self { moves, starts, gains, sums_made: 0, moves_made: 0 }
    }

    fn next(&mut self, round: &Round, gains: &mut Gains, meter: &Meter) -> Result<Round> {
        let mut next = Round::default();
        for (gained, runs) in round {
            self.sums_made += 1;
            for &(node, chance) in runs {
                let moves = &self.moves[self.starts[node as usize]..self.starts[node as usize + 1]];
                for &(to, gain, step) in moves {
                    let (gain, sum, place) = &mut self.gains[gain as usize];
                    if std::mem::replace(sum, self.sums_made) != self.sums_made {
                        let entry = next.entry(gains.sum(*gained, *gain)?);
                        *place = entry.index();
                        entry.or_default();
                    }
                    next[*place].push((to, chance * step));
                }
                self.moves_made += moves.len();
                meter.spend(2 * moves.len())?;
            }
        }
        Ok(next)
    }
}
