//! What is wrong with a run, by positions and velocities alone.

use pbd2d::{events::Overloaded, prelude::*};

use super::draft::Draft;
use crate::common::*;

/// Nothing here falls far enough for half of this speed, in m/s.
const THROWN: f64 = 25.0;
/// A body is restless if the root mean square of its speeds gets above this in each of the last seconds, in m/s, and has not
/// halved in ten. One that is knocked over late is not.
const RESTLESS: f64 = 0.1;
const LAST_SECONDS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    Error,
    Escape,
    Energy,
    Thrown,
    InsideOut,
    SelfCrossing,
    Intrusion,
    Restless,
}

impl Fault {
    /// Whether no overload excuses it.
    pub fn is_grave(self) -> bool {
        self <= Self::Energy
    }
}

#[derive(Default)]
pub struct Verdict {
    /// The gravest first.
    pub faults: Vec<Fault>,
    pub has_warned: bool,
    /// Whether the masses lie within 10:1.
    pub is_even: bool,
}

impl Verdict {
    pub fn of(draft: &Draft, settings: &str) -> Self {
        let text = draft.text(settings);
        let mut simulation = try_start(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        simulation.set_threads(1).unwrap();
        let masses = Vec::from_iter(all::<Points>(&simulation).iter().map(Points::mass));
        let mut verdict = Self {
            is_even: masses.iter().all(|a| masses.iter().all(|b| *a <= 10.0 * b)),
            ..Self::default()
        };
        let (first_energy, frames, mut speeds) =
            (energy(&simulation), 60 * draft.seconds, vec![0.0_f64; draft.seconds as usize]);
        let mut note = |is_so: bool, fault| verdict.faults.extend(is_so.then_some(fault));
        for frame in 1..=frames {
            if simulation.step().is_err() {
                note(true, Fault::Error);
                break;
            }
            let world = simulation.world();
            verdict.has_warned |= !world.events::<Overloaded>().is_empty();
            let mut now = 0.0;
            for (id, body) in &mut world.ecs().query::<(&Id, &Points)>() {
                note(!body.positions().iter().all(|at| (draft.holds)(*at)), Fault::Escape);
                note(draft.is_gentle && body.velocity().length() > THROWN, Fault::Thrown);
                let kinetic = body.kinetic_energy();
                now += kinetic + body.mass() * GRAVITY * body.center().y;
                let name = world.name(*id).unwrap_or_default();
                if draft
                    .things
                    .iter()
                    .any(|thing| !thing.may_move && name.starts_with(thing.letter))
                {
                    let speed = &mut speeds[(frame as usize - 1) / 60];
                    *speed = speed.max((2.0 * kinetic / body.mass()).sqrt());
                }
            }
            note(now > 1.05 * first_energy && !draft.is_gentle, Fault::Energy);
        }
        let solids = Vec::from_iter(
            bodies(&simulation).into_iter().filter(|(_, mesh)| !mesh.triangles().is_empty()),
        );
        let is_inverted = |(points, mesh): &(Points, RestMesh)| {
            mesh.triangles().iter().any(|corners| {
                pbd2d::geometry::double_area(corners.map(|at| points.positions()[at as usize]))
                    < 0.0
            })
        };
        note(solids.iter().any(is_inverted), Fault::InsideOut);
        note(
            solids.iter().any(|(points, mesh)| self_crossing(points, mesh) > TOUCHING),
            Fault::SelfCrossing,
        );
        note(
            intrusions(&simulation).any(|(depth, size)| depth > (0.02 * size).max(0.005)),
            Fault::Intrusion,
        );
        let calm = RESTLESS.max(speeds[speeds.len() / 2 - 1] / 2.0);
        note(speeds.iter().rev().take(LAST_SECONDS).all(|speed| *speed > calm), Fault::Restless);
        verdict.faults.sort_unstable();
        verdict.faults.dedup();
        verdict
    }
}
