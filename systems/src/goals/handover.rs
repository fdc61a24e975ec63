//! Which terms are left to the solver of rigid bodies, and as which rows.
//!
//! That takes the joints and the motors between rigid bodies and frames. Where other goals steer a machine, its joints are
//! solved with those goals too, so that each feels the whole machine.

use pbd2d_components::goals::{Aim, Carrier, GoalState, Interval, Nature, Rate, Site, Term};
use pbd2d_components::joints::{Coordinate, Law, Mount, Row};

use super::proxy::Proxies;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Solver {
    Goals,
    Rigid,
    Both,
}

/// Who solves each term, in the order in which they are listed.
#[derive(Default)]
pub struct Handover {
    pub solvers: Vec<Solver>,
    /// The joints that have been handed over: the place of each among the terms, and its proxies.
    joints: Vec<(usize, [usize; 2])>,
    /// For each proxy, whether goals steer it or its machine.
    is_steered: Vec<bool>,
}

/// The mounts and the rows of a term that the solver of rigid bodies can take.
pub fn rows_of(
    goal: &GoalState,
    term: &Term,
    proxies: &Proxies,
) -> Option<([Mount; 2], [Option<Row>; 3])> {
    let mount = |site: Site| match site.carrier {
        Carrier::Body(id) if proxies.get(site.carrier).is_rigid => {
            Some(Mount::Body(id, site.local()))
        }
        Carrier::Frame(id) => Some(Mount::Frame(id, site.local())),
        _ => None,
    };
    let within = |coordinate, Interval { min, max }| {
        (min.is_finite() || max.is_finite())
            .then_some(Row { coordinate, law: Law::Within { min, max } })
    };
    let drive = |coordinate, speed, most| Row { coordinate, law: Law::Drive { speed, most } };
    let is_unlimited = term.force.is_infinite() && term.torque.is_infinite();
    let rows = match &term.aim {
        _ if goal.nature == Nature::Fused => [None; 3],
        _ if goal.weight * term.weight < 1.0 => return None,
        Aim::Region(zone) if goal.is_binding() && is_unlimited => {
            let angles = Interval::new(zone.angle.min.to_radians(), zone.angle.max.to_radians());
            [
                within(Coordinate::X, zone.x),
                within(Coordinate::Y, zone.y),
                within(Coordinate::Angle, angles).filter(|_| zone.limits_angle()),
            ]
        }
        &Aim::Velocity(Rate { linear, angular, only_x, .. }) if only_x || linear.is_none() => [
            linear.map(|linear| drive(Coordinate::X, linear.x, term.force)),
            None,
            angular.map(|angular| drive(Coordinate::Angle, angular.to_radians(), term.torque)),
        ],
        Aim::Row(row) => [Some(*row), None, None],
        _ => return None,
    };
    Some(([mount(term.subject)?, mount(term.parent)?], rows))
}

impl Handover {
    pub fn clear(&mut self, proxies: &Proxies) {
        self.solvers.clear();
        self.joints.clear();
        self.is_steered.clear();
        self.is_steered.resize(proxies.0.len(), false);
    }

    /// Takes note of the next term.
    pub fn add(&mut self, goal: &GoalState, term: &Term, is_taken: bool, proxies: &Proxies) {
        let bodies = || {
            term.carriers()
                .filter(|on| on.body().is_some())
                .map(|on| proxies.leader(proxies.index(on)))
        };
        if !is_taken && goal.weight * term.weight > 0.0 {
            bodies().for_each(|proxy| self.is_steered[proxy] = true);
        } else if is_taken
            && matches!(term.aim, Aim::Region(_))
            && goal.nature != Nature::Fused
            && let Some(first) = bodies().next()
        {
            self.joints.push((self.solvers.len(), [first, bodies().last().unwrap_or(first)]));
        }
        self.solvers.push(if is_taken { Solver::Rigid } else { Solver::Goals });
    }

    /// Gives the joints of the machines that goals steer to both solvers.
    pub fn share(&mut self) {
        loop {
            let count = self.joints.len();
            self.joints.retain(|&(term, ends)| {
                let is_steered = ends.iter().any(|end| self.is_steered[*end]);
                if is_steered {
                    (self.solvers[term], self.is_steered[ends[0]], self.is_steered[ends[1]]) =
                        (Solver::Both, true, true);
                }
                !is_steered
            });
            if self.joints.len() == count {
                return;
            }
            self.joints.reverse();
        }
    }
}
