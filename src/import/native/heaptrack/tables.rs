//! Strings, addresses and stack nodes. Each counts from 1, and 0 is none.

use super::{index, number};
use crate::base::scan::{self, Scan};
use crate::model::allocations::{
    Frame, FrameId, StackId, StackTable, Stacks, TOO_MANY_FRAMES, TOO_MANY_STACKS,
};
use crate::model::limits;

/// Calls inlined into one another at one address.
const INLINED_FRAMES: usize = 256;

#[derive(Clone, Default)]
pub(super) struct Tables {
    strings: Vec<Box<str>>,
    /// The frames at each, innermost first.
    addresses: Vec<Box<[FrameId]>>,
    nodes: Vec<StackId>,
    stacks: StackTable,
}

impl Tables {
    pub fn add_string(&mut self, scan: &mut Scan<'_>, has_length: bool) -> Option<()> {
        if has_length {
            number(scan)?;
        }
        scan.eat(" ");
        self.strings.push(scan::text(&scan.0[..scan.0.len().min(limits::NAME_BYTES)]).into());
        Some(())
    }

    /// Reads an index. Empty when the string is unknown or the line has ended.
    fn string(&self, scan: &mut Scan<'_>) -> Option<String> {
        match if scan.0.is_empty() { 0 } else { index(scan)? } {
            0 => Some(String::new()),
            position => Some(self.strings.get(position - 1)?.to_string()),
        }
    }

    pub fn add_address(&mut self, scan: &mut Scan<'_>) -> Option<()> {
        let (address, module) = (number(scan)?, self.string(scan)?);
        let mut frames = Vec::new();
        while frames.is_empty() || (!scan.0.is_empty() && frames.len() < INLINED_FRAMES) {
            let (function, source) = (self.string(scan)?, self.string(scan)?);
            let line = if scan.0.is_empty() { 0 } else { number(scan)? };
            let mut frame =
                if function.is_empty() { Frame::at(address) } else { Frame::named(&function) };
            frame.file = [&source, &module].into_iter().find(|file| !file.is_empty()).cloned();
            frame.line = Some(line).filter(|&line| line > 0 && !source.is_empty());
            frames.push(self.stacks.frame(frame.to_string().as_bytes(), |_| frame));
        }
        self.addresses.push(frames.into());
        Some(())
    }

    pub fn add_node(&mut self, scan: &mut Scan<'_>) -> Option<()> {
        let (address, caller) = (index(scan)?, self.stack(index(scan)?)?);
        let frames = match address {
            0 => &[],
            _ => &**self.addresses.get(address - 1)?,
        };
        self.nodes
            .push(frames.iter().rfold(caller, |caller, &frame| self.stacks.call(caller, frame)));
        Some(())
    }

    pub fn stack(&self, node: usize) -> Option<StackId> {
        node.checked_sub(1).map_or(Some(StackId::EMPTY), |index| self.nodes.get(index).copied())
    }

    /// Which limit it has passed.
    pub fn refusal(&self) -> Option<&'static str> {
        let has_many_frames = self.strings.len().max(self.addresses.len()) > limits::FRAMES;
        (self.stacks.refusal()).or(has_many_frames.then_some(TOO_MANY_FRAMES)).or((self
            .nodes
            .len()
            > limits::STACKS)
            .then_some(TOO_MANY_STACKS))
    }

    pub fn finish(self) -> Stacks {
        self.stacks.finish()
    }
}
