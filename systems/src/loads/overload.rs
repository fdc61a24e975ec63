//! A burden falls with the square of the substep. So the substeps rise while the largest is above an aim, and fall once
//! fewer would have kept it below that for a while. They go by small steps, as a sudden change throws what is loaded.
//!
//! Reads `Points`, the constraints, `RigidContacts` and `RigidJoints`, and writes `Burdens`, last in the frame.

use pbd2d_components::loads::Burdens;
use pbd2d_core::{Id, Role, Stage, Step, System, World, params};

use super::{Overloaded, Symptom, burden};

/// Looks in a second, and how many in a row must find a body overloaded. A blow is over sooner.
const LOOKS: f64 = 10.0;
const LASTING: u32 = 3;
/// A body that the last look found sound is only in one of so many, which keeps them cheap.
const TURNS: u64 = 4;
/// The burden above which the substeps rise.
const AIM: f64 = 0.1;
/// The least and the most by which they are multiplied in a frame, and by which in a lowering.
const RISE: (f64, f64) = (1.1, 1.5);
const FALL: f64 = 0.8;
/// The seconds of calm before a lowering. Each that has had to be taken back doubles that, up to so many times.
const PATIENCE: f64 = 0.25;
const MOST_RELAPSES: u32 = 7;
/// A rise within this many seconds takes a lowering back.
const RELAPSE: f64 = 3.0;

params! {
    /// Raises and lowers the substeps within `max_substeps`, and reports the bodies that stay overloaded.
    pub struct Overload {}
}

#[derive(Default)]
struct Found(Vec<(Id, Symptom)>);

fn is_adapting(world: &World) -> bool {
    world.timing().most_substeps() > world.timing().substeps
}

/// The number of the look that this frame ends with, if it does.
fn look(world: &World) -> Option<u64> {
    let (frames, period) = (world.frame() + 1, (world.timing().rate / LOOKS).ceil() as u64);
    frames.is_multiple_of(period).then(|| frames / period)
}

impl System for Overload {
    const ROLE: Role = Role::new().stages(&[Stage::FrameEnd]).after(&["Tear"]).keeps_finite();

    fn is_idle(&self, world: &World) -> bool {
        !is_adapting(world) && look(world).is_none()
    }

    fn run(&self, world: &mut World, step: &Step) {
        if step.pass() > 0 {
            return;
        }
        world.with_resource(|world, Found(found)| {
            world.with_resource(|world, burdens: &mut Burdens| {
                let (mut worst, look, is_adapting) = (0.0_f64, look(world), is_adapting(world));
                let is_chosen = |id: Id| {
                    is_adapting
                        || burdens.bodies.contains_key(&id)
                        || look
                            .is_some_and(|look| (look + id.to_bits() % TURNS).is_multiple_of(TURNS))
                };
                found.clear();
                burden::for_each(
                    world,
                    if is_adapting { 0.0 } else { 1.0 },
                    is_chosen,
                    |id, symptom, burden| {
                        worst = worst.max(burden);
                        found.extend((burden > 1.0).then_some((id, symptom)));
                    },
                );
                if look.is_some() && world.substeps() == world.timing().most_substeps() {
                    report(world, burdens, found);
                }
                if is_adapting {
                    adapt(world, burdens, worst);
                }
            });
        });
    }
}

fn report(world: &mut World, Burdens { bodies, .. }: &mut Burdens, found: &mut Vec<(Id, Symptom)>) {
    found.sort_unstable();
    found.dedup_by_key(|(id, _)| *id);
    bodies.retain(|id, looks| {
        *looks >= LASTING || found.binary_search_by_key(id, |own| own.0).is_ok()
    });
    for &(body, symptom) in &*found {
        let looks = bodies.entry(body).or_default();
        *looks = looks.saturating_add(1);
        if *looks == LASTING {
            world.emit(Overloaded { body, symptom });
        }
    }
}

fn adapt(world: &mut World, Burdens { calm, relapses, lowered, .. }: &mut Burdens, worst: f64) {
    let (substeps, rate, frame) = (f64::from(world.substeps()), world.timing().rate, world.frame());
    let is_raised = world.substeps() > world.timing().substeps;
    *calm = if is_raised && worst < AIM * FALL.powi(4) { calm.saturating_add(1) } else { 0 };
    if worst > AIM {
        let is_relapse =
            lowered.take().is_some_and(|then| (frame.saturating_sub(then) as f64) < RELAPSE * rate);
        *relapses = relapses.saturating_add(is_relapse.into()).min(MOST_RELAPSES);
        world.ask_for_substeps((substeps * (worst / AIM).sqrt().clamp(RISE.0, RISE.1)).ceil() as u32);
    } else if f64::from(*calm) >= PATIENCE * rate * f64::from(1 << (*relapses).min(MOST_RELAPSES)) {
        (*calm, *lowered) = (0, Some(frame));
        world.ask_for_substeps((substeps * FALL) as u32);
    } else if !is_raised
        && lowered.take_if(|then| frame.saturating_sub(*then) as f64 >= RELAPSE * rate).is_some()
    {
        *relapses = 0;
    }
}
