//! The flags that say where to look from.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use glam::DVec3;

use crate::cli::progress_bar::progress;
use crate::support::settings::parse;
use crate::support::{Result, Source};
use crate::world::camera::{ASPECTS, FIELDS_OF_VIEW};
use crate::world::{self, RecordedView, ViewChoice, ViewSet, World, limits};

#[derive(Args, Debug)]
#[command(next_help_heading = "Views")]
pub struct ViewFlags {
    /// surface, cave, aerial, tour, or a JSON file of [{"eye": [x,y,z], "forward": [x,y,z]}, ...], where a view may
    /// also have fov, aspect, up and the sections that your engine drew [default: surface; for render, one camera]
    #[arg(long, value_name = "SET|FILE", conflicts_with_all = ["eye", "forward"])]
    views: Option<PathBuf>,

    /// How many views [default: 30 of a set or the tour, or all in a file; for render, all of the tour]
    #[arg(long, value_name = "N", value_parser = parse::within(1..=limits::VIEWS.most as usize))]
    pub(in crate::cli) count: Option<usize>,

    /// Picks other views of a set
    #[arg(long, value_name = "S", default_value_t = 1, allow_negative_numbers = true)]
    view_seed: i64,

    /// Where the one camera is [default: where the app opens the world]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse::numbers::<f64, 3>)]
    eye: Option<[f64; 3]>,

    /// Which way the one camera looks
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse::numbers::<f64, 3>)]
    forward: Option<[f64; 3]>,

    /// Towards the top of the picture, for views that don't say [default: 0,1,0]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse::numbers::<f64, 3>)]
    up: Option<[f64; 3]>,

    /// The vertical field of view, for views that don't say [default: 70]
    #[arg(long, value_name = "DEGREES", value_parser = parse::within(FIELDS_OF_VIEW))]
    fov: Option<f64>,

    /// Width over height, for views that don't say [default: 16:9, or that of a picture from the camera]
    #[arg(long, value_name = "RATIO", value_parser = parse::within(ASPECTS))]
    aspect: Option<f64>,
}

impl ViewFlags {
    /// A set of surface views, if no flag says otherwise.
    pub(super) fn find(&self, world: &World) -> Result<Vec<RecordedView>> {
        let has_one_camera = self.eye.is_some() || self.forward.is_some();
        self.find_or(world, (!has_one_camera).then_some(Path::new("surface")), self.count)
    }

    /// The one camera, if neither `--views` nor `usual` names any.
    pub(in crate::cli) fn find_or(
        &self,
        world: &World,
        usual: Option<&Path>,
        count: Option<usize>,
    ) -> Result<Vec<RecordedView>> {
        let views = match self.choice(usual, count) {
            Some(choice) => world::views(world, &choice, &progress())?,
            None => {
                vec![world::view(world, self.eye.map(DVec3::from), self.forward.map(DVec3::from), &progress())?.into()]
            }
        };
        views.into_iter().map(|view| self.with_lens(view)).collect()
    }

    /// Gives a view what it doesn't say itself.
    pub(in crate::cli) fn with_lens(&self, mut view: RecordedView) -> Result<RecordedView> {
        view.fov = view.fov.or(self.fov);
        view.aspect = view.aspect.or(self.aspect);
        view.up = view.up.or(self.up.map(DVec3::from));
        view.check().map(|()| view)
    }

    fn choice(&self, usual: Option<&Path>, count: Option<usize>) -> Option<ViewChoice> {
        let named = self.views.as_deref().or(usual)?;
        Some(match ViewSet::from_str(&named.to_string_lossy(), true) {
            Ok(set) => ViewChoice::Set { set, count, seed: self.view_seed as u64 },
            Err(_) if named.as_os_str().eq_ignore_ascii_case("tour") => ViewChoice::Tour { count },
            Err(_) => ViewChoice::File { source: named.into(), count },
        })
    }

    #[cfg(feature = "gpu")]
    pub(in crate::cli) fn is_tour(&self) -> bool {
        matches!(self.choice(None, None), Some(ViewChoice::Tour { .. }))
    }

    /// Whether the eye is left to the world.
    #[cfg(feature = "gpu")]
    pub(in crate::cli) fn is_home(&self) -> bool {
        self.views.is_none() && self.eye.is_none()
    }

    /// The world's files and the views file, which no output may replace.
    pub(in crate::cli) fn inputs(&self, world: &World) -> Vec<Source> {
        let mut inputs = world.inputs();
        if let Some(ViewChoice::File { source, .. }) = self.choice(None, None) {
            inputs.push(source);
        }
        inputs
    }
}
