//! Allocation samples, and other events that name code, by stack.

use super::chunk::{Chunk, Record, Value};
use super::old_objects::{holder, type_name};
use crate::import::sites::SiteTable;
use crate::import::suspects::{Clue, SuspectTable};
use crate::model::allocations::{Figures, Frame, FrameId, StackId};
use crate::model::suspects::Role;
use foldhash::HashMap;

#[derive(Clone, Default)]
pub(super) struct Samples {
    pub sites: SiteTable,
    pub suspects: SuspectTable,
    has_old_objects_of_chunk: bool,
    /// By the keys of the current chunk: a stack's, and a method's with a line.
    stacks: HashMap<u64, StackId>,
    sites_by_key: HashMap<u64, usize>,
    frames: HashMap<(u64, Option<u64>), FrameId>,
}

impl Samples {
    pub fn end_chunk(&mut self) {
        self.stacks.clear();
        self.sites_by_key.clear();
        self.frames.clear();
        self.has_old_objects_of_chunk = false;
    }

    /// Nearly all of a large recording is these, so only a new stack is decoded. `positions` are
    /// those of the time, the stack and the size.
    #[inline]
    pub fn add<'a>(
        &mut self,
        chunk: &Chunk<'a>,
        record: &Record<'a>,
        positions: [usize; 3],
    ) -> Option<()> {
        let [ticks, key, bytes] = record.numbers(positions).filter(|it| it[2] as i64 >= 0)?;
        let site = match self.sites_by_key.get(&key) {
            Some(&site) => site,
            None => {
                let stack = self.stack(chunk.event(record)?.0).unwrap_or(StackId::EMPTY);
                let site = self.sites.add(stack, None, &Figures::default());
                *self.sites_by_key.entry(key).or_insert(site)
            }
        };
        self.sites.add_sample(site, bytes, chunk.header.nanos(ticks as i64));
        Some(())
    }

    pub fn add_request(&mut self, event: Value<'_>) -> Option<()> {
        let stack = self.stack(event).unwrap_or(StackId::EMPTY);
        self.suspects.add_request(stack, event.time("startTime")?);
        Some(())
    }

    /// Each dump lists the objects anew, so only the last counts.
    pub fn add_old_object(&mut self, event: Value<'_>) -> Option<()> {
        if !std::mem::replace(&mut self.has_old_objects_of_chunk, true) {
            self.suspects.forget(Role::Retains);
        }
        let (object, stack) = (event.get("object"), self.stack(event).unwrap_or(StackId::EMPTY));
        let (object, holder) = (object.and_then(type_name), object.and_then(holder));
        // The sizes of a few samples say nothing of the whole.
        self.suspects.add(
            Clue { role: Role::Retains, stack, object, holder },
            None,
            Some(event.time("allocationTime")?),
        );
        Some(())
    }

    fn stack(&mut self, event: Value<'_>) -> Option<StackId> {
        let key = event.key("stackTrace")?;
        if let Some(&stack) = self.stacks.get(&key) {
            return Some(stack);
        }
        let frames = event.get("stackTrace")?.items("frames")?;
        let frames = frames.into_iter().map(|it| self.frame(it)).collect::<Option<Vec<_>>>()?;
        let stack = self.sites.stacks.stack(&frames);
        self.stacks.insert(key, stack);
        Some(stack)
    }

    fn frame(&mut self, frame: Value<'_>) -> Option<FrameId> {
        // Native and generated methods have the line -1 or 0.
        let line = frame.size("lineNumber").filter(|&line| line as i32 > 0);
        Some(*self.frames.entry((frame.key("method")?, line)).or_insert_with(|| {
            let name = method_name(frame).unwrap_or_else(|| "(unknown method)".to_owned());
            let identity = format!("{name}:{}", line.unwrap_or(0));
            self.sites.stacks.frame(identity.as_bytes(), |_| Frame {
                name,
                line,
                ..Frame::default()
            })
        }))
    }
}

fn method_name(frame: Value<'_>) -> Option<String> {
    let method = frame.get("method")?;
    let class = method.get("type")?.text("name")?.replace('/', ".");
    Some(format!("{class}.{}", method.text("name")?))
}
