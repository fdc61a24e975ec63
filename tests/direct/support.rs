//! Structures to test, and how they are measured.

use std::{fmt::Debug, ops::RangeBounds};

use pbd2d::{events::Unsolved, prelude::*, state::Bars};

use crate::common::*;

pub const FLOOR: &str = r#""floor": [Ground()],"#;

/// A scene without sleep.
pub fn scene(substeps: u32, entities: &str) -> Simulation {
    scene_with(&format!("substeps: {substeps}"), "", entities)
}

/// The same, with these settings and further fields of the scene.
pub fn scene_with(settings: &str, fields: &str, entities: &str) -> Simulation {
    start(&format!("settings: (sleep: false, {settings}), {fields} entities: {{{entities}}}"))
}

/// The `Body` of 100 links with 0.01 kg at each point but the last, which has 10 kg.
pub fn chain(from: (f64, f64), to: (f64, f64), fields: &str) -> String {
    let masses = [vec![0.01; 100], vec![10.0]].concat();
    format!(
        "Body(shape: Line(from: {from:?}, to: {to:?}, points: 101), masses: {masses:?}, {fields})"
    )
}

/// The entity "chain", which hangs 10 m straight down from the origin.
pub fn hanging_chain(components: &str) -> String {
    format!(r#""chain": [{}, {components}],"#, chain((0.0, 0.0), (0.0, -10.0), ""))
}

/// Unit bays from x = 0 on, with the points 2i at y = 0 and 2i + 1 below them. Each bay has its top,
/// its bottom, its diagonal down to the right, and its right side. The left side of the first comes last.
pub fn truss(bays: u32) -> String {
    let points = Vec::from_iter((0..=bays).flat_map(|i| [(i, 0), (i, -1)]));
    let bay = |top: u32| [(top, top + 2), (top + 1, top + 3), (top, top + 3), (top + 2, top + 3)];
    let edges = Vec::from_iter((0..bays).flat_map(|i| bay(2 * i)).chain([(0, 1)]));
    format!("Mesh(points: {points:?}, edges: {edges:?})")
}

pub fn forces(simulation: &Simulation, name: &str) -> Vec<f64> {
    simulation.world().get::<Bars>(id(simulation, name)).expect("it has bars").forces().to_vec()
}

/// The worst strain of an edge of any body with bars.
pub fn strain(simulation: &Simulation) -> f64 {
    let mut bodies = simulation.world().ecs().query::<(&Points, &RestMesh)>().with::<&Bars>();
    let strains = bodies.iter().flat_map(|(points, mesh)| {
        mesh.edges().iter().map(|&[from, to]| {
            let length = |places: &[DVec2]| places[from as usize].distance(places[to as usize]);
            (length(points.positions()) / length(mesh.positions()) - 1.0).abs()
        })
    });
    strains.fold(0.0, f64::max)
}

/// The worst of a run.
pub struct Record {
    pub strain: f64,
    /// The most energy above that of the start, and what is missing at the end, in J.
    pub gain: f64,
    pub loss: f64,
}

/// Steps, requires every solve to converge, and calls `watch` after each frame.
pub fn record(
    simulation: &mut Simulation,
    frames: u64,
    mut watch: impl FnMut(&Simulation),
) -> Record {
    let (first, mut record) = (energy(simulation), Record { strain: 0.0, gain: 0.0, loss: 0.0 });
    for _ in 0..frames {
        run(simulation, 1);
        assert_eq!(simulation.world().events::<Unsolved>(), []);
        record.loss = first - energy(simulation);
        (record.strain, record.gain) =
            (record.strain.max(strain(simulation)), record.gain.max(-record.loss));
        watch(simulation);
    }
    record
}

#[track_caller]
pub fn assert_within(what: &str, figure: f64, allowed: impl RangeBounds<f64> + Debug) {
    println!("{what}: {figure:.4e}");
    assert!(allowed.contains(&figure), "{what} is {figure}, and should be in {allowed:?}");
}
