//! Volumes to cut into bricks, and the dice that choose everything.

use glam::{IVec3, Vec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

pub struct Dice(Pcg64);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg64::seed_from_u64(seed))
    }

    pub fn unit(&mut self) -> f32 {
        self.0.random()
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.0.random_range(0..end)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

/// Every cell of a box at the origin, x fastest.
pub fn cells(size: IVec3) -> impl Iterator<Item = IVec3> {
    (0..size.element_product()).map(move |index| cell_at(index, size))
}

pub fn cell_at(index: i32, size: IVec3) -> IVec3 {
    IVec3::new(index % size.x, index / size.x % size.y, index / size.x / size.y)
}

pub fn index_of(cell: IVec3, size: IVec3) -> usize {
    ((cell.z * size.y + cell.y) * size.x + cell.x) as usize
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// A ball with billows, and empty corners.
    Cloud,
    /// Data in every voxel, up to the bounds.
    Fog,
    /// Thin sheets, with many empty pages.
    Wisps,
    /// A cloud whose every voxel is off by up to a fifth.
    Grainy,
}

/// Values from 0 to 1.
pub struct Field {
    pub size: IVec3,
    pub values: Vec<f32>,
}

impl Field {
    pub fn new(shape: Shape, size: IVec3, dice: &mut Dice) -> Self {
        let mut wave = || (Vec3::from([(); 3].map(|()| dice.unit() - 0.5)) * 0.7, dice.unit() * 6.3);
        let waves = [(); 8].map(|()| wave());
        let mut value = |voxel: IVec3| {
            let billow =
                waves.iter().map(|(along, phase)| (along.dot(voxel.as_vec3()) + phase).sin()).sum::<f32>() / 4.0;
            let radius = ((voxel.as_vec3() + 0.5) / size.as_vec3() * 2.0 - 1.0).length();
            let cloud = 0.9 - radius + 0.2 * billow;
            match shape {
                Shape::Cloud => cloud,
                Shape::Fog => 0.5 + 0.25 * billow,
                Shape::Wisps => 0.7 * billow - 0.3 * radius,
                Shape::Grainy => cloud * (0.8 + 0.2 * dice.unit()),
            }
        };
        Self { size, values: cells(size).map(|voxel| value(voxel).clamp(0.0, 1.0)).collect() }
    }

    /// Clamped at the bounds, as many engines fill their outermost borders.
    pub fn at(&self, voxel: IVec3) -> f32 {
        self.values[index_of(voxel.clamp(IVec3::ZERO, self.size - 1), self.size)]
    }

    /// As an NRRD file's bytes.
    pub fn to_nrrd(&self) -> Vec<u8> {
        let IVec3 { x, y, z } = self.size;
        let header = format!("NRRD0004\ntype: float\nsizes: {x} {y} {z}\nendian: little\nencoding: raw\n\n");
        header.bytes().chain(self.values.iter().flat_map(|value| value.to_le_bytes())).collect()
    }
}
