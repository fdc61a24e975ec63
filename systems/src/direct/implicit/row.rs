//! A demand on a weighted sum of up to four points, u = Σ cᵢpᵢ − aim. The weights are complex numbers.
//!
//! Each is a stiff spring on u. A contact's acts along its normal only while it pushes, and along its
//! tangent only until friction gives way, after which a constant force takes its place. Which of these
//! holds is guessed, and corrected after each iteration.

use glam::DVec2;
use pbd2d_components::direct::ContactLoad;

use super::MOST_RELEASES;
use super::bar::Verdict;
use super::complex::{conjugate, turning};
use crate::maths::sparse::{Block, Equations};

/// How far a rigid tie and a contact yield, as shares of how far their force alone would move their
/// points. Both are far softer than a rigid bar, so where they disagree with it the bar wins.
const TIE_GIVE: f64 = 1e-7;
const CONTACT_GIVE: f64 = 1e-5;
/// Under a far heavier load they are firmer, to yield by this share of how far that would move, but never by less than this.
const LOAD_GIVE: f64 = 1e-2;
const LEAST_GIVE: f64 = 1e-9;
/// By what share a sliding contact's friction, or a pull, may be off its limit.
const FORCE_TOLERANCE: f64 = 0.01;
/// How often friction or a pull may be corrected within a solve.
const MOST_CORRECTIONS: u8 = 8;

/// What a row asks of u.
#[derive(Clone, Copy)]
pub enum Law {
    /// To be zero, with this compliance in m/N.
    Spring { compliance: f64 },
    /// To be zero, with no more than this force.
    Pull { most: f64 },
    /// To have an x of zero, with this compliance and with a force from the first of these to the second.
    Line { compliance: f64, forces: [f64; 2] },
    /// Not to be negative along `normal`, and as far as friction allows to be zero across it.
    Contact {
        normal: DVec2,
        friction: f64,
        /// How much of the overlap that the substep began with is to be pushed out, as a motion.
        relief: f64,
        /// How much of it is to be taken out beforehand, with no velocity to show for it.
        recovery: f64,
        /// How far it is to open in the substep, if it bounces.
        rebound: Option<f64>,
    },
}

/// A row, and where its solve stands.
#[derive(Clone, Copy)]
pub struct Row {
    terms: [(u32, DVec2); 4],
    count: usize,
    /// The aim when the substep begins, and when it ends.
    pub aims: [DVec2; 2],
    pub law: Law,
    /// Its mean load over the substep: the last one before a solve, and this one after it. Unless it is a contact, the push
    /// and the drag are along x and y.
    pub load: ContactLoad,
    /// Its load after the last step that converged.
    pub(super) settled: ContactLoad,
    /// The aim of this step.
    pub(super) aim: DVec2,
    pub(super) now: ContactLoad,
    stiffness: f64,
    /// The force that would move its points by the least distance that matters.
    trifle: f64,
    least: f64,
    is_touching: bool,
    releases: u8,
    corrections: u8,
}

impl Row {
    /// A row without points.
    pub fn new(aims: [DVec2; 2], law: Law, load: ContactLoad) -> Self {
        Self {
            terms: [(0, DVec2::ZERO); 4],
            count: 0,
            aims,
            law,
            load,
            settled: load,
            aim: DVec2::ZERO,
            now: load,
            stiffness: 0.0,
            trifle: 0.0,
            least: 0.0,
            is_touching: false,
            releases: 0,
            corrections: 0,
        }
    }

    /// Adds one of at most four points.
    pub fn add(&mut self, node: u32, weight: DVec2) {
        match self.terms[..self.count].iter_mut().find(|term| term.0 == node) {
            Some(term) => term.1 += weight,
            None => {
                self.terms[self.count] = (node, weight);
                self.count += 1;
            }
        }
    }

    /// Its points and their weights.
    pub fn terms(&self) -> &[(u32, DVec2)] {
        &self.terms[..self.count]
    }

    /// The pairs of terms that it couples.
    #[inline]
    pub(super) fn pairs(&self) -> impl ExactSizeIterator<Item = [(u32, DVec2); 2]> {
        const PAIRS: [[usize; 2]; 6] = [[0, 1], [0, 2], [1, 2], [0, 3], [1, 3], [2, 3]];
        PAIRS[..self.count * self.count.saturating_sub(1) / 2]
            .iter()
            .map(|&[first, second]| [self.terms[first], self.terms[second]])
    }

    /// Σ cᵢpᵢ.
    #[inline]
    pub fn sum(&self, place: impl Fn(usize) -> DVec2) -> DVec2 {
        self.terms().iter().map(|&(node, weight)| weight.rotate(place(node as usize))).sum()
    }

    /// Σ cᵢ²wᵢ.
    pub(super) fn mobility(&self, w: impl Fn(usize) -> f64) -> f64 {
        self.terms().iter().map(|&(node, weight)| w(node as usize) * weight.length_squared()).sum()
    }

    fn error(&self, positions: &[DVec2]) -> DVec2 {
        self.sum(|node| positions[node]) - self.aim
    }

    /// Begins a solve from the first guess. A unit force moves its points by `mobility`, the heaviest point
    /// of the island has the inertia `heaviest`, and a distance below `least` does not matter.
    pub(super) fn begin(
        &mut self,
        positions: &[DVec2],
        [mobility, heaviest]: [f64; 2],
        least: f64,
    ) {
        (self.now, self.releases, self.corrections) = (self.settled, 0, 0);
        let yielding =
            |give: f64| (give * mobility).min((LOAD_GIVE / heaviest).max(LEAST_GIVE * mobility));
        (self.stiffness, self.trifle, self.least) =
            (1.0 / yielding(CONTACT_GIVE), least / mobility, least);
        let error = self.error(positions);
        match self.law {
            Law::Spring { compliance } => self.stiffness = 1.0 / compliance.max(yielding(TIE_GIVE)),
            Law::Line { compliance, forces: [least, most] } => {
                self.stiffness = 1.0 / compliance.max(yielding(TIE_GIVE));
                self.now.slide = i8::from(self.now.push >= most) - i8::from(self.now.push <= least);
            }
            Law::Pull { most } => self.stiffness = self.stiffness.min(most / error.length()),
            Law::Contact { normal, .. } => {
                self.is_touching = self.now.push > 0.0;
                if !self.is_touching && error.dot(normal) < -least {
                    self.touch(error.dot(normal.perp()));
                }
            }
        }
    }

    /// From now on it does not let go, and its friction is a damper.
    pub(super) fn settle(&mut self) {
        (self.releases, self.corrections) = (MOST_RELEASES, MOST_CORRECTIONS);
    }

    /// A new contact slides freely at first, as its push is not known.
    fn touch(&mut self, slip: f64) {
        (self.is_touching, self.now) =
            (true, ContactLoad { push: 0.0, drag: 0.0, slide: slip.signum() as i8 });
    }

    /// Its stiffness and its force, unless it is an open contact.
    #[inline(always)]
    fn response(&self, positions: &[DVec2]) -> Option<(Block, DVec2)> {
        let (error, stiffness) = (self.error(positions), self.stiffness);
        Some(match self.law {
            Law::Spring { .. } | Law::Pull { .. } => (Block::even(stiffness), -error * stiffness),
            Law::Line { .. } if self.now.slide == 0 => {
                (Block::aligned(DVec2::X, stiffness, 0.0), DVec2::X * (-error.x * stiffness))
            }
            Law::Line { forces, .. } => {
                (Block::default(), DVec2::X * forces[usize::from(self.now.slide > 0)])
            }
            Law::Contact { .. } if !self.is_touching => return None,
            Law::Contact { normal, friction, .. } => {
                let (slip, limit) = (error.dot(normal.perp()), friction * self.now.push);
                let (across, drag) = if self.corrections >= MOST_CORRECTIONS {
                    // Friction that will not settle becomes a damper, which can only take energy away.
                    let across = if limit > 0.0 { stiffness.min(limit / slip.abs()) } else { 0.0 };
                    (across, across * slip)
                } else if self.now.slide == 0 {
                    (stiffness, stiffness * slip)
                } else {
                    (0.0, limit * f64::from(self.now.slide))
                };
                let force = -normal * (stiffness * error.dot(normal)) - normal.perp() * drag;
                (Block::aligned(normal, stiffness, across), force)
            }
        })
    }

    /// The work that it has done since the points were at `start`, if it is a contact that should do none. What it touches has
    /// covered this `share` of its way.
    pub(super) fn work(
        &self,
        positions: &[DVec2],
        start: impl Fn(usize) -> DVec2,
        share: f64,
    ) -> f64 {
        let Law::Contact { rebound: None, .. } = self.law else { return 0.0 };
        let way =
            self.sum(|node| positions[node] - start(node)) - (self.aims[1] - self.aims[0]) * share;
        self.response(positions).map_or(0.0, |(_, force)| force.dot(way))
    }

    /// `pair` is the place of its first pair in the pattern.
    pub(super) fn assemble(&self, pair: usize, positions: &[DVec2], equations: &mut Equations) {
        let Some((block, force)) = self.response(positions) else { return };
        let between = |first: DVec2, second: DVec2| {
            turning(conjugate(first)) * block.matrix() * turning(second)
        };
        for &(node, weight) in self.terms() {
            equations.add_at(
                node,
                Block::of(between(weight, weight)),
                conjugate(weight).rotate(force),
            );
        }
        for (pair, [first, second]) in (pair..).zip(self.pairs()) {
            equations.add_between(pair, between(first.1, second.1));
        }
    }

    /// Makes a sliding contact stick if its friction would drive it backwards by these `shifts`, and
    /// returns whether it did.
    pub(super) fn catch(&mut self, positions: &[DVec2], shifts: &[DVec2]) -> bool {
        let Law::Contact { normal, friction, .. } = self.law else { return false };
        let slip = (self.error(positions) + self.sum(|node| shifts[node])).dot(normal.perp());
        let is_caught = friction * self.now.push > 0.0
            && slip * f64::from(self.now.slide) < 0.0
            && self.corrections < MOST_CORRECTIONS;
        if is_caught {
            (self.now.slide, self.corrections) = (0, self.corrections + 1);
        }
        is_caught
    }

    /// Follows the points to their new positions.
    pub(super) fn update(&mut self, positions: &[DVec2]) -> Verdict {
        let error = self.error(positions);
        if let Law::Spring { .. } | Law::Pull { .. } = self.law {
            (self.now.push, self.now.drag) = (-error * self.stiffness).into();
        }
        let has_switched = match self.law {
            Law::Spring { .. } => false,
            Law::Line { forces, .. } => self.update_line(error.x, forces),
            Law::Pull { most } => {
                let is_too_strong = self.stiffness * error.length()
                    > most * (1.0 + FORCE_TOLERANCE)
                    && self.corrections < MOST_CORRECTIONS;
                if is_too_strong {
                    (self.stiffness, self.corrections) =
                        (most / error.length(), self.corrections + 1);
                }
                is_too_strong
            }
            Law::Contact { normal, friction, .. } => {
                self.update_contact(error.dot(normal), error.dot(normal.perp()), friction)
            }
        };
        if has_switched { Verdict::Switched } else { Verdict::Converged }
    }

    /// Returns whether its force has come to a limit, or left one.
    fn update_line(&mut self, error: f64, [least, most]: [f64; 2]) -> bool {
        let (wanted, was) = (-error * self.stiffness, self.now.slide);
        let leeway = if was == 0 { self.trifle } else { -self.trifle };
        let side = i8::from(wanted > most + leeway) - i8::from(wanted < least - leeway);
        self.now.push = wanted.max(least).min(most);
        if was == 0 && side != 0 && self.releases < MOST_RELEASES {
            (self.now.slide, self.releases) = (side, self.releases + 1);
        } else if was != 0 && side != was {
            self.now.slide = 0;
        }
        self.now.slide != was
    }

    /// Returns whether the equations have changed.
    fn update_contact(&mut self, gap: f64, slip: f64, friction: f64) -> bool {
        let push = -self.stiffness * gap;
        if !self.is_touching {
            if -gap > self.least {
                self.touch(slip);
            }
            return self.is_touching;
        }
        if push < -self.trifle && self.releases < MOST_RELEASES {
            (self.is_touching, self.now, self.releases) =
                (false, ContactLoad::default(), self.releases + 1);
            return true;
        }
        let used = friction * std::mem::replace(&mut self.now.push, push.max(0.0));
        let (limit, needed) = (friction * self.now.push, self.stiffness * slip);
        self.now.drag = -needed.max(-limit).min(limit);
        if self.corrections >= MOST_CORRECTIONS {
            return false;
        }
        let leeway = limit * FORCE_TOLERANCE + self.trifle;
        let is_wrong = if self.now.slide == 0 {
            let gives_way = needed.abs() > limit + leeway;
            self.now.slide = if gives_way { slip.signum() as i8 } else { 0 };
            gives_way
        } else if friction > 0.0 && needed * f64::from(self.now.slide) < used.min(limit) {
            self.now.slide = 0;
            true
        } else {
            (limit - used).abs() > leeway
        };
        self.corrections += u8::from(is_wrong);
        is_wrong
    }
}
