//! Too many colliders in one place are refused, at loading and in a run.

use pbd2d::prelude::*;

use crate::common::*;

const CAUSE: &str = "colliders overlap in more pairs than the limit of 2000000, as around \"box#";

fn boxes(count: u32, step: f64, kind: &str) -> String {
    format!(
        r#"Scene(entities: {{"box": [Body(shape: Rectangle(points: (2, 2))), {kind}, Copies(count: ({count}, 1), pitch: ({step}, 0))]}})"#
    )
}

#[test]
fn a_crowd_is_refused_at_loading_unless_layers_part_it() {
    for kind in ["ShapeMatching(), Collider()", "Rigid(), Collider()"] {
        let error = try_start(&boxes(2100, 0.0, kind)).unwrap_err();
        assert!(error.to_string().contains(CAUSE) && error.location().is_some(), "{error}");
    }
    assert!(try_start(&boxes(2100, 0.0, "Rigid(), Collider(mask: [1])")).is_ok());
}

#[test]
fn a_crowd_that_gathers_fails_each_step_until_it_is_thinned() {
    for kind in ["ShapeMatching(), Collider()", "Rigid(), Collider()"] {
        let mut simulation = try_start(&boxes(2100, 2.0, kind)).unwrap();
        for points in simulation.world_mut().ecs_mut().query_mut::<&mut Points>() {
            points.translate(-points.center());
        }
        for _ in 0..2 {
            assert!(simulation.step().unwrap_err().to_string().contains(CAUSE), "{kind}");
        }
        let ids = Vec::from_iter(simulation.world().ids());
        ids[2..].iter().for_each(|id| _ = simulation.world_mut().remove(*id));
        run(&mut simulation, 90);
        let left = all::<Points>(&simulation);
        assert!(
            left[0].center().distance(left[1].center()) > 0.9,
            "{kind}: {:?}",
            left[0].center() - left[1].center()
        );
    }
}

#[test]
fn bodies_that_are_made_inside_each_other_take_a_few_kilobytes_a_pair() {
    let text = boxes(250, 0.0, "EdgeLength(), Collider()").replace("(2, 2)", "(5, 5)");
    let taken = allocation_counter::measure(|| {
        let mut simulation = try_start(&text).unwrap();
        simulation.set_threads(1).unwrap();
        run(&mut simulation, 1);
    });
    // A thousand of them then fit into 3 GB.
    let each = taken.bytes_max / (250 * 249 / 2);
    assert!(each < 5000, "{each} bytes");
}
