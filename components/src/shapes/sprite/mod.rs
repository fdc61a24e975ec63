//! Bodies from images: trace where alpha or brightness passes a threshold, simplify those contours, and mesh each
//! patch as a [`Polygon`].
//!
//! All of it is done in pixels, so that one mesh serves at any `pixels_per_unit`.

mod simplify;
mod solid;
mod trace;

use std::sync::Arc;

use glam::DVec2;
use pbd2d_core::{Asset, Error, IntoField, Result, check, limits, params};

use super::polygon::area;
use super::{Elements, Generator, Polygon, Skin, Texture, fill};
use crate::geometry::extent;
pub use solid::SolidPixels;
use trace::Patch;

/// How far an outline may stray from its contour, in pixels. Any less keeps the steps of hard edges.
const TOLERANCE: f64 = 0.8;
/// A patch that spans more pixels than this gets the outline that it would have at this size.
const FULL_DETAIL: f64 = 256.0;
/// The least area of a patch or a hole, in pixels at full detail: more than three pixels.
const LEAST_AREA: f64 = 3.0;
/// A patch under this area, and under its inverse as a share of the largest, is a speck too.
const SPECK_AREA: f64 = 16.0;
/// Into how many spacings the largest patch is divided by default.
const DEFAULT_CELLS: f64 = 8.0;

params! {
    /// What is opaque in a PNG image, meshed and textured, with the image's centre at the origin.
    /// Separate patches become separate bodies.
    pub struct Sprite {
        /// The image.
        path: Asset,
        /// How many pixels make a metre.
        pixels_per_unit: f64 = 100.0 => check::positive,
        /// About how long an edge is, in metres. Left out, an eighth of the largest patch's extent.
        spacing: Option<f64> = None => check::optional(check::positive),
        /// The alpha, brightness or darkness above which a pixel is solid, from 0 to 1.
        threshold: f64 = 0.5 => check::fraction,
        /// Which of the three is traced.
        solid: SolidPixels = SolidPixels::Opaque,
    }
}

/// The patches of an image, in pixels from its centre with y up.
struct Figure {
    patches: Vec<Polygon>,
    /// The larger side of the box around the largest patch.
    span: f64,
    doubt: Option<Error>,
}

impl Sprite {
    /// The sprite of a path, of an [`Asset`] in memory or of a [`Texture`] made from pixels.
    pub fn new(image: impl IntoField<Asset>) -> Self {
        Self::default().path(image)
    }

    fn figure(&self) -> Result<Arc<Figure>> {
        self.path.made((self.solid, self.threshold), || {
            let texture = Texture::of(&self.path)?;
            let figure = Figure::of(&texture, self.solid, self.threshold)
                .map_err(|cause| self.blame(cause))?;
            Ok(Arc::new(Figure { doubt: figure.doubt.map(|doubt| self.blame(doubt)), ..figure }))
        })
    }

    fn blame(&self, cause: Error) -> Error {
        Error::input(format!("{}: {cause}", self.path.name()))
    }

    fn spacing_in_pixels(&self, figure: &Figure) -> f64 {
        let default = (figure.span / DEFAULT_CELLS).max(2.0);
        self.spacing.map_or(default, |spacing| spacing * self.pixels_per_unit)
    }

    fn polygons(&self, figure: &Figure) -> impl Iterator<Item = Polygon> {
        let spacing = self.spacing_in_pixels(figure);
        figure.patches.iter().map(move |patch| patch.clone().spacing(spacing))
    }
}

impl Generator for Sprite {
    fn elements(&self) -> Result<Elements> {
        self.patch(0)
    }

    fn point_count(&self) -> f64 {
        let count = |figure: Arc<Figure>| self.polygons(&figure).map(|it| it.point_count()).sum();
        self.figure().map_or(0.0, count)
    }

    fn load(&self) -> Result<Vec<Error>> {
        Ok(self.figure()?.doubt.iter().cloned().collect())
    }

    fn patch_count(&self) -> usize {
        self.figure().map_or(1, |figure| figure.patches.len())
    }

    fn patch(&self, index: usize) -> Result<Elements> {
        let figure = self.figure()?;
        let key = (self.solid, self.threshold, self.spacing_in_pixels(&figure));
        let meshes: Arc<[Elements]> = self.path.made(key, || {
            let mesh = |polygon: Polygon| polygon.mesh().map_err(|cause| self.blame(cause));
            self.polygons(&figure).map(mesh).collect()
        })?;
        let mut elements = meshes[index].clone();
        elements.points.iter_mut().for_each(|point| *point /= self.pixels_per_unit);
        Ok(elements)
    }

    fn skin(&self) -> Result<Option<Skin>> {
        let texture = Texture::of(&self.path)?;
        let size = size(&texture) / self.pixels_per_unit;
        Ok((self.solid == SolidPixels::Opaque).then(|| Skin::centred(texture, size)))
    }
}

fn size(texture: &Texture) -> DVec2 {
    DVec2::new(texture.width().into(), texture.height().into())
}

fn span(contour: &[DVec2]) -> f64 {
    let (min, max) = extent(contour.iter().copied());
    (max - min).max_element()
}

/// How many pixels of a patch count as one.
fn coarseness(contour: &[DVec2]) -> f64 {
    (span(contour) / FULL_DETAIL).max(1.0)
}

impl Figure {
    fn of(texture: &Texture, solid: SolidPixels, threshold: f64) -> Result<Self> {
        let mut patches =
            trace::patches(&solid.levels(texture), size(texture).as_ivec2(), threshold)?;
        let outlines = patches.iter().map(|patch| (area(&patch.outline), &patch.outline));
        let Some((largest, outline)) = outlines.max_by(|a, b| a.0.total_cmp(&b.0)) else {
            let measure = match solid {
                SolidPixels::Opaque => "an alpha",
                SolidPixels::Bright => "a brightness",
                SolidPixels::Dark => "a darkness",
            };
            let cause = format!("the image is empty: no pixel has {measure} above {threshold}");
            return Err(Error::input(cause));
        };
        let (span, coarseness) = (span(outline), coarseness(outline));
        let speck = (SPECK_AREA * coarseness * coarseness).min(largest / SPECK_AREA);
        // An image of one or two opaque pixels is a rectangle like any other.
        let least = speck.max(LEAST_AREA).min(size(texture).element_product());
        let specks: Vec<_> = patches.extract_if(.., |it| area(&it.outline) < least).collect();
        if patches.is_empty() {
            return Err(Error::input("the image holds nothing but specks of under 4 pixels"));
        }
        let pinholes: Vec<_> = patches.iter_mut().flat_map(take_pinholes).collect();

        let specks: Vec<_> = specks.into_iter().map(|speck| speck.outline).collect();
        let mask = (solid == SolidPixels::Opaque).then(|| SolidPixels::of_mask(texture)).flatten();
        let mask = mask.map(|solid| format!("the image looks like a mask but is all opaque, so it becomes a rectangle; `solid: {solid:?}` traces its shape"));
        let notes = [mask, note(&specks, "speck", "dropped"), note(&pinholes, "pinhole", "filled")];
        let notes: Vec<_> = notes.into_iter().flatten().collect();
        let doubt = (!notes.is_empty()).then(|| Error::input(notes.join("; ")));

        let mut spare_corners = limits::OUTLINE_POINTS as usize;
        let polygon = |patch| polygon(patch, size(texture), &mut spare_corners);
        Ok(Self { patches: patches.into_iter().map(polygon).collect::<Result<_>>()?, span, doubt })
    }
}

fn take_pinholes(patch: &mut Patch) -> Vec<Vec<DVec2>> {
    let coarseness = coarseness(&patch.outline);
    patch.holes.extract_if(.., |hole| area(hole) < LEAST_AREA * coarseness * coarseness).collect()
}

/// Says how many contours were left out, and where the first one is.
fn note(contours: &[Vec<DVec2>], noun: &str, verb: &str) -> Option<String> {
    let (min, max) = extent(contours.first()?.iter().copied());
    let [x, y] = min.midpoint(max).floor().to_array();
    Some(match contours.len() {
        1 => format!("a {noun} was {verb} at the pixel ({x}, {y})"),
        count => format!("{count} {noun}s were {verb}, the first at the pixel ({x}, {y})"),
    })
}

/// Simplifies a patch in an image of `size`, and takes its corners from those to spare.
fn polygon(patch: Patch, size: DVec2, spare_corners: &mut usize) -> Result<Polygon> {
    let tolerance = TOLERANCE * coarseness(&patch.outline);
    let contours: Vec<_> = std::iter::once(patch.outline).chain(patch.holes).collect();
    // A simplified outline can pass a small hole by without crossing it. The contours never do.
    for share in [1.0, 0.5, 0.25, 0.0] {
        let loops = simplify::loops(&contours, share * tolerance, size, *spare_corners);
        let mut loops = loops.ok_or_else(trace::too_ragged)?;
        for corner in loops.iter_mut().flatten() {
            *corner = DVec2::new(corner.x - size.x / 2.0, size.y / 2.0 - corner.y);
        }
        let polygon = Polygon::default().outline(loops[0].clone()).holes(loops[1..].to_vec());
        if fill(&loops).is_ok_and(|elements| polygon.is_covered_by(&elements)) {
            *spare_corners -= loops.iter().map(Vec::len).sum::<usize>();
            return Ok(polygon);
        }
    }
    Err(Error::input("the image's outline cannot be meshed; try another `threshold`"))
}
