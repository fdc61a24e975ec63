//! Renumbering an entity's points, and dealing them out to several entities.

use std::sync::Arc;

use super::{Id, Member, World};
use crate::{Error, Result};

/// Where the points of one piece come from, when an entity is split or loses points.
#[derive(Clone, Debug)]
pub struct Remap {
    sources: Vec<u32>,
    /// Pairs of old and new index, sorted.
    targets: Vec<(u32, u32)>,
}

impl Remap {
    /// A piece whose point `i` was the old point `sources[i]`. An old point may appear twice.
    pub fn new(sources: Vec<u32>) -> Self {
        let mut targets: Vec<_> = sources.iter().copied().zip(0..).collect();
        targets.sort_unstable();
        Self { sources, targets }
    }

    /// The old index of each of the piece's points.
    pub fn sources(&self) -> &[u32] {
        &self.sources
    }

    /// The piece's points that came from the point `old`: none, one or several.
    pub fn targets(&self, old: u32) -> impl Iterator<Item = u32> {
        let first = self.targets.partition_point(|target| target.0 < old);
        self.targets[first..]
            .iter()
            .take_while(move |target| target.0 == old)
            .map(|target| target.1)
    }
}

impl World {
    /// Replaces entity "x" by pieces "x#1", "x#2" and so on, each made by the
    /// [`State::remap`](crate::State::remap) of every saved component.
    ///
    /// If one of them cannot follow, the error names it and nothing changes. A system should call
    /// this through [`World::defer`].
    #[doc(hidden)]
    pub fn split(&mut self, id: Id, pieces: &[Remap]) -> Result<Vec<Id>> {
        let whole = self.roster.get(id).ok_or_else(|| Error::input("no such entity"))?.clone();
        let registry = self.registry.clone();
        let mut builders = Vec::new();
        for (remap, number) in pieces.iter().zip(1..) {
            let name: Arc<str> = format!("{}#{number}", whole.name).into();
            let mut builder = hecs::EntityBuilder::new();
            for state in registry.states() {
                (state.remap)(self, id, remap, &mut builder)
                    .map_err(|error| error.about(format!("entity {:?}", whole.name)))?;
            }
            builders.push((Member { name, ..whole.clone() }, builder));
        }
        let ids = self.transaction(|world, created| {
            for (member, mut builder) in builders {
                let piece = world.create(member)?;
                created.push(piece);
                world.insert(piece, builder.build());
            }
            Ok(())
        })?;
        self.most_points = None;
        self.remove(id);
        self.announce(&ids);
        Ok(ids)
    }
}
