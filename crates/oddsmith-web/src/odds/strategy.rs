//! As much of a program's strategy cards as a page can show without a pause.

use oddsmith_dice::Budget;
use oddsmith_dice::choice::Choice;
use oddsmith_report::{ByError, Cards, Medium, simplified};
use serde::Serialize;
use tsify::Tsify;

use crate::field::given;
use crate::grid::Grid;
use crate::picture::Picture;

/// In the usual room: the most situations that a card is made from, and the most sheets.
const MOST_SITUATIONS: u64 = 200_000;
const MOST_SHEETS: usize = 50;

#[derive(Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub(super) struct Strategy {
    sheets: Vec<Sheet>,
    /// Whether more room would show more.
    has_more: bool,
    /// Why there are none.
    refusal: Option<String>,
}

/// A grid has both.
#[derive(Serialize, Tsify)]
struct Sheet {
    picture: Option<Picture>,
    tables: Vec<Grid>,
}

/// Cards, which take a while to make, and what they were made for.
pub(super) struct Made {
    by: String,
    room: usize,
    cards: Result<Cards, ByError>,
}

impl Made {
    /// Those of some `choices`, unless they are the `last` ones.
    pub(super) fn new(
        last: Option<Self>,
        (choices, by): (&[Choice], &str),
        room: usize,
        budget: &dyn Budget,
    ) -> Self {
        last.filter(|it| it.by == by && it.room == room).unwrap_or_else(|| {
            let most = Cards::MOST_SITUATIONS.min(MOST_SITUATIONS * room as u64);
            let cards = going_by(choices, by, budget)
                .and_then(|choices| Ok(Cards::new(&choices, most, budget)?));
            Self { by: by.to_owned(), room, cards }
        })
    }

    /// With pictures for a place of this `width`.
    pub(super) fn strategy(&self, width: u32) -> Strategy {
        let mut all = match &self.cards {
            Ok(cards) => cards.sheets(self.room),
            Err(why) => return Strategy { refusal: Some(why.to_string()), ..Strategy::default() },
        };
        let mut strategy = Strategy::default();
        for sheet in all.by_ref().take(MOST_SHEETS * self.room) {
            let picture = sheet.drawing(Medium::screen(width)).map(Picture::from);
            let tables = sheet.tables.iter().map(Grid::whole).collect();
            strategy.sheets.push(Sheet { picture, tables });
            strategy.has_more |= sheet.has_more;
        }
        strategy.has_more |= all.next().is_some();
        strategy
    }
}

/// The `choices` by just the variables that a field names, if it names any.
pub(super) fn going_by(
    choices: &[Choice],
    by: &str,
    budget: &dyn Budget,
) -> Result<Vec<Choice>, ByError> {
    let names = Vec::from_iter(by.split([',', ' ']).filter_map(given).map(str::to_owned));
    match names.is_empty() || choices.is_empty() {
        true => Ok(choices.to_vec()),
        false => simplified(choices, &names, budget),
    }
}
