//! Making a body `Direct`.

use std::{collections::BTreeSet, rc::Rc};

use pbd2d_core::{Build, Component, Error, Id, Phase, Result, World};

use super::{Bars, Direct, SolverMode, Truss};
use crate::body::{BuildBody, RigidBody, SelfIntegrating};
use crate::constraints::{Constraints, EdgeLength, Elastic, ElasticTriangle, Plastic, Tethers};
use crate::cutting::Tear;
use crate::joints::{Delegated, Links};

impl Component for Direct {
    const PHASE: Phase = Phase::Review;

    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        entity.mesh()?;
        let edges =
            entity.get::<Constraints<EdgeLength, 2>>().map(|edges| Constraints::clone(&edges));
        let is_elastic = entity.get::<Constraints<Elastic, 3, ElasticTriangle>>().is_some();
        let is_rigid =
            entity.get_mut::<RigidBody>().map(|rigid| rigid.is_delegated = true).is_some();
        if edges.is_none() && !is_elastic && !is_rigid {
            return Err(Error::input(
                "it needs an EdgeLength, an Elastic or a Rigid on the same entity",
            ));
        }
        let has_bars = edges.is_some() && !is_rigid;
        let fields = [
            ("max_tension", self.max_tension),
            ("max_compression", self.max_compression),
            ("color_load", self.color_load),
        ];
        for (field, _) in fields.into_iter().filter(|(_, value)| value.is_some() && !has_bars) {
            entity.warn(Error::input("it has no effect, as the body has no bars").in_field(field));
        }
        if self.color_stress.is_some() && !is_elastic {
            entity.warn(Error::input("it has no effect without Elastic").in_field("color_stress"));
        }
        if is_rigid {
            return Ok(());
        }
        for doubt in edges.as_ref().map(|edges| doubts(entity, edges)).unwrap_or_default() {
            entity.warn(Error::input(doubt));
        }
        let count = edges.map_or(0, |edges| edges.iter().len());
        let tears_by_force = entity.get::<Tear>().is_some_and(|tear| tear.force.is_some());
        if tears_by_force || self.max_tension.or(self.max_compression).is_some() {
            entity.needs("a breaking load");
        }
        entity.insert(Bars(Truss::new(self.clone(), count)));
        entity.insert(Delegated::default());
        entity.insert(SelfIntegrating);
        Ok(())
    }

    fn unbuild(world: &mut World, id: Id) -> Result<bool> {
        if let Some(rigid) = world.get_mut::<RigidBody>(id) {
            return Ok(std::mem::take(&mut rigid.is_delegated));
        }
        Ok(world
            .take::<Bars>(id)
            .map(|_| (world.take::<Delegated>(id), world.take::<SelfIntegrating>(id)))
            .is_some())
    }
}

/// What the body has that would not do what it says.
fn doubts(entity: &mut Build<'_>, edges: &Constraints<EdgeLength, 2>) -> Vec<&'static str> {
    // One search serves all bodies, so it is kept under an entity that they agree on.
    let first = entity.world().ids().next().unwrap_or(entity.id());
    let UnevenlyJoined(uneven) = entity.shared_about(first, UnevenlyJoined::of);
    let (is_rigid, compression) = (edges.compliance() == 0.0, edges.compression());
    let cases = [
        (
            edges.stiffness() != 1.0,
            "it ignores the `stiffness` of EdgeLength; soften bars with `compliance`",
        ),
        (
            compression
                .is_some_and(|(stiffness, _)| ![0.0, edges.stiffness()].contains(&stiffness)),
            "it ignores a `compression_stiffness` other than 0; use `compression_compliance`",
        ),
        (
            is_rigid && entity.get::<Tear>().is_some_and(|tear| tear.strain.is_some()),
            "rigid bars never reach the `strain` of Tear; give it a `force`, or the bars a `compliance`",
        ),
        (
            is_rigid && compression.is_none() && entity.get::<Plastic>().is_some(),
            "rigid bars never reach the `strain` of Plastic; give them a `compliance`",
        ),
        (entity.get::<Tethers>().is_some(), "bars need no Tether, which would take load off them"),
        (entity.get::<SolverMode>().is_some(), "SolverMode has no effect on it"),
        (
            uneven.contains(&entity.id()),
            "a Connector's `share` counts as 0.5 on it, unless it is 0 or 1",
        ),
    ];
    cases.into_iter().filter_map(|(is_so, doubt)| is_so.then_some(doubt)).collect()
}

/// The bodies of connectors that are neither fair nor one-way.
#[derive(Clone)]
struct UnevenlyJoined(Rc<BTreeSet<Id>>);

impl UnevenlyJoined {
    fn of(world: &World) -> Self {
        let mut holders = world.ecs().query::<&Links>();
        let links = holders.iter().flat_map(|links| &links.0);
        let uneven = links.filter(|link| ![0.0, 0.5, 1.0].contains(&link.share));
        Self(Rc::new(uneven.flat_map(|link| link.bodies).collect()))
    }
}
