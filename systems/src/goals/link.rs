//! A term that is one [`Row`], between proxies: XPBD on its coordinate c, with the inverse mass k and a total impulse λ.

use glam::{DVec2, DVec3};
use pbd2d_components::geometry::Pose;
use pbd2d_components::goals::Term;
use pbd2d_components::joints::{Gradient, Law, Row};

use super::proxy::Proxies;

pub struct Link {
    row: Row,
    /// The subject and the parent: the index of each proxy, and the site's pose on it.
    sites: [(usize, Pose); 2],
    starts: [Pose; 2],
    /// c as the substep began. For a drive, how far it had got ahead.
    start: f64,
    softness: f64,
    /// Like all impulses here, it is multiplied by the substep.
    impulse: f64,
    h: f64,
}

impl Link {
    /// The link that removes the share `s` of the term's error in a substep of `h` seconds.
    pub fn new(term: &Term, row: Row, proxies: &Proxies, s: f64, h: f64) -> Self {
        let sites =
            [term.subject, term.parent].map(|site| (proxies.index(site.carrier), site.local()));
        let starts = sites.map(|(index, local)| proxies.0[index].start.nest(local));
        let start = if matches!(row.law, Law::Drive { .. }) {
            term.slip.z
        } else {
            row.coordinate.value(starts, 0.0)
        };
        Self { row, sites, starts, start, softness: 1.0 / s - 1.0, impulse: 0.0, h }
    }

    /// How much c has grown in the substep, its gradient, and where the sites are.
    fn measure(&self, proxies: &Proxies) -> (f64, Gradient, [Pose; 2]) {
        let now = self.sites.map(|(index, local)| proxies.0[index].pose.nest(local));
        let turns = self.sites.map(|(index, _)| proxies.0[index].turned());
        (
            self.row.coordinate.change(self.starts, now, turns),
            self.row.coordinate.gradient(now),
            now,
        )
    }

    /// Visits it once. Returns the square of how far that moved c, as metres or else as radians.
    pub fn solve(&mut self, proxies: &mut Proxies) -> DVec2 {
        let ((grown, Gradient { shift, turns }, now), h) = (self.measure(proxies), self.h);
        let ends = [(0, shift), (1, -shift)].map(|(end, shift)| {
            let proxy = &proxies.0[self.sites[end].0];
            let turn = turns[end] + (now[end].at - proxy.pivot).perp_dot(shift);
            (
                shift,
                turn,
                proxy.inverse_mass * shift.length_squared() + proxy.inverse_inertia * turn * turn,
            )
        });
        let k = ends[0].2 + ends[1].2;
        if k == 0.0 {
            return DVec2::ZERO;
        }
        let unaided = grown - k * self.impulse;
        let total = match self.row.law {
            Law::Within { min, max } => {
                ((self.start + unaided).max(min).min(max) - self.start - unaided) / k
            }
            Law::Drive { speed, most } => {
                ((speed * h - self.start - unaided) / k).min(most * h * h).max(-most * h * h)
            }
            Law::Spring { rest, compliance, damping } => {
                let lag = Law::foresight(compliance, k, h) + damping * compliance / h;
                -(self.start - rest + lag * unaided) / (lag * k + compliance / (h * h))
            }
            _ => 0.0,
        } / (1.0 + self.softness);
        let change = total - std::mem::replace(&mut self.impulse, total);
        for ((index, _), (shift, turn, _)) in self.sites.into_iter().zip(ends) {
            proxies.push(index, shift * change, turn * change);
        }
        let moved = (change * k).powi(2);
        if self.row.coordinate.is_angular() {
            DVec2::new(0.0, moved)
        } else {
            DVec2::new(moved, 0.0)
        }
    }

    /// How far it is from its law, in metres or radians. For a drive, that is how far it has got ahead.
    pub fn error(&self, proxies: &Proxies) -> f64 {
        let value = self.start + self.measure(proxies).0;
        match self.row.law {
            Law::Within { min, max } => value - value.max(min).min(max),
            Law::Drive { speed, .. } => value - speed * self.h,
            _ => 0.0,
        }
    }

    pub fn is_angular(&self) -> bool {
        self.row.coordinate.is_angular()
    }

    /// The impulse on the subject, with the angular one.
    pub fn outcome(&self, proxies: &Proxies) -> DVec3 {
        let Gradient { shift, turns } = self.measure(proxies).1;
        shift.extend(turns[0]) * self.impulse
    }
}
