//! One screen of a report: the verdict, the key figures, a picture and the plan.

use super::screen::{Line, Rank, Screen, Span, Tone, width};
use super::summary::{paused_ms, time_span};
use super::{sparkline, verdict};
use crate::analysis::{Selection, View};
use crate::base::text::shortened_in_middle;
use crate::base::units::counted;
use crate::dataset::Dataset;
use crate::model::{Effect, Note, Topic};
use crate::report::figures::{self, ArenaTerms};
use crate::report::findings::{Finding, FindingSection, Severity, Status};
use crate::report::table::{Table, TableId};
use crate::report::{Report, RunReport};

/// In the order in which they get their rows.
mod rank {
    use super::Rank;
    pub const VERDICT: Rank = 0;
    /// Whatever says that the verdict rests on less than it seems.
    pub const CAVEAT: Rank = 1;
    pub const WORST_FINDING: Rank = 2;
    pub const FIGURES: Rank = 3;
    pub const FIRST_STEP: Rank = 4;
    /// And the two after it, for warnings and notes.
    pub const ERROR: Rank = 5;
    pub const MIDDLE_GAP: Rank = 8;
    pub const STEPS: Rank = 9;
    /// And the two after it.
    pub const ERROR_MESSAGE: Rank = 10;
    pub const GAP: Rank = 13;
    pub const ASIDE: Rank = 14;
}

/// `report` holds the runs from the one at `first` on, each with its selection. The worst is shown.
pub(crate) fn of(
    mut screen: Screen,
    data: &Dataset,
    report: &Report,
    first: usize,
    selections: &[Selection],
) -> Vec<Span> {
    let worse = |a: &RunReport, b: &RunReport| {
        worst(&a.findings).cmp(&worst(&b.findings)).then(paused_ms(a).total_cmp(&paused_ms(b)))
    };
    let Some((at, run)) = report.runs.iter().enumerate().rev().max_by(|a, b| worse(a.1, b.1))
    else {
        return Vec::new();
    };
    let view = View::new(&data.outlines()[first + at], &selections[at]);
    add_heading(&mut screen, run, first + at, data.run_count());
    screen.gap(rank::GAP);
    add_verdict(&mut screen, run);
    add_other_runs(&mut screen, report, at);
    screen.gap(rank::MIDDLE_GAP);
    add_figures(&mut screen, run, &view);
    // The few rows of a short link would give a false picture.
    if data.whole().is_some() {
        add_picture(&mut screen, &view);
    }
    screen.gap(rank::GAP);
    add_plan(&mut screen, &run.findings);
    if run.pauses.pauses.is_none() {
        screen.gap(rank::ASIDE);
        add_leading_table(&mut screen, run);
    }
    screen.gap(rank::ASIDE);
    for (index, warning) in report.warnings.iter().enumerate() {
        let lines =
            screen.wrapped(0, 2, &[(Tone::Warning, "Input:"), (Tone::Plain, &warning.to_string())]);
        let ranks =
            if index == 0 { (rank::CAVEAT, rank::STEPS) } else { (rank::ASIDE, rank::ASIDE) };
        screen.add_item(Some("input warning"), ranks, lines);
    }
    screen.finish("--all prints the whole report; `gclens view` draws it.")
}

fn worst(section: &FindingSection) -> Option<Severity> {
    section.fired().filter_map(|finding| finding.severity).max()
}

fn tone_of(severity: Option<Severity>) -> Tone {
    match severity {
        Some(Severity::Error) => Tone::Bad,
        Some(Severity::Warning) => Tone::Warning,
        Some(Severity::Note) => Tone::Accent,
        None => Tone::Plain,
    }
}

fn add_heading(screen: &mut Screen, run: &RunReport, index: usize, count: usize) {
    let number = if count > 1 { format!("Run {} of {count}:", index + 1) } else { String::new() };
    let title = shortened_in_middle(run.title(), screen.columns);
    let time = run.time.as_ref().filter(|time| time.end_ms > time.start_ms);
    let time = time.map(time_span).unwrap_or_default();
    let mut lines = screen.wrapped(0, 0, &[(Tone::Plain, &number), (Tone::Strong, &title)]);
    match lines.last_mut() {
        _ if time.is_empty() => {}
        Some(line) if width(line) + time.len() + 2 <= screen.columns => {
            line.push((Tone::Faint, format!("  {time}")))
        }
        _ => lines.extend(screen.wrapped(0, 0, &[(Tone::Faint, &time)])),
    }
    screen.add(rank::VERDICT, lines);
    let is_caveat =
        |it: &&Note| it.topic == Topic::Run || it.effect == Some(Effect::OmitsCollections);
    for note in run.notes.iter().filter(is_caveat) {
        let lines = screen.wrapped(0, 2, &[(Tone::Accent, "Note:"), (Tone::Plain, &note.text)]);
        screen.add_item(Some("note"), (rank::CAVEAT, rank::STEPS), lines);
    }
}

fn add_verdict(screen: &mut Screen, run: &RunReport) {
    let section = &run.findings;
    if !section.findings.is_empty() {
        let open = section.findings.iter().filter(|it| it.status == Status::CannotTell).count();
        let is_all_clear = open == 0 && worst(section).is_none();
        let tone = if is_all_clear { Tone::Good } else { tone_of(worst(section)) };
        let doubt = if open > 0 {
            format!("({} cannot tell)", counted(open as u64, "rule"))
        } else {
            String::new()
        };
        screen.say(
            rank::VERDICT,
            &[(Tone::Strong, "Verdict:"), (tone, &section.tally()), (Tone::Faint, &doubt)],
        );
    }
    let requests = verdict::about_requests(section);
    let is_fired = requests.is_some_and(|it| it.status == Status::Fired);
    let sentence = requests.map(|it| &it.message).or(run.requests.as_ref().map(|it| &it.message));
    if let Some(text) = sentence.filter(|_| !is_fired) {
        screen.add(
            rank::WORST_FINDING,
            screen.wrapped(2, 4, &[(Tone::Strong, "Requests:"), (Tone::Plain, text)]),
        );
    }
    let causes = section.causes().into_iter();
    let mut unseen_worst = worst(section);
    for finding in
        causes.flat_map(|cause| std::iter::once(cause).chain(section.consequences(cause)))
    {
        let is_worst = unseen_worst.take_if(|worst| Some(*worst) == finding.severity).is_some();
        let mildness = finding.severity.map_or(0, |it| Severity::Error as Rank - it as Rank);
        let ranks = match is_worst {
            _ if requests.is_some_and(|it| it.name == finding.name) => {
                (rank::WORST_FINDING, rank::WORST_FINDING)
            }
            true => (rank::WORST_FINDING, rank::STEPS),
            false => (rank::ERROR + mildness, rank::ERROR_MESSAGE + mildness),
        };
        screen.add_item(Some("finding"), ranks, finding_lines(screen, finding));
    }
    if let Some((answer, leak)) = verdict::about_leak(section) {
        let tone = if leak.status == Status::Clear { Tone::Good } else { Tone::Strong };
        screen.add(
            rank::ASIDE,
            screen.wrapped(2, 4, &[(tone, answer), (Tone::Plain, &leak.message)]),
        );
    }
}

fn finding_lines(screen: &Screen, finding: &Finding) -> Vec<Line> {
    let lead = if finding.folded_under.is_some() { "and" } else { "" };
    let severity = format!("{}:", finding.severity.map_or("", Severity::name));
    let title = format!("{}.", finding.title);
    screen.wrapped(
        2,
        4,
        &[
            (Tone::Faint, lead),
            (tone_of(finding.severity), &severity),
            (Tone::Strong, &title),
            (Tone::Plain, &finding.message),
        ],
    )
}

fn add_other_runs(screen: &mut Screen, report: &Report, shown: usize) {
    let others = report.runs.iter().enumerate().filter(|&(at, _)| at != shown);
    let findings = others.flat_map(|(_, run)| run.findings.fired()).cloned().collect();
    let together = FindingSection { findings, ..FindingSection::default() };
    if report.runs.len() > 1 {
        let title = format!("In {}:", counted(report.runs.len() as u64 - 1, "other run"));
        let tally = format!("{}.", together.tally());
        screen.say(
            rank::CAVEAT,
            &[
                (Tone::Strong, &title),
                (tone_of(worst(&together)), &tally),
                (Tone::Faint, "--run N shows one."),
            ],
        );
    }
}

/// Each label with its value, in as many lines as they need.
fn add_figures(screen: &mut Screen, run: &RunReport, view: &View<'_>) {
    let all =
        figures::of(run, &ArenaTerms::of(view.run), &run.free_lists.pools(), &figures::uncut(view));
    let mut lines = vec![Line::new()];
    for figure in all {
        let Some(value) = figure.text else { continue };
        let scope = if figure.covers_whole_run { " (whole run)" } else { "" };
        let cell = vec![(Tone::Faint, format!("{}{scope} ", figure.label)), (Tone::Strong, value)];
        match lines.last_mut() {
            Some(line) if line.is_empty() => *line = cell,
            Some(line) if width(line) + 3 + width(&cell) <= screen.columns => {
                line.push((Tone::Plain, "   ".to_owned()));
                line.extend(cell);
            }
            _ => lines.push(cell),
        }
    }
    screen.add_item(None, (rank::FIGURES, rank::MIDDLE_GAP), lines);
}

fn add_picture(screen: &mut Screen, view: &View<'_>) {
    const TITLE: usize = 14;
    const TOP: usize = 14;
    let lines = sparkline::of(view, screen.columns - TITLE - TOP).into_iter().map(|it| {
        vec![
            (Tone::Faint, format!("{:TITLE$}", it.title)),
            (Tone::Accent, it.bars),
            (Tone::Faint, format!(" max {}", it.top)),
        ]
    });
    screen.add(rank::FIGURES, lines.collect());
}

fn add_plan(screen: &mut Screen, section: &FindingSection) {
    for (number, step) in (1..).zip(section.plan.iter().flat_map(|plan| &plan.steps)) {
        let mut lines = screen.wrapped(2, 5, &[(Tone::Plain, &format!("{number}. {}", step.text))]);
        let rank = if number == 1 { rank::FIRST_STEP } else { rank::STEPS };
        if number == 1 {
            lines.insert(0, vec![(Tone::Strong, "Plan:".to_owned())]);
        }
        screen.add_item(Some("step"), (rank, rank), lines);
    }
    if let Some(flags) = section.plan.as_ref().and_then(|plan| plan.flags.clone()) {
        // Unbroken, so that it can be copied.
        screen.add(
            rank::FIRST_STEP,
            vec![vec![(Tone::Strong, "Flags to try: ".to_owned()), (Tone::Accent, flags)]],
        );
    }
    if let Some(sizing) = &section.sizing {
        screen.say(
            rank::ASIDE,
            &[(Tone::Strong, "Sizing:"), (Tone::Plain, &verdict::sizing_text(sizing))],
        );
    }
}

/// A profile or a snapshot has no picture. Its first list says where the memory is.
fn add_leading_table(screen: &mut Screen, run: &RunReport) {
    const ROWS: usize = 6;
    let is_list =
        |it: &Table| it.rows.len() > 2 && !it.id.is_data_only() && it.id != TableId::Settings;
    let Some(mut table) = run.tables().into_iter().find(is_list) else { return };
    while table.columns.len() > 1 && !screen.add_table(rank::ASIDE, &table, ROWS) {
        table.columns.pop();
    }
}
