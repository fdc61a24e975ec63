//! What a body stands on, from its contacts of the last frame.

use glam::DVec2;
use pbd2d_components::body::{Dynamics, Kinematic};
use pbd2d_components::contacts::Surface;
use pbd2d_components::geometry::direction;
use pbd2d_components::settings::Physics;
use pbd2d_core::{Id, World};

use crate::contacts::{Contact, for_each};

/// A surface whose normal rises by less than this is a wall, which cannot be climbed by pushing against it.
const WALL: f64 = 0.05;

/// What bears a body. Where several contacts do, it is their mean by impulse.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footing {
    /// The body, obstacle or ground with the strongest of those contacts.
    pub entity: Id,
    /// In metres.
    pub place: DVec2,
    /// The unit direction in which it pushes the body.
    pub normal: DVec2,
    /// That of its surface there, with any belt, in m/s.
    pub velocity: DVec2,
}

pub(super) struct Underfoot {
    pub footing: Option<Footing>,
    /// Whether a slope that is too steep rises to the left, and to the right.
    pub is_barred: [bool; 2],
}

/// The gravity that a body feels, and the unit direction against that. Without any, it is +y.
pub(super) fn gravity(world: &World, body: Id) -> (DVec2, DVec2) {
    let gravity = Physics::of(world).effective_gravity()
        + world.get::<Dynamics>(body).map_or(DVec2::ZERO, |own| own.acceleration);
    (gravity, (-gravity).normalize_or(DVec2::Y))
}

impl Underfoot {
    pub fn of(world: &World, body: Id, steepest: f64) -> Self {
        let (up, least) = (gravity(world, body).1, direction(steepest.to_radians()).x - 1e-9);
        let (mut total, mut strongest, mut sums, mut is_barred) =
            (0.0, None, [DVec2::ZERO; 3], [false; 2]);
        for_each(
            world,
            |[a, b]| (a == body) != (b == body),
            |Contact { ends, place, normal, normal_impulse: impulse, .. }| {
                let (other, normal) =
                    if ends[0].entity() == body { (ends[1], normal) } else { (ends[0], -normal) };
                if impulse <= 0.0 || normal.dot(up) < least {
                    is_barred[usize::from(up.perp_dot(normal) > 0.0)] |=
                        impulse > 0.0 && normal.dot(up) > WALL;
                    return;
                }
                let surface = world
                    .get::<Surface>(other.entity())
                    .filter(|_| world.get::<Kinematic>(other.entity()).is_some());
                let velocity = other.velocity(world, place)
                    - normal.perp() * surface.map_or(0.0, |surface| surface.belt());
                sums.iter_mut()
                    .zip([place, normal, velocity])
                    .for_each(|(sum, value)| *sum += value * impulse);
                total += impulse;
                if strongest.is_none_or(|(most, _)| impulse > most) {
                    strongest = Some((impulse, other.entity()));
                }
            },
        );
        let [place, normal, velocity] = sums.map(|sum| sum / total);
        Self {
            footing: strongest.map(|(_, entity)| Footing {
                entity,
                place,
                normal: normal.normalize_or(up),
                velocity,
            }),
            is_barred,
        }
    }
}
