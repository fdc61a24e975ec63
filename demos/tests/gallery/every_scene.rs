//! What holds for all built-in scenes.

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
