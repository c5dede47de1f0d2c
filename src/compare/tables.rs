//! A comparison for the terminal, and as Markdown.

use super::ComparisonReport;
use super::metric::{change_text, signed};
use super::report::{FigureReport, RankingReport, Reading};
use crate::base::order::Order;
use crate::base::text::capitalized;
use crate::base::units;
use crate::render::screen::{Screen, Size, Span, Tone};
use crate::render::terminal::{plain, write_table};
use crate::render::{csv, markdown};
use crate::report::table::{Cell, Table, TableId, Unit, col, row};
use std::fmt;

const RANKED_ROWS: usize = 10;

impl ComparisonReport {
    /// The figures, the settings, then each ranking; each with how many rows a summary shows.
    fn tables(&self) -> impl Iterator<Item = (Table, usize)> {
        let rankings = self.rankings.iter().map(|ranking| (ranking.table(), RANKED_ROWS));
        let whole = [self.figure_table(), self.setting_table()].map(|table| (table, usize::MAX));
        whole.into_iter().chain(rankings).filter(|(table, _)| !table.rows.is_empty())
    }

    pub fn curve_table(&self, is_mmu: bool) -> Table {
        let curves = [&self.baseline, &self.current]
            .map(|it| if is_mmu { &it.mmu_curve } else { &it.percentile_curve });
        let (across, unit) = if is_mmu {
            (col("Window", Unit::Millis), Unit::Share)
        } else {
            (col("Percentile", Unit::Ordinal), Unit::Millis)
        };
        let mut places: Vec<_> = curves.into_iter().flatten().map(|point| point.0).collect();
        places.order_by(f64::total_cmp);
        places.dedup();
        let rows = places.into_iter().map(|at| {
            row![at].and(curves.map(|curve| Some(curve.iter().find(|it| it.0 == at)?.1)))
        });
        Table::new(
            TableId::Other,
            "Curves",
            &[across, col("Baseline", unit), col("Current", unit)],
            rows,
        )
    }

    pub fn setting_table(&self) -> Table {
        let columns = ["Setting", "Baseline", "Current"].map(|heading| col(heading, Unit::Text));
        let shown = |value: &Option<String>| match value.as_deref() {
            None => "not set".to_owned(),
            Some("") => "set".to_owned(),
            Some(value) => value.to_owned(),
        };
        let rows = self.settings.iter();
        let rows = rows.map(|it| row![&it.name, shown(&it.baseline), shown(&it.current)]);
        Table::new(TableId::Other, "Settings that differ", &columns, rows)
    }

    pub fn figure_table(&self) -> Table {
        // Each row has its own unit.
        let columns = [
            col("Figure", Unit::Text),
            col("Baseline", Unit::Count),
            col("Current", Unit::Count),
            col("Change", Unit::Count),
            col("Reading", Unit::Text).hint("What one run against one run can show"),
            col("Samples", Unit::Text),
            col("Unit", Unit::Text).data(),
        ];
        let has_samples = self.figures.iter().any(|it| it.samples.is_some());
        let rows = self.figures.iter().map(|metric| {
            let (values, unit) = (&metric.values, metric.unit);
            row![
                metric.title,
                values.baseline.map(|value| Cell::Worded(value, unit.format(value))),
                values.current.map(|value| Cell::Worded(value, unit.format(value))),
                values.change.map(|change| Cell::Worded(change, change_text(change))),
                metric.reading.map_or("", Reading::text),
                metric.samples.as_deref().or(has_samples.then_some("")),
                csv::unit_name(unit).unwrap_or("count"),
            ]
        });
        Table::new(TableId::Other, "Figures", &columns, rows)
    }

    /// For a pull request or a ticket.
    pub fn to_markdown(&self) -> String {
        let sides = self.sides().map(|(role, side)| format!("- {role}: {}", markdown::text(&side)));
        let mut blocks: Vec<_> = self.opening().map(|line| markdown::text(&line)).collect();
        blocks[0] = format!("**{}**", blocks[0]);
        blocks.push(sides.join("\n"));
        let warnings = self.warnings.iter().map(|warning| markdown::text(warning));
        blocks.extend(warnings.map(|warning| format!("> **Warning:** {warning}")));
        for (table, rows) in self.tables() {
            blocks.push(format!("### {}", markdown::text(&table.title)));
            blocks.push(markdown::table(&table, rows).trim_end().to_owned());
        }
        blocks.extend(self.notes.iter().map(|note| markdown::text(note)));
        blocks.join("\n\n") + "\n"
    }

    /// The reading and the figures that changed beyond doubt, on one screen.
    pub fn glance(&self, size: Size) -> Vec<Span> {
        let mut screen = Screen::new(size);
        for (index, text) in self.opening().enumerate() {
            let (rank, tone) = match index {
                0 => (0, Tone::Strong),
                // The rows below say the same.
                _ if text == self.headline => (7, Tone::Plain),
                _ => (3, Tone::Plain),
            };
            screen.add(rank, screen.wrapped(0, 0, &[(tone, &text)]));
        }
        for warning in &self.warnings {
            let lines =
                screen.wrapped(0, 2, &[(Tone::Warning, "Warning:"), (Tone::Plain, warning)]);
            screen.add_item(Some("warning"), (0, 3), lines);
        }
        screen.gap(5);
        self.add_changed_figures(&mut screen);
        for reading in
            [Reading::MaybeNoise, Reading::TooFewPauses, Reading::NotComparable, Reading::Same]
        {
            let titles: Vec<_> = self
                .figures
                .iter()
                .filter(|it| it.reading == Some(reading))
                .map(|it| it.title)
                .collect();
            if !titles.is_empty() {
                screen.say(
                    6,
                    &[
                        (Tone::Faint, &(capitalized(reading.text()) + ":")),
                        (Tone::Faint, &titles.join(", ")),
                    ],
                );
            }
        }
        screen.gap(5);
        for (role, side) in self.sides() {
            screen.add_item(
                None,
                (4, 7),
                screen.wrapped(0, 2, &[(Tone::Faint, &format!("{role}:")), (Tone::Plain, &side)]),
            );
        }
        screen.finish("--all adds the settings, the phases and the notes.")
    }

    fn add_changed_figures(&self, screen: &mut Screen) {
        let table = self.figure_table();
        let tone = |figure: &FigureReport| match figure.reading? {
            Reading::Lower => Some(Tone::Good),
            Reading::Higher => Some(Tone::Bad),
            _ => None,
        };
        let rows = self.figures.iter().zip(&table.rows).filter_map(|(figure, row)| {
            let [title, before, after] =
                [0, 1, 2].map(|at| row.cells[at].format(table.columns[at].unit));
            let change = figure.values.change.map(change_text).unwrap_or_default();
            Some((tone(figure)?, [title, before, after, change]))
        });
        let mut rows: Vec<_> = rows.collect();
        let width = rows.iter().map(|(_, cells)| cells[0].chars().count()).max().unwrap_or(0);
        // What got worse must not be what falls off the screen.
        rows.order_by_key(|&(tone, _)| tone != Tone::Bad);
        for (tone, [title, before, after, change]) in rows {
            let line = vec![
                (Tone::Plain, format!("  {title:width$} {before:>10} → {after:<10}")),
                (tone, format!("{change:>8}")),
            ];
            screen.add_item(Some("changed figure"), (1, 1), vec![line]);
        }
    }

    fn opening(&self) -> impl Iterator<Item = String> {
        let lists = [("Fixed", &self.fixed_findings), ("New", &self.new_findings)];
        let lists = lists.into_iter().filter(|(_, titles)| !titles.is_empty());
        let lists = lists.map(|(what, titles)| format!("{what}: {}.", titles.join(", ")));
        self.conclusion
            .clone()
            .into_iter()
            .chain(lists)
            .chain([self.headline.clone()])
            .chain(self.loads.clone())
    }

    fn sides(&self) -> [(&'static str, String); 2] {
        [
            ("Baseline", self.baseline.description.clone()),
            ("Current", self.current.description.clone()),
        ]
    }
}

impl fmt::Display for ComparisonReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.opening().try_for_each(|line| writeln!(out, "{}", plain(&line)))?;
        self.warnings
            .iter()
            .try_for_each(|warning| writeln!(out, "Warning: {}", plain(warning)))?;
        writeln!(out)?;
        for (role, side) in self.sides() {
            writeln!(out, "{:9} {}", format!("{role}:"), plain(&side))?;
        }

        for (table, rows) in self.tables() {
            writeln!(out)?;
            write_table(out, &table, rows)?;
        }
        if !self.notes.is_empty() {
            writeln!(out)?;
        }
        self.notes.iter().try_for_each(|note| writeln!(out, "Note: {}", plain(note)))
    }
}

impl RankingReport {
    pub fn table(&self) -> Table {
        let unit = self.unit;
        let columns = [
            col("Name", Unit::Text),
            col("Baseline", unit),
            col("Current", unit),
            col("Change", unit).bar(),
        ];
        let shown = |value: Option<f64>| value.map_or(Cell::from("unknown"), Cell::from);
        let rows = self.changes.iter().map(|change| {
            let values = &change.values;
            let difference = values.difference.map(|it| Cell::Worded(it, signed(unit, it)));
            row![&change.name, shown(values.baseline), shown(values.current), difference]
        });
        let mut title = format!("{}, by change in {}", self.title, self.measure);
        if self.unlisted > 0 {
            let listed = self.changes.len() as u64;
            let all = units::count(self.unlisted.saturating_add(listed));
            title += &format!(" (the top {listed} of {all})");
        }
        Table::new(TableId::Other, title, &columns, rows)
    }
}

impl Reading {
    fn text(self) -> &'static str {
        match self {
            Self::Lower => "lower",
            Self::Higher => "higher",
            Self::Same => "same",
            Self::MaybeNoise => "may be noise",
            Self::TooFewPauses => "too few pauses",
            Self::NotComparable => "not comparable",
        }
    }
}
