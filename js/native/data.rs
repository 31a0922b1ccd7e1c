//! A JavaScript value, read from the bytes that `src/data.ts` writes. It borrows their text.

use serde::{Serialize, Serializer};

use crate::failure::{Failure, bug};

pub enum Data<'a> {
    Null,
    Bool(bool),
    Signed(i64),
    Unsigned(u64),
    Float(f64),
    Text(&'a str),
    List(Vec<Data<'a>>),
    Object(Vec<(&'a str, Data<'a>)>),
}

impl<'a> Data<'a> {
    pub fn of(bytes: &'a [u8]) -> Result<Self, Failure> {
        Reader(bytes).value().ok_or_else(|| bug("a value was written wrongly"))
    }

    pub fn text(&self) -> Option<&'a str> {
        if let Data::Text(text) = self { Some(text) } else { None }
    }

    /// What is no list is its own one item.
    pub fn items(&self) -> &[Self] {
        if let Data::List(items) = self { items } else { std::slice::from_ref(self) }
    }

    pub fn members(&self) -> &[(&'a str, Self)] {
        if let Data::Object(members) = self { members } else { &[] }
    }
}

impl Serialize for Data<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Data::Null => serializer.serialize_unit(),
            Data::Bool(truth) => serializer.serialize_bool(*truth),
            Data::Signed(number) => serializer.serialize_i64(*number),
            Data::Unsigned(number) => serializer.serialize_u64(*number),
            Data::Float(number) => serializer.serialize_f64(*number),
            Data::Text(text) => serializer.serialize_str(text),
            Data::List(items) => serializer.collect_seq(items),
            Data::Object(members) => {
                serializer.collect_map(members.iter().map(|(key, value)| (key, value)))
            }
        }
    }
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn value(&mut self) -> Option<Data<'a>> {
        Some(match self.take::<1>()? {
            [0] => Data::Null,
            [1] => Data::Bool(false),
            [2] => Data::Bool(true),
            [3] => Data::Signed(f64::from_le_bytes(self.take()?) as i64),
            [4] => Data::Signed(i64::from_le_bytes(self.take()?)),
            [5] => Data::Unsigned(u64::from_le_bytes(self.take()?)),
            [6] => Data::Float(f64::from_le_bytes(self.take()?)),
            [7] => Data::Text(self.text()?),
            [8] => Data::List(self.counted(Self::value)?),
            [9] => Data::Object(self.counted(|reader| Some((reader.text()?, reader.value()?)))?),
            _ => return None,
        })
    }

    fn counted<T>(&mut self, read: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let count = self.count()?;
        let mut all = Vec::with_capacity(count);
        for _ in 0..count {
            all.push(read(self)?);
        }
        Some(all)
    }

    fn text(&mut self) -> Option<&'a str> {
        let count = self.count()?;
        simdutf8::basic::from_utf8(self.0.split_off(..count)?).ok()
    }

    fn count(&mut self) -> Option<usize> {
        self.take().map(|bytes| u32::from_le_bytes(bytes) as usize)
    }

    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.0.split_off(..N)?.try_into().ok()
    }
}
