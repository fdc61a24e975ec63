//! `pbd2d sweep`: one scene with many values.

mod plan;
mod results;

use std::{
    collections::BTreeSet,
    ffi::OsString,
    fs::File,
    io::Write,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
        mpsc,
    },
    thread,
};

use pbd2d::{Error, OutputFile, Registry, Result, Scene, Simulation};
use signal_hook::{consts::TERM_SIGNALS, flag};

use super::{
    arguments::SweepArguments,
    headless::{Headless, print_json, progress_bar},
    profile::Report,
    run::refuse_shared_paths,
};
use crate::{
    assignment::Assignment,
    catalog::Catalog,
    export::plot::PlotFile,
    failure::{Failure, Outcome},
    overrides::Overrides,
    terminal,
};
use plan::Plan;
use results::Results;

/// `words` are the whole command line.
pub fn sweep(arguments: &SweepArguments, words: &[OsString], catalog: &Catalog) -> Outcome {
    let (headless, registry) = (&arguments.measure.headless, catalog.registry());
    let plan = Plan::new(arguments)?;
    let own =
        |path: &Option<PathBuf>| arguments.run.map_or(path.clone(), |run| numbered(path, run));
    let (csv, plot) = (own(&arguments.csv), own(&headless.plot));
    refuse_shared_paths(&[&csv, &plot])?;
    refuse_shared_paths(&[
        &headless.series,
        &arguments.measure.chrome_trace,
        &arguments.run.and(arguments.csv.clone()),
    ])?;
    let overrides = Overrides { set: Vec::new(), ..headless.tuning.load(registry)? };
    let base = overrides.apply(catalog.scene(&headless.scene)?, registry)?;
    let mut results = Results::new(&plan, &plan.check(&base, registry)?, arguments.timed);
    if arguments.commands {
        return print_commands(words, plan.count);
    }

    let plot = plot.as_deref().map(PlotFile::create).transpose()?;
    let mut log = csv.map(|path| Log::create(path, &results.csv_header())).transpose()?;
    let runs = arguments.run.map_or(0..plan.count, |run| run - 1..run);
    let sweep = Sweep { arguments, plan: &plan, base, registry, stop: stop_on_signal()? };
    let (bar, mut said) = (progress_bar("run", 0, runs.len() as u64), BTreeSet::new());
    sweep.make(runs.clone(), |run, outcome, mut notes| {
        notes.retain(|note| said.insert(note.clone()));
        notes.extend(outcome.as_ref().err().map(ToString::to_string));
        bar.suspend(|| {
            notes.iter().for_each(|note| {
                terminal::remark("warning", format_args!("run {}: {note}", run + 1))
            })
        });
        bar.inc(1);
        results.runs.insert(run, outcome);
        log.iter_mut().try_for_each(|log| log.add(&results.csv_row(run)))
    })?;
    drop(bar);

    log.map_or(Ok(()), |log| log.sort(&results))?;
    let panels = || {
        if arguments.measure.convergence.is_some() {
            results.convergence_plot()
        } else {
            results.plot()
        }
    };
    plot.map_or(Ok(()), |plot| plot.write(panels()))?;
    if headless.json { print_json(&results.json()) } else { terminal::print(results.table()) }?;
    match results.runs.first_key_value() {
        _ if results.runs.len() < runs.len() => Err(Failure::Machine(format!(
            "interrupted after {} of {} runs",
            results.runs.len(),
            runs.len()
        ))),
        Some((_, Err(error))) if results.runs.values().all(Result::is_err) => {
            Err(error.clone().into())
        }
        _ => Ok(()),
    }
}

/// `NAME.csv` becomes `NAME-0001.csv`.
fn numbered(path: &Option<PathBuf>, run: usize) -> Option<PathBuf> {
    let path = path.as_deref()?;
    let mut name = path.file_stem()?.to_owned();
    name.push(format!("-{run:04}"));
    Some(path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default()))
}

/// Each line is the whole sweep with `--run`, so that all give the same columns.
fn print_commands(words: &[OsString], count: usize) -> Outcome {
    let mut quoted = Vec::new();
    for (before, word) in
        [&words[0]].into_iter().chain(words).zip(words).filter(|(_, word)| *word != "--commands")
    {
        let unfit = || Error::input(format!("{word:?} cannot stand in a command of one line"));
        let word = word.to_str().ok_or_else(unfit)?;
        let flag = ["--set=", "--vary="].into_iter().find(|flag| word.starts_with(flag));
        let flag = flag.or((before == "--set" || before == "--vary").then_some(""));
        let assignment = flag.and_then(|flag| {
            Some(format!("{flag}{}", word[flag.len()..].parse::<Assignment>().ok()?))
        });
        let word = Some(assignment.as_deref().unwrap_or(word))
            .filter(|word| !word.contains(char::is_control));
        quoted.push(
            word.and_then(|word| shlex::try_quote(word).ok()).ok_or_else(unfit)?.into_owned(),
        );
    }
    let (program, rest) = (quoted[..2].join(" "), quoted[2..].join(" "));
    (1..=count).try_for_each(|run| terminal::print(format_args!("{program} --run {run} {rest}")))
}

/// A flag that the first Ctrl-C or request to end raises. A second ends the process.
fn stop_on_signal() -> Outcome<Arc<AtomicBool>> {
    let stop = Arc::new(AtomicBool::new(false));
    let hooked = TERM_SIGNALS.iter().try_for_each(|signal| {
        flag::register_conditional_default(*signal, stop.clone())?;
        flag::register(*signal, stop.clone()).map(drop)
    });
    hooked.map(|()| stop).map_err(|cause| Failure::Machine(cause.to_string()))
}

struct Sweep<'a> {
    arguments: &'a SweepArguments,
    plan: &'a Plan,
    base: Scene,
    registry: &'a Registry,
    stop: Arc<AtomicBool>,
}

impl Sweep<'_> {
    /// Hands `take` each run as it ends, with its warnings.
    fn make(
        &self,
        runs: std::ops::Range<usize>,
        mut take: impl FnMut(usize, Result<Report>, Vec<String>) -> Outcome,
    ) -> Outcome {
        let SweepArguments { timed, measure, .. } = self.arguments;
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let workers = if *timed || measure.system.is_some() {
            1
        } else {
            (cores / measure.headless.tuning.threads.unwrap_or(1).max(1)).clamp(1, runs.len())
        };
        let (next, (sender, receiver)) = (AtomicUsize::new(runs.start), mpsc::channel());
        let threads = measure.headless.tuning.threads.or((workers > 1).then_some(1));
        thread::scope(|scope| {
            for sender in std::iter::repeat_n(sender, workers) {
                scope.spawn(|| {
                    let sender = sender;
                    for run in std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
                        .take_while(|run| *run < runs.end)
                    {
                        let mut notes = Vec::new();
                        let outcome = self.run(run, threads, &mut notes);
                        if self.stop.load(Relaxed) || sender.send((run, outcome, notes)).is_err() {
                            break;
                        }
                    }
                });
            }
            let outcome =
                receiver.iter().try_for_each(|(run, outcome, notes)| take(run, outcome, notes));
            // From now on a signal ends the process, as it did before.
            self.stop.store(true, Relaxed);
            outcome
        })
    }

    fn run(&self, run: usize, threads: Option<usize>, notes: &mut Vec<String>) -> Result<Report> {
        let scene = self.plan.scene(run, &self.base, self.registry)?;
        let mut simulation = Simulation::new(&scene, self.registry)?;
        threads.map_or(Ok(()), |threads| simulation.set_threads(threads))?;
        let mut arguments = self.arguments.measure.clone();
        arguments.headless.plot = None;
        for path in [&mut arguments.headless.series, &mut arguments.chrome_trace] {
            *path = numbered(path, run + 1);
        }
        let warnings = simulation.warnings().iter().map(ToString::to_string).collect();
        let mut headless = Headless {
            notes: Some(warnings),
            ..Headless::new(scene, simulation, &arguments.headless)
        };
        let goes_on = |_: &Simulation| {
            if self.stop.load(Relaxed) { Err(Error::input("interrupted")) } else { Ok(()) }
        };
        let outcome = Report::measure(&mut headless, &arguments, goes_on);
        *notes = headless.notes.unwrap_or_default();
        outcome.map(|(report, _)| report)
    }
}

/// The CSV file. It has each row as soon as there is one, whatever then becomes of the process.
struct Log {
    path: PathBuf,
    file: File,
}

fn unwritable(path: &Path, cause: &std::io::Error) -> Failure {
    Failure::Machine(format!("cannot write {}: {cause}", path.display()))
}

impl Log {
    fn create(path: PathBuf, header: &[u8]) -> Outcome<Self> {
        let mut log =
            Self { file: File::create(&path).map_err(|cause| unwritable(&path, &cause))?, path };
        log.add(header).map(|()| log)
    }

    fn add(&mut self, row: &[u8]) -> Outcome {
        self.file.write_all(row).map_err(|cause| unwritable(&self.path, &cause))
    }

    /// Puts the rows in the order of the runs, unless they have gone down a pipe.
    fn sort(self, results: &Results<'_>) -> Result<()> {
        if !self.path.symlink_metadata().is_ok_and(|found| found.is_file()) {
            return Ok(());
        }
        let mut file = OutputFile::create(&self.path)?;
        for row in [results.csv_header()]
            .into_iter()
            .chain(results.runs.keys().map(|run| results.csv_row(*run)))
        {
            file.write_all(&row).map_err(|cause| file.failure(&cause))?;
        }
        file.commit()
    }
}
