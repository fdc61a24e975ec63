//! Vectors of `f64` lanes, on the best instructions that the processor has.
//!
//! Kernels use only operations that IEEE 754 rounds exactly, and never a fused multiply-add, so
//! every level gives the bits of plain scalar code.

use std::ops::{Add, Mul, Sub};

use fearless_simd::{Level, Simd, f64x2, f64x4, f64x8, prelude::*};
use glam::DVec2;
use pbd2d_core::{Bodies, Parts, World};

/// As `fearless_simd::dispatch!`, but a processor without AVX2 gets SSE2. A level for those between takes longest to build.
#[cfg(target_arch = "x86_64")]
macro_rules! dispatch {
    ($level:expr, $simd:pat => $work:expr) => {
        match $level {
            fearless_simd::Level::Avx512(simd) => dispatch!(@on simd, $simd => $work),
            fearless_simd::Level::Avx2(simd) => dispatch!(@on simd, $simd => $work),
            other => {
                let simd = other.as_sse2().expect("every such processor has it");
                dispatch!(@on simd, $simd => $work)
            }
        }
    };
    (@on $token:ident, $simd:pat => $work:expr) => {{
        let $simd = $token;
        fearless_simd::Simd::vectorize($token, #[inline(always)] || $work)
    }};
}
#[cfg(target_arch = "x86_64")]
pub(crate) use dispatch;
#[cfg(not(target_arch = "x86_64"))]
pub(crate) use fearless_simd::dispatch;

/// The numbers in a vector. It is the size of a batch of constraints.
pub const LANES: usize = 8;

/// A set of SIMD instructions. As a resource it overrides the choice made at run time, which
/// changes the speed and never the result.
#[derive(Clone, Copy, Debug)]
pub struct SimdLevel(Level);

impl SimdLevel {
    /// The levels that this processor has, the best one last.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        let mut levels = vec![Level::baseline()];
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        levels.extend(best.as_avx2().map(Level::Avx2));
        levels.push(best);
        levels.dedup_by_key(|level| std::mem::discriminant(level));
        levels.into_iter().map(Self).collect()
    }
}

/// The level to run a kernel at.
#[inline]
pub fn level<P: Parts>(bodies: &Bodies<'_, P>) -> Level {
    bodies.resource::<SimdLevel>().map_or_else(Level::new, |chosen| chosen.0)
}

/// The level to run a kernel at, for a system that has the whole world: the best, unless a [`SimdLevel`] says otherwise.
#[inline]
pub fn level_of(world: &World) -> Level {
    world.resource::<SimdLevel>().map_or_else(Level::new, |chosen| chosen.0)
}

/// Makes the kernel that calls it align its stack frame. Otherwise a vector that it spills may straddle
/// two pages, which at some depths of the stack slows it by a third.
#[inline(always)]
pub fn align_stack() {
    #[repr(align(64))]
    struct Aligned {
        _byte: u8,
    }
    std::hint::black_box(&mut Aligned { _byte: 0 });
}

/// Points as vectors of two points each, and the odd one out if there is one.
#[inline(always)]
pub fn in_pairs(points: &mut [DVec2]) -> (&mut [[f64; 4]], Option<&mut DVec2>) {
    let (pairs, odd) = points.split_at_mut(points.len() & !1);
    (bytemuck::cast_slice_mut(pairs), odd.first_mut())
}

/// A number for each constraint of a batch.
pub type Lanes<S> = f64x8<S>;

/// A plane vector in each lane.
#[derive(Clone, Copy)]
pub struct Vectors<S: Simd> {
    pub x: Lanes<S>,
    pub y: Lanes<S>,
}

// These are spelled out lane by lane: `array::map` would not be inlined into the SIMD function.
impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub fn splat(simd: S, vector: DVec2) -> Self {
        Self { x: Lanes::splat(simd, vector.x), y: Lanes::splat(simd, vector.y) }
    }

    #[inline(always)]
    pub fn from_lanes(simd: S, [a, b, c, d, e, f, g, h]: [DVec2; LANES]) -> Self {
        let ((low_x, low_y), (high_x, high_y)) =
            (zip_four(simd, [a, b, c, d]), zip_four(simd, [e, f, g, h]));
        Self { x: low_x.combine(high_x), y: low_y.combine(high_y) }
    }

    #[inline(always)]
    pub fn to_lanes(self) -> [DVec2; LANES] {
        let mut lanes = [DVec2::ZERO; LANES];
        self.scatter(&mut lanes, &[0, 1, 2, 3, 4, 5, 6, 7]);
        lanes
    }

    #[inline(always)]
    pub fn gather(simd: S, points: &[DVec2], [a, b, c, d, e, f, g, h]: &[u32; LANES]) -> Self {
        let at = |point: &u32| points[*point as usize];
        Self::from_lanes(simd, [at(a), at(b), at(c), at(d), at(e), at(f), at(g), at(h)])
    }

    #[inline(always)]
    pub fn scatter(self, points: &mut [DVec2], [a, b, c, d, e, f, g, h]: &[u32; LANES]) {
        let ((low_x, high_x), (low_y, high_y)) = (self.x.split(), self.y.split());
        scatter_four(low_x, low_y, points, [*a, *b, *c, *d]);
        scatter_four(high_x, high_y, points, [*e, *f, *g, *h]);
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Lanes<S> {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Lanes<S> {
        self.x * other.y - self.y * other.x
    }

    /// The product as complex numbers.
    #[inline(always)]
    pub fn rotate(self, other: Self) -> Self {
        Self { x: self.x * other.x - self.y * other.y, y: self.x * other.y + self.y * other.x }
    }

    /// Turned a quarter counter-clockwise.
    #[inline(always)]
    pub fn perp(self) -> Self {
        Self { x: -self.y, y: self.x }
    }
}

#[inline(always)]
fn zip_four<S: Simd>(simd: S, [a, b, c, d]: [DVec2; 4]) -> (f64x4<S>, f64x4<S>) {
    let (a, b, c, d) = (load(simd, a), load(simd, b), load(simd, c), load(simd, d));
    (a.zip_low(b).combine(c.zip_low(d)), a.zip_high(b).combine(c.zip_high(d)))
}

#[inline(always)]
fn load<S: Simd>(simd: S, point: DVec2) -> f64x2<S> {
    f64x2::load_array(simd, point.to_array())
}

#[inline(always)]
fn scatter_four<S: Simd>(x: f64x4<S>, y: f64x4<S>, points: &mut [DVec2], [a, b, c, d]: [u32; 4]) {
    let ((low_x, high_x), (low_y, high_y)) = (x.split(), y.split());
    low_x.zip_low(low_y).store_array(points[a as usize].as_mut());
    low_x.zip_high(low_y).store_array(points[b as usize].as_mut());
    high_x.zip_low(high_y).store_array(points[c as usize].as_mut());
    high_x.zip_high(high_y).store_array(points[d as usize].as_mut());
}

#[inline(always)]
pub fn gather_numbers<S: Simd>(simd: S, numbers: &[f64], indices: &[u32; LANES]) -> Lanes<S> {
    let mut lanes = [0.0; LANES];
    for lane in 0..LANES {
        lanes[lane] = numbers[indices[lane] as usize];
    }
    Lanes::load_array(simd, lanes)
}

impl<S: Simd> Add for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl<S: Simd> Sub for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl<S: Simd> Mul<Lanes<S>> for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: Lanes<S>) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}

impl<S: Simd> Mul<f64> for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}
