//! A chunk's metadata: the layout of its events and constants, which differs between JDKs.

use super::encoding::{Text, count, number};
use crate::base::bytes::ByteReader;
use foldhash::HashMap;
use std::sync::Arc;

/// A JDK's metadata takes about 100 KB.
const METADATA_BYTES: usize = 8 << 20;
/// Of elements, and of values inside values. Real ones stay below 8.
pub(super) const DEPTH: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    Number,
    Bytes(usize),
    Text,
    Fields,
}

pub(super) struct Type {
    pub name: Arc<str>,
    pub layout: Layout,
    pub fields: Vec<Field>,
}

pub(super) struct Field {
    pub name: Arc<str>,
    pub type_id: u64,
    /// The value is a key into the pool of its type.
    pub is_key: bool,
    pub is_array: bool,
}

#[derive(Default)]
pub(super) struct Types {
    pub by_id: HashMap<u64, Type>,
    pub utc_offset_minutes: Option<i32>,
}

impl Types {
    /// `body` follows the record's size and type.
    pub fn read(body: &[u8]) -> Option<Self> {
        let reader = &mut ByteReader(Some(body).filter(|body| body.len() <= METADATA_BYTES)?);
        (0..3).try_for_each(|_| number(reader).map(drop))?;
        let mut strings = Vec::new();
        for _ in 0..count(reader)? {
            strings.push(Text::read(reader)?.decode().unwrap_or_default().into());
        }
        let mut types = Self::default();
        types.element(reader, &strings, &mut Vec::new(), 0)?;
        Some(types)
    }

    /// Where these fields lie in an event that holds only numbers and keys up to them.
    pub fn positions(&self, event: &Type, names: [&str; 3]) -> Option<[usize; 3]> {
        let is_number = |field: &&Field| {
            let layout = self.by_id.get(&field.type_id).map(|of| of.layout);
            !field.is_array && (field.is_key || layout == Some(Layout::Number))
        };
        let position =
            |name: &str| event.fields.iter().take_while(is_number).position(|it| *it.name == *name);
        Some([position(names[0])?, position(names[1])?, position(names[2])?])
    }

    /// Reads an element and its children. One that is a field goes into `fields`.
    fn element(
        &mut self,
        reader: &mut ByteReader<'_>,
        strings: &[Arc<str>],
        fields: &mut Vec<Field>,
        depth: usize,
    ) -> Option<()> {
        let string =
            |reader: &mut ByteReader<'_>| strings.get(usize::try_from(number(reader)?).ok()?);
        let element = string(reader).filter(|_| depth < DEPTH)?;
        let mut attributes = Vec::new();
        for _ in 0..count(reader)? {
            attributes.push((string(reader)?, string(reader)?));
        }
        let mut own_fields = Vec::new();
        for _ in 0..count(reader)? {
            self.element(reader, strings, &mut own_fields, depth + 1)?;
        }
        let text = |key: &str| attributes.iter().find(|it| **it.0 == *key).map(|it| it.1);
        let integer = |key| text(key)?.parse::<i64>().ok();
        match &**element {
            "class" => {
                let name = text("name")?.clone();
                let layout = match &*name {
                    "char" | "short" | "int" | "long" => Layout::Number,
                    "boolean" | "byte" => Layout::Bytes(1),
                    "float" => Layout::Bytes(4),
                    "double" => Layout::Bytes(8),
                    "java.lang.String" => Layout::Text,
                    _ => Layout::Fields,
                };
                self.by_id.insert(integer("id")? as u64, Type { name, layout, fields: own_fields });
            }
            "field" => fields.push(Field {
                name: text("name")?.clone(),
                type_id: integer("class")? as u64,
                is_key: text("constantPool").is_some_and(|it| &**it == "true"),
                is_array: integer("dimension") == Some(1),
            }),
            "region" => {
                let summer_ms = integer("dst").unwrap_or(0);
                let minutes = integer("gmtOffset").map(|ms| ms.saturating_add(summer_ms) / 60_000);
                self.utc_offset_minutes =
                    minutes.filter(|it| it.abs() <= 18 * 60).map(|it| it as i32);
            }
            _ => {}
        }
        Some(())
    }
}
