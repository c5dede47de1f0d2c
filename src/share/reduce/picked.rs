//! Keeps the snapshots and the cycle that the sender has open, which a cut may have dropped.

use super::Cutter;
use crate::report::RunReport;
use crate::share::PageView;

pub(super) fn put_back(
    cut: &mut RunReport,
    whole: &RunReport,
    view: &PageView,
    cutter: &mut Cutter,
) {
    let picked = |name: &str| view.choices.get(name)?.parse::<usize>().ok();

    let (snapshots, numbers) =
        (&mut cut.native.native, ["native.since", "native.snapshot"].map(picked));
    for snapshot in
        whole.native.native.iter().filter(|it| it.number.is_some() && numbers.contains(&it.number))
    {
        let Err(place) = snapshots.binary_search_by_key(&snapshot.number, |it| it.number) else {
            continue;
        };
        let mut snapshot = snapshot.clone();
        snapshot
            .tags
            .retain(|tag| snapshots.iter().flat_map(|it| &it.tags).any(|it| it.name == tag.name));
        snapshot.files.truncate(cutter.room(1, 4));
        snapshots.insert(place, snapshot);
    }
    cutter.recount("native snapshots", snapshots.len());

    let (snapshots, all) = (&mut cut.free_lists.free_lists, &whole.free_lists.free_lists);
    let at = picked("free-lists.snapshot")
        .and_then(|number| all.iter().position(|it| it.number == number));
    let collection = at.map_or(&[][..], |at| {
        let starts_one = all.get(at + 1).is_some_and(|next| next.ends_collection);
        &all[at.saturating_sub(usize::from(all[at].ends_collection))..=at + usize::from(starts_one)]
    });
    for snapshot in collection {
        if let Err(place) = snapshots.binary_search_by_key(&snapshot.number, |it| it.number) {
            snapshots.insert(place, snapshot.clone());
            snapshots[place].pools.truncate(cutter.room(0, 1) * 4);
        }
    }
    cutter.recount("free-list snapshots", snapshots.len());

    let (cycles, index) = (&mut cut.cycles.cycles, picked("cycles.open"));
    if let Some(cycle) = whole.cycles.cycles.iter().find(|it| Some(it.index) == index)
        && let Err(place) = cycles.binary_search_by_key(&cycle.index, |it| it.index)
    {
        cycles.insert(place, cycle.clone());
    }
    cutter.recount("cycles", cycles.len());
}

impl Cutter {
    fn recount(&mut self, what: &str, kept: usize) {
        self.left_out.iter_mut().filter(|it| it.what == what).for_each(|it| it.kept = kept as u64);
        self.left_out.retain(|it| it.what != what || it.kept < it.of);
    }
}
