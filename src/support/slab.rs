//! One large zeroed allocation, on huge pages where the system has them.
//!
//! Filling a fresh `Vec` of a hundred megabytes is bound by page faults, and huge pages take one
//! fault where ordinary pages take 512.

use std::io::Read;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

use super::Result;
use super::error::invalid;

#[derive(Debug)]
pub(crate) struct Slab<T> {
    memory: MmapMut,
    element: PhantomData<T>,
}

impl<T: Pod> Slab<T> {
    /// Unlike `vec!`, fails with a message if the memory isn't there.
    pub(crate) fn zeroed(len: usize) -> Result<Self> {
        let bytes = len.saturating_mul(size_of::<T>());
        let memory = MmapMut::map_anon(bytes).map_err(|_| invalid!("there is not enough memory for {bytes} bytes"))?;
        // Only a hint: a kernel without huge pages refuses it, and nothing is lost.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Ok(Self { memory, element: PhantomData })
    }
}

impl Slab<u8> {
    /// The next `len` bytes. Only pages that are written take memory, so a length that lies costs nothing.
    pub(crate) fn read_from(mut reader: impl Read, len: usize) -> Result<Self> {
        let mut bytes = Self::zeroed(len)?;
        reader.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}

impl<T: Pod> Deref for Slab<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.memory)
    }
}

impl<T: Pod> DerefMut for Slab<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.memory)
    }
}
