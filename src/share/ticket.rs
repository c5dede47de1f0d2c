//! A run as Markdown for a ticket: the verdict, the figures and the link.

use super::link::Link;
use super::write_up::Annotation;
use super::{Request, privacy};
use crate::base::units;
use crate::dataset::Dataset;
use crate::render::{markdown, terminal};
use crate::report::RunReport;
use crate::report::findings::{Finding, FindingSection};
use crate::report::moment::ClockFace;
use crate::report::table::{Cell, Table, TableId};

const ROWS_PER_TABLE: usize = 5;
/// Too long for a ticket.
const OMITTED_TABLES: [TableId; 3] =
    [TableId::PauseCauses, TableId::LongestPauses, TableId::ConcurrentPhases];

pub(crate) fn ticket(data: &Dataset, request: &Request, link: &Link) -> String {
    let report = request.allowed(data).run_report(request.run, &request.options);
    let mut ticket = Ticket { paths: (!request.include_private).then(|| privacy::Paths::of(data)) };
    let face = request.view.face(&data.outlines()[request.run].clock);
    let title = ticket.text(&report.title());
    let mut blocks = match &request.view.title {
        Some(own) => vec![format!("### {}", markdown::text(own)), title],
        None => vec![format!("### {title}")],
    };
    blocks.push(ticket.scope(data, request, &report, &face));
    if let Some(fleet) = request.allowed_fleet() {
        blocks.push(format!("**Fleet:** {}", ticket.text(&fleet.headline())));
        blocks.push(ticket.table(fleet.replica_table()));
        let rank = fleet.rows.iter().position(|row| row.run == Some(request.run));
        blocks.extend(
            rank.map(|rank| format!("The rest is about {}.", ticket.text(&fleet.name(rank)))),
        );
    }
    blocks.extend(ticket.requests(&report));
    blocks.extend(ticket.verdict(&report));
    blocks.extend(pinned_notes(request, &face));
    blocks.extend(ticket.advice(&report.findings));
    blocks.extend(ticket.comparison(request));
    let tables = report
        .tables()
        .into_iter()
        .filter(|table| !table.id.is_data_only() && !OMITTED_TABLES.contains(&table.id));
    blocks.extend(tables.map(|table| ticket.table(table.on_clock(&face))));
    blocks.extend(report.notes.iter().map(|note| format!("> {}", ticket.text(&note.text))));
    blocks.push(link.to_markdown());
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

fn pinned_notes(request: &Request, face: &ClockFace) -> Option<String> {
    let item = |note: &&Annotation| {
        let until = (note.to_ms > note.from_ms).then(|| format!(" to {}", face.moment(note.to_ms)));
        format!(
            "\n- {}{}: {}",
            face.moment(note.from_ms),
            until.unwrap_or_default(),
            markdown::text(&note.text)
        )
    };
    let notes = request.view.notes_of(request.run);
    (!notes.is_empty())
        .then(|| format!("**Notes**\n{}", notes.iter().map(item).collect::<String>()))
}

struct Ticket {
    /// Absent when paths may stay.
    paths: Option<privacy::Paths>,
}

impl Ticket {
    fn public(&mut self, text: &str) -> String {
        self.paths.as_mut().and_then(|paths| paths.replace_in(text)).unwrap_or(text.to_owned())
    }

    fn text(&mut self, text: &str) -> String {
        markdown::text(&self.public(text))
    }

    /// What the figures cover.
    fn scope(
        &mut self,
        data: &Dataset,
        request: &Request,
        report: &RunReport,
        face: &ClockFace,
    ) -> String {
        let selection =
            data.run_summary(request.run).map_or(&request.options.selection, |it| &it.selection);
        let time = report
            .time
            .as_ref()
            .filter(|time| time.end_ms > time.start_ms)
            .map(|time| format!("Covers {}.", face.describe(time.start_ms, time.end_ms)));
        let hidden = [&selection.hidden_kinds[..], &selection.hidden_causes].concat().join(", ");
        let (run, runs) = (request.run + 1, data.run_count());
        let warnings = units::counted(data.warnings.len() as u64, "warning");
        let sentences = [
            (runs > 1).then(|| format!("Run {run} of {runs}.")),
            time,
            (!hidden.is_empty()).then(|| format!("Without {hidden}.")),
            (!data.warnings.is_empty()).then(|| format!("Reading the trace gave {warnings}.")),
        ];
        self.text(&sentences.into_iter().flatten().collect::<Vec<_>>().join(" "))
    }

    /// The answer, unless it stands among the findings that fired.
    fn requests(&mut self, report: &RunReport) -> Option<String> {
        let message = &report.requests.as_ref()?.message;
        let is_told = report.findings.fired().any(|it| it.message == *message);
        (!is_told).then(|| format!("**Requests:** {}", self.text(message)))
    }

    fn verdict(&mut self, report: &RunReport) -> Option<String> {
        let section = Some(&report.findings).filter(|section| !section.findings.is_empty())?;
        let item = |finding: &Finding| {
            let severity = finding.severity.map_or("fired", |severity| severity.name());
            let [title, message] = [&finding.title, &finding.message].map(|text| self.text(text));
            format!("\n- **{title}** ({severity}): {message}")
        };
        Some(
            format!(
                "**Verdict: {}**\n{}",
                section.tally(),
                section.fired().map(item).collect::<String>()
            )
            .trim_end()
            .to_owned(),
        )
    }

    fn advice(&mut self, section: &FindingSection) -> Vec<String> {
        // Those of a link could hold anything.
        let code = |flags: &str| format!("```\n{}\n```", terminal::plain(flags).replace('`', "'"));
        let mut blocks = Vec::new();
        if let Some(plan) = &section.plan {
            let steps = (1..)
                .zip(&plan.steps)
                .map(|(number, step)| format!("\n{number}. {}", self.text(&step.text)));
            blocks.push(format!("**What to try**\n{}", steps.collect::<String>()));
            blocks.extend(plan.flags.as_deref().map(code));
        }
        if let Some(sizing) = &section.sizing {
            blocks.extend([
                format!("**Sizing:** {}", self.text(&sizing.message)),
                code(&sizing.flags),
            ]);
        }
        blocks
    }

    fn comparison(&mut self, request: &Request) -> Option<String> {
        let whole = request.comparison.as_ref()?;
        let shared = if request.include_private { whole.clone() } else { whole.without_private() };
        let mut report = shared.named(request.view.run_names()).report();
        let names =
            report.rankings.iter_mut().flat_map(|it| &mut it.changes).map(|it| &mut it.name);
        let values =
            report.settings.iter_mut().flat_map(|it| [&mut it.baseline, &mut it.current]).flatten();
        names.chain(values).for_each(|text| *text = self.public(text));
        Some(format!("### Against the baseline\n\n{}\n### The current run", report.to_markdown()))
    }

    fn table(&mut self, mut table: Table) -> String {
        for cell in table.rows.iter_mut().take(ROWS_PER_TABLE).flat_map(|row| &mut row.cells) {
            if let Cell::Text(text) = cell {
                *text = self.public(text);
            }
        }
        let rows = markdown::table(&table, ROWS_PER_TABLE);
        format!("**{}**\n\n{}", self.text(&table.title), rows.trim_end())
    }
}

impl Link {
    /// A link with no address cannot be clicked, so it comes with what to do instead.
    pub(crate) fn to_markdown(&self) -> String {
        match self.url.starts_with('#') {
            true => format!(
                "Paste this into any gclens page to open the report:\n\n```\n{}\n```",
                self.url
            ),
            false => format!("[Open the report in gclens]({})", self.url),
        }
    }
}
