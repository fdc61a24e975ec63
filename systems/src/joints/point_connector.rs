//! A joint of no length, in vector form. With the share s:
//!
//! ```text
//! u = s·w_A        v = (1 − s)·w_B        d = k·(p_A − p_B − λ·a/2)/(u + v + a/2)
//! p_A −= u·d        p_B += v·d        λ += d
//! ```
//!
//! At s = 0.5 this is plain XPBD. Where pairs share a point they are swept until they agree, so that the
//! order in which they are listed makes no difference.
//!
//! Reads `Links` and writes the `Points` of two bodies, in the substep.
//! If one of them is `Delegated`, that gets attachments instead.

use glam::DVec2;
use hecs::Entity;
use pbd2d_components::body::Points;
use pbd2d_components::joints::{Attachment, Delegated, Link, Links};
use pbd2d_core::{Asleep, Id, Mark, Role, Sketch, Step, System, World, params};

use super::softened;
use crate::body::Errors;
use crate::ink::LINK_COLOR;

params! {
    /// Closes the gap between each pair of joined points.
    pub struct PointConnector {}
}

/// The most sweeps of one pass.
const MOST_SWEEPS: u32 = 32;
/// Pairs agree once a sweep moves them by less than this share of what the first did.
const AGREED: f64 = 1e-4;

#[derive(Default)]
struct Order {
    revision: Option<u64>,
    /// The entities that have connectors, by id.
    holders: Vec<(Id, Entity)>,
    /// Whether any point is in two pairs.
    share_points: bool,
    /// What this pass has added to the λ of each pair.
    added: Vec<DVec2>,
}

impl Order {
    fn refresh(&mut self, world: &mut World) {
        if self.revision.replace(world.revision()) == Some(world.revision()) {
            return;
        }
        let mut ends = Vec::new();
        self.holders.clear();
        for (id, entity, links) in world.ecs_mut().query_mut::<(&Id, Entity, &Links)>() {
            self.holders.push((*id, entity));
            for link in &links.0 {
                ends.extend(link.pairs.iter().flat_map(|pair| link.bodies.into_iter().zip(*pair)));
            }
        }
        self.holders.sort_unstable();
        ends.sort_unstable();
        self.share_points = ends.windows(2).any(|two| two[0] == two[1]);
    }

    /// Visits every pair, and returns the square of the furthest that it closed one.
    fn sweep(&mut self, world: &mut World, step: &Step, is_first: bool) -> f64 {
        let any_delegated = world.has_awake::<&Delegated>();
        let (mut visited, mut furthest) = (0, 0.0_f64);
        for (_, holder) in &self.holders {
            let Ok(links) = world.ecs_mut().query_one_mut::<&mut Links>(*holder) else { continue };
            let mut links = std::mem::take(links);
            for link in &mut links.0 {
                if any_delegated && hand_over(world, link, step, is_first) {
                    continue;
                }
                if is_first {
                    self.added.resize(visited + link.pairs.len(), DVec2::ZERO);
                    link.multipliers.truncate(if step.pass() == 0 { 0 } else { usize::MAX });
                }
                let added = &mut self.added[visited..][..link.pairs.len()];
                furthest = furthest.max(solve(world, link, added, step));
                visited += link.pairs.len();
            }
            if let Ok(place) = world.ecs_mut().query_one_mut::<&mut Links>(*holder) {
                *place = links;
            }
        }
        furthest
    }
}

impl System for PointConnector {
    const ROLE: Role = Role::solver().serves(&["Connector"]).keeps_finite();

    fn is_idle(&self, world: &World) -> bool {
        !world.has::<&Links>()
    }

    fn run(&self, world: &mut World, step: &Step) {
        world.with_resource(|world, order: &mut Order| {
            order.refresh(world);
            order.added.clear();
            let enough = order.sweep(world, step, true) * AGREED * AGREED;
            for _ in 1..MOST_SWEEPS {
                if !order.share_points || order.sweep(world, step, false) <= enough {
                    break;
                }
            }
        });
    }

    fn draw(&self, world: &World, sketch: &mut Sketch) {
        for_each_pair(world, |_, _, [from, to]| {
            sketch.add(Mark::Line(from, to), LINK_COLOR);
            sketch.add(Mark::Dot(from), LINK_COLOR);
        });
    }

    /// The gap, in metres.
    fn error(&self, world: &World) -> Option<f64> {
        let mut errors = Errors::default();
        for_each_pair(world, |_, _, [from, to]| errors.add(from.distance(to)));
        errors.root_mean_square()
    }

    fn residual(&self, world: &World, dt: f64) -> Option<f64> {
        let mut errors = Errors::default();
        for_each_pair(world, |link, index, [from, to]| {
            if let Some(total) =
                link.multipliers.get(index).or((link.compliance == 0.0).then_some(&DVec2::ZERO))
            {
                errors.add((from - to).distance(*total * (link.compliance / (2.0 * dt * dt))));
            }
        });
        errors.root_mean_square()
    }
}

/// What the connectors store.
pub(super) fn energy(world: &World) -> f64 {
    let mut sum = 0.0;
    for_each_pair(world, |link, _, [from, to]| {
        if link.compliance > 0.0 && link.stiffness > 0.0 {
            sum += from.distance_squared(to) / (2.0 * link.compliance);
        }
    });
    sum
}

/// Visits the two places of each pair, with its link and its index in that.
fn for_each_pair(world: &World, mut visit: impl FnMut(&Link, usize, [DVec2; 2])) {
    let mut query = world.ecs().query::<(&Id, &Links)>();
    let mut holders = Vec::from_iter(&mut query);
    holders.sort_unstable_by_key(|(id, _)| **id);
    for (_, links) in holders {
        for link in &links.0 {
            let [Some(a), Some(b)] = link.bodies.map(|id| world.get::<Points>(id)) else {
                continue;
            };
            for (index, [first, second]) in link.pairs.iter().enumerate() {
                visit(
                    link,
                    index,
                    [a.positions()[*first as usize], b.positions()[*second as usize]],
                );
            }
        }
    }
}

/// Leaves the link to another solver, and returns true, if it moves a `Delegated` body that is awake.
fn hand_over(world: &World, link: &Link, step: &Step, is_first: bool) -> bool {
    let shares = [link.share, 1.0 - link.share];
    let delegate = |end: usize| {
        let body = world.ecs().entity(world.entity(link.bodies[end])?).ok()?;
        body.get::<&mut Delegated>()
            .filter(|_| shares[end] > 0.0 && !body.has::<Asleep>())
            .map(|delegated| (end, delegated))
    };
    // The solver of rigid bodies passes on to any other what it cannot answer by itself.
    let is_rigid = link.bodies.map(|id| {
        let points =
            world.entity(id).and_then(|entity| world.ecs().get::<&mut Points>(entity).ok());
        // Asking for its arrays keeps its points up to date.
        points
            .filter(|points| points.is_rigid())
            .map(|mut points| _ = points.arrays_mut())
            .is_some()
    });
    let first = usize::from(is_rigid == [false, true]);
    let Some((own, mut delegated)) = delegate(first).or_else(|| delegate(1 - first)) else {
        return false;
    };
    let (other, bodies) = (1 - own, link.bodies.map(|id| world.get::<Points>(id)));
    let [Some(a), Some(b)] = bodies else { return false };
    let bodies = [a, b];
    for pair in link.pairs.iter().filter(|_| is_first && step.pass() == 0 && link.stiffness > 0.0) {
        let w = |end: usize| 2.0 * shares[end] * bodies[end].inverse_masses()[pair[end] as usize];
        let compliance = softened(link.compliance, link.stiffness, w(0) + w(1), step.dt());
        let kind = if shares[other] > 0.0 {
            Attachment::Link { body: link.bodies[other], point: pair[other], compliance }
        } else {
            Attachment::Spring {
                target: bodies[other].positions()[pair[other] as usize],
                compliance,
            }
        };
        delegated.attachments.extend((w(0) + w(1) > 0.0).then_some((pair[own], kind)));
    }
    true
}

fn solve(world: &mut World, link: &mut Link, added: &mut [DVec2], step: &Step) -> f64 {
    let [Some(a), Some(b)] = link.bodies.map(|id| world.entity(id)) else { return 0.0 };
    if [a, b].iter().all(|body| world.ecs().satisfies::<&Asleep>(*body)) {
        return 0.0;
    }
    if a == b {
        let body = world.ecs_mut().query_one_mut::<&mut Points>(a).map(cells);
        return body.map_or(0.0, |body| join(link, added, [body, body], step));
    }
    match world.ecs_mut().query_disjoint_mut::<&mut Points, 2>([a, b]) {
        [Ok(a), Ok(b)] => join(link, added, [cells(a), cells(b)], step),
        _ => 0.0,
    }
}

/// Positions that may be those of the other body too, and inverse masses.
type Body<'a> = (&'a [std::cell::Cell<DVec2>], &'a [f64]);

fn cells(points: &mut Points) -> Body<'_> {
    let arrays = points.arrays_mut();
    (std::cell::Cell::from_mut(arrays.positions).as_slice_of_cells(), arrays.inverse_masses)
}

fn join(
    link: &mut Link,
    added: &mut [DVec2],
    [(p_a, w_a), (p_b, w_b)]: [Body<'_>; 2],
    step: &Step,
) -> f64 {
    link.multipliers.resize(link.pairs.len(), DVec2::ZERO);
    let (softness, mut furthest) = (link.compliance * step.inverse_dt_squared() / 2.0, 0.0_f64);
    for ((pair, total), added) in link.pairs.iter().zip(&mut link.multipliers).zip(added) {
        let [a, b] = pair.map(|point| point as usize);
        let (u, v) = (link.share * w_a[a], (1.0 - link.share) * w_b[b]);
        if u + v > 0.0 {
            // The second term keeps more sweeps from closing more than the stiffness allows one pass.
            let change = (p_a[a].get() - p_b[b].get() - *total * softness)
                * (link.stiffness / (u + v + softness))
                - *added * (1.0 - link.stiffness);
            (*total, *added) = (*total + change, *added + change);
            p_a[a].update(|position| position - change * u);
            p_b[b].update(|position| position + change * v);
            furthest = furthest.max((change * (u + v)).length_squared());
        }
    }
    furthest
}
