//! The numbers behind a glTF accessor, of any type, stride or sparseness. The `gltf` crate's own reader takes only
//! floats for positions, and panics on a damaged file.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType};
use gltf::json::buffer::View;
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index};
use rustc_hash::FxHashMap;

use super::{GltfFile, item};
use crate::atlas::limits;
use crate::support::Result;
use crate::support::error::invalid;

/// Reads each accessor once, since many primitives may share one.
pub(super) struct Accessors<'a> {
    gltf: &'a GltfFile,
    vectors: FxHashMap<usize, Arc<[Vec3]>>,
    uvs: FxHashMap<usize, Arc<[Vec2]>>,
    /// How many have been read of each.
    elements: u64,
    corners: u64,
}

/// Where some elements lie in a buffer view.
#[derive(Clone, Copy)]
struct Stretch {
    view: Index<View>,
    offset: u64,
    count: usize,
    component: ComponentType,
}

fn whole_number(bytes: &[u8], component: ComponentType) -> u32 {
    bytes[..component.size()].iter().rev().fold(0, |number, byte| number << 8 | u32::from(*byte))
}

fn number(bytes: &[u8], component: ComponentType, is_normalised: bool) -> f32 {
    let bits = whole_number(bytes, component);
    let (value, most) = match component {
        ComponentType::F32 => return f32::from_bits(bits),
        ComponentType::I8 => (f32::from(bits as i8), f32::from(i8::MAX)),
        ComponentType::U8 => (bits as f32, f32::from(u8::MAX)),
        ComponentType::I16 => (f32::from(bits as i16), f32::from(i16::MAX)),
        ComponentType::U16 => (bits as f32, f32::from(u16::MAX)),
        ComponentType::U32 => (bits as f32, u32::MAX as f32),
    };
    if is_normalised { (value / most).max(-1.0) } else { value }
}

impl<'a> Accessors<'a> {
    pub(super) fn new(gltf: &'a GltfFile) -> Self {
        Self { gltf, vectors: FxHashMap::default(), uvs: FxHashMap::default(), elements: 0, corners: 0 }
    }

    pub(super) fn vectors(&mut self, index: Index<Accessor>) -> Result<Arc<[Vec3]>> {
        if !self.vectors.contains_key(&index.value()) {
            let read = self.floats(index)?.into_iter().map(Vec3::from_array).collect();
            self.vectors.insert(index.value(), read);
        }
        Ok(Arc::clone(&self.vectors[&index.value()]))
    }

    pub(super) fn uvs(&mut self, index: Index<Accessor>) -> Result<Arc<[Vec2]>> {
        if !self.uvs.contains_key(&index.value()) {
            let read = self.floats(index)?.into_iter().map(Vec2::from_array).collect();
            self.uvs.insert(index.value(), read);
        }
        Ok(Arc::clone(&self.uvs[&index.value()]))
    }

    /// A primitive's indices. With none, its vertices come in order.
    pub(super) fn corners(&mut self, index: Option<Index<Accessor>>, vertices: usize) -> Result<Vec<u32>> {
        let stated = index.map(|index| item(&self.gltf.root.accessors, index, "accessor")).transpose()?;
        self.corners = self.corners.saturating_add(stated.map_or(vertices as u64, |accessor| accessor.count.0));
        limits::MODEL_TRIANGLES.check(self.corners / 3)?;
        match stated {
            Some(accessor) => Ok(self.read::<u32, 1>(accessor, whole_number)?.into_flattened()),
            None => Ok((0..vertices as u32).collect()),
        }
    }

    pub(super) fn floats<const N: usize>(&mut self, index: Index<Accessor>) -> Result<Vec<[f32; N]>> {
        let accessor = item(&self.gltf.root.accessors, index, "accessor")?;
        self.elements = self.elements.saturating_add(accessor.count.0.saturating_mul(N.div_ceil(4) as u64));
        limits::MODEL_ATTRIBUTES.check(self.elements)?;
        self.read(accessor, |bytes, component| number(bytes, component, accessor.normalized))
    }

    fn read<T: Copy + Default, const N: usize>(
        &self,
        accessor: &Accessor,
        decode: impl Fn(&[u8], ComponentType) -> T + Copy,
    ) -> Result<Vec<[T; N]>> {
        let component = match (accessor.component_type, accessor.type_) {
            (Checked::Valid(GenericComponentType(component)), Checked::Valid(kind)) if kind.multiplicity() == N => {
                component
            }
            _ => return Err(invalid!("an accessor is of the wrong type")),
        };
        let count = accessor.count.0 as usize;
        let offset = accessor.byte_offset.unwrap_or_default().0;
        let mut elements = match accessor.buffer_view {
            Some(view) => self.stretch(Stretch { view, offset, count, component }, decode)?,
            None if accessor.sparse.is_some() => vec![[T::default(); N]; count],
            None => return Err(invalid!("an accessor has no data")),
        };
        if let Some(sparse) = &accessor.sparse {
            let Checked::Valid(IndexComponentType(of_indices)) = sparse.indices.component_type else {
                return Err(invalid!("an accessor is of the wrong type"));
            };
            let count = (sparse.count.0 as usize).min(count);
            let values =
                Stretch { view: sparse.values.buffer_view, offset: sparse.values.byte_offset.0, count, component };
            let view = sparse.indices.buffer_view;
            let places = Stretch { view, offset: sparse.indices.byte_offset.0, count, component: of_indices };
            for ([place], value) in self.stretch(places, whole_number)?.into_iter().zip(self.stretch(values, decode)?) {
                *elements.get_mut(place as usize).ok_or_else(|| invalid!("a sparse index is out of range"))? = value;
            }
        }
        Ok(elements)
    }

    fn stretch<T, const N: usize>(
        &self,
        Stretch { view, offset, count, component }: Stretch,
        decode: impl Fn(&[u8], ComponentType) -> T,
    ) -> Result<Vec<[T; N]>> {
        let view = item(&self.gltf.root.buffer_views, view, "buffer view")?;
        let element_bytes = N * component.size();
        let stride = view.byte_stride.map_or(0, |stride| stride.0).max(element_bytes);
        let bytes = self.gltf.view_bytes(view)?.get(offset as usize..).unwrap_or_default();
        let held = bytes.len().checked_sub(element_bytes).map_or(0, |spare| spare / stride + 1);
        if held < count {
            return Err(invalid!("an accessor runs past the end of its buffer view"));
        }
        let element = |bytes: &[u8]| std::array::from_fn(|lane| decode(&bytes[lane * component.size()..], component));
        Ok(bytes.chunks(stride).take(count).map(element).collect())
    }
}
