//! `pbd2d view`, and `pbd2d` alone.

use std::path::PathBuf;

use pbd2d::OutputFile;

use super::{
    arguments::{HeadlessArguments, ViewArguments},
    headless::Headless,
    profile::Report,
};
use crate::{
    catalog::Catalog,
    draw::Framing,
    export::{Gif, Trace},
    failure::{Failure, Outcome},
    overrides::Overrides,
    terminal,
    viewer::{self, Disk, Session},
};

/// Where the default demo is drawn when there is no window to show it in.
const FALLBACK_GIF: &str = "pbd2d.gif";

pub fn view(arguments: ViewArguments, catalog: Catalog) -> Outcome {
    let ViewArguments { scene, tuning, tracing, paused } = arguments;
    let scene = scene.unwrap_or_else(|| catalog.default_name().into());
    let overrides = tuning.load(catalog.registry())?;
    let mut session = Session::new(catalog, scene, overrides, Box::new(Disk))?;
    let file = tracing.trace.map(OutputFile::create).transpose()?;
    session.recording.trace = file.map(|file| Trace::new(file, tracing.every));
    session.paused = paused;
    // Without a window, nobody can see that it waits for a mend.
    let refusal = session.error().cloned();
    viewer::show(session).map_err(|failure| match (failure, refusal) {
        (Failure::NoWindow(_), Some(refusal)) => refusal.into(),
        (failure, _) => failure,
    })
}

/// Shows the default demo in the best way that the machine allows.
pub fn welcome(catalog: Catalog) -> Outcome {
    let scene = PathBuf::from(catalog.default_name());
    let session =
        Session::new(catalog.clone(), scene.clone(), Overrides::default(), Box::new(Disk))?;
    let cause = match viewer::show(session) {
        Err(Failure::NoWindow(cause)) => cause,
        shown => return shown,
    };
    terminal::remark("note", format_args!("{cause}, so {scene:?} runs without a window"));

    let mut run =
        Headless::start(&HeadlessArguments { scene, ..Default::default() }, None, &catalog)?;
    let framing = Framing::foreseen(&run.simulation, &run.scene, catalog.registry());
    let (mut gif, file) = (Gif::new(None, &framing), OutputFile::create(FALLBACK_GIF)?);
    let (report, _) = Report::measure(&mut run, &Default::default(), |simulation| {
        gif.observe(simulation);
        Ok(())
    })?;
    gif.write(&run.simulation, file)?;
    report.print_table(&Default::default())?;
    terminal::print(format_args!("Wrote {FALLBACK_GIF}. For more, add --help."))
}
