//! Vertex block descent (Chen et al. 2024). An implicit Euler step minimises
//!
//! ```text
//! G = Σ m·|p − p̃|²/(2h²) + E        Δp = −H⁻¹·∇G
//! ```
//!
//! where p̃ is where a point would go by itself, and E is the energy of the edges, areas and elastic triangles. A pass takes
//! one Newton step for each point in turn, with its 2 × 2 block H of the Hessian. There are no multipliers. Such steps do not
//! keep momentum, so a free body then takes the step along its translation too. A pass goes there and back, as
//! one that went one way would drive a wave that grows.
//!
//! Reads those constraints and writes `Points`, in the substep and in the place of their three systems.

use std::collections::BTreeMap;

use glam::{DMat2, DVec2};
use pbd2d_components::body::{Points, RestMesh, SelfIntegrating};
use pbd2d_components::constraints::{
    self, Constraints, ElasticTriangle, Implicit, points_of, rests_of,
};
use pbd2d_components::geometry::{double_area, pick};
use pbd2d_core::{Asleep, Id, Role, Step, System, Work, World, check, params};

use super::solver::check_relaxation;
use super::{edge_length, elastic, triangle_area};
use crate::body::Errors;

params! {
    /// Solves edges, areas and elastic triangles point by point, in the place of the three systems of those names.
    pub struct BlockDescent {
        /// It knows only springs. One without a compliance is this many times as stiff as a point's inertia, m/h². From 10 to
        /// 1,000 is useful, and a higher number needs more passes.
        hardness: f64 = 100.0 => check::positive,
        /// Multiplies each step. From about 1.5 to 1.9, many passes converge sooner.
        relaxation: f64 = 1.0 => check_relaxation,
    }
}

type Edges = Constraints<constraints::EdgeLength, 2>;
type Areas = Constraints<constraints::TriangleArea, 3>;
type Solids = Constraints<constraints::Elastic, 3, ElasticTriangle>;
type Sets<'a> = (Option<&'a Edges>, Option<&'a Areas>, Option<&'a Solids>);

/// A constraint by its index.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Element {
    Edge(u32),
    Area(u32),
    Solid(u32),
}

/// What lasts through the passes of one body.
#[derive(Default)]
struct Room {
    /// The frame and the substep that it is for.
    moment: Option<(u64, u32)>,
    /// Each point with each of its elements and its corner in that, sorted.
    incidence: Vec<(u32, Element, usize)>,
    /// p − p̃. What other systems do between the passes moves both.
    moved: Vec<DVec2>,
}

#[derive(Default)]
struct Rooms(BTreeMap<Id, Room>);

impl System for BlockDescent {
    const ROLE: Role = Role::solver().serves(&["EdgeLength", "TriangleArea", "Elastic"]);

    fn is_idle(&self, world: &World) -> bool {
        self.work(world).is_none()
    }

    fn run(&self, world: &mut World, step: &Step) {
        world.with_resource(|world, Rooms(rooms)| {
            if (step.substep(), step.pass()) == (0, 0) {
                rooms.retain(|id, _| world.entity(*id).is_some());
            }
            let bodies = world.ecs_mut().query_mut::<(&Id, &mut Points, Sets)>();
            for (id, points, sets) in
                bodies.without::<hecs::Or<&Asleep, hecs::Or<&SelfIntegrating, &Implicit>>>()
            {
                let (room, body) =
                    (rooms.entry(*id).or_default(), self.body(points, sets, step.dt()));
                let moment = Some((step.frame(), step.substep()));
                if std::mem::replace(&mut room.moment, moment) != moment || step.pass() == 0 {
                    room.begin(sets, points.masses().len());
                }
                if room.incidence.is_empty() {
                    continue;
                }
                let points = points.arrays_for_own_forces();
                let each = || room.incidence.chunk_by(|a, b| a.0 == b.0);
                for around in each().chain(each().rev()) {
                    let point = around[0].0 as usize;
                    if points.inverse_masses[point] > 0.0 {
                        let (inertia, (force, hessian)) = (
                            points.masses[point] * step.inverse_dt_squared(),
                            body.response(around, points.positions),
                        );
                        let shift = (hessian + DMat2::IDENTITY * inertia).inverse()
                            * (force - room.moved[point] * inertia)
                            * self.relaxation;
                        points.positions[point] += shift;
                        room.moved[point] += shift;
                    }
                }
                if points.pinned.is_empty() {
                    let moment: DVec2 = room
                        .moved
                        .iter()
                        .zip(points.masses.iter())
                        .map(|(moved, mass)| *moved * *mass)
                        .sum();
                    let drift = moment / points.masses.iter().sum::<f64>();
                    room.moved.iter_mut().chain(points.positions).for_each(|place| *place -= drift);
                }
            }
        });
    }

    /// That of the edges, or else of the elastic triangles, or else of the areas.
    fn error(&self, world: &World) -> Option<f64> {
        edge_length::GAUGE
            .error(world)
            .or_else(|| elastic::GAUGE.error(world))
            .or_else(|| triangle_area::GAUGE.error(world))
    }

    /// The strain that the force which is left on a point would give one of its elements.
    fn residual(&self, world: &World, dt: f64) -> Option<f64> {
        let mut errors = Errors::default();
        for (id, room) in &world.resource::<Rooms>()?.0 {
            let Some(mut query) = world
                .entity(*id)
                .map(|entity| world.ecs().query_one::<(&Points, &RestMesh, Sets)>(entity))
            else {
                continue;
            };
            // A cut since the last pass has renumbered what the room lists.
            let Some((points, mesh, sets)) =
                query.get().ok().filter(|own| room.fits(own.2, own.0.masses().len()))
            else {
                continue;
            };
            let body = self.body(points, sets, dt);
            for around in room.incidence.chunk_by(|a, b| a.0 == b.0) {
                let (point, (force, hessian)) =
                    (around[0].0 as usize, body.response(around, points.positions()));
                let stiffness = (hessian.x_axis.x + hessian.y_axis.y) / around.len() as f64
                    * mesh.boundary().mean_length;
                if points.inverse_masses()[point] > 0.0 && stiffness > 0.0 {
                    errors.add(
                        force.distance(room.moved[point] * (points.masses()[point] / (dt * dt)))
                            / stiffness,
                    );
                }
            }
        }
        errors.root_mean_square()
    }

    fn work(&self, world: &World) -> Option<Work> {
        let all = [
            edge_length::GAUGE.work(world),
            triangle_area::GAUGE.work(world),
            elastic::GAUGE.work(world),
        ];
        all.into_iter().flatten().reduce(|a, b| Work::new(a.count + b.count, a.noun))
    }
}

impl BlockDescent {
    fn body<'a>(&self, points: &Points, sets: Sets<'a>, h: f64) -> Body<'a> {
        Body {
            sets,
            hardest: self.hardness * points.mass() / (points.masses().len() as f64 * h * h),
        }
    }
}

/// Each corner of each element of a body.
fn corners((edges, areas, solids): Sets<'_>) -> impl Iterator<Item = (u32, Element, usize)> {
    fn of<const N: usize>(
        all: Option<&[[u32; N]]>,
        kind: fn(u32) -> Element,
    ) -> impl Iterator<Item = (u32, Element, usize)> {
        let each = all.unwrap_or_default().iter().zip(0..);
        each.flat_map(move |(points, index)| {
            (0..N).map(move |corner| (points[corner], kind(index), corner))
        })
    }
    of(edges.map(points_of), Element::Edge)
        .chain(of(areas.map(points_of), Element::Area))
        .chain(of(solids.map(points_of), Element::Solid))
}

impl Room {
    fn begin(&mut self, sets: Sets<'_>, points: usize) {
        if !self.fits(sets, points) {
            self.incidence.clear();
            self.incidence.extend(corners(sets));
            self.incidence.sort_unstable();
        }
        self.moved.clear();
        self.moved.resize(points, DVec2::ZERO);
    }

    fn fits(&self, sets @ (edges, areas, solids): Sets<'_>, points: usize) -> bool {
        let is_there = |&(point, element, corner): &(u32, Element, usize)| {
            Some(point)
                == match element {
                    Element::Edge(index) => {
                        edges.and_then(|set| Some(points_of(set).get(index as usize)?[corner]))
                    }
                    Element::Area(index) => {
                        areas.and_then(|set| Some(points_of(set).get(index as usize)?[corner]))
                    }
                    Element::Solid(index) => {
                        solids.and_then(|set| Some(points_of(set).get(index as usize)?[corner]))
                    }
                }
        };
        (self.moved.len(), self.incidence.len()) == (points, corners(sets).count())
            && self.incidence.iter().all(is_there)
    }
}

struct Body<'a> {
    sets: Sets<'a>,
    /// The stiffness of a rigid edge, in N/m.
    hardest: f64,
}

fn outer(vector: DVec2) -> DMat2 {
    DMat2::from_cols(vector * vector.x, vector * vector.y)
}

/// The stiffness of a spring with these settings, which is `hardest` if they make it rigid.
fn spring((stiffness, compliance): (f64, f64), hardest: f64) -> f64 {
    match compliance {
        _ if stiffness == 0.0 => 0.0,
        0.0 => hardest * stiffness,
        _ => 1.0 / compliance,
    }
}

impl Body<'_> {
    /// −∇E for the point that these elements are `around`, and its block of the Hessian, cut down to what is convex.
    fn response(&self, around: &[(u32, Element, usize)], places: &[DVec2]) -> (DVec2, DMat2) {
        let each =
            around.iter().filter_map(|&(_, element, corner)| self.element(element, corner, places));
        each.fold((DVec2::ZERO, DMat2::ZERO), |sum, own| (sum.0 + own.0, sum.1 + own.1))
    }

    #[inline]
    fn element(&self, element: Element, corner: usize, places: &[DVec2]) -> Option<(DVec2, DMat2)> {
        // The gradient of twice a triangle's area, which is linear in each corner.
        let swelling = |p: [DVec2; 3]| (p[(corner + 2) % 3] - p[(corner + 1) % 3]).perp();
        Some(match element {
            Element::Edge(index) => {
                let set = self.sets.0?;
                let (p, rest) =
                    (pick(places, points_of(set)[index as usize]), rests_of(set)[index as usize]);
                let (direction, length) = (p[corner] - p[1 - corner]).normalize_and_length();
                let settings = set.compression().filter(|_| length < rest);
                let k =
                    spring(settings.unwrap_or((set.stiffness(), set.compliance())), self.hardest);
                let across = if length > rest { k * (1.0 - rest / length) } else { 0.0 };
                (
                    direction * (k * (rest - length)),
                    outer(direction) * (k - across) + DMat2::IDENTITY * across,
                )
            }
            Element::Area(index) => {
                let set = self.sets.1?;
                let (p, rest) =
                    (pick(places, points_of(set)[index as usize]), rests_of(set)[index as usize]);
                let hardest = if rest == 0.0 { 0.0 } else { self.hardest / rest.abs() };
                let (k, gradient) =
                    (spring((set.stiffness(), set.compliance()), hardest), swelling(p));
                (gradient * (k * (rest - double_area(p))), outer(gradient) * k)
            }
            Element::Solid(index) => {
                let set = self.sets.2?;
                let (p, ElasticTriangle { inverse_sides, poisson }) =
                    (pick(places, points_of(set)[index as usize]), rests_of(set)[index as usize]);
                let scale = Some(inverse_sides.determinant()).filter(|scale| *scale != 0.0)?;
                let modulus = spring((1.0, set.compliance()), self.hardest) / (4.0 * scale);
                let (k_s, k_v) = (modulus / (1.0 + poisson), modulus / (1.0 - poisson));
                let [second, third] = [inverse_sides.row(0), inverse_sides.row(1)];
                let (shear, g) = (
                    (p[1] - p[0]).rotate(second) + (p[2] - p[0]).rotate(third),
                    [-second - third, second, third][corner],
                );
                let gradient = swelling(p) * scale;
                let force = shear.rotate(DVec2::new(g.x, -g.y)) * -k_s
                    + gradient * (k_v * (1.0 - double_area(p) * scale));
                (force, DMat2::IDENTITY * (k_s * g.length_squared()) + outer(gradient) * k_v)
            }
        })
    }
}
