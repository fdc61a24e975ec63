//! Scenes without a window, for building the gallery and for comparing with a desktop.

use std::path::Path;

use pbd2d::{Result, Simulation, state_hash};

use super::{
    messages::{Demo, Report},
    now,
};
use crate::{
    catalog::{Catalog, Listing},
    draw::Framing,
    export::{Gif, Size},
};

pub fn list(catalog: &Catalog) -> Result<()> {
    let demo = |Listing { name, subject, scene }| {
        let scene: pbd2d::Scene = scene?;
        let (title, caption) = (scene.title().to_owned(), scene.caption().to_owned());
        Ok(Demo { name, subject, title, caption, frames: scene.frames() })
    };
    let demos = catalog.listings().into_iter().map(demo).collect::<Result<_>>()?;
    Report::Demos { demos }.post(&[]);
    Ok(())
}

pub fn run(
    scene: &Path,
    frames: Option<u64>,
    picture: Option<(u16, u16)>,
    catalog: &Catalog,
) -> Result<()> {
    let scene = catalog.scene(scene)?;
    let mut simulation = Simulation::new(&scene, catalog.registry())?;
    let (frames, started) = (frames.unwrap_or(scene.frames()), now());
    (0..frames).try_for_each(|_| simulation.step())?;
    let ms_per_frame = (now() - started).as_secs_f64() * 1e3 / frames.max(1) as f64;
    let picture = picture.map(|(width, height)| {
        let framing = Framing::present(simulation.world());
        Gif::new(Some(Size { width, height }), &framing).finish(&simulation)
    });
    let hash = format!("{:016x}", state_hash(simulation.world()));
    Report::Ran { hash, ms_per_frame }.post(&picture.transpose()?.unwrap_or_default());
    Ok(())
}
