//! The real window under Xvfb, driven by xdotool.

#![cfg(target_os = "linux")]

mod building;
mod cli_support;
mod dropped_files;
mod window_keys;
mod window_support;
mod workbench;

use cli_support::{DIVERGING, Printed};
use pbd2d::glam::DVec2;
use window_support::{Desktop, HEIGHT, WIDTH};

/// A red box that floats in the middle of the picture, which is at the pixel (535, 388).
const FLOATING: &str = r##"Scene(
    version: 1,
    settings: (gravity: (0, 0), damping: 5),
    camera: (center: (0, 0), size: (4, 4)),
    mouse: (radius: 0.5),
    entities: {
        "box": [
            Body(shape: Rectangle(size: (1, 1), points: (3, 3))), EdgeLength(), TriangleArea(),
            Style(color: "#ff0000"),
        ],
    },
)"##;
const RED: [u8; 3] = [255, 0, 0];
const ERROR_BANNER: [u8; 3] = [0xb3, 0x26, 0x1e];

fn count(screen: &[[u8; 3]], color: [u8; 3]) -> usize {
    screen.iter().filter(|pixel| **pixel == color).count()
}

/// The upper left and lower right of the red pixels, if there are any.
fn red_box(screen: &[[u8; 3]]) -> Option<(DVec2, DVec2)> {
    let red = screen.iter().enumerate().filter(|(_, pixel)| **pixel == RED);
    let places = red.map(|(index, _)| DVec2::new((index % WIDTH) as f64, (index / WIDTH) as f64));
    places.map(|place| (place, place)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

#[test]
fn a_drag_moves_a_body_and_the_wheel_turns_it() {
    let Some(desktop) = Desktop::start() else { return };
    let window = desktop.view(FLOATING, "");

    // A metre is 147 pixels.
    desktop.xdotool("mousemove 535 388 mousedown 1 mousemove 620 350 mousemove 682 314");
    let dragged = window.wait_for("the box to follow the cursor", |frame| {
        frame.center().distance(DVec2::new(1.0, 0.5)) < 0.1 && frame.is_at_rest()
    });
    assert!(dragged.angle().abs() < 5.0);

    // Sent at once, the notches fall within one drawing, and must all count.
    desktop.xdotool("click --repeat 4 --delay 0 4");
    let turned = window.wait_for("a turn by four notches", |frame| {
        (frame.angle() - 60.0).abs() < 5.0 && frame.is_at_rest()
    });
    assert!(turned.center().distance(dragged.center()) < 0.2);

    // Once let go, it stays behind.
    desktop.xdotool("mouseup 1 mousemove 240 600");
    let later = window.wait_for("two seconds", |frame| frame.number() > turned.number() + 120);
    assert!(later.center().distance(turned.center()) < 0.05);

    desktop.xdotool("key r");
    assert_eq!(window.wait_for("a reset", |frame| frame.number() == 0).center(), DVec2::ZERO);
    desktop.xdotool("key Escape");
    window.wait_for_exit();
}

#[test]
fn the_menu_of_a_right_click_fastens_and_loosens_a_bolt() {
    let Some(desktop) = Desktop::start() else { return };
    let scene = r##"Scene(settings: (gravity: (0, 0)), camera: (center: (0, 2), size: (4, 4)), entities: {
        "bolt": [
            Body(shape: Rectangle(size: (0.4, 2.4)), at: (0, 3)), ShapeMatching(), Collider(),
            GuestPoint(kind: "M6", at: (0, -1.2)),
        ],
        "nut": [
            Body(shape: Rectangle(size: (1.6, 1.4)), at: (0, 0.7)), ShapeMatching(), Collider(),
            HostPoint(kind: "M6", at: (0, 0.7), levels: [(at: (0, -0.4)), (at: (0, -0.8)), (at: (0, -1.2))]),
        ],
    })"##;
    let window = desktop.view(scene, "");
    // The bolt covers this pixel at every level. The hand slips a little, as a real one does.
    let open = "mousemove 535 370 mousedown 3 mousemove 536 371 mouseup 3";
    let [fasten, loosen] = [416, 446].map(|y| format!("{open} mousemove 570 {y} click 1"));
    let expect = |command: &str, height: f64| {
        desktop.xdotool(command);
        window.wait_for(&format!("the bolt at y = {height}"), |frame| {
            frame.center().distance(DVec2::new(0.0, height)) < 0.01
        });
    };
    [2.2, 1.8, 1.4].into_iter().for_each(|height| expect(&fasten, height));
    desktop.xdotool(&fasten);
    desktop.wait_to_see("the refusal", |screen| count(screen, ERROR_BANNER) > 3000);

    // Esc and a click elsewhere only close the menu, so the clicks after them find none.
    for dismiss in ["key Escape", "mousemove 300 200 click 1"] {
        desktop.xdotool(&format!("{open} {dismiss} mousemove 740 446 click 1"));
    }
    expect(&loosen, 1.8);
    expect(&fasten, 1.4);
    [1.8, 2.2, 2.6].into_iter().for_each(|height| expect(&loosen, height));
    desktop.xdotool("key q");
    window.wait_for_exit();
}

#[test]
fn a_paused_scene_moves_only_by_single_steps() {
    let Some(desktop) = Desktop::start() else { return };
    let window = desktop.view(FLOATING, "--paused");
    desktop.wait_to_see("the box", |screen| count(screen, RED) > 0);
    desktop.xdotool("key s s s r s q");
    assert_eq!(window.wait_for_exit(), [1, 2, 3, 0, 1]);

    let window = desktop.view(FLOATING, "--paused --every 10");
    desktop.xdotool("key space");
    assert_eq!(window.wait_for("play to begin", |_| true).number(), 10);
}

#[test]
fn the_view_pans_zooms_and_fits_again() {
    let Some(desktop) = Desktop::start() else { return };
    let _window = desktop.view(FLOATING, "--paused");
    let wait_for_box = |what, center: (f64, f64), side: f64| {
        desktop.wait_to_see(what, |screen| {
            red_box(screen).is_some_and(|(min, max)| {
                min.midpoint(max).distance(center.into()) < 15.0
                    && (max - min).distance(DVec2::splat(side)) < 15.0
            })
        });
    };
    wait_for_box("the box", (535.0, 388.0), 147.0);
    desktop.xdotool("mousemove 640 400 mousedown 3 mousemove 440 450 mouseup 3");
    wait_for_box("a pan", (335.0, 438.0), 147.0);
    desktop.xdotool("mousemove 335 438 click --repeat 5 --delay 0 4");
    wait_for_box("a zoom about the cursor", (335.0, 438.0), 296.0);
    desktop.xdotool("key f");
    wait_for_box("the first view", (535.0, 388.0), 147.0);
}

#[test]
fn a_click_in_the_list_starts_that_scene() {
    let Some(desktop) = Desktop::start() else { return };
    let window = desktop.view(FLOATING, "--paused");
    // The file is the first row, and the default demo the second. Each has a heading.
    desktop.xdotool("mousemove 60 186 click 1");
    assert_ne!(window.wait_for("another scene", |_| true).name(), "box");
    desktop.xdotool("mousemove 60 134 click 1");
    assert_eq!(window.wait_for("the first scene", |_| true).name(), "box");
}

#[test]
fn bodies_too_large_or_too_many_for_one_draw_call_are_drawn_whole() {
    let Some(desktop) = Desktop::start() else { return };
    let scene = r##"Scene(version: 1, camera: (center: (0, 0), size: (2, 2)), entities: {
        "large": [
            Body(shape: Rectangle(size: (3, 3), points: (260, 260)), at: (-1.5, 0)),
            Style(color: "#ff0000", outline: "#ff0000"),
        ],
        "many": [
            Body(shape: Rectangle(size: (0.2, 0.2), points: (14, 14)), at: (0, -1)),
            Style(color: "#ff0000", outline: "#ff0000"), Copies(count: (20, 20), pitch: (0.1, 0.11)),
        ],
    })"##;
    let _window = desktop.view(scene, "--paused");
    desktop.xdotool("key Tab");
    desktop.wait_to_see("nothing but bodies", |screen| count(screen, RED) == WIDTH * HEIGHT);
}

#[test]
fn a_failed_step_is_shown_and_the_window_goes_on() {
    let Some(desktop) = Desktop::start() else { return };
    let window = desktop.view(DIVERGING, "");
    desktop.wait_to_see("the error", |screen| count(screen, ERROR_BANNER) > 10_000);

    desktop.folder.write("scene.ron", FLOATING);
    let is_mended = |screen: &[_]| count(screen, ERROR_BANNER) < 100 && count(screen, RED) > 10_000;
    desktop.wait_to_see("the mended scene", is_mended);

    desktop.xdotool("key q");
    window.wait_for_exit();
}

#[test]
fn a_display_that_refuses_is_an_error_and_no_panic() {
    let Some(desktop) = Desktop::start() else { return };
    let missing_screen = format!("{}.7", desktop.display);
    let output = desktop.folder.command("view small.ron").env("DISPLAY", &missing_screen).output();
    assert!(Printed::expect(1, output.unwrap()).stderr.contains(&missing_screen));
}
