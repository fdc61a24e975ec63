//! Contacts in batches of eight, in which no two share a point that can move.
//!
//! A new contact takes the first colour that none of its points has, and keeps it. Colours are solved in
//! order. Under a load, any change in the order of two contacts moves their points, which a pile would
//! feel as a blow.
//!
//! While a contact is in a batch, its normal, anchor and place are kept there, with the impulses that it gets there.

use glam::DVec2;
use pbd2d_components::contacts::{ContactPoint, Manifold};

use crate::maths::simd::LANES;

/// The point that a fixed surface has at the origin, and that an empty lane works on.
pub const ORIGIN: u32 = 0;

type Numbers = [f64; LANES];

/// The fields of eight [`ContactPoint`]s. An empty lane has no weights.
#[derive(Clone, Default)]
#[repr(C, align(64))]
pub struct Batch {
    /// The inverse masses of the point and of the two ends of the edge.
    pub weights: [Numbers; 3],
    pub normal: [Numbers; 2],
    pub anchor: [Numbers; 2],
    pub impulse: [Numbers; 2],
    pub along: Numbers,
    pub distance: Numbers,
    pub friction: Numbers,
    pub tracking: Numbers,
    /// The most m·Δp with which each may still pull.
    pub grip: Numbers,
    /// A push or a pull of more than this needs a second look.
    pub alarm: Numbers,
    /// The point and the ends, among all that the batches work on.
    pub points: [[u32; LANES]; 3],
    /// The index of each one's manifold, and its own in that.
    pub owners: [[u32; 2]; LANES],
}

#[derive(Default)]
pub struct Batches {
    /// From colour 1 on.
    colors: Vec<Color>,
    /// For each point, a bit for each colour that it has.
    marks: Vec<u32>,
    /// How many contacts there are.
    count: usize,
}

#[derive(Default)]
struct Color {
    batches: Vec<Batch>,
    /// How many lanes have been given out, and those of them that are empty again.
    lanes: usize,
    free: Vec<usize>,
}

/// What a contact brings to its lane besides its own fields.
pub struct Entry {
    pub owner: [u32; 2],
    pub points: [u32; 3],
    pub weights: [f64; 3],
    pub grip: f64,
    pub alarm: f64,
}

impl Batches {
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The batches of each colour, in the order in which they are solved.
    pub fn by_color(&mut self) -> impl Iterator<Item = &mut [Batch]> {
        self.colors
            .iter_mut()
            .map(|color| &mut color.batches[..])
            .filter(|batches| !batches.is_empty())
    }

    pub fn clear(&mut self) {
        for color in &mut self.colors {
            color.batches.clear();
            color.free.clear();
            color.lanes = 0;
        }
        self.marks.clear();
        self.count = 0;
    }

    /// Makes room for contacts among so many points.
    #[inline]
    pub fn reach(&mut self, points: usize) {
        if self.marks.len() < points {
            self.marks.resize(points, 0);
        }
    }

    #[inline(always)]
    fn taken(&self, [point, from, to]: [u32; 3]) -> u32 {
        self.marks[point as usize] | self.marks[from as usize] | self.marks[to as usize]
    }

    /// Whether a contact has a colour, and no other at its points has that.
    #[inline(always)]
    pub fn has_room(&self, contact: &ContactPoint, entry: &Entry) -> bool {
        !self.taken(entry.points) & bit(contact.color) != 0
    }

    /// Gives a contact the first colour that there is room in. What cannot yield has the last word, so one
    /// with such an edge gets the last.
    pub fn paint(&self, contact: &mut ContactPoint, entry: &Entry) {
        let (taken, [_, from, to]) = (self.taken(entry.points), entry.weights);
        let last_free = (!taken).checked_ilog2().filter(|_| from + to == 0.0);
        contact.color = last_free.unwrap_or(taken.trailing_ones()) as u8 + 1;
    }

    /// Puts a contact into a lane of its colour.
    #[inline(always)]
    pub fn load(
        &mut self,
        contact: &mut ContactPoint,
        &Entry { owner, points, weights, grip, alarm }: &Entry,
    ) {
        if self.colors.len() < contact.color.into() {
            self.colors.resize_with(contact.color.into(), Color::default);
        }
        let Color { batches, lanes, free } = &mut self.colors[usize::from(contact.color) - 1];
        let index = free.pop().unwrap_or_else(|| {
            if lanes.is_multiple_of(LANES) {
                batches.push(Batch::default());
            }
            // Those of the last colour may share points, so each gets a batch of its own.
            std::mem::replace(
                lanes,
                *lanes + if contact.color == ContactPoint::LAST_COLOR { LANES } else { 1 },
            )
        });
        (contact.lane, self.count) = (index as u32 + 1, self.count + 1);
        let (batch, lane) = (&mut batches[index / LANES], index % LANES);
        for corner in 0..3 {
            self.marks[points[corner] as usize] |=
                if weights[corner] > 0.0 { bit(contact.color) } else { 0 };
            (batch.points[corner][lane], batch.weights[corner][lane]) =
                (points[corner], weights[corner]);
        }
        for axis in 0..2 {
            batch.normal[axis][lane] = contact.normal[axis];
            batch.anchor[axis][lane] = contact.anchor[axis];
            batch.impulse[axis][lane] = 0.0;
        }
        (batch.along[lane], batch.distance[lane]) = (contact.along, contact.distance);
        (batch.friction[lane], batch.tracking[lane]) = (contact.friction, contact.tracking);
        (batch.grip[lane], batch.alarm[lane], batch.owners[lane]) = (grip, alarm, owner);
    }

    /// Gives the contacts of a manifold back what their lanes have made of them, if they are loaded.
    /// With `is_freed`, the lanes are emptied for others.
    #[inline(always)]
    pub fn unload(&mut self, manifold: &mut Manifold, is_freed: bool) {
        if !std::mem::take(&mut manifold.is_loaded) {
            return;
        }
        for contact in manifold.contacts.iter_mut().filter(|contact| contact.lane != 0) {
            let (color, index) = (
                &mut self.colors[usize::from(contact.color) - 1],
                std::mem::take(&mut contact.lane) as usize - 1,
            );
            let (batch, lane) = (&mut color.batches[index / LANES], index % LANES);
            let vector = |[x, y]: &[Numbers; 2]| DVec2::new(x[lane], y[lane]);
            (contact.normal, contact.anchor) = (vector(&batch.normal), vector(&batch.anchor));
            (contact.impulse, contact.along) =
                (contact.impulse + vector(&batch.impulse), batch.along[lane]);
            if is_freed {
                for corner in 0..3 {
                    self.marks[batch.points[corner][lane] as usize] &= !bit(contact.color);
                    (batch.points[corner][lane], batch.weights[corner][lane]) = (ORIGIN, 0.0);
                }
                color.free.push(index);
                self.count -= 1;
            }
        }
    }
}

/// Zero for no colour, and for the last.
#[inline(always)]
fn bit(color: u8) -> u32 {
    1_u32.unbounded_shl(u32::from(color).wrapping_sub(1))
}
