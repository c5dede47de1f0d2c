//! Allocation ticks by type and stack. Stacks are addresses, whose names come last or never.

use super::fields::Fields;
use crate::base::Nanos;
use crate::base::order::Order;
use crate::import::sites::SiteTable;
use crate::import::suspects::{Clue, SuspectTable};
use crate::model::allocations::{Figures, Frame, StackId, TOO_MANY_FRAMES};
use crate::model::suspects::Role;
use crate::model::{Diagnostics, Run, Topic, limits};
use foldhash::HashMap;
use std::ops::Range;

#[derive(Clone, Default)]
pub(super) struct Samples {
    /// The addresses of every stack since the last sequence point, and where each id's lie. Most
    /// belong to other events, so they are interned only when a tick names them.
    addresses: Vec<u64>,
    by_id: HashMap<u32, Result<StackId, Range<usize>>>,
    by_address: SiteTable,
    suspects: SuspectTable,
    methods: Vec<(Range<u64>, String)>,
}

impl Samples {
    /// Reads a `StackBlock`.
    pub fn stacks(&mut self, mut block: Fields<'_>, pointer_bytes: usize) -> Option<()> {
        let (first, count) = (block.u32()?, block.u32()?);
        for index in 0..count {
            let mut stack = Fields(block.u32().and_then(|bytes| block.take(bytes as usize))?);
            let start = self.addresses.len();
            self.addresses.extend(std::iter::from_fn(|| stack.unsigned(pointer_bytes)));
            self.by_id.insert(first.wrapping_add(index), Err(start..self.addresses.len()));
        }
        (self.addresses.len().max(self.by_id.len()) <= limits::STACKS).then_some(())
    }

    pub fn forget_stack_ids(&mut self) {
        self.addresses.clear();
        self.by_id.clear();
    }

    fn stack(&mut self, stack_id: u32) -> StackId {
        let table = &mut self.by_address.stacks;
        self.by_id.get_mut(&stack_id).map_or(StackId::EMPTY, |known| {
            let stack = known.clone().unwrap_or_else(|range| {
                self.addresses[range].iter().rfold(StackId::EMPTY, |caller, &address| {
                    let frame = table.frame(&address.to_le_bytes(), |_| Frame::at(address));
                    table.call(caller, frame)
                })
            });
            *known = Ok(stack);
            stack
        })
    }

    pub fn add(&mut self, stack_id: u32, type_name: String, bytes: u64, is_large: bool, at: Nanos) {
        let (stack, object) =
            (self.stack(stack_id), Some(type_name).filter(|name| !name.is_empty()));
        if is_large {
            let clue =
                Clue { role: Role::AllocatesLarge, stack, object: object.clone(), holder: None };
            self.suspects.add(clue, Some(bytes), Some(at));
        }
        let site = self.by_address.add(stack, object, &Figures::default());
        self.by_address.add_sample(site, bytes, at);
    }

    pub fn add_request(&mut self, stack_id: u32, at: Nanos) {
        let stack = self.stack(stack_id);
        self.suspects.add_request(stack, at);
    }

    pub fn method(&mut self, fields: Fields<'_>) -> Option<()> {
        let (start, size) = (fields.at(16)?.u64()?, fields.at(24)?.u32()?);
        let mut names = fields.at(36)?;
        let name = format!("{}.{}", names.text()?, names.text()?);
        if self.methods.len() <= limits::FRAMES {
            self.methods.push((start..start.checked_add(size.into())?, name));
        }
        Some(())
    }

    /// Merges the stacks that differ only in where they are inside their methods.
    pub fn add_to(mut self, run: &mut Run, diag: &mut Diagnostics) {
        if self.methods.len() > limits::FRAMES {
            diag.refuse(run.origin, TOO_MANY_FRAMES);
        }
        self.methods.order_by_key(|(code, _)| code.start);
        let rename = |frame: &Frame| {
            let address = frame.address.unwrap_or(0);
            let below = self.methods.partition_point(|(code, _)| code.start <= address);
            // A call that ends its method returns to the byte after it.
            let method = self.methods[..below].last().filter(|(code, _)| address <= code.end);
            method.map_or_else(|| frame.clone(), |(_, name)| Frame::named(name))
        };
        run.suspects = self.suspects.finish(self.by_address.stacks.stacks(), &rename);
        run.suspects.retain(|suspect| suspect.frames.iter().any(Frame::has_symbol));
        if self.by_address.is_empty() {
            return;
        }
        let mut named = SiteTable::default();
        named.absorb(&self.by_address.finish(run.origin, diag), None, &rename);
        run.allocations = Some(named.finish(run.origin, diag));
        if self.methods.is_empty() {
            run.note(
                Topic::Allocations,
                "Methods have no names: the runtime writes those when a trace is stopped in order.",
            );
        }
    }
}
