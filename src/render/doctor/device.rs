//! The adapter, and those of its limits and features that Seamscope depends on.

use serde::Serialize;
use wgpu::{DeviceType, DownlevelFlags};

use crate::render::Gpu;

#[derive(Serialize)]
pub(crate) struct DeviceSummary {
    pub adapter: AdapterSummary,
    pub limits: Vec<Capability<u64>>,
    pub features: Vec<Capability<bool>>,
}

#[derive(Serialize)]
pub(crate) struct AdapterSummary {
    pub name: String,
    pub kind: &'static str,
    /// As `WGPU_BACKEND` spells it.
    pub backend: &'static str,
    /// Its name and version, as far as the backend tells them.
    pub driver: String,
}

/// A limit or a feature.
#[derive(Serialize)]
pub(crate) struct Capability<T> {
    /// As wgpu calls it.
    pub name: &'static str,
    pub value: T,
    pub used_for: &'static str,
}

impl DeviceSummary {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self { adapter: adapter(&gpu.adapter), limits: limits(gpu), features: features(gpu) }
    }
}

fn adapter(info: &wgpu::AdapterInfo) -> AdapterSummary {
    let kind = match info.device_type {
        DeviceType::DiscreteGpu => "discrete",
        DeviceType::IntegratedGpu => "integrated",
        DeviceType::VirtualGpu => "virtual",
        DeviceType::Cpu => "software",
        DeviceType::Other => "other",
    };
    let driver = format!("{} {}", info.driver, info.driver_info).trim().to_owned();
    AdapterSummary { name: info.name.clone(), kind, backend: info.backend.to_str(), driver }
}

fn limits(gpu: &Gpu) -> Vec<Capability<u64>> {
    let limits = gpu.device.limits();
    let limit = |name, value, used_for| Capability { name, value, used_for };
    vec![
        limit("max_texture_dimension_2d", limits.max_texture_dimension_2d.into(), "A side of a page or a picture"),
        limit("max_texture_dimension_3d", limits.max_texture_dimension_3d.into(), "A side of a volume's tile atlas"),
        limit("max_storage_buffer_binding_size", limits.max_storage_buffer_binding_size, "A world's faces; heatmaps"),
        limit("max_buffer_size", limits.max_buffer_size, "Reading a picture back"),
    ]
}

fn features(gpu: &Gpu) -> Vec<Capability<bool>> {
    let filters_f32 = gpu.device.features().contains(wgpu::Features::FLOAT32_FILTERABLE);
    let downlevel = |name, flag, used_for| Capability { name, value: gpu.downlevel.contains(flag), used_for };
    vec![
        Capability { name: "float32_filterable", value: filters_f32, used_for: "Volumes in the format f32" },
        Capability {
            name: "texture_compression_bc_sliced_3d",
            value: gpu.device.features().contains(Gpu::BLOCKS_IN_3D),
            used_for: "Sampling bc4 volumes as blocks",
        },
        downlevel("anisotropic_filtering", DownlevelFlags::ANISOTROPIC_FILTERING, "Anisotropy in the Atlas scene"),
        downlevel("fragment_storage", DownlevelFlags::FRAGMENT_STORAGE, "The Atlas view"),
        downlevel("vertex_storage", DownlevelFlags::VERTEX_STORAGE, "The World views"),
        downlevel("indirect_execution", DownlevelFlags::INDIRECT_EXECUTION, "The World views"),
        downlevel("base_vertex", DownlevelFlags::BASE_VERTEX, "The World views"),
    ]
}
