//! Call stacks, each held once: a stack is its caller's stack plus one frame.

use super::demangled;
use crate::base::scan;
use crate::base::wire::{Decode, Encode};
use crate::model::limits;
use foldhash::HashMap;
use std::fmt;

/// Why a file is refused once its table has overflowed.
pub(crate) const TOO_MANY_FRAMES: &str = "it has more than 2 million different frames";
pub(crate) const TOO_MANY_STACKS: &str =
    "it has more than 16 million different stacks, with their callers";
const TOO_MUCH_TEXT: &str = "the names of its frames take more than 512 MiB";
/// Where frames point into a table of strings, a small file can repeat a long name in millions.
const TEXT_BYTES: usize = 512 << 20;

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct Frame {
    /// The function, or the address in hexadecimal where no symbol is known.
    pub name: String,
    pub address: Option<u64>,
    /// The source file, or else the library.
    pub file: Option<String>,
    pub line: Option<u64>,
    /// It is the allocator's or the standard library's, and says nothing of who allocated.
    pub is_allocator: bool,
}

impl Frame {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// A frame of which only the address is known.
    pub fn at(address: u64) -> Self {
        Self { name: format!("{address:#x}"), address: Some(address), ..Self::default() }
    }

    pub fn has_symbol(&self) -> bool {
        self.address.is_none_or(|address| self.name != Self::at(address).name)
    }

    /// `sites.c:11`, without the folder, or `line 11`.
    pub fn place(&self) -> Option<String> {
        let line = self.line?;
        let file = self.file.as_ref().and_then(|file| file.rsplit(['/', '\\']).next());
        Some(file.map_or(format!("line {line}"), |file| format!("{file}:{line}")))
    }

    /// Demangled. Template instances have names of any length, so a long one is cut, not refused.
    pub fn tidied(mut self) -> Self {
        self.name = demangled(&self.name).unwrap_or(self.name);
        for text in self.file.iter_mut().chain([&mut self.name]) {
            text.truncate(text.floor_char_boundary(limits::NAME_BYTES));
            text.shrink_to_fit();
        }
        self
    }
}

/// `grow (sites.c:11)`.
impl fmt::Display for Frame {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(out, "{} ({file}:{line})", self.name),
            (Some(file), None) => write!(out, "{} ({file})", self.name),
            (None, Some(line)) => write!(out, "{} (line {line})", self.name),
            (None, None) => out.write_str(&self.name),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Encode, Decode)]
pub(crate) struct FrameId(pub u32);

/// Greater than the id of its caller. The default is the stack with no frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
pub(crate) struct StackId(pub u32);

impl StackId {
    pub const EMPTY: Self = Self(0);

    /// An index that no stack has gives a stack without frames.
    pub fn at_index(index: usize) -> Self {
        Self(u32::try_from(index).unwrap_or(0))
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct Stacks {
    pub frames: Vec<Frame>,
    /// The caller and the innermost frame of each stack but the empty one, by id.
    pub links: Vec<(StackId, FrameId)>,
}

impl Stacks {
    /// Every stack, the empty one first and each after its caller.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = StackId> + use<> {
        (0..=self.links.len() as u32).map(StackId)
    }

    /// The caller and the innermost frame. A link that could loop, as a damaged saved report may
    /// hold, ends the stack.
    fn link(&self, stack: StackId) -> Option<(StackId, FrameId)> {
        let &(caller, frame) = self.links.get(stack.index().checked_sub(1)?)?;
        (caller < stack && (frame.0 as usize) < self.frames.len()).then_some((caller, frame))
    }

    pub fn caller(&self, stack: StackId) -> Option<StackId> {
        self.link(stack).map(|(caller, _)| caller)
    }

    /// The stack and its callers, without the empty stack.
    pub fn outwards(&self, stack: StackId) -> impl Iterator<Item = StackId> {
        std::iter::successors(Some(stack), |&stack| self.caller(stack))
            .take_while(|&stack| self.link(stack).is_some())
    }

    /// At each stack's index, whether `test` holds for its innermost frame.
    pub fn innermost(&self, test: impl Fn(&Frame) -> bool) -> Vec<bool> {
        let passes: Vec<bool> = self.frames.iter().map(test).collect();
        let passed = |stack| self.link(stack).is_some_and(|(_, frame)| passes[frame.0 as usize]);
        self.ids().map(passed).collect()
    }

    /// Innermost first.
    pub fn frames(&self, stack: StackId) -> impl Iterator<Item = &Frame> {
        self.frames_and_ids(stack).map(|(_, frame)| frame)
    }

    pub fn frames_and_ids(&self, stack: StackId) -> impl Iterator<Item = (FrameId, &Frame)> {
        std::iter::successors(self.link(stack), |&(caller, _)| self.link(caller))
            .map(|(_, frame)| (frame, &self.frames[frame.0 as usize]))
    }

    /// Makes a function that counts a stack's innermost frames for which `test` holds.
    pub fn leading(&self, test: impl Fn(&Frame) -> bool) -> impl Fn(StackId) -> usize {
        let passes: Vec<bool> = self.frames.iter().map(test).collect();
        move |stack| self.frames_and_ids(stack).take_while(|(id, _)| passes[id.0 as usize]).count()
    }
}

/// Builds `Stacks`. Past its limits it adds nothing more, and says that it has overflowed.
#[derive(Clone, Debug, Default)]
pub(crate) struct StackTable {
    stacks: Stacks,
    frame_ids: HashMap<Box<[u8]>, FrameId>,
    /// At each stack's index, the first two frames that it called and the stacks that this made.
    /// Most stacks call no other, which spares the large table below and its cache misses.
    first_callees: Vec<[(FrameId, StackId); 2]>,
    stack_ids: HashMap<(StackId, FrameId), StackId>,
    text_bytes: usize,
    refusal: Option<&'static str>,
}

impl StackTable {
    /// The frame that is written as `text`. Only a new one is parsed.
    pub fn frame(&mut self, text: &[u8], parse: impl FnOnce(&str) -> Frame) -> FrameId {
        if let Some(&id) = self.frame_ids.get(text) {
            return id;
        }
        if self.stacks.frames.len() >= limits::FRAMES || self.text_bytes > TEXT_BYTES {
            self.refusal.get_or_insert(if self.text_bytes > TEXT_BYTES {
                TOO_MUCH_TEXT
            } else {
                TOO_MANY_FRAMES
            });
            return FrameId::default();
        }
        let id = FrameId(self.stacks.frames.len() as u32);
        self.stacks.frames.push(parse(&scan::text(text)).tidied());
        self.text_bytes += text.len();
        self.frame_ids.insert(text.into(), id);
        id
    }

    /// The stack in which `caller` has called `frame`.
    pub fn call(&mut self, caller: StackId, frame: FrameId) -> StackId {
        if self.refusal.is_some() {
            return caller;
        }
        if self.first_callees.len() <= caller.index() {
            self.first_callees.resize(self.stacks.links.len() + 1, Default::default());
        }
        let is_another = |callee: &(_, _)| (callee.0 != frame) & (callee.1 != StackId::EMPTY);
        let first = &mut self.first_callees[caller.index()];
        let known = match &mut first[usize::from(is_another(&first[0]))] {
            callee if is_another(callee) => self.stack_ids.entry((caller, frame)).or_default(),
            callee => {
                callee.0 = frame;
                &mut callee.1
            }
        };
        if *known == StackId::EMPTY && self.stacks.links.len() < limits::STACKS {
            self.stacks.links.push((caller, frame));
            *known = StackId(self.stacks.links.len() as u32);
        } else if *known == StackId::EMPTY {
            self.refusal = Some(TOO_MANY_STACKS);
        }
        *known
    }

    /// Adds all of `other`, with each frame as `rename` gives it. Gives the new id at each stack's
    /// index. Frames of one function and line become one, whatever their addresses.
    pub fn adopt(&mut self, other: &Stacks, rename: &dyn Fn(&Frame) -> Frame) -> Vec<StackId> {
        let renamed = other.frames.iter().map(rename);
        let frames: Vec<_> =
            renamed.map(|frame| self.frame(frame.to_string().as_bytes(), |_| frame)).collect();
        let mut adopted: Vec<StackId> = Vec::new();
        for stack in other.ids() {
            adopted.push(other.link(stack).map_or(StackId::EMPTY, |(caller, frame)| {
                self.call(adopted[caller.index()], frames[frame.0 as usize])
            }));
        }
        adopted
    }

    pub fn stack(&mut self, innermost_first: &[FrameId]) -> StackId {
        innermost_first.iter().rev().fold(StackId::EMPTY, |caller, &frame| self.call(caller, frame))
    }

    /// The stack of these names or addresses; `None` once the table has overflowed.
    pub fn stack_of_names(&mut self, innermost_first: &[impl AsRef<str>]) -> Option<StackId> {
        let stack = innermost_first.iter().rev().fold(StackId::EMPTY, |caller, name| {
            let frame = self.frame(name.as_ref().as_bytes(), Frame::named);
            self.call(caller, frame)
        });
        (!self.overflowed()).then_some(stack)
    }

    pub fn overflowed(&self) -> bool {
        self.refusal.is_some()
    }

    /// Which limit it has passed, as a reason to refuse the file.
    pub fn refusal(&self) -> Option<&'static str> {
        self.refusal
    }

    pub fn stacks(&self) -> &Stacks {
        &self.stacks
    }

    pub fn finish(self) -> Stacks {
        self.stacks
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stacks_share_their_callers() {
        let mut table = StackTable::default();
        let inner = table.stack_of_names(&["read", "parse", "main"]).unwrap();
        let outer = table.stack_of_names(&["parse", "main"]).unwrap();
        let stacks = table.finish();
        assert_eq!(stacks.caller(inner), Some(outer));
        let names: Vec<_> = stacks.frames(inner).map(Frame::to_string).collect();
        assert_eq!(names, ["read", "parse", "main"]);
    }

    #[test]
    fn damaged_links_end_the_stack() {
        let links = vec![(StackId(1), FrameId(0)), (StackId(0), FrameId(9))];
        let stacks = Stacks { frames: vec![Frame::named("main")], links };
        assert_eq!([1, 2, 3].map(|id| stacks.frames(StackId(id)).count()), [0; 3]);
    }
}
