//! Reads one line of the stream.
//!
//! One pass finds where each known key's value lies. Only those that the event has a use for are
//! then parsed, so a key means nothing on an event that it does not belong to.

use super::Misuse;
use super::operation::{ArenaOperation, BlockOperation, FileOperation, Id, Operation, Text};
use crate::accumulate::arenas::ArenaGains;
use crate::accumulate::arguments::{Gains, Pool, SliceBegin, SliceEnd};
use crate::base::scan::Scan;
use crate::base::{Nanos, words};
use crate::input::json;
use std::cell::Cell;

/// Declares `Fields`, with a method for each key that gives its `Field`.
macro_rules! fields {
    ($($key:ident)*) => {
        #[allow(non_camel_case_types)]
        enum Key {
            $($key,)*
            Unknown,
        }

        #[derive(Default)]
        pub(crate) struct Fields<'a> {
            $($key: Option<&'a str>,)*
            /// A bit for each `Key` that the line has and nothing has asked for.
            unread: Cell<u64>,
        }

        impl<'a> Fields<'a> {
            $(pub fn $key(&self) -> Field<'a> {
                self.unread.set(self.unread.get() & !(1 << Key::$key as u32));
                Field { key: stringify!($key), json: self.$key.filter(|&json| json != "null") }
            })*

            #[inline(always)]
            fn slot(&mut self, key: &str) -> Option<&mut Option<&'a str>> {
                match key {
                    $(stringify!($key) => {
                        *self.unread.get_mut() |= 1 << Key::$key as u32;
                        Some(&mut self.$key)
                    })*
                    _ => None,
                }
            }
        }
    };
}

fields! {
    gclens ev t id name thread reason stack
    zones_collected zones compartments faults more reset nonincremental index ms used committed
    request_count request_bytes alignment_bytes allocated_bytes reuse_count reuse_bytes
    freelist_count freelist_bytes allocator action bytes pools offset size tag
    address function file line asked got
}

#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    key: &'static str,
    /// Absent for `null` too.
    json: Option<&'a str>,
}

impl<'a> Field<'a> {
    pub fn is_present(self) -> bool {
        self.json.is_some()
    }

    #[inline]
    pub fn optional<T: Value<'a>>(self) -> Result<Option<T>, Misuse> {
        self.json.map(|json| T::read(json).ok_or_else(|| self.unfit(json))).transpose()
    }

    #[cold]
    fn unfit(self, json: &str) -> Misuse {
        Misuse::metadata("a key has a value that it cannot take", &format!("{}: {json}", self.key))
    }

    pub fn required<T: Value<'a>>(self) -> Result<T, Misuse> {
        self.optional()?.ok_or(Misuse::MissingKey(self.key))
    }

    fn or_default<T: Value<'a> + Default>(self) -> Result<T, Misuse> {
        Ok(self.optional()?.unwrap_or_default())
    }
}

/// What can be read from valid JSON, as leniently as a `printf` needs.
pub(crate) trait Value<'a>: Sized {
    fn read(json: &'a str) -> Option<Self>;
}

impl Value<'_> for u64 {
    fn read(json: &str) -> Option<Self> {
        const EXACT: std::ops::Range<f64> = 0.0..(1u64 << f64::MANTISSA_DIGITS) as f64;
        let whole = || f64::read(json).filter(|n| n.fract() == 0.0 && EXACT.contains(n));
        json.parse().ok().or_else(|| Some(whole()? as u64))
    }
}

impl Value<'_> for u32 {
    fn read(json: &str) -> Option<Self> {
        u64::read(json)?.try_into().ok()
    }
}

impl Value<'_> for f64 {
    fn read(json: &str) -> Option<Self> {
        json.parse().ok()
    }
}

impl Value<'_> for bool {
    fn read(json: &str) -> Option<Self> {
        match json {
            "true" | "1" => Some(true),
            "false" | "0" => Some(false),
            _ => None,
        }
    }
}

/// From milliseconds.
impl Value<'_> for Nanos {
    fn read(json: &str) -> Option<Self> {
        let mut scan = Scan(json.as_bytes());
        match scan.decimal() {
            Some(exact) if scan.0.is_empty() => exact.of(Nanos::MILLISECOND),
            _ => f64::read(json).map(Nanos::from_millis_f64),
        }
    }
}

impl<'a> Value<'a> for Text<'a> {
    fn read(json: &'a str) -> Option<Self> {
        match json.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(plain)
                if words::position(plain.as_bytes(), |word| word.equal(b'\\')).is_none() =>
            {
                Some(plain.into())
            }
            _ => serde_json::from_str(json).ok(),
        }
    }
}

impl<'a> Value<'a> for Id<'a> {
    fn read(json: &'a str) -> Option<Self> {
        match json.as_bytes().first()? {
            b'-' | b'0'..=b'9' => Some(Id::of(json.into())),
            _ => Text::read(json).map(Id::of),
        }
    }
}

impl<'a> Value<'a> for Vec<Text<'a>> {
    fn read(json: &'a str) -> Option<Self> {
        let mut texts = Vec::new();
        json::elements(json, |json| Text::read(json).map(|text| texts.push(text)))?;
        Some(texts)
    }
}

macro_rules! read_by_serde {
    ($($type:ty),*) => {
        $(impl<'a> Value<'a> for $type {
            fn read(json: &'a str) -> Option<Self> {
                serde_json::from_str(json).ok()
            }
        })*
    };
}

read_by_serde!(
    Vec<Pool>,
    crate::accumulate::arguments::Count,
    crate::accumulate::arenas::PageAction
);

impl<'a> Fields<'a> {
    /// Takes in a line. `None` unless it is one object, with no known key twice.
    pub fn fill(&mut self, line: &'a str) -> Option<()> {
        json::members(line, |key, value| {
            let earlier = match self.slot(key) {
                Some(slot) => slot.replace(value),
                None => self.fill_escaped(key, value),
            };
            earlier.is_none().then_some(())
        })
    }

    #[cold]
    fn fill_escaped(&mut self, key: &str, value: &'a str) -> Option<&'a str> {
        *self.unread.get_mut() |= 1 << Key::Unknown as u32;
        key.find('\\')?;
        self.slot(&Text::read(&format!("\"{key}\""))?)?.replace(value)
    }

    pub fn has_unread_key(&self) -> bool {
        self.unread.get() != 0
    }

    pub fn operation(&self) -> Result<Operation<'a>, Misuse> {
        let kind: Text<'_> = self.ev().required()?;
        Ok(match &*kind {
            "slice_begin" => Operation::SliceBegin(SliceBegin {
                reason: self.reason().optional()?,
                zones_collected: self.zones_collected().optional()?,
                zones: self.zones().optional()?,
                compartments: self.compartments().optional()?,
                faults: self.faults().optional()?,
            }),
            "slice_end" => Operation::SliceEnd(SliceEnd {
                more: self.more().or_default()?,
                reset: self.reset().optional()?,
                nonincremental: self.nonincremental().optional()?,
                faults: self.faults().optional()?,
            }),
            "phase_begin" => Operation::PhaseBegin { name: self.name().required()? },
            "phase_end" => Operation::PhaseEnd,
            "concurrent_begin" => Operation::ConcurrentBegin {
                name: self.name().required()?,
                id: self.id().optional()?,
            },
            "concurrent_end" => Operation::ConcurrentEnd { id: self.id().optional()? },
            "scc" => Operation::Scc { index: self.index().required()?, ms: self.ms().required()? },
            "count" => Operation::Count { name: self.name().required()? },
            "heap" => Operation::Heap {
                used: self.used().required()?,
                committed: self.committed().optional()?,
            },
            "free_list" => Operation::FreeList {
                reason: self.reason().or_default()?,
                pools: self.pools().required::<Vec<Pool>>()?.into(),
            },
            "symbol" => Operation::Symbol {
                address: self.address().required()?,
                function: self.function().required()?,
                file: self.file().optional()?,
                line: self.line().optional()?,
            },
            other => (self.block_operation(other)?.map(Operation::Block))
                .or(self.arena_operation(other)?.map(Operation::Arena))
                .or(self.file_operation(other)?.map(Operation::File))
                .ok_or_else(|| Misuse::UnknownEvent(other.to_owned()))?,
        })
    }

    fn arena_operation(&self, kind: &str) -> Result<Option<ArenaOperation<'a>>, Misuse> {
        Ok(Some(match kind {
            "arena_begin" => ArenaOperation::ArenaBegin {
                id: self.id().required()?,
                name: self.name().required()?,
                thread: self.thread().optional()?,
            },
            "arena_add" => {
                ArenaOperation::ArenaAdd { id: self.id().required()?, gains: self.gains()? }
            }
            "arena_reset" => ArenaOperation::ArenaReset { id: self.id().required()? },
            "arena_end" => ArenaOperation::ArenaEnd { id: self.id().required()? },
            "pages" => ArenaOperation::Pages {
                allocator: self.allocator().required()?,
                action: self.action().required()?,
                bytes: self.bytes().required()?,
                thread: self.thread().optional()?,
            },
            "recycler" => {
                ArenaOperation::Recycler { gains: self.gains()?, thread: self.thread().optional()? }
            }
            _ => return Ok(None),
        }))
    }

    fn gains(&self) -> Result<Gains, Misuse> {
        Ok(Gains(ArenaGains {
            request_count: self.request_count().or_default()?,
            request_bytes: self.request_bytes().or_default()?,
            alignment_bytes: self.alignment_bytes().or_default()?,
            allocated_bytes: self.allocated_bytes().or_default()?,
            reuse_count: self.reuse_count().or_default()?,
            reuse_bytes: self.reuse_bytes().or_default()?,
            freelist_count: self.freelist_count().or_default()?,
            freelist_bytes: self.freelist_bytes().or_default()?,
        }))
    }

    fn file_operation(&self, kind: &str) -> Result<Option<FileOperation<'a>>, Misuse> {
        Ok(Some(match kind {
            "file_open" => {
                FileOperation::FileOpen { id: self.id().required()?, name: self.name().required()? }
            }
            "file_close" => FileOperation::FileClose { id: self.id().required()? },
            "file_alloc" => FileOperation::FileAlloc {
                id: self.id().required()?,
                offset: self.offset().required()?,
                size: self.size().required()?,
                tag: self.tag().required()?,
                stack: self.stack().or_default()?,
            },
            "file_free" => FileOperation::FileFree {
                id: self.id().required()?,
                offset: self.offset().required()?,
                size: self.size().required()?,
            },
            "native_snapshot" => FileOperation::NativeSnapshot,
            _ => return Ok(None),
        }))
    }

    fn block_operation(&self, kind: &str) -> Result<Option<BlockOperation<'a>>, Misuse> {
        Ok(Some(match kind {
            "tag" => BlockOperation::Tag { name: self.name().required()? },
            "alloc" => BlockOperation::Alloc {
                address: self.address().required()?,
                asked: self.asked().required()?,
                got: self.got().optional()?,
                stack: self.stack().required()?,
            },
            "free" => BlockOperation::Free {
                address: self.address().required()?,
                stack: self.stack().or_default()?,
            },
            "write" => BlockOperation::Write { address: self.address().required()? },
            _ => return Ok(None),
        }))
    }
}
