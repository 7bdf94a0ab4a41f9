//! Tables and charts that know nothing of dice.

use oddsmith_report::{Cell, Chart, Format, Look, Series, Table, Unit};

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

#[test]
fn a_chart_that_cannot_be_drawn_is_a_table_with_gaps() {
    let series = |label: &str, points: &[_]| Series { label: label.into(), points: points.into() };
    let chart = Chart {
        x_label: "guesses".into(),
        unit: Unit::Probability,
        series: vec![series("a", &[(1, 0.5), (2, 0.5)]), series("b", &[(2, 1.0)])],
        ..Chart::default()
    };
    assert_eq!(chart.render(Format::Csv.into()), "guesses,a,b\n1,0.5,\n2,0.5,1.0\n");
}
