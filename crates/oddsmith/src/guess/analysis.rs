//! `oddsmith guess --analyze`: the strategies side by side, in each format.

use oddsmith_games::guess::{Analysis, AnalysisError, Bounds, Strategy};
use oddsmith_report::{Cell, Chart, Format, Look, Series, Table, Unit, stack_svgs, to_json};
use serde_json::json;

use crate::failure::Failure;
use crate::options::Limits;
use crate::output::{Finished, Output};
use crate::watch::Watch;

/// People see the longest games as one row, once they are this rare in all.
const TAIL: f64 = 0.001;
const MEANS_TITLE: &str = "Mean guesses by secret";

struct Comparison {
    bounds: Bounds,
    analyses: Vec<(&'static str, Analysis)>,
}

pub(super) fn run(
    bounds: Bounds,
    strategies: &[Strategy],
    limits: Limits,
    output: &Output,
) -> Result<(), Failure> {
    output.check()?;
    let watch = Watch::start(limits);
    let analyse = |strategy: &Strategy| match Analysis::of(*strategy, bounds, &watch) {
        Ok(analysis) => Ok((strategy.name(), analysis)),
        Err(AnalysisError::Stopped(stop)) => Err(stop.into()),
        Err(error) => Err(Failure::Limit(format!("{error}; bring --min and --max closer"))),
    };
    let analyses = strategies.iter().map(analyse).collect::<Result<_, _>>()?;
    drop(watch);
    output.write(&Comparison { bounds, analyses }.render(output.look()))
}

impl Comparison {
    fn render(&self, look: Look) -> Finished {
        Finished::Text(match look.format {
            Format::Json => self.json(),
            Format::Csv => return Finished::Table(self.sheet()),
            Format::Svg => {
                stack_svgs(&[self.lengths_chart().to_svg(), self.means_chart().to_svg()])
            }
            Format::Text | Format::Markdown => {
                let mut parts = vec![self.summary().render(look), self.means().render(look)];
                parts.extend(self.analyses.iter().map(|(name, a)| lengths(name, a).render(look)));
                parts.join("\n")
            }
        })
    }

    fn title(&self) -> String {
        format!("Guesses to find a number from {}", self.bounds)
    }

    fn summary(&self) -> Table {
        let mut table = Table::new(self.title(), ["strategy", "mean", "worst case"]);
        for (name, analysis) in &self.analyses {
            let cells =
                [(*name).into(), Cell::Decimal(analysis.mean(), 6), Cell::Figure(worst(analysis))];
            table.push_with_bar(cells, analysis.mean());
        }
        table
    }

    fn means(&self) -> Table {
        let names = self.analyses.iter().map(|(name, _)| *name);
        let mut table = Table::new(MEANS_TITLE, ["secret"].into_iter().chain(names));
        for (index, secret) in (self.bounds.min()..=self.bounds.max()).enumerate() {
            let means: Vec<_> = self.analyses.iter().map(|(_, a)| a.by_secret[index]).collect();
            let cells = means.iter().map(|mean| Cell::Decimal(*mean, 4));
            table.push_with_bar([Cell::Integer(secret)].into_iter().chain(cells), means[0]);
        }
        if let [(first, _), _, ..] = self.analyses[..] {
            table.note(format!("The bars are those of {first}."));
        }
        table
    }

    fn means_chart(&self) -> Chart {
        Chart {
            title: MEANS_TITLE.to_owned(),
            x_label: "secret".to_owned(),
            y_label: "mean guesses".to_owned(),
            series: self.series(|analysis| self.by_secret(analysis).collect()),
            ..Chart::default()
        }
    }

    fn lengths_chart(&self) -> Chart {
        let note = |(name, analysis): &(_, Analysis)| {
            format!("{name}: mean {:.6}, worst case {}", analysis.mean(), worst(analysis))
        };
        let mut notes: Vec<_> = self.analyses.iter().map(note).collect();
        if self.analyses.iter().any(|(_, analysis)| tail(analysis).is_some()) {
            notes
                .push(format!("The longest games, under {}% in all, are not drawn.", 100.0 * TAIL));
        }
        Chart {
            title: self.title(),
            notes,
            x_label: "guesses".to_owned(),
            y_label: "chance".to_owned(),
            unit: Unit::Probability,
            series: self.series(|analysis| head(analysis).collect()),
        }
    }

    fn series(&self, points: impl Fn(&Analysis) -> Vec<(i64, f64)>) -> Vec<Series> {
        let series = |(name, analysis): &(&str, _)| Series {
            label: (*name).to_owned(),
            points: points(analysis),
        };
        self.analyses.iter().map(series).collect()
    }

    fn by_secret(&self, analysis: &Analysis) -> impl Iterator<Item = (i64, f64)> {
        (self.bounds.min()..=self.bounds.max()).zip(analysis.by_secret.iter().copied())
    }

    /// Every figure, one to a row.
    fn sheet(&self) -> Table {
        let mut table = Table::new("", ["strategy", "measure", "secret", "guesses", "value"]);
        for (name, analysis) in &self.analyses {
            let mut row = |measure: &str, secret: Option<i64>, guesses: Option<i64>, value| {
                let [secret, guesses] =
                    [secret, guesses].map(|n| n.map_or(Cell::Empty, Cell::Integer));
                table.push([(*name).into(), measure.into(), secret, guesses, value]);
            };
            row("mean", None, None, Cell::Decimal(analysis.mean(), 6));
            row("worst", None, None, analysis.worst.map_or(Cell::Empty, Cell::count));
            for (secret, mean) in self.by_secret(analysis) {
                row("mean_by_secret", Some(secret), None, Cell::Decimal(mean, 6));
            }
            for (guesses, chance) in by_length(analysis) {
                row("probability", None, Some(guesses), Cell::Percent(chance, 2));
            }
        }
        table
    }

    fn json(&self) -> String {
        let strategy = |(name, analysis): &(&str, Analysis)| {
            let entry = |(guesses, chance)| json!({ "guesses": guesses, "probability": chance });
            json!({
                "name": name,
                "mean": analysis.mean(),
                "worst": analysis.worst,
                "by_secret": analysis.by_secret,
                "distribution": by_length(analysis).map(entry).collect::<Vec<_>>(),
            })
        };
        let strategies: Vec<_> = self.analyses.iter().map(strategy).collect();
        to_json(
            &json!({ "min": self.bounds.min(), "max": self.bounds.max(), "strategies": strategies }),
        )
    }
}

fn lengths(name: &str, analysis: &Analysis) -> Table {
    let mut table =
        Table::new(format!("Guesses that {name} needs"), ["guesses", "chance", "at most"]);
    for (guesses, chance) in head(analysis) {
        let within = Cell::Percent(analysis.chance_within(guesses as u64), 2);
        table.push_with_bar([Cell::Integer(guesses), Cell::Percent(chance, 2), within], chance);
    }
    if let Some((guesses, chance)) = tail(analysis) {
        table.push([Cell::Figure(format!("{guesses}+")), Cell::Percent(chance, 2)]);
    }
    table
}

fn worst(analysis: &Analysis) -> String {
    analysis.worst.map_or("unbounded".to_owned(), |guesses| guesses.to_string())
}

fn by_length(analysis: &Analysis) -> impl Iterator<Item = (i64, f64)> {
    (1..).zip(analysis.distribution.iter().copied())
}

/// The lengths of game that come before the [`tail`].
fn head(analysis: &Analysis) -> impl Iterator<Item = (i64, f64)> {
    let end = tail(analysis).map_or(i64::MAX, |(guesses, _)| guesses);
    by_length(analysis).take_while(move |(guesses, _)| *guesses < end)
}

/// The length from which games are too rare to show one by one, and their chance.
fn tail(analysis: &Analysis) -> Option<(i64, f64)> {
    let at_least = |guesses: i64| (guesses, 1.0 - analysis.chance_within(guesses as u64 - 1));
    by_length(analysis).map(|(guesses, _)| at_least(guesses)).find(|(_, chance)| *chance < TAIL)
}
