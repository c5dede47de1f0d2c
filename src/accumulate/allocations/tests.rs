use super::*;
use crate::testing::seeded;
use proptest::prelude::*;

const NO_STACK: &[&str] = &[];

fn finished(recorder: AllocationRecorder, symbols: &Symbols) -> Allocations {
    let mut run = Run::default();
    recorder.finish(symbols, &mut run);
    run.allocations.unwrap()
}

#[test]
fn a_misuse_changes_no_figure() {
    let mut recorder = AllocationRecorder::default();
    recorder.alloc(None, "0x10", 20, Some(32), &["main"]).unwrap();
    assert_eq!(recorder.alloc(None, "0x010", 8, None, &["other"]), Err(BlockError::AlreadyLive));
    assert_eq!(
        recorder.alloc(None, "0x20", 8, Some(4), &["other"]),
        Err(BlockError::ImpossibleSize)
    );
    assert_eq!(recorder.free(None, "0x20", NO_STACK), Err(BlockError::UnknownBlock));
    recorder.free(None, "0x10", NO_STACK).unwrap();
    assert_eq!(recorder.free(None, "0x10", NO_STACK), Err(BlockError::AlreadyFreed));

    let Allocations { figures, sites, .. } = finished(recorder, &Symbols::default());
    assert_eq!((figures.total_bytes, figures.total_waste_bytes), (Some(32), Some(12)));
    assert_eq!((figures.live_count, sites.len()), (Some(0), 1));
}

#[test]
fn the_first_waiting_tag_labels_a_stack_whose_symbols_come_later() {
    let mut recorder = AllocationRecorder::default();
    recorder.alloc(None, "a", 1, None, &["0x1", "0x2"]).unwrap();
    ["Strings", "dropped"].iter().for_each(|tag| recorder.tag(tag).unwrap());
    recorder.alloc(None, "b", 2, None, &["0x1", "0x2"]).unwrap();
    let mut symbols = Symbols::default();
    symbols.insert("0x1", "operator new", None, None);
    symbols.insert("0x02", "script::String::create", None, None);

    let packages = finished(recorder, &symbols).packages;
    let category = &packages[0].categories[0];
    assert_eq!((&*packages[0].name, &*category.name), ("script::", "Strings"));
    assert_eq!((category.figures.live_bytes, category.figures.live_waste_bytes), (Some(3), None));
}

#[test]
fn a_write_is_bad_until_the_address_is_used_again() {
    let mut recorder = AllocationRecorder::default();
    recorder.alloc(None, "a", 8, None, &["make"]).unwrap();
    recorder.free(None, "a", &["drop"]).unwrap();
    (0..2).for_each(|_| recorder.write(None, "a", Source::default()).unwrap());
    recorder.alloc(None, "a", 8, None, &["remake"]).unwrap();
    recorder.write(None, "a", Source::default()).unwrap();

    let profile = finished(recorder, &Symbols::default());
    let [write] = &profile.writes_after_free[..] else { panic!("one pair of stacks") };
    let name = |stack| &profile.stacks.frames(stack).next().unwrap().name[..];
    assert_eq!((name(write.allocated_by), name(write.freed_by), write.count), ("make", "drop", 2));
}

#[test]
fn what_is_remembered_of_the_past_is_bounded_and_keeps_the_peak() {
    let mut recorder = AllocationRecorder::default();
    let blocks = 2 * REMEMBERED_FREES + 1;
    for index in 0..blocks {
        let (at, address) = (Some(Nanos(index as i64)), format!("{index:#x}"));
        recorder.alloc(at, &address, if index == 777 { 99 } else { 8 }, None, NO_STACK).unwrap();
        recorder.free(at, &address, NO_STACK).unwrap();
    }
    let mut write = |index: usize| recorder.write(None, &format!("{index:#x}"), Source::default());
    assert_eq!(
        (write(0), write(blocks - REMEMBERED_FREES)),
        (Err(BlockError::UnknownBlock), Ok(()))
    );
    let points = finished(recorder, &Symbols::default()).live_over_time;
    assert!(points.len() <= TIMELINE_POINTS && points.contains(&(Nanos(777), 99)));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn each_site_has_its_share_of_the_first_peak(
        steps in prop::collection::vec((0..8usize, 0..3usize, 0..50u64), 1..60),
    ) {
        let mut recorder = AllocationRecorder::default();
        let (mut blocks, mut live, mut at_peak) = ([None::<(usize, u64)>; 8], [0u64; 3], [0u64; 3]);
        for (slot, site, bytes) in steps {
            if let Some((site, bytes)) = blocks[slot].take() {
                recorder.free(None, &slot.to_string(), NO_STACK).unwrap();
                live[site] -= bytes;
            } else {
                recorder.alloc(None, &slot.to_string(), bytes, None, &[site.to_string()]).unwrap();
                blocks[slot] = Some((site, bytes));
                live[site] += bytes;
            }
            if live.iter().sum::<u64>() > at_peak.iter().sum() {
                at_peak = live;
            }
        }
        let profile = finished(recorder, &Symbols::default());
        prop_assert_eq!(profile.figures, Figures::sum(&profile.sites));
        for site in &profile.sites {
            let index: usize = site.name(&profile.stacks).parse().unwrap();
            prop_assert_eq!(site.figures.live_bytes, Some(live[index]));
            prop_assert_eq!(site.figures.peak_bytes, Some(at_peak[index]));
        }
    }
}
