//! What a chart's lines claim, and PNG.

use std::fs;

use resvg::tiny_skia::Pixmap;

use crate::run::{odds, run};

const COLOURS: [&str; 3] = ["#0072b2", "#d55e00", "#009e73"];

/// The number of points and the width of each line in a colour, but for the legend's.
fn lines(program: &str, options: &str, colour: usize) -> Vec<(usize, f64)> {
    let svg = odds(program, &format!("--format svg {options}")).out;
    let picture = roxmltree::Document::parse(&svg).unwrap();
    let lines =
        picture.descendants().filter(|node| node.attribute("stroke") == Some(COLOURS[colour]));
    let line = |node: roxmltree::Node| {
        let [points, width] = ["points", "stroke-width"].map(|name| node.attribute(name).unwrap());
        (points.split(' ').count(), width.parse().unwrap())
    };
    lines.skip(1).map(line).collect()
}

#[test]
fn no_line_crosses_a_value_that_cannot_occur() {
    let program = "(d20>=11)*(2d6+8); d20";
    assert_eq!(lines(program, "", 0), [(1, 2.0), (11, 2.0)]);
    assert_eq!(lines(program, "", 1), [(20, 2.0)]);
    assert_eq!(lines(program, "--view at-least", 0), [(21, 2.0)]);
    assert_eq!(lines("d{1..900, 3000..3900}; 2d2000", "", 0).len(), 2);
}

#[test]
fn a_line_is_wider_than_those_that_lie_on_it() {
    let width = |program, colour| lines(program, "", colour)[0].1;
    let [under, middle, over] = [0, 1, 2].map(|colour| width("2d6; d6 + d6; 14 - 2d6", colour));
    assert!(under > middle + 2.0 && middle > over + 2.0);
    assert!(width("d20; d20 + 5", 0) > 4.0 && width("100d6; 700 - 100d6", 0) > 4.0);
    assert_eq!([width("2d6; d12", 0), width("100d6; 100d6 + 30", 0)], [2.0; 2]);
}

#[test]
fn a_transposed_chart_of_few_values_has_a_line_for_each() {
    let pools = "loop N over {1..8} { output Nd3kh1 }";
    assert_eq!([0, 1, 2].map(|value| lines(pools, "--transpose", value)[0].0), [8; 3]);
    odds(pools, "--transpose --format svg").assert_draws(&["N", "8"]);
    odds("d2; d3", "--transpose --format svg").assert_draws(&["d2", "d3"]);
    assert_eq!(lines(r#"d{"a", "b"}; d{"a", "b":2}"#, "--transpose", 1)[0].0, 2);
    assert_eq!(lines("d20; d12", "--transpose", 0), []);
}

#[test]
fn a_png_is_the_svg_at_twice_the_size_with_its_text() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("chart.png");
    for command in [
        "odds 2d6",
        "odds dN --set N=4..8 --view mean",
        "roll d6 --seed 1",
        "yahtzee --convergence --seed 1",
        "guess --analyze",
    ] {
        let written = run(&format!("{command} --output {}", path.display()), "");
        assert_eq!((written.code, written.err.as_str()), (0, ""));
        let png = Pixmap::decode_png(&fs::read(&path).unwrap()).unwrap();
        let svg = run(&format!("{command} --format svg"), "").out;
        assert!(svg.contains(&format!("viewBox=\"0 0 {} {}\"", png.width() / 2, png.height() / 2)));
        // Only the first line of text lies here.
        let corner = (40..200).flat_map(|x| (30..90).map(move |y| (x, y)));
        assert!(
            corner.filter(|(x, y)| png.pixel(*x, *y).unwrap().red() < 100).count() > 100,
            "{command}"
        );
    }
}

#[test]
fn a_png_says_when_it_lacks_a_character_or_would_be_huge() {
    let folder = tempfile::tempdir().unwrap();
    let output = format!("--output {}", folder.path().join("chart.png").display());
    run(&format!("roll d6 --times 5000 {output}"), "").assert_refused(3, "40,000,000 pixels");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    assert!(odds("d6", &format!("--title 骰 {output}")).err.contains("such as 骰"));
    assert_eq!(odds("d6", &format!("--title Кубик≥é {output}")).err, "");
}

#[cfg(unix)]
#[test]
fn the_readme_shows_what_its_command_draws() {
    let readme = fs::read_to_string("../../README.md").unwrap();
    let (_, rest) = readme.split_once("```sh\noddsmith ").unwrap();
    let (arguments, _) = rest.split_once("--output builds.png").unwrap();
    let script = format!("\"$0\" {arguments} --format png");
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_oddsmith")]).current_dir("../..");
    let drawn = Pixmap::decode_png(&shell.output().unwrap().stdout).unwrap();
    let shown = Pixmap::load_png("../../docs/builds.png").unwrap();
    // Processors may shade an edge a little differently.
    let is_alike = |(drawn, shown): (&u8, &u8)| drawn.abs_diff(*shown) < 16;
    assert!(
        drawn.height() == shown.height() && drawn.data().iter().zip(shown.data()).all(is_alike)
    );
}
