//! Textures in pictures, and images and meshes on the command line.

use crate::{BLUE, CAMERA, Picture, RED, Rgb, WHITE, cli_support::Folder};

const GREEN: Rgb = [0, 255, 0];
const BLACK: Rgb = [0; 3];
const PLATE: &str = "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 3 0 0\nv 3 1 0\n\
                     f 1 2 3 4 5 6\nf 8 7 2 3\n";

/// A square PNG, whose pixels are clear black where `color` gives none.
fn image(side: u32, color: impl Fn(u32, u32) -> Option<Rgb>) -> Vec<u8> {
    let mut pixmap = tiny_skia::Pixmap::new(side, side).unwrap();
    for (index, pixel) in (0..).zip(pixmap.data_mut().as_chunks_mut().0) {
        *pixel = color(index % side, index / side).map_or([0; 4], |[r, g, b]| [r, g, b, 255]);
    }
    pixmap.encode_png().unwrap()
}

fn quarters() -> Vec<u8> {
    image(200, |x, y| Some([[RED, GREEN], [BLUE, BLACK]][y as usize / 100][x as usize / 100]))
}

/// A folder with `image` as `i.png`, and a scene `s.ron` of one entity.
fn folder_with(image: Vec<u8>, components: &str) -> Folder {
    let folder = Folder::new();
    folder.write("i.png", image);
    let entities = format!(r#"entities: {{"x": [{components}]}}"#);
    folder.write("s.ron", format!("Scene({CAMERA}, settings: (gravity: (0, 0)), {entities})"));
    folder
}

/// The PNG and the GIF.
fn drawn(image: Vec<u8>, components: &str) -> [Picture; 2] {
    let folder = folder_with(image, components);
    folder.run("run s.ron --frames 0 --size 400x400 --png p --gif g");
    [Picture::from_png(&folder.read("p")), Picture::from_gif(&folder.read("g")).remove(0).0]
}

#[test]
fn a_texture_is_upright_and_follows_the_body() {
    let corners = |picture: &Picture| {
        [(-0.5, 0.5), (0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)].map(|(x, y)| picture.at(x, y))
    };
    for picture in drawn(quarters(), r#"Body(shape: Sprite(path: "i.png"))"#) {
        assert_eq!(corners(&picture), [RED, GREEN, BLUE, BLACK]);
        assert_eq!(picture.count(WHITE), 400 * 400 - 200 * 200);
    }
    let turned = r#"Body(shape: Circle(radius: 1), angle: 90), Style(texture: "i.png")"#;
    for picture in drawn(quarters(), turned) {
        assert_eq!(corners(&picture), [GREEN, BLACK, RED, BLUE]);
        assert_eq!(picture.at(0.9, 0.9), WHITE);
    }
}

#[test]
fn triangles_show_no_seams_even_through_a_translucent_texture() {
    let mut pixmap = tiny_skia::Pixmap::new(8, 8).unwrap();
    pixmap.fill(tiny_skia::Color::from_rgba8(255, 0, 0, 128));
    let disc =
        r#"Body(shape: Circle(radius: 1.9, spacing: 0.07), angle: 17), Style(texture: "i.png")"#;
    let [picture, _] = drawn(pixmap.encode_png().unwrap(), disc);
    let middle = picture.at(0.0, 0.0);
    assert!(middle[0] == 255 && middle[1].abs_diff(127) <= 1, "{middle:?}");
    let rows = picture.pixels.chunks(400).skip(70).take(260);
    assert!(rows.flat_map(|row| &row[70..330]).all(|pixel| *pixel == middle));
}

#[test]
fn fine_detail_drawn_small_is_an_even_grey() {
    let stripes = image(1000, |x, _| Some(if x % 4 < 2 { BLACK } else { WHITE }));
    let [picture, _] =
        drawn(stripes, r#"Body(shape: Sprite(path: "i.png", pixels_per_unit: 1370), angle: 5)"#);
    for step in -25..25 {
        let [grey, ..] = picture.at(f64::from(step) / 100.0, 0.1);
        assert!(grey.abs_diff(128) < 8, "{grey}");
    }
}

#[test]
fn an_enlarged_sprite_has_a_smooth_edge_without_a_dark_fringe() {
    let disc =
        image(20, |x, y| (x.abs_diff(10).pow(2) + y.abs_diff(10).pow(2) < 64).then_some(RED));
    let [picture, _] = drawn(disc, r#"Body(shape: Sprite(path: "i.png", pixels_per_unit: 6))"#);
    assert!(picture.pixels.iter().all(|pixel| pixel[0] >= 254));
    assert!(picture.count(RED) > 30_000);
    assert!(picture.pixels.iter().filter(|pixel| (20..235).contains(&pixel[1])).count() > 800);
}

#[test]
fn a_styles_colours_go_behind_and_around_its_texture() {
    let half = image(200, |x, _| (x < 100).then_some(RED));
    let style = r##"Style(texture: "i.png", color: "#00ff00", outline: "#0000ff")"##;
    let [picture, _] = drawn(half, &format!("Body(shape: Rectangle(size: (2, 2))), {style}"));
    assert_eq!([picture.at(-0.5, 0.0), picture.at(0.5, 0.0)], [RED, GREEN]);
    assert!(picture.at(-0.995, 0.0)[2] > 100);
}

#[test]
fn a_resumed_run_draws_the_same_picture() {
    let folder =
        folder_with(quarters(), r#"Body(shape: Sprite(path: "i.png"), spin: 90), ShapeMatching()"#);
    folder.run("run s.ron --frames 20 --png whole --size 200x200");
    folder.run("run s.ron --frames 10 --save half");
    // The image comes from the snapshot.
    folder.write("i.png", image(200, |_, _| Some(RED)));
    folder.run("run s.ron --frames 10 --resume half --png resumed --size 200x200");
    assert!(folder.read("whole") == folder.read("resumed"));
}

#[test]
fn an_image_or_a_mesh_of_any_size_lands_on_a_floor_in_one_piece() {
    let folder = Folder::new();
    folder.write("small.PNG", image(6, |_, _| Some(RED)));
    folder.write("floor.png", quarters());
    folder.write("large.obj", "v 0 0 0\nv 900 0 0\nv 900 900 0\nv 0 900 0\nf 1 2 3 4");
    for (file, side) in [("small.PNG", 0.06), ("floor.png", 2.0), ("large.obj", 900.0)] {
        assert!(folder.run(&format!("check {file}")).stdout.contains("a valid scene (entities: 2"));
        assert_eq!(
            folder.run(&format!("run {file} --frames 180 --every 180 --trace t")).stderr,
            ""
        );
        let span = |frame: &serde_json::Value| {
            let places = frame["bodies"][0]["positions"].as_array().unwrap().iter();
            let heights = places.map(|at| at[1].as_f64().unwrap() / side);
            heights.fold((f64::MAX, f64::MIN), |(low, high), y| (low.min(y), high.max(y)))
        };
        let [(start, _), (low, high)] = [0, 1].map(|line| span(&folder.json_lines("t")[line]));
        assert!((0.2..0.5).contains(&(start - low)), "{file} fell by {}", start - low);
        assert!((0.9..1.02).contains(&(high - low)), "{file} stands {} high", high - low);
    }
    folder.write("rope.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nl 1 2 3");
    assert_eq!(folder.run("run rope.obj --frames 60").stderr, "");
}

#[test]
fn a_bad_image_or_mesh_is_bad_input() {
    let folder = Folder::new();
    folder.write("cut.png", &quarters()[..100]);
    folder.write("photo.jpg", b"\xff\xd8\xff\xe0");
    folder.write("bad.obj", "v 0 0 0\nf 1 2 3");
    folder.fail("view cut.png", 2, "error: cut.png: the image is damaged");
    folder.fail("run photo.jpg", 2, "error: photo.jpg: this is a JPEG image; save it as PNG");
    folder.fail("check bad.obj", 2, "error: bad.obj:2: there is no vertex 2");
    folder.fail("check gone.png", 2, "cannot read gone.png");
}

#[test]
fn obj_frames_are_numbered_and_keep_the_original_faces() {
    let folder = Folder::new();
    folder.write("plate.obj", PLATE);
    folder.run("run plate.obj --frames 5 --every 2 --obj out.obj --trace t");
    let frames: Vec<_> =
        folder.files().into_iter().filter(|name| name.starts_with("out")).collect();
    assert_eq!(frames, ["out-0000.obj", "out-0002.obj", "out-0004.obj", "out-0005.obj"]);
    let text = |name| String::from_utf8(folder.read(name)).unwrap();
    assert!(text("out-0000.obj").ends_with(&format!("o plate\n{PLATE}")));
    assert!(text("out-0005.obj").ends_with("f 1 2 3 4 5 6\nf 8 7 2 3\n"));

    folder.run("run out-0005.obj --frames 0 --obj . --trace again");
    let positions =
        |trace, line: usize| folder.json_lines(trace)[line]["bodies"][0]["positions"].take();
    assert_eq!(positions("again", 0), positions("t", 3));
    assert!(text("frame-0000.obj").contains("f 8 7 2 3"));
    folder.fail("run plate.obj --obj missing/out.obj", 1, "cannot write missing/out-0000.obj");
}

#[test]
fn systems_lists_the_shapes_and_the_sections() {
    let text = Folder::new().run("systems").stdout;
    for name in ["Rectangle", "Sprite", "Obj", "camera", "mouse", "materials"] {
        assert!(text.contains(&format!("\n\n{name}\n    ")), "{name}");
    }
    for field in ["pixels_per_unit: 100.0", "wheel_rate: 15.0", "background: None", "friction: 0.5"]
    {
        assert!(text.contains(&format!("\n    {field} ")), "{field}");
    }
}
