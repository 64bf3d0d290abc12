//! NBT, read in place: a value is its tag and its bytes, and nothing is built of what isn't asked for.
//!
//! fastnbt was rejected. It recurses without limit and panics on a list of end tags, so one damaged
//! chunk would end the process.

use crate::support::error::invalid;
use crate::support::{Error, Result};
use crate::world::limits;

const END: u8 = 0;
const FLOAT: u8 = 5;
const DOUBLE: u8 = 6;
const BYTE_ARRAY: u8 = 7;
const STRING: u8 = 8;
const LIST: u8 = 9;
const COMPOUND: u8 = 10;
const INT_ARRAY: u8 = 11;
const LONG_ARRAY: u8 = 12;
/// Of the tags from 1 to 6: four whole numbers and two floats.
const NUMBER_BYTES: [usize; 6] = [1, 2, 4, 8, 4, 8];

/// Each accessor gives nothing for a value of another type.
#[derive(Clone, Copy)]
pub(crate) struct Nbt<'a> {
    tag: u8,
    /// May run on past the value, whose end is found only when something after it is wanted.
    payload: &'a [u8],
}

impl<'a> Nbt<'a> {
    /// Checks the structure of the whole.
    pub(crate) fn root(bytes: &'a [u8]) -> Result<Self> {
        let root = Self::start(bytes)?;
        match skip(root.payload, COMPOUND, 0) {
            Ok(_) => Ok(root),
            Err(Damage::CutShort) => Err(Error::CutShort),
            Err(Damage::TooDeep) => limits::NBT_DEPTH.check(limits::NBT_DEPTH.most + 1).map(|()| root),
            Err(Damage::Tag(tag)) => Err(invalid!("its NBT is damaged: there is no tag of type {tag}")),
        }
    }

    fn start(bytes: &'a [u8]) -> Result<Self> {
        match bytes.split_first().ok_or(Error::CutShort)? {
            (&COMPOUND, rest) => {
                let (_name, payload) = counted::<2>(rest, 1).map_err(|_| Error::CutShort)?;
                Ok(Self { tag: COMPOUND, payload })
            }
            _ => Err(invalid!("it doesn't start as NBT does")),
        }
    }

    /// A compound's names and values.
    pub(crate) fn fields(self) -> impl Iterator<Item = (&'a [u8], Self)> {
        let mut rest = if self.tag == COMPOUND { self.payload } else { &[] };
        let mut last_tag = None;
        std::iter::from_fn(move || {
            let next = match last_tag {
                Some(tag) => skip(rest, tag, 0).ok()?,
                None => rest,
            };
            let (&tag, named) = next.split_first()?;
            if tag == END {
                return None;
            }
            let (name, payload) = counted::<2>(named, 1).ok()?;
            rest = payload;
            last_tag = Some(tag);
            Some((name, Self { tag, payload }))
        })
    }

    /// The first field of a compound that has one of these names.
    #[inline]
    pub(crate) fn field(self, names: &[&str]) -> Option<Self> {
        self.fields_named([names])[0]
    }

    /// As [`Self::field`] for several, in one pass.
    #[inline]
    pub(crate) fn fields_named<const N: usize>(self, names: [&[&str]; N]) -> [Option<Self>; N] {
        let mut found = [None; N];
        for (name, value) in self.fields() {
            if let Some(index) = names.iter().position(|names| names.iter().any(|wanted| wanted.as_bytes() == name)) {
                found[index].get_or_insert(value);
            }
            if found.iter().all(Option::is_some) {
                break;
            }
        }
        found
    }

    /// A list's values.
    pub(crate) fn items(self) -> impl Iterator<Item = Self> {
        let (tag, count, mut payload) = list(self.payload).ok().filter(|_| self.tag == LIST).unwrap_or_default();
        (0..count).map_while(move |index| {
            if index > 0 {
                payload = skip(payload, tag, 0).ok()?;
            }
            Some(Self { tag, payload })
        })
    }

    /// A whole number of any width.
    pub(crate) fn number(self) -> Option<i64> {
        let width = *NUMBER_BYTES[..4].get(usize::from(self.tag).checked_sub(1)?)?;
        let (first, rest) = self.payload.get(..width)?.split_first()?;
        Some(rest.iter().fold(i64::from(*first as i8), |number, byte| number << 8 | i64::from(*byte)))
    }

    /// A float of either width.
    pub(crate) fn float(self) -> Option<f64> {
        match self.tag {
            FLOAT => Some(f32::from_be_bytes(*self.payload.first_chunk()?).into()),
            DOUBLE => Some(f64::from_be_bytes(*self.payload.first_chunk()?)),
            _ => None,
        }
    }

    pub(crate) fn text(self) -> Option<&'a str> {
        str::from_utf8(self.string()?).ok()
    }

    /// A string's bytes, in Java's form of UTF-8.
    pub(crate) fn string(self) -> Option<&'a [u8]> {
        self.array::<2>(STRING, 1)
    }

    pub(crate) fn bytes(self) -> Option<&'a [u8]> {
        self.array::<4>(BYTE_ARRAY, 1)
    }

    /// Each is big-endian.
    pub(crate) fn ints(self) -> Option<&'a [[u8; 4]]> {
        Some(self.array::<4>(INT_ARRAY, 4)?.as_chunks().0)
    }

    /// Each is big-endian.
    pub(crate) fn longs(self) -> Option<&'a [[u8; 8]]> {
        Some(self.array::<4>(LONG_ARRAY, 8)?.as_chunks().0)
    }

    fn array<const COUNT_BYTES: usize>(self, tag: u8, size: usize) -> Option<&'a [u8]> {
        counted::<COUNT_BYTES>(self.payload, size).ok().filter(|_| self.tag == tag).map(|(items, _)| items)
    }
}

/// Small, so that walking the bytes stays in registers.
#[derive(Clone, Copy)]
enum Damage {
    CutShort,
    TooDeep,
    Tag(u8),
}

type Walked<T> = std::result::Result<T, Damage>;

#[inline]
fn count<const BYTES: usize>(bytes: &[u8]) -> Walked<(usize, &[u8])> {
    let (count, rest) = bytes.split_first_chunk::<BYTES>().ok_or(Damage::CutShort)?;
    Ok((count.iter().fold(0, |count, byte| count << 8 | usize::from(*byte)), rest))
}

/// The items of a size that follow their count, and then the rest.
#[inline]
fn counted<const BYTES: usize>(bytes: &[u8], size: usize) -> Walked<(&[u8], &[u8])> {
    let (count, rest) = count::<BYTES>(bytes)?;
    rest.split_at_checked(count.saturating_mul(size)).ok_or(Damage::CutShort)
}

/// The tag of a list's items, their count, and their bytes.
#[inline]
fn list(bytes: &[u8]) -> Walked<(u8, usize, &[u8])> {
    let (tag, rest) = bytes.split_first().ok_or(Damage::CutShort)?;
    count::<4>(rest).map(|(count, rest)| (*tag, count, rest))
}

pub(crate) fn block_name(bytes: &[u8]) -> Result<&str> {
    str::from_utf8(bytes).map_err(|_| {
        invalid!(
            "the block name \"{}\" is not valid UTF-8; save it again from the game or an editor",
            bytes.escape_ascii()
        )
    })
}

/// What follows a value.
#[inline(always)]
fn skip(bytes: &[u8], tag: u8, depth: u64) -> Walked<&[u8]> {
    match tag {
        STRING => Ok(counted::<2>(bytes, 1)?.1),
        LIST | COMPOUND => skip_nested(bytes, tag, depth),
        1..=6 => bytes.get(NUMBER_BYTES[usize::from(tag - 1)]..).ok_or(Damage::CutShort),
        BYTE_ARRAY => Ok(counted::<4>(bytes, 1)?.1),
        INT_ARRAY => Ok(counted::<4>(bytes, 4)?.1),
        LONG_ARRAY => Ok(counted::<4>(bytes, 8)?.1),
        _ => Err(Damage::Tag(tag)),
    }
}

fn skip_nested(mut bytes: &[u8], tag: u8, depth: u64) -> Walked<&[u8]> {
    if depth > limits::NBT_DEPTH.most {
        return Err(Damage::TooDeep);
    }
    if tag == LIST {
        // Every value takes a byte at least, so a false count soon runs out of them.
        let (item, count, rest) = list(bytes)?;
        return (0..count).try_fold(rest, |rest, _| skip(rest, item, depth + 1));
    }
    loop {
        match bytes.split_first().ok_or(Damage::CutShort)? {
            (&END, rest) => return Ok(rest),
            (&field, named) => bytes = skip(counted::<2>(named, 1)?.1, field, depth + 1)?,
        }
    }
}
