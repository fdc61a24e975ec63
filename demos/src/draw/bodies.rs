//! Solids, ropes and obstacles.

use pbd2d::{
    Id, Simulation, World,
    body::Loose,
    components::Style,
    glam::Vec2,
    state::{Chambers, Kinematic, Points, RenderMesh, RestMesh, Surface},
};

use super::{
    Solid, Studio, chamber, particles,
    rim::Rim,
    round,
    theme::{Coat, fade, mix},
};

/// How wide a rope is drawn if it neither has a style nor collides, in metres.
const ROPE_WIDTH: f32 = 0.03;
/// How much of what lies behind it a sensor hides.
const SENSOR_OPACITY: f32 = 0.25;

pub fn paint(studio: &mut Studio<'_>, simulation: &Simulation) {
    let (world, view) = (simulation.world(), studio.view);
    // Meshes are brought up to date only at the end of a frame.
    let syncs = |system| simulation.is_on(system) && !simulation.is_in_frame();
    let (solids_sync, ropes_sync) = (syncs("TriMeshSync"), syncs("EdgeMeshSync"));
    let mut vertices = Vec::new();
    // Sensors go on top, so that what is inside them is tinted.
    let is_sensor = |id: &Id| world.get::<Surface>(*id).is_some_and(|surface| surface.is_sensor());
    let (sensors, others): (Vec<_>, Vec<_>) = world.ids().partition(is_sensor);
    for id in others.into_iter().chain(sensors) {
        let Some(mesh) = world.get::<RenderMesh>(id) else { continue };
        if world.get::<Loose>(id).is_some() {
            particles::paint_grains(studio, world, id);
            continue;
        }
        vertices.clear();
        let synced = if mesh.triangles().is_empty() { ropes_sync } else { solids_sync };
        if let Some(points) = world.get::<Points>(id).filter(|_| !synced) {
            vertices.extend(points.positions().iter().map(|place| view.pixel(*place)));
        } else {
            let places = mesh.interpolated(studio.blend as f32);
            vertices.extend(places.map(|place| view.pixel(place.as_dvec2())));
        }
        if vertices.len() == mesh.vertices().len() {
            paint_body(studio, world, id, &mesh, &vertices);
        }
    }
}

fn paint_body(
    studio: &mut Studio<'_>,
    world: &World,
    id: Id,
    mesh: &RenderMesh,
    vertices: &[Vec2],
) {
    let view = studio.view;
    let style = Style::of(world, id);
    let surface = world.get::<Surface>(id);
    let (is_sensor, belt) =
        surface.as_ref().map_or((false, 0.0), |surface| (surface.is_sensor(), surface.belt()));
    let thickness = surface.map(|surface| view.length(2.0 * surface.radius()));
    let rope_width = style.width.map(|width| view.length(width)).or(thickness);
    let rope_width = rope_width.unwrap_or(ROPE_WIDTH * studio.metre);
    let thickness = thickness.unwrap_or(0.0);

    let grow = |(min, max): (Vec2, Vec2), vertex: &Vec2| (min.min(*vertex), max.max(*vertex));
    let (min, max) = vertices.iter().fold((Vec2::INFINITY, Vec2::NEG_INFINITY), grow);
    let margin = rope_width.max(thickness) + 2.0 * view.pen();
    if !view.shows(min - margin, max + margin) {
        return;
    }
    // A body that is small in the picture would be all outline with the usual pen.
    let pen = (((max - min).max_element() + rope_width) / 22.0).clamp(0.7, view.pen());
    let coat = match world.get::<Kinematic>(id) {
        Some(_) => studio.theme.scenery(&style),
        None => studio.theme.body(&style, world.ancestor(id).to_bits()),
    };

    if is_sensor {
        let width = if mesh.triangles().is_empty() { rope_width } else { thickness };
        return paint_sensor(studio, mesh, vertices, width, pen, coat);
    }
    let is_plain = mesh.texture().is_none() && !style.wireframe && belt == 0.0;
    if let Some(stroke) = round::stroke_of(world, id, vertices).filter(|_| is_plain) {
        paint_capsules(
            studio,
            &[stroke.run],
            stroke.width.map_or(rope_width, |width| width + thickness),
            pen,
            coat,
        );
        return stroke
            .spoke
            .into_iter()
            .for_each(|spoke| studio.canvas.stroke(&spoke, pen, coat.outline));
    }
    if let Some(chambers) = world.get::<Chambers>(id).filter(|_| mesh.triangles().is_empty()) {
        let tint = mix(coat.fill, studio.theme.background, 0.35);
        chambers.outlines().for_each(|run| chamber::paint(studio, pick(vertices, run), tint));
    }
    if !mesh.triangles().is_empty() {
        let outlines: Vec<_> = mesh.outlines().collect();
        let solid = Solid { vertices, triangles: mesh.triangles(), outlines: &outlines };
        // An image brings its own colours and border, so only those that are asked for are added.
        if mesh.texture().is_none() || style.color.is_some() {
            paint_solid(studio, &solid, thickness, pen, coat);
        }
        if let Some(texture) = mesh.texture() {
            studio.canvas.textured(&solid, mesh.uvs(), texture);
            let is_bordered = match style.color {
                // A thick border lies outside the image, and has been drawn.
                Some(_) => thickness <= pen,
                None => style.outline.is_some(),
            };
            if is_bordered {
                let borders = Vec::from_iter(outlines.iter().map(|run| pick(vertices, run)));
                stroke_all(studio, &borders, pen, coat.outline);
            }
        }
    }
    if let Some(rest) = world.get::<RestMesh>(id).filter(|_| style.wireframe) {
        let color = mix(coat.fill, coat.outline, 0.45);
        let inner = rest.edges().iter().map(|ends| ends.map(|end| vertices[end as usize]));
        inner.for_each(|ends| studio.canvas.stroke(&ends, (pen * 0.5).min(1.0), color));
        for outline in mesh.outlines().filter(|_| thickness <= pen) {
            studio.canvas.stroke(&pick(vertices, outline), pen, coat.outline);
        }
    }
    let ropes: Vec<_> = mesh.polylines().map(|run| pick(vertices, run)).collect();
    paint_capsules(studio, &ropes, rope_width, pen, coat);
    if belt != 0.0 {
        let time = world.time() - (1.0 - studio.blend) / world.timing().rate;
        for rim in Rim::all(mesh, vertices, thickness / 2.0) {
            rim.paint_studs(studio, belt * time * view.scale(), pen, coat.outline);
        }
    }
}

/// Draws a pane of tinted glass, with a fine line where it starts to notice things.
fn paint_sensor(
    studio: &mut Studio<'_>,
    mesh: &RenderMesh,
    vertices: &[Vec2],
    thickness: f32,
    pen: f32,
    coat: Coat,
) {
    let tint = fade(mix(coat.fill, coat.outline, 0.2), SENSOR_OPACITY);
    let outlines: Vec<_> = mesh.outlines().collect();
    let solid = Solid { vertices, triangles: mesh.triangles(), outlines: &outlines };
    studio.canvas.solid(&solid, tint);
    let ropes: Vec<_> = mesh.polylines().map(|run| pick(vertices, run)).collect();
    stroke_all(studio, &ropes, thickness.max(pen), tint);
    let line = mix(studio.theme.background, coat.outline, 0.6);
    for Rim(corners) in Rim::all(mesh, vertices, thickness / 2.0) {
        studio.canvas.stroke(&corners, pen * 0.6, line);
    }
}

/// Draws an area that reaches `thickness / 2` beyond its outlines, with a border `pen` wide.
fn paint_solid(studio: &mut Studio<'_>, solid: &Solid<'_>, thickness: f32, pen: f32, coat: Coat) {
    let outlines: Vec<_> = solid.outlines.iter().map(|run| pick(solid.vertices, run)).collect();
    if thickness > pen {
        stroke_all(studio, &outlines, thickness + pen, coat.outline);
        stroke_all(studio, &outlines, thickness - pen, coat.fill);
        studio.canvas.solid(solid, coat.fill);
    } else {
        studio.canvas.solid(solid, coat.fill);
        stroke_all(studio, &outlines, pen, coat.outline);
    }
}

/// Draws lines with round ends, and a border `pen` wide if there is room. One point makes a disc.
fn paint_capsules(studio: &mut Studio<'_>, runs: &[Vec<Vec2>], width: f32, pen: f32, coat: Coat) {
    if width >= 2.0 * pen {
        // All borders first, so that none cuts across a junction.
        stroke_all(studio, runs, width + pen, coat.outline);
        stroke_all(studio, runs, width - pen, coat.fill);
    } else {
        stroke_all(studio, runs, width.max(1.6 * pen), mix(coat.fill, coat.outline, 0.5));
    }
}

fn stroke_all(studio: &mut Studio<'_>, runs: &[Vec<Vec2>], width: f32, color: pbd2d::Color) {
    for run in runs {
        match run[..] {
            [only] => studio.canvas.disc(only, (width / 2.0).max(1.5), color),
            _ => studio.canvas.stroke(run, width, color),
        }
    }
}

fn pick(vertices: &[Vec2], indices: &[u32]) -> Vec<Vec2> {
    indices.iter().map(|index| vertices[*index as usize]).collect()
}
