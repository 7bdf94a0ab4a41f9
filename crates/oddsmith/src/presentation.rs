//! The options that say what `odds` shows of an answer.

use clap::{Args, ValueEnum};
use oddsmith_report::{Style, View};

use crate::quantity;

/// A view, and what makes it fit for print.
#[derive(Args, Debug)]
pub struct Presentation {
    /// What to show of each output
    #[arg(long, value_name = "VIEW", default_value = "normal", ignore_case = true)]
    view: ViewName,

    /// Make one table, with a row for each output and a column for each value
    #[arg(long)]
    transpose: bool,

    /// Put this heading over the tables or the picture
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,

    /// Say what the values are, such as damage; in the mean view, what runs across
    #[arg(long, value_name = "TEXT")]
    x_label: Option<String>,

    /// Round percentages and means to N decimal places, from 0 to 10
    #[arg(long, value_name = "N")]
    #[arg(value_parser = quantity::count(0..=Style::MOST_DIGITS), allow_negative_numbers = true)]
    digits: Option<u64>,

    /// Fold the values outside this range into "A or less" and "B or more"
    #[arg(long, value_name = "A..B", value_parser = quantity::range, allow_hyphen_values = true)]
    range: Option<[i64; 2]>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum ViewName {
    /// The chance of each value
    Normal,
    /// The chance of each value or more
    AtLeast,
    /// The chance of each value or less
    AtMost,
    /// The mean, the spread and three percentiles
    Summary,
    /// The mean or the chance, by the variables of the loops and of --set
    Mean,
}

impl Presentation {
    /// What they ask for.
    pub fn style(&self) -> Style {
        Style {
            view: match self.view {
                ViewName::Normal => View::Normal,
                ViewName::AtLeast => View::AtLeast,
                ViewName::AtMost => View::AtMost,
                ViewName::Summary => View::Summary,
                ViewName::Mean => View::Mean,
            },
            transpose: self.transpose,
            title: self.title.clone(),
            x_label: self.x_label.clone(),
            digits: self.digits.map(|it| it as usize),
            range: self.range,
        }
    }
}
