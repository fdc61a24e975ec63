//! State that stops being finite is an error that names the frame, the body and the system.

use pbd2d::{ErrorKind, prelude::*};

use crate::common::*;

/// Marks the bodies that [`Poison`] spoils.
struct Victim;

params! {
    /// Spoils a point in the third frame.
    struct Poison {}
}

impl BodySystem for Poison {
    type Parts = (&'static mut Points, &'static Victim);

    fn run(&self, bodies: Bodies<'_, Self::Parts>, step: &Step) {
        for (points, _) in bodies.filter(|_| step.start_time() > 2.5 * step.frame_dt()) {
            points.arrays_mut().positions[1].x = f64::NAN;
        }
    }
}

/// Enough points for threads to be used.
fn crowd() -> Simulation {
    start(
        r#"entities: {
            "floor": [Ground(at: (0, -0.5))],
            "box": [Body(shape: Rectangle()), EdgeLength, Collider, Copies(count: (10, 10), pitch: (1, 1))],
        }"#,
    )
}

fn first_error(simulation: &mut Simulation) -> String {
    let error = (0..100).find_map(|_| simulation.step().err()).expect("it diverges");
    assert_eq!(error.kind(), ErrorKind::Diverged);
    error.to_string()
}

#[test]
fn the_system_at_fault_and_the_first_body_are_named_at_any_thread_count() {
    for (threads, profiled) in [(1, false), (4, false), (4, true)] {
        let mut simulation = crowd();
        simulation.set_threads(threads).unwrap();
        if profiled {
            simulation.start_profile();
        }
        simulation.edit_schedule(|it| it.insert_after("StepStart", Poison::default())).unwrap();
        for name in ["box#90", "box#7"] {
            let victim = id(&simulation, name);
            simulation.world_mut().insert(victim, (Victim,));
        }
        let expected = "frame 3: body \"box#7\" stopped being finite in the system Poison";
        assert_eq!(first_error(&mut simulation), expected);
    }
}

#[test]
fn a_built_in_system_that_overflows_is_named() {
    let mut simulation = start(r#"entities: {"rope": [Body(shape: Line(points: 2)), EdgeLength]}"#);
    let rope = id(&simulation, "rope");
    // This is finite, but the square of the edge's length is not.
    simulation.world_mut().get_mut::<Points>(rope).unwrap().arrays_mut().positions[1].x = 1e200;
    let expected = "frame 1: body \"rope\" stopped being finite in the system EdgeLength";
    assert_eq!(first_error(&mut simulation), expected);
}

#[test]
fn an_infinite_force_is_blamed_on_the_edit() {
    let mut simulation = start(r#"entities: {"rope": [Body(shape: Line())]}"#);
    let rope = id(&simulation, "rope");
    simulation.world_mut().get_mut::<Points>(rope).unwrap().apply_force(DVec2::INFINITY);
    assert!(first_error(&mut simulation).ends_with("before the first system ran"));
}

#[test]
fn no_system_is_blamed_for_an_edit_and_the_run_can_go_on_without_it() {
    let (mut unbroken, mut simulation) = (crowd(), crowd());
    run(&mut simulation, 4);
    let (before, victim) = (simulation.snapshot(), id(&simulation, "box#3"));
    simulation.world_mut().get_mut::<Points>(victim).unwrap().apply_impulse(DVec2::NAN);
    let expected = "frame 5: body \"box#3\" stopped being finite before the first system ran";
    assert_eq!(first_error(&mut simulation), expected);

    simulation.world_mut().remove(victim);
    run(&mut simulation, 2);

    simulation.restore(&before).unwrap();
    run(&mut simulation, 4);
    run(&mut unbroken, 8);
    assert_eq!(pbd2d::state_hash(simulation.world()), pbd2d::state_hash(unbroken.world()));
}
