//! Building, editing and saving a scene in the real window.

use serde_json::Value;
use x11rb::{
    connection::Connection,
    protocol::xproto::{ClientMessageEvent, ConnectionExt, EventMask},
};

use crate::{
    ERROR_BANNER, FLOATING, RED, count, red_box,
    window_support::{Desktop, Frame, WIDTH},
};

const ACCENT: [u8; 3] = [0xf6, 0xc3, 0x50];
const PULL: [u8; 3] = [0xd6, 0x33, 0x6c];

fn click((x, y): (u32, u32)) -> String {
    format!("mousemove {x} {y} click 1 ")
}

fn drag((x, y): (u32, u32), (to_x, to_y): (u32, u32)) -> String {
    format!("mousemove {x} {y} mousedown 1 mousemove {to_x} {to_y} mouseup 1 ")
}

/// The middle of a body's points.
fn center(frame: &Frame, name: &str) -> Option<[f64; 2]> {
    let body = frame.0["bodies"].as_array()?.iter().find(|body| body["name"] == name)?;
    let points: Vec<[f64; 2]> = serde_json::from_value(body["positions"].clone()).ok()?;
    Some(
        [0, 1]
            .map(|axis| points.iter().map(|point| point[axis]).sum::<f64>() / points.len() as f64),
    )
}

#[test]
fn a_cart_is_drawn_run_edited_and_saved_and_runs_the_same_without_a_window() {
    let Some(desktop) = Desktop::start() else { return };
    let window = desktop.view(FLOATING, "--paused --every 30");
    // The pixel of a place in a new scene.
    let at = |x: f64, y: f64| {
        ((535.0 + 68.87 * x).round() as u32, (388.0 - 68.87 * (y - 2.4)).round() as u32)
    };
    let [new, undo, save, play] = [(32, 17), (256, 17), (134, 17), (36, 701)].map(click);
    let [boxes, discs, water, hinge, motor] = [381, 435, 651, 771, 825].map(|x| click((x, 70)));
    let strokes = [
        new,
        drag(at(-4.5, 0.6), at(-2.0, 1.0)),
        discs,
        drag(at(-4.1, 0.4), at(-3.7, 0.4)),
        drag(at(-2.4, 0.4), at(-2.0, 0.4)),
        motor + &click(at(-4.1, 0.4)),
        hinge + &click(at(-2.4, 0.4)),
        water + &drag(at(3.0, 0.5), at(3.6, 1.1)),
        // The third preset is jelly.
        boxes + &click((309, 118)) + &drag(at(-3.7, 1.0), at(-2.8, 1.7)),
        play.clone(),
    ];
    desktop.xdotool(&strokes.concat());
    let after_two_seconds = || {
        window.wait_for("a start with the jelly", |frame| {
            frame.number() == 0 && center(frame, "jelly 1").is_some()
        });
        window.wait_for("two seconds", |frame| frame.number() == 120)
    };
    let first = after_two_seconds();
    let [cart, jelly, pool] =
        ["box 1", "jelly 1", "water 1"].map(|name| center(&first, name).unwrap());
    assert!(
        cart[0] > -1.5 && (jelly[0] - cart[0]).abs() < 0.3 && jelly[1] > 1.2,
        "{cart:?} {jelly:?}"
    );
    assert!(pool[1] < 0.2, "{pool:?}");

    // The jelly is still selected. A stiffness of 7 is refused, and stays in its field to be mended.
    let stiffness = click((1080, 385));
    desktop.xdotool(&format!("{stiffness} key 7 Return {stiffness} key 0 period 0 1 Return"));
    let softer = after_two_seconds();
    assert!(center(&softer, "jelly 1").unwrap()[1] < jelly[1] - 0.02);
    desktop.xdotool(&undo);
    assert!(after_two_seconds().0 == first.0);

    desktop.xdotool(&format!("{play} {save} key c a r t Return q"));
    window.wait_for_exit();
    desktop.folder.run("run cart.ron --frames 120 --every 120 --trace trace");
    let headless: Value = desktop.folder.json_lines("trace").pop().unwrap();
    assert!(headless == first.0);
    assert_eq!(desktop.folder.run("check cart.ron").stderr, "");
}

#[test]
fn lines_are_moved_by_buttons_that_stay_put_and_dragged_into_and_out_of_a_repeat() {
    let Some(desktop) = Desktop::start() else { return };
    let scene = r#"Scene(
        // Mine.
        schedule: Schedule(substep: [StepStart(), Tether(), EdgeLength(), TriangleArea(), Wind(), ShapeMatching(), StepEnd()]),
        entities: {"box": [Body(shape: Rectangle()), EdgeLength(), TriangleArea(), ShapeMatching()]},
    )"#;
    let window = desktop.view(scene, "--paused");
    let expect = |input: String, systems: &str| {
        desktop.xdotool(&format!("{input} key ctrl+s"));
        let wanted = format!("Schedule(substep:[StepStart(),Tether(),{systems},StepEnd()])");
        let bare = |text: &str| text.replace([' ', '\n'], "").replace(",]", "]");
        let saved = desktop.wait_to_read("scene.ron", |text| bare(text).contains(&wanted));
        assert!(saved.contains("// Mine.") && !saved.contains("Switch"), "{saved}");
    };
    // Tether and Wind are idle, so they are not listed, and Up passes them.
    let line = |index: u32| (1020, 243 + 20 * index);
    let up = click((927, 142));
    expect(
        format!("key m s s s {} {up} {up}", click(line(3))),
        "ShapeMatching(),EdgeLength(),TriangleArea(),Wind()",
    );
    let repeat = "key m ".to_owned() + &click((1033, 142)) + &drag((1020, 313), (1020, 294));
    expect(repeat, "Repeat(times:2,systems:[ShapeMatching(),EdgeLength()]),TriangleArea(),Wind()");
    expect(
        drag(line(2), (1020, 324)),
        "Repeat(times:2,systems:[EdgeLength()]),ShapeMatching(),TriangleArea(),Wind()",
    );
    desktop.xdotool("key ctrl+z ctrl+z ctrl+z ctrl+z ctrl+z ctrl+s q");
    window.wait_for_exit();
    assert_eq!(desktop.folder.read("scene.ron"), scene.as_bytes());
}

/// As a window manager does for the button in the corner.
fn ask_to_close(desktop: &Desktop) {
    let (x, screen) = x11rb::connect(Some(&desktop.display)).unwrap();
    let atom = |name: &str| x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
    for window in x.query_tree(x.setup().roots[screen].root).unwrap().reply().unwrap().children {
        let event = ClientMessageEvent::new(
            32,
            window,
            atom("WM_PROTOCOLS"),
            [atom("WM_DELETE_WINDOW"), 0, 0, 0, 0],
        );
        x.send_event(false, window, EventMask::NO_EVENT, event).unwrap().check().unwrap();
    }
}

#[test]
fn a_broken_file_is_waited_for_and_closing_the_window_asks_about_edits() {
    let Some(desktop) = Desktop::start() else { return };
    let window = desktop.view(&FLOATING.replace("EdgeLength", "EdgeLenth"), "--paused");
    desktop.wait_to_see("the error", |screen| count(screen, ERROR_BANNER) > 10_000);
    desktop.folder.write("scene.ron", FLOATING);
    let is_plain = |screen: &[_]| count(screen, ERROR_BANNER) < 100 && count(screen, RED) > 10_000;
    desktop.wait_to_see("the mended scene", is_plain);

    desktop.xdotool(&format!("key v {}", drag((535, 388), (682, 388))));
    window.wait_for("the move", |frame| center(frame, "box").is_some_and(|[x, _]| x > 0.9));
    for answer in ["Escape", "Return"] {
        desktop.wait_to_see("the scene", is_plain);
        assert_eq!(desktop.folder.read("scene.ron"), FLOATING.as_bytes());
        ask_to_close(&desktop);
        desktop.wait_to_see("the scene dimmed by a question", |screen| count(screen, RED) == 0);
        desktop.xdotool(&format!("key {answer}"));
    }
    window.wait_for_exit();
    assert_eq!(
        desktop.folder.read("scene.ron"),
        FLOATING.replace("(3, 3)))", "(3, 3)), at: (1, 0))").as_bytes()
    );
}

#[test]
fn a_pause_shows_the_last_frame_and_a_drag_shows_meanwhile() {
    let Some(desktop) = Desktop::start() else { return };
    // A frame takes two seconds, in which the box goes 0.1 m, or 15 pixels.
    let slow = FLOATING
        .replace("damping: 5", "rate: 0.5, sleep: false")
        .replace("(3, 3)))", "(3, 3)), velocity: (0.05, 0))");
    let window = desktop.view(&slow, "");
    window.wait_for("a step", |frame| frame.number() == 1);
    desktop.xdotool("key space c mousemove 545 388 mousedown 1 mousemove 300 200");
    desktop.wait_to_see("the pull", |screen| count(screen, PULL) > 100);
    desktop.xdotool("mouseup 1 key q");
    let last = window.wait_for_exit().pop().unwrap_or(1);
    let shot = tiny_skia::Pixmap::decode_png(&desktop.folder.read("pbd2d-1.png")).unwrap();
    let (min, max) =
        red_box(&Vec::from_iter(shot.pixels().iter().map(|it| [it.red(), it.green(), it.blue()])))
            .unwrap();
    assert!(
        (min.midpoint(max).x - 535.0 - 14.7 * last as f64).abs() < 2.0,
        "{min} {max} at frame {last}"
    );
}

#[test]
fn two_runs_are_seen_side_by_side_and_a_small_window_has_a_long_slider() {
    let Some(desktop) = Desktop::start() else { return };
    let _window = desktop.view(FLOATING, "");
    desktop.xdotool("key x search --name ^pbd2d$ windowsize 800 600");
    desktop.wait_to_see("a box in each half, and the slider", |screen| {
        let row = |y: usize| &screen[y * WIDTH..][..800];
        let halves = [&row(328)[..250], &row(328)[250..500]].map(|half| count(half, RED));
        halves[0] > 50 && halves[0] == halves[1] && count(row(581), ACCENT) > 180
    });
}
