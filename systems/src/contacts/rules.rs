//! Rules of a user's own, which veto pairs and change or drop contacts.

use std::sync::Arc;

use glam::DVec2;
use pbd2d_components::body::InPlay;
use pbd2d_components::contacts::{
    BodyPair, ContactPoint, Contacts, GroundContacts, Manifold, Progress,
};
use pbd2d_core::{
    Error, Field, Id, Params, Registry, Result, Role, Stage, Step, System, Value, World,
};
use serde::Deserialize;

use super::pending::Kinds;
use super::plan::unload_all;
use super::sides::Sides;
use super::{Contact, End, Margins, lasting};

/// Decides which things may touch, and how. Its fields are its parameters, as those of a system are.
///
/// Register it with [`AddContactRule`], and list it in `frame_start`. It then sees every contact of that
/// frame, whichever system finds it and whichever solves it. Rules apply in the order in which they are
/// listed. Both methods may be asked several times in a substep, so what decides must be in the world.
pub trait ContactRule: Params {
    /// Whether these two, the lower id first, may touch at all. If not, no contact is looked for.
    fn may_touch(&self, _world: &World, _entities: [Id; 2]) -> bool {
        true
    }

    /// Changes a contact before it is solved, and returns whether to keep it. Its ends and impulses stay
    /// as they are. Sensors have no contacts to change.
    fn modify(&self, _world: &World, _contact: &mut Contact) -> bool {
        true
    }
}

/// Registers a [`ContactRule`] in one call.
pub trait AddContactRule: pbd2d_core::Sealed {
    /// Adds the system [`Rule<R>`], under the name of `R`.
    fn add_contact_rule<R: ContactRule>(&mut self) -> &mut Self;
}

impl AddContactRule for Registry {
    fn add_contact_rule<R: ContactRule>(&mut self) -> &mut Self {
        self.add_system::<Rule<R>, _>()
    }
}

/// The system that puts the rule `R` in force for a frame. Schedules know it by the name of `R`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(transparent)]
pub struct Rule<R>(pub R);

impl<R: ContactRule> Value for Rule<R> {
    fn check(&self) -> Result<()> {
        self.0.check()
    }
}

impl<R: ContactRule> Params for Rule<R> {
    const NAME: &'static str = R::NAME;
    const DOC: &'static str = R::DOC;

    fn fields(&self) -> Vec<Field> {
        self.0.fields()
    }
}

impl<R: ContactRule> System for Rule<R> {
    const ROLE: Role = Role::new().stages(&[Stage::FrameStart]).keeps_finite();

    fn run(&self, world: &mut World, step: &Step) {
        let last = world.resource_or_default::<Contacts>().ruled.replace(step.frame());
        world.with_resource(unload_all);
        let Rules(rules) = world.resource_or_default();
        if last != Some(step.frame()) {
            rules.clear();
        }
        if step.substep() == 0 {
            rules.push(Arc::new(self.clone()));
        }
    }
}

trait AnyRule: Send + Sync {
    fn may_touch(&self, world: &World, entities: [Id; 2]) -> bool;
    fn modify(&self, world: &World, contact: &mut Contact) -> Result<bool>;
}

impl<R: ContactRule> AnyRule for Rule<R> {
    fn may_touch(&self, world: &World, entities: [Id; 2]) -> bool {
        self.0.may_touch(world, entities)
    }

    fn modify(&self, world: &World, contact: &mut Contact) -> Result<bool> {
        let (before, is_kept) = (*contact, self.0.modify(world, contact));
        if is_kept && *contact != before {
            contact.check().map_err(|error| error.in_field(R::NAME))?;
        }
        Ok(is_kept)
    }
}

/// Those of the frame that `Contacts` names.
#[derive(Clone, Default)]
struct Rules(Vec<Arc<dyn AnyRule>>);

/// The rules that are in force, for a solver that finds its own contacts.
pub struct Ruling {
    rules: Rules,
    failure: Option<Error>,
}

impl Ruling {
    /// `None` if there are none in this frame.
    pub fn of(world: &World, step: &Step) -> Option<Self> {
        world.resource::<Contacts>().filter(|contacts| contacts.ruled == Some(step.frame()))?;
        Some(Self { rules: Rules::clone(&*world.resource()?), failure: None })
    }

    /// Whether these two may touch at all.
    pub fn allows(&self, world: &World, entities: [Id; 2]) -> bool {
        self.rules.allow(world, entities)
    }

    /// Lets the rules change a contact, and returns whether they keep it.
    pub fn keeps(&mut self, world: &World, contact: &mut Contact) -> bool {
        self.rules.keep(world, contact, &mut self.failure)
    }

    /// Makes the step fail if a rule has spoilt a contact.
    pub fn finish(self, world: &mut World) {
        self.failure.into_iter().for_each(|error| world.try_defer(|_| Err(error)));
    }
}

/// Whether a rule is in force in this frame, or a collision system of a user's own has ever run. Either may read any
/// body's points in every substep.
pub fn is_extended(world: &World, step: &Step) -> bool {
    world
        .resource::<Contacts>()
        .is_some_and(|contacts| contacts.has_added || contacts.ruled == Some(step.frame()))
}

impl Rules {
    fn allow(&self, world: &World, [first, second]: [Id; 2]) -> bool {
        self.0.iter().all(|rule| rule.may_touch(world, [first.min(second), first.max(second)]))
    }

    /// A contact that a rule has spoilt is dropped, and the first such `failure` is kept.
    fn keep(&self, world: &World, contact: &mut Contact, failure: &mut Option<Error>) -> bool {
        self.0.iter().all(|rule| {
            rule.modify(world, contact).unwrap_or_else(|error| {
                failure.get_or_insert(error);
                false
            })
        })
    }

    /// Shows the rules what they have not seen of a manifold.
    fn review(&self, world: &World, manifold: &mut Manifold, failure: &mut Option<Error>) {
        if manifold.contacts.iter().all(|kept| kept.progress != Progress::Found) {
            return;
        }
        let may_touch = self.allow(world, manifold.bodies);
        let Some(sides) = Sides::of(world, manifold.bodies) else { return };
        // A seed has no normal until it is found.
        for kept in manifold
            .contacts
            .iter_mut()
            .filter(|kept| kept.progress == Progress::Found && kept.normal != DVec2::ZERO)
        {
            let found = sides.describe(kept);
            let mut contact = found;
            let is_kept = may_touch && self.keep(world, &mut contact, failure);
            kept.progress = if is_kept { Progress::Accepted } else { Progress::Dropped };
            if is_kept && contact != found {
                let tracking = if contact.normal == found.normal {
                    kept.tracking
                } else {
                    ContactPoint::FIXED
                };
                contact.store(sides.gap(kept), kept);
                kept.tracking = tracking;
            }
        }
        manifold.is_near &= manifold.contacts.iter().any(|kept| kept.progress != Progress::Dropped);
        manifold.is_unsettled = true;
    }
}

/// Asks the rules which pairs of some kinds may touch. Returns whether there are any rules.
pub fn veto_pairs(world: &World, contacts: &mut Contacts, kinds: Kinds, margins: &Margins) -> bool {
    let Some(rules) = world.resource::<Rules>().filter(|_| contacts.ruled == Some(margins.frame))
    else {
        return false;
    };
    for pair in contacts.pairs.iter_mut().filter(|pair| kinds.concern(pair)) {
        pair.is_vetoed = !rules.allow(world, pair.manifold.bodies);
        if pair.is_vetoed {
            lasting::visit(&mut pair.manifold, margins);
            lasting::clear(&mut pair.manifold);
            (pair.overlap, pair.since) = (None, margins.frame + 1);
        }
    }
    true
}

/// Shows the rules the contacts that have been found since they last looked.
#[inline]
pub fn apply(world: &mut World, margins: &Margins) {
    if world.resource_or_default::<Contacts>().ruled != Some(margins.frame) {
        return;
    }
    let (mut failure, is_seen) = (None, |manifold: &&mut Manifold| manifold.seen[0] == margins.now);
    world.with_resource(|world, rules: &mut Rules| {
        world.with_resource(|world, Contacts { pairs, added, .. }| {
            for BodyPair { manifold, overlap, .. } in
                pairs.iter_mut().filter(|pair| pair.manifold.seen[0] == margins.now)
            {
                rules.review(world, manifold, &mut failure);
                overlap.take_if(|overlap| {
                    let whole = Contact::new(
                        manifold.bodies.map(End::Whole),
                        overlap.direction,
                        -overlap.depth,
                    );
                    !rules.keep(world, &mut Contact { is_inherited: true, ..whole }, &mut failure)
                });
            }
            added
                .iter_mut()
                .filter(is_seen)
                .for_each(|manifold| rules.review(world, manifold, &mut failure));
        });
        let all =
            world.ecs_mut().query_mut::<(&Id, &mut GroundContacts)>().with::<InPlay>().into_iter();
        let mut taken = Vec::from_iter(
            all.filter(|(_, own)| !own.0.is_empty()).map(|(id, own)| (*id, std::mem::take(own))),
        );
        taken.sort_unstable_by_key(|(id, _)| *id);
        for (_, own) in &mut taken {
            own.0
                .iter_mut()
                .filter(is_seen)
                .for_each(|manifold| rules.review(world, manifold, &mut failure));
        }
        for (id, own) in taken {
            if let Some(place) = world.get_mut(id) {
                *place = own;
            }
        }
    });
    if let Some(error) = failure {
        world.try_defer(|_| Err(error));
    }
}
