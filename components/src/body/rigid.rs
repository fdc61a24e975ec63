//! The true shape and the inertia of a rigid body.
//!
//! Between frames its points are all that says where it is and how it moves, so whatever edits a body's points
//! edits a rigid one too.

use std::sync::{Arc, OnceLock};

use glam::{DVec2, DVec3};
use pbd2d_core::{Error, Id, Remap, Result, Scaling, State, World, check};
use serde::{Deserialize, Serialize};

use super::decompose::round_parts;
use super::points::Masses;
use super::{Piece, Points, RestMesh, verify_indices};
use crate::geometry::{Convex, Pose, angle_between, double_area, pick};
use crate::shapes::Round;

/// Masses are those of an even density if they stray from that by less than this share.
const EVEN: f64 = 1e-9;

/// A built `Rigid`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RigidBody {
    inertia: f64,
    round: Option<Round>,
    /// In an assembly, what the other members and any hard locks exerted on it over the last frame: the mean force in
    /// N, and the mean torque about its centre in N·m.
    pub support: DVec3,
    /// Whether no system asked for its points in the last frame. They are then not kept up within the next, until one does.
    pub is_left_alone: bool,
    /// Whether its joints and contacts are handed over to another solver, as those of a `Direct` body are.
    pub is_delegated: bool,
    /// The rest mesh of a body that was frozen out of shape, which it gets back when it thaws.
    #[serde(default)]
    pub(crate) thawed: Option<RestMesh>,
    #[serde(skip)]
    round_parts: Arc<OnceLock<Arc<[Convex]>>>,
}

/// Where a rigid body is and how it moves. [`RigidBody::pose`] gives it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RigidPose {
    /// Its centre of mass, in metres.
    pub center: DVec2,
    /// How far its shape is turned, in degrees from −180 to 180.
    pub angle: f64,
    /// Of its centre, in m/s.
    pub velocity: DVec2,
    /// In degrees a second, counter-clockwise.
    pub spin: f64,
    /// About its centre, in kg·m².
    pub inertia: f64,
}

impl RigidBody {
    /// The pose of a rigid body between frames, or `None` for any other entity.
    pub fn pose(world: &World, body: Id) -> Option<RigidPose> {
        let (inertia, points) = (world.get::<Self>(body)?.inertia, world.get::<Points>(body)?);
        let Pose { heading, .. } = points.fit(world.get::<RestMesh>(body)?.positions()).pose();
        let angle = angle_between(DVec2::X, heading).to_degrees();
        Some(RigidPose {
            center: points.center(),
            angle,
            velocity: points.velocity(),
            spin: points.spin(),
            inertia,
        })
    }

    /// Its moment of inertia about its centre of mass, in kg·m².
    #[inline]
    pub fn inertia(&self) -> f64 {
        self.inertia
    }

    /// Its true form, if its mesh only approaches that.
    #[inline]
    pub fn round(&self) -> Option<Round> {
        self.round
    }

    /// What it collides as, in the coordinates of its `mesh`.
    pub fn parts<'a>(&'a self, mesh: &'a RestMesh) -> &'a Arc<[Convex]> {
        match self.round {
            Some(round) => self.round_parts.get_or_init(|| round_parts(round).into()),
            None => mesh.convex_parts(),
        }
    }

    /// The rigid body that a new one of this `density` makes, with the masses that its points must then have.
    pub(crate) fn fresh(
        mesh: &RestMesh,
        masses: &[f64],
        density: f64,
    ) -> Result<(Self, Option<Masses>)> {
        if mesh.exposure().iter().sum::<f64>() == 0.0 {
            return Err(Error::input(
                "its shape has no area or length, so it has no angle to keep",
            ));
        }
        let mut body = Self { round: mesh.round(), ..Self::of(mesh, masses) };
        let Some((round, own)) = body.round.zip(even_density(mesh, masses)) else {
            return Ok((body, None));
        };
        // Masses that were listed stay as they are.
        let ([size, inertia], mass) = (round.moments(), masses.iter().sum::<f64>());
        let true_mass = if (own / density - 1.0).abs() < EVEN { size * density } else { mass };
        body.inertia = inertia * true_mass / size;
        Ok((body, Some(Masses::new(masses.iter().map(|own| own * (true_mass / mass)).collect()))))
    }

    /// The rigid body that a soft one makes as it stands, and the mesh that it must then have.
    pub(crate) fn frozen(mesh: &RestMesh, points: &Points) -> Result<(Self, RestMesh)> {
        let pose = points.fit(mesh.positions()).pose();
        let frozen =
            mesh.with_positions(points.positions().iter().map(|place| pose.undo(*place)))?;
        Self::fresh(&frozen, points.masses(), 1.0)?;
        // Its masses stay spread as they were at rest.
        let share =
            Self::of(mesh, points.masses()).inertia / points.fit(mesh.positions()).rest_inertia();
        let inertia = share * points.fit(frozen.positions()).rest_inertia();
        Ok((
            Self { inertia, thawed: Some(mesh.clone()), ..Self::of(&frozen, points.masses()) },
            frozen,
        ))
    }

    /// Masses that are not those of an even density were listed one by one, and lie at the points.
    fn of(mesh: &RestMesh, masses: &[f64]) -> Self {
        let (rest, mass) = (mesh.positions(), masses.iter().sum::<f64>());
        let center = rest.iter().zip(masses).map(|(at, own)| *at * *own).sum::<DVec2>() / mass;
        let at_points: f64 =
            rest.iter().zip(masses).map(|(at, own)| own * at.distance_squared(center)).sum();
        // Spread over a triangle or an edge, a mass lies nearer to its middle than at the corners.
        let solids = mesh.triangles().iter().map(|corners| {
            let corners @ [a, b, c] = pick(rest, *corners);
            double_area(corners)
                * (a.distance_squared(b) + b.distance_squared(c) + c.distance_squared(a))
                / 24.0
        });
        let strokes = mesh.bare_edges().iter().map(|ends| {
            let [from, to] = pick(rest, *ends);
            from.distance(to) * from.distance_squared(to) / 6.0
        });
        let excess = even_density(mesh, masses).unwrap_or(0.0) * solids.chain(strokes).sum::<f64>();
        Self {
            inertia: at_points - excess,
            round: None,
            support: DVec3::ZERO,
            is_left_alone: false,
            is_delegated: false,
            thawed: None,
            round_parts: Arc::default(),
        }
    }
}

fn even_density(mesh: &RestMesh, masses: &[f64]) -> Option<f64> {
    let density = masses.iter().sum::<f64>() / mesh.exposure().iter().sum::<f64>();
    let is_even = |(mass, size): (&f64, &f64)| (mass - size * density).abs() <= EVEN * mass;
    masses.iter().zip(mesh.exposure()).all(is_even).then_some(density)
}

impl State for RigidBody {
    const NAME: &'static str = "pbd2d.RigidBody";

    fn verify(&self, world: &World, owner: Option<Id>) -> Result<()> {
        verify_indices(world, owner, [])?;
        let counts =
            [self.thawed.clone(), owner.and_then(|id| Some(RestMesh::clone(&*world.get(id)?)))]
                .map(|mesh| {
                    mesh.map(|mesh| {
                        [mesh.positions().len(), mesh.edges().len(), mesh.triangles().len()]
                    })
                });
        check::require(
            counts[0].is_none() || counts[0] == counts[1],
            "it must thaw to a like mesh",
            &counts,
        )?;
        // It grows with the fourth power of a length, and so may pass the limit of a number that is given.
        check::require(
            (0.0..f64::INFINITY).contains(&self.inertia),
            "its inertia must be 0 or more",
            &self.inertia,
        )?;
        let radius = self.round.map(|(Round::Solid(_, radius) | Round::Hoop(radius))| radius);
        check::field("radius", &radius, check::optional(check::positive))
    }

    fn remap(&self, piece: &Remap) -> Result<Option<Self>> {
        let Piece { mesh, masses, .. } = Piece::of(piece);
        let thawed = self
            .thawed
            .as_ref()
            .map(|whole| mesh.with_positions(piece.blend(whole.positions())))
            .transpose()?;
        Ok(Some(Self { is_delegated: self.is_delegated, thawed, ..Self::of(mesh, masses) }))
    }

    fn rescale(&mut self, by: Scaling) -> Result<()> {
        self.inertia *= by.mass * by.length * by.length;
        (self.round, self.round_parts) =
            (self.round.and_then(|round| round.scaled(DVec2::splat(by.length))), Arc::default());
        self.thawed.iter_mut().try_for_each(|mesh| mesh.rescale(by))
    }
}

/// Tells a body's points the inertia with which they answer a push.
pub(super) fn derive(world: &mut World, id: Id) {
    let Some(entity) = world.entity(id) else { return };
    if let Ok((points, rigid)) =
        world.ecs_mut().query_one_mut::<(&mut Points, Option<&RigidBody>)>(entity)
    {
        points.set_rigid_inertia(rigid.map(RigidBody::inertia));
    }
}
