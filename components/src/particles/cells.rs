//! The cells of a grid whose centres a solid covers.

use glam::DVec2;
use pbd2d_core::{Error, Result};

use crate::body::RestMesh;
use crate::geometry::{extent, length, pick};

/// The pitch of grains, in spacings. Their rows are staggered, or they would stand in columns, and nearly as close as in a heap.
const STAGGERED: DVec2 = DVec2::new(0.92, 0.8);

/// Those centres, row by row from the lowest corner of the mesh's box. A solid that covers none gets the middle of that box.
/// More than `most` are refused before they take memory.
pub(super) fn covered(
    mesh: &RestMesh,
    spacing: f64,
    is_staggered: bool,
    most: u64,
) -> Result<Vec<DVec2>> {
    let pitch = spacing * if is_staggered { STAGGERED } else { DVec2::ONE };
    let shift = |row: i64| if is_staggered && row % 2 == 1 { 0.5 } else { 0.0 };
    let (min, max) = extent(mesh.positions().iter().copied());
    let in_cells = |ends| pick(mesh.positions(), ends).map(|end| (end - min) / pitch - 0.5);
    let outline = || mesh.external_edges().map(in_cells);
    let area = outline().map(|[from, to]| from.perp_dot(to) / 2.0).sum::<f64>();
    let refusal = |count: f64| {
        let cause = format!("this makes about {count:.0} particles, and there is room for {most}");
        Err(Error::input(cause).in_field("spacing"))
    };
    // A sliver has no area, yet each of its rows takes work.
    let estimate = area.max(outline().map(length).sum::<f64>() / 4.0);
    if estimate.is_nan() || estimate > 2.0 * most as f64 {
        return refusal(estimate);
    }

    let mut crossings = Vec::new();
    for [from, to] in outline() {
        for row in from.y.min(to.y).ceil() as i64..from.y.max(to.y).ceil() as i64 {
            let x = from.x + (to.x - from.x) * (row as f64 - from.y) / (to.y - from.y);
            crossings.push((row, (x - shift(row)).ceil() as i64));
        }
    }
    crossings.sort_unstable();
    let runs = || crossings.as_chunks().0.iter().map(|[(row, from), (_, to)]| (*row, *from..*to));
    let count = runs().map(|(_, run)| (run.end - run.start) as u64).sum::<u64>();
    if count.max(1) > most {
        return refusal(count as f64);
    }
    let center = |column: i64, row: i64| {
        min + (DVec2::new(column as f64 + shift(row), row as f64) + 0.5) * pitch
    };
    let centers = runs().flat_map(|(row, run)| run.map(move |column| center(column, row)));
    Ok(centers.chain((count == 0).then(|| min.midpoint(max))).collect())
}
