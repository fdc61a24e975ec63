//! The panels, the tools and hot reload, in the real window.

use x11rb::{
    connection::Connection,
    protocol::xproto::{AtomEnum, PropMode},
    wrapper::ConnectionExt,
};

use crate::{ERROR_BANNER, FLOATING, RED, count, red_box, window_support::Desktop};

/// A box that drifts to the right at 1 m/s, if its first system runs.
const DRIFTING: &str = r#"Scene(
    settings: (gravity: (0, 0)),
    camera: (center: (0, 0), size: (4, 4)),
    schedule: Schedule(substep: [StepStart(), Force()]),
    entities: {"box": [Body(shape: Rectangle(points: (2, 2)), velocity: (1, 0))]},
)"#;

#[test]
fn a_system_is_switched_off_and_on_and_the_schedule_is_saved() {
    let Some(desktop) = Desktop::start() else { return };
    let window = desktop.view(DRIFTING, "--paused");
    let step_after = |input: &str| {
        desktop.xdotool(&format!("{input} key s"));
        window.wait_for("a step", |_| true).center().x * 60.0
    };
    let (switch, save) = ("mousemove 924 243 click 1", "mousemove 1155 169 click 1");
    assert!((step_after("") - 1.0).abs() < 1e-9);
    assert!((step_after(&format!("{switch} {save}")) - 1.0).abs() < 1e-9);
    assert!((step_after(switch) - 2.0).abs() < 1e-9);
    // Stepping by a substep begins a frame, and the next step only finishes it.
    assert!((step_after("key u") - 3.0).abs() < 1e-9);

    let saved = pbd2d::Schedule::load(desktop.folder.path("pbd2d-1.ron"), &pbd2d::registry());
    assert_eq!(Vec::from_iter(saved.unwrap().names()), ["Force"]);
}

#[test]
fn a_new_start_keeps_the_edited_schedule_until_the_file_brings_another() {
    let Some(desktop) = Desktop::start() else { return };
    let window = desktop.view(DRIFTING, "--paused");
    let drift_once_restarted = || {
        window.wait_for("a new start", |frame| frame.number() == 0);
        desktop.xdotool("key s");
        window.wait_for("a step", |_| true).center().x * 60.0
    };
    // Switch the first system off. The step shows that the click has been dealt with.
    desktop.xdotool("mousemove 924 243 click 1 key s");
    window.wait_for("a step", |frame| frame.number() == 1);
    desktop.xdotool("key r");
    assert!(drift_once_restarted().abs() < 1e-9);
    desktop.folder.write("scene.ron", DRIFTING.replace("box", "crate"));
    assert!(drift_once_restarted().abs() < 1e-9);
    desktop.folder.write("scene.ron", DRIFTING.replace(", Force()", ""));
    // It asks, and goes on with the edits until it is told to take the file.
    window.wait_for("a new start", |frame| frame.number() == 0);
    desktop.xdotool("key Tab Tab Return");
    assert!((drift_once_restarted() - 1.0).abs() < 1e-9);
}

#[test]
fn a_body_is_cut_a_piece_deleted_and_both_undone_by_rewinding() {
    let Some(desktop) = Desktop::start() else { return };
    let window = desktop.view(FLOATING, "--paused");
    let step_after = |input: &str| {
        desktop.xdotool(&format!("{input} key s"));
        window.wait_for("a step", |_| true)
    };
    let whole = step_after("").masses()[0];
    // The cut is a quarter of a metre to the right of the middle.
    let cut =
        step_after("key 4 mousemove 572 250 mousedown 1 mousemove 572 480 mouseup 1").masses();
    assert_eq!(cut.len(), 2);
    assert!((cut[0] + cut[1] - whole).abs() < 1e-9);
    assert!((cut[0].min(cut[1]) / whole - 0.25).abs() < 0.03, "{cut:?} of {whole}");

    let rest = step_after("key 5 mousemove 500 370 click 1").masses();
    assert_eq!(rest, [cut[0].min(cut[1])]);
    let rewound = step_after("key comma");
    assert_eq!((rewound.number(), rewound.masses()), (1, vec![whole]));
}

#[test]
fn a_locked_point_holds_until_it_is_unlocked() {
    let Some(desktop) = Desktop::start() else { return };
    let window = desktop.view(&FLOATING.replace("gravity: (0, 0)", "gravity: (0, -1)"), "--paused");
    let is_held_after = |input: &str| {
        desktop.xdotool(&format!("{input} key s"));
        window.wait_for("a step", |_| true).vectors("positions").contains(&(0.5, 0.5).into())
    };
    assert!(is_held_after("key 2 mousemove 600 325 click 1"));
    assert!(!is_held_after("key 3 click 1"));
}

#[test]
fn a_saved_file_is_reloaded_and_a_broken_one_leaves_the_last_good_scene() {
    let Some(desktop) = Desktop::start() else { return };
    desktop.folder.write("mine.ron", "Standard()");
    let window = desktop.view(FLOATING, "--paused --schedule mine.ron");
    let is_kept = |screen: &[_]| count(screen, ERROR_BANNER).min(count(screen, RED)) > 10_000;
    let is_mended = |screen: &[_]| count(screen, ERROR_BANNER) < 100 && count(screen, RED) > 10_000;

    desktop.folder.write("scene.ron", FLOATING.replace("EdgeLength", "EdgeLenth"));
    desktop.wait_to_see("the error over the last good scene", is_kept);
    desktop.xdotool("key s");
    assert_eq!(window.wait_for("the old scene to step", |_| true).number(), 1);
    desktop.folder.write("scene.ron", FLOATING.replace("box", "crate"));
    assert_eq!(window.wait_for("the mended scene", |_| true).name(), "crate");
    desktop.wait_to_see("no error", is_mended);

    desktop.folder.write("mine.ron", "Standard(");
    desktop.wait_to_see("the schedule's error", is_kept);
    desktop.folder.write("mine.ron", "Schedule()");
    desktop.wait_to_see("no error", is_mended);

    let paint = |rgba: [u8; 4]| {
        let mut image = tiny_skia::Pixmap::new(32, 32).unwrap();
        image.data_mut().as_chunks_mut().0.fill(rgba);
        desktop.folder.write("art.png", image.encode_png().unwrap());
    };
    paint([0, 255, 0, 255]);
    desktop
        .folder
        .write("scene.ron", r#"Scene(entities: {"art": [Body(shape: Sprite(path: "art.png"))]})"#);
    desktop.wait_to_see("the image", |screen| count(screen, [0, 255, 0]) > 10_000);
    paint([255, 0, 255, 255]);
    desktop.wait_to_see("the new image", |screen| count(screen, [255, 0, 255]) > 10_000);
}

#[test]
fn a_dense_screen_gets_a_window_with_room_for_the_panels() {
    let Some(desktop) = Desktop::start() else { return };
    let (server, screen) = x11rb::connect(Some(&desktop.display)).unwrap();
    let (root, resources) = (server.setup().roots[screen].root, AtomEnum::RESOURCE_MANAGER);
    let dense = b"Xft.dpi: 144\n";
    let set = server.change_property8(PropMode::REPLACE, root, resources, AtomEnum::STRING, dense);
    set.unwrap().check().unwrap();
    let _window = desktop.view(FLOATING, "--paused");
    // At 1.5 pixels to a logical one, the box is that much larger than its usual 147.
    desktop.wait_to_see("a larger box", |screen| {
        red_box(screen).is_some_and(|(min, max)| (206.0..236.0).contains(&(max.x - min.x)))
    });
}

#[test]
fn keys_save_a_screenshot_and_a_gif() {
    let Some(desktop) = Desktop::start() else { return };
    let window = desktop.view(FLOATING, "--paused");
    // The click makes the window draw before it quits.
    desktop.xdotool("key c g s s s g click 2 key q");
    window.wait_for_exit();
    let shot = tiny_skia::Pixmap::decode_png(&desktop.folder.read("pbd2d-1.png")).unwrap();
    let pixels = Vec::from_iter(shot.pixels().iter().map(|it| [it.red(), it.green(), it.blue()]));
    let (min, max) = red_box(&pixels).unwrap();
    assert!(min.midpoint(max).distance((535.0, 388.0).into()) < 6.0, "{min} {max}");
    let gif = desktop.folder.read("pbd2d-1.gif");
    let mut gif = gif::DecodeOptions::new().read_info(&gif[..]).unwrap();
    assert_eq!(gif.width(), 640);
    assert!(gif.read_next_frame().unwrap().is_some());
}
