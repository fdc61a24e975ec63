//! PNG and GIF files, decoded and looked at.

mod cli_support;
mod export_assets;

use std::collections::HashSet;

use cli_support::Folder;

type Rgb = [u8; 3];

const WHITE: Rgb = [255; 3];
const RED: Rgb = [255, 0, 0];
const BLUE: Rgb = [0, 0, 255];
/// At `--size 400x400`, a metre is 100 pixels and the origin is in the middle.
const CAMERA: &str = r##"camera: (center: (0, 0), size: (4, 4), background: "#ffffff")"##;
const IN_RED: &str = r##"Style(color: "#ff0000")"##;

#[derive(Clone, PartialEq)]
struct Picture {
    width: usize,
    pixels: Vec<Rgb>,
}

impl Picture {
    fn from_png(bytes: &[u8]) -> Self {
        let pixmap = tiny_skia::Pixmap::decode_png(bytes).unwrap();
        assert!(pixmap.pixels().iter().all(|pixel| pixel.is_opaque()));
        let pixels = pixmap.pixels().iter().map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]);
        Self { width: pixmap.width() as usize, pixels: pixels.collect() }
    }

    /// Each picture as a player shows it, with its delay in hundredths of a second.
    fn from_gif(bytes: &[u8]) -> Vec<(Self, u16)> {
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let decoder = options.read_info(bytes).unwrap();
        assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
        let width = usize::from(decoder.width());
        let mut screen =
            Self { width, pixels: vec![[0; 3]; width * usize::from(decoder.height())] };
        let mut show = |frame: gif::Frame| {
            let [left, top, span] = [frame.left, frame.top, frame.width].map(usize::from);
            for (index, rgba) in frame.buffer.chunks(4).enumerate().filter(|(_, rgba)| rgba[3] > 0)
            {
                let at = (top + index / span) * width + left + index % span;
                screen.pixels[at].copy_from_slice(&rgba[..3]);
            }
            (screen.clone(), frame.delay)
        };
        decoder.into_iter().map(|frame| show(frame.unwrap())).collect()
    }

    fn size(&self) -> (usize, usize) {
        (self.width, self.pixels.len() / self.width)
    }

    /// The colour at a place in the world, as [`CAMERA`] sees it.
    fn at(&self, x: f64, y: f64) -> Rgb {
        self.pixels[(200.0 - 100.0 * y) as usize * self.width + (200.0 + 100.0 * x) as usize]
    }

    fn count(&self, color: Rgb) -> usize {
        self.pixels.iter().filter(|pixel| **pixel == color).count()
    }

    fn border(&self) -> impl Iterator<Item = Rgb> {
        let rows = self.pixels.chunks(self.width);
        let ends = rows.clone().take(1).chain(rows.clone().last()).flatten().copied();
        ends.chain(rows.flat_map(|row| [row[0], row[row.len() - 1]]))
    }
}

/// Runs a scene with these fields, and returns its PNG and its GIF.
fn draw(fields: &str, flags: &str) -> (Picture, Vec<(Picture, u16)>) {
    let folder = Folder::new();
    folder.write("scene.ron", format!("Scene(version: 1, {fields})"));
    folder.run(&format!("run scene.ron --png p --gif g {flags}"));
    (Picture::from_png(&folder.read("p")), Picture::from_gif(&folder.read("g")))
}

fn still(entities: &str) -> Picture {
    draw(&format!("{CAMERA}, entities: {{ {entities} }}"), "--frames 0 --size 400x400").0
}

/// A red box that crosses the picture from x = -1 at a metre a second.
fn glider(settings: &str) -> String {
    let body = format!("Body(shape: Rectangle(), at: (-1, 0), velocity: (1, 0)), {IN_RED}");
    format!(r#"{CAMERA}, settings: (gravity: (0, 0), {settings}), entities: {{ "box": [{body}] }}"#)
}

#[test]
fn pictures_have_the_default_or_the_given_size() {
    let (png, gif) = draw("", "--frames 1");
    assert_eq!((png.size(), gif[0].0.size()), ((1280, 720), (640, 360)));
    let (png, gif) = draw("", "--frames 1 --size 16x301");
    assert_eq!((png.size(), gif[0].0.size()), ((16, 301), (16, 301)));
}

#[test]
fn a_solid_is_filled_outlined_smoothed_and_open_at_its_hole() {
    let shape = "Polygon(outline: [(0, 0), (1.5, 0), (1.5, 1.5), (0, 1.2)], \
                 holes: [[(0.5, 0.5), (1, 0.5), (1, 1), (0.5, 1)]])";
    let style = r##"Style(color: "#ff0000", outline: "#0000ff")"##;
    let scene = format!(r#"{CAMERA}, entities: {{ "plate": [Body(shape: {shape}), {style}] }}"#);
    assert!(draw(&scene, "--frames 0").0.count(BLUE) > 300);

    let picture = draw(&scene, "--frames 0 --size 400x400").0;
    assert_eq!(picture.at(0.25, 0.25), RED);
    assert_eq!([picture.at(0.75, 0.75), picture.at(0.25, -0.25)], [WHITE; 2]);
    // Seams between its triangles would take from this.
    let area = 100.0 * 100.0 * (1.5 * 1.35 - 0.25);
    assert!((0.94..1.0).contains(&(picture.count(RED) as f64 / area)));
    assert!(picture.pixels.iter().collect::<HashSet<_>>().len() > 10);
}

#[test]
fn a_fold_is_not_drawn_as_a_hole() {
    let mesh = "Mesh(points: [(0, 0), (1, 0), (0, 1), (1, 1)], triangles: [(0, 1, 2), (1, 3, 2)])";
    let folded = "positions: [(0, 0), (1, 0), (0, 1), (0.1, 0.1)]";
    let picture = still(&format!(r#""flap": [Body(shape: {mesh}, {folded}), {IN_RED}]"#));
    assert_eq!(picture.at(0.35, 0.35), RED);
}

#[test]
fn a_rope_is_as_wide_as_its_style_or_its_collider_and_has_round_ends() {
    let line = "Body(shape: Line(from: (-1, 0), to: (1, 0), points: 5))";
    let styled = r##"Style(color: "#ff0000", width: 0.6), Collider()"##.to_owned();
    for components in [styled, format!("{IN_RED}, Collider(radius: 0.3)")] {
        let picture = still(&format!(r#""rope": [{line}, {components}]"#));
        assert_eq!([picture.at(0.0, 0.26), picture.at(1.26, 0.0)], [RED; 2]);
        assert_eq!([picture.at(0.0, 0.34), picture.at(1.26, 0.26)], [WHITE; 2]);
    }
}

#[test]
fn bodies_without_a_style_differ_and_locks_are_marked() {
    let boxes = "Body(shape: Rectangle(), at: (-1, 0)), Copies(count: (2, 1), pitch: (2, 0))";
    let picture = still(&format!(r#""box": [{boxes}, Lock(points: [12])]"#));
    let colors = [picture.at(-1.2, 0.0), picture.at(1.2, 0.0), picture.at(1.0, 0.0), WHITE];
    assert_eq!(HashSet::from(colors).len(), 4, "{colors:?}");
}

#[test]
fn a_ground_is_solid_on_one_side_and_can_be_seen_to_slide() {
    let slope = still(&format!(r#""slope": [Ground(normal: (1, 1)), {IN_RED}]"#));
    assert_eq!([slope.at(-1.0, 0.5), slope.at(1.0, -0.5)], [RED, WHITE]);

    let pictures = |speed| {
        let belt = format!(r#"{CAMERA}, entities: {{ "belt": [Ground(velocity: ({speed}, 0))] }}"#);
        draw(&belt, "--frames 10").1.len()
    };
    assert_eq!((pictures(0), pictures(1)), (1, 5));
}

#[test]
fn an_obstacle_has_the_colour_of_the_ground_and_is_fitted_like_a_body() {
    let post = r#""post": [Obstacle(shape: Circle(radius: 0.5), at: (0, 1))]"#;
    let picture = still(&format!(r#""floor": [Ground()], {post}"#));
    let ground = picture.at(0.0, -1.0);
    assert_eq!([picture.at(0.45, 1.0), picture.at(0.55, 1.0)], [ground, WHITE]);

    let far =
        format!(r#"entities: {{ {} }}"#, post.replace("(0, 1))", &format!("(90, 9)), {IN_RED}")));
    assert!(draw(&far, "--frames 0 --size 100x100").0.count(RED) > 4000);
}

#[test]
fn the_png_shows_the_last_frame_even_if_no_system_syncs_meshes() {
    for schedule in ["Standard()", "Schedule(substep: [StepStart(), StepEnd()])"] {
        let scene = format!("{}, schedule: {schedule}", glider(""));
        let (png, _) = draw(&scene, "--frames 120 --size 400x400");
        assert_eq!([png.at(-1.0, 0.0), png.at(1.0, 0.0)], [WHITE, RED]);
    }
}

#[test]
fn the_gif_shows_the_motion_and_ends_as_the_png_does() {
    let (png, gif) = draw(&glider(""), "--frames 120 --size 400x400");
    assert_eq!(gif.len(), 41);
    assert_eq!([gif[0].0.at(-1.0, 0.0), gif[0].0.at(0.0, 0.0)], [RED, WHITE]);
    assert_eq!([gif[20].0.at(-1.0, 0.0), gif[20].0.at(0.0, 0.0)], [WHITE, RED]);
    let pairs = png.pixels.as_flattened().iter().zip(gif[40].0.pixels.as_flattened());
    assert!(pairs.map(|(exact, shown)| exact.abs_diff(*shown)).max().unwrap() < 24);
}

#[test]
fn the_gif_plays_in_real_time_at_any_rate() {
    for rate in [5, 24, 60, 100, 240] {
        let flags = format!("--frames {} --size 100x100", 2 * rate);
        let (_, gif) = draw(&glider(&format!("rate: {rate}")), &flags);
        let delays: Vec<_> = gif.iter().map(|(_, delay)| *delay).collect();
        assert!((200..=204).contains(&delays.iter().sum::<u16>()), "{rate}: {delays:?}");
        assert!(delays.iter().all(|delay| *delay >= 2), "browsers slow these down: {delays:?}");
    }
}

#[test]
fn the_gif_is_small_and_the_same_every_time() {
    let folder = Folder::new();
    folder.run("run small.ron --frames 120 --gif first");
    folder.run("run small.ron --frames 120 --gif second");
    assert!(folder.read("first").len() < 200_000);
    assert!(folder.read("first") == folder.read("second"));
}

#[test]
fn without_a_camera_a_swinging_rope_stays_in_the_picture() {
    let rope = "Body(shape: Line(from: (500, 70), to: (502, 70), points: 10)), EdgeLength()";
    let scene = format!(r#"entities: {{ "rope": [{rope}, Lock(points: [0])] }}"#);
    let (png, gif) = draw(&scene, "--frames 120 --size 200x200");
    for picture in gif.iter().map(|(picture, _)| picture).chain([&png]) {
        let background = picture.pixels[0];
        assert!(picture.border().all(|pixel| pixel == background));
        assert!(picture.pixels.len() - picture.count(background) > 50);
    }
}

#[test]
fn extreme_sizes_and_places_are_drawn() {
    let huge = format!(r#""huge": [Body(shape: Rectangle(size: (1e15, 1e15))), {IN_RED}]"#);
    assert_eq!(still(&huge).count(RED), 400 * 400);
    let far = r#""far": [Body(shape: Rectangle(size: (9, 9)), at: (1e15, -1e15))]"#;
    assert_eq!(still(far).count(WHITE), 400 * 400);
    let ray = r##""ray": [
        Body(shape: Line(from: (0, 0), to: (1e15, 5e14), points: 2)),
        Style(color: "#ff0000", width: 0.2),
    ]"##;
    assert_eq!([still(ray).at(1.6, 0.8), still(ray).at(1.6, 1.6)], [RED, WHITE]);

    let wild = r#"settings: (rate: 1e-6, gravity: (1e15, -1e15)), entities: {
        "ground": [Ground(at: (1e15, 0), spin: 1e15)],
        "box": [Body(shape: Rectangle(), spin: 1e15), Style(wireframe: true)],
        "rope": [Body(shape: Line(from: (0, 0), to: (1e15, 1), points: 50)), Style(width: 1e15)],
    }"#;
    for camera in ["", "size: (1e-15, 1e-15)", "center: (-1e15, 1e15), size: (1e15, 1)"] {
        let (png, gif) = draw(&format!("camera: ({camera}), {wild}"), "--frames 5 --size 99x99");
        assert_eq!([png.size(), gif[0].0.size()], [(99, 99); 2]);
    }
}
