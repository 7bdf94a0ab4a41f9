//! Tables that know nothing of dice.

use oddsmith_report::{Cell, Format, Look, Table};

fn table() -> Table {
    let mut table = Table::new("Guesses", ["strategy", "mean"]);
    table.note("over 1 to 20");
    table.push_with_bar(["骰子".into(), Cell::Decimal(5.0, 1)], 5.0);
    table.push_with_bar(["bisect".into(), Cell::Decimal(3.75, 2)], 3.75);
    table
}

#[test]
fn text_aligns_wide_characters_and_drops_bars_that_have_no_room() {
    assert_eq!(
        table().render(Look { width: Some(18), ..Look::default() }),
        "Guesses\nover 1 to 20\nstrategy  mean\n骰子       5.0\nbisect    3.75\n"
    );
}

#[test]
fn markdown_sets_words_left_and_figures_right() {
    assert_eq!(
        table().render(Format::Markdown.into()),
        "### Guesses\n\nover 1 to 20\n\n| strategy | mean |  |\n| :-- | --: | :-- |\n\
         | 骰子 | 5.0 | ████████████████████ |\n| bisect | 3.75 | ███████████████ |\n"
    );
}
