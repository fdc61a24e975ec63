//! How stiff particles must be, and so how many passes they take.
//!
//! Sound may cross little more than a spacing in a pass. Its speed c is chosen so that the present load compresses them by
//! about 1.5%: c² = p/(ρ·0.015). A puddle then takes one pass a substep, and a deep tank several.

use pbd2d_components::particles::Pace;

use super::order::LANES;
use super::pool::{Cloud, Pool};

/// The spacings that sound crosses in a pass.
const COURANT: f64 = 1.2;
/// The compression that a lasting load may give, and a passing one.
const LASTING: f64 = 0.015;
const PASSING: f64 = 0.05;
/// The seconds over which a load counts as lasting.
const MEMORY: f64 = 0.4;
/// The least speed of sound and the most, in spacings a second.
const SOUND: [f64; 2] = [250.0, 40_000.0];
/// The most passes in a substep, however long that is.
const MOST_PASSES: f64 = 500.0;
/// The rates at which it may rise and fall, in 1/s. It falls only once it is so many times what is needed.
const RISE: f64 = 50.0;
const FALL: f64 = 1.5;
const SPARE: f64 = 1.08;
/// The viscosity that every fluid has, to calm it, over the speed of sound times the spacing.
const CALM: f64 = 0.0025;
/// The most viscosity that a pass can bear, in the same measure.
const THICKEST: f64 = 0.11;
/// The speed of sound that a tension σ needs, in √(σ/(ρ·spacing)).
const TAUT: f64 = 10.0;
/// The load that grains count as for each unit of depth and gravity. They give far more than a fluid does.
const GRAINS_YIELD: f64 = 6.0;
/// The share of a lasting compression that is eased, the passes which that takes, and its greatest rate in 1/s.
pub const EASED: f32 = 0.2;
const EASING_PASSES: f64 = 25.0;
const EASING_RATE: f64 = 1.5;
/// The passes from one sort to the next, at most.
const ROUND: u32 = 6;

/// What one substep is stepped with.
#[derive(Clone, Copy, Default)]
pub struct Stiffness {
    /// In m/s.
    pub sound: f64,
    /// The longest pass that this allows, in seconds.
    pub tick: f64,
    /// That of every fluid, in m²/s.
    pub viscosity: f64,
    most_viscosity: f64,
    /// The share of their compression that particles are excused as it begins, so that more stiffness adds no energy.
    pub relief: f32,
    pub rounds: u32,
    /// In each round.
    pub passes: u32,
    /// The length of a pass, in seconds.
    pub dt: f64,
}

impl Stiffness {
    /// Sets the speed of sound for a substep of `h` seconds. When it rises, the particles keep their pressure.
    pub fn choose(pace: &mut Pace, pool: &Pool, h: f64) -> Self {
        let asked = |cloud: &Cloud| {
            let taut = TAUT * (cloud.tension / (pool.lightest * cloud.spacing)).sqrt();
            taut.max(cloud.viscosity / (THICKEST * pool.finest))
        };
        let [least, most] = SOUND.map(|own| own.min(MOST_PASSES * COURANT / h) * pool.finest);
        let least = pool.clouds.iter().map(asked).fold(least, f64::max).min(most);
        if pace.sound == 0.0 {
            pace.load = pool.clouds.iter().map(|cloud| weight(pool, cloud)).fold(0.0, f64::max);
        }
        let (old, needed) = (pace.sound, (pace.load / LASTING).sqrt().clamp(least, most));
        if needed > old {
            let reachable = if old == 0.0 { f64::MAX } else { old * (1.0 + RISE * h) };
            pace.sound = (1.03 * needed).min(reachable).max(least);
        } else if old > SPARE * needed {
            pace.sound = (old / (1.0 + FALL * h)).min(SPARE * most);
        }

        let (sound, tick) = (pace.sound, COURANT * pool.finest / pace.sound);
        let passes = (h / tick).ceil().max(1.0) as u32;
        let rounds = passes.div_ceil(ROUND);
        let passes = passes.div_ceil(rounds);
        let [viscosity, most_viscosity] = [CALM, THICKEST].map(|share| share * sound * pool.finest);
        let dt = h / (f64::from(rounds) * f64::from(passes));
        let relief = if old > 0.0 { (1.0 - (old / sound).powi(2)).max(0.0) as f32 } else { 0.0 };
        Self { sound, tick, viscosity, most_viscosity, relief, rounds, passes, dt }
    }

    /// The viscosity that a fluid is stepped with, in m²/s.
    pub fn viscosity_of(&self, cloud: &Cloud) -> f64 {
        cloud.viscosity.clamp(self.viscosity, self.most_viscosity)
    }

    /// The share of the way that an eased compression creeps in `dt` seconds, and the most that it may.
    pub fn creep(&self, dt: f64) -> [f32; 2] {
        [(dt / (EASING_PASSES * self.tick)) as f32, (EASING_RATE * dt) as f32]
    }

    /// Takes note of the compression that a substep of `h` seconds has ended with.
    pub fn observe(&self, pace: &mut Pace, compression: f64, h: f64) {
        let load = compression * self.sound * self.sound;
        if load.is_finite() {
            pace.load += (load - pace.load) * (h / MEMORY).min(1.0);
            pace.load = pace.load.max(load * LASTING / PASSING);
        }
    }
}

/// The load of a body that stands on its lowest particle.
fn weight(pool: &Pool, cloud: &Cloud) -> f64 {
    let depths = pool.particles[cloud.range.clone()].iter().map(|own| own.place.dot(cloud.gravity));
    let (top, bottom) =
        depths.fold((f64::MAX, f64::MIN), |(top, bottom), own| (top.min(own), bottom.max(own)));
    (bottom - top) * cloud.density / pool.lightest
        * if cloud.is_fluid { 2.0 / 3.0 } else { GRAINS_YIELD }
}

/// The mean of some compressions, each weighted by itself. A few alone count for little.
#[derive(Default)]
pub struct Compression {
    sums: [f32; 3],
}

impl Compression {
    #[inline]
    pub fn add(&mut self, own: f32) {
        self.sums = [self.sums[0] + 1.0, self.sums[1] + own, self.sums[2] + own * own];
    }

    /// That of a list whose length is a multiple of eight.
    pub fn of(values: &[f32]) -> Self {
        let (mut sums, mut squares) = ([0.0; LANES], [0.0; LANES]);
        for group in values.as_chunks::<LANES>().0 {
            for lane in 0..LANES {
                let own = group[lane].max(0.0);
                (sums[lane], squares[lane]) = (sums[lane] + own, squares[lane] + own * own);
            }
        }
        Self { sums: [values.len() as f32, sums.iter().sum(), squares.iter().sum()] }
    }

    pub fn typical(&self) -> f64 {
        f64::from(self.sums[2] / (self.sums[1] + 5e-4 * (self.sums[0] + 100.0)))
    }
}
