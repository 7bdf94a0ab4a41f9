//! Rewriting what changes a piece. A position that isn't written out becomes an `if` for each member.

use fixedbitset::FixedBitSet;

use super::structure::{Key, Pieces, Structure};
use super::{Block, Pass};
use crate::diagnostic::Span;
use crate::ops::piece::Role;
use crate::ops::{Operation, Part};
use crate::syntax::{Access, Atom, Expression, Place, Statement, Step, StepCall, Variable};

/// What a place is given, which may be worked out from that place.
type Filling<'a> = &'a dyn Fn(&Place) -> Expression;

impl Pass<'_> {
    pub(super) fn put(&mut self, place: &Place, value: &Expression, block: &mut Block) {
        let role = Role::at_end_of(&place.fields());
        let checked =
            |value: Expression| Expression::new(Atom::Checked(role, value.into()), place.span);
        let mut place = place.clone();
        if place.positions().all(|it| it.literal().is_some()) {
            return self.store(place, &|_| checked(value.clone()), block);
        }
        let changed = Expression::changed_by(place.positions().chain([value]));
        let terms = self.terms_added(&place, value, &changed).map(<[_]>::to_vec);
        self.settle_positions(&mut place, &changed, block);
        // Each piece is then only added to, as a tally or a score is.
        if let Some(mut steps) = terms {
            for term in steps.iter_mut().flat_map(|step| &mut step.operands) {
                *term = self.aside(term.take(), "term", block);
            }
            let sum = |sum: Expression, it: &Step| {
                sum.then(it.operation.clone(), it.operands.clone(), it.span)
            };
            return self.store(
                place,
                &|place| checked(steps.iter().fold(place.read(), sum)),
                block,
            );
        }
        let value = self.aside(checked(value.clone()), "value", block);
        self.store(place, &|_| value.clone(), block);
    }

    /// If a `value` is what a `place` holds, give or take some terms: the steps that add those.
    fn terms_added<'e>(
        &self,
        place: &Place,
        value: &'e Expression,
        changed: &FixedBitSet,
    ) -> Option<&'e [Step]> {
        let adds = |it: &&Step| ["+", "-"].contains(&it.operation.name()) && !it.is_negation();
        let (reading, terms) = value
            .steps
            .split_at(value.steps.len() - value.steps.iter().rev().take_while(adds).count());
        let read = Expression { atom: value.atom.clone(), steps: reading.to_vec(), ..*value };
        let mut is_steady = !read.rolls() && !read.calls();
        read.visit_reads(&mut |variable| is_steady &= !changed.contains(variable.0));
        let text = |position: &Expression| &self.tree.source[position.span.range()];
        let read = Place::of(read)
            .filter(|it| (it.variable, it.fields()) == (place.variable, place.fields()))?;
        (is_steady && read.positions().map(text).eq(place.positions().map(text))).then_some(terms)
    }

    /// Makes each position of a `place` a number, or a variable that holds one and won't be `changed`.
    fn settle_positions(&mut self, place: &mut Place, changed: &FixedBitSet, block: &mut Block) {
        for position in place.positions_mut().filter(|it| it.literal().is_none()) {
            let is_settled =
                |it: Variable| self.structure(it).sort().is_one() && !changed.contains(it.0);
            if !position.variable().is_some_and(is_settled) {
                let checked = Expression::new(
                    Atom::Checked(Role::Position, position.take().into()),
                    position.span,
                );
                *position = self.aside(checked, "position", block);
            }
        }
    }

    /// Has a `value` worked out now, and gives what reads it later.
    fn aside(&mut self, value: Expression, purpose: &str, block: &mut Block) -> Expression {
        let variable = self.unnamed(value.span, purpose);
        self.assign((variable, &[]), &value, block);
        Expression::new(Atom::Variable(variable), value.span)
    }

    fn store(&mut self, mut place: Place, filling: Filling, block: &mut Block) {
        let (keys, reached) = route(self.structure(place.variable), &mut place.path);
        let node = (place.variable, &keys[..]);
        match (reached, &place.path[keys.len()..]) {
            (_, []) => self.assign(node, &filling(&place), block),
            (Pieces::List(members), [Access::Position(position), ..]) => {
                let (count, span) = (members.len() as i64, position.span);
                let arms = (1..=count).map(|number| {
                    let (number, mut place, mut arm) =
                        (Expression::number(number, span), place.clone(), Block::new());
                    place.path[keys.len()] = Access::Position(number.clone());
                    self.store(place, filling, &mut arm);
                    (self.whole(position).then(Operation::of("="), vec![number], span), arm)
                });
                let arms = arms.collect();
                block.push(Statement::If {
                    arms,
                    otherwise: self.not_there(position, count, place.span),
                });
            }
            (_, rest) => {
                self.keep_whole(node);
                let (mut rest, value) =
                    (Place { path: rest.to_vec(), ..place }, self.whole(&filling(&place)));
                rest.positions_mut().for_each(|position| *position = self.whole(position));
                if let Some(Pieces::Whole((whole, _))) =
                    self.read(place.variable, place.span).into_part(&keys)
                {
                    block.extend(
                        whole
                            .variable()
                            .map(|variable| Statement::Put(Place { variable, ..rest }, value)),
                    );
                }
            }
        }
    }

    /// Fails as the machine does for a `position` that is none of so `many`.
    fn not_there(&mut self, position: &Expression, many: i64, span: Span) -> Block {
        let [zero, many] = [0, many].map(|number| Expression::number(number, span));
        let zeros = Atom::List(
            Operation::Sequence([Part::Item, Part::Times].into()),
            vec![zero.clone(), many],
        );
        let (variable, path) =
            (self.unnamed(span, "members"), vec![Access::Position(self.whole(position))]);
        vec![
            Statement::Assign(variable, Expression::new(zeros, span)),
            Statement::Put(Place { variable, path, span }, zero),
        ]
    }

    /// A step that draws from a copy of a `deck`, and puts the rest back.
    pub(super) fn draw(
        &mut self,
        count: Option<&Expression>,
        deck: &Place,
        span: Span,
    ) -> StepCall {
        let (mut place, mut body) = (deck.clone(), Block::new());
        let mut aside = |value: Expression, purpose| {
            let (variable, span) = (self.unnamed(value.span, purpose), value.span);
            body.push(Statement::Assign(variable, value));
            Expression::new(Atom::Variable(variable), span)
        };
        let count = count.map(|count| aside(count.clone(), "count").into());
        place
            .positions_mut()
            .filter(|it| it.literal().is_none())
            .for_each(|it| *it = aside(it.take(), "place"));
        let copy = aside(place.read(), "deck");
        let deck = Place::of(copy.clone()).expect("it is a variable").into();
        let cards = aside(Expression::new(Atom::Draw { count, deck }, span), "cards");
        body.extend([Statement::Put(place, copy), Statement::Result(cards)]);
        StepCall { arguments: Vec::new(), own: Vec::new(), body }
    }
}

/// Follows a `path` as far as it is sure which piece it leads to, and gives the way and that piece.
fn route(mut structure: &Structure, path: &mut [Access]) -> (Vec<Key>, Structure) {
    let mut keys = Vec::new();
    loop {
        let rest = &mut path[keys.len()..];
        let field =
            |it: &Access| if let Access::Field(it) = it { Some(Key::Field(*it)) } else { None };
        let fields = Vec::from_iter(rest.iter().map_while(field));
        let key = match (structure, rest.get(fields.len())) {
            _ if structure.is_record() => fields.first().copied(),
            (Pieces::List(members), Some(Access::Position(position))) => {
                let index =
                    position.literal().and_then(|it| usize::try_from(it).ok()?.checked_sub(1));
                // `I@PARTY.hp` is the `hp` of that member, unless that may be a sequence.
                let is_one = |it| {
                    fields.iter().fold(it, |it: &Structure, key| it.part(*key)).sort().is_one()
                };
                members
                    .iter()
                    .all(is_one)
                    .then(|| rest[..=fields.len()].rotate_right(1))
                    .and(index.filter(|it| *it < members.len()).map(Key::Member))
            }
            _ => None,
        };
        let Some(key) = key else { return (keys, structure.clone()) };
        structure = structure.part(key);
        keys.push(key);
    }
}
