//! The surface of a fluid: the line on which its smoothed density has one value, by marching squares on tiles of a grid.

use std::collections::{BTreeMap, HashMap};

use glam::{DVec2, Vec2};

/// The side of a cell, in the finest spacing, and the cells along a tile.
const CELL: f64 = 0.6;
const TILE: i64 = 16;
const NODES: usize = TILE as usize + 1;
/// A spacing that is more times finer than the widest gets no finer cells, or a wide particle would cover too many.
const MOST_CONTRAST: f64 = 4.0;
/// Each particle is smoothed over so many spacings.
const SMOOTHING: f64 = 1.7;
/// The share of the full density on the surface. A lone particle stays above it, and a pool reaches just into its walls.
const LEVEL: f32 = 0.31;
/// Particles further than so many cells from the origin are left out.
const FURTHEST: f64 = 1e12;

/// The area that a fluid covers, for any renderer.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FluidMesh {
    /// In world units.
    pub vertices: Vec<Vec2>,
    /// Indices of vertices, counter-clockwise.
    pub triangles: Vec<[u32; 3]>,
    /// The loops around the triangles and their holes, with the fluid on the left. Each ends with its first vertex again.
    pub outlines: Vec<Vec<u32>>,
}

pub struct Drop {
    pub place: DVec2,
    pub spacing: f64,
}

type Tile = [[f32; NODES]; NODES];

/// The density at the nodes of each tile that has any. Neighbouring tiles both hold the nodes between them.
fn splat(drops: &[Drop], cell: f64) -> BTreeMap<[i64; 2], Box<Tile>> {
    let mut tiles = BTreeMap::<_, Box<Tile>>::new();
    for Drop { place, spacing } in
        drops.iter().filter(|drop| drop.place.abs().max_element() < FURTHEST * cell)
    {
        let (center, reach) = (*place / cell, SMOOTHING * spacing / cell);
        let ([left, low], [right, high]) = (
            (center - reach).ceil().as_i64vec2().into(),
            (center + reach).floor().as_i64vec2().into(),
        );
        let (peak, inverse) =
            (4.0 / (std::f64::consts::PI * SMOOTHING * SMOOTHING), 1.0 / (reach * reach));
        let tiles_of = |first: i64, last: i64| (first - 1).div_euclid(TILE)..=last.div_euclid(TILE);
        for (across, up) in
            tiles_of(left, right).flat_map(|across| tiles_of(low, high).map(move |up| (across, up)))
        {
            let (tile, x0, y0) = (tiles.entry([across, up]).or_default(), across * TILE, up * TILE);
            for y in low.max(y0)..=high.min(y0 + TILE) {
                for x in left.max(x0)..=right.min(x0 + TILE) {
                    let flat = (1.0
                        - center.distance_squared(DVec2::new(x as f64, y as f64)) * inverse)
                        .max(0.0);
                    tile[(y - y0) as usize][(x - x0) as usize] +=
                        (peak * flat * flat * flat) as f32;
                }
            }
        }
    }
    tiles
}

#[derive(Default)]
struct March {
    mesh: FluidMesh,
    cell: f64,
    /// The vertex between two nodes, or on one, by the sum of the two.
    known: HashMap<[i64; 2], u32>,
    /// For each vertex on the surface, the next.
    onward: BTreeMap<u32, u32>,
}

impl March {
    fn vertex(&mut self, from: [i64; 2], to: [i64; 2], share: f32) -> u32 {
        *self.known.entry([from[0] + to[0], from[1] + to[1]]).or_insert_with(|| {
            let [from, to] = [from, to].map(|node| DVec2::from(node.map(|own| own as f64)));
            self.mesh.vertices.push((from.lerp(to, share.into()) * self.cell).as_vec2());
            self.mesh.vertices.len() as u32 - 1
        })
    }

    /// Covers what is within the surface of a rectangle with these corners and their densities.
    fn cover(&mut self, corners: [[i64; 2]; 4], values: [f32; 4]) {
        let mut polygon = arrayvec::ArrayVec::<(u32, bool), 6>::new();
        for (from, to) in (0..4).map(|side| (side, (side + 1) % 4)) {
            if values[from] > LEVEL {
                polygon.push((self.vertex(corners[from], corners[from], 0.0), false));
            }
            if (values[from] > LEVEL) != (values[to] > LEVEL) {
                let share = (LEVEL - values[from]) / (values[to] - values[from]);
                polygon
                    .push((self.vertex(corners[from], corners[to], share), values[from] > LEVEL));
            }
        }
        for (index, (vertex, leaves)) in polygon.iter().enumerate() {
            let next = polygon[(index + 1) % polygon.len()].0;
            self.onward.extend(leaves.then_some((*vertex, next)));
            self.mesh.triangles.extend((index > 0 && index + 1 < polygon.len()).then_some([
                polygon[0].0,
                *vertex,
                next,
            ]));
        }
    }
}

impl FluidMesh {
    pub(super) fn around(drops: &[Drop]) -> Self {
        let spacings = || drops.iter().map(|drop| drop.spacing);
        let (finest, widest) =
            (spacings().fold(f64::MAX, f64::min), spacings().fold(0.0, f64::max));
        let cell = CELL * finest.max(widest / MOST_CONTRAST);
        let mut march = March { cell, ..March::default() };
        for ([across, up], tile) in splat(drops, cell) {
            for (y, [below, above]) in (up * TILE..).zip(tile.array_windows()) {
                let values =
                    |from: usize, to: usize| [below[from], below[to], above[to], above[from]];
                let is_full = |at: usize| {
                    at + 1 < NODES && values(at, at + 1).iter().all(|value| *value > LEVEL)
                };
                let mut from = 0;
                while from + 1 < NODES {
                    // A run of full cells is one rectangle.
                    let to = (from..NODES).find(|at| !is_full(*at)).unwrap_or(from).max(from + 1);
                    let [left, right] = [from, to].map(|at| across * TILE + at as i64);
                    march.cover(
                        [[left, y], [right, y], [right, y + 1], [left, y + 1]],
                        values(from, to),
                    );
                    from = to;
                }
            }
        }
        while let Some((first, second)) = march.onward.pop_first() {
            let rest = std::iter::successors(Some(second), |vertex| march.onward.remove(vertex));
            march.mesh.outlines.push([first].into_iter().chain(rest).collect());
        }
        march.mesh
    }
}
