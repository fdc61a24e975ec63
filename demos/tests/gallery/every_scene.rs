//! What holds for all built-in scenes.

use pbd2d::{components::Label, settings::Camera};

use crate::demo::Demo;

#[test]
fn every_scene_loads_without_a_warning_and_says_what_it_shows() {
    assert!(pbd2d_demos::built_in_names().len() >= 15);
    for name in pbd2d_demos::built_in_names() {
        let Demo { simulation, scene } = Demo::start(name);
        let warnings = Vec::from_iter(simulation.warnings().iter().map(ToString::to_string));
        assert!(warnings.is_empty(), "{name}: {warnings:#?}");
        assert!(!scene.title().is_empty() && !scene.caption().is_empty(), "{name}");
    }
}

#[test]
fn what_a_demo_compares_is_labelled_within_its_picture() {
    let comparisons = [
        ("beams", 3),
        ("bullets", 3),
        ("chain", 1),
        ("dent", 2),
        ("elastic-boxes", 3),
        ("honey", 3),
        ("laws", 6),
        ("ramps", 2),
        ("ribbons", 1),
        ("solver-modes", 4),
        ("spells", 4),
        ("stars", 3),
        ("stiffness-ladder", 4),
        ("water-balloons", 3),
    ];
    for (name, count) in comparisons {
        let demo = Demo::start(name);
        let world = demo.simulation.world();
        let camera = world.resource::<Camera>().unwrap();
        let (center, size) = (camera.center.unwrap(), camera.size.unwrap());
        let places = world.ids().filter_map(|id| world.get::<Label>(id)?.place(world, id));
        let seen = places.filter(|place| (*place - center).abs().cmplt(size / 2.0).all());
        assert_eq!(seen.count(), count, "{name}");
    }
}
