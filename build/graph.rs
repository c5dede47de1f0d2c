//! What each function and each constant of the engine needs.

use crate::module::Module;
use crate::pointers::{self, Item};
use std::collections::HashMap;
use std::error::Error;

/// Its nodes are a module's functions, and then its segments.
pub struct Graph {
    needs: Vec<Vec<usize>>,
    pub roots: Vec<usize>,
}

impl Graph {
    /// wasm-bindgen made `module` of `linked`. It kept the data and the names, but not the order of
    /// the functions or the relocations.
    pub fn of(module: &Module<'_>, linked: &[u8]) -> Result<Self, Box<dyn Error>> {
        let (earlier, count) = (Module::read(linked)?, module.functions.len());
        if !earlier.segments.iter().map(|it| it.bytes).eq(module.segments.iter().map(|it| it.bytes))
        {
            return Err("wasm-bindgen has changed the engine's data".into());
        }
        let mut needs: Vec<_> = module.functions.iter().map(|it| it.calls.clone()).collect();
        needs.resize(count + module.segments.len(), Vec::new());
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for (index, function) in module.functions.iter().enumerate() {
            by_name.entry(function.name).or_default().push(index);
        }
        let nodes = |item| match item {
            Item::Function(index) => {
                by_name.get(earlier.functions[index].name).cloned().unwrap_or_default()
            }
            Item::Segment(index) => vec![count + index],
        };
        let pointers: Vec<_> = pointers::read(&earlier, linked)?
            .into_iter()
            .map(|it| (nodes(it.0), nodes(it.1)))
            .collect();
        let (mut roots, mut has_holder) = (module.exported.clone(), vec![false; needs.len()]);
        for (holders, targets) in pointers {
            targets.iter().for_each(|&target| has_holder[target] = true);
            holders.iter().for_each(|&holder| needs[holder].extend(&targets));
            // Its holder is gone, or has another name.
            roots.extend(targets.iter().filter(|_| holders.is_empty()));
        }
        let addressed = module.in_table.iter().copied().chain(count..needs.len());
        roots.extend(addressed.filter(|&index| !has_holder[index]));
        Ok(Self { needs, roots })
    }

    /// For each node, whether it is one of `roots` or needed by one, through only such nodes as
    /// `may_enter` allows.
    pub fn reached(&self, roots: &[usize], may_enter: impl Fn(usize) -> bool) -> Vec<bool> {
        let (mut is_reached, mut pending) = (vec![false; self.needs.len()], roots.to_vec());
        while let Some(index) = pending.pop() {
            if may_enter(index) && !std::mem::replace(&mut is_reached[index], true) {
                pending.extend(&self.needs[index]);
            }
        }
        is_reached
    }
}
