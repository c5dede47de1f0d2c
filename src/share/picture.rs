//! One chart of one run by its name, as the page saves it.

use super::{PageView, Request};
use crate::chart::{Chart, RunIndex, Scene, Style, Theme};
use crate::dataset::Dataset;
use serde_json::{Value, json};
use std::rc::Rc;

const WIDTH: i32 = 1200;

pub(crate) enum Form {
    Svg,
    #[cfg(feature = "cli")]
    Png,
}

/// Without a name, the first chart that the run has.
pub(crate) fn draw(
    data: &Dataset,
    request: &Request,
    name: Option<&str>,
    form: Form,
) -> Result<Vec<u8>, String> {
    let (run, summary) = (&data.outlines()[request.run], data.run_summary(request.run));
    let selection = summary.map_or(&request.options.selection, |it| &it.selection);
    let (report, mut index) =
        (data.run_report(request.run, &request.options), RunIndex::new(run, selection));
    index.add_requests(run, &data.requests, &request.options.requests, &report);
    index.fleet = request.fleet.clone().map(Rc::new);
    let scene = Scene { run, selection, report: &report, index: &index };

    let charts = charts_of(&scene, &request.view, request.run, summary.is_none());
    let Some((_, title, spec)) =
        charts.iter().find(|chart| name.is_none_or(|name| name == chart.0))
    else {
        let names: Vec<_> = charts.iter().map(|chart| chart.0).collect();
        return Err(match name.filter(|_| !names.is_empty()) {
            Some(name) => {
                format!("there is no chart \"{name}\"; this run has: {}", names.join(", "))
            }
            None => "this run has nothing to draw".to_owned(),
        });
    };
    let chart: Chart =
        serde_json::from_slice(spec.to_string().as_bytes()).map_err(|error| error.to_string())?;
    let style = Style {
        width: WIDTH,
        theme: Theme::light(),
        clock: Rc::default(),
        local_zero_ms: None,
        toggled: Vec::new(),
    };
    let style = style.on_clock(Rc::new(request.view.face(&run.clock)));
    let title =
        request.view.title.as_ref().map_or((*title).to_owned(), |own| format!("{own}: {title}"));
    match form {
        Form::Svg => Ok(chart.svg(&scene, &style, &title).into_bytes()),
        #[cfg(feature = "cli")]
        Form::Png => {
            chart.png(&scene, &style, &title).ok_or("the chart is too large for a PNG".to_owned())
        }
    }
}

/// Each with its `data-chart` and its title in the page, and the request that the page makes for it.
fn charts_of(
    scene: &Scene<'_>,
    view: &PageView,
    run: usize,
    has_rows: bool,
) -> Vec<(&'static str, &'static str, Value)> {
    let report = scene.report;
    let is_cut = scene.selection.from_ms.or(scene.selection.to_ms).is_some();
    let range = report.time.as_ref().filter(|_| is_cut).map(|time| (time.start_ms, time.end_ms));
    let notes: Vec<_> =
        view.notes_of(run).into_iter().map(|it| (it.from_ms, it.to_ms, &it.text)).collect();
    let timeline =
        json!({ "timeline": { "range": range, "notes": notes, "is_outline": !has_rows } });
    let phases = match has_rows && !scene.run.pauses().is_empty() {
        true => json!({ "phases": {} }),
        false => json!({ "phase-totals": {} }),
    };
    let lists = report.arenas.arenas.as_ref().filter(|it| it.all.is_some() || it.live.is_some());
    let list = if lists.is_some_and(|it| it.all.is_some()) { "all" } else { "live" };
    let arenas =
        json!({ "list": list, "statistic": "total", "limit": 20, "size_title": "Allocated" });
    let native = match report.native.native.len() {
        ..2 => json!({ "committed": 0 }),
        count => json!({ "series": count - 1 }),
    };
    let profile = report.allocations.allocations.as_ref().filter(|it| !it.sites.is_empty());
    let is_live = profile.is_some_and(|it| it.figures.live_bytes > Some(0));
    let flame = json!({ "measure": if is_live { "live_bytes" } else { "total_bytes" }, "zoom": "0", "search": "" });
    let charts = [
        (!scene.index.lanes.is_empty(), "timeline", "Timeline", timeline),
        (
            !report.pauses.pause_histogram.is_empty(),
            "pause-histogram",
            "Pause lengths",
            json!({ "pause-histogram": {} }),
        ),
        (
            !report.mmu.mmu_curve.is_empty(),
            "mmu",
            "Minimum mutator utilization",
            json!({ "mmu": {} }),
        ),
        (!report.phases.phases.is_empty(), "phases", "Phases", phases),
        (report.findings.leak.is_some(), "leak", "Is it leaking?", json!({ "leak": {} })),
        (lists.is_some(), "arenas", "Arenas", json!({ "arenas": { "ranking": arenas } })),
        (
            !report.free_lists.free_lists.is_empty(),
            "free-lists",
            "Free lists",
            json!({ "free-lists": { "kind": "histogram" } }),
        ),
        (
            !report.native.native.is_empty(),
            "native",
            "Native memory by tag",
            json!({ "native": native }),
        ),
        (report.footprint.is_some(), "footprint", "Footprint", json!({ "footprint": {} })),
        (
            profile.is_some(),
            "allocations",
            "Allocations by call stack",
            json!({ "allocations": { "flame": flame } }),
        ),
        (
            scene.index.fleet.as_ref().is_some_and(|it| it.grid.is_some()),
            "fleet",
            "Stopped time by replica",
            json!({ "fleet": {} }),
        ),
    ];
    charts
        .into_iter()
        .filter(|chart| chart.0)
        .map(|(_, name, title, spec)| (name, title, spec))
        .collect()
}
