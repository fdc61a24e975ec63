//! Impacts: how fast two things were closing as they met.
//!
//! A frame shows the velocities before and after. Between them a free body falls at a until it is stopped at the time t,
//! which the distance that it has come gives away. Along the normal, over a frame of length T:
//!
//! ```text
//! T − t = (Δx − v₀T − aT²/2) / (Δv − aT)        closing speed = −(v₀ + at)
//! ```
//!
//! `ImpactStart` notes `Points` and the contacts as the frame begins, and `ImpactEvents` compares as it ends.

use glam::DVec2;
use pbd2d_components::body::{Dynamics, Points, RestMesh};
use pbd2d_components::contacts::Surface;
use pbd2d_components::settings::Physics;
use pbd2d_core::{Asleep, Id, Mark, Role, Sketch, Stage, Step, System, World, params};

use super::reading::for_each;
use super::{Contact, End};
use crate::ink::INKS;

/// Two contacts of a pair are of one hit if the cosine between their normals is above this.
const SAME_WAY: f64 = 0.7;

params! {
    /// Notes how bodies move and what they touch as a frame begins, if the scene has an `impact_speed`.
    pub struct ImpactStart {}
}

params! {
    /// Reports the contacts that have closed faster than the scene's `impact_speed`.
    pub struct ImpactEvents {}
}

/// The event of two things hitting each other, whether or not they already touch elsewhere.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// The bodies, obstacles or grounds, the lower id first.
    pub entities: [Id; 2],
    /// Where they met, in metres.
    pub place: DVec2,
    /// The unit direction in which the first was pushed.
    pub normal: DVec2,
    /// How fast they were closing along that as they met, in m/s.
    pub speed: f64,
    /// Their reduced mass m₁m₂/(m₁ + m₂), in kg. Against what cannot move, it is the other's mass.
    pub mass: f64,
}

/// A collider as the frame began.
struct Mover {
    id: Id,
    /// Where its points begin among all.
    first: usize,
    center: DVec2,
    velocity: DVec2,
    spin: f64,
    /// Zero if something bore it.
    acceleration: DVec2,
}

/// A contact with the lower id first.
#[derive(Clone, Copy)]
struct Touch {
    entities: [Id; 2],
    place: DVec2,
    normal: DVec2,
}

impl Touch {
    fn of(contact: &Contact) -> Self {
        let ([a, b], Contact { place, normal, .. }) = (contact.entities(), *contact);
        Self {
            entities: [a.min(b), a.max(b)],
            place,
            normal: if a <= b { normal } else { -normal },
        }
    }
}

/// Scratch space, for one frame.
#[derive(Default)]
struct Before {
    frame: Option<u64>,
    /// By id.
    movers: Vec<Mover>,
    /// The place and the velocity of each of their points.
    points: Vec<[DVec2; 2]>,
    /// By entities.
    touches: Vec<Touch>,
    /// Each with its speed and its impulse.
    hits: Vec<(Touch, f64, f64)>,
}

fn is_idle(world: &World) -> bool {
    Physics::of(world).impact_speed.is_none()
}

impl System for ImpactStart {
    const ROLE: Role = Role::new().stages(&[Stage::FrameStart]).implied().keeps_finite();

    fn is_idle(&self, world: &World) -> bool {
        is_idle(world)
    }

    fn run(&self, world: &mut World, step: &Step) {
        let gravity = Physics::of(world).effective_gravity();
        world.with_resource(|world, Before { frame, movers, points: all, touches, .. }| {
            *frame = Some(step.frame());
            movers.clear();
            all.clear();
            touches.clear();
            for (&id, points, dynamics) in &mut world
                .ecs()
                .query::<(&Id, &Points, &Dynamics)>()
                .with::<&Surface>()
                .without::<&Asleep>()
            {
                let (center, velocity, spin) =
                    (points.center(), points.velocity(), points.spin().to_radians());
                let acceleration = if points.pinned().is_empty() {
                    gravity + dynamics.acceleration
                } else {
                    DVec2::ZERO
                };
                movers.push(Mover { id, first: all.len(), center, velocity, spin, acceleration });
                all.extend(
                    points
                        .positions()
                        .iter()
                        .zip(points.velocities())
                        .map(|(place, velocity)| [*place, *velocity]),
                );
            }
            movers.sort_unstable_by_key(|mover| mover.id);
            for_each(world, |_| true, |contact| touches.push(Touch::of(&contact)));
            touches.sort_unstable_by_key(|touch| touch.entities);
            for id in touches.iter().flat_map(|touch| touch.entities) {
                if let Ok(index) = movers.binary_search_by_key(&id, |mover| mover.id) {
                    movers[index].acceleration = DVec2::ZERO;
                }
            }
        });
    }
}

impl System for ImpactEvents {
    const ROLE: Role = Role::new().stages(&[Stage::FrameEnd]).implied().keeps_finite();

    fn is_idle(&self, world: &World) -> bool {
        is_idle(world)
    }

    fn run(&self, world: &mut World, step: &Step) {
        let Some(least) = Physics::of(world).impact_speed else { return };
        world.with_resource(|world, before: &mut Before| {
            if before.frame.take() != Some(step.frame()) {
                return;
            }
            let mut hits = std::mem::take(&mut before.hits);
            for_each(
                world,
                |[a, b]| {
                    a != b
                        && (before.mover(a).is_some()
                            || before.mover(b).is_some()
                            || world.get::<Asleep>(a).or(world.get::<Asleep>(b)).is_none())
                },
                |contact| {
                    let speed = before.closing_speed(world, &contact, step.frame_dt());
                    if speed >= least
                        && contact.normal_impulse > 0.0
                        && !before.goes_on(world, &contact, speed * step.frame_dt())
                    {
                        hits.push((Touch::of(&contact), speed, contact.normal_impulse));
                    }
                },
            );
            let key = |(touch, speed, _): &(Touch, f64, f64)| {
                (touch.entities, !speed.to_bits(), touch.place.to_array().map(f64::to_bits))
            };
            hits.sort_unstable_by_key(key);
            hits.chunk_by_mut(|a, b| a.0.entities == b.0.entities)
                .for_each(|of_pair| report(world, of_pair));
            hits.clear();
            before.hits = hits;
        });
    }

    /// A circle at each impact, which grows with its speed.
    fn reveal(&self, world: &World, _: Option<u32>, sketch: &mut Sketch) {
        for Impact { place, speed, .. } in world.events() {
            sketch.add(Mark::Circle(*place, speed / 30.0), INKS[1]);
        }
    }
}

impl Before {
    fn mover(&self, id: Id) -> Option<&Mover> {
        self.movers
            .binary_search_by_key(&id, |mover| mover.id)
            .ok()
            .map(|index| &self.movers[index])
    }

    fn closing_speed(&self, world: &World, contact: &Contact, dt: f64) -> f64 {
        let opening = |end: End, normal: DVec2| match (
            end,
            self.mover(end.entity()),
            world.get::<Points>(end.entity()),
        ) {
            (End::Whole(_), Some(mover), Some(now)) => {
                let fall = gain(
                    mover.acceleration,
                    [mover.center, mover.velocity],
                    [now.center(), now.velocity()],
                    normal,
                    dt,
                );
                normal.dot(mover.velocity + (contact.place - now.center()).perp() * mover.spin)
                    + fall
            }
            (End::Point(..) | End::Edge(..), Some(mover), Some(now)) => {
                let blend = |value: &dyn Fn(usize) -> DVec2| {
                    end.weights().map(|(point, share)| value(point as usize) * share).sum()
                };
                let then @ [_, velocity] = [0, 1].map(|kind| {
                    blend(&|point| {
                        self.points.get(mover.first + point).map_or(DVec2::ZERO, |own| own[kind])
                    })
                });
                let now = [now.positions(), now.velocities()].map(|all| blend(&|point| all[point]));
                normal.dot(velocity) + gain(mover.acceleration, then, now, normal, dt)
            }
            // It slept.
            (End::Whole(_) | End::Point(..) | End::Edge(..), None, Some(_)) => 0.0,
            _ => normal.dot(end.velocity(world, contact.place)),
        };
        -opening(contact.ends[0], contact.normal) - opening(contact.ends[1], -contact.normal)
    }

    /// Whether a contact only continues one of the last frame, as when a soft body spreads or a wheel rolls on.
    fn goes_on(&self, world: &World, contact: &Contact, travel: f64) -> bool {
        let own = Touch::of(contact);
        let spacing = |end: End| {
            let is_soft =
                world.get::<Points>(end.entity()).is_some_and(|points| !points.is_rigid());
            world
                .get::<RestMesh>(end.entity())
                .filter(|_| is_soft)
                .map_or(0.0, |mesh| mesh.boundary().mean_length)
        };
        let earlier =
            &self.touches[self.touches.partition_point(|touch| touch.entities < own.entities)..];
        earlier.iter().take_while(|touch| touch.entities == own.entities).any(|touch| {
            let slid = own
                .entities
                .iter()
                .filter_map(|id| self.mover(*id))
                .map(|mover| mover.velocity.length() / world.timing().rate)
                .sum::<f64>();
            let reach =
                2.0 * spacing(contact.ends[0]).max(spacing(contact.ends[1])) + 4.0 * travel + slid;
            touch.normal.dot(own.normal) > SAME_WAY && touch.place.distance(own.place) < reach
        })
    }
}

/// What its acceleration has added to a place's speed along `normal` by the time that it was stopped.
fn gain(
    acceleration: DVec2,
    [x0, v0]: [DVec2; 2],
    [x1, v1]: [DVec2; 2],
    normal: DVec2,
    dt: f64,
) -> f64 {
    let [a, moved, v0, v1] = [acceleration, x1 - x0, v0, v1].map(|vector| normal.dot(vector));
    let jump = v1 - v0 - a * dt;
    let since = if jump > 0.0 { (moved - v0 * dt - a * dt * dt / 2.0) / jump } else { 0.0 };
    a * (dt - since.clamp(0.0, dt))
}

/// One event for each way in which a pair has hit. The fastest of its contacts comes first.
fn report(world: &mut World, hits: &mut [(Touch, f64, f64)]) {
    for first in 0..hits.len() {
        let (Touch { entities, normal, .. }, speed, _) = hits[first];
        let (mut total, mut moment, mut push) = (0.0, DVec2::ZERO, DVec2::ZERO);
        if hits[first].2 == 0.0 {
            continue;
        }
        for (touch, _, impulse) in
            hits[first..].iter_mut().filter(|hit| hit.0.normal.dot(normal) > SAME_WAY)
        {
            let impulse = std::mem::take(impulse);
            (total, moment, push) =
                (total + impulse, moment + touch.place * impulse, push + touch.normal * impulse);
        }
        let is_free = |points: &hecs::Ref<'_, Points>| {
            points.pinned().len() < if points.is_rigid() { 2 } else { points.positions().len() }
        };
        let weight: f64 = entities
            .iter()
            .filter_map(|id| world.get::<Points>(*id).filter(is_free))
            .map(|points| 1.0 / points.mass())
            .sum();
        world.emit(Impact {
            entities,
            place: moment / total,
            normal: push.normalize_or(normal),
            speed,
            mass: 1.0 / weight,
        });
    }
}
