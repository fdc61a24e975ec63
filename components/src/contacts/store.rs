//! All contacts but those with grounds, which each body keeps.

use pbd2d_core::{Error, Id, OldValue, Result, State, World, check};
use serde::{Deserialize, Serialize};

use super::{BodyPair, Manifold};
use crate::body::RestMesh;

/// A resource that holds the pairs of colliders that may touch, and the contacts that were added.
///
/// The colliders are dealt into blocks of neighbours. Pairs within different blocks share no body,
/// so threads can take a block each.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Contacts {
    /// By [`Blocks`](super::Blocks), and then by ids.
    pub pairs: Vec<BodyPair>,
    /// What other collision systems have found, by bodies.
    pub added: Vec<Manifold>,
    /// Of the pairs that touched in this frame and have parted since, each with whether it has a sensor.
    pub parted: Vec<(Manifold, bool)>,
    /// The last frame for which a rule was put in force.
    pub ruled: Option<u64>,
    /// Whether another collision system has ever run.
    pub has_added: bool,
    /// For each slot, its body's place in the order of blocks.
    #[serde(skip)]
    pub places: Vec<u32>,
    /// The bodies in each block but the last.
    #[serde(skip)]
    pub block_size: usize,
    /// How many blocks there are: a power of two.
    #[serde(skip)]
    pub block_count: usize,
    /// Whether the solver may have kept contacts in its batches. It never has between frames.
    #[serde(skip)]
    pub is_loaded: bool,
    /// Whether any collider has bare edges or lone points.
    #[serde(skip)]
    pub has_bare: bool,
}

impl Contacts {
    /// Each two things, grounds apart, that may be touching.
    pub fn neighbours(&self) -> impl Iterator<Item = [Id; 2]> {
        self.pairs
            .iter()
            .map(|pair| &pair.manifold)
            .chain(&self.added)
            .map(|manifold| manifold.bodies)
    }
}

impl State for Contacts {
    const NAME: &'static str = "Contacts";
    const VERSION: u32 = 2;

    fn migrate(_: u32, saved: OldValue<'_>) -> Result<Self> {
        let pairs = saved.read::<first::Contacts>()?.pairs.into_iter().map(BodyPair::from);
        Ok(Self { pairs: pairs.collect(), ..Self::default() })
    }

    fn verify(&self, world: &World, _: Option<Id>) -> Result<()> {
        for Manifold { bodies, contacts, .. } in self.pairs.iter().map(|pair| &pair.manifold) {
            check::require(bodies.is_sorted(), "a pair lists the lower id first", bodies)?;
            for contact in contacts {
                let other = world.get::<RestMesh>(bodies[usize::from(!contact.is_flipped)]);
                if other
                    .is_some_and(|mesh| contact.feature as usize >= mesh.boundary().segments.len())
                {
                    return Err(Error::input("a contact names a segment that does not exist"));
                }
            }
        }
        let others = self.added.iter().chain(self.parted.iter().map(|parted| &parted.0));
        self.pairs
            .iter()
            .map(|pair| &pair.manifold)
            .chain(others)
            .try_for_each(|manifold| manifold.verify(world))
    }
}

/// Contacts name points and segments by number, so those of a reshaped or renewed body are found anew.
pub(super) fn forget_contacts(world: &mut World, body: Id) {
    let Some(mut contacts) = world.resource_mut::<Contacts>() else { return };
    let is_affected = |manifold: &Manifold| manifold.bodies.contains(&body);
    contacts.added.retain(|manifold| !is_affected(manifold));
    contacts.parted.retain(|(manifold, _)| !is_affected(manifold));
    for pair in contacts.pairs.iter_mut().filter(|pair| is_affected(&pair.manifold)) {
        (pair.manifold, pair.since) = (Manifold::new(pair.manifold.bodies), world.frame());
        (pair.ages, *pair.cache.candidates, pair.cache.has_candidates) = Default::default();
    }
}

/// The pairs whose contact has been reported and has not yet ended, sorted.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Touching(pub Vec<[Id; 2]>);

impl State for Touching {
    const NAME: &'static str = "Touching";
}

/// Version 1 kept only which point touched which side of which segment.
mod first {
    use pbd2d_core::Id;
    use serde::Deserialize;

    use super::super::{BodyPair, ContactPoint, Manifold, Overlap};

    #[derive(Deserialize)]
    pub struct Contacts {
        pub pairs: Vec<Pair>,
    }

    #[derive(Deserialize)]
    pub struct Pair {
        bodies: [Id; 2],
        sides: [Side; 2],
        escape: Option<Box<Overlap>>,
        since: u64,
        was_crossed: bool,
    }

    #[derive(Deserialize)]
    struct Side {
        solid: Vec<Contact>,
        bare: Vec<Contact>,
    }

    #[derive(Deserialize)]
    struct Contact {
        point: u32,
        segment: u32,
        side: i8,
        inherited: bool,
    }

    impl From<Pair> for BodyPair {
        fn from(Pair { bodies, sides, escape, since, was_crossed }: Pair) -> Self {
            let mut manifold = Manifold::new(bodies);
            for (is_bare, is_flipped) in
                [(false, false), (false, true), (true, false), (true, true)]
            {
                let Side { solid, bare } = &sides[usize::from(is_flipped)];
                for &Contact { point, segment: feature, side, inherited: is_inherited } in
                    if is_bare { bare } else { solid }
                {
                    manifold.contacts.push(ContactPoint {
                        point,
                        feature,
                        side,
                        is_inherited,
                        is_bare,
                        is_flipped,
                        ..Default::default()
                    });
                }
            }
            Self { overlap: escape, was_crossed, ..Self::new(manifold, since, Default::default()) }
        }
    }
}
