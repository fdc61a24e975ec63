//! Shapes: generators, sprites and OBJ files. Each gives points, edges and triangles.

mod elements;
mod lines;
mod obj;
mod polygon;
mod regular;
mod round;
mod skin;
mod sprite;
mod texture;

pub use elements::Elements;
pub use lines::{Line, Polylines, Ring};
pub use obj::{Faces, Obj};
pub use polygon::Polygon;
pub(crate) use polygon::fill;
pub use regular::{Capsule, Circle, Rectangle};
pub use round::Round;
pub use skin::Skin;
pub use sprite::{SolidPixels, Sprite};
pub use texture::Texture;

use glam::DVec2;
use parry2d::partitioning::{Bvh, BvhBuildStrategy};
use pbd2d_core::{
    Build, Description, Error, IntoField, Registry, Result, Value, check, limits, params,
};
use serde::{Deserialize, Serialize};

use crate::geometry::{enclose, extent};

pub(crate) fn register(registry: &mut Registry) {
    registry.add_state::<Skin>().add_state::<skin::Textures>();
}

/// Makes the elements of one kind of shape.
trait Generator: Value {
    /// Those of the first patch, if there are several.
    fn elements(&self) -> Result<Elements>;
    /// At least about as many as all its patches will have.
    fn point_count(&self) -> f64;

    /// Reads the file that it comes from, and returns what is doubtful about that.
    fn load(&self) -> Result<Vec<Error>> {
        Ok(Vec::new())
    }

    /// How many bodies it makes.
    fn patch_count(&self) -> usize {
        1
    }

    fn patch(&self, _index: usize) -> Result<Elements> {
        self.elements()
    }

    /// Its true form, if its elements only approach that.
    fn round(&self) -> Option<Round> {
        None
    }

    /// Its own texture, laid over the shape before that is scaled.
    fn skin(&self) -> Result<Option<Skin>> {
        Ok(None)
    }

    /// How its file groups the points.
    fn faces(&self) -> Result<Option<Faces>> {
        Ok(None)
    }
}

macro_rules! shapes {
    ($($(#[$doc:meta])* $name:ident),*) => {
        /// The points, edges and triangles of a body.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Shape {
            $($(#[$doc])* $name($name),)*
        }

        impl Shape {
            /// Every kind of shape, with its fields.
            pub fn kinds() -> impl Iterator<Item = Description> {
                [$(Description::of::<$name>()),*].into_iter()
            }

            fn generator(&self) -> &dyn Generator {
                match self {
                    $(Self::$name(shape) => shape,)*
                }
            }
        }

        $(impl IntoField<Shape> for $name {
            fn into_field(self) -> Shape {
                Shape::$name(self)
            }
        })*
    };
}

shapes! {
    /// A lattice of triangles.
    Rectangle,
    /// A disc of triangles.
    Circle,
    /// Any outline with holes, filled with triangles.
    Polygon,
    /// A straight rope.
    Line,
    /// A closed loop of edges.
    Ring,
    /// Ropes that may branch and meet.
    Polylines,
    /// Points, edges and triangles as given.
    Mesh,
    /// What is opaque in a PNG image, textured with it.
    Sprite,
    /// The faces and lines of a Wavefront OBJ file.
    Obj,
    /// A bar of triangles with round ends.
    Capsule
}

impl Default for Shape {
    fn default() -> Self {
        Self::Rectangle(Rectangle::default())
    }
}

impl Value for Shape {
    fn check(&self) -> Result<()> {
        self.generator().check()?;
        self.generator().load()?;
        let (count, limit) = (self.point_count(), limits::POINTS);
        check::require(count <= limit, format_args!("the limit is {limit} points"), &count)
    }
}

impl Shape {
    pub(crate) fn point_count(&self) -> u64 {
        self.generator().point_count() as u64
    }

    pub(crate) fn patch_count(&self) -> usize {
        self.generator().patch_count()
    }

    pub(crate) fn elements(&self, scale: DVec2, patch: usize) -> Result<Elements> {
        let mut elements = self.generator().patch(patch)?;
        elements.points.iter_mut().for_each(|point| *point *= scale);
        Ok(elements)
    }

    pub(crate) fn round(&self, scale: DVec2) -> Option<Round> {
        self.generator().round()?.scaled(scale)
    }

    /// Gives an entity what its shape brings besides the points at `rest`, which are scaled by `scale`.
    pub(crate) fn dress(&self, entity: &mut Build<'_>, rest: &[DVec2], scale: DVec2) -> Result<()> {
        let (generator, mut doubts) = (self.generator(), Vec::new());
        let (skin, faces) = entity.shared(|entity| {
            // Once is enough for all copies and patches.
            if entity.patch() == 0 {
                doubts = generator.load()?;
            }
            let own = generator.skin()?.map(|skin| skin.scaled(scale));
            Ok((own.unwrap_or_else(|| Skin::around(rest, scale)), generator.faces()?))
        })?;
        doubts.into_iter().for_each(|doubt| entity.warn(doubt.in_field("shape")));
        entity.insert(skin);
        faces.into_iter().for_each(|faces| entity.insert(faces));
        Ok(())
    }
}

/// Finds segments or triangles by their boxes.
struct Index(Bvh);

impl Index {
    fn of<const N: usize>(items: impl Iterator<Item = [DVec2; N]>) -> Self {
        let boxes: Vec<_> = items.map(extent).map(|(min, max)| enclose(min, max)).collect();
        Self(Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes))
    }

    /// The items whose boxes lie within `margin` of the box around `corners`, in order.
    fn near<const N: usize>(&self, corners: [DVec2; N], margin: f64) -> Vec<usize> {
        let (min, max) = extent(corners);
        let wanted = enclose(min - margin, max + margin);
        let mut found: Vec<_> = self.0.intersect_aabb(&wanted).map(|item| item as usize).collect();
        found.sort_unstable();
        found
    }
}

fn at_least(least: u32) -> impl Fn(&u32) -> Result<()> {
    check::between(least, limits::POINTS as u32)
}

/// Into how many equal pieces no longer than `spacing` a stretch is cut.
fn pieces(length: f64, spacing: f64) -> f64 {
    // A length that is a whole number of spacings must not gain a piece by rounding.
    const SLACK: f64 = 1e-9;
    (length / spacing - SLACK).ceil().max(1.0)
}

/// The points from `from` up to, but without, `to`.
fn subdivide(from: DVec2, to: DVec2, spacing: f64) -> impl Iterator<Item = DVec2> {
    let pieces = pieces(from.distance(to), spacing);
    (0..pieces as u32).map(move |piece| from + (to - from) * (f64::from(piece) / pieces))
}

params! {
    /// Points, edges and triangles as given, in that order.
    pub struct Mesh {
        /// In metres. A point in no edge or triangle needs the body's `masses`.
        points: Vec<DVec2> = [],
        /// Pairs of indices into `points`. Those of triangles need not be listed.
        edges: Vec<[u32; 2]> = [],
        /// Triples of indices into `points`, in either winding.
        triangles: Vec<[u32; 3]> = [],
    }
}

impl Generator for Mesh {
    fn elements(&self) -> Result<Elements> {
        let Self { points, edges, triangles } = self.clone();
        Ok(Elements { points, edges, triangles })
    }

    fn point_count(&self) -> f64 {
        self.points.len() as f64
    }
}
