//! `world render`.

use crate::common::run;
use crate::world::files::hill_save;

#[test]
fn render_writes_each_view_at_its_size() {
    let folder = tempfile::tempdir().unwrap();
    let save = hill_save(folder.path());
    let png = folder.path().join("out.png");
    let render = |view: &str, method: &str| {
        run(&[&"world", &"render", &save, &"-o", &png, &"--view", &view, &"--method", &method, &"--size", &"160x90"])
    };
    let mut pictures = Vec::new();
    for (view, method) in
        [("camera", "outline"), ("depth", "outline"), ("depth", "sweep"), ("masks", "sweep"), ("observer", "graph")]
    {
        render(view, method).exits(0);
        let picture = image::open(&png).unwrap().into_rgba8();
        let colours: std::collections::HashSet<_> = picture.pixels().collect();
        assert!(picture.dimensions() == (160, 90) && colours.len() > 8 && !pictures.contains(&picture), "{view}");
        pictures.push(picture);
    }
    render("depth", "graph").refuses(&["only outline and sweep have a depth buffer"]);
}
