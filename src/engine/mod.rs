//! What the page asks, as typed requests. `www/engine/types.d.ts` is generated from them.

mod answers;
pub(crate) mod apart;
mod charts;
mod checksums;
mod compare;
mod drill;
mod excerpt;
mod fleet;
mod follow;
mod load;
mod memory;
pub(crate) mod parts;
mod requests;
mod select;
mod share;
mod table_view;
mod tables;
#[cfg(test)]
mod tests;
mod text;
mod time;
#[cfg(test)]
mod typescript;

use crate::analysis::listing::Listing;
use crate::base::json::to_compact;
use crate::chart::Tip;
use crate::chart::allocations::{FlameOptions, Focus};
use crate::fleet::FleetReport;
use crate::load::Loader;
use crate::load::apart::Turn;
use crate::model::TrackId;
use crate::report::arenas::ranking::{List, Statistic};
use crate::report::free_lists::readings::{PoolKey, PoolReading};
use crate::report::mmu::MmuPoint;
use crate::report::moment::{ClockFace, EventDetail};
use crate::report::table::Unit;
use crate::share::PageView;
use crate::trace::Trace;
use serde::Deserialize;
use std::rc::Rc;

/// The page shows its message.
pub(crate) type Failure = Box<dyn std::error::Error>;
type Answer<T> = Result<T, Failure>;
/// From one moment to another, in milliseconds.
type Span = (f64, f64);
type EventRef = (TrackId, usize);

/// One trace, and what the user has selected in it.
#[derive(Default)]
pub(crate) struct Session {
    loader: Loader,
    /// One for each file that was given to the loader.
    checksums: Vec<checksums::Checksums>,
    following: Option<follow::Following>,
    /// Of the last load, whether or not it gave a trace.
    has_requests: bool,
    trace: Trace,
    fleet: Option<Rc<FleetReport>>,
    selected: Option<select::Selected>,
    /// The run whose wall clock is the user's and not the trace's.
    started_run: Option<usize>,
    face: Rc<ClockFace>,
    excerpts: excerpt::Excerpts,
    /// Kept between requests, since sorting millions of rows takes a while.
    listing: Option<Listing>,
    comparing: compare::Comparing,
}

/// Each is a method of `Session`, with its argument and its reply.
macro_rules! requests {
    ($($method:ident($argument:ty) -> $reply:ty;)*) => {
        #[derive(Deserialize)]
        #[allow(non_camel_case_types)]
        pub(crate) enum Request {
            $($method($argument),)*
        }

        impl Session {
            /// The reply as JSON text, in which a 64-bit number becomes the nearest double.
            pub fn answer(&mut self, request: Request) -> Answer<String> {
                Ok(match request {
                    $(Request::$method(argument) => {
 let reply: $reply = self.$method(argument)?;
 to_compact(&reply)
 })*
                })
            }
        }

        #[cfg(test)]
        fn declare_requests(types: &mut typescript::Declarations) {
            $(types.add::<$argument, $reply>(stringify!($method));)*
        }
    };
}

requests! {
    begin_file(String) -> ();
    begin_folder(String) -> ();
    begin_file_in_folder(String) -> ();
    fail_file(String) -> ();
    head_wanted((u64, usize)) -> u64;
    plan_parts((u64, usize)) -> parts::ReadingPlan;
    next_turn(()) -> Option<Turn>;
    finish(()) -> load::Overview<'_>;
    open_link((String, String)) -> Option<load::Overview<'_>>;
    keep_files_apart(()) -> ();
    expect_requests(bool) -> ();
    has_requests(()) -> bool;
    resume_file(follow::FollowedFile) -> ();
    catch_up(bool) -> Option<load::Overview<'_>>;
    begin_excerpt(EventRef) -> ();
    continue_excerpt(()) -> Option<excerpt::ExcerptPlan>;
    finish_excerpt(()) -> Vec<excerpt::Lines>;
    select(select::Select) -> select::RunView<'_>;
    report_json(PageView) -> String;
    chart_height(charts::ChartRequest) -> i32;
    tip((charts::ChartRequest, (i32, i32))) -> Option<Tip>;
    svg((charts::ChartRequest, String)) -> String;
    table(table_view::TableRequest) -> table_view::TableView;
    table_csv(table_view::TableRequest) -> String;
    set_clock(PageView) -> &ClockFace;
    go_to(time::Asked) -> time::Visit;
    range_edge((time::Asked, bool)) -> (f64, time::Occurrences);
    neighbour((Option<EventRef>, bool)) -> Option<EventRef>;
    event_at((usize, TrackId, f64)) -> Option<usize>;
    ask(answers::Question) -> Option<String>;
    event(EventRef) -> Option<EventDetail>;
    worst_windows((f64, Option<Span>)) -> Vec<MmuPoint>;
    utilization_percentiles(Vec<f64>) -> Vec<(f64, [f64; 3])>;
    arena_threads((List, Statistic)) -> Vec<memory::Thread>;
    pool_readings(Option<PoolKey>) -> Vec<PoolReading<'_>>;
    flame_focus(FlameOptions) -> Option<Focus>;
    to_baseline(compare::BaselineRequest) -> String;
    compare_with(compare::Against) -> ();
    comparison(PageView) -> compare::Compared<'_>;
    link(share::ShareRequest) -> share::SharedLink;
    markdown(share::ShareRequest) -> String;
    format((Unit, f64)) -> String;
    format_moment((ClockFace, f64)) -> String;
    describe_span((ClockFace, Span)) -> String;
    parse_view(String) -> PageView;
    format_view(PageView) -> String;
    parse_size(String) -> u64;
    parse_goal(String) -> f64;
    parse_slow(String) -> f64;
    parse_shift(String) -> f64;
    check_start(String) -> ();
}
