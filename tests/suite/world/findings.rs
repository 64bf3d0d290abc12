//! Wrong culls as findings, whose remedies work.

use glam::{DVec3, IVec3, uvec2};
use seamscope::support::{Progress, Verdict};
use seamscope::world::{
    self, ASPECT, Block, CullChange, CullFault, CullMethod, CullSettings, Generator, RecordedView, ReportSettings,
    SectionPos, Shrink, View, ViewSet,
};

use super::scenes::{around, cull_from, generated, named_views, settings, world_of};

const VERIFY: ReportSettings = ReportSettings { verify: true, list: false };

fn unsafe_settings() -> CullSettings {
    let mut settings = settings(CullMethod::Outline, 3);
    settings.outline.shrink = Shrink::None;
    settings.outline.buffer = uvec2(16, 8);
    settings
}

#[test]
fn a_report_gives_its_worst_view_and_applying_the_change_removes_every_wrong_cull() {
    let world = generated(Generator::Town);
    let mut views = named_views(&world, ViewSet::Surface, 6, 1);
    // So that the worst is neither the first that is wrong, nor the last view.
    views.reverse();
    let views: Vec<_> = views.into_iter().map(RecordedView::from).collect();
    let check =
        |settings: &CullSettings, wanted| world::check(&world, &views, ASPECT, settings, wanted, &Progress::default());
    let mut settings = unsafe_settings();
    assert!(check(&settings, ReportSettings::default()).unwrap().findings.is_none(), "nothing was looked for");

    let report = check(&settings, VERIFY).unwrap();
    let truths = report.views.iter().map(|view| view.truth.as_ref().unwrap());
    let shares: Vec<f32> = truths.map(|truth| truth.wrong as f32 / truth.visible.max(1) as f32).collect();
    assert!(
        report.verdict == Some(Verdict::Fault) && shares.iter().filter(|share| **share > 0.0).count() >= 2,
        "{shares:?}"
    );
    let [finding] = &report.findings.unwrap()[..] else { panic!("there is one kind of fault") };
    assert!(finding.fails && finding.kind == CullFault::UnsafeShrink);
    let worst = (0..views.len()).max_by(|a, b| shares[*a].total_cmp(&shares[*b])).unwrap();
    assert_eq!((finding.size, finding.place.unwrap().view.eye), (shares[worst], views[worst].eye));

    finding.change.unwrap().apply(&mut settings);
    assert_eq!((settings.method, settings.outline.buffer), (CullMethod::Outline, uvec2(16, 8)));
    let report = check(&settings, VERIFY).unwrap();
    assert!(report.verdict == Some(Verdict::Clean) && report.findings.unwrap().is_empty());
}

#[test]
fn a_wrong_cull_that_no_setting_explains_is_called_unknown_and_its_nearest_section_named() {
    let stone = Block::named("stone");
    let is_rock = |at: IVec3| [[20, 8, 8], [40, 12, 8]].contains(&at.to_array());
    let view = View { eye: DVec3::new(0.5, 8.5, 8.5), forward: DVec3::X };
    let snapshot = around(&world_of(0..1, move |at| if is_rock(at) { stone } else { Block::AIR }), view.eye, 3);
    let visible =
        world::verify(&cull_from(&snapshot, view, CullMethod::Frustum, 3), &Progress::default()).unwrap().visible;
    let cases = [
        (CullMethod::Outline, Shrink::Exact, CullMethod::Sweep),
        // The graph doesn't read the shrink, so that can't be the cause.
        (CullMethod::Graph, Shrink::None, CullMethod::Sweep),
        (CullMethod::Sweep, Shrink::Exact, CullMethod::Frustum),
    ];
    for (method, shrink, other) in cases {
        let mut culled = cull_from(&snapshot, view, method, 3);
        culled.settings.outline.shrink = shrink;
        assert!(world::verify_against(&culled, &visible).finding.is_none());
        // As a culler with a bug would.
        culled.drawn.clear();
        let verification = world::verify_against(&culled, &visible);
        assert_eq!(verification.wrong, [1, 2].map(|x| SectionPos(IVec3::X * x)));
        let finding = verification.finding.unwrap();
        assert_eq!((finding.kind, finding.change), (CullFault::UnknownCause, Some(CullChange::Method(other))));
        assert_eq!(finding.place.unwrap().section, SectionPos(IVec3::X));
    }
}
