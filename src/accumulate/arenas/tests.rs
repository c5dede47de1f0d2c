use super::*;
use crate::model::arenas::{Arena, Gauge};
use crate::testing::seeded;
use proptest::prelude::*;

const NAMES: [&str; 4] = ["parser", "temp", "code", IGNORED_NAME];

#[derive(Clone, Debug)]
enum Operation {
    Begin(&'static str, Option<u64>),
    Add([u64; 8]),
    Reset,
    End,
}

fn operation() -> impl Strategy<Value = Operation> {
    let owner = (prop::sample::select(&NAMES[..]), prop::option::of(0..2u64));
    prop_oneof![
        2 => owner.prop_map(|(name, thread)| Operation::Begin(name, thread)),
        4 => prop::array::uniform8(0..1u64 << 40).prop_map(Operation::Add),
        1 => Just(Operation::Reset),
        1 => Just(Operation::End),
    ]
}

fn gains(values: [u64; 8]) -> ArenaGains {
    ArenaGains {
        request_count: values[0],
        allocated_bytes: values[1],
        request_bytes: values[2],
        alignment_bytes: values[3],
        reuse_count: values[4],
        reuse_bytes: values[5],
        freelist_count: values[6],
        freelist_bytes: values[7],
    }
}

/// An arena's whole life: the additions of each stretch between resets.
struct History {
    live_id: Option<u64>,
    owner: (&'static str, Option<u64>),
    stretches: Vec<Vec<[u64; 8]>>,
}

/// Says whether the operation was allowed.
fn remember(histories: &mut Vec<History>, id: u64, operation: &Operation) -> bool {
    let live = histories.iter_mut().find(|history| history.live_id == Some(id));
    match (operation, live) {
        (&Operation::Begin(name, thread), None) => {
            let stretches = vec![Vec::new()];
            histories.push(History { live_id: Some(id), owner: (name, thread), stretches });
        }
        (Operation::Add(values), Some(live)) => live.stretches.last_mut().unwrap().push(*values),
        (Operation::Reset, Some(live)) => live.stretches.push(Vec::new()),
        (Operation::End, Some(live)) => live.live_id = None,
        _ => return false,
    }
    true
}

fn recount(histories: &[History], owner: (&str, Option<u64>), only_live: bool) -> Option<Arena> {
    let counted = |history: &&History| {
        history.owner == owner
            && owner.0 != IGNORED_NAME
            && (history.live_id.is_some() || !only_live)
    };
    let histories: Vec<_> = histories.iter().filter(counted).collect();
    let mut arena = Arena {
        name: owner.0.to_owned(),
        count: histories.len() as u64,
        live_count: Some(histories.iter().filter_map(|history| history.live_id).count() as u64),
        ..Arena::default()
    };
    for (column, counter) in Counter::ALL.into_iter().enumerate() {
        let mut samples = Vec::new();
        for History { stretches, .. } in &histories {
            let resets = stretches.len() - 1;
            let sum = |adds: &Vec<[u64; 8]>| adds.iter().map(|add| add[column]).sum::<u64>();
            match counter {
                Counter::ResetCount => samples.push(resets as u64),
                _ => {
                    samples.extend(stretches[if only_live { resets } else { 0 }..].iter().map(sum))
                }
            }
        }
        arena.total.insert(counter, samples.iter().sum());
        arena.max.insert(counter, samples.into_iter().max()?);
    }
    Some(arena)
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn folding_agrees_with_a_recount_of_every_operation(
        operations in prop::collection::vec((0..5u64, operation()), 0..120),
    ) {
        let (mut arenas, mut histories) = (ArenaAccumulator::default(), Vec::new());
        for (id, operation) in operations {
            let outcome = match operation {
                Operation::Begin(name, thread) => arenas.begin(id, name, thread, None),
                Operation::Add(values) => arenas.add(id, &gains(values), None),
                Operation::Reset => arenas.reset(id, None),
                Operation::End => arenas.end(id, None),
            };
            prop_assert_eq!(outcome.is_ok(), remember(&mut histories, id, &operation));
        }
        let threads = arenas.threads();
        for thread in [None, Some(0), Some(1)] {
            let found = threads.iter().find(|found| found.thread == thread).cloned();
            let Arenas { all, live, .. } = found.unwrap_or_default();
            for (list, only_live) in [(all, false), (live, true)] {
                for name in NAMES {
                    let arena = list.iter().flatten().find(|arena| arena.name == name).cloned();
                    prop_assert_eq!(arena, recount(&histories, (name, thread), only_live));
                }
            }
        }
    }
}

#[test]
fn giving_up_pages_that_are_not_committed_changes_nothing() {
    let mut arenas = ArenaAccumulator::default();
    arenas.pages(None, "heap", PageAction::AllocSegment, 8192, None).unwrap();
    arenas.pages(None, "heap", PageAction::Decommit, 4096, None).unwrap();
    let before = arenas.threads();
    for (thread, name) in [(None, "heap"), (None, "other"), (Some(1), "heap")] {
        let outcome = arenas.pages(thread, name, PageAction::ReleaseSegment, 8192, None);
        assert_eq!(outcome, Err(ArenaError::NotCommitted));
    }
    assert_eq!(arenas.threads(), before);
    let pages = &before[0].page_allocators[0];
    assert_eq!((pages.current_bytes, pages.peak_bytes), (4096, 8192));
}

#[test]
fn usage_stays_bounded_and_keeps_a_lone_spike() {
    let mut arenas = ArenaAccumulator::default();
    arenas.begin(1, "temp", None, None).unwrap();
    for step in 0..40_000 {
        let allocated_bytes = if step == 1234 { 1 << 30 } else { 4096 };
        let gains = ArenaGains { allocated_bytes, ..ArenaGains::default() };
        arenas.add(1, &gains, Some(Nanos(2 * step))).unwrap();
        arenas.reset(1, Some(Nanos(2 * step + 1))).unwrap();
    }
    let usage = &arenas.threads()[0].usage[&Gauge::Arenas];
    assert!(usage.len() < thread::MAX_CHANGES && usage.is_sorted_by_key(|change| change.0));
    assert!(usage.contains(&(Nanos(2468), 1 << 30)));
    assert_eq!(usage.last(), Some(&(Nanos(79_999), 0)));
}
