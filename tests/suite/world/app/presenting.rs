//! Preparing and giving a talk.

use egui::{Key, Modifiers};
use seamscope::app::Preferences;

use super::{count, fact, on_a_save, press};
use crate::common::{Window, fixture, run_line};
use crate::world::files::hill_save;

#[test]
fn presenting_and_maximising_give_the_room_to_the_views() {
    let (mut window, _folder) = on_a_save();
    let usual = window.rect("Camera view");
    press(&mut window, Key::P);
    window.lacks("Statistics");
    window.shows("% culled");
    assert!(["Camera view", "Observer view"].iter().all(|view| window.rect(view).height() > 1.5 * usual.height()));
    press(&mut window, Key::P);

    window.harness.hover_at(window.rect("Observer view").center());
    window.settle();
    window.press(Modifiers::COMMAND, Key::M);
    window.lacks("Camera view");
    assert!(window.rect("Observer view").width() > 1200.0);
    window.click("Restore");
    assert_eq!(window.rect("Camera view"), usual);
}

#[test]
fn the_tour_switches_cullers_as_its_captions_say() {
    let (mut window, _folder) = on_a_save();
    window.click("Tour");
    window.harness.key_press(Key::T);
    window.step_until(|window| window.text().contains("Leg 1"));
    press(&mut window, Key::T);
    let mut go_to = |leg: &str| {
        let button =
            window.text().lines().find(|line| line.starts_with("Leg ") && line.ends_with(leg)).unwrap().to_owned();
        window.click(&button);
        window.harness.remove_cursor();
        window.settle();
        let picture = window.picture("Camera view");
        let between_captions = image::imageops::crop_imm(&picture, 0, 110, picture.width(), 180).to_image();
        (window.text(), count(&window, "Drawn"), between_captions)
    };
    let off = go_to("Culling off");
    let on = go_to("Culling on");
    assert!(off.0.contains("Culling is off") && on.0.contains("the same picture") && on.1 < off.1 && on.2 == off.2);
    assert!(go_to("Depth buffer").2 != on.2);
    assert!(go_to("Fly round").0.contains("The frame is frozen"));
    let sweep = go_to("Sweep").0;
    let share = sweep.lines().find_map(|line| line.strip_suffix(" culled")).unwrap();
    assert!(sweep.contains(&format!("the sweep culls {share}")), "{sweep}");
}

#[test]
fn each_view_saves_at_any_size_as_its_copied_command_draws_it() {
    let (mut window, folder) = on_a_save();
    for key in [Key::X, Key::E, Key::S] {
        press(&mut window, key);
    }
    for view in ["Camera view", "Observer view", "Depth buffer view"] {
        window.harness.hover_at(window.rect(view).center());
        window.settle();
        let line = window.run_command("Copy picture as command").unwrap();
        window.press(Modifiers::COMMAND, Key::S);
        for (field, side) in [("Width in pixels", "1500"), ("Height in pixels", "700")] {
            window.click(field);
            window.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
            window.harness.event(egui::Event::Text(side.to_owned()));
            press(&mut window, Key::Enter);
        }
        let saved = folder.path().join(format!("{view}.png"));
        window.type_into("Save to", saved.to_str().unwrap());
        window.click("Save");
        window.click("Close");
        let words = line.split(' ').map(|word| if word.starts_with("--size=") { "--size=1500x700" } else { word });
        run_line(&words.collect::<Vec<_>>().join(" "), folder.path()).exits(0);
        let [saved, drawn] =
            [saved, folder.path().join("world.png")].map(|file| image::open(file).unwrap().into_rgba8());
        let apart = saved.pixels().zip(drawn.pixels()).filter(|(a, b)| a != b).count();
        assert!(saved.dimensions() == (1500, 700) && apart < 20 && line.contains("--legend"), "{apart} differ: {line}");
    }
}

#[test]
fn bookmarks_come_back_with_their_own_world() {
    let folder = tempfile::tempdir().unwrap();
    let save = hill_save(folder.path());
    let text = std::fs::read_to_string(fixture("window/bookmarks_version_1.json")).unwrap();
    let earlier = Preferences([("world bookmarks".to_owned(), text)].into());
    let mut window = Window::restored(std::slice::from_ref(&save), Some(Box::leak(Box::new(earlier))));
    press(&mut window, Key::E);
    let kept = fact(&window, "Eye");
    press(&mut window, Key::B);
    window.lacks("Bookmark 2");

    let mut window = Window::restored(&[save.join("../my hill")], Some(Box::leak(Box::new(window.stored()))));
    let go_to = |window: &mut Window, bookmark: &str| {
        for control in ["Tour", bookmark, "Settings"] {
            window.click(control);
        }
        fact(window, "Eye")
    };
    assert_eq!(go_to(&mut window, "Bookmark 1"), kept);
    window.run_command("Generated terrain");
    assert_eq!(go_to(&mut window, "Bookmark 2"), "[8.5, 80.0, 24.5]");
}
