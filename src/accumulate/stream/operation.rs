//! One event of the stream. It serializes as its line, without the time.

use crate::accumulate::arenas::PageAction;
use crate::accumulate::arguments::{Count, Gains, Pool, SliceBegin, SliceEnd};
use crate::base::scan::Scan;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::hash::BuildHasher;

#[derive(Debug, Serialize)]
#[serde(tag = "ev", rename_all = "snake_case")]
pub(crate) enum Operation<'a> {
    SliceBegin(SliceBegin<'a>),
    SliceEnd(SliceEnd<'a>),
    PhaseBegin {
        name: Text<'a>,
    },
    PhaseEnd,
    ConcurrentBegin {
        name: Text<'a>,
        #[serde(skip_serializing_if = "Option::is_none")]
        id: Option<Id<'a>>,
    },
    ConcurrentEnd {
        #[serde(skip_serializing_if = "Option::is_none")]
        id: Option<Id<'a>>,
    },
    Scc {
        index: u64,
        ms: f64,
    },
    Count {
        name: Count,
    },
    Heap {
        used: u64,
        #[serde(skip_serializing_if = "Option::is_none")]
        committed: Option<u64>,
    },
    FreeList {
        reason: Text<'a>,
        pools: Cow<'a, [Pool]>,
    },
    Symbol {
        address: Text<'a>,
        function: Text<'a>,
        #[serde(skip_serializing_if = "Option::is_none")]
        file: Option<Text<'a>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        line: Option<u64>,
    },
    #[serde(untagged)]
    Arena(ArenaOperation<'a>),
    #[serde(untagged)]
    File(FileOperation<'a>),
    #[serde(untagged)]
    Block(BlockOperation<'a>),
}

/// The operations that may belong to a thread's run.
#[derive(Debug, Serialize)]
#[serde(tag = "ev", rename_all = "snake_case")]
pub(crate) enum ArenaOperation<'a> {
    ArenaBegin {
        id: Id<'a>,
        name: Text<'a>,
        #[serde(skip_serializing_if = "Option::is_none")]
        thread: Option<Id<'a>>,
    },
    ArenaAdd {
        id: Id<'a>,
        #[serde(flatten)]
        gains: Gains,
    },
    ArenaReset {
        id: Id<'a>,
    },
    ArenaEnd {
        id: Id<'a>,
    },
    Pages {
        allocator: Text<'a>,
        action: PageAction,
        bytes: u64,
        #[serde(skip_serializing_if = "Option::is_none")]
        thread: Option<Id<'a>>,
    },
    Recycler {
        #[serde(flatten)]
        gains: Gains,
        #[serde(skip_serializing_if = "Option::is_none")]
        thread: Option<Id<'a>>,
    },
}

#[derive(Debug, Serialize)]
#[serde(tag = "ev", rename_all = "snake_case")]
pub(crate) enum FileOperation<'a> {
    FileOpen {
        id: Id<'a>,
        name: Text<'a>,
    },
    FileClose {
        id: Id<'a>,
    },
    FileAlloc {
        id: Id<'a>,
        offset: u64,
        size: u64,
        tag: Text<'a>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        stack: Vec<Text<'a>>,
    },
    FileFree {
        id: Id<'a>,
        offset: u64,
        size: u64,
    },
    NativeSnapshot,
}

#[derive(Debug, Serialize)]
#[serde(tag = "ev", rename_all = "snake_case")]
pub(crate) enum BlockOperation<'a> {
    Tag {
        name: Text<'a>,
    },
    Alloc {
        address: Text<'a>,
        asked: u64,
        #[serde(skip_serializing_if = "Option::is_none")]
        got: Option<u64>,
        stack: Vec<Text<'a>>,
    },
    Free {
        address: Text<'a>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        stack: Vec<Text<'a>>,
    },
    Write {
        address: Text<'a>,
    },
}

/// A string that is borrowed from its line unless it has escapes, even inside a list.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Text<'a>(#[serde(borrow)] pub Cow<'a, str>);

impl<'a> From<&'a str> for Text<'a> {
    fn from(text: &'a str) -> Self {
        Self(text.into())
    }
}

impl std::ops::Deref for Text<'_> {
    type Target = str;
    fn deref(&self) -> &str {
        &self.0
    }
}

impl AsRef<str> for Text<'_> {
    fn as_ref(&self) -> &str {
        self
    }
}

/// Names an arena, a memory file or a thread.
#[derive(Debug, Serialize)]
#[serde(untagged)]
pub(crate) enum Id<'a> {
    Number(u64),
    Name(Text<'a>),
}

impl<'a> Id<'a> {
    /// `255`, `"255"` and the `"0xff"` that `%p` prints are one id.
    pub fn of(text: Text<'a>) -> Self {
        let mut scan = Scan(text.as_bytes());
        let number = match text.starts_with("0x") {
            true => scan.hex().filter(|_| scan.0.is_empty()),
            false => text.parse().ok(),
        };
        number.map_or(Self::Name(text), Self::Number)
    }

    /// A name becomes a 64-bit hash, which keeps nothing once what it named has ended.
    pub fn number(&self) -> u64 {
        match self {
            Self::Number(number) => *number,
            Self::Name(name) => foldhash::quality::FixedState::default().hash_one(&**name),
        }
    }

    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Number(number) => number.to_string().into(),
            Self::Name(name) => Cow::Borrowed(name),
        }
    }
}
