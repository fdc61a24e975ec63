//! Random scenes that look like use. `PBD2D_SEEDS=0..1000 cargo test --test engine loads::soak -- --nocapture` runs any
//! range, prints the rates, and prints each failure as a scene with the fewest bodies that still fail.

mod features;
mod things;
mod verdict;

use std::{ops::Range, time::Instant};

use verdict::{Fault, Verdict};

/// A scene whose things can be left out one by one.
#[derive(Clone)]
struct Draft {
    /// Its entities that always stay, and its materials.
    scenery: String,
    materials: String,
    things: Vec<Thing>,
    actions: String,
    seconds: u64,
    /// Whether it is judged by speed, as its bodies are alike and low down. Otherwise it is by energy, as a heavy body may fling a light one.
    is_gentle: bool,
    /// Whether a place is within the container, and a little beyond.
    holds: fn(pbd2d::glam::DVec2) -> bool,
}

#[derive(Clone)]
struct Thing {
    /// Entities, of which the bodies have names that begin with the same letter.
    text: String,
    /// Whether it hangs, is hinged or rolls.
    may_move: bool,
    /// An action that names it, with a comma.
    action: String,
    letter: char,
}

impl Draft {
    fn text(&self, settings: &str) -> String {
        let things =
            String::from_iter(self.things.iter().map(|thing| format!("        {},\n", thing.text)));
        let Self { scenery, materials, seconds, .. } = self;
        let actions =
            String::from_iter(self.things.iter().map(|thing| &*thing.action)) + &self.actions;
        format!(
            "Scene(\n    frames: {},\n    settings: ({settings}),\n    materials: {{{materials}}},\n    entities: {{\n        {scenery},\n{things}    }},\n    actions: [{actions}],\n)",
            60 * seconds
        )
    }

    fn shrunk(mut self, fails: impl Fn(&Self) -> bool) -> Self {
        for index in (0..self.things.len()).rev() {
            let mut smaller = self.clone();
            smaller.things.remove(index);
            if fails(&smaller) {
                self = smaller;
            }
        }
        self
    }
}

struct Dice(fastrand::Rng);

impl Dice {
    /// With four digits, so that a printed scene can be read.
    fn between(&mut self, least: f64, most: f64) -> f64 {
        rounded(least + (most - least) * self.0.f64())
    }

    /// Evenly by ratio.
    fn spread(&mut self, least: f64, most: f64) -> f64 {
        rounded(least * (most / least).powf(self.0.f64()))
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.0.u32(..count) == 0
    }
}

fn rounded(value: f64) -> f64 {
    format!("{value:.3e}").parse().unwrap()
}

fn seeds(few: Range<u64>) -> Range<u64> {
    let asked = std::env::var("PBD2D_SEEDS").ok();
    asked.map_or(few, |text| {
        text.split_once("..")
            .map(|(from, to)| from.parse().unwrap()..to.parse().unwrap())
            .expect("FROM..TO")
    })
}

/// Prints a failure with as few things as still have this fault.
fn show(seed: u64, draft: &Draft, fault: Fault, fails: impl Fn(&Verdict) -> bool) {
    let smallest = draft.clone().shrunk(|own| {
        let verdict = Verdict::of(own, "");
        verdict.faults.contains(&fault) && fails(&verdict)
    });
    println!("seed {seed} fails with {fault:?}:\n{}", smallest.text(""));
}

#[test]
fn what_people_build_comes_to_rest_whole_or_says_that_it_is_overloaded() {
    let (mut failures, mut counts) = (Vec::new(), [[0; 4]; 2]);
    for seed in seeds(0..6) {
        let draft = things::draft(seed);
        let (started, verdict) = (Instant::now(), Verdict::of(&draft, ""));
        println!("seed {seed}: {:?} in {:.1?}", verdict.faults, started.elapsed());
        let is_wrong = |own: &Verdict| {
            own.is_even || !own.has_warned || own.faults.iter().any(|fault| fault.is_grave())
        };
        let remains = !verdict.faults.is_empty()
            && !verdict.is_even
            && !Verdict::of(&draft, "max_substeps: 128").faults.is_empty();
        let is_failure = !verdict.faults.is_empty() && is_wrong(&verdict);
        let row = [true, !verdict.faults.is_empty(), is_failure, remains];
        counts[usize::from(verdict.is_even)]
            .iter_mut()
            .zip(row)
            .for_each(|(count, is_so)| *count += u32::from(is_so));
        if is_failure {
            failures.push((seed, verdict.is_even, verdict.faults.clone()));
            show(seed, &draft, verdict.faults[0], is_wrong);
        }
    }
    let [[uneven, faulty, silent, remaining], [even, even_faulty, ..]] = counts;
    println!("masses within 10:1: {even_faulty} of {even} have a fault");
    println!(
        "others: {faulty} of {uneven} have one, {silent} grave or without a warning, and {remaining} with max_substeps: 128"
    );
    assert!(
        failures.is_empty() && f64::from(remaining) <= 0.03 * f64::from(uneven),
        "{failures:?}"
    );
}

#[test]
fn mixed_features_gain_no_speed_from_nothing() {
    let (mut failures, mut times) = (Vec::new(), Vec::new());
    for seed in seeds(0..12) {
        let (draft, started) = (features::draft(seed), Instant::now());
        let faults = Verdict::of(&draft, "").faults;
        times.push((started.elapsed(), seed));
        println!("seed {seed}: {:.1?}", started.elapsed());
        if let Some(fault) =
            faults.into_iter().find(|fault| matches!(fault, Fault::Error | Fault::Thrown))
        {
            failures.push((seed, fault));
            show(seed, &draft, fault, |_| true);
        }
    }
    times.sort_unstable_by(|a, b| b.cmp(a));
    println!(
        "{} of {} fail. The slowest, with their seeds: {:.2?}",
        failures.len(),
        times.len(),
        &times[..times.len().min(12)]
    );
    assert!(failures.is_empty(), "{failures:?}");
}
