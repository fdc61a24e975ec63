//! One term as a constraint between rigid proxies, after Müller et al. 2020.
//!
//! For a coordinate c with the inverse mass k, a total impulse λ and an interval I:
//!
//! ```text
//! y = c − k·λ        λ ← (nearest in I to y − y)/(k·(1 + σ))
//! ```
//!
//! To remove the share s of an error in a substep, a motor has σ = 1/s − 1. A region would then be
//! a spring that rings. It is damped critically instead, by moving I towards where the subject began:
//!
//! ```text
//! r = 1/√s − 1        I += e₀·2r/(1 + 2r)        σ = r²/(1 + 2r)
//! ```
//!
//! e₀ is the error at the start of the substep. From rest, this too removes exactly the share s.

use glam::{DMat2, DVec2, DVec3};
use pbd2d_components::geometry::{Pose, angle_between};
use pbd2d_components::goals::{Aim, Interval, Term};

use super::proxy::{Proxies, Proxy};
use super::target::Target;

/// The most that one visit turns a body by a force, in radians. Its lever is taken as straight.
const LARGEST_TURN: f64 = 0.5;
/// An inverse mass that is below this share of the one across it counts as none.
const SINGULAR: f64 = 1e-9;

/// A subject that is kept in a box of x, y and angle.
pub struct Row {
    /// The subject and the two ends of the frame: the index of each proxy, and the place on it.
    sites: [(usize, DVec2); 3],
    /// How much of the reaction goes to the second end.
    share: f64,
    /// The box's frame: its origin from the ends' blend, and its axes, in the first end's coordinates.
    frame: Pose,
    /// The box's x axis in the goal's frame.
    axis: DVec2,
    bounds: [Interval; 3],
    /// The subject's angle in the frame, less how far the proxies have turned in this substep.
    angle: f64,
    /// How far the angles turn for each metre along the box's x axis, in radians.
    bend: f64,
    softness: f64,
    /// The longest impulse, and the largest angular one.
    limits: [f64; 2],
    /// See [`Term::credit`].
    credit: DVec3,
    /// From the box to where the subject began.
    gap: DVec3,
    /// The impulses that would remove the errors that the substep began with.
    debt: DVec3,
    /// Along the box's axes. Like all impulses here, it is multiplied by the substep.
    impulse: DVec3,
    pub is_binding: bool,
}

/// A row's geometry at one moment.
struct Levers {
    heading: DVec2,
    /// The subject in the box's frame.
    place: DVec2,
    /// For each proxy its share of the impulse, and the lever along the box's axes.
    arms: [(usize, f64, DVec2); 3],
    /// The inverse mass.
    response: DMat2,
}

impl Row {
    /// The row that removes the share `s` of the term's error in a substep of `h` seconds.
    pub fn new(term: &Term, target: &Target, proxies: &Proxies, s: f64, h: f64) -> Self {
        let (axis, [x, y]) = target.as_box(term.credit.truncate() != DVec2::ZERO);
        let along_axes =
            |v: DVec3| DVec2::new(axis.dot(v.truncate()), axis.perp_dot(v.truncate())).extend(v.z);
        let [first, second] = target.ends.map(|(on, at)| (proxies.index(on), at));
        let share = if first.0 == second.0 { 0.0 } else { target.share };
        let on_proxy = |(index, at): (usize, DVec2)| (index, proxies.0[index].pose.undo(at));
        let base = Pose { at: first.1.lerp(second.1, share), ..proxies.0[first.0].pose };
        let heading = Pose { at: DVec2::ZERO, ..base }.undo(target.frame.turn(axis));
        let subject = (proxies.index(term.subject.carrier), term.subject.place);
        let mut row = Self {
            sites: [subject, on_proxy(first), on_proxy(second)],
            share,
            frame: Pose { at: base.undo(target.frame.at), heading },
            bounds: [
                x.shifted(-term.slip.x),
                y.shifted(-term.slip.y),
                target.angles.shifted(-term.slip.z),
            ],
            angle: target.now.z,
            bend: target.sweep.map_or(0.0, |sweep| sweep.bend),
            softness: 1.0 / s - 1.0,
            limits: [term.force * h * h, term.torque * h * h],
            axis,
            credit: along_axes(term.credit),
            gap: DVec3::ZERO,
            debt: DVec3::ZERO,
            impulse: DVec3::ZERO,
            is_binding: false,
        };
        row.angle -= row.turning(proxies).0;
        if matches!(term.aim, Aim::Region(_) | Aim::Path(_)) {
            row.ease(along_axes(target.start), s, proxies);
        }
        row
    }

    /// Gives up on this much of the error that the substep began with, in metres.
    pub fn concede(&mut self, distance: f64) {
        let conceded = self.gap.truncate().clamp_length_max(distance);
        for axis in 0..2 {
            self.bounds[axis] = self.bounds[axis].shifted(conceded[axis]);
        }
    }

    /// Gives up on all of that error but so many metres and radians.
    pub fn close_by(&mut self, distance: f64, angle: f64) {
        self.concede((self.gap.truncate().length() - distance).max(0.0));
        self.bounds[2] = self.bounds[2].shifted(self.gap.z - self.gap.z.clamp(-angle, angle));
    }

    /// Keeps a subject that begins outside from overshooting.
    fn ease(&mut self, start: DVec3, s: f64, proxies: &Proxies) {
        let r = 1.0 / s.sqrt() - 1.0;
        self.softness = r * r / (1.0 + 2.0 * r);
        let error = DVec3::from_array([0, 1, 2].map(|axis| self.bounds[axis].excess(start[axis])));
        let gap = error.truncate();
        self.gap = error;
        let along = gap.normalize_or_zero();
        let linear =
            if gap == DVec2::ZERO { 0.0 } else { along.dot(self.levers(proxies).response * along) };
        let parts = [(0..2, gap.length(), linear), (2..3, error.z.abs(), self.turning(proxies).1)];
        for ((axes, size, k), limit) in parts.into_iter().zip(self.limits) {
            if size > 0.0 && k > 0.0 {
                // With a limited force, it must not close in faster than it can brake.
                let kept = (2.0 * r / (1.0 + 2.0 * r)).max(1.0 - (limit * k / size).sqrt());
                for axis in axes {
                    self.bounds[axis] = self.bounds[axis].shifted(error[axis] * kept);
                    self.debt[axis] = -error[axis] / k;
                }
            }
        }
    }

    fn shares(&self) -> [f64; 3] {
        [1.0, self.share - 1.0, -self.share]
    }

    /// The sites that take part.
    fn count(&self) -> usize {
        2 + usize::from(self.share > 0.0)
    }

    /// How far the subject has turned in the frame in this substep, and the inverse inertia of that.
    fn turning(&self, proxies: &Proxies) -> (f64, f64) {
        self.sites.iter().zip(self.shares()).fold((0.0, 0.0), |(angle, k), (site, share)| {
            let proxy = &proxies.0[site.0];
            (angle + share * proxy.turned(), k + share * share * proxy.inverse_inertia)
        })
    }

    #[inline]
    fn levers(&self, proxies: &Proxies) -> Levers {
        let places = self.sites.map(|(index, place)| proxies.0[index].pose.apply(place));
        let base =
            Pose { at: places[1].lerp(places[2], self.share), ..proxies.0[self.sites[1].0].pose };
        let frame = base.nest(self.frame);
        let (shares, mut response) = (self.shares(), DMat2::ZERO);
        let mut arms = [(0, 0.0, DVec2::ZERO); 3];
        for site in 0..self.count() {
            let (index, share) = (self.sites[site].0, shares[site]);
            let proxy = &proxies.0[index];
            // The ends are pushed as if they reached to the subject, which keeps angular momentum.
            let reach = if site == 0 { DVec2::ZERO } else { places[0] - base.at };
            let lever = Pose { at: proxy.pivot, ..frame }.undo(places[site] + reach);
            let swing = lever.perp();
            let turning =
                DMat2::from_cols(swing * swing.x, swing * swing.y) * proxy.inverse_inertia;
            response += (DMat2::IDENTITY * proxy.inverse_mass + turning) * (share * share);
            arms[site] = (index, share, lever);
        }
        Levers { heading: frame.heading, place: frame.undo(places[0]), arms, response }
    }

    /// The total impulse that one axis wants, where the coordinate is `c` and the inverse mass `k`.
    #[inline]
    fn wanted(&self, axis: usize, c: f64, k: f64) -> f64 {
        let (bounds, credit) = (self.bounds[axis], self.credit[axis]);
        let (unaided, k) = (c - k * self.impulse[axis], k * (1.0 + self.softness));
        let needed = -bounds.excess(unaided) / k;
        if credit < 0.0 && unaided < bounds.max {
            needed.max(((bounds.max - unaided) / k).min(-credit))
        } else if credit > 0.0 && unaided > bounds.min {
            needed.min(((bounds.min - unaided) / k).max(-credit))
        } else {
            needed
        }
    }

    /// Visits the row once. Returns the square of how far that moved the subject, in metres and in
    /// radians.
    pub fn solve(&mut self, proxies: &mut Proxies) -> DVec2 {
        let is_free = self.bounds.map(|bounds| bounds == Interval::FREE);
        let turned = if is_free[2] { 0.0 } else { self.solve_angle(proxies) };
        let moved = if is_free[0] && is_free[1] { 0.0 } else { self.solve_place(proxies) };
        DVec2::new(moved, turned * turned)
    }

    fn solve_angle(&mut self, proxies: &mut Proxies) -> f64 {
        let (mut turned, mut k) = self.turning(proxies);
        // The force and the torque that each site gets for a unit of impulse.
        let (mut force, mut torques) = (DVec2::ZERO, [1.0; 3]);
        if self.bend != 0.0 {
            // On a bend the angle may be mended by sliding too, which trades speed for spin.
            let Levers { heading, place, arms, .. } = self.levers(proxies);
            (turned, k, force) = (turned - self.bend * place.x, 0.0, heading * -self.bend);
            for ((index, share, lever), torque) in arms.into_iter().zip(&mut torques) {
                let (w, i) = (proxies.0[index].inverse_mass, proxies.0[index].inverse_inertia);
                *torque += self.bend * lever.y;
                k += share * share * (w * self.bend * self.bend + i * *torque * *torque);
            }
        }
        if k == 0.0 {
            return 0.0;
        }
        let total = self.wanted(2, self.angle + turned, k).min(self.limits[1]).max(-self.limits[1]);
        let change = total - std::mem::replace(&mut self.impulse.z, total);
        for (site, torque) in torques.into_iter().enumerate().take(self.count()) {
            let impulse = change * self.shares()[site];
            proxies.push(self.sites[site].0, force * impulse, torque * impulse);
        }
        change * k
    }

    /// Turns each crumpled body until its lever points at the goal. Its frame may have jumped too far for a straight
    /// lever, and the body would be flung there instead.
    fn aim_crumpled(&self, proxies: &mut Proxies) {
        for site in 0..self.count() {
            let Proxy { inverse_mass: w, inverse_inertia: i, .. } = proxies.0[self.sites[site].0];
            if proxies.0[self.sites[site].0].is_crumpled() && i > 0.0 {
                let Levers { place, arms, .. } = self.levers(proxies);
                let (index, share, lever) = arms[site];
                let error =
                    DVec2::new(self.bounds[0].excess(place.x), self.bounds[1].excess(place.y));
                let (turn, reach) =
                    (angle_between(lever, lever - error * share), lever.length_squared());
                proxies.push(index, DVec2::ZERO, turn * reach / (w + i * reach));
            }
        }
    }

    fn solve_place(&mut self, proxies: &mut Proxies) -> f64 {
        if self.softness == 0.0
            && self.limits[0].is_infinite()
            && self.bounds[2].min < self.bounds[2].max
        {
            self.aim_crumpled(proxies);
        }
        let Levers { heading, place, arms, response } = self.levers(proxies);
        let mut change = self.wanted_force(place, response) - self.impulse.truncate();
        let arms = &arms[..self.count()];

        // A pull that is long for its lever would swing the body past the line of the pull.
        let mut excess: f64 = 1.0;
        for &(index, share, lever) in arms {
            let (w, i) = (proxies.0[index].inverse_mass, proxies.0[index].inverse_inertia);
            if i > 0.0 && w + lever.length_squared() > 0.0 {
                let pull = (change.length_squared() * lever.length_squared()).sqrt() * w * i;
                let turn = lever.perp_dot(change).abs() * i / LARGEST_TURN;
                excess =
                    excess.max(share.abs() * turn.max(pull / (w + i * lever.length_squared())));
            }
        }
        change /= excess;

        self.impulse += change.extend(0.0);
        for &(index, share, lever) in arms {
            proxies.push(index, heading.rotate(change) * share, lever.perp_dot(change) * share);
        }
        (response * change).length_squared()
    }

    /// The total impulse along x and y.
    fn wanted_force(&self, place: DVec2, response: DMat2) -> DVec2 {
        let (k, coupling) = (DVec2::new(response.x_axis.x, response.y_axis.y), response.x_axis.y);
        let (trace, held) = (k.element_sum(), self.impulse.truncate());
        if trace == 0.0 {
            return held;
        }
        // Steps with one inverse mass for both axes are slower, but end with the force along the error.
        let cautious = || {
            let largest = trace / 2.0 + DVec2::new((k.x - k.y) / 2.0, coupling).length();
            DVec2::new(self.wanted(0, place.x, largest), self.wanted(1, place.y, largest))
        };
        let [x, y, _] = self.bounds;
        let total = if x.min == x.max && y.min == y.max {
            let inverse = match response.determinant() > SINGULAR * trace * trace {
                true => response.inverse(),
                false => response * (1.0 / (trace * trace)),
            };
            (held + inverse * (DVec2::new(x.min, y.min) - place)) / (1.0 + self.softness)
        } else if k.min_element() > SINGULAR * trace {
            let first = self.wanted(0, place.x, k.x);
            DVec2::new(first, self.wanted(1, place.y + coupling * (first - held.x), k.y))
        } else {
            cautious()
        };
        let limit = self.limits[0];
        if total.length_squared() <= limit * limit {
            return total;
        }
        let total = cautious();
        total * (limit / total.length()).min(1.0)
    }

    /// Whether it has met no limit and has no softness, so that only the sweeps kept it from its aim.
    pub fn is_firm(&self) -> bool {
        const NEARLY: f64 = 1.0 - 1e-9;
        let used = [self.impulse.truncate().length(), self.impulse.z.abs()];
        self.softness == 0.0 && (0..2).all(|part| used[part] < self.limits[part] * NEARLY)
    }

    /// The impulse in the world, with the angular one, and the credit for the next substep.
    pub fn outcome(&self, proxies: &Proxies) -> (DVec3, DVec3) {
        let heading = proxies.0[self.sites[1].0].pose.turn(self.frame.heading);
        let linear = self.impulse.truncate() - DVec2::X * (self.bend * self.impulse.z);
        let impulse = heading.rotate(linear).extend(self.impulse.z);
        let given = self.credit + self.impulse;
        let credit = given.max(self.debt.min(DVec3::ZERO)).min(self.debt.max(DVec3::ZERO));
        (impulse, self.axis.rotate(credit.truncate()).extend(credit.z))
    }
}
