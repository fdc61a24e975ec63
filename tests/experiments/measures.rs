//! Residuals and stored energy.

use pbd2d::{prelude::*, state_hash};

use super::{changed, figure, lab, read};
use crate::common::*;

#[test]
fn small_steps_leave_a_fiftieth_of_the_strain_that_as_many_passes_do() {
    let strain = |changes: [&str; 2]| {
        let mut simulation = changed(lab("chain"), &changes);
        (0..300)
            .map(|_| {
                run(&mut simulation, 1);
                figure(&simulation.errors(), "EdgeLength")
            })
            .sum::<f64>()
    };
    let ratio = strain(["settings.substeps=1", "passes.EdgeLength=100"])
        / strain(["settings.substeps=100", "passes.EdgeLength=1"]);
    assert!(ratio > 50.0, "{ratio}");
}

#[test]
fn passes_take_a_soft_ropes_residual_to_nothing_and_its_strain_to_that_of_springs() {
    let rope = r#"settings: (substeps: 1, damping: 5, sleep: false),
        schedule: Schedule(substep: [StepStart(), PositionHard(), EdgeLength(), StepEnd()]),
        entities: {"rope": [Body(shape: Line(to: (0, -1), points: 11)), EdgeLength(compliance: 0.001), Lock(points: [0])]}"#;
    let [first, _, hundred, last] = [1, 10, 100, 1000].map(|passes| {
        let mut simulation = changed(read(rope), &[&format!("passes.EdgeLength={passes}")]);
        run(&mut simulation, 240);
        [simulation.residuals(), simulation.errors()].map(|all| figure(&all, "EdgeLength"))
    });
    assert!(last[0] < 1e-6 * first[0], "{first:?} {last:?}");
    // Each link bears the half link at the end, and those between.
    let squares =
        (0..10).map(|below| (0.001 * GRAVITY * (0.05 + 0.1 * f64::from(below)) / 0.1).powi(2));
    let strain = (squares.sum::<f64>() / 10.0).sqrt();
    assert_near(last[1], strain, 1e-3 * strain);
    assert_near(hundred[1], strain, 0.1 * strain);
}

/// One soft thing of each kind, which its own system solves, hanging so that it swings.
const KINDS: [(&str, &str); 10] = [
    (
        "EdgeLength",
        "Body(shape: Line(to: (0, -1), points: 2)), EdgeLength(compliance: 0.01), Lock(points: [0])",
    ),
    (
        "EdgeLength",
        "Body(shape: Line(to: (0, 1), points: 2)), EdgeLength(compliance: 1, compression_compliance: 0.01), Lock(points: [0])",
    ),
    (
        "TriangleArea",
        "Body(shape: Mesh(points: [(0, 0), (0.5, -1), (1, 0)], triangles: [(0, 1, 2)])), TriangleArea(compliance: 0.05), Lock(points: [0, 2])",
    ),
    (
        "StencilBending",
        "Body(shape: Line(points: 3)), EdgeLength(), StencilBending(compliance: 0.1), Lock(points: [0, 1])",
    ),
    (
        "SheetBending",
        "Body(shape: Mesh(points: [(0, 0), (-1, -1), (1, -1), (0, -2)], triangles: [(0, 1, 2), (1, 3, 2)])), SheetBending(compliance: 0.01), Lock(points: [0, 1, 2])",
    ),
    (
        "Elastic",
        "Body(shape: Rectangle(points: (3, 3)), angle: 20), Elastic(young: 100), Lock(points: [6, 8])",
    ),
    (
        "ShapeMatching",
        "Body(shape: Rectangle(points: (3, 3))), ShapeMatching(compliance: 0.002), Lock(points: [6, 7, 8])",
    ),
    (
        "Pressure",
        "Body(shape: Ring(points: 4)), Pressure(compliance: 0.001), Lock(points: [0, 1, 2])",
    ),
    ("Pressure", "Body(shape: Ring(points: 4)), Pressure(gas: 400), Lock(points: [0, 1, 2])"),
    (
        "PositionSoft",
        "Body(shape: Line(points: 2)), Lock(points: [0, 1], kind: Soft, compliance: 0.01)",
    ),
];

#[test]
fn what_a_lossless_thing_stores_makes_up_for_what_its_motion_and_height_lose() {
    let hook = r#""hook": [Body(shape: Line(points: 2)), Lock(points: [0, 1])], "#;
    let joined = [
        format!(r#"{hook}"it": [Body(shape: Line(points: 2)), Connector(a: "it", b: "hook", radius: 0.1, compliance: 0.01, share: 0.5)]"#),
        r#""it": [Body(shape: Rectangle()), ShapeMatching(), Spring(a: "it", from: (0, 0), to: (0, 1), compliance: 0.01)]"#.into(),
        r#""it": [Body(shape: Rectangle()), Rigid(), Spring(a: "it", from: (0, 0), to: (0, 1), compliance: 0.01)]"#.into(),
    ];
    for entities in KINDS.map(|(_, kind)| format!(r#""it": [{kind}]"#)).into_iter().chain(joined) {
        let mut simulation =
            start(&format!("settings: (substeps: 1000, sleep: false), entities: {{{entities}}}"));
        let (first, mut swing, mut drift) = (energy(&simulation), 0.0_f64, 0.0_f64);
        for _ in 0..19 {
            run(&mut simulation, 1);
            let lost = first - energy(&simulation);
            (swing, drift) =
                (swing.max(lost), drift.max((simulation.world().elastic_energy() - lost).abs()));
        }
        assert!(swing > 1e-3 && drift < 0.01 * swing, "{entities}: {drift} of {swing}");
    }
}

#[test]
fn every_soft_kind_is_left_with_an_error_and_no_residual_by_either_method() {
    for ((system, kind), method) in
        KINDS.iter().flat_map(|kind| ["GaussSeidel", "Jacobi"].map(|method| (kind, method)))
    {
        let method = if *system == "PositionSoft" {
            String::new()
        } else {
            format!("method: {method}, relaxation: 1.2")
        };
        let edges = if *system == "StencilBending" { "EdgeLength()," } else { "" };
        let scene = format!(
            r#"schedule: Schedule(substep: [StepStart(), PositionHard(), Repeat(times: 300, systems: [{edges} {system}({method})]), StepEnd()]),
            entities: {{"it": [{kind}]}}"#
        );
        let mut simulation = changed(read(&scene), &[]);
        run(&mut simulation, 5);
        let [error, residual] =
            [simulation.errors(), simulation.residuals()].map(|all| figure(&all, system));
        assert!(error > 1e-4 && residual < 1e-8 * error, "{kind}, {method}: {residual} of {error}");
    }
}

#[test]
fn watching_changes_no_bit_and_bodies_in_a_bundle_have_the_residual_of_one_alone() {
    let scene = |count| {
        read(&format!(
            r#"entities: {{"it": [Body(shape: Rectangle()), EdgeLength(compliance: 0.01, compression_compliance: 0.1), TriangleArea(compliance: 1e-4),
            ShapeMatching(compliance: 0.1), Lock(points: [20]), Copies(count: ({count}, 1), pitch: (2, 0))]}}"#
        ))
    };
    for both_ways in ["systems.EdgeLength.both_ways=true", "systems.EdgeLength.both_ways=false"] {
        let [mut alone, mut watched, mut unwatched] =
            [1, 6, 6].map(|count| changed(scene(count), &[both_ways]));
        unwatched.watch_residuals(false);
        [&mut alone, &mut watched, &mut unwatched]
            .into_iter()
            .for_each(|simulation| run(simulation, 10));
        assert_eq!(state_hash(watched.world()), state_hash(unwatched.world()));
        assert_eq!((alone.residuals().len(), unwatched.residuals().len()), (3, 0));
        for (system, residual) in alone.residuals() {
            assert_near(figure(&watched.residuals(), system), residual, 1e-6 * residual);
        }
        assert_eq!(watched.work()[0], ("EdgeLength", pbd2d::Work::new(6 * 56, "constraints")));
    }
}

#[test]
fn the_passes_of_one_substep_are_followed_without_changing_the_run() {
    let [mut followed, mut plain] = [0; 2].map(|_| changed(lab("sheet"), &["settings.substeps=2"]));
    let passes = followed.step_watching(1).unwrap();
    run(&mut plain, 1);
    assert_eq!(state_hash(followed.world()), state_hash(plain.world()));
    let residuals = &passes[0].residuals;
    assert_eq!(
        (passes.len(), residuals.len(), residuals[199]),
        (1, 200, figure(&plain.residuals(), "EdgeLength"))
    );
    assert!(residuals[199] < 1e-6 * residuals[0]);
    assert!(followed.step_watching(2).unwrap_err().to_string().contains("substep"));
}

params! {
    /// Pulls each point to the height 0.
    struct Level {}
}

impl Component for Level {
    fn build(&self, entity: &mut Build<'_>) -> pbd2d::Result<()> {
        let mut set = Constraints::<Self, 1, ()>::new(&entity.mesh()?, [([0], ()), ([1], ())])?;
        set.soften(1.0, 0.02).map(|()| entity.insert(set))
    }
}

impl Constraint<1> for Level {
    type Rest = ();

    fn evaluate([point]: [DVec2; 1], (): ()) -> Option<(f64, [DVec2; 1])> {
        Some((point.y, [DVec2::Y]))
    }
}

#[test]
fn a_constraint_of_ones_own_has_an_energy_a_residual_and_a_method() {
    let mut registry = pbd2d::registry();
    registry.add_constraint::<Level, 1>();
    let text = r#"Scene(settings: (damping: 10, sleep: false), schedule: Standard(after: {"EdgeLength": [Level()]}),
        entities: {"it": [Body(shape: Line(points: 2), masses: [1, 1]), Level()]})"#;
    let mut scene = Scene::from_ron("test.ron", text, &registry).unwrap();
    scene.set("systems.Level.method", "Jacobi", &registry).unwrap();
    let mut simulation = Simulation::new(&scene, &registry).unwrap();
    simulation.watch_residuals(true);
    run(&mut simulation, 240);
    assert!(simulation.schedule().to_string().contains("Level(method: Jacobi)"));
    assert_near(simulation.world().elastic_energy(), 0.02 * GRAVITY * GRAVITY, 1e-6);
    assert_near(figure(&simulation.residuals(), "Level"), 0.0, 1e-12);
}
