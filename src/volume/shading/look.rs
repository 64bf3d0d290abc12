//! How a volume is shown with nothing tuned: what is drawn, how dense and how bright it is, where it stands, and how
//! it shadows itself.

use glam::{DAffine3, DMat3, DVec2, DVec3, IVec3};

use super::content::{Content, LookSettings, LookStyle, UpAxis};
use super::framing;
use super::light::{Cloud, Shadows};
use super::quantity::Quantity;
use crate::support::Result;
use crate::support::camera::{Camera, Heading, Orbit, box_corners};
use crate::volume::grid::bounds::Bounds;
use crate::volume::stages::BuiltSvt;
use crate::volume::svt::{SvtLayout, SvtPage, SvtViewpoint};

/// Towards the sun, with y up.
pub(crate) const SUN: DVec3 = DVec3::new(-0.62, 0.7, 0.3544);

#[derive(Debug)]
pub(crate) struct Look {
    pub content: Content,
    /// The channel that the panels go by: the one that is drawn, or a vector's x.
    pub channel: usize,
    pub up: UpAxis,
    /// From voxels counted from the SVT's origin to the scene, which has y up.
    pub voxels_to_scene: DAffine3,
    /// The voxels that hold data, from the SVT's origin.
    pub data: Bounds,
    /// A voxel in the midst of what is framed, for slices to start at.
    pub middle: IVec3,
    /// Extinction per unit of the scene at the top of the window.
    pub extinction: f32,
    /// Between samples, in voxels of the mip that is sampled. A small volume fills the view, so it gets shorter steps.
    pub step: f32,
    pub shadows: Shadows,
    /// Points of the scene around what is dense enough to see.
    outline: Vec<DVec3>,
}

impl Look {
    /// The way that the camera looks when a volume opens.
    pub(crate) const HEADING: Heading = Heading { yaw: -28.0, pitch: -14.0 };

    /// With `held`, the look of another frame of the sequence, all but the shadows stays as it is there.
    pub(crate) fn fitted(built: &BuiltSvt, settings: &LookSettings, held: Option<&Self>) -> Result<Self> {
        let mips = &*built.mips;
        let data = mips.data();
        let mut content = match held {
            Some(held) => held.content.clone(),
            None => Content::chosen(built, settings, data)?,
        };
        let channel = content.quantity.channels()[0];

        let up = settings.up.unwrap_or(if built.volume.contents.z_up { UpAxis::Z } else { UpAxis::Y });
        let upright = match up {
            UpAxis::Y => DMat3::IDENTITY,
            UpAxis::Z => DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y),
        };
        let voxels_to_scene = DAffine3::from_mat3(upright) * mips.voxels_to_world();
        let towards = |direction: DVec3| voxels_to_scene.matrix3.inverse() * direction.normalize();

        let focus = framing::focus(mips, data);
        let cloud = Cloud::new(mips, content.quantity, focus, |value| content.density(value));
        let (extinction, outline, middle) = match held {
            Some(held) => (held.extinction, held.outline.clone(), held.middle),
            None => {
                let extinction = cloud.fitted_extinction(towards(DVec3::Z), towards(DVec3::X));
                let heat = content.fire.as_ref().map(|fire| {
                    Cloud::new(mips, Quantity::Channel(fire.channel), focus, |value| fire.window.density(value))
                });
                if let Some((fire, heat)) = content.fire.as_mut().zip(heat.as_ref())
                    && settings.fire_window.is_none()
                {
                    fire.expose_for(cloud.brightest_seen(heat, towards(DVec3::Z), extinction));
                }
                let points = framing::outline(mips, std::iter::once(&cloud).chain(&heat), focus);
                let outline = points.into_iter().map(|point| voxels_to_scene.transform_point3(point)).collect();
                (extinction, outline, if focus.is_empty() { IVec3::ZERO } else { (focus.min + focus.max) / 2 })
            }
        };
        let shadows = cloud.shadows(towards(SUN), towards(DVec3::Y), extinction);
        let step = (focus.size().max_element() as f32 / 128.0).clamp(0.25, 1.0);
        Ok(Self { content, channel, up, voxels_to_scene, data, middle, extinction, step, shadows, outline })
    }

    pub(crate) fn is_surface(&self) -> bool {
        self.content.style == LookStyle::Surface
    }

    /// A camera in the scene, as the SVT sees it.
    pub(crate) fn viewpoint(&self, camera: &Camera, screen_height: u32, forced_mip: Option<u32>) -> SvtViewpoint {
        let to_voxels = self.voxels_to_scene.inverse();
        let half = camera.half_extent();
        let direction = |screen: DVec2| (to_voxels.matrix3 * camera.ray(screen)).normalize();
        let forward = direction(DVec2::ZERO);
        let corners = [DVec2::ONE, DVec2::NEG_ONE, DVec2::new(1.0, -1.0), DVec2::new(-1.0, 1.0)];
        SvtViewpoint {
            eye: to_voxels.transform_point3(camera.eye),
            forward,
            half_angle: corners.map(|corner| direction(corner).angle_between(forward)).into_iter().fold(0.0, f64::max),
            pixel_angle: 2.0 * half.y / f64::from(screen_height),
            forced_mip,
        }
    }

    /// A page's corners in the scene.
    pub(crate) fn corners_of(&self, layout: &SvtLayout, page: SvtPage) -> [DVec3; 8] {
        let [min, max] =
            [page.index, page.index + 1].map(|corner| corner.as_dvec3() * f64::from(layout.tile << page.mip));
        box_corners(min, max).map(|corner| self.voxels_to_scene.transform_point3(corner))
    }

    /// The view that the data just fills.
    pub(crate) fn framing(&self, heading: Heading, aspect: f64) -> Orbit {
        Orbit::framing(&self.outline, heading, aspect)
    }
}
