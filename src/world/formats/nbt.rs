//! NBT, read in place: a value is its tag and its bytes, and nothing is built of what isn't asked for.
//!
//! fastnbt was rejected. It recurses without limit and panics on a list of end tags, so one damaged
//! chunk would end the process.

use crate::support::error::invalid;
use crate::support::{Error, Result};
use crate::world::limits;

const END: u8 = 0;
const BYTE_ARRAY: u8 = 7;
const STRING: u8 = 8;
const LIST: u8 = 9;
const COMPOUND: u8 = 10;
const INT_ARRAY: u8 = 11;
const LONG_ARRAY: u8 = 12;

/// Each accessor gives nothing for a value of another type.
#[derive(Clone, Copy)]
pub struct Nbt<'a> {
    tag: u8,
    payload: &'a [u8],
}

impl<'a> Nbt<'a> {
    /// Checks the structure of the whole.
    pub fn root(bytes: &'a [u8]) -> Result<Self> {
        let root = Self::start(bytes)?;
        take_value(&mut { root.payload }, COMPOUND, 0)
    }

    /// The root of bytes that may stop anywhere. Its fields stop at the first that isn't whole.
    pub fn start(mut bytes: &'a [u8]) -> Result<Self> {
        if take(&mut bytes, 1)? != [COMPOUND] {
            return Err(invalid!("it doesn't start as NBT does"));
        }
        take_counted::<2>(&mut bytes, 1)?;
        Ok(Self { tag: COMPOUND, payload: bytes })
    }

    /// A compound's names and values.
    pub fn fields(self) -> impl Iterator<Item = (&'a [u8], Self)> {
        let mut rest = if self.tag == COMPOUND { self.payload } else { &[] };
        std::iter::from_fn(move || {
            let tag = take(&mut rest, 1).ok().filter(|tag| *tag != [END])?[0];
            Some((take_counted::<2>(&mut rest, 1).ok()?, take_value(&mut rest, tag, 0).ok()?))
        })
    }

    /// The first field of a compound that has one of these names.
    pub fn field(self, names: &[&str]) -> Option<Self> {
        self.fields().find(|(name, _)| names.iter().any(|wanted| wanted.as_bytes() == *name)).map(|(_, value)| value)
    }

    /// A list's values.
    pub fn items(self) -> impl Iterator<Item = Self> {
        let (tag, mut rest) = if self.tag == LIST { (self.payload[0], &self.payload[5..]) } else { (END, &[][..]) };
        std::iter::from_fn(move || if rest.is_empty() { None } else { take_value(&mut rest, tag, 0).ok() })
    }

    /// A whole number of any width.
    pub fn number(self) -> Option<i64> {
        let (first, rest) = self.payload.split_first().filter(|_| (1..=4).contains(&self.tag))?;
        Some(rest.iter().fold(i64::from(*first as i8), |number, byte| number << 8 | i64::from(*byte)))
    }

    pub fn text(self) -> Option<&'a str> {
        str::from_utf8(self.payload.get(2..).filter(|_| self.tag == STRING)?).ok()
    }

    pub fn bytes(self) -> Option<&'a [u8]> {
        self.payload.get(4..).filter(|_| self.tag == BYTE_ARRAY)
    }

    /// Each is big-endian.
    pub fn longs(self) -> Option<&'a [[u8; 8]]> {
        Some(self.payload.get(4..).filter(|_| self.tag == LONG_ARRAY)?.as_chunks().0)
    }
}

#[inline]
fn take<'a>(rest: &mut &'a [u8], count: usize) -> Result<&'a [u8]> {
    rest.split_off(..count).map_or_else(|| Err(Error::CutShort), Ok)
}

#[inline]
fn take_count<const BYTES: usize>(rest: &mut &[u8]) -> Result<usize> {
    Ok(take(rest, BYTES)?.iter().fold(0, |count, byte| count << 8 | usize::from(*byte)))
}

/// A count, and then that many items of a size.
#[inline]
fn take_counted<'a, const BYTES: usize>(rest: &mut &'a [u8], size: usize) -> Result<&'a [u8]> {
    let count = take_count::<BYTES>(rest)?;
    take(rest, count.saturating_mul(size))
}

fn take_value<'a>(rest: &mut &'a [u8], tag: u8, depth: u64) -> Result<Nbt<'a>> {
    let start = *rest;
    match tag {
        1..=6 => _ = take(rest, [1, 2, 4, 8, 4, 8][usize::from(tag - 1)])?,
        STRING => _ = take_counted::<2>(rest, 1)?,
        BYTE_ARRAY => _ = take_counted::<4>(rest, 1)?,
        INT_ARRAY => _ = take_counted::<4>(rest, 4)?,
        LONG_ARRAY => _ = take_counted::<4>(rest, 8)?,
        LIST => {
            limits::NBT_DEPTH.check(depth)?;
            let item = take(rest, 1)?[0];
            // Every value takes a byte at least, so a false count soon runs out of them.
            for _ in 0..take_count::<4>(rest)? {
                take_value(rest, item, depth + 1)?;
            }
        }
        COMPOUND => {
            limits::NBT_DEPTH.check(depth)?;
            while let &[field @ 1..=u8::MAX] = take(rest, 1)? {
                take_counted::<2>(rest, 1)?;
                take_value(rest, field, depth + 1)?;
            }
        }
        _ => return Err(invalid!("its NBT is damaged: there is no tag of type {tag}")),
    }
    Ok(Nbt { tag, payload: &start[..start.len() - rest.len()] })
}
