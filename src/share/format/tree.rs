//! A JSON value in few bytes, without a schema.
//!
//! Tags, numbers and text go to a stream each, and a list of objects is stored field by field, so
//! that like bytes lie together. Names are spelled out: the deflate dictionary makes them cheap.

use crate::base::bytes::{ByteReader, write_varint};
use serde_json::{Map, Number, Value};
use std::collections::BTreeSet;

/// The longest JSON text that a tree may stand for.
pub(super) const MAX_JSON_BYTES: usize = 512 << 10;
const MAX_DEPTH: usize = 32;
/// Ends a text, since UTF-8 never holds it.
pub(super) const END: u8 = 0xff;

const NULL: u8 = 0;
const FALSE: u8 = 1;
const TRUE: u8 = 2;
const TEXT: u8 = 3;
const LIST: u8 = 4;
const OBJECT: u8 = 5;
const TABLE: u8 = 6;
const NEGATIVE: u8 = 7;
const ZERO: u8 = 8;
const KIB: u8 = 9;
const MIB: u8 = 10;
const DOUBLE: u8 = 11;
/// Plus the power of ten, which is within `MAX_POWER` of zero.
const DECIMAL: u8 = 64;
const MAX_POWER: i32 = 48;

/// Tags, numbers and text.
pub(super) fn write(value: &Value) -> [Vec<u8>; 3] {
    let mut writer = Writer::default();
    writer.value(value);
    [writer.tags, writer.numbers, writer.text]
}

/// Fields that were null come back absent.
pub(super) fn read(streams: [&[u8]; 3]) -> Option<Value> {
    let [tags, numbers, text] = streams.map(ByteReader);
    Parser { tags, numbers, text, bytes_left: MAX_JSON_BYTES }.value(0)
}

#[derive(Default)]
struct Writer {
    tags: Vec<u8>,
    numbers: Vec<u8>,
    text: Vec<u8>,
}

impl Writer {
    fn value(&mut self, value: &Value) {
        match value {
            Value::Null => self.tags.push(NULL),
            Value::Bool(is_true) => self.tags.push(if *is_true { TRUE } else { FALSE }),
            Value::Number(number) => self.number(number),
            Value::String(text) => {
                self.tags.push(TEXT);
                self.text(text);
            }
            Value::Object(_) => {
                self.tags.push(OBJECT);
                self.fields(std::slice::from_ref(value));
            }
            Value::Array(items) => {
                let is_table = !items.is_empty() && items.iter().all(Value::is_object);
                self.tagged(if is_table { TABLE } else { LIST }, items.len() as u64);
                match is_table {
                    true => self.fields(items),
                    false => items.iter().for_each(|item| self.value(item)),
                }
            }
        }
    }

    /// The names that any of the objects has, then each one's values.
    fn fields(&mut self, objects: &[Value]) {
        let mut names = BTreeSet::new();
        for (name, value) in objects.iter().filter_map(Value::as_object).flatten() {
            names.extend((!value.is_null() && !name.is_empty()).then_some(name));
        }
        names.iter().for_each(|name| self.text(name));
        self.text("");
        for name in names {
            objects.iter().for_each(|object| self.value(&object[name]));
        }
    }

    fn text(&mut self, text: &str) {
        self.text.extend(text.bytes().chain([END]));
    }

    fn tagged(&mut self, tag: u8, number: u64) {
        self.tags.push(tag);
        write_varint(&mut self.numbers, number);
    }

    fn number(&mut self, number: &Number) {
        let double = number.as_f64().unwrap_or(0.0);
        if double == 0.0 {
            return self.tags.push(ZERO);
        }
        self.tags.extend((double < 0.0).then_some(NEGATIVE));
        let whole = number.as_u64().or(number.as_i64().map(i64::unsigned_abs));
        let (mut digits, mut power) = whole.map_or_else(|| decimal(double.abs()), |it| (it, 0));
        match whole {
            Some(it) if it % (1 << 20) == 0 => return self.tagged(MIB, it >> 20),
            Some(it) if it % (1 << 10) == 0 => return self.tagged(KIB, it >> 10),
            _ => {}
        }
        // Below 128 a number takes one byte anyway, and one tag throughout a column takes none.
        while digits >= 128 && digits % 10 == 0 {
            (digits, power) = (digits / 10, power + 1);
        }
        match power.abs() <= MAX_POWER {
            true => self.tagged((i32::from(DECIMAL) + power) as u8, digits),
            false => self.tagged(DOUBLE, double.abs().to_bits()),
        }
    }
}

/// The fewest digits that read back as `value`, and the power of ten that they are multiplied by.
fn decimal(value: f64) -> (u64, i32) {
    let text = format!("{value:e}");
    let (digits, power) = text.split_once('e').unwrap_or((&text, "0"));
    let digits = digits.replace('.', "");
    (digits.parse().unwrap_or(0), power.parse().unwrap_or(0) + 1 - digits.len() as i32)
}

struct Parser<'a> {
    tags: ByteReader<'a>,
    numbers: ByteReader<'a>,
    text: ByteReader<'a>,
    /// Of the JSON text. Each part is charged no more than it takes there.
    bytes_left: usize,
}

impl Parser<'_> {
    fn value(&mut self, depth: usize) -> Option<Value> {
        if depth > MAX_DEPTH {
            return None;
        }
        Some(match self.tags.byte()? {
            NULL => Value::Null,
            FALSE => false.into(),
            TRUE => true.into(),
            TEXT => self.text()?.into(),
            LIST => {
                let length = self.length()?;
                (0..length).map(|_| self.value(depth + 1)).collect::<Option<_>>()?
            }
            OBJECT => self.objects(1, depth)?.pop()?,
            TABLE => {
                let length = self.length()?;
                self.objects(length, depth)?.into()
            }
            NEGATIVE => {
                let tag = self.tags.byte()?;
                let size = self.number(tag)?;
                let whole = size.as_u64().and_then(|size| 0i64.checked_sub_unsigned(size));
                whole.map_or(Value::from(-size.as_f64()?), Value::from)
            }
            tag => self.number(tag)?.into(),
        })
    }

    fn objects(&mut self, count: usize, depth: usize) -> Option<Vec<Value>> {
        let mut names = Vec::new();
        while let Some(name) = Some(self.text()?).filter(|name| !name.is_empty()) {
            names.push(name);
        }
        let mut objects = vec![Map::new(); count];
        for name in names {
            for (index, object) in objects.iter_mut().enumerate() {
                let value = self.value(depth + 1)?;
                if !value.is_null() {
                    // Reading the name paid for one use of it.
                    self.charge(4 + if index > 0 { name.len() } else { 0 })?;
                    object.insert(name.clone(), value);
                }
            }
        }
        Some(objects.into_iter().map(Value::Object).collect())
    }

    fn number(&mut self, tag: u8) -> Option<Number> {
        let digits = if tag == ZERO { 0 } else { self.numbers.varint()? };
        let power = i32::from(tag) - i32::from(DECIMAL);
        let whole = match tag {
            ZERO => Some(0),
            KIB => Some(digits.checked_mul(1 << 10)?),
            MIB => Some(digits.checked_mul(1 << 20)?),
            DOUBLE => return Number::from_f64(f64::from_bits(digits)),
            _ if power.abs() > MAX_POWER => return None,
            _ if power < 0 => None,
            _ => 10u64.checked_pow(power as u32).and_then(|scale| digits.checked_mul(scale)),
        };
        match whole {
            Some(whole) => Some(whole.into()),
            None => Number::from_f64(format!("{digits}e{power}").parse().ok()?),
        }
    }

    fn text(&mut self) -> Option<String> {
        let text = self.text.take(memchr::memchr(END, self.text.0)?)?;
        self.text.byte()?;
        self.charge(text.len())?;
        String::from_utf8(text.to_vec()).ok()
    }

    fn length(&mut self) -> Option<usize> {
        let length = self.numbers.length()?;
        self.charge(length).map(|()| length)
    }

    fn charge(&mut self, bytes: usize) -> Option<()> {
        self.bytes_left = self.bytes_left.checked_sub(bytes)?;
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::seeded;
    use proptest::prelude::*;
    use serde_json::json;

    fn read_back(value: &Value) -> Option<Value> {
        read(write(value).each_ref().map(Vec::as_slice))
    }

    #[test]
    fn lists_objects_and_tables_read_back() {
        let value =
            json!({ "rows": [{ "a": 1, "b": "é" }, { "a": -2.5 }, {}], "list": [[], true, null] });
        assert_eq!(read_back(&value), Some(value));
    }

    #[test]
    fn depth_and_length_are_capped() {
        assert_eq!(read([&[LIST; 100], &[1; 100], &[]]), None);
        assert_eq!(read([&[TABLE], &[0xff, 0xff, 0xff, 0x7f], &[END]]), None);
    }

    proptest! {
        #![proptest_config(seeded(512))]

        #[test]
        fn numbers_stay_exact(bits: u64, shift in 0..64u32, places in 0..9i32) {
            let whole = json!([bits >> shift, bits << shift, bits as i64 >> shift]);
            prop_assert_eq!(read_back(&whole), Some(whole));
            for double in [f64::from_bits(bits), (bits >> shift) as f64 / 10f64.powi(places)] {
                let back = read_back(&json!(double)).unwrap().as_f64();
                prop_assert_eq!(back, Some(double).filter(|double| double.is_finite()));
            }
        }
    }
}
