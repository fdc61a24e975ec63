//! The shapes that a [`Body`](crate::Body) can have.

mod lines;
mod polygon;
mod regular;

use glam::DVec2;
use pbd2d_core::{IntoField, Result, Value, check, limits, params};
use serde::{Deserialize, Serialize};

pub use lines::{Line, Polylines, Ring};
pub use polygon::Polygon;
pub(crate) use polygon::fill;
pub use regular::{Circle, Rectangle};

use crate::{RestMesh, body::Elements};

/// Makes the elements of one kind of shape.
trait Generator: Value {
    fn elements(&self) -> Result<Elements>;
    /// At least about as many as [`Generator::elements`] will make.
    fn point_count(&self) -> f64;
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
    Mesh
}

impl Default for Shape {
    fn default() -> Self {
        Self::Rectangle(Rectangle::default())
    }
}

impl Value for Shape {
    fn check(&self) -> Result<()> {
        self.generator().check()?;
        let (count, limit) = (self.point_count(), limits::POINTS);
        check::require(count <= limit, format_args!("the limit is {limit} points"), &count)
    }
}

impl Shape {
    pub(crate) fn point_count(&self) -> u64 {
        self.generator().point_count() as u64
    }

    pub(crate) fn mesh(&self, scale: DVec2) -> Result<RestMesh> {
        let mut elements = self.generator().elements()?;
        elements.points.iter_mut().for_each(|point| *point *= scale);
        elements.try_into()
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
