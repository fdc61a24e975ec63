//! An image bent by a mesh, pixel by pixel.
//!
//! Triangles drawn one by one would each blend their edges with the background, and so show seams.
//! Here every pixel takes its colour from one triangle, and only the outline is smoothed afterwards.

use pbd2d::glam::{Affine2, IVec2, Mat2, Vec2, Vec4};
use tiny_skia::{IntSize, Pixmap};

use crate::draw::{
    Solid,
    mipmaps::{Level, bytes},
};

/// Each pixel is the mean of these samples.
const TAPS: [Vec2; 4] = [
    Vec2::new(-0.125, -0.375),
    Vec2::new(0.375, -0.125),
    Vec2::new(0.125, 0.375),
    Vec2::new(-0.375, 0.125),
];
/// The most texels along a pixel that those samples can follow.
pub const DENSITY: f32 = 2.0;
/// A pixel whose centre is this far outside the outline may still be partly covered.
const FRINGE: f32 = 1.0;

/// The part of a picture of `size` that the solid touches, and the place of its upper left corner.
pub fn warp(
    solid: &Solid<'_>,
    uvs: &[Vec2],
    image: &Level,
    size: IVec2,
) -> Option<(Pixmap, IVec2)> {
    let (min, max) = pixels_around(solid.vertices, IVec2::ZERO, size);
    let extent = (max - min).max(IVec2::ZERO).as_uvec2();
    let extent = IntSize::from_wh(extent.x, extent.y)?;
    let width = extent.width() as usize;

    // For each pixel, how far outside its nearest triangle it lies, and that triangle's map to UVs.
    let mut nearest = vec![(FRINGE, None); width * extent.height() as usize];
    let mut maps = Vec::new();
    for corners in solid.triangles {
        let [places, uvs] = [solid.vertices, uvs].map(|all| corners.map(|at| all[at as usize]));
        let Some(map) = map_between(places, uvs) else { continue };
        cover(places, min, max, |pixel, distance| {
            let entry =
                &mut nearest[(pixel.y - min.y) as usize * width + (pixel.x - min.x) as usize];
            if distance <= entry.0 {
                *entry = (distance, Some(maps.len() as u32));
            }
        });
        maps.push(map);
    }

    let color = |(index, (_, map)): (usize, (f32, Option<u32>))| {
        let Some(map) = map.map(|map| maps[map as usize]) else { return [0; 4] };
        let centre =
            (min + IVec2::new((index % width) as i32, (index / width) as i32)).as_vec2() + 0.5;
        let samples = TAPS.iter().map(|tap| image.sample(map.transform_point2(centre + *tap)));
        bytes(samples.sum::<Vec4>() / TAPS.len() as f32)
    };
    let pixels = nearest.into_iter().enumerate().flat_map(color).collect();
    Some((Pixmap::from_vec(pixels, extent)?, min))
}

/// The first pixel near `places`, and the one past the last, both kept from `min` to `max`.
fn pixels_around(places: &[Vec2], min: IVec2, max: IVec2) -> (IVec2, IVec2) {
    let low = places.iter().copied().fold(Vec2::INFINITY, Vec2::min) - FRINGE;
    let high = places.iter().copied().fold(Vec2::NEG_INFINITY, Vec2::max) + FRINGE;
    (low.floor().as_ivec2().clamp(min, max), high.ceil().as_ivec2().clamp(min, max))
}

/// `None` for a triangle that is squashed flat.
fn map_between(from: [Vec2; 3], to: [Vec2; 3]) -> Option<Affine2> {
    let sides = |[a, b, c]: [Vec2; 3]| Mat2::from_cols(b - a, c - a);
    let linear = sides(to) * sides(from).try_inverse()?;
    Some(Affine2::from_mat2_translation(linear, to[0] - linear * from[0]))
        .filter(Affine2::is_finite)
}

/// Visits the pixels in and around a triangle, with how far outside it their centres are.
fn cover([a, b, c]: [Vec2; 3], min: IVec2, max: IVec2, mut visit: impl FnMut(IVec2, f32)) {
    let winding = (b - a).perp_dot(c - a).signum();
    let sides = [(a, b), (b, c), (c, a)];
    let sides = sides.map(|(from, to)| (from, (from - to).perp().normalize_or_zero() * winding));
    let (min, max) = pixels_around(&[a, b, c], min, max);
    for y in min.y..max.y {
        // A long thin triangle takes up little of its box, so each row is narrowed first.
        let (mut left, mut right) = (min.x as f32, max.x as f32);
        for (from, outward) in sides.into_iter().filter(|(_, outward)| outward.x != 0.0) {
            let limit = from.x + (FRINGE - outward.y * (y as f32 + 0.5 - from.y)) / outward.x;
            if outward.x > 0.0 {
                right = right.min(limit + 1.0);
            } else {
                left = left.max(limit - 1.0);
            }
        }
        for pixel in (left as i32..right as i32).map(|x| IVec2::new(x, y)) {
            let outside = sides.map(|(from, outward)| outward.dot(pixel.as_vec2() + 0.5 - from));
            visit(pixel, outside.into_iter().fold(0.0, f32::max));
        }
    }
}
