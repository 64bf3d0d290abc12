//! A copied command gives what the window shows.

use egui::accesskit::Role;
use egui_kittest::kittest::Queryable;
use image::RgbaImage;
use image::imageops::thumbnail;
use serde_json::Value;

use crate::common::{Window, fixture, run_line};
use crate::volume::commands::faults_in;
use crate::volume::commands::sequences::write_sequence;

/// One for each file.
fn copied_reports(window: &mut Window, status: i32) -> Vec<Value> {
    let line = window.run_command("copy report").unwrap() + " --json";
    let ran = run_line(&line, &fixture("")).exits(status);
    ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The window has the report's figures and findings, and no other finding.
#[track_caller]
fn shows_report(window: &mut Window, report: &Value) {
    window.click("Summary");
    let pages: Vec<String> = report["pages"].as_array().unwrap().iter().map(Value::to_string).collect();
    window.shows(&format!("Pages per mip\n{}\n", pages.join(", ")));
    let findings = report["findings"].as_array().unwrap();
    for finding in findings {
        window.shows(finding["symptom"].as_str().unwrap());
        window.shows(finding["cause"].as_str().unwrap());
    }
    let is_finding = |line: &&str| line.starts_with("Fault: ") || line.starts_with("Note: ");
    assert_eq!(window.text().lines().filter(is_finding).count(), findings.len());
}

fn drawn_by(line: &str) -> RgbaImage {
    let folder = tempfile::tempdir().unwrap();
    run_line(line, folder.path()).exits(0);
    image::open(folder.path().join("volume.png")).unwrap().into_rgba8()
}

/// Between the middles of two pictures, at a size where a shift of one pixel hardly shows.
fn distance(a: &RgbaImage, b: &RgbaImage) -> u32 {
    let [a, b] = [a, b].map(|picture| thumbnail(picture, 40, 20));
    let middle = a.enumerate_pixels().filter(|(x, ..)| (10..30).contains(x));
    middle.map(|(x, y, pixel)| u32::from(pixel[1].abs_diff(b[(x, y)][1]))).sum()
}

pub(super) fn set_number(window: &mut Window, name: &str, text: &str) {
    window.harness.get_by_role_and_label(Role::SpinButton, name).focus();
    window.settle();
    window.press(egui::Modifiers::COMMAND, egui::Key::A);
    window.harness.event(egui::Event::Text(text.to_owned()));
    window.press(egui::Modifiers::NONE, egui::Key::Enter);
}

#[test]
fn many_changed_settings_all_reach_the_report_and_the_picture() {
    let mut window = Window::open(&[fixture("volume/vec3_half.vdb")]);
    let settings = ["Tile 8", "Border 2", "Format unorm8", "Up Z", "Clip X", "Tile boxes", "Skip empty pages"];
    let channels = ["Grids", "Choose channels", "B, red", "vel.y", "Format of B f32"];
    let faults = ["Faults", "Border fill Zero", "No fringe tiles", "Half-texel offset", "Limit resident tiles"];
    for control in [&settings[..], &channels, &faults, &["Mip 0"]].concat() {
        window.click(control);
    }

    let report = &copied_reports(&mut window, 1)[0];
    shows_report(&mut window, report);
    window.shows("This is streaming");

    let line = window.run_command("copy picture as").unwrap();
    let flags = "--attribute-a=vel.x,vel.y,vel.z --attribute-b=vel.y --tile=8 --border=2 --format=unorm8 \
        --format-b=f32 --border-fill=zero --no-fringe --half-texel --resident= --mip=0 --clip=x --tile-boxes \
        --no-skip --up=z";
    for flag in flags.split(' ') {
        assert!(line.contains(flag), "{flag} is not in {line}");
    }
    // The window adds axes and a caption, and lies between pixels, so its picture is only near the command's.
    let shown = window.picture("Raymarch view");
    let copied = distance(&shown, &drawn_by(&line));
    let unclipped = distance(&shown, &drawn_by(&line.replace(" --clip=x", "")));
    assert!(2 * copied < unclipped, "{copied} as copied, and {unclipped} with one setting lost");
}

#[test]
fn the_camera_is_copied_while_the_raymarch_is_closed() {
    let mut window = Window::open(&[fixture("volume/half_blosc.vdb")]);
    window.click("Border 0");
    window.click("View");
    window.harness.get_by_role_and_label(Role::CheckBox, "Raymarch").click();
    window.settle();
    window.press(egui::Modifiers::NONE, egui::Key::Escape);
    window.lacks("Raymarch view");

    let target = |window: &mut Window| {
        let line = window.run_command("copy picture as").unwrap();
        line.split(' ').find(|word| word.starts_with("--target=")).unwrap().to_owned()
    };
    let framed = target(&mut window);
    window.click("Go to the worst");
    assert_ne!(target(&mut window), framed);
}

#[test]
fn a_frame_is_held_to_the_budget_in_the_window_as_in_the_command() {
    let folder = tempfile::tempdir().unwrap();
    write_sequence(folder.path());
    let mut window = Window::open(&[folder.path().to_owned()]);
    set_number(&mut window, "Budget", "1");
    let reports = copied_reports(&mut window, 1);
    let fullest = &reports[2];
    assert_eq!(faults_in(fullest), ["over_budget"]);
    window.shows("Fault: Frame 12 streams");
    assert!(window.run_command("copy picture as").unwrap().contains(" --frame=12"));
}

#[test]
fn the_report_on_the_sample_sequence_is_of_all_its_frames() {
    let mut window = Window::open(&["sample:fireball_02.vdb".into()]);
    window.click("Measure all 8 frames");
    let reports = copied_reports(&mut window, 0);
    assert_eq!(reports.len(), 8);
    shows_report(&mut window, &reports[1]);
}

#[test]
fn a_sequence_is_copied_whatever_signs_are_in_its_name() {
    for name in ["take#2_N", "shot#N", "50%_N", "100%dN", "smoke_N_#"] {
        let folder = tempfile::tempdir().unwrap();
        let frame = |number: &str| folder.path().join(name.replace('N', number) + ".vdb");
        for number in ["01", "02"] {
            std::fs::copy(fixture("volume/half_blosc.vdb"), frame(number)).unwrap();
        }
        let mut window = Window::open(&[folder.path().to_owned()]);
        assert_eq!(copied_reports(&mut window, 0).len(), 2, "{name}");
    }
}
