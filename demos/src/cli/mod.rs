//! The command line.

mod accuracy;
mod against;
mod arguments;
mod check;
mod compare;
mod headless;
mod profile;
mod reference;
mod run;
mod series;
mod sweep;
mod times;
mod track;
mod view;

use std::ffi::OsString;

use clap::Parser;

use crate::{
    catalog::Catalog,
    failure::{Failure, Outcome},
    import, modes, terminal,
};
use arguments::{Arguments, Command};

/// Does what the `words` after a program's name ask.
pub fn run(catalog: Catalog, words: Vec<OsString>) -> Outcome {
    let program = std::env::args_os().next().unwrap_or("pbd2d".into());
    let words = [vec![program], words].concat();
    let arguments = match Arguments::try_parse_from(&words) {
        Ok(arguments) => arguments,
        Err(error) if error.use_stderr() => return Err(Failure::Usage(error)),
        Err(help) => return help.print().map_err(terminal::unwritable),
    };
    let Some(command) = arguments.command else { return view::welcome(catalog) };
    let registry = catalog.registry();
    match command {
        Command::View(arguments) => view::view(arguments, catalog),
        Command::Run(arguments) => run::run(&arguments, &catalog),
        Command::Profile(arguments) => match &arguments.against {
            Some(file) => against::compare(&arguments.measure.headless, file, &catalog),
            None => profile::profile(&arguments, &catalog),
        },
        Command::Sweep(arguments) => sweep::sweep(&arguments, &words, &catalog),
        Command::Check { file, set } => check::check(&file, set, &catalog),
        Command::Import { file } => {
            let imported = import::import(&file, registry)?;
            terminal::warn(&imported.warnings);
            terminal::print(imported.scene)
        }
        Command::List => terminal::print(reference::scenes(&catalog)),
        Command::Systems => terminal::print(reference::registered(registry)),
        Command::Schedule { name, sections } => match name {
            Some(name) => terminal::print(modes::text(&name)?.trim_end()),
            None if sections => terminal::print(registry.standard_schedule().outline(registry)),
            None => terminal::print(registry.standard_schedule()),
        },
        Command::Compare { plot } => compare::compare(plot.as_deref(), registry),
    }
}
