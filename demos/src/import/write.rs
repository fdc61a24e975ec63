//! Things, flattened and written as a scene.

use std::collections::HashSet;

use pbd2d::{
    Result,
    glam::{DAffine3, DVec2, DVec3},
    prelude::{Blueprint, Body, Points, Polygon, Registry, RestMesh, Scene, Simulation, World},
};

use super::{
    Losses,
    mechanisms::{Joint, JointKind},
    outline,
    solids::Patch,
    things::{Point, Role, TABLE, Thing},
    values::flatten,
};

/// In one thing. The time to merge their outlines can grow with the square of this.
const MOST_PATCHES: usize = 1000;
/// Lengths and cosines that differ by less than this count as equal.
const SLACK: f64 = 1e-6;

/// The scene, and how many bodies it has.
pub fn scene(
    title: &str,
    things: &[Thing],
    registry: &Registry,
    losses: &mut Losses,
) -> Result<(String, usize)> {
    let mut workshop = Simulation::new(&Scene::new(), registry)?;
    let (mut materials, mut entities) = (String::new(), String::new());
    let mut written = HashSet::new();
    for (index, thing) in things.iter().enumerate() {
        let Thing { name, place, pose, mass, .. } = thing;
        let turn = DAffine3::from_mat3(pose.matrix3);
        let mut patches = Vec::new();
        if thing.solids.iter().filter(|solid| solid.flatten(turn, &mut patches)).count() > 0 {
            losses.warn(place, format_args!("a tilted ring or box of {name:?} loses its hole"));
        }
        if patches.len() > MOST_PATCHES {
            let limit = format!("the limit of {MOST_PATCHES} shapes and sides of hoops");
            return Err(place.error(format!("{name:?} passes {limit}")));
        }
        let Some((shape, area)) = shape(thing, &patches, workshop.world_mut(), losses)? else {
            if thing.solids.is_empty() || thing.points.is_empty() {
                losses.warn(place, format_args!("{name:?} covers nothing, and is skipped"));
                continue;
            }
            return Err(
                place.error(format!("{name:?} has bond points, but its shapes have no size"))
            );
        };
        if pose.translation.y.abs() > SLACK {
            let depth = round(pose.translation.y);
            losses.warn(place, format_args!("{name:?} loses its depth, y = {depth}"));
        }

        let at = pair(flatten(pose.translation));
        let mut parts = vec![
            format!(
                "Body(\n                at: {at}, material: {name:?},\n                shape: {shape},\n            )"
            ),
            // Chains that cross in this view lay at different depths.
            if thing.is_link {
                "Rigid(), Collider(layers: [1], mask: [0])"
            } else {
                "Rigid(), Collider()"
            }
            .to_owned(),
        ];
        if *mass == 0.0 {
            parts.push("Lock(inside: [((-1e12, -1e12), (1e12, 1e12))])".to_owned());
        }
        let colors = outline::colors(&patches);
        parts.extend(colors[0].map(|color| format!("Style(color: \"{color}\")")));
        if colors.len() > 1 {
            losses
                .warn(place, format_args!("{name:?} keeps only the color that covers most of it"));
        }
        parts.extend(thing.points.iter().map(|point| bond_point(thing, point, turn, losses)));
        let holding = thing
            .joints
            .iter()
            .filter(|joint| joint.parent.is_none_or(|parent| written.contains(&parent)));
        parts.extend(holding.map(|own| joint(own, things)));
        written.insert(index);

        let density = if *mass == 0.0 { 1.0 } else { mass / area };
        materials += &format!("        {name:?}: (density: {density:?}),\n");
        let parts = parts.join(",\n            ");
        entities += &format!("        {name:?}: [\n            {parts},\n        ],\n");
    }
    let scene = format!(
        "Scene(\n    version: 1,\n    title: {title:?},\n    \
         materials: {{\n{materials}    }},\n    \
         entities: {{\n        {TABLE:?}: [Ground()],\n{entities}    }},\n)"
    );
    Ok((scene, written.len()))
}

fn joint(Joint { parent, kind }: &Joint, things: &[Thing]) -> String {
    let parent =
        parent.map(|parent| format!(", parent: {:?}", things[parent].name)).unwrap_or_default();
    match *kind {
        JointKind::Hinge { at } => format!("Hinge(at: {}{parent})", pair(at)),
        JointKind::Slider { axis, limits, collides } => {
            format!(
                "Slider(axis: {}, limits: {}, collide: {collides}{parent})",
                pair(axis),
                pair(limits.into())
            )
        }
    }
}

/// The shape as RON and its area, unless it has none.
fn shape(
    thing: &Thing,
    patches: &[Patch],
    workshop: &mut World,
    losses: &mut Losses,
) -> Result<Option<(String, f64)>> {
    if let Ok(shape) = mesh(&outline::union(patches), workshop) {
        return Ok(shape);
    }
    let loss = format_args!("the outline of {:?} touches itself, so its hull is taken", thing.name);
    losses.warn(&thing.place, loss);
    let corners = patches.iter().flat_map(|patch| &patch.corners).copied().collect();
    mesh(&outline::union(&[Patch { corners, color: None }]), workshop)
        .map_err(|cause| thing.place.error(format!("{:?} cannot be meshed: {cause}", thing.name)))
}

/// A `Polygon` has one outline, so several pieces are meshed here and written as one `Mesh`.
fn mesh(pieces: &[Polygon], workshop: &mut World) -> Result<Option<(String, f64)>> {
    let (mut points, mut triangles, mut area) = (Vec::new(), Vec::new(), 0.0);
    for piece in pieces {
        // As it will be read back.
        let rounded = |corners: &Vec<DVec2>| Vec::from_iter(corners.iter().map(|at| at.map(round)));
        let holes: Vec<_> = piece.holes.iter().map(rounded).collect();
        let piece = Polygon::default().outline(rounded(&piece.outline)).holes(holes);
        let id = workshop.spawn("piece", &Blueprint::new().with(Body::new(piece)))?;
        if let Some(mesh) = workshop.get::<RestMesh>(id) {
            let first = points.len() as u32;
            triangles.extend(mesh.triangles().iter().map(|corners| corners.map(|at| at + first)));
            points.extend_from_slice(mesh.positions());
        }
        // Its density is 1.
        area += workshop.get::<Points>(id).map_or(0.0, |points| points.mass());
        workshop.remove(id);
    }
    let corners = |corners: &Vec<DVec2>| list(corners.iter().copied().map(pair));
    let shape = match pieces {
        [] => return Ok(None),
        [only] if only.holes.is_empty() => format!("Polygon(outline: {})", corners(&only.outline)),
        [only] => {
            let holes = list(only.holes.iter().map(corners));
            format!("Polygon(outline: {}, holes: {holes})", corners(&only.outline))
        }
        _ => {
            let triangles = list(triangles.iter().map(|[a, b, c]| format!("({a}, {b}, {c})")));
            format!("Mesh(points: {}, triangles: {triangles})", corners(&points))
        }
    };
    Ok(Some((shape, area)))
}

fn bond_point(thing: &Thing, point: &Point, turn: DAffine3, losses: &mut Losses) -> String {
    let Point { id, kind, place, .. } = point;
    let (frame, name) = (turn * point.pose, format!("{}/{id}", thing.name));
    let (at, up) = (flatten(frame.translation), flatten(frame.matrix3.z_axis).normalize());
    if frame.translation.y.abs() > SLACK {
        losses.warn(place, format_args!("the bond point {name:?} loses its depth"));
    }
    let own = format!("id: {id:?}, kind: {kind:?}, {}", placement(at, up));
    match &point.role {
        Role::Guest { start: None } => format!("GuestPoint({own})"),
        Role::Guest { start: Some(start) } => {
            format!("GuestPoint({own}, host: {:?}, level: {})", start.host, start.level)
        }
        Role::Host { levels } => {
            let inward = |vector: DVec3| DVec2::new(up.y, up.x).rotate(flatten(vector));
            let mut written = Vec::new();
            for level in levels {
                let (shift, seat) = (frame.matrix3 * level.translation, frame * *level);
                // A turn in the plane leaves the direction of view as it was in the frame.
                let views = [frame, seat].map(|pose| pose.matrix3.transpose().y_axis);
                if views[0].dot(views[1]) < 1.0 - SLACK {
                    losses.warn(place, format_args!("the levels of {name:?} lose their twist"));
                }
                if shift.y.abs() > SLACK {
                    losses.warn(place, format_args!("the levels of {name:?} lose their depth"));
                }
                written
                    .push(format!("({})", placement(inward(shift), inward(seat.matrix3.z_axis))));
            }
            format!("HostPoint({own}, levels: {})", list(written.into_iter()))
        }
    }
}

/// The fields of a frame whose y axis is `up`.
fn placement(at: DVec2, up: DVec2) -> String {
    let degrees = round(DVec2::Y.angle_to(up).to_degrees());
    let angle = if degrees == 0.0 { String::new() } else { format!(", angle: {degrees}") };
    format!("at: {}{angle}", pair(at))
}

/// Without the noise that turning leaves, and without a sign on zero.
fn round(value: f64) -> f64 {
    (value * 1e9).round() / 1e9 + 0.0
}

fn pair(at: DVec2) -> String {
    format!("({}, {})", round(at.x), round(at.y))
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(", "))
}
