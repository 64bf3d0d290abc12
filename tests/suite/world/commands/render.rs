//! `world render`.

use crate::common::{run, run_with};
use crate::world::files::{hill_save, row_of, wall_view, walled_grid, write};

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

#[test]
fn many_views_become_numbered_frames_or_an_animation() {
    use image::AnimationDecoder;

    let folder = tempfile::tempdir().unwrap();
    let save = hill_save(folder.path());
    let path = |name: &str| folder.path().join(name);
    let render = |name: &str, flags: &[&str]| {
        run_with(
            &[&"world", &"render", &save, &"--views=tour", &"--size=96x54", &"--distance=3", &"-o", &path(name)],
            flags,
        )
    };
    render("out/f.png", &["--fps=1", "--count=3"]).exits(0);
    render("third.png", &["--fps=1", "--count=1", "--skip=2"]).exits(0);
    let open = |name: &str| image::open(path(name)).unwrap();
    assert!(open("out/f_0003.png") == open("third.png") && open("out/f_0001.png") != open("third.png"));
    assert!(!path("out/f_0004.png").exists());
    write(&folder, "mine_0001.png", b"mine");
    render("mine.png", &["--count=2"]).refuses(&["mine_0001.png", "--force"]);
    render("none.png", &["--skip=100000"]).refuses(&["leaves nothing"]);

    render("tour.gif", &["--fps=5", "--count=4"]).exits(0);
    let decoder = image::codecs::gif::GifDecoder::new(std::io::Cursor::new(std::fs::read(path("tour.gif")).unwrap()));
    let frames = decoder.unwrap().into_frames().collect_frames().unwrap();
    assert_eq!((frames.len(), frames[0].delay().numer_denom_ms()), (4, (200, 1)));
}

#[test]
fn a_marked_hole_is_just_the_pixels_that_the_missing_section_changes() {
    let folder = tempfile::tempdir().unwrap();
    let grid = walled_grid(folder.path());
    let png = folder.path().join("out.png");
    let render = |without: &[[i32; 3]], flags: &[&str]| {
        let mut view = wall_view(without);
        view["up"] = serde_json::json!([0, 1, 0.4]);
        let views = write(&folder, "views.json", format!("[{view}]").as_bytes());
        run_with(&[&"world", &"render", &grid, &"--views", &views, &"--size=300x200", &"-o", &png], flags).exits(0);
        image::open(&png).unwrap().into_rgba8()
    };
    let holed = render(&[[2, 0, 1]], &[]);
    let differs = |other: image::RgbaImage| holed.pixels().zip(other.pixels()).map(|(a, b)| a != b).collect::<Vec<_>>();
    let hole = differs(render(&[], &[]));
    let marked = differs(render(&[[2, 0, 1]], &["--verify"]));
    let apart = hole.iter().zip(&marked).filter(|(hole, marked)| hole != marked).count();
    assert!(hole.iter().filter(|is_hole| **is_hole).count() > 20_000 && apart < 400, "{apart}");
    assert!(differs(render(&[[2, 0, 1]], &["--legend"])).contains(&true));
}

#[test]
fn a_legend_is_lettered_in_white_and_wraps_in_a_narrow_picture() {
    let folder = tempfile::tempdir().unwrap();
    let png = folder.path().join("out.png");
    let file = write(&folder, "row.schem", &row_of(&["stone"]));
    // The lower half has nothing but the hint that nothing is culled, on black.
    let lettered_rows = |size: &str| {
        run_with(&[&"world", &"render", &file, &"-o", &png], &["--view=depth", "--legend", "--size", size]).exits(0);
        let picture = image::open(&png).unwrap().into_rgba8();
        let is_white = |pixel: &image::Rgba<u8>| pixel.0.iter().all(|channel| *channel > 150);
        assert!(!(0..picture.height()).any(|y| is_white(picture.get_pixel(picture.width() - 2, y))));
        picture.rows().skip(300).filter(|row| row.clone().any(is_white)).count()
    };
    let in_one_row = lettered_rows("900x390");
    assert!((9..=15).contains(&in_one_row) && lettered_rows("240x390") > 3 * in_one_row / 2, "{in_one_row}");
}

#[test]
fn states_decide_shapes_and_barriers_are_not_drawn() {
    let folder = tempfile::tempdir().unwrap();
    let png = folder.path().join("out.png");
    // Seen from the south, the first block fills the picture. Returns whether each quarter of it is drawn.
    let quarters = |name: &str| {
        let file = write(&folder, "row.schem", &row_of(&[name, "air", "stone"]));
        let camera = ["--eye=0.5,0.5,11", "--forward=0,0,-1", "--fov=5.7", "--size=40x40"];
        run_with(&[&"world", &"render", &file, &"-o", &png], &camera).exits(0);
        let picture = image::open(&png).unwrap().into_rgba8();
        [(10, 10), (30, 10), (10, 30), (30, 30)].map(|(x, y)| u8::from(picture.get_pixel(x, y)[2] < 180))
    };
    for (name, expected) in [
        ("oak_slab[type=top]", [1, 1, 0, 0]),
        ("oak_slab[type=bottom]", [0, 0, 1, 1]),
        ("oak_stairs[facing=east,half=bottom]", [0, 1, 1, 1]),
        ("oak_stairs[facing=north,half=top,shape=outer_left]", [1, 1, 1, 0]),
        ("cobblestone_wall[east=low,west=none]", [1, 1, 1, 1]),
        ("oak_fence[east=true,west=false]", [0, 1, 0, 0]),
        ("barrier", [0; 4]),
    ] {
        assert_eq!(quarters(name), expected, "{name}");
    }
}
