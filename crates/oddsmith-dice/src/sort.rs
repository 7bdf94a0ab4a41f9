//! Sorting by a floating-point number.

/// Puts `items` in the order of a `number`, lowest first. Ties stay as they were.
pub fn by_number<T>(items: &mut [T], mut number: impl FnMut(&T) -> f64) {
    items.sort_by_cached_key(|item| {
        // The order of `f64::total_cmp`.
        let bits = number(item).to_bits() as i64;
        bits ^ ((bits >> 63) as u64 >> 1) as i64
    });
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_of_either_sign_are_put_in_order_and_ties_stay() {
        let mut items = [(0.5, 'a'), (-2.0, 'b'), (f64::INFINITY, 'c'), (-0.25, 'd'), (0.5, 'e')];
        super::by_number(&mut items, |item| item.0);
        assert_eq!(items.map(|item| item.1), ['b', 'd', 'a', 'e', 'c']);
    }
}
