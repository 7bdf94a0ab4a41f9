//! `/` where a fraction was meant.

use super::Finding;
use super::site::{Side, Site};
use crate::diagnostic::Misreading;
use crate::syntax::Atom;

/// `500d(1/381)`
pub(super) fn rounds_to_zero(site: &Site) -> Finding {
    let (above, below) =
        (site.left().literal()?, site.right().filter(|_| site.is("/"))?.literal()?);
    (above != 0 && above.checked_div(below) == Some(0)).then(|| {
        let misreading = Misreading::new(format!("`/` rounds, so `{above}/{below}` is 0"));
        let misreading = match above > 0 && below > 0 {
            true => misreading.offer("for 1 with that chance", format!("(chance {above}/{below})")),
            false => misreading,
        };
        misreading.offer("for the fraction", format!("exact({above}/{below})"))
    })
}

/// `X / 2.0` and `100% / 3`, though both sides are whole
pub(super) fn rounds_a_decimal(site: &Site) -> Finding {
    let is_decimal = |[it, _]: &[Side; 2]| matches!(it.atom(), Some(Atom::Fraction(_)));
    let [decimal, _] = site.either_way().find(is_decimal).filter(|_| site.is("/"))?;
    let (decimal, all) = (site.quote(decimal.span), site.quote(site.step.span));
    let misreading = Misreading::new(format!("`/` rounds, even beside `{decimal}`"))
        .offer("for the true quotient", format!("exact({all})"));
    Some(misreading.advise(format!("to round it, write `floor({all})` or `round({all})`")))
}
