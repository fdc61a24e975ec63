//! What a body stands on.

use pbd2d::prelude::*;

use crate::common::*;

#[test]
fn a_footing_is_known_asleep_and_only_up_to_the_steepest_slope() {
    for kind in ["Rigid()", "EdgeLength(compliance: 1e-4), TriangleArea(), DeformationDamping()"] {
        let mut simulation = start(&format!(
            r#"materials: {{"rubber": (friction: 2)}}, entities: {{"tilted": [Frame(angle: 20), Group(entities: {{
                "slope": [Obstacle(shape: Rectangle(size: (9, 1)), at: (0, -0.5), material: "rubber")],
                "box": [Body(shape: Rectangle(size: (1, 0.4)), at: (0, 0.25)), {kind}, Collider()],
            }})]}}"#
        ));
        let (body, slope) = (id(&simulation, "tilted/box"), id(&simulation, "tilted/slope"));
        assert_eq!(simulation.world().footing(body, 45.0).unwrap(), None);
        run(&mut simulation, 300);
        assert!(is_asleep(&simulation, "tilted/box"));
        let world = simulation.world();
        let footing = world.footing(body, 21.0).unwrap().unwrap();
        assert_eq!((footing.entity, footing.velocity), (slope, DVec2::ZERO));
        assert_at(footing.normal, turned(DVec2::Y, 20.0), 0.01);
        assert_eq!(world.footing(body, 19.0).unwrap(), None);
        assert!(world.footing(slope, 45.0).is_err() && world.footing(body, f64::NAN).is_err());
    }
}

#[test]
fn a_footing_moves_with_its_platform_and_its_belt() {
    let mut simulation = start(&format!(
        r#"entities: {{"deck": [Obstacle(shape: Rectangle(size: (9, 1)), at: (0, -1), velocity: (1, 0.5), belt: 2)], "box": [{}]}}"#,
        "Body(shape: Rectangle()), Rigid(), Collider()"
    ));
    run(&mut simulation, 30);
    assert_at(
        simulation.world().footing(id(&simulation, "box"), 45.0).unwrap().unwrap().velocity,
        (3.0, 0.5),
        1e-6,
    );
}
