//! Bars that give way, and bodies that are cut or torn.

use pbd2d::{Reshape, events::Torn, prelude::*, state::Bars};

use super::support::*;
use crate::common::*;

/// Steps, and returns where edges tore.
fn tears(simulation: &mut Simulation, frames: u64) -> Vec<DVec2> {
    let mut places = Vec::new();
    record(simulation, frames, |simulation| {
        places.extend(simulation.world().events::<Torn>().iter().map(|torn| torn.place))
    });
    places
}

fn bodies(simulation: &Simulation) -> usize {
    simulation.world().ecs().query::<(&Points, &Bars)>().iter().count()
}

#[test]
fn a_chain_breaks_once_at_its_top_if_it_cannot_bear_its_weight() {
    // The top link carries 107.8 N, and the last one 98.1 N.
    let parts = ["Direct(max_tension: LIMIT, max_compression: 1)", "Direct(), Tear(force: LIMIT)"];
    for (part, (limit, breaks)) in
        parts.into_iter().flat_map(|part| [(part, ("108", false)), (part, ("90", true))])
    {
        let components =
            format!("EdgeLength(), Lock(points: [0]), {}", part.replace("LIMIT", limit));
        let mut simulation = scene(8, &hanging_chain(&components));
        let places = tears(&mut simulation, 60);
        assert_eq!(places.len(), usize::from(breaks), "{components}");
        assert!(places.iter().all(|place| place.y > -0.1));
        assert_near(
            points(&simulation, "chain").velocity().y,
            if breaks { -GRAVITY } else { 0.0 },
            1e-2,
        );
        assert!(strain(&simulation) <= 1e-5);
    }
}

#[test]
fn a_strut_breaks_only_in_compression() {
    for (limits, breaks) in
        [("max_compression: 9", true), ("max_compression: 10", false), ("max_tension: 1", false)]
    {
        let strut = format!(
            r#""strut": [Body(shape: Line(to: (0, 2), points: 3), masses: [1, 0.5, 0.5]), EdgeLength(), Direct({limits}), Lock(points: [0])]"#
        );
        assert_eq!(
            tears(&mut scene(8, &strut), 10).first().is_some_and(|place| place.y < 1.0),
            breaks,
            "{limits}"
        );
    }
}

#[test]
fn a_chain_that_breaks_does_not_stop_its_load() {
    let body = chain((0.0, 0.0), (0.0, -10.0), "velocity: (0, -5)");
    let entities =
        format!(r#""chain": [{body}, EdgeLength(), Direct(max_tension: 1000), Lock(points: [0])]"#);
    let mut simulation = scene_with("gravity: (0, 0)", "", &entities);
    assert_eq!(tears(&mut simulation, 10).len(), 1);
    assert_near(points(&simulation, "chain").velocity().y, -5.0, 0.01);
}

#[test]
fn a_solid_comes_apart_under_its_own_weight() {
    let slab = r#""slab": [Body(shape: Rectangle(size: (0.4, 4), points: (3, 12))), EdgeLength(compliance: 1e-6),
        Direct(max_tension: 3), Lock(points: [33, 34, 35])]"#;
    let mut simulation = scene(8, slab);
    assert!(!tears(&mut simulation, 60).is_empty());
    assert!(bodies(&simulation) > 1);
    assert!(points(&simulation, "slab").center().y < -3.0);
}

#[test]
fn a_stretchy_chain_tears_by_its_strain() {
    // Its links stretch by about 1% at rest, and by twice that as the weight first drops.
    for (limit, tears_apart) in [(0.005, true), (0.05, false)] {
        let components = format!(
            "EdgeLength(compliance: 1e-5), Direct(), Tear(strain: {limit}), Lock(points: [0])"
        );
        let mut simulation = scene(8, &hanging_chain(&components));
        assert_eq!(!tears(&mut simulation, 60).is_empty(), tears_apart);
        assert_eq!(points(&simulation, "chain").center().y < -11.0, tears_apart);
    }
}

#[test]
fn the_pieces_of_a_cut_chain_stay_rigid() {
    let components = "EdgeLength(), Direct(), Collider(), Lock(points: [0])";
    let mut simulation = scene(
        8,
        &(hanging_chain(components) + r#""floor": [Ground(at: (0, -11), normal: (0.1, 1))]"#),
    );
    run(&mut simulation, 10);
    let chain = id(&simulation, "chain");
    let pieces =
        simulation.world_mut().cut(chain, DVec2::new(-1.0, -4.05), DVec2::new(1.0, -4.05)).unwrap();
    assert_eq!((pieces.len(), bodies(&simulation)), (2, 2));
    let Record { strain, gain, .. } = record(&mut simulation, 40, |_| ());
    assert!(strain <= 1e-5 && gain <= 0.0, "{strain}, {gain}");
    let (upper, bars) = simulation
        .world()
        .get::<Points>(pieces[1])
        .zip(simulation.world().get::<Bars>(pieces[1]))
        .unwrap();
    let pull = bars.forces().iter().copied().fold(0.0, f64::max);
    assert_near(pull, (upper.mass() - 0.01) * GRAVITY, 1e-3);
}
