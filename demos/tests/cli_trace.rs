//! The trace format, which scripts rely on.

mod cli_support;

use cli_support::{Folder, SMALL, frames, keys};
use pbd2d::{Scene, Simulation, glam::DVec2, state::Points};
use serde_json::{from_value, json};

#[test]
fn a_line_is_exactly_as_documented() {
    let folder = Folder::new();
    let shape = "Line(from: (0, 0), to: (1, 0), points: 2)";
    let body = format!("Body(shape: {shape}, masses: [1, 2], velocity: (3, 4)), Lock(points: [0])");
    folder.write("rod.ron", format!(r#"Scene(version: 1, entities: {{ "rod": [{body}] }})"#));
    folder.run("run rod.ron --frames 0 --trace t");
    let expected = concat!(
        r#"{"frame":0,"time":0.0,"bodies":[{"name":"rod","positions":[[0.0,0.0],[1.0,0.0]],"#,
        r#""velocities":[[3.0,4.0],[3.0,4.0]],"masses":[1.0,2.0],"edges":[[0,1]],"triangles":[]}]}"#,
        "\n",
    );
    assert_eq!(String::from_utf8(folder.read("t")).unwrap(), expected);
}

#[test]
fn it_has_the_first_frame_every_kth_and_the_last_once() {
    let folder = Folder::new();
    for (flags, expected) in [
        ("--frames 3", &[0, 1, 2, 3][..]),
        ("--frames 10 --every 4", &[0, 4, 8, 10]),
        ("--frames 8 --every 4", &[0, 4, 8]),
        ("--frames 3 --every 100", &[0, 3]),
    ] {
        folder.run(&format!("run small.ron --trace t {flags}"));
        assert_eq!(frames(&folder.json_lines("t")), expected, "{flags}");
    }
}

#[test]
fn numbers_keep_every_bit() {
    let registry = pbd2d::registry();
    let scene = Scene::from_ron("small", SMALL, &registry).unwrap();
    let mut simulation = Simulation::new(&scene, &registry).unwrap();
    (0..30).for_each(|_| simulation.step().unwrap());
    let world = simulation.world();
    let points = world.get::<Points>(world.find("jelly").unwrap()).unwrap();

    let folder = Folder::new();
    folder.run("run small.ron --trace t");
    let last = folder.json_lines("t").pop().unwrap();
    assert_eq!(last["time"], 0.5);
    let jelly = &last["bodies"][0];
    assert_eq!(keys(jelly), ["edges", "masses", "name", "positions", "triangles", "velocities"]);
    assert_eq!(jelly["positions"], json!(points.positions()));
    assert_eq!(jelly["velocities"], json!(points.velocities()));
    assert_eq!(jelly["masses"], json!(points.masses()));
}

#[test]
fn triangles_are_counter_clockwise_at_rest() {
    let folder = Folder::new();
    folder.run("run small.ron --frames 0 --trace t");
    let jelly = folder.json_lines("t")[0]["bodies"][0].take();
    let positions: Vec<DVec2> = from_value(jelly["positions"].clone()).unwrap();
    let triangles: Vec<[usize; 3]> = from_value(jelly["triangles"].clone()).unwrap();
    assert_eq!(triangles.len(), 32);
    for [a, b, c] in triangles.iter().map(|corners| corners.map(|corner| positions[corner])) {
        assert!((b - a).perp_dot(c - a) > 0.0);
    }
}

#[test]
fn bodies_keep_the_order_of_the_file_when_one_is_removed() {
    let folder = Folder::new();
    let scene = r#"Scene(version: 1, entities: {
        "z": [Body(shape: Rectangle())],
        "floor": [Ground()],
        "m": [Body(shape: Rectangle()), EdgeLength(), Copies(count: (2, 1), pitch: (2, 0))],
        "a": [Body(shape: Rectangle())],
    }, actions: [Remove(time: 0.05, entity: "z")])"#;
    folder.write("many.ron", scene);
    folder.run("run many.ron --frames 9 --every 9 --trace t");
    let names: Vec<Vec<_>> = (folder.json_lines("t").iter())
        .map(|line| line["bodies"].as_array().unwrap().iter().map(|body| body["name"].clone()))
        .map(Iterator::collect)
        .collect();
    assert_eq!(json!(names), json!([["z", "m#1", "m#2", "a"], ["m#1", "m#2", "a"]]));
}

#[test]
fn awkward_names_come_back_as_they_were() {
    let folder = Folder::new();
    for name in ["\"},{\\", "line\nbreak\t\u{1b}[2J", "</script>", "ゼリー 🍮", "\u{202e}%s{0}"]
    {
        folder.write("named.ron", SMALL.replace("\"a rope\"", &format!("{name:?}")));
        folder.run("run named.ron --frames 1 --trace t");
        let trace = folder.json_lines("t");
        assert_eq!(trace.len(), 2);
        assert_eq!(trace[1]["bodies"][1]["name"], name);
    }
}
