//! The other engines. Box2D and LiquidFun need the feature `peers`.

#[cfg(feature = "peers")]
mod box2d;
#[cfg(feature = "peers")]
mod liquidfun;
mod rapier;
mod settings;

use clap::ValueEnum;

pub use rapier::Rapier;
pub use settings::{Overrides, Settings, Solver};

use crate::engine::Engine;
use crate::scenes::Scene;

/// One of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Peer {
    /// rapier2d
    Rapier,
    /// Box2D
    #[cfg(feature = "peers")]
    Box2d,
    /// LiquidFun
    #[cfg(feature = "peers")]
    Liquidfun,
}

impl Peer {
    /// It with `scene` loaded, if it has that kind of matter.
    pub fn load(self, scene: &Scene, overrides: &Overrides) -> Option<Box<dyn Engine>> {
        match self {
            Self::Rapier => {
                Some(Box::new(Rapier::new(scene, overrides.apply(Settings::cheapest(scene.name)?))))
            }
            #[cfg(feature = "peers")]
            Self::Box2d => {
                scene.name.is_rigid().then(|| Box::new(box2d::Box2d::new(scene, overrides)) as _)
            }
            #[cfg(feature = "peers")]
            Self::Liquidfun => scene
                .name
                .is_water()
                .then(|| Box::new(liquidfun::LiquidFun::new(scene, overrides.peer_substeps)) as _),
        }
    }
}
