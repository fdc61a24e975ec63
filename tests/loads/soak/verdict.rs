//! What is wrong with a run, by positions and velocities alone.

use std::collections::BTreeMap;

use pbd2d::{contacts, events::Overloaded, prelude::*};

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

/// A body that should come to rest.
#[derive(Default)]
struct Watch {
    /// The most in each second.
    speeds: Vec<f64>,
    /// Whether all that it has touched in the last seconds may move, as when a rope is caught on a peg and swings.
    is_carried: Option<bool>,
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
        let (first_energy, frames) = (energy(&simulation), 60 * draft.seconds);
        let mut watched = BTreeMap::<Id, Watch>::new();
        let mut note = |is_so: bool, fault| verdict.faults.extend(is_so.then_some(fault));
        for frame in 1..=frames {
            if simulation.step().is_err() {
                note(true, Fault::Error);
                break;
            }
            let world = simulation.world();
            verdict.has_warned |= !world.events::<Overloaded>().is_empty();
            let is_thing = |id: Id, may_move: bool| {
                let name = world.name(id).unwrap_or_default();
                draft
                    .things
                    .iter()
                    .any(|thing| thing.may_move == may_move && name.starts_with(thing.letter))
            };
            let mut now = 0.0;
            for (id, body) in &mut world.ecs().query::<(&Id, &Points)>() {
                note(!body.positions().iter().all(|at| (draft.holds)(*at)), Fault::Escape);
                note(draft.is_gentle && body.velocity().length() > THROWN, Fault::Thrown);
                let kinetic = body.kinetic_energy();
                now += kinetic + body.mass() * GRAVITY * body.center().y;
                if is_thing(*id, false) {
                    let Watch { speeds, is_carried } = watched.entry(*id).or_default();
                    speeds.resize(draft.seconds as usize, 0.0);
                    let speed = &mut speeds[(frame as usize - 1) / 60];
                    *speed = speed.max((2.0 * kinetic / body.mass()).sqrt());
                    if frame > frames - 60 * LAST_SECONDS as u64 {
                        let touched =
                            contacts::of(world, *id).into_iter().flat_map(|own| own.entities());
                        for other in touched.filter(|other| other != id) {
                            *is_carried = Some(is_carried.unwrap_or(true) && is_thing(other, true));
                        }
                    }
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
        let resting = || watched.values().filter(|watch| watch.is_carried != Some(true));
        let fastest = |second| resting().map(|watch| watch.speeds[second]).fold(0.0, f64::max);
        let speeds = Vec::from_iter((0..draft.seconds as usize).map(fastest));
        let calm = RESTLESS.max(speeds[speeds.len() / 2 - 1] / 2.0);
        note(speeds.iter().rev().take(LAST_SECONDS).all(|speed| *speed > calm), Fault::Restless);
        verdict.faults.sort_unstable();
        verdict.faults.dedup();
        verdict
    }
}
