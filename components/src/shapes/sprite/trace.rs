//! The contours along which an image's alpha, or what stands in for it, passes a threshold.
//!
//! A walk along the cracks between solid and clear pixels puts a point on each crack, where alpha
//! interpolated between the two pixels' centres meets the threshold. These are the contours of
//! marching squares, which never touch. Pixels that share only a corner are not joined.
//!
//! Places are in pixels from the image's upper left corner, with y down.

use glam::{DVec2, IVec2};
use pbd2d_core::{Error, Result};

/// The length of all contours, in pixels. Only noise has more.
const MOST_CRACKS: usize = 2_000_000;
/// Keeps points off the pixels' centres, where two contours could meet.
const LEAST_REACH: f64 = 0.05;
/// How far from its centre a pixel's corner lies if another pixel meets it there.
const PINCHED_REACH: f64 = 0.375;

/// Solid pixels that hang together.
pub(super) struct Patch {
    pub outline: Vec<DVec2>,
    pub holes: Vec<Vec<DVec2>>,
}

/// One side of a solid pixel, with a clear one beyond it.
#[derive(Clone, Copy, PartialEq)]
struct Crack {
    pixel: IVec2,
    outward: IVec2,
}

struct Mask<'a> {
    pixels: &'a [u8],
    size: IVec2,
    /// Lies strictly between the alphas of clear and opaque.
    level: f64,
}

pub(super) fn too_ragged() -> Error {
    Error::input("the image's outline is too ragged to mesh; smooth its alpha or scale it down")
}

/// The patches, in the order in which reading the rows from the top meets them.
pub(super) fn patches(pixels: &[u8], size: IVec2, threshold: f64) -> Result<Vec<Patch>> {
    let level = (255.0 * threshold).clamp(0.5, 254.5);
    let mask = Mask { pixels, size, level };
    if mask.pixels.iter().all(|pixel| f64::from(*pixel) > level) {
        let corners = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y];
        let outline = corners.map(|corner| corner * size.as_dvec2()).to_vec();
        return Ok(vec![Patch { outline, holes: Vec::new() }]);
    }

    let ends = mask.run_ends()?;
    let key = |crack: &Crack| (crack.pixel.y, crack.pixel.x, crack.outward.x);
    let mut owners: Vec<Option<usize>> = vec![None; ends.len()];
    let (mut patches, mut spare_cracks) = (Vec::<Patch>::new(), MOST_CRACKS);
    for (index, &start) in ends.iter().enumerate() {
        if owners[index].is_some() {
            continue;
        }
        let cracks = mask.walk(start, spare_cracks).ok_or_else(too_ragged)?;
        spare_cracks -= cracks.len();
        // A contour that is first met where a run ends is a hole in the patch where that run began.
        let around = if start.outward.x > 0 { owners[index - 1] } else { None };
        for crack in cracks.iter().filter(|crack| crack.outward.x != 0) {
            let place = ends.partition_point(|end| key(end) < key(crack));
            owners[place] = around.or(Some(patches.len()));
        }
        match around {
            Some(patch) => patches[patch].holes.push(mask.contour(&cracks)),
            None => patches.push(Patch { outline: mask.contour(&cracks), holes: Vec::new() }),
        }
    }
    Ok(patches)
}

impl Mask<'_> {
    fn alpha(&self, pixel: IVec2) -> Option<f64> {
        let inside = pixel.cmpge(IVec2::ZERO).all() && pixel.cmplt(self.size).all();
        inside.then(|| self.pixels[(pixel.y * self.size.x + pixel.x) as usize].into())
    }

    fn is_solid(&self, pixel: IVec2) -> bool {
        self.alpha(pixel).is_some_and(|alpha| alpha > self.level)
    }

    /// The left and the right end of every run of solid pixels, row by row.
    fn run_ends(&self) -> Result<Vec<Crack>> {
        let is_solid = |pixel: &u8| f64::from(*pixel) > self.level;
        let mut ends = Vec::new();
        for (y, row) in (0..).zip(self.pixels.chunks(self.size.x as usize)) {
            let mut x = 0;
            for run in row.chunk_by(|a, b| is_solid(a) == is_solid(b)) {
                let next = x + run.len() as i32;
                if is_solid(&run[0]) {
                    ends.push(Crack { pixel: IVec2::new(x, y), outward: IVec2::NEG_X });
                    ends.push(Crack { pixel: IVec2::new(next - 1, y), outward: IVec2::X });
                }
                x = next;
            }
            if ends.len() > MOST_CRACKS {
                return Err(too_ragged());
            }
        }
        Ok(ends)
    }

    /// The cracks from `start` round to it again, unless they are more than `most`.
    fn walk(&self, start: Crack, most: usize) -> Option<Vec<Crack>> {
        let next = |&Crack { pixel, outward }: &Crack| {
            let (along, ahead) = (outward.perp(), pixel + outward.perp());
            let next = match (self.is_solid(ahead), self.is_solid(ahead + outward)) {
                (false, _) => Crack { pixel, outward: along },
                (true, false) => Crack { pixel: ahead, outward },
                (true, true) => Crack { pixel: ahead + outward, outward: -along },
            };
            (next != start).then_some(next)
        };
        let cracks: Vec<_> = std::iter::successors(Some(start), next).take(most + 1).collect();
        (cracks.len() <= most).then_some(cracks)
    }

    /// Where the contour passes a crack. On the image's border, that is the border.
    fn point(&self, Crack { pixel, outward }: Crack) -> DVec2 {
        let alphas = self.alpha(pixel).zip(self.alpha(pixel + outward));
        let reach = alphas.map_or(0.5, |(solid, clear)| (solid - self.level) / (solid - clear));
        centre(pixel) + outward.as_dvec2() * reach.clamp(LEAST_REACH, 1.0 - LEAST_REACH)
    }

    /// The points of a closed walk. Marching squares cuts off every corner, so where two level
    /// stretches meet, the corner is put back.
    fn contour(&self, cracks: &[Crack]) -> Vec<DVec2> {
        let points: Vec<_> = cracks.iter().map(|crack| self.point(*crack)).collect();
        let after = |index: usize, steps: usize| (index + steps) % cracks.len();
        let is_level = |index: usize| {
            let (next, outward) = (after(index, 1), cracks[index].outward);
            cracks[next].outward == outward
                && (points[next] - points[index]).dot(outward.as_dvec2()) == 0.0
        };
        let corner_after = |index: usize| {
            let (before, next) = (after(index, cracks.len() - 1), after(index, 1));
            let (Crack { pixel, outward }, turned) = (cracks[index], cracks[next]);
            if outward == turned.outward || !is_level(before) || !is_level(next) {
                return None;
            }
            let corner = DVec2::select(outward.cmpne(IVec2::ZERO), points[index], points[next]);
            if turned.pixel == pixel && self.is_solid(pixel + outward + turned.outward) {
                let centre = centre(pixel);
                return Some(corner.clamp(centre - PINCHED_REACH, centre + PINCHED_REACH));
            }
            Some(corner)
        };
        let point = |index: usize| {
            let before = after(index, cracks.len() - 1);
            let is_spare = corner_after(before).is_some() || is_level(before) && is_level(index);
            corner_after(index).or((!is_spare).then_some(points[index]))
        };
        (0..cracks.len()).filter_map(point).collect()
    }
}

fn centre(pixel: IVec2) -> DVec2 {
    pixel.as_dvec2() + 0.5
}
