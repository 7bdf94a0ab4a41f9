//! Setting a card out as a grid.

use std::ops::RangeInclusive;

use oddsmith_dice::choice::Held;
use oddsmith_dice::text::{all_of, grouped};

use super::card::Card;
use super::column::Column;
use crate::grid::{Entry, Grid};

/// A grid of more cells than this has only some values of each variable: so many down, across and in panels.
const MOST_CELLS: usize = 4000;
const MOST_WHEN_THINNED: [usize; 3] = [25, 25, 5];
/// Down a longer side, or across one, alike neighbours are one.
const LONGEST_UNFOLDED: usize = 24;
/// One that has a situation in fewer cells than one in so many is better as rows.
const SPARSEST: usize = 20;
/// An option that is no longer than this is its own letter.
const LONGEST_LETTER: usize = 3;
const MOST_LETTERS: usize = 26;

/// The grid of a `card` by these `axes`, in so many times the usual `room`, if it suits one.
pub(super) fn arrange(card: &Card, axes: &[&Column], room: usize) -> Option<Grid> {
    let size = [0, 1, 2].map(|axis| axes.get(axis).map_or(1, |it| it.values.len()));
    let is_dense = size.iter().try_fold(1usize, |all, it| all.checked_mul(*it))?
        <= SPARSEST * card.situations();
    let suits = (2..=3).contains(&axes.len()) && is_dense && axes.iter().all(|it| it.is_plain());
    let options = suits.then(|| lettered(&card.best)).flatten()?;
    let index = |[row, column, panel]: [usize; 3]| (panel * size[0] + row) * size[1] + column;
    let mut cells: Vec<Entry> = vec![None; size.iter().product()];
    for situation in 0..card.situations() {
        let place =
            [0, 1, 2].map(|axis| axes.get(axis).map_or(0, |it| it.entries[situation] as usize));
        cells[index(place)] = Some((card.best.entries[situation], card.marks[situation]));
    }

    let mut spans = [0, 1, 2].map(|axis| {
        let [one, other] = [(axis + 1) % 3, (axis + 2) % 3];
        let slice = |at: u32| {
            let places = (0..size[one]).flat_map(|a| (0..size[other]).map(move |b| (a, b)));
            let cells = &cells;
            places.map(move |(a, b)| {
                let mut place = [at as usize; 3];
                (place[one], place[other]) = (a, b);
                cells[index(place)]
            })
        };
        let folds = axes.get(axis).is_some_and(|it| it.is_numbers())
            && (axis == 2 || size[axis] > LONGEST_UNFOLDED);
        let all = Vec::from_iter(0..size[axis] as u32);
        let alike = all.chunk_by(|left, right| folds && slice(*left).eq(slice(*right)));
        Vec::from_iter(alike.map(|run| run[0]..=run[run.len() - 1]))
    });
    let (mut notes, has_more) = (
        card.notes.clone(),
        spans.iter().map(Vec::len).product::<usize>() > MOST_CELLS * room * room,
    );
    if has_more {
        let thinned = axes
            .iter()
            .zip(&mut spans)
            .zip(MOST_WHEN_THINNED)
            .filter_map(|((axis, spans), most)| thin(axis, spans, most * room));
        let thinned = all_of(thinned).unwrap_or_default();
        notes.push(format!("This has only {thinned}. CSV and JSON have every situation."));
    }

    let label = |axis: usize, span: &RangeInclusive<u32>| axes[axis].label(span).to_string();
    let row = |panel: u32, row: &RangeInclusive<u32>| {
        let entry = |column: &RangeInclusive<u32>| {
            cells[index([*row.start(), *column.start(), panel].map(|it| it as usize))]
        };
        (label(0, row), Vec::from_iter(spans[1].iter().map(entry)))
    };
    let panel = |panel: &RangeInclusive<u32>| {
        let rows = spans[0].iter().map(|it| row(*panel.start(), it));
        let heading = axes.get(2).map(|it| format!("{}: {}", it.name, label(2, panel)));
        (heading.unwrap_or_default(), rows.filter(|it| it.1.iter().any(Option::is_some)).collect())
    };
    let (columns, panels) =
        (spans[1].iter().map(|it| label(1, it)).collect(), spans[2].iter().map(panel).collect());
    let axes = [0, 1].map(|it| axes[it].name.clone());
    Some(Grid { title: card.title.clone(), notes, axes, columns, panels, options, has_more })
}

/// Keeps the `most` of the `spans` of an `axis` at a round step, and the last, and says so.
fn thin(axis: &Column, spans: &mut Vec<RangeInclusive<u32>>, most: usize) -> Option<String> {
    let mut steps = (0..).flat_map(|power| [1, 2, 5].map(|it| it * 10usize.pow(power)));
    let (all, step) = (spans.len(), steps.find(|step| spans.len().div_ceil(*step) <= most)?);
    let mut places = 0..all;
    spans.retain(|_| places.next().is_some_and(|it| it % step == 0 || it + 1 == all));
    (step > 1).then(|| format!("{} of the {} cases of {}", spans.len(), grouped(all), axis.name))
}

/// Each of the `options` with a letter of its own, unless they are mixes or too many.
fn lettered(options: &Column) -> Option<Vec<(String, String)>> {
    let names = Vec::from_iter(options.values.iter().map(Held::to_string));
    if names.iter().all(|name| (1..=LONGEST_LETTER).contains(&name.chars().count())) {
        return Some(names.into_iter().map(|name| (name.clone(), name)).collect());
    } else if names.len() > MOST_LETTERS
        || options.values.iter().any(|it| matches!(it, Held::Words(_)))
    {
        return None;
    }
    let mut lettered = Vec::<(String, String)>::new();
    for name in names {
        let own =
            name.chars().filter(|it| it.is_alphabetic()).map(|it| it.to_uppercase().to_string());
        let mut letters = own.chain(('A'..='Z').map(String::from));
        let letter = letters.find(|letter| lettered.iter().all(|it| it.0 != *letter))?;
        lettered.push((letter, name));
    }
    Some(lettered)
}
