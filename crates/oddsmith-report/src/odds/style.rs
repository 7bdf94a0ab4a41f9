//! What a user may ask of any view, to make it fit for print.

/// A title, a name for the values, and how much of them to show.
#[derive(Clone, Debug, Default)]
pub struct Style {
    /// A heading over the whole result.
    pub title: Option<String>,
    /// What the values are, or in the mean view the variable that runs across.
    pub x_label: Option<String>,
    /// The decimal places of percentages and means.
    pub digits: Option<usize>,
    /// The lowest and the highest value to list. Those beyond are folded into them.
    pub range: Option<[i64; 2]>,
}

impl Style {
    /// Chances are worked out to within 1e-12, which is this many places of a percentage.
    pub const MOST_DIGITS: u64 = 10;
    pub(super) const PLAIN: &Self = &Self { title: None, x_label: None, digits: None, range: None };

    pub(super) fn x_label_or<'a>(&'a self, usual: &'a str) -> &'a str {
        self.x_label.as_deref().unwrap_or(usual)
    }
}
