//! A contact as rules, collision systems, other solvers and games see it.

use glam::DVec2;
use pbd2d_components::body::{Kinematic, NONE, Points};
use pbd2d_components::contacts::{ContactPoint, HalfPlane};
use pbd2d_components::geometry::Pose;
use pbd2d_components::settings::Material;
use pbd2d_core::{Id, Result, World, check};

/// What one side of a [`Contact`] is attached to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum End {
    /// A point of a body, or a corner of an obstacle.
    Point(Id, u32),
    /// A place between two such points, from 0 at the first to 1 at the second.
    Edge(Id, [u32; 2], f64),
    /// A rigid body, or one that answers as a whole, as two do that are moved out of each other.
    Whole(Id),
    /// A surface that does not yield and whose points do not matter: a ground, or an obstacle under a rigid body.
    Fixed(Id),
}

impl End {
    /// The entity that it belongs to.
    pub fn entity(self) -> Id {
        let (Self::Point(id, _) | Self::Edge(id, ..) | Self::Whole(id) | Self::Fixed(id)) = self;
        id
    }

    /// The velocity of its surface at `place`, in m/s. That of an obstacle or a ground is its mean over the coming frame,
    /// without any belt.
    pub fn velocity(self, world: &World, place: DVec2) -> DVec2 {
        let (id, now, rate) = (self.entity(), world.time(), world.timing().rate);
        let poses = |pose: &dyn Fn(f64) -> Pose| {
            (pose(now + 1.0 / rate).apply(pose(now).undo(place))
                - pose(now).apply(pose(now).undo(place)))
                * rate
        };
        match (self, world.get::<Points>(id)) {
            (Self::Whole(_), Some(points)) => {
                points.velocity() + (place - points.center()).perp() * points.spin().to_radians()
            }
            (Self::Point(..) | Self::Edge(..), Some(points)) => self
                .weights()
                .map(|(point, share)| points.velocities()[point as usize] * share)
                .sum(),
            _ => match (world.get::<Kinematic>(id), world.get::<HalfPlane>(id)) {
                (Some(obstacle), _) => poses(&|time| obstacle.pose(world, id, time)),
                (_, Some(ground)) => poses(&|time| ground.pose(world, id, time)),
                _ => DVec2::ZERO,
            },
        }
    }

    /// Its points, each with the share that it takes of a push.
    pub fn weights(self) -> impl Iterator<Item = (u32, f64)> {
        let weights = match self {
            Self::Point(_, point) => [Some((point, 1.0)), None],
            Self::Edge(_, [from, to], along) => [Some((from, 1.0 - along)), Some((to, along))],
            Self::Whole(_) | Self::Fixed(_) => [None; 2],
        };
        weights.into_iter().flatten()
    }
}

/// Two things that touch, or nearly touch, at one place.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The point that is pushed along the normal, and what pushes it.
    pub ends: [End; 2],
    /// Tells apart the contacts of one point with one entity. Between colliders it is the edge's index
    /// in its body's boundary. 0 by default.
    pub feature: u32,
    /// Where they touch, on the surface of the second, in metres.
    pub place: DVec2,
    /// The unit direction in which the first is pushed.
    pub normal: DVec2,
    /// The distance between the two surfaces, in metres. It is negative where they overlap.
    pub separation: f64,
    /// Coulomb's coefficient, usually from 0 to 1. 0.5 by default.
    pub friction: f64,
    /// The share of its speed that a bounce keeps, from 0 to 1. 0 by default.
    pub restitution: f64,
    /// The velocity of the second's surface that its points do not show, as that of a belt or of a
    /// moving ground, in m/s. Zero by default.
    pub surface_velocity: DVec2,
    /// The most force with which it holds the two together, in N. 0 by default.
    pub adhesion: f64,
    /// Whether the overlap was put there, and is to be removed without any velocity to show for it.
    pub is_inherited: bool,
    /// What it has given the first along the normal in this frame, before any bounce, in N·s.
    pub normal_impulse: f64,
    /// The same for friction, along the normal turned a quarter counter-clockwise.
    pub friction_impulse: f64,
}

impl Contact {
    /// A contact with every other field at its default.
    pub fn new(ends: [End; 2], normal: DVec2, separation: f64) -> Self {
        let Material { friction, restitution, .. } = Material::default();
        Self {
            ends,
            feature: 0,
            place: DVec2::ZERO,
            normal,
            separation,
            friction,
            restitution,
            surface_velocity: DVec2::ZERO,
            adhesion: 0.0,
            is_inherited: false,
            normal_impulse: 0.0,
            friction_impulse: 0.0,
        }
    }

    /// Gives it the friction and the restitution that two materials have together.
    #[must_use]
    pub fn between(self, first: &Material, second: &Material) -> Self {
        let [friction, restitution] = mix(first, second);
        Self { friction, restitution, ..self }
    }

    /// The entities of its two ends.
    pub fn entities(&self) -> [Id; 2] {
        self.ends.map(End::entity)
    }

    /// Its identity, which stays the same for as long as it lasts: the two entities, the point and the
    /// feature.
    pub fn id(&self) -> (Id, Id, u32, u32) {
        let ([first, second], point) = (self.entities(), self.ends[0].weights().next());
        (first, second, point.map_or(NONE, |(point, _)| point), self.feature)
    }

    /// The whole impulse that it has given `entity` in this frame, in N·s.
    pub fn impulse_on(&self, entity: Id) -> DVec2 {
        let [first, second] = self.entities().map(|own| f64::from(u8::from(own == entity)));
        self.normal.rotate(DVec2::new(self.normal_impulse, self.friction_impulse))
            * (first - second)
    }

    /// Refuses numbers that no solver could use.
    pub(super) fn check(&self) -> Result<()> {
        let unit = |normal: &DVec2| {
            check::require(normal.is_normalized(), "must have length 1", &normal.to_array())
        };
        check::field("normal", &self.normal, unit)?;
        check::field("separation", &self.separation, |_| Ok(()))?;
        check::field("friction", &self.friction, check::non_negative)?;
        check::field("restitution", &self.restitution, check::fraction)?;
        check::field("surface_velocity", &self.surface_velocity, |_| Ok(()))?;
        check::field("adhesion", &self.adhesion, check::non_negative)
    }

    /// Copies what may be changed into the contact as it is kept, whose gap is now `gap`.
    pub(super) fn store(&self, gap: DVec2, kept: &mut ContactPoint) {
        (kept.normal, kept.radius) = (self.normal, self.normal.dot(gap) - self.separation);
        (kept.friction, kept.restitution) = (self.friction, self.restitution);
        (kept.surface_velocity, kept.adhesion) = (self.surface_velocity, self.adhesion);
        (kept.is_inherited, kept.tracking) = (self.is_inherited, ContactPoint::FIXED);
    }
}

/// The friction and the restitution of two materials together.
#[inline]
pub(super) fn mix(first: &Material, second: &Material) -> [f64; 2] {
    [first.friction_with(second), first.restitution.max(second.restitution)]
}
