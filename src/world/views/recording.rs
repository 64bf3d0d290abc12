//! Views files: the views of a recording, each with its lens and what the user's own engine drew.

use std::io::Read;

use glam::DVec3;
use serde::Deserialize;

use crate::support::camera::Camera;
use crate::support::error::invalid;
use crate::support::{InFile, Result, Source};
use crate::world::{FARTHEST, SectionPos, View, camera, limits};

/// A view with all that a views file can say of it.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RecordedView {
    /// In blocks.
    pub eye: DVec3,
    /// Of any length but 0.
    pub forward: DVec3,
    /// The vertical field of view, in degrees. `None` is 70.
    pub fov: Option<f64>,
    /// Width over height. `None` leaves it to the caller.
    pub aspect: Option<f64>,
    /// Towards the top of the picture. It needn't be square to `forward`. `None` is y.
    pub up: Option<DVec3>,
    /// What the user's own engine drew. With it, that list is judged in place of our culler's.
    pub sections: Option<Vec<SectionPos>>,
}

impl From<View> for RecordedView {
    fn from(View { eye, forward }: View) -> Self {
        Self { eye, forward, fov: None, aspect: None, up: None, sections: None }
    }
}

impl RecordedView {
    /// Reads a views file. Fails, naming it, if it is anything else, has an unknown field, or has an impossible view.
    pub fn read_all(source: &Source) -> Result<Vec<Self>> {
        let text = source.read_text(crate::support::limits::METADATA_BYTES)?;
        Self::parse_all(&text).in_file(source)
    }

    fn parse_all(text: &str) -> Result<Vec<Self>> {
        let views: Vec<Self> =
            serde_json::from_str(text).map_err(|error| invalid!("this is not a list of views: {error}"))?;
        if views.is_empty() {
            return Err(invalid!("it holds no views"));
        }
        limits::VIEWS.check(views.len() as u64)?;
        for (view, number) in views.iter().zip(1..) {
            view.check().map_err(|error| invalid!("view {number}: {error}"))?;
        }
        Ok(views)
    }

    /// Fails as [`View::new`] does, or if the lens, `up` or a section is impossible.
    pub fn check(&self) -> Result<()> {
        View::new(self.eye, self.forward)?;
        if let Some(fov) = self.fov.filter(|fov| !camera::FIELDS_OF_VIEW.contains(fov)) {
            let (least, most) = camera::FIELDS_OF_VIEW.into_inner();
            return Err(invalid!("fov is vertical, in degrees and not radians, from {least} to {most}; it is {fov}"));
        }
        if let Some(aspect) = self.aspect.filter(|aspect| !camera::ASPECTS.contains(aspect)) {
            let (least, most) = camera::ASPECTS.into_inner();
            return Err(invalid!("aspect is width over height, from {least} to {most}; it is {aspect}"));
        }
        let is_sideways = |up: &DVec3| up.normalize_or_zero().cross(self.forward.normalize()).length() > 1e-9;
        if let Some(up) = self.up.filter(|up| !is_sideways(up)) {
            return Err(invalid!("up is {up}, which doesn't point away from forward; give the camera's own up"));
        }
        let is_too_far = |section: &&SectionPos| section.0.as_dvec3().abs().max_element() * 16.0 > 2.0 * FARTHEST;
        match self.sections.iter().flatten().find(is_too_far) {
            Some(section) => Err(invalid!("the section {} is far outside any world", section.0)),
            None => Ok(()),
        }
    }

    /// Where it is and which way it looks.
    pub fn view(&self) -> View {
        View { eye: self.eye, forward: self.forward }
    }

    /// `usual_aspect` is taken if it has none of its own.
    pub fn camera(&self, usual_aspect: f64) -> Camera {
        let level = self.view().camera(self.aspect.unwrap_or(usual_aspect));
        let roll = self.up.map_or(0.0, |up| up.dot(level.right()).atan2(up.dot(level.up())).to_degrees());
        Camera { vertical_fov: self.fov.unwrap_or(level.vertical_fov), roll, ..level }
    }
}

/// Whether a file starts as a views file does. An atlas's JSON has none of these keys.
pub(crate) fn is_views_file(source: &Source) -> bool {
    let mut start = Vec::new();
    let is_read =
        source.extension() == "json" && source.open().is_ok_and(|file| file.take(4096).read_to_end(&mut start).is_ok());
    // Without its zero bytes, UTF-16 reads the same.
    let start = String::from_utf8_lossy(&start).replace('\0', "");
    let is_list = start.chars().find(|letter| "[{".contains(*letter)) == Some('[');
    is_read && is_list && ["\"eye\"", "\"forward\"", "\"sections\""].iter().any(|key| start.contains(key))
}
