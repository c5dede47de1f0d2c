//! A comparison for the terminal, and as Markdown.

use super::ComparisonReport;
use super::metric::{change_text, signed};
use super::report::{RankingReport, Reading, SideReport};
use crate::base::units;
use crate::render::markdown;
use crate::render::terminal::{plain, write_table};
use crate::report::table::{Table, Unit, row};
use std::fmt;

const RANKED_ROWS: usize = 10;

impl ComparisonReport {
    /// The settings, the figures, then each ranking.
    pub fn tables(&self) -> Vec<Table> {
        let rankings = self.rankings.iter().map(RankingReport::table);
        let all = [self.setting_table(), self.figure_table()].into_iter().chain(rankings);
        all.filter(|table| !table.rows.is_empty()).collect()
    }

    fn setting_table(&self) -> Table {
        let columns = ["Setting", "Baseline", "Current"].map(|heading| (heading, Unit::Text));
        let shown = |value: &Option<String>| match value.as_deref() {
            None => "not set".to_owned(),
            Some("") => "set".to_owned(),
            Some(value) => value.to_owned(),
        };
        let rows = self.settings.iter();
        let rows = rows.map(|it| row![&it.name, shown(&it.baseline), shown(&it.current)]);
        Table::new("settings", "Settings that differ", &columns, rows)
    }

    fn figure_table(&self) -> Table {
        // Each row has its own unit, so its values are text that is aligned like numbers.
        let columns = [
            ("Figure", Unit::Text),
            ("Baseline", Unit::Count),
            ("Current", Unit::Count),
            ("Change", Unit::Count),
            ("Reading", Unit::Text),
            ("Samples", Unit::Text),
        ];
        let rows = self.figures.iter().map(|metric| {
            let (values, unit) = (&metric.values, metric.unit);
            row![
                metric.title,
                values.baseline.map(|value| unit.format(value)),
                values.current.map(|value| unit.format(value)),
                values.change.map(change_text),
                metric.reading.map_or("", Reading::text),
                metric.samples.as_deref().unwrap_or_default(),
            ]
        });
        let mut table = Table::new("figures", "Figures", &columns, rows);
        if self.figures.iter().all(|metric| metric.samples.is_none()) {
            table.columns.pop();
        }
        table
    }

    /// For a pull request or a ticket.
    pub fn to_markdown(&self) -> String {
        let sides = self.sides().map(|(role, side)| format!("- {role}: {}", markdown::text(&side)));
        let mut blocks = vec![format!("**{}**", markdown::text(&self.headline)), sides.join("\n")];
        let warnings = self.warnings.iter().map(|warning| markdown::text(warning));
        blocks.extend(warnings.map(|warning| format!("> **Warning:** {warning}")));
        for table in self.tables() {
            blocks.push(format!("### {}", markdown::text(&table.title)));
            blocks.push(markdown::table(&table, shown_rows(&table)).trim_end().to_owned());
        }
        blocks.extend(self.notes.iter().map(|note| markdown::text(note)));
        blocks.join("\n\n") + "\n"
    }

    fn sides(&self) -> [(&'static str, String); 2] {
        let describe = |side: &SideReport| match side.name.is_empty() {
            true => side.title.clone(),
            false => format!("{} ({})", side.name, side.title),
        };
        [("Baseline", describe(&self.baseline)), ("Current", describe(&self.current))]
    }
}

impl fmt::Display for ComparisonReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (role, side) in self.sides() {
            writeln!(out, "{:9} {}", format!("{role}:"), plain(&side))?;
        }
        writeln!(out, "\n{}", self.headline)?;
        self.warnings.iter().try_for_each(|warning| writeln!(out, "Warning: {warning}"))?;
        for table in self.tables() {
            writeln!(out)?;
            write_table(out, &table, shown_rows(&table))?;
        }
        if !self.notes.is_empty() {
            writeln!(out)?;
        }
        self.notes.iter().try_for_each(|note| writeln!(out, "Note: {}", plain(note)))
    }
}

fn shown_rows(table: &Table) -> usize {
    if table.id == "ranking" { RANKED_ROWS } else { usize::MAX }
}

impl RankingReport {
    fn table(&self) -> Table {
        let unit = self.unit;
        let columns =
            [("Name", Unit::Text), ("Baseline", unit), ("Current", unit), ("Change", unit)];
        let shown = |value: Option<f64>| value.map_or("unknown".to_owned(), |it| unit.format(it));
        let rows = self.changes.iter().map(|change| {
            let values = &change.values;
            let difference = values.difference.map(|difference| signed(unit, difference));
            row![&change.name, shown(values.baseline), shown(values.current), difference]
        });
        let mut title = format!("{}, by change in {}", self.title, self.measure);
        if self.unlisted > 0 {
            let listed = self.changes.len() as u64;
            let all = units::count(self.unlisted.saturating_add(listed));
            title += &format!(" (the top {listed} of {all})");
        }
        Table::new("ranking", title, &columns, rows)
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
