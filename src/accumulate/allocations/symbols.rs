//! Names for the addresses in stacks, which may come before or after their use.

use crate::base::scan::Scan;
use crate::model::allocations::{Frame, Stacks};
use foldhash::HashMap;

/// Any text, but `0x00FF` and `0xff` are the same one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Address {
    Number(u64),
    Text(Box<str>),
}

impl Address {
    pub fn new(text: &str) -> Self {
        let mut scan = Scan(text.as_bytes());
        match scan.hex() {
            Some(number) if text.starts_with("0x") && scan.0.is_empty() => Self::Number(number),
            _ => Self::Text(text.into()),
        }
    }

    fn number(&self) -> Option<u64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Symbols(HashMap<Address, Frame>);

impl Symbols {
    /// A later name for the same address replaces the earlier one.
    pub fn insert(&mut self, address: &str, function: &str, file: Option<&str>, line: Option<u64>) {
        let address = Address::new(address);
        let (name, file) = (function.to_owned(), file.map(str::to_owned));
        let frame = Frame { name, address: address.number(), file, line, ..Frame::default() };
        self.0.insert(address, frame.tidied());
    }

    /// Turns the frames that were given as addresses into what is known of them.
    pub fn resolve(&self, mut stacks: Stacks) -> Stacks {
        for frame in &mut stacks.frames {
            let address = Address::new(&frame.name);
            if let Some(known) = self.0.get(&address).cloned().or(address.number().map(Frame::at)) {
                *frame = known;
            }
        }
        stacks
    }
}
