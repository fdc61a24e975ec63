//! The scene that stands for a bare image or mesh: it falls to a floor as a soft body.

use std::path::Path;

use pbd2d::{Result, Value, prelude::*};

/// The body is as heavy and as soft as if its larger extent were this many metres.
const APPARENT_SIZE: f64 = 2.0;
/// How far it falls, as a share of that extent.
const FALL: f64 = 0.35;

/// The shape in a file whose name says that it is an image or a mesh.
pub fn shape_in(file: &Path) -> Option<Shape> {
    match file.extension()?.to_ascii_lowercase().to_str()? {
        "obj" => Some(Shape::Obj(Obj::new(file))),
        // The library's error for the others says what to do.
        "png" | "jpg" | "jpeg" | "gif" | "webp" | "bmp" => Some(Shape::Sprite(Sprite::new(file))),
        _ => None,
    }
}

/// The shape keeps its own coordinates, and the floor and the scale of the world are fitted to it.
pub fn scene(file: &Path, shape: Shape, registry: &Registry) -> Result<Scene> {
    shape.check()?;
    let name = file.file_stem().unwrap_or_default().to_string_lossy();
    let body = Body::new(shape);
    let bare = Scene::new().with_entity(&name, Blueprint::new().with(body.clone()));
    let bare = Simulation::new(&bare, registry)?;
    let (mut min, mut max, mut is_solid) = (DVec2::INFINITY, DVec2::NEG_INFINITY, false);
    for mesh in &mut bare.world().ecs().query::<&RestMesh>() {
        mesh.positions().iter().for_each(|at| (min, max) = (min.min(*at), max.max(*at)));
        is_solid |= !mesh.triangles().is_empty();
    }

    let span = (max - min).max_element();
    let scale = span / APPARENT_SIZE;
    let soft = Blueprint::new().with(body.material("soft").damping(0.5)).with(Collider::default());
    let (soft, density) = if is_solid {
        let soft = soft.with(EdgeLength::default().compliance(4e-3)).with(TriangleArea::default());
        // Without this, thin limbs would droop.
        (soft.with(ShapeMatching::default().compliance(4e-3)), 1.0 / (scale * scale))
    } else {
        (soft.with(EdgeLength::default()), 1.0 / scale)
    };
    let material = Material::default().density(density.clamp(1e-15, 1e15));
    let floor = min.y - FALL * span;
    let (center, height) = (min.x.midpoint(max.x), max.y - floor);
    let camera = Camera::default()
        .center((center, floor + height / 2.0))
        .size(((max.x - min.x) + span, height + 0.4 * span));
    let title = file.file_name().unwrap_or_default().to_string_lossy();
    Ok(Scene::new()
        .with_title(
            &title,
            "Your file as a soft body. Drop a PNG, an OBJ or a scene on the window.",
        )
        .with(pbd2d::settings::Timing::default().substeps(16))
        .with(Physics::default().length_scale(scale))
        .with(Materials::default().with("soft", material))
        .with(camera)
        .with_entity(&name, soft)
        .with_entity(
            if name == "floor" { "ground" } else { "floor" },
            Blueprint::new().with(Ground::default().at((center, floor))),
        ))
}
