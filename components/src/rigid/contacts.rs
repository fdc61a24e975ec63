//! The contacts of rigid bodies, as they are kept from one frame to the next.

use glam::{DVec2, DVec3, Vec2};
use pbd2d_core::{Id, Result, State, World, check};
use serde::{Deserialize, Serialize};

use crate::geometry::Pose;

/// One of the two places at which a [`RigidPair`] may touch.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct RigidPoint {
    /// In metres, with the two at their marks.
    pub place: DVec2,
    /// The distance between the two surfaces then, in metres.
    pub separation: f64,
    /// The force along the normal in the last substep, in N.
    pub load: f64,
    /// What it has given along the normal in this frame, in N·s.
    pub impulse: f64,
}

/// What two surfaces are like together.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Grip {
    /// Coulomb's coefficient.
    pub friction: f64,
    /// The share of its speed that a bounce keeps.
    pub restitution: f64,
    /// The most torque against rolling for each newton of load, in metres.
    pub rolling: f64,
    /// How fast the second surface runs past its own body, in m/s.
    pub surface_velocity: DVec2,
}

/// A convex part of a rigid body, and a part of another body, of an obstacle or of a ground that it is near.
// What every frame writes comes last, and so takes few lines of the cache.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[repr(C)]
pub struct RigidPair {
    /// The first is rigid.
    pub bodies: [Id; 2],
    /// The index of each part. That of a soft body is a segment of its boundary.
    pub parts: [u32; 2],
    /// How many of the points there are.
    pub count: u8,
    /// Whether either is a sensor.
    pub is_sensor: bool,
    /// Whether the two have overlapped in this frame, if so.
    pub has_sensed: bool,
    /// Pairs are solved by colour, and keep theirs while they touch.
    #[serde(default)]
    pub color: Option<u8>,
    /// How far apart they were at their marks, at least. It is −∞ if they must be looked at.
    pub gap: f64,
    /// The poses that the two had when they were last looked at.
    pub marks: [Pose; 2],
    /// For how many more seconds their overlap counts as put there, and is removed without giving them speed.
    pub lifting: f64,
    /// What the two are like together.
    pub grip: Grip,
    /// The unit direction in which the first is pushed.
    pub normal: DVec2,
    /// In order along the normal turned a quarter counter-clockwise.
    pub points: [RigidPoint; 2],
    /// The force of friction in the last substep, in N, and the torque against rolling, in N·m.
    pub drags: [f64; 2],
    /// What friction has given in this frame, in N·s.
    pub friction_impulse: f64,
    /// Where the first has come to from its mark, by the end of a frame in which they touched.
    #[serde(default)]
    pub origin: Option<DVec2>,
}

impl RigidPair {
    /// A pair that has not been looked at.
    pub fn new(bodies: [Id; 2], parts: [u32; 2]) -> Self {
        let (points, drags, grip) = Default::default();
        Self {
            bodies,
            parts,
            count: 0,
            is_sensor: false,
            has_sensed: false,
            color: None,
            origin: None,
            gap: f64::NEG_INFINITY,
            marks: [Pose::IDENTITY; 2],
            lifting: 0.0,
            normal: DVec2::Y,
            points,
            drags,
            friction_impulse: 0.0,
            grip,
        }
    }

    /// The points that there are.
    #[inline]
    pub fn touching(&self) -> &[RigidPoint] {
        &self.points[..self.count.into()]
    }

    /// Where one of its points is, having moved along with the first body. In metres.
    #[inline]
    pub fn place_of(&self, point: &RigidPoint) -> DVec2 {
        self.origin.map_or(point.place, |origin| point.place + (origin - self.marks[0].at))
    }

    /// Whether it has pushed or pulled in this frame.
    #[inline]
    pub fn has_pushed(&self) -> bool {
        self.points[0].impulse != 0.0 || self.points[1].impulse != 0.0
    }

    /// Forgets what it has done in the last frame.
    #[inline]
    pub fn begin_frame(&mut self) {
        (self.points[0].impulse, self.points[1].impulse, self.friction_impulse) = (0.0, 0.0, 0.0);
        self.has_sensed = self.is_sensing();
    }

    /// Whether one is a sensor that the other overlaps. Where they meet at a seam between parts, they have no points.
    #[inline]
    pub fn is_sensing(&self) -> bool {
        self.is_sensor
            && (self.touching().iter().any(|point| point.separation < 0.0)
                || self.count == 0 && self.gap < 0.0 && self.gap.is_finite())
    }
}

/// A resource that holds all that rigid bodies may touch.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RigidContacts {
    /// The padded box of each part of a rigid collider or an obstacle, by id and part. They depend on when they were
    /// fitted, and decide when a pair is first looked at.
    pub boxes: Vec<(Id, u32, [Vec2; 2])>,
    /// The parts whose boxes meet, or reach a ground.
    pub pairs: Vec<RigidPair>,
    /// The parts that touch a soft body, by that body and then by theirs.
    pub soft: Vec<RigidPair>,
    /// Where the solver left the points of soft bodies that it touched, by body and point. Friction makes up for how far
    /// later systems have moved them, or a body would creep over them.
    pub left: Vec<((Id, u32), DVec2)>,
    /// For each body that another solver has pushed, by id: the accelerations of its origin and its angle that this gave it
    /// in the last two substeps.
    pub borne: Vec<(Id, [DVec3; 2])>,
    /// A hash of who could meet whom when all pairs were last searched for, or 0. While it holds, as after a restore, they need
    /// not be again.
    #[serde(default)]
    pub searched_for: u64,
    /// For each assembly or lone body, by id, the block of neighbours that it is solved with.
    #[serde(default)]
    pub blocks: Vec<u32>,
}

impl State for RigidContacts {
    const NAME: &'static str = "pbd2d.RigidContacts";

    // What names a body or a part that is not there is dropped when the next frame begins.
    fn verify(&self, _: &World, _: Option<Id>) -> Result<()> {
        let is_sound = |(.., [min, max]): &(Id, u32, [Vec2; 2])| !min.is_nan() && !max.is_nan();
        check::require(
            self.boxes.iter().all(is_sound),
            "its boxes must be numbers",
            &self.boxes.len(),
        )?;
        let rule = "a pair has at most two points";
        self.pairs
            .iter()
            .chain(&self.soft)
            .try_for_each(|pair| check::require(pair.count <= 2, rule, &pair.count))
    }
}

/// The parts of a removed or reshaped thing are gone, and what lay on them may have to fall.
pub(super) fn forget(world: &mut World, id: Id) {
    let Some(mut contacts) = world.resource_mut::<RigidContacts>() else { return };
    let RigidContacts { boxes, pairs, soft, left, borne, searched_for, .. } = &mut *contacts;
    *searched_for = 0;
    left.retain(|((body, _), _)| *body != id);
    borne.retain(|(body, _)| *body != id);
    boxes.retain(|(body, ..)| *body != id);
    let is_affected = |pair: &mut RigidPair| pair.bodies.contains(&id);
    let ended = pairs.extract_if(.., is_affected).chain(soft.extract_if(.., is_affected));
    let near = Vec::from_iter(ended.filter(|pair| pair.count > 0).flat_map(|pair| pair.bodies));
    drop(contacts);
    near.into_iter().for_each(|body| world.wake(body));
}
