//! Keeps the lanes in line with the pairs.
//!
//! Loading a lane costs as much as ten passes over it, so lanes last from frame to frame. A pair saves its colour and its
//! loads, and loading all anew from those gives the same bits. That is done after a restore, and whenever it is simpler.
//! Whatever else they go by, such as which systems are on, revises the world when it changes.

use glam::DVec2;
use pbd2d_components::rigid::RigidPair;
use pbd2d_core::Step;

use super::broad_phase::{BroadPhase, Link};
use super::guard::Guard;
use super::members::Members;
use super::nodes::Nodes;
use super::pairs::{Setting, totals, unload};
use super::sharing::SHARE;
use super::sweeps::{Datum, Entry};
use super::touching::Touching;
use crate::maths::fetch::{AHEAD, fetch_part};

/// What a pair is to the solver.
enum Duty {
    /// It must first wake this one of its two.
    Waking(usize),
    Handed,
    Solved,
    Idle,
}

#[inline(always)]
fn duty_of(pair: &RigidPair, ends: [u32; 2], nodes: &Nodes) -> Duty {
    let sleeps = |end: &usize| {
        (ends[*end] as usize) < nodes.in_blocks() && !nodes.get(ends[*end]).0.is_awake
    };
    match (0..2).find(sleeps) {
        _ if pair.count == 0 || pair.is_sensor => Duty::Idle,
        Some(end) => Duty::Waking(end),
        None if nodes.is_delegated(ends) => Duty::Handed,
        None if ends.iter().any(|end| nodes.get(*end).0.yields()) => Duty::Solved,
        None => Duty::Idle,
    }
}

impl Touching {
    /// Prepares a frame. If anything `is_changed` that the lanes go by, they are emptied.
    pub fn reset(&mut self, members: &Members, nodes: &Nodes, is_changed: bool) {
        if is_changed || self.kept_from.is_none() {
            self.kept_from = None;
            self.broad_phase
                .links
                .iter_mut()
                .for_each(|link| *link = Link::new(link.leaves, members));
            self.cells.clear(nodes);
        }
        self.bouncy.clear();
        self.handed.clear();
        self.lifting.clear();
        self.sticky.clear();
    }

    /// Brings every pair into the frame with the manifold that it has. With `dresses` it first gets its surfaces anew.
    pub fn begin(
        &mut self,
        setting: Setting<'_>,
        pairs: &mut [RigidPair],
        step: &Step,
        dresses: bool,
    ) {
        let (nodes, h) = (setting.nodes, setting.margins.dt);
        if dresses {
            self.reset(setting.members, nodes, true);
        }
        if let Some(last) = self.kept_from.take() {
            self.cells.carry_over(nodes, [last, h], step);
        } else {
            self.reclaim(setting, pairs, dresses);
        }
        for (index, pair) in (0..).zip(pairs) {
            let link = &mut self.broad_phase.links[index as usize];
            if !link.is_steady && link.is_awake(nodes) {
                link.guard = Guard::LAPSED;
                pair.begin_frame();
                self.enter(setting, pair, index);
            }
        }
    }

    /// Gives back their lanes to the pairs that have colours, before any other can take those.
    fn reclaim(&mut self, setting: Setting<'_>, pairs: &mut [RigidPair], dresses: bool) {
        for (link, pair) in self.broad_phase.links.iter_mut().zip(pairs) {
            if dresses && pair.count > 0 {
                setting.dress(pair, link.leaves);
            }
            if let (Some(color), Duty::Solved) =
                (pair.color, duty_of(pair, link.nodes, setting.nodes))
            {
                link.lane = self.cells.reclaim(link.nodes, color, setting.nodes);
                link.is_steady = is_steady(pair, link, setting.nodes);
                if let Some(lane) = link.lane.filter(|_| link.is_steady) {
                    let entry = Entry { totals: [0.0; 3], ..setting.entry(pair, link.nodes) };
                    self.cells.load(lane, entry, Datum::of(pair), setting.nodes);
                }
            }
        }
    }

    /// Enters the pairs that touch and have had no lane, as their bodies slept.
    pub fn enter_woken(&mut self, setting: Setting<'_>, pairs: &mut [RigidPair]) {
        for (index, pair) in (0..).zip(pairs).filter(|(_, pair)| pair.count > 0) {
            let link = &self.broad_phase.links[index as usize];
            if link.lane.is_none() && link.is_awake(setting.nodes) {
                self.enter(setting, pair, index);
            }
        }
    }

    /// Loads a pair into its lane, or lists it for what else it needs. One that has parted keeps its lane until the frame ends.
    #[inline]
    pub fn enter(&mut self, setting: Setting<'_>, pair: &mut RigidPair, index: u32) {
        let (link, nodes) = (&mut self.broad_phase.links[index as usize], setting.nodes);
        match duty_of(pair, link.nodes, nodes) {
            Duty::Waking(end) => self.to_wake.push(pair.bodies[end]),
            Duty::Handed => self.handed.push(index),
            Duty::Solved => {
                let lane = *link.lane.get_or_insert_with(|| {
                    let lane;
                    (lane, pair.color) = self.cells.claim(link.nodes, nodes);
                    lane
                });
                self.cells.load(lane, setting.entry(pair, link.nodes), Datum::of(pair), nodes);
                self.bouncy.extend((pair.grip.restitution > 0.0).then_some(index));
                self.lifting.extend((pair.lifting > 0.0).then_some(index));
            }
            Duty::Idle => {
                if let Some(lane) = link.lane {
                    let entry =
                        Entry { nodes: link.nodes, totals: totals(pair), ..Entry::default() };
                    self.cells.load(lane, entry, Datum::default(), nodes);
                }
            }
        }
        link.is_steady = is_steady(pair, link, nodes);
    }

    /// Adds to what a point of a pair has given in this frame, along its normal and across.
    pub fn credit(&mut self, (index, pair): (u32, &mut RigidPair), point: usize, impulse: DVec2) {
        let [along, across] = match self.broad_phase.links[index as usize].lane {
            Some(lane) => {
                let (batch, lane) = self.cells.get(lane);
                let [points @ .., friction] = &mut batch.totals;
                [&mut points[point][lane], &mut friction[lane]]
            }
            None => [&mut pair.points[point].impulse, &mut pair.friction_impulse],
        };
        (*along, *across) = (*along + impulse.x, *across + impulse.y);
    }

    /// Tells the pairs what their lanes have made of them, and frees the lanes that are not to last.
    pub fn finish(&mut self, nodes: &Nodes, pairs: &mut [RigidPair], step: &Step) {
        let (Self { broad_phase: BroadPhase { links, .. }, cells, picks, .. }, h) =
            (&mut *self, step.dt());
        let shares = links.chunks(SHARE).zip(pairs.chunks_mut(SHARE));
        let ended = picks.gather(shares, step, |first, (links, pairs), ended| {
            for (index, link) in links.iter().enumerate().take(pairs.len()) {
                if links.get(index + AHEAD).is_some_and(|later| later.lane.is_some()) {
                    fetch_part(pairs, index + AHEAD, std::mem::offset_of!(RigidPair, points));
                }
                let pair = &mut pairs[index];
                link.lane.inspect(|lane| unload(pair, cells.read(*lane), h));
                let is_solved =
                    link.lane.is_some() || !link.is_steady && nodes.is_delegated(link.nodes);
                if is_solved && (link.is_steady || pair.count > 0) {
                    pair.origin = Some(nodes.get(link.nodes[0]).0.pose.at);
                }
                if !link.is_steady
                    && link.lane.is_some()
                    && (pair.count == 0 || pair.is_sensor || pair.color.is_none())
                {
                    pair.color = None;
                    ended.push(first + index as u32);
                }
            }
        });
        ended
            .iter()
            .filter_map(|index| links[*index as usize].lane.take())
            .for_each(|lane| cells.free(lane));
        self.kept_from = Some(h);
    }
}

/// Whether all that a pair needs for the next frame is that its lane is carried over, if it has one.
#[inline(always)]
fn is_steady(pair: &RigidPair, link: &Link, nodes: &Nodes) -> bool {
    let is_simple = match link.lane {
        Some(_) => {
            pair.count > 0
                && pair.color.is_some()
                && pair.lifting <= 0.0
                && pair.grip.restitution == 0.0
                && pair.grip.surface_velocity == DVec2::ZERO
        }
        None => pair.count == 0 && !pair.has_pushed() && pair.friction_impulse == 0.0,
    };
    is_simple
        && !pair.is_sensor
        && !pair.has_sensed
        && link.nodes.iter().all(|end| nodes.get(*end).0.is_plain)
}
