//! Goals, after the constraint types of MOSIM. A goal of weight w removes this share of its error in
//! a substep:
//!
//! ```text
//! s = 1 − (1 − w)^(60h)
//! ```
//!
//! All goals are swept together until they agree. If they cannot, hinges and sliders get further
//! sweeps of their own, so that a machine stays whole and the other goals are left with the error.
//!
//! Reads `Goals` and `Motion`, writes `Points` and `Goals`, in the substep and before the contacts.

use glam::DVec2;
use pbd2d_components::goals::{Aim, GoalState, Goals};
use pbd2d_components::settings::Physics;
use pbd2d_core::{Role, Sketch, Step, System, World, params};

use super::bounds;
use super::link::Link;
use super::route;
use super::row::Row;
use super::target::Target;
use super::workspace::Workspace;

/// The most slip that a motor makes up for, in metres or unscaled radians. With more it is blocked,
/// and must not store up the motion that it misses.
const GOAL_SLIP: f64 = 1e-3;

/// How much nearer than in the last substep a goal that is out of reach tries to get, in metres.
/// Pulling the whole way each time would wrench the limbs that hold it back.
const GOAL_STROKE: f64 = 0.01;
/// A hinge or a slider that has been pulled apart closes by as much, and by this many radians. At once, it would throw its bodies.
const GOAL_TURN: f64 = 0.02;

/// A sweep over the goals that moves nothing further than this, in metres, is the last. It is far
/// below what gravity adds in a substep.
const GOAL_SETTLED: f64 = 1e-8;

/// The most sweeps over all goals.
const SWEEPS: usize = 12;
/// The most sweeps over hinges and sliders after that.
const BINDING_SWEEPS: usize = 48;
/// A sweep that turns nothing further than this, in radians, is the last.
const SETTLED_ANGLE: f64 = 1e-7;
/// Hinges and sliders get no sweeps of their own for errors within this many times the settled ones.
const BINDING_SLACK: f64 = 100.0;

params! {
    /// Moves points, bodies and joints towards their goals.
    pub struct GoalSolver {}
}

/// The event of a `Path` coming to one of its waypoints.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WaypointReached {
    /// The path's full id, such as `"lift/path"`.
    pub goal: String,
    /// Counted from 0.
    pub waypoint: u32,
    /// Whether a path that is driven once has come to its end.
    pub finished: bool,
}

impl System for GoalSolver {
    const ROLE: Role = Role::solver()
        .serves(&[
            "Region",
            "Velocity",
            "Acceleration",
            "Path",
            "Joint",
            "Posture",
            "Hinge",
            "Slider",
            "Tip",
            "Motor",
            "Wheel",
            "Spring",
            "Rope",
            "Weld",
            "Gear",
        ])
        .needs(&["GoalStart"])
        .keeps_finite();

    fn is_idle(&self, world: &World) -> bool {
        !world.has::<&Goals>()
    }

    fn run(&self, world: &mut World, step: &Step) {
        world.with_resource(|world, workspace: &mut Workspace| {
            if !workspace.is_ready(step) || workspace.tasks.is_empty() {
                return;
            }
            workspace.proxies.read(world, step.end_time());
            if step.pass() == 0 {
                make_rows(world, workspace, step.dt())
                    .into_iter()
                    .for_each(|event| world.emit(event));
            }
            let length = GOAL_SETTLED * Physics::of(world).length_scale;
            let settled = DVec2::new(length, SETTLED_ANGLE);
            if !sweep(workspace, SWEEPS, settled, |_| true) {
                sweep(workspace, BINDING_SWEEPS, settled * BINDING_SLACK, |row| row.is_binding);
            }
            workspace.proxies.write(world);
            if step.pass() + 1 == step.passes() {
                record(world, workspace, step);
            }
        });
    }

    fn draw(&self, world: &World, sketch: &mut Sketch) {
        super::draw::goals(world, sketch);
    }
}

/// Moves paths on, and makes a row of each term that acts.
fn make_rows(world: &World, workspace: &mut Workspace, h: f64) -> Vec<WaypointReached> {
    let Workspace { tasks, proxies, rows, links, .. } = workspace;
    let scale = Physics::of(world).length_scale;
    let stroke = GOAL_STROKE * scale;
    let mut events = Vec::new();
    for (index, task) in tasks.iter().enumerate() {
        task.with_goal(world, |goal, part| {
            let (term, pose_of) = (&mut goal.terms[part], |on| proxies.get(on).pose);
            let mut reached = Vec::new();
            if let Aim::Path(route) = &mut term.aim {
                let subject = term.subject.pose(pose_of).at;
                let reach = |waypoint, finished| reached.push((waypoint, finished));
                route::advance(route, (&term.parent, &pose_of), subject, h, reach);
            }
            for (waypoint, finished) in reached {
                let id = format!("{}/{}", world.name(task.holder.0).unwrap_or_default(), goal.id());
                events.push(WaypointReached { goal: id, waypoint, finished });
            }

            let term = &goal.terms[part];
            let share = -libm::expm1(60.0 * h * libm::log1p(-goal.weight * term.weight));
            if share > f64::EPSILON
                && let Aim::Row(row) = term.aim
            {
                links.push((index, Link::new(term, row, proxies, share, h)));
            } else if share > f64::EPSILON {
                let target = Target::of(term, task, proxies, h);
                if share == 1.0 && bounds::hand_over(world, term, task, &target, scale) {
                    return;
                }
                let mut row = Row::new(term, &target, proxies, share, h);
                row.is_binding = goal.is_binding();
                if is_absolute(goal, part) && term.shortfall > stroke {
                    row.concede(term.shortfall - stroke);
                } else if row.is_binding && share == 1.0 {
                    row.close_by(stroke, GOAL_TURN);
                }
                rows.push((index, row));
            } else {
                let term = &mut goal.terms[part];
                (term.credit, term.shortfall, term.slip) = Default::default();
            }
        });
    }
    events
}

/// Whether a term would use any force to reach a place, although the joints may not let it.
fn is_absolute(goal: &GoalState, part: usize) -> bool {
    let term = &goal.terms[part];
    let is_unlimited = goal.weight * term.weight == 1.0 && term.force.is_infinite();
    let is_placed = matches!(term.aim, Aim::Region(_) | Aim::Path(_)) && term.joint.is_none();
    is_unlimited && is_placed && !goal.is_binding()
}

/// Visits the links and the chosen rows up to `times` times. Returns whether they have settled.
fn sweep(
    Workspace { rows, links, proxies, .. }: &mut Workspace,
    times: usize,
    settled: DVec2,
    is_chosen: impl Fn(&Row) -> bool,
) -> bool {
    (0..times).any(|_| {
        let chosen = rows.iter_mut().filter(|(_, row)| is_chosen(row));
        let moved =
            links.iter_mut().fold(DVec2::ZERO, |most, (_, link)| most.max(link.solve(proxies)));
        let moved = chosen.fold(moved, |most, (_, row)| most.max(row.solve(proxies)));
        moved.cmple(settled * settled).all()
    })
}

/// Keeps what the next substep needs, and adds this one's impulses to the frame's mean forces.
fn record(world: &World, workspace: &Workspace, step: &Step) {
    let most_slip = DVec2::splat(Physics::of(world).length_scale).extend(1.0) * GOAL_SLIP;
    let to_mean_force = step.inverse_dt() / step.frame_dt();
    for (task, link) in &workspace.links {
        workspace.tasks[*task].with_goal(world, |goal, part| {
            let (term, impulse) = (&mut goal.terms[part], link.outcome(&workspace.proxies));
            term.slip.z = link.error(&workspace.proxies);
            term.reading.force += impulse.truncate() * to_mean_force;
            term.reading.torque += impulse.z * to_mean_force;
        });
    }
    for (task, row) in &workspace.rows {
        let task = &workspace.tasks[*task];
        task.with_goal(world, |goal, part| {
            let term = &goal.terms[part];
            let target = || Target::of(term, task, &workspace.proxies, step.dt());
            let shortfall = if is_absolute(goal, part) { target().errors()[0] } else { 0.0 };
            let is_exact_motor = matches!(term.aim, Aim::Velocity(_)) && row.is_firm();
            let slip = is_exact_motor.then(|| term.slip + target().excess());
            let slip = slip.filter(|slip| slip.abs().cmple(most_slip).all()).unwrap_or_default();
            let (term, (impulse, credit)) =
                (&mut goal.terms[part], row.outcome(&workspace.proxies));
            (term.credit, term.shortfall, term.slip) = (credit, shortfall, slip);
            term.reading.force += impulse.truncate() * to_mean_force;
            term.reading.torque += impulse.z * to_mean_force;
        });
    }
}
