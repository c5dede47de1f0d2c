//! The wire format of protocol buffers.

use crate::base::bytes::ByteReader;

#[derive(Clone, Copy)]
pub(super) enum Wire<'a> {
    Number(u64),
    Bytes(&'a [u8]),
    /// Of a fixed width, which no field of a profile has.
    Other,
}

/// A field's number and its value.
pub(super) fn field<'a>(reader: &mut ByteReader<'a>) -> Option<(u64, Wire<'a>)> {
    let key = reader.varint()?;
    let value = match key & 7 {
        0 => Wire::Number(reader.varint()?),
        1 => reader.take(8).map(|_| Wire::Other)?,
        2 => Wire::Bytes(reader.length().and_then(|length| reader.take(length))?),
        5 => reader.take(4).map(|_| Wire::Other)?,
        _ => return None,
    };
    Some((key >> 3, value))
}

/// A message whose fields are all whole.
#[derive(Clone, Copy)]
pub(super) struct Message<'a>(&'a [u8]);

impl<'a> Message<'a> {
    pub fn read(bytes: &'a [u8]) -> Option<Self> {
        let mut reader = ByteReader(bytes);
        while !reader.0.is_empty() {
            field(&mut reader)?;
        }
        Some(Self(bytes))
    }

    fn values(self, number: u64) -> impl Iterator<Item = Wire<'a>> {
        let mut reader = ByteReader(self.0);
        let fields = std::iter::from_fn(move || field(&mut reader));
        fields.filter(move |field| field.0 == number).map(|field| field.1)
    }

    /// A missing field is 0.
    pub fn number(self, number: u64) -> u64 {
        match self.values(number).last() {
            Some(Wire::Number(value)) => value,
            _ => 0,
        }
    }

    /// They may be packed or come one by one.
    pub fn numbers(self, number: u64) -> Option<Vec<u64>> {
        let mut all = Vec::new();
        for value in self.values(number) {
            match value {
                Wire::Number(value) => all.push(value),
                Wire::Bytes(bytes) => {
                    let mut packed = ByteReader(bytes);
                    while !packed.0.is_empty() {
                        all.push(packed.varint()?);
                    }
                }
                Wire::Other => return None,
            }
        }
        Some(all)
    }

    /// The strings or the messages of a repeated field.
    pub fn parts(self, number: u64) -> impl Iterator<Item = &'a [u8]> {
        self.values(number)
            .filter_map(|it| if let Wire::Bytes(bytes) = it { Some(bytes) } else { None })
    }
}
