//! The bodies of a pass, each as one rigid node or as a node for each point.

use glam::{DVec2, DVec3};
use hecs::{Or, Satisfies};
use pbd2d_components::body::{Firmness, PointsMut, RestMesh, Yielding};
use pbd2d_components::contacts::Surface;
use pbd2d_components::geometry::direction;
use pbd2d_components::joints::Delegated;
use pbd2d_core::Id;

use super::rows::{Node, Term};
use crate::contacts::Margins;
use crate::contacts::cells::PlacesMut;

/// The give of a stiff body: the less of this share of the skin, and this of its outline's mean edge.
const STIFF_GIVE: [f64; 2] = [0.125, 0.01];
/// That of a soft solid, as a share of its thickness.
const SOFT_GIVE: f64 = 0.15;

/// What a pass is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Aim {
    /// Slowing soft solids that would be dented too far.
    Cushion,
    /// Stopping stiff bodies.
    Stop,
    /// Making them rebound.
    Bounce,
}

/// How a body answers a contact as a whole.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// It does not.
    Limp,
    Soft,
    Braced,
    Matched,
}

pub type Parts<'a> = (
    &'a Id,
    PlacesMut<'a>,
    &'a RestMesh,
    &'a mut Surface,
    Satisfies<&'a Yielding>,
    Satisfies<&'a Delegated>,
);

pub struct Member<'a> {
    pub id: Id,
    places: PlacesMut<'a>,
    pub surface: &'a mut Surface,
    /// Whether another solver answers for its contacts.
    pub is_delegated: bool,
    traits: Traits,
}

/// How a body takes part in a pass.
#[derive(Clone, Copy)]
pub struct Traits {
    /// The depth that is left to its points, in metres. It is infinite if the pass is not for this body.
    pub give: f64,
    /// Whether it moves as one piece, or not at all.
    pub is_whole: bool,
    /// Whether its shape is matched in full, or fixed.
    is_exact: bool,
    /// A row's softness is this times the inverse mass of the points that touch.
    softness: f64,
    /// Its first node, or 0 while it has none.
    node: u32,
    center: DVec2,
    /// The rigid part of its move.
    shift: DVec2,
    turn: f64,
}

impl Traits {
    const FIXED: Self = Self {
        give: f64::INFINITY,
        is_whole: true,
        is_exact: true,
        softness: 0.0,
        node: 0,
        center: DVec2::ZERO,
        shift: DVec2::ZERO,
        turn: 0.0,
    };
}

/// One side of a manifold.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub positions: &'a [DVec2],
    pub previous: &'a [DVec2],
    inverse_masses: &'a [f64],
    pub traits: &'a Traits,
}

impl Side<'_> {
    /// A surface without points. Its one point lies at the origin.
    pub const FIXED: Side<'static> = Side {
        positions: &[DVec2::ZERO],
        previous: &[DVec2::ZERO],
        inverse_masses: &[],
        traits: &Traits::FIXED,
    };

    /// Whether it moves as one piece, and its points may move otherwise. Pushing the piece back by what one of them
    /// does would give it energy.
    #[inline(always)]
    pub fn may_flex(&self) -> bool {
        self.traits.is_whole && !self.traits.is_exact
    }

    /// How far a place that has come from `start` counts as having moved: with its body, if that moves as one piece.
    #[inline(always)]
    pub fn moved(&self, place: DVec2, start: DVec2) -> DVec2 {
        let Traits { is_whole, node, shift, center, turn, .. } = *self.traits;
        if is_whole && node != 0 { shift + (place - center).perp() * turn } else { place - start }
    }

    /// The terms of a place between two of its points, and the softness that it adds to a row.
    #[inline(always)]
    pub fn terms(&self, [from, to]: [u32; 2], along: f64, place: DVec2) -> ([Term; 2], f64) {
        let Traits { node, is_whole, center, softness, .. } = *self.traits;
        if node == 0 {
            return Default::default();
        }
        if !is_whole {
            let term = |end, weight| Term { node: node + end, weight, lever: DVec2::ZERO };
            return ([term(from, 1.0 - along), term(to, along)], 0.0);
        }
        let w = self.inverse_masses[from as usize] * (1.0 - along) * (1.0 - along)
            + self.inverse_masses[to as usize] * along * along;
        ([Term { node, weight: 1.0, lever: place - center }, Term::default()], softness * w)
    }
}

impl<'a> Member<'a> {
    #[inline(always)]
    pub fn new(
        (&id, places, mesh, surface, is_yielding, is_delegated): <Parts<'a> as hecs::Query>::Item<
            'a,
        >,
        aim: Aim,
        margins: &Margins,
    ) -> Self {
        let Or::Left(points) = &places else {
            return Self { id, places, surface, is_delegated, traits: Traits::FIXED };
        };
        let (outline, pins) = (mesh.boundary(), points.pinned().len());
        let firmness = if is_yielding { Firmness::Soft } else { points.firmness() };
        let kind = match firmness {
            Firmness::Matched(_) => Kind::Matched,
            Firmness::Braced(_) if outline.thickness > 0.0 && pins < 2 => Kind::Braced,
            _ if outline.thickness > 0.0 && pins == 0 => Kind::Soft,
            _ => Kind::Limp,
        };
        let is_stiff = matches!(kind, Kind::Braced | Kind::Matched);
        let give = match aim {
            Aim::Cushion if kind == Kind::Soft => outline.thickness * SOFT_GIVE,
            Aim::Stop | Aim::Bounce if is_stiff => {
                let edge =
                    if outline.mean_length > 0.0 { outline.mean_length } else { f64::INFINITY };
                (margins.skin * STIFF_GIVE[0]).min(edge * STIFF_GIVE[1])
            }
            _ => f64::INFINITY,
        };
        let is_whole = is_stiff || give.is_finite();
        let is_exact = firmness == Firmness::Matched(1.0);
        let share = firmness
            .stiff_share()
            .filter(|_| kind == Kind::Matched && aim != Aim::Bounce)
            .unwrap_or(1.0);
        // With the push that the points get afterwards, this gives the stiffness that the share stands for.
        let softness = (1.0 - share) / (share * share);
        Self {
            id,
            places,
            surface,
            is_delegated,
            traits: Traits { give, is_whole, is_exact, softness, ..Traits::FIXED },
        }
    }

    /// Whether the pass is for this body.
    #[inline(always)]
    pub fn is_wanted(&self) -> bool {
        self.traits.give.is_finite() && !self.is_delegated
    }

    #[inline(always)]
    pub fn side(&self) -> Side<'_> {
        let (positions, previous, inverse_masses) = match &self.places {
            Or::Left(own) | Or::Both(own, _) => {
                (own.positions(), own.previous(), own.inverse_masses())
            }
            Or::Right(own) => (own.positions(), own.previous(), &[][..]),
        };
        Side { positions, previous, inverse_masses, traits: &self.traits }
    }

    /// Gives it nodes, unless it has them or is an obstacle.
    pub fn enter(&mut self, nodes: &mut Vec<Node>) {
        let (traits @ Traits { node: 0, .. }, Or::Left(points)) =
            (&mut self.traits, &mut self.places)
        else {
            return;
        };
        traits.node = nodes.len() as u32;
        let PointsMut { positions, previous, masses, inverse_masses, pinned, .. } =
            points.arrays_mut();
        if !traits.is_whole {
            let heaviest = 1.0 / masses.iter().sum::<f64>();
            return nodes
                .extend(inverse_masses.iter().map(|w| Node { heaviest, ..Node::new(*w, 0.0) }));
        }
        let pivot = pinned.first().map_or(0, |pin| *pin as usize);
        let (origin, first_move) = (positions[pivot], positions[pivot] - previous[pivot]);
        let (mut mass, mut moment, mut momentum) = (0.0, DVec2::ZERO, DVec2::ZERO);
        let (mut inertia, mut spin) = (0.0, 0.0);
        for ((place, start), own) in positions.iter().zip(&*previous).zip(masses) {
            let (arm, moved) = (*place - origin, (*place - *start - first_move) * *own);
            (mass, moment, momentum) = (mass + own, moment + arm * *own, momentum + moved);
            (inertia, spin) = (inertia + own * arm.length_squared(), spin + arm.perp_dot(moved));
        }
        let inverse_mass = if pinned.is_empty() { 1.0 / mass } else { 0.0 };
        let offset = moment * inverse_mass;
        let (inertia, spin) = (inertia - offset.dot(moment), spin - offset.perp_dot(momentum));
        let inverse_inertia = if inertia.is_normal() { 1.0 / inertia } else { 0.0 };
        (traits.center, traits.shift, traits.turn) =
            (origin + offset, first_move + momentum * inverse_mass, spin * inverse_inertia);
        nodes.push(Node::new(inverse_mass, if pinned.len() < 2 { inverse_inertia } else { 0.0 }));
    }

    /// Its nodes, if any has moved.
    #[inline(always)]
    fn own<'n>(&self, nodes: &'n [Node]) -> Option<&'n [Node]> {
        let Traits { node, is_whole, .. } = self.traits;
        Some(&nodes[node as usize..])
            .filter(|own| node != 0 && (!is_whole || own[0].moved != DVec3::ZERO))
    }

    /// Moves it as its nodes were. Returns whether a point has strayed further than `far` from both ends of the way
    /// that was searched for contacts.
    pub fn follow(&mut self, nodes: &[Node], far: f64) -> bool {
        let (Some(nodes), Or::Left(points)) = (self.own(nodes), &mut self.places) else {
            return false;
        };
        let (Traits { is_whole, center, .. }, whole) = (self.traits, nodes[0].moved);
        let PointsMut { positions, previous, .. } = points.arrays_mut();
        let (swing, mut has_strayed) = (direction(whole.z) - DVec2::X, false);
        for (point, (place, start)) in positions.iter_mut().zip(previous).enumerate() {
            let moved = if is_whole {
                whole.truncate() + swing.rotate(*place - center)
            } else {
                nodes[point].moved.truncate()
            };
            *place += moved;
            has_strayed |=
                moved.length_squared() > far * far && place.distance_squared(*start) > far * far;
        }
        has_strayed
    }

    /// Adds the velocities that would move it as its nodes were in `h` seconds.
    pub fn speed_up(&mut self, nodes: &[Node], h: f64) {
        let (Some(nodes), Or::Left(points)) = (self.own(nodes), &mut self.places) else { return };
        let PointsMut { positions, velocities, .. } = points.arrays_mut();
        for (point, (place, velocity)) in positions.iter().zip(velocities).enumerate() {
            let moved = nodes[if self.traits.is_whole { 0 } else { point }].moved;
            *velocity += (moved.truncate() + (*place - self.traits.center).perp() * moved.z) / h;
        }
    }
}
