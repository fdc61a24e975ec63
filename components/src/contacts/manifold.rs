//! Contacts as the pipeline keeps them, from one substep and one frame to the next.

use glam::DVec2;
use pbd2d_core::{Id, Remap, Result, State, World, check};
use serde::{Deserialize, Serialize};

use crate::body::RestMesh;
use crate::geometry::check_index;

/// One substep of a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tick(u64);

impl Tick {
    const SUBSTEP_BITS: u32 = 16;

    /// The default is none of these.
    #[inline]
    pub fn new(frame: u64, substep: u32) -> Self {
        Self(frame.wrapping_add(1) << Self::SUBSTEP_BITS | u64::from(substep))
    }

    /// Whether it is a substep of this frame.
    #[inline]
    pub fn is_in(self, frame: u64) -> bool {
        self.0 >> Self::SUBSTEP_BITS == Self::new(frame, 0).0 >> Self::SUBSTEP_BITS
    }
}

/// How far a contact has come along the pipeline since it was last found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Progress {
    /// No rule has seen it yet.
    #[default]
    Found,
    /// The rules have let it stand.
    Accepted,
    /// A rule has dropped it.
    Dropped,
    /// The solver has prepared it.
    Prepared,
}

/// A point against a place on an edge, or against a surface that has no points.
///
/// The gap g is the point less that place, or the point itself. The two touch where n·g is the `radius`.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]

pub struct ContactPoint {
    /// n, the unit direction in which the point is pushed.
    pub normal: DVec2,
    /// The gap at which friction holds the point.
    pub anchor: DVec2,
    /// What the point has been given in this frame along n and across it, in N·s.
    pub impulse: DVec2,
    /// Where on the edge it touches, from 0 at the first end to 1 at the second.
    pub along: f64,
    /// What the solver brings n·g to: the radius, less any overlap that this substep leaves.
    pub distance: f64,
    /// Coulomb's coefficient.
    pub friction: f64,
    /// How n follows the edge, as one of the constants here. Its sign is the `side`.
    pub tracking: f64,
    /// The point.
    pub point: u32,
    /// The ends of the edge.
    pub ends: [u32; 2],
    /// How far it has come.
    pub progress: Progress,
    /// Whether the point is the manifold's second body's, and the edge the first's.
    pub is_flipped: bool,
    /// Whether the edge is a bare one or a lone point, rather than the rim of a solid.
    pub is_bare: bool,
    /// Whether it must be prepared in every substep, and not only when it has been found.
    pub is_special: bool,
    /// A push further than this may have carried a point through something else.
    pub safe_push: f64,
    /// Contacts are solved by colour, and no two of one colour share a point. 0 until it has one.
    pub color: u8,
    /// Its lane among the batches of that colour, counted from 1, while it is in one.
    #[serde(skip)]
    pub lane: u32,
    /// The edge's index in its body's boundary, or what a collision system has chosen.
    pub feature: u32,
    /// 1 if the point belongs on the edge's right, −1 on its left, and 0 if it is at an end.
    pub side: i8,
    /// Whether it was found inside rather than seen to enter, and is still on its way out.
    pub is_inherited: bool,
    /// How fast the other surface moves past its own points, in m/s.
    pub surface_velocity: DVec2,
    /// The sum of the two radii, or for a surface without points, that and its distance from the origin.
    pub radius: f64,
    /// The share of its speed that a bounce keeps.
    pub restitution: f64,
    /// The least speed at which it opens at the end of this substep, if it bounces.
    pub rebound: f64,
    /// The most force with which it pulls, in N.
    pub adhesion: f64,
    /// How much of that this substep has used.
    pub pulled: f64,
    /// Until it is prepared: the place on the edge that the anchor was taken at, if it has one.
    pub anchored_at: Option<f64>,
    /// The substep in which it, or the contact that it continues, was last prepared.
    pub prepared: Tick,
}

impl ContactPoint {
    /// The colour of the contacts for which no other is left.
    pub const LAST_COLOR: u8 = u32::BITS as u8 + 1;

    /// The normal stays as it was found.
    pub const FIXED: f64 = 0.0;
    /// It is that of the edge's line.
    pub const LINE: f64 = 1.0;
    /// It is that, and turns round the ends.
    pub const CAPSULE: f64 = 2.0;
    /// It leads from the nearest place on the edge.
    pub const CAP: f64 = 3.0;

    /// Where on its edge it touches, and its normal there, once its point and the edge's ends are at these places.
    #[inline(always)]
    pub fn tracked(&self, point: DVec2, from: DVec2, to: DVec2) -> (f64, DVec2) {
        let (kind, edge, offset) = (self.tracking.abs(), to - from, point - from);
        if kind == Self::FIXED {
            return (self.along, self.normal);
        }
        let run = if from == to { self.along } else { offset.dot(edge) / edge.length_squared() };
        let (along, outward) = (run.clamp(0.0, 1.0), edge.perp() * -self.tracking);
        let is_round =
            kind == Self::CAP || kind == Self::CAPSULE && run != along && offset.dot(outward) > 0.0;
        let way = if is_round { offset - edge * along } else { outward };
        (along, if way.dot(self.normal) > 0.0 { way / way.length() } else { self.normal })
    }

    /// What the contacts of a manifold are sorted by. Those that are equal in it are in no order.
    #[inline]
    pub fn order(&self) -> (bool, bool, u32) {
        (self.is_bare, self.is_flipped, self.point)
    }

    /// Whether the two are one contact at different times.
    #[inline]
    pub fn is_same(&self, other: &Self) -> bool {
        self.order() == other.order() && self.feature == other.feature
    }
}

/// The contacts between two things.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifold {
    /// The two. The second may be a ground, or anything else without points.
    pub bodies: [Id; 2],
    /// Sorted by [`ContactPoint::order`].
    pub contacts: Vec<ContactPoint>,
    /// The substep in which a collision system last looked at it, and the one after that.
    pub seen: [Tick; 2],
    /// Whether the two were within the skin of each other then.
    pub is_near: bool,
    /// Whether its contacts serve for one substep only, and must then be found again.
    pub is_unsettled: bool,
    /// Whether it waits for the solver. Those of pairs wait by their kind instead.
    pub is_pending: bool,
    /// Whether any contact may have a rebound.
    pub is_bouncing: bool,
    /// Whether the solver has kept its contacts in batches, where some of their fields are newer.
    #[serde(skip)]
    pub is_loaded: bool,
    /// Whether it has overlap that was put there, which is being taken out.
    pub is_lifting: bool,
    /// The contacts that have pushed in this frame, or entered a sensor, and have ended since.
    pub spent: Vec<ContactPoint>,
}

impl Manifold {
    /// One without contacts, which nothing has looked at.
    pub fn new(bodies: [Id; 2]) -> Self {
        Self {
            bodies,
            contacts: Vec::new(),
            seen: Default::default(),
            is_near: false,
            is_unsettled: false,
            is_pending: false,
            is_bouncing: false,
            is_loaded: false,
            is_lifting: true,
            spent: Vec::new(),
        }
    }

    /// The contacts that have pushed or pulled in the frame, those that have ended last.
    pub fn loaded(&self) -> impl Iterator<Item = &ContactPoint> {
        self.contacts.iter().chain(&self.spent).filter(|contact| contact.impulse != DVec2::ZERO)
    }

    /// Refuses contacts that name points which their bodies lack. One may outlast a body by a frame,
    /// and is then never looked at.
    pub(super) fn verify(&self, world: &World) -> Result<()> {
        let counts =
            self.bodies.map(|id| world.get::<RestMesh>(id).map(|mesh| mesh.positions().len()));
        self.contacts.iter().chain(&self.spent).try_for_each(|contact| {
            check::require(
                contact.color <= ContactPoint::LAST_COLOR,
                "a contact's colour is too high",
                &contact.color,
            )?;
            let [own, other] =
                [contact.is_flipped, !contact.is_flipped].map(|body| counts[usize::from(body)]);
            own.map_or(Ok(()), |count| check_index(contact.point, count))?;
            other.map_or(Ok(()), |count| {
                contact.ends.iter().try_for_each(|end| check_index(*end, count))
            })
        })
    }
}

/// A body's manifolds with grounds, by id.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct GroundContacts(pub Vec<Manifold>);

impl State for GroundContacts {
    const NAME: &'static str = "pbd2d.GroundContacts";

    fn verify(&self, world: &World, owner: Option<Id>) -> Result<()> {
        let is_own = self.0.iter().all(|manifold| Some(manifold.bodies[0]) == owner);
        check::require(is_own, "they must be those of their own body", &owner)?;
        self.0.iter().try_for_each(|manifold| manifold.verify(world))
    }

    fn remap(&self, _: &Remap) -> Result<Option<Self>> {
        Ok(Some(Self::default()))
    }
}
