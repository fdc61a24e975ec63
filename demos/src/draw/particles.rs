//! Fluids and grains.

use pbd2d::{
    Color, Id, World,
    components::Style,
    particles::{FluidMesh, Pour},
    state::Points,
};

use super::{
    Solid, Studio,
    theme::{Coat, WATER, fade, mix},
};

const SAND: Color = Color::hex(0xe8b95c);
/// How far the shade of a grain strays towards its outline's.
const MOTTLE: f32 = 0.4;

/// They go behind all else, so that a wall hides the rim of what leans on it.
pub fn paint_fluids(studio: &mut Studio<'_>, world: &World) {
    let (fluids, ago) = (world.fluids(), ago(studio, world));
    let coats = Vec::from_iter(fluids.iter().map(|id| coat(studio, world, *id, WATER)));
    let (Some(first), Ok(whole)) = (coats.first(), world.fluid_mesh(&fluids, ago)) else {
        return;
    };
    fill(studio, &whole, first.fill);
    let own = |(id, coat)| Some((world.fluid_mesh(&[id], ago).ok()?, coat));
    let several = fluids.iter().copied().zip(&coats).filter(|_| fluids.len() > 1);
    let parts: Vec<(FluidMesh, &Coat)> = several.filter_map(own).collect();
    // Each is laid down twice, so that it is pure where it is alone, and half of the colour where two are stirred together.
    parts.iter().skip(1).for_each(|(mesh, coat)| fill(studio, mesh, coat.fill));
    parts.iter().rev().skip(1).for_each(|(mesh, coat)| fill(studio, mesh, fade(coat.fill, 0.5)));

    for outline in &whole.outlines {
        let places = || outline.iter().map(|vertex| whole.vertices[*vertex as usize]);
        let start = places().next().unwrap_or_default();
        let gap = |mesh: &FluidMesh| {
            let rim = mesh.outlines.iter().flatten().map(|vertex| mesh.vertices[*vertex as usize]);
            rim.map(|place| place.distance_squared(start)).fold(f32::MAX, f32::min)
        };
        let gaps = parts.iter().map(|(mesh, coat)| (gap(mesh), *coat));
        let coat = gaps.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(first, |nearest| nearest.1);
        let pixels = Vec::from_iter(places().map(|place| studio.view.pixel(place.as_dvec2())));
        studio.canvas.stroke(&pixels, 0.6 * studio.view.pen(), mix(coat.fill, coat.outline, 0.7));
    }
}

pub fn paint_grains(studio: &mut Studio<'_>, world: &World, id: Id) {
    let (Ok(radii), Some(points)) = (world.grain_radii(id), world.get::<Points>(id)) else {
        return;
    };
    let Coat { fill, outline } = coat(studio, world, id, SAND);
    let (view, ago, widest) =
        (studio.view, ago(studio, world), radii.iter().copied().fold(0.0, f64::max));
    for ((place, velocity), radius) in points.positions().iter().zip(points.velocities()).zip(radii)
    {
        let (center, size) =
            (view.pixel(*place - *velocity * ago), view.length(1.1 * radius).max(0.8));
        if view.shows(center - size, center + size) {
            // Its size is random and stays with it, and so serves to pick its shade.
            let shade = MOTTLE * (1000.0 * radius / widest).fract() as f32;
            studio.canvas.disc(center, size, mix(fill, outline, shade));
        }
    }
}

fn coat(studio: &Studio<'_>, world: &World, id: Id, natural: Color) -> Coat {
    let style = Style::of(world, id);
    let color = style.color.unwrap_or(natural);
    studio.theme.body(&style.color(color), 0)
}

fn ago(studio: &Studio<'_>, world: &World) -> f64 {
    (1.0 - studio.blend).max(0.0) / world.timing().rate
}

fn fill(studio: &mut Studio<'_>, mesh: &FluidMesh, color: Color) {
    let vertices = Vec::from_iter(mesh.vertices.iter().map(|at| studio.view.pixel(at.as_dvec2())));
    let outlines = Vec::from_iter(mesh.outlines.iter().map(Vec::as_slice));
    if !outlines.is_empty() {
        studio.canvas.solid(
            &Solid { vertices: &vertices, triangles: &mesh.triangles, outlines: &outlines },
            color,
        );
    }
}
