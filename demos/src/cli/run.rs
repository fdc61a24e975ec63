//! `pbd2d run`.

use std::{
    io::Write,
    path::{self, PathBuf},
};

use pbd2d::{Error, OutputFile, Result};

use super::{
    arguments::RunArguments,
    headless::{Headless, print_json},
    series::Series,
};
use crate::{
    catalog::Catalog,
    draw::Framing,
    export::{Gif, ObjFrames, Trace, plot::PlotFile, write_png},
    failure::Outcome,
    terminal,
};

pub fn run(arguments: &RunArguments, catalog: &Catalog) -> Outcome {
    let RunArguments { headless, tracing, png, gif, obj, size, save, resume } = arguments;
    refuse_shared_paths(&[&tracing.trace, png, gif, save, &headless.series, &headless.plot])?;
    let mut run = Headless::start(headless, resume.as_deref(), catalog)?;

    // Every file is opened now, so that a bad path does not cost a whole run.
    let open = |path: &Option<PathBuf>| path.as_ref().map(OutputFile::create).transpose();
    let (trace, png, gif, save) = (open(&tracing.trace)?, open(png)?, open(gif)?, open(save)?);
    let mut trace = trace.map(|file| Trace::new(file, tracing.every));
    let mut obj = obj.as_deref().map(|path| ObjFrames::new(path, tracing.every));
    let plot = headless.plot.as_deref().map(PlotFile::create).transpose()?;
    let mut series = Series::start(headless, &mut run.simulation)?;
    let framing = || Framing::foreseen(&run.simulation, &run.scene, catalog.registry());
    let mut gif = gif.map(|file| (Gif::new(*size, &framing()), file));

    let summary = run.finish(|simulation| {
        series.observe(simulation)?;
        gif.iter_mut().for_each(|(gif, _)| gif.observe(simulation));
        obj.iter_mut().try_for_each(|obj| obj.observe(simulation.world()))?;
        trace.iter_mut().try_for_each(|trace| trace.observe(simulation.world()))
    })?;

    let simulation = &run.simulation;
    if let Some(mut file) = save {
        let bytes = simulation.snapshot().to_bytes()?;
        file.write_all(&bytes).map_err(|cause| file.failure(&cause))?;
        file.commit()?;
    }
    obj.iter_mut().try_for_each(|obj| obj.write(simulation.world()))?;
    trace.map_or(Ok(()), |trace| trace.finish(simulation.world()))?;
    png.map_or(Ok(()), |file| write_png(file, *size, simulation))?;
    gif.map_or(Ok(()), |(gif, file)| gif.write(simulation, file))?;
    let panels = series.finish()?;
    plot.map_or(Ok(()), |plot| plot.write(panels))?;
    if headless.json { print_json(&summary) } else { terminal::print(summary) }
}

/// One output would silently replace the other. Devices such as `/dev/null` can take both.
pub fn refuse_shared_paths(outputs: &[&Option<PathBuf>]) -> Result<()> {
    let mut seen = Vec::new();
    for output in outputs.iter().copied().flatten() {
        let full = path::absolute(output).unwrap_or_else(|_| output.clone());
        if seen.contains(&full) && (full.is_file() || !full.exists()) {
            return Err(Error::input(format!("{} is given for two outputs", output.display())));
        }
        seen.push(full);
    }
    Ok(())
}
