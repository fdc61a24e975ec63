//! New bodies and obstacles, from what the user has drawn and what it should be made of.

use pbd2d::{Error, Result, glam::DVec2};

use super::{
    Draft, Path, Text, entities::Component, number, pair, picking::extent, placing::place, quote,
};

/// About so many edges span a soft body.
const CELLS: f64 = 8.0;
/// About the most particles in a pool, so that it runs in real time.
const MOST_PARTICLES: f64 = 1500.0;
/// In metres.
const LINK_LENGTH: f64 = 0.15;
const THIN_RADIUS: f64 = 0.03;
const PARTICLE_SPACING: f64 = 0.05;
const BALLOON: &str =
    "EdgeLength(compliance: 5e-4), StencilBending(compliance: 20), Pressure(ratio: 1.25, gas: 150)";
/// The components that keep a solid in shape.
const HOLDING: [&str; 8] = [
    "Rigid",
    "EdgeLength",
    "TriangleArea",
    "ShapeMatching",
    "Elastic",
    "SheetBending",
    "Plastic",
    "Direct",
];

/// What a box, a disc or a polygon is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Preset {
    #[default]
    Rigid,
    Steel,
    Jelly,
    Cloth,
    Obstacle,
}

impl Preset {
    pub const ALL: [Self; 5] = [Self::Rigid, Self::Steel, Self::Jelly, Self::Cloth, Self::Obstacle];

    pub fn hint(self) -> &'static str {
        match self {
            Self::Rigid => "Keeps its shape, and floats as wood does",
            Self::Steel => "Keeps its shape, and is heavy",
            Self::Jelly => "Wobbles, and keeps its area",
            Self::Cloth => "Drapes and crumples",
            Self::Obstacle => "Stays where it is, whatever hits it",
        }
    }
}

/// What has been drawn, in the world.
#[derive(Clone, Debug, PartialEq)]
pub enum Figure {
    /// By two opposite corners.
    Box([DVec2; 2]),
    Disc(DVec2, f64),
    Polygon(Vec<DVec2>),
    Rope([DVec2; 2]),
    Balloon(DVec2, f64),
    Water([DVec2; 2]),
}

/// To two digits.
pub fn roughly(value: f64) -> String {
    number(format!("{value:.1e}").parse().unwrap_or(value))
}

impl Figure {
    fn stem(&self) -> &'static str {
        match self {
            Self::Box(_) => "box",
            Self::Disc(..) => "disc",
            Self::Polygon(_) => "polygon",
            Self::Rope(_) => "rope",
            Self::Balloon(..) => "balloon",
            Self::Water(_) => "water",
        }
    }

    /// The fields `shape` and `at`. A preset is given if the points of a box matter.
    fn placed(&self, preset: Option<Preset>, metre: f64) -> Result<String> {
        let (shape, at) = match *self {
            Self::Box([from, to]) | Self::Water([from, to]) => {
                let size = (to - from).abs();
                let points =
                    preset.map(|it| if it.is_soft() { mesh_of(size) } else { DVec2::splat(2.0) });
                let points =
                    points.map(|points| format!(", points: {}", pair(points))).unwrap_or_default();
                (format!("Rectangle(size: {}{points})", pair(size)), from.midpoint(to))
            }
            Self::Disc(center, radius) => (format!("Circle(radius: {})", number(radius)), center),
            Self::Balloon(center, radius) => {
                (format!("Ring(radius: {}, points: 32)", number(radius)), center)
            }
            Self::Polygon(ref corners) => {
                let [min, max] =
                    extent(corners.clone()).ok_or_else(|| Error::input("it has no corners"))?;
                let center = min.midpoint(max);
                let outline = Vec::from_iter(corners.iter().map(|at| place(*at - center, metre)));
                (format!("Polygon(outline: [{}])", outline.join(", ")), center)
            }
            Self::Rope([from, to]) => {
                let links = (from.distance(to) / (LINK_LENGTH * metre)).round().clamp(2.0, 60.0);
                (format!("Line(to: {}, points: {})", place(to - from, metre), links + 1.0), from)
            }
        };
        Ok(format!("shape: {shape}, at: {}", place(at, metre)))
    }
}

/// What a body is made of.
struct Stuff {
    material: &'static str,
    /// Against that of water, which has the default. For a rope or a skin it is for each metre.
    density: f64,
    components: String,
    color: &'static str,
}

impl Preset {
    /// Its colour goes by the `count` of entities so far. An obstacle is made of nothing.
    fn stuff(self, count: usize, metre: f64) -> Option<Stuff> {
        let (material, density, components, colors): (_, _, _, &[_]) = match self {
            Self::Rigid => ("wood", 0.6, "Rigid()", &["#f6c350", "#f4836c", "#c99a6b", "#9f8fe0"]),
            Self::Steel => ("steel", 7.8, "Rigid()", &["#9aa0b4"]),
            Self::Jelly => (
                "jelly",
                0.9,
                "EdgeLength(compliance: 0.01), TriangleArea()",
                &["#9ccb62", "#ee8fb8", "#4fbfae"],
            ),
            Self::Cloth => (
                "cloth",
                0.3,
                "EdgeLength(compliance: 1e-3, compression_compliance: 10)",
                &["#62a5e8"],
            ),
            Self::Obstacle => return None,
        };
        let (components, color) = (components.to_owned(), colors[count % colors.len()]);
        Some(Stuff { material, density: density / (metre * metre), components, color })
    }

    fn is_soft(self) -> bool {
        matches!(self, Self::Jelly | Self::Cloth)
    }
}

/// The points across and up of a soft box.
fn mesh_of(size: DVec2) -> DVec2 {
    (size * CELLS / size.max_element()).round().max(DVec2::splat(2.0)) + 1.0
}

impl Draft {
    /// Adds an entity and returns its name. Ropes, balloons and water are of their own stuff, whatever the preset.
    pub fn draw(&mut self, figure: &Figure, preset: Preset) -> Result<String> {
        let metre = self.metre();
        let thin = |material, density: f64, components: &str, color| Stuff {
            material,
            density: density / metre,
            components: components.to_owned(),
            color,
        };
        let stuff = match (figure, preset.stuff(self.names().count(), metre)) {
            (Figure::Water([from, to]), _) => {
                let size = (*to - *from).abs();
                let fitting =
                    (size.element_product() / MOST_PARTICLES).sqrt().max(PARTICLE_SPACING * metre);
                let (body, spacing) =
                    (figure.placed(None, metre)?, roughly(fitting.min(size.min_element() / 2.0)));
                return self
                    .add_entity("water", &format!("[Body({body}), Fluid(spacing: {spacing})]"));
            }
            (Figure::Rope(_), _) => thin("cord", 0.2, "EdgeLength(), Tether()", "#c99a6b"),
            (Figure::Balloon(..), _) => thin("skin", 0.05, BALLOON, "#ee8fb8"),
            (_, Some(stuff)) => stuff,
            (_, None) => {
                return self.add_entity(
                    "obstacle",
                    &format!("[Obstacle({})]", figure.placed(None, metre)?),
                );
            }
        };
        let body = format!(
            "Body({}, material: {})",
            figure.placed(Some(preset), metre)?,
            self.material_of(&stuff)?
        );
        let stem = if ["jelly", "cloth"].contains(&stuff.material) {
            stuff.material
        } else {
            figure.stem()
        };
        // What has no area, or can lose it all, needs some thickness to be seen and to be felt.
        let is_thin = ["cord", "skin", "cloth"].contains(&stuff.material);
        let collider = if is_thin {
            format!("radius: {}", number(THIN_RADIUS * metre))
        } else {
            String::new()
        };
        let weave = if stem == "cloth" { ", wireframe: true" } else { "" };
        let style = format!("Style(color: {}{weave})", quote(stuff.color));
        self.add_entity(
            stem,
            &format!("[{body}, {}, Collider({collider}), {style}]", stuff.components),
        )
    }

    /// Whether [`Draft::remake`] can change the entity at `route`: a solid whose constraints are not from a template.
    pub fn can_remake(&self, route: &[String]) -> bool {
        self.entity(route).is_some_and(|entity| {
            let shape = entity.get("Body").and_then(|body| body.get("shape"));
            let is_fixed = |own: &Component<'_>| {
                own.is_inherited && HOLDING.contains(&own.name)
                    || ["Fluid", "Grains"].contains(&own.name)
            };
            shape.is_some_and(|shape| !["Line", "Ring", "Polylines"].contains(&shape.name()))
                && !entity.components.iter().any(is_fixed)
        })
    }

    /// Gives a body the material and the constraints of a preset, in place of those that it has.
    pub fn remake(&mut self, route: &[String], preset: Preset) -> Result<()> {
        let before = self.clone();
        let entity = before.entity(route).filter(|_| before.can_remake(route));
        let parts = entity
            .as_ref()
            .and_then(|entity| Some((entity, entity.get("Body")?, preset.stuff(0, self.metre())?)));
        let (entity, body, stuff) =
            parts.ok_or_else(|| Error::input("it cannot be made of that"))?;
        for old in entity.components.iter().filter(|own| HOLDING.contains(&own.name)) {
            self.text.remove(&old.path)?;
        }
        let material = self.material_of(&stuff)?;
        self.text.set(&body.path.field("material"), &material)?;
        // A box that has only its corners could not bend.
        let shape = self
            .text
            .get(&body.path.field("shape"))
            .filter(|it| it.name() == "Rectangle" && preset.is_soft());
        if let Some(shape) =
            shape.filter(|it| it.get("points").and_then(|it| it.pair()) == Some(DVec2::splat(2.0)))
        {
            let size = shape.get("size").and_then(|size| size.pair()).unwrap_or(DVec2::ONE);
            self.text.set(&body.path.field("shape").field("points"), &pair(mesh_of(size)))?;
        }
        let new = Text::parse(format!("[{}]", stuff.components))?;
        let first = self
            .text
            .items(&entity.path)
            .position(|call| call.name() == "Body")
            .map_or(0, |body| body + 1);
        (first..)
            .zip(new.root().items())
            .try_for_each(|(index, call)| self.text.insert(&entity.path, index, call.raw()))
    }

    /// Its name in quotes. A material of that name that the scene has already stays as it is.
    fn material_of(&mut self, stuff: &Stuff) -> Result<String> {
        let path = Path::to("materials").key(stuff.material);
        if self.text.get(&path).is_none() {
            self.text.set(&path, &format!("(density: {})", roughly(stuff.density)))?;
        }
        Ok(quote(stuff.material))
    }
}
