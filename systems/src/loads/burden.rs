//! How far each body is from what it should be, beyond what its compliance explains.
//!
//! One pass over a spring leaves it as soft as its compliance α and the solver's own h²·w together. So the share
//! h²·w/(α + h²·w) of any deformation is the solver's doing.

use hecs::Satisfies;
use pbd2d_components::body::{Firmness, Loose, Points, RestMesh, RigidBody, Yielding};
use pbd2d_components::constraints::{
    Constraints, EdgeLength, Elastic, ElasticTriangle, Implicit, TriangleArea,
};
use pbd2d_components::geometry::{Fit, double_area, length, pick};
use pbd2d_components::joints::{Delegated, Law, Mount, RigidJoints};
use pbd2d_components::rigid::RigidContacts;
use pbd2d_components::settings::Physics;
use pbd2d_core::{Asleep, Id, World};

use super::Symptom;

/// A body should be stiffer than it is once this share of its softness is the solver's.
const STIFF: f64 = 0.6;
/// What counts as an overload: a stiff solid's distance from its shape as a share of its size, and a rope's strain.
const BENT: f64 = 0.06;
const STRETCHED: f64 = 0.05;
/// The share of its area that a triangle has left, where its constraint asks for all.
const CRUSHED: f64 = 0.1;
/// A triangle is a sliver if twice its area is below this share of the square of an edge.
const SLIVER: f64 = 0.25;
/// How deep a rigid body is in another as a share of its thickness, and how wide a joint is open in metres.
const SUNK: f64 = 0.1;
const OPEN: f64 = 0.02;
/// A contact that is less deep than this, in metres, is not looked at.
const LEAST_DEPTH: f64 = 0.002;
/// One that is less deep than this is no overload, however thin the body.
const SHALLOW: f64 = 0.005;
/// A shape is judged by about this many of its points.
const SAMPLES: usize = 24;

type Body<'a> = (
    (&'a Id, &'a Points, &'a RestMesh),
    Option<&'a Constraints<EdgeLength, 2>>,
    Option<&'a Constraints<TriangleArea, 3>>,
    Option<&'a Constraints<Elastic, 3, ElasticTriangle>>,
    Satisfies<&'a Yielding>,
);

/// Calls `visit` with bodies and their burdens, of which 1 is an overload. They come in no fixed order, and some twice.
/// Burdens below `least` may be left out, and so may the bodies that are not chosen.
pub fn for_each(
    world: &World,
    least: f64,
    is_chosen: impl Fn(Id) -> bool,
    mut visit: impl FnMut(Id, Symptom, f64),
) {
    let (substeps, timing) = (f64::from(world.substeps()), world.timing());
    let (h, raised) =
        (1.0 / (timing.rate * substeps), (substeps / f64::from(timing.substeps)).powi(2));
    for ((&id, points, mesh), edges, areas, solid, is_yielding) in &mut world
        .ecs()
        .query::<Body>()
        .without::<&Asleep>()
        .without::<&Delegated>()
        .without::<&Loose>()
    {
        if !is_chosen(id) {
            continue;
        }
        let inertia = points.mass() / points.masses().len() as f64 / (h * h);
        let share_of =
            |stiffness: f64, compliance: f64| stiffness / (1.0 + compliance * inertia / 2.0);
        let pushed = edges.map(|own| {
            own.compression()
                .filter(|_| !mesh.triangles().is_empty())
                .unwrap_or((own.stiffness(), own.compliance()))
        });
        let springs = pushed.into_iter().chain(solid.map(|own| (1.0, own.compliance())));
        let matched = if let Firmness::Matched(share) = points.firmness() { share } else { 0.0 };
        let share = springs
            .map(|(stiffness, compliance)| share_of(stiffness, compliance))
            .fold(matched, f64::max);
        // Whether it should be stiff goes by the scene's own substeps, so that more of them do not excuse it.
        let is_stiff = share * raised / (1.0 + share * (raised - 1.0)) > STIFF;
        let is_solid = mesh.boundary().thickness > 0.0;
        if is_stiff && is_solid && !is_yielding {
            visit(id, Symptom::Bent, share * misshape(points, mesh) / BENT);
        } else if let Some(edges) = edges.filter(|_| is_stiff && mesh.triangles().is_empty()) {
            visit(id, Symptom::Stretched, share * stretch(points, edges) / STRETCHED);
        }
        let stiffness = inertia / mesh.boundary().mean_length.powi(2);
        let keeps_area = solid.is_some()
            || areas.is_some_and(|areas| {
                areas.stiffness() == 1.0 && areas.compliance() * stiffness < 1.0
            });
        if is_solid && share > 0.0 && (is_stiff || keeps_area) {
            visit(
                id,
                Symptom::Crushed,
                ((1.0 - least_area(points, mesh)).max(0.0) / (1.0 - CRUSHED)).powi(2),
            );
        }
    }
    rigid(world, least, visit);
}

fn misshape(points: &Points, mesh: &RestMesh) -> f64 {
    let samples = || {
        mesh.positions()
            .iter()
            .zip(points.positions())
            .step_by((mesh.positions().len() / SAMPLES) | 1)
    };
    let fit = Fit::from_iter(samples().map(|(rest, place)| (1.0, *rest, *place)));
    // What is clamped should also stay where its locks have it.
    let locks = Fit::from_iter(
        points
            .pinned()
            .iter()
            .map(|pin| (1.0, mesh.positions()[*pin as usize], points.positions()[*pin as usize])),
    );
    let pose =
        if locks.mass() > 1.0 && locks.rest_inertia() > 0.0 { locks.pose() } else { fit.pose() };
    (samples().map(|(rest, place)| pose.apply(*rest).distance_squared(*place)).sum::<f64>()
        / fit.rest_inertia())
    .sqrt()
}

fn stretch(points: &Points, edges: &Constraints<EdgeLength, 2>) -> f64 {
    let samples = edges.iter().step_by(edges.iter().len() / SAMPLES + 1);
    let (now, rest) = samples.fold((0.0, 0.0), |sums, (ends, rest)| {
        (sums.0 + length(pick(points.positions(), ends)), sums.1 + rest)
    });
    if rest > 0.0 { now / rest - 1.0 } else { 0.0 }
}

/// The least share of its area that any triangle has left. The slivers of a cut bear nothing, and do not count.
fn least_area(points: &Points, mesh: &RestMesh) -> f64 {
    let sliver = SLIVER * mesh.boundary().mean_length.powi(2);
    let (now, rest) = (points.positions(), mesh.positions());
    let areas = mesh
        .triangles()
        .iter()
        .map(|corners| [double_area(pick(now, *corners)), double_area(pick(rest, *corners))]);
    areas.fold(
        1.0,
        |least, [now, rest]| if now < least * rest && rest > sliver { now / rest } else { least },
    )
}

/// The lighter of two bodies is the one that gives way.
fn rigid(world: &World, least: f64, mut visit: impl FnMut(Id, Symptom, f64)) {
    let scale = Physics::of(world).length_scale;
    // Looking up the bodies of a pair costs far more than its depth does.
    let least_depth = LEAST_DEPTH.max(least * SHALLOW) * scale;
    let mass = |id: &Id| world.get::<Points>(*id).map_or(f64::INFINITY, |points| points.mass());
    // Those are never overloaded. Their overlap was put there.
    let is_direct = |id| {
        world
            .get::<RigidBody>(id)
            .map_or_else(|| world.get::<Implicit>(id).is_some(), |rigid| rigid.is_delegated)
    };
    let lighter = |[a, b]: [Id; 2]| {
        Some(if mass(&b) < mass(&a) { b } else { a })
            .filter(|id| world.get::<Asleep>(*id).is_none() && !is_direct(*id))
    };
    if let Some(contacts) = world.resource::<RigidContacts>() {
        for pair in contacts
            .pairs
            .iter()
            .chain(&contacts.soft)
            .filter(|pair| !pair.is_sensor && pair.lifting <= 0.0)
        {
            let depth = pair.touching().iter().map(|point| -point.separation).fold(0.0, f64::max);
            // A soft body that has swallowed a light `Direct` one has given way itself.
            let soft = || {
                Some(pair.bodies[1]).filter(|id| {
                    !is_direct(*id)
                        && world.get::<RigidBody>(*id).is_none()
                        && world.get::<Points>(*id).is_some()
                        && world.get::<Asleep>(*id).is_none()
                })
            };
            if depth > least_depth
                && let Some(id) =
                    lighter(pair.bodies).or_else(|| is_direct(pair.bodies[0]).then(soft)?)
            {
                let thickness =
                    world.get::<RestMesh>(id).map_or(0.0, |mesh| mesh.boundary().thickness);
                visit(id, Symptom::Sunk, depth / (SUNK * thickness).max(SHALLOW * scale));
            }
        }
    }
    for joint in world.resource::<RigidJoints>().iter().flat_map(|joints| &joints.list) {
        let is_driven = joint.rows.iter().flatten().any(|row| matches!(row.law, Law::Drive { .. }));
        let burden = joint.outcome.errors[0] / (OPEN * scale);
        if let Some(id) = Some(joint.mounts.map(|(Mount::Body(id, _) | Mount::Frame(id, _))| id))
            .filter(|_| !is_driven && burden > 0.01)
            .and_then(lighter)
        {
            visit(id, Symptom::Open, burden);
        }
    }
}
