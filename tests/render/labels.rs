//! Words in a scene.

use pbd2d::prelude::*;

use crate::common::*;

#[test]
fn a_label_goes_with_its_body_or_frame_while_it_is_shown() {
    let mut simulation = weightless(
        r#""ball": [Body(shape: Circle(), velocity: (1, 0)), Label(text: "a", at: (0, 1), from: 0.5)],
        "sign": [Frame(velocity: (0, 2)), Label(text: "b", at: (3, 0), until: 1.5)]"#,
    );
    let places = |simulation: &Simulation| {
        ["ball", "sign"].map(|name| {
            simulation
                .world()
                .get::<Label>(id(simulation, name))
                .unwrap()
                .place(simulation.world(), id(simulation, name))
        })
    };
    assert_eq!(places(&simulation), [None, Some(DVec2::new(3.0, 0.0))]);
    run(&mut simulation, 60);
    assert_all_at(
        &places(&simulation).map(Option::unwrap),
        &[DVec2::new(1.0, 1.0), DVec2::new(3.0, 2.0)],
        1e-9,
    );
    run(&mut simulation, 60);
    assert_eq!(places(&simulation)[1], None);

    let long =
        try_start(&format!(r#"Scene(entities: {{"x": [Label(text: "{}")]}})"#, "x".repeat(201)));
    assert!(long.unwrap_err().to_string().contains("the limit is 200 characters"));
}
