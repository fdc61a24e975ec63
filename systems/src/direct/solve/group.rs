//! Members that are solved together: from the world into an island, and back.

use glam::DVec2;
use pbd2d_components::body::Points;
use pbd2d_components::contacts::Surface;
use pbd2d_components::direct::{Bars, ContactLoad, History, Truss};
use pbd2d_components::rigid::Handover;
use pbd2d_core::{Id, World};

use super::span::{Member, Sources, Span, node};
use super::wholes::{self, HEADING, ORIGIN, ZERO};
use crate::direct::Unsolved;
use crate::direct::implicit::{Conditions, Coupling, Island, NodeKind, Outcome, Row};

/// How many bars break one by one in a substep, each changing the loads on the others. After that
/// all that are overloaded go at once.
const MOST_SINGLE_BREAKS: u32 = 8;

/// Bodies with more contacts than the first number, and than the second for each point, are rubble. Which of its contacts
/// push would take far too long to find, so it is only relaxed.
const RUBBLE: (usize, usize) = (100, 2);

#[derive(Default)]
pub(super) struct Group {
    pub is_due: bool,
    /// Whether what its last solve has left must not be used, as a run that is restored would not have it.
    pub is_stale: bool,
    /// Indices among the solver's attachments and contacts, one for each row.
    pub couplings: Vec<usize>,
    /// By id.
    spans: Vec<Span>,
    /// The points of ordinary and rigid bodies, sorted. Their nodes are the last ones, and once they are solved
    /// each notes how far that moved it.
    guests: Vec<((Id, u32), DVec2)>,
    island: Island,
    outcome: Outcome,
    /// Whether some bars are still on their way back to their lengths.
    is_mending: bool,
    /// The bars that have given way in this solve.
    broken: Vec<usize>,
}

impl Group {
    pub fn clear(&mut self) {
        self.is_due = false;
        self.spans.clear();
        self.couplings.clear();
    }

    pub fn admit(&mut self, member @ &Member { id, entity, .. }: &Member) {
        self.is_due |= member.is_due && member.has_time();
        self.spans.extend(entity.map(|entity| Span::new(id, entity)));
    }

    /// The Newton iterations of its last solve, if that was of a heap of bodies. One that failed counts as any number.
    pub fn effort(&self) -> u32 {
        match self.spans.len() {
            _ if self.has_failed() => u32::MAX,
            0 | 1 => 0,
            _ => self.island.iterations(),
        }
    }

    fn has_failed(&self) -> bool {
        matches!(self.outcome, Outcome::Failed | Outcome::TooLarge)
    }

    pub fn forget_guests(&mut self) {
        self.guests.clear();
    }

    /// Takes back what an earlier solve in this substep did to the guests.
    pub fn release_guests(&mut self, world: &mut World) {
        for ((id, point), shift) in self.guests.drain(..).filter(|guest| guest.0.1 < ORIGIN) {
            points_of(world, id).into_iter().for_each(|(points, _)| {
                points.arrays_mut().positions[point as usize] -= shift;
            });
        }
    }

    pub fn read<'a>(
        &mut self,
        (world, handover): (&mut World, &Handover),
        coupling: impl Fn(usize) -> &'a Coupling,
        h: f64,
    ) {
        let Self { couplings, spans, guests, island, outcome, .. } = self;
        island.nodes.clear();
        island.elements.clear();
        *outcome = Outcome::Smooth;
        for span in &mut *spans {
            let Ok(sources) = world.ecs_mut().query_one_mut::<Sources>(span.entity) else {
                continue;
            };
            if Truss::of(sources.1).smooth_dt != Some(h) {
                *outcome = Outcome::Abrupt;
            }
            span.read(island, sources, h);
        }

        let span =
            |id: Id| spans.binary_search_by_key(&id, |span| span.id).map(|place| &spans[place]);
        let terms = couplings.iter().flat_map(|index| coupling(*index).terms).flatten();
        guests.extend(terms.filter(|term| span(term.0).is_err()).flat_map(|(id, point, _)| {
            if point < ORIGIN { point..=point } else { ORIGIN..=ZERO }
                .map(move |point| ((id, point), DVec2::ZERO))
        }));
        guests.sort_unstable_by_key(|guest| guest.0);
        guests.dedup_by_key(|guest| guest.0);
        let first_guest = island.nodes.len();
        for &((id, point), _) in &*guests {
            if point < ORIGIN {
                let (points, _) =
                    points_of(world, id).expect("attachments and contacts are found among bodies");
                island.nodes.push(node(
                    points,
                    point as usize,
                    NodeKind::Guest,
                    History::default(),
                ));
                continue;
            }
            let whole = &handover.wholes[wholes::find(handover, id)];
            let own = wholes::node(whole, point);
            island.elements.bars.extend(
                (point == HEADING)
                    .then(|| wholes::bar(whole, island.nodes.len() as u32, own.mass, h)),
            );
            island.nodes.push(own);
        }
        // A heap that could not be solved is not tried again before the next frame, which bounds what that costs.
        let has_failed = |event: &Unsolved| span(event.body).is_ok();
        island.is_given_up = couplings.len() > island.nodes.len()
            && world.events().iter().any(has_failed)
            || spans.len() > 1 && couplings.len() > RUBBLE.0.max(RUBBLE.1 * island.nodes.len());
        island.rows.clear();
        island.rows.extend(couplings.iter().map(|index| {
            let Coupling { terms, aims, law, load } = *coupling(*index);
            let mut row = Row::new(aims, law, load);
            for (id, point, weight) in terms.into_iter().flatten() {
                let guest = |_| first_guest + guests.partition_point(|guest| guest.0 < (id, point));
                row.add(
                    span(id).map_or_else(guest, |span| span.first_node + point as usize) as u32,
                    weight,
                );
            }
            row
        }));
    }

    /// A bar that would be overloaded is taken out and the substep solved again, so no bar ever passes
    /// on more than it can bear.
    pub fn solve(&mut self, conditions: Conditions) {
        self.island.plan(conditions, std::mem::take(&mut self.is_stale));
        self.is_mending = self.island.recover();
        self.broken.clear();
        for round in 0.. {
            self.outcome = self.island.step(self.outcome == Outcome::Smooth && round == 0);
            let bars = &mut self.island.elements.bars;
            let overloads = self.spans.iter().flat_map(|span| span.overloads(bars));
            let known = self.broken.len();
            if round < MOST_SINGLE_BREAKS {
                self.broken
                    .extend(overloads.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(bar, _)| bar));
            } else {
                self.broken.extend(overloads.map(|(bar, _)| bar));
            }
            if self.broken.len() == known {
                break;
            }
            for bar in &self.broken[known..] {
                (bars[*bar].stiffness, bars[*bar].load) = ([0.0; 2], 0.0);
            }
        }
    }

    pub fn write(&mut self, (world, handover): (&mut World, &mut Handover), h: f64) {
        let has_failed = self.has_failed();
        let Self { spans, guests, island, outcome, is_mending, broken, .. } = self;
        for span in &*spans {
            let query = world
                .ecs_mut()
                .query_one_mut::<(&mut Points, &mut Bars, Option<&mut Surface>)>(span.entity);
            let Ok((points, bars, surface)) = query else { continue };
            let bars = Truss::of(bars);
            span.write(island, broken, points, bars, h);
            bars.is_mending = *is_mending || has_failed;
            bars.smooth_dt = (*outcome == Outcome::Smooth).then_some(h);
            surface.into_iter().for_each(|surface| surface.displaced = true);
            if has_failed {
                Unsolved::report(world, span.id, *outcome == Outcome::TooLarge);
            }
        }
        let nodes = &island.nodes[island.nodes.len() - guests.len()..];
        for (index, ((id, _), _)) in
            guests.iter().enumerate().filter(|(_, guest)| guest.0.1 == ORIGIN)
        {
            let place = wholes::find(handover, *id);
            wholes::write(&mut handover.wholes[place], [&nodes[index], &nodes[index + 1]]);
            if has_failed && handover.wholes[place].is_delegated {
                Unsolved::report(world, *id, *outcome == Outcome::TooLarge);
            }
        }
        for (((id, point), shift), node) in
            guests.iter_mut().zip(nodes).filter(|(guest, _)| guest.0.1 < ORIGIN)
        {
            let Some((points, surface)) =
                points_of(world, *id).filter(|_| node.kind != NodeKind::Fixed)
            else {
                continue;
            };
            let (points, point) = (points.arrays_mut(), *point as usize);
            (points.previous[point], points.positions[point]) = (node.start, node.position);
            *shift = node.position - node.free;
            surface.into_iter().for_each(|surface| surface.displaced = true);
        }
    }

    /// The index of each coupling, and how the solve has loaded it.
    pub fn loads(&self) -> impl Iterator<Item = (usize, ContactLoad)> {
        self.couplings.iter().copied().zip(self.island.rows.iter().map(|row| row.load))
    }
}

fn points_of(world: &mut World, id: Id) -> Option<(&mut Points, Option<&mut Surface>)> {
    let entity = world.entity(id)?;
    world.ecs_mut().query_one_mut::<(&mut Points, Option<&mut Surface>)>(entity).ok()
}
