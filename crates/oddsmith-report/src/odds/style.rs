//! How a user may ask to be shown the outputs.

use oddsmith_dice::Event;

/// What to show of each output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    /// The chance of each value.
    #[default]
    Normal,
    /// The chance of each value or more.
    AtLeast,
    /// The chance of each value or less.
    AtMost,
    /// The mean, the standard deviation, the extremes and three percentiles.
    Summary,
    /// The means, laid out by the variables of the sweeps and loops.
    Mean,
}

impl View {
    /// What it gives the chance of, at each value.
    pub(super) fn event(self) -> Option<Event> {
        match self {
            Self::Normal => Some(Event::Exactly),
            Self::AtLeast => Some(Event::AtLeast),
            Self::AtMost => Some(Event::AtMost),
            Self::Summary | Self::Mean => None,
        }
    }
}

/// A view, and what makes it fit for print.
#[derive(Clone, Debug, Default)]
pub struct Style {
    /// What to show. JSON holds every view, whatever this says.
    pub view: View,
    /// Whether to make one table with a row for each output, as a summary always is.
    pub transpose: bool,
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
    pub(super) const PLAIN: &Self = &Self {
        view: View::Normal,
        transpose: false,
        title: None,
        x_label: None,
        digits: None,
        range: None,
    };

    pub(super) fn x_label_or<'a>(&'a self, usual: &'a str) -> &'a str {
        self.x_label.as_deref().unwrap_or(usual)
    }
}
