//! Cameras. Positions are `f64`, and everything sent to the GPU is relative to the eye, so nothing
//! jitters far from the origin.

use glam::{DVec2, DVec3, Mat3, Vec3};

/// A perspective view with y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Where it is.
    pub eye: DVec3,
    /// The way that it looks, of length 1.
    pub forward: DVec3,
    /// In degrees.
    pub vertical_fov: f64,
    /// Width over height.
    pub aspect: f64,
    /// In degrees, by which the top of the picture leans to the right of level.
    pub roll: f64,
}

impl Camera {
    /// The direction of the screen's x, of length 1.
    pub fn right(&self) -> DVec3 {
        let level = self.forward.cross(DVec3::Y).try_normalize().unwrap_or(DVec3::X);
        if self.roll == 0.0 { level } else { level.rotate_axis(self.forward, self.roll.to_radians()) }
    }

    /// The direction of the screen's y, of length 1.
    pub fn up(&self) -> DVec3 {
        self.right().cross(self.forward)
    }

    /// Half the view's width and height at a depth of 1.
    pub fn half_extent(&self) -> DVec2 {
        DVec2::new(self.aspect, 1.0) * (self.vertical_fov.to_radians() / 2.0).tan()
    }

    /// The direction through a point of the screen (-1 to 1, y up), scaled to a depth of 1.
    pub fn ray(&self, screen: DVec2) -> DVec3 {
        let offset = screen * self.half_extent();
        self.forward + self.right() * offset.x + self.up() * offset.y
    }

    /// Takes an offset from the eye to (x, y, depth), where x and y over depth are on the screen.
    pub fn offset_to_clip(&self) -> Mat3 {
        let half = self.half_extent();
        let rows: [Vec3; 3] = [self.right() / half.x, self.up() / half.y, self.forward].map(|row| row.as_vec3());
        Mat3::from_cols(rows[0], rows[1], rows[2]).transpose()
    }
}

/// A direction as two angles in degrees. Yaw 0 looks along -z, and grows to the right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Heading {
    /// Round the vertical.
    pub yaw: f64,
    /// Above the horizon.
    pub pitch: f64,
}

impl Heading {
    /// Short of straight up, where yaw would lose its meaning.
    const STEEPEST: f64 = 89.5;

    /// `direction` is of length 1.
    pub fn from_direction(direction: DVec3) -> Self {
        Self {
            yaw: direction.x.atan2(-direction.z).to_degrees(),
            pitch: direction.y.clamp(-1.0, 1.0).asin().to_degrees(),
        }
    }

    /// Of length 1.
    pub fn direction(self) -> DVec3 {
        let yaw = self.yaw.to_radians();
        let pitch = self.pitch.to_radians();
        DVec3::new(yaw.sin() * pitch.cos(), pitch.sin(), -yaw.cos() * pitch.cos())
    }

    /// Adds these degrees, and stops short of straight up or down.
    pub fn turn(&mut self, yaw: f64, pitch: f64) {
        self.yaw = (self.yaw + yaw).rem_euclid(360.0);
        self.pitch = (self.pitch + pitch).clamp(-Self::STEEPEST, Self::STEEPEST);
    }
}

/// A camera that circles a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    /// The point that it looks at.
    pub target: DVec3,
    /// From the eye to the target.
    pub distance: f64,
    /// The way that it looks.
    pub heading: Heading,
}

impl Orbit {
    const VERTICAL_FOV: f64 = 35.0;

    /// The orbit from which `points` just fill a view of this aspect.
    pub fn framing(points: &[DVec3], heading: Heading, aspect: f64) -> Self {
        const MARGIN: f64 = 1.1;
        let corner = |pick: fn(DVec3, DVec3) -> DVec3| points.iter().copied().reduce(pick).unwrap_or_default();
        let target = (corner(DVec3::min) + corner(DVec3::max)) / 2.0;
        let camera = Self { target, distance: 0.0, heading }.camera(aspect);
        let to_clip = camera.offset_to_clip();
        let needed = |point: &DVec3| {
            let clip = (to_clip * (*point - target).as_vec3()).as_dvec3();
            clip.truncate().abs().max_element() * MARGIN - clip.z
        };
        Self { target, distance: points.iter().map(needed).fold(1e-9, f64::max), heading }
    }

    /// For a view of this width over height.
    pub fn camera(&self, aspect: f64) -> Camera {
        let forward = self.heading.direction();
        Camera {
            eye: self.target - forward * self.distance,
            forward,
            vertical_fov: Self::VERTICAL_FOV,
            aspect,
            roll: 0.0,
        }
    }

    /// Slides the target so that the picture follows a drag, given in view heights with y down.
    pub fn pan(&mut self, drag: DVec2) {
        let camera = self.camera(1.0);
        self.target += (camera.up() * drag.y - camera.right() * drag.x) * 2.0 * camera.half_extent().y * self.distance;
    }
}

/// A view of a flat image.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FlatView {
    /// The point of the image, in texels, at the middle of the view.
    pub centre: DVec2,
    /// Pixels to one texel.
    pub zoom: f64,
}

impl FlatView {
    /// The view in which the texels from `min` to `max` just fit a view of this many pixels.
    pub fn fitting(min: DVec2, max: DVec2, pixels: DVec2) -> Self {
        Self { centre: (min + max) / 2.0, zoom: (pixels / (max - min).max(DVec2::ONE)).min_element() }
    }
}

/// The eight corners of a box. Bits 0, 1 and 2 of a corner's index pick the high x, y and z.
pub fn box_corners(min: DVec3, max: DVec3) -> [DVec3; 8] {
    std::array::from_fn(|corner| {
        DVec3::select(glam::BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0), max, min)
    })
}
