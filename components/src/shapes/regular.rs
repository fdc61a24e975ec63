//! Solids with a regular mesh.

use std::f64::consts::{PI, TAU};

use glam::DVec2;
use pbd2d_core::{Error, Result, check, params};

use super::{Elements, Generator, Round, at_least, pieces};
use crate::geometry::direction;

params! {
    /// A lattice centred on the origin. Its points run row by row from the lower left, and each cell
    /// has two triangles, with the diagonals alternating.
    pub struct Rectangle {
        /// Width and height, in metres.
        size: DVec2 = (1.0, 1.0) => |size: &DVec2| check::each(check::positive)(size.as_ref()),
        /// The points across and up.
        points: [u32; 2] = [5, 5] => check::each(at_least(2)),
    }
}

impl Generator for Rectangle {
    fn elements(&self) -> Result<Elements> {
        let [columns, rows] = self.points;
        let cells = DVec2::new(f64::from(columns - 1), f64::from(rows - 1));
        let mut elements = Elements::default();
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)))
        {
            let cell = DVec2::new(f64::from(column), f64::from(row));
            elements.points.push((cell - cells / 2.0) * self.size / cells);
            if row + 1 < rows && column + 1 < columns {
                let first = row * columns + column;
                let [a, b, c, d] = [first, first + 1, first + columns + 1, first + columns];
                let rising = (row + column) % 2 == 0;
                elements.triangles.extend(if rising {
                    [[a, b, c], [a, c, d]]
                } else {
                    [[a, b, d], [b, c, d]]
                });
            }
        }
        Ok(elements)
    }

    fn point_count(&self) -> f64 {
        f64::from(self.points[0]) * f64::from(self.points[1])
    }
}

params! {
    /// A disc. Point 0 is its centre; rings of 6, 12, 18 and so on follow, counter-clockwise from +x.
    pub struct Circle {
        /// In metres.
        radius: f64 = 0.5 => check::positive,
        /// The most that rings lie apart, in metres. Left out, a third of the radius.
        spacing: Option<f64> = None => check::optional(check::positive),
    }
}

impl Circle {
    fn rings(&self) -> f64 {
        self.spacing.map_or(3.0, |spacing| pieces(self.radius, spacing))
    }
}

impl Generator for Circle {
    fn elements(&self) -> Result<Elements> {
        let index = |ring: u32, place: u32| match ring {
            0 => 0,
            _ => 1 + 3 * ring * (ring - 1) + place % (6 * ring),
        };
        let mut elements = Elements { points: vec![DVec2::ZERO], ..Elements::default() };
        for ring in 1..=self.rings() as u32 {
            let radius = self.radius * f64::from(ring) / self.rings();
            for place in 0..6 * ring {
                elements
                    .points
                    .push(direction(TAU * f64::from(place) / f64::from(6 * ring)) * radius);
                // Each sixth of a ring has one point more than the sixth inside it.
                let inner = place - place / ring;
                let (next, below) = (index(ring, place + 1), index(ring - 1, inner));
                elements.triangles.push([index(ring, place), next, below]);
                if (place + 1) % ring != 0 {
                    elements.triangles.push([below, next, index(ring - 1, inner + 1)]);
                }
            }
        }
        Ok(elements)
    }

    fn point_count(&self) -> f64 {
        1.0 + 3.0 * self.rings() * (self.rings() + 1.0)
    }

    fn round(&self) -> Option<Round> {
        Some(Round::Solid([DVec2::ZERO; 2], self.radius))
    }
}

params! {
    /// A bar with round ends. Its axis comes first, from point 0 at `from`; then the rim, counter-clockwise.
    pub struct Capsule {
        /// The centre of one end, in metres.
        from: DVec2 = (-0.5, 0.0),
        /// The centre of the other end, in metres.
        to: DVec2 = (0.5, 0.0),
        /// Half its thickness, in metres.
        radius: f64 = 0.25 => check::positive,
    }
}

impl Capsule {
    /// The edges along each round end.
    const ARC: u32 = 6;

    /// The edges along its axis, which are about as long as it is thick.
    fn spans(&self) -> f64 {
        pieces(self.from.distance(self.to), 2.0 * self.radius)
    }
}

impl Generator for Capsule {
    fn elements(&self) -> Result<Elements> {
        let Some(along) = (self.to - self.from).try_normalize() else {
            return Err(
                Error::input("it must differ from `from`; a Circle has no length").in_field("to")
            );
        };
        let spans = self.spans() as u32;
        let axis =
            (0..=spans).map(|point| self.from.lerp(self.to, f64::from(point) / f64::from(spans)));
        let mut elements = Elements { points: axis.collect(), ..Elements::default() };

        // Each point of the rim, as its point on the axis and the steps of arc from straight down.
        let half = |start: u32, steps: u32| {
            let side = (1..=spans).map(move |span| (start.abs_diff(span), steps));
            side.chain((1..=Self::ARC).map(move |step| (spans - start, steps + step)))
        };
        let rim = Vec::from_iter(half(0, 0).chain(half(spans, Self::ARC)));
        let (first, count) = (spans + 1, rim.len() as u32);
        for (place, &(hub, steps)) in (0..).zip(&rim) {
            let outward =
                direction(PI * f64::from(steps) / f64::from(Self::ARC)).rotate(-along.perp());
            elements.points.push(elements.points[hub as usize] + outward * self.radius);
            let next = (place + 1) % count;
            let next_hub = rim[next as usize].0;
            elements.triangles.push([first + place, first + next, hub]);
            elements.triangles.extend((next_hub != hub).then_some([first + next, next_hub, hub]));
        }
        Ok(elements)
    }

    fn point_count(&self) -> f64 {
        3.0 * self.spans() + f64::from(2 * Self::ARC + 1)
    }

    fn round(&self) -> Option<Round> {
        Some(Round::Solid([self.from, self.to], self.radius))
    }
}
