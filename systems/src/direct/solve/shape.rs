//! A member's triangles, bends and chambers, as elements of an island.

use glam::DVec2;
use pbd2d_components::body::{Points, RestMesh};
use pbd2d_components::constraints::{
    Chambers, Constraints, Elastic, ElasticTriangle, SheetBending, StencilBending, TriangleArea,
};
use pbd2d_components::geometry::{double_area, double_area_within, pick, sides};

use crate::direct::implicit::{Bar, Bend, Chamber, Elements, Filling, Triangle, least_compliance};

/// How far a rigid area or bend yields, as a share of how far its force alone would move its points. Bars are firmer, and
/// win where they disagree.
const GIVE: f64 = 1e-7;
/// The same for a liquid, which often asks more of its outline than that can give.
const LIQUID_GIVE: f64 = 1e-3;
/// The most that any of those is corrected in a substep, as a share of an area or in radians.
const MOST_CORRECTION: f64 = 0.01;

pub(super) type Shape<'a> = (
    &'a RestMesh,
    Option<&'a Constraints<Elastic, 3, ElasticTriangle>>,
    Option<&'a Constraints<TriangleArea, 3>>,
    Option<&'a Constraints<StencilBending, 3>>,
    Option<&'a Constraints<SheetBending, 2>>,
    Option<&'a Chambers>,
);

/// What the elements of one member have in common.
pub(super) struct Reader<'a> {
    pub points: &'a Points,
    pub first_node: u32,
    pub tolerance: f64,
    /// Whether its bars fix every triangle already.
    pub is_braced: bool,
    pub h: f64,
}

/// What a constraint that is off by `error` is to count as its rest, less its true one.
fn deferred(error: f64, compliance: f64, scale: f64) -> f64 {
    if compliance > 0.0 {
        0.0
    } else {
        error - error.clamp(-MOST_CORRECTION * scale, MOST_CORRECTION * scale)
    }
}

impl Reader<'_> {
    pub fn read(
        &self,
        elements: &mut Elements,
        (mesh, solid, areas, bends, folds, chambers): Shape<'_>,
    ) {
        let (rest, starts) = (mesh.positions(), self.points.previous());
        let nodes = |points: [u32; 3]| points.map(|point| self.first_node + point);
        // How far a unit force moves a point in the substep.
        let mobility = |point: u32| self.h * self.h / self.points.masses()[point as usize];
        for (corners, ElasticTriangle { inverse_sides, poisson }) in
            solid.iter().flat_map(|set| set.iter())
        {
            let (scale, compliance) =
                (inverse_sides.determinant(), solid.map_or(0.0, Constraints::compliance));
            let least = GIVE * GIVE * mobility(corners[0]);
            let stiffness = [1.0 + poisson, 1.0 - poisson]
                .map(|factor| 0.25 / (scale.abs() * factor * compliance.max(least)));
            elements.triangles.extend((scale != 0.0).then(|| {
                Triangle::new(nodes(corners), inverse_sides, stiffness, 1.0, self.tolerance)
            }));
        }
        if let Some(areas) = areas.filter(|set| set.stiffness() == 1.0 && !self.is_braced) {
            for (corners, wanted) in areas.iter() {
                let (shape, compliance) = (sides(pick(rest, corners)), areas.compliance());
                let size = shape.determinant();
                let aim = wanted
                    + deferred(double_area(pick(starts, corners)) - wanted, compliance, size.abs());
                let stiffness =
                    [0.0, size * size / compliance.max(GIVE * mobility(corners[0]) * size.abs())];
                let triangle = || {
                    Triangle::new(
                        nodes(corners),
                        shape.inverse(),
                        stiffness,
                        aim / size,
                        self.tolerance,
                    )
                };
                elements.triangles.extend((size * size).is_normal().then(triangle));
            }
        }
        if let Some(bends) = bends.filter(|set| set.stiffness() == 1.0) {
            elements.bends.extend(bends.iter().map(|(points, angle)| {
                let ([first, middle, _], compliance) = (pick(rest, points), bends.compliance());
                let aim =
                    angle + deferred(Bend::error(pick(starts, points), angle), compliance, 1.0);
                Bend::new(
                    nodes(points),
                    aim,
                    1.0 / compliance
                        .max(GIVE * mobility(points[1]) / first.distance_squared(middle)),
                )
            }));
        }
        if let Some(folds) = folds.filter(|set| set.stiffness() == 1.0 && !self.is_braced) {
            let compliance = folds.compliance();
            let stiffness =
                [1.0 / compliance.max(least_compliance(self.points.masses(), self.h)); 2];
            elements.bars.extend(folds.iter().map(|(ends, length)| {
                Bar::new(
                    ends.map(|end| self.first_node + end),
                    length,
                    stiffness,
                    self.tolerance * length,
                    0.0,
                    compliance == 0.0,
                )
            }));
        }
        chambers.into_iter().for_each(|chambers| self.inflate(elements, chambers, rest, mobility));
    }

    fn inflate(
        &self,
        elements: &mut Elements,
        all: &Chambers,
        rest: &[DVec2],
        mobility: impl Fn(u32) -> f64,
    ) {
        for (outline, area) in all.outlines().zip(all.rest_areas()) {
            let (first, wanted) = (elements.outlines.len(), area * all.ratio());
            let least = outline.windows(2).map(|side| {
                mobility(side[0]) * rest[side[0] as usize].distance_squared(rest[side[1] as usize])
            });
            let filling = all.gas().map_or(
                Filling::Liquid(all.compliance().max(LIQUID_GIVE * least.sum::<f64>())),
                Filling::Gas,
            );
            let error = double_area_within(self.points.previous(), outline) / 2.0 - wanted;
            let aim = wanted + deferred(error, all.gas().unwrap_or(all.compliance()), area);
            elements.outlines.extend(outline.iter().map(|point| self.first_node + point));
            elements.chambers.push(Chamber::new(first..elements.outlines.len(), aim, filling));
        }
    }
}
