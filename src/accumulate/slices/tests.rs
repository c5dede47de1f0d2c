use super::*;
use crate::analysis::{Selection, View, cycles};
use crate::testing::seeded;
use proptest::prelude::*;

#[derive(Clone, Default)]
struct Collector {
    slices: Slices,
    run: Run,
}

fn ms(millis: i64) -> Nanos {
    Nanos::from_millis(millis)
}

impl Collector {
    fn begin(&mut self, at_ms: i64) -> Result<(), SliceError> {
        self.slices.slice_begin(ms(at_ms), SliceBegin::default(), Source::default())
    }

    fn end(&mut self, at_ms: i64, more: bool) -> Result<(), SliceError> {
        let end = SliceEnd { more, ..SliceEnd::default() };
        self.slices.slice_end(&mut self.run, ms(at_ms), end, Source::default())
    }

    fn phase(&mut self, at_ms: i64, name: &str) -> Result<(), SliceError> {
        self.slices.phase_begin(&mut self.run, ms(at_ms), name)
    }
}

#[test]
fn phases_nest_keep_their_offsets_and_end_with_their_slice() -> Result<(), SliceError> {
    let mut gc = Collector::default();
    gc.begin(10)?;
    gc.phase(11, "mark")?;
    gc.phase(12, "roots")?;
    gc.slices.phase_end(ms(14))?;
    gc.end(18, false)?;
    let times = gc.run.pauses().phases(0..1);
    let times: Vec<_> =
        times.map(|time| (gc.run.phases.path(time.phase), time.offset, time.duration)).collect();
    let expected =
        [("mark".into(), Some(ms(1)), ms(7)), ("mark > roots".into(), Some(ms(2)), ms(2))];
    assert_eq!(times, expected);
    Ok(())
}

#[test]
fn components_and_counts_add_up_by_cycle() -> Result<(), SliceError> {
    let mut gc = Collector::default();
    gc.slices.count(Counter::MinorGc);
    gc.begin(0)?;
    for (index, time_ms) in [(0, 2), (u64::MAX, 3), (0, 2)] {
        gc.slices.scc(index, ms(time_ms))?;
    }
    gc.slices.count(Counter::MinorGc);
    gc.end(9, false)?;
    gc.begin(20)?;
    gc.end(21, true)?;
    let figures = |cycle: &Cycle| {
        (cycle.scc_total, cycle.scc_longest, cycle.minor_gcs, cycle.chunks_added, cycle.is_partial)
    };
    assert_eq!(figures(&gc.run.cycles[0]), (Some(ms(7)), Some(ms(4)), Some(2), None, false));
    assert_eq!(figures(&gc.run.cycles[1]), (None, None, Some(0), None, true));
    Ok(())
}

#[test]
fn a_misuse_changes_no_figure() -> Result<(), SliceError> {
    let mut gc = Collector::default();
    assert_eq!(gc.end(1, false), Err(SliceError::NoSlice));
    assert_eq!(gc.phase(1, "mark"), Err(SliceError::PhaseOutsideSlice));
    assert_eq!(gc.slices.scc(0, ms(1)), Err(SliceError::NoCycle));
    gc.begin(10)?;
    assert_eq!(gc.begin(11), Err(SliceError::SliceIsOpen));
    assert_eq!(gc.slices.phase_end(ms(99)), Err(SliceError::NoPhase));
    assert_eq!(gc.slices.scc(0, ms(-1)), Err(SliceError::OutOfRange));
    assert_eq!(gc.end(9, false), Err(SliceError::TimeWentBack));
    assert!(gc.slices.unfinished().is_some());
    gc.end(15, false)?;
    assert_eq!((gc.run.pauses().len(), gc.run.pauses().duration(0)), (1, ms(5)));
    assert_eq!((gc.run.phases.all().len(), gc.run.cycles[0].scc_total), (0, None));
    Ok(())
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_cycles_mmu_is_that_of_its_worst_window(
        slices in prop::collection::vec((0..30i64, 0..12i64), 1..12),
    ) {
        let (mut gc, mut busy) = (Collector::default(), vec![false; 50]);
        for &(gap_ms, pause_ms) in &slices {
            busy.extend((0..gap_ms).map(|_| false));
            gc.begin(busy.len() as i64)?;
            busy.extend((0..pause_ms).map(|_| true));
            gc.end(busy.len() as i64, true)?;
        }
        let selection = Selection::default();
        let cycles = cycles::selected(&View::new(&gc.run, &selection)).collect::<Vec<_>>();
        for window in [20, 50] {
            let free = |part: &[bool]| part.iter().filter(|&&busy| !busy).count();
            let least = busy.windows(window).map(free).min().unwrap() as f64 / window as f64;
            let found = cycles[0].mmu(ms(window as i64)).unwrap();
            prop_assert!((found - least).abs() < 1e-12, "{found} against {least}");
        }
    }
}
