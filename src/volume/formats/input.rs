//! A stream that knows how much of it is left, so that no stored size is trusted for an allocation.

use std::io::{self, Read, SeekFrom};

use byteorder::{LE, ReadBytesExt};

use crate::support::slab::Slab;
use crate::support::source::Reader;
use crate::support::{Error, Result, Source};

pub(crate) struct FileStream {
    reader: Box<dyn Reader>,
    position: u64,
    len: u64,
}

impl FileStream {
    pub(crate) fn open(source: &Source) -> Result<Self> {
        Ok(Self { reader: source.open()?, position: 0, len: source.byte_len()? })
    }

    pub(crate) fn len(&self) -> u64 {
        self.len
    }

    pub(crate) fn position(&self) -> u64 {
        self.position
    }

    /// Fails unless this many bytes are left.
    pub(crate) fn expect(&self, bytes: u64) -> Result<()> {
        if bytes > self.len.saturating_sub(self.position) { Err(Error::CutShort) } else { Ok(()) }
    }

    pub(crate) fn seek_to(&mut self, position: u64) -> Result<()> {
        if position != self.position {
            self.position = self.reader.seek(SeekFrom::Start(position))?;
        }
        Ok(())
    }

    pub(crate) fn skip(&mut self, bytes: u64) -> Result<()> {
        self.expect(bytes)?;
        self.position += bytes;
        Ok(self.reader.seek_relative(bytes as i64)?)
    }

    /// Appends the next `bytes` to `out`.
    pub(crate) fn append(&mut self, bytes: u64, out: &mut Vec<u8>) -> Result<()> {
        self.expect(bytes)?;
        let start = out.len();
        out.resize(start + bytes as usize, 0);
        Ok(self.read_exact(&mut out[start..])?)
    }

    pub(crate) fn read_slab(&mut self, bytes: u64) -> Result<Slab<u8>> {
        self.expect(bytes)?;
        Slab::read_from(self, bytes as usize)
    }

    /// Bytes that follow their count.
    pub(crate) fn read_counted(&mut self) -> Result<Vec<u8>> {
        let len = self.read_u32::<LE>()?;
        let mut bytes = Vec::new();
        self.append(len.into(), &mut bytes)?;
        Ok(bytes)
    }

    /// For keywords, which are only held against ASCII.
    pub(crate) fn read_string(&mut self) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.read_counted()?).into_owned())
    }

    pub(crate) fn read_mask<const WORDS: usize>(&mut self) -> Result<[u64; WORDS]> {
        let mut mask = [0; WORDS];
        self.read_u64_into::<LE>(&mut mask)?;
        Ok(mask)
    }
}

impl Read for FileStream {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let bytes = self.reader.read(out)?;
        self.position += bytes as u64;
        Ok(bytes)
    }
}
