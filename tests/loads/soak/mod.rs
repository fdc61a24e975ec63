//! Random scenes that look like use. `PBD2D_SEEDS=0..1000 cargo test --test engine loads::soak -- --nocapture` runs any
//! range, prints the rates, and prints each failure as a scene with the fewest bodies that still fail.

mod draft;
mod features;
mod things;
mod verdict;

use std::{ops::Range, time::Instant};

use draft::Draft;
use verdict::{Fault, Verdict};

/// Those that are asked for, or else the first few and those that have found a fault.
fn seeds(few: Range<u64>, telling: &[u64]) -> Vec<u64> {
    match std::env::var("PBD2D_SEEDS") {
        Ok(text) => {
            let (from, to) = text.split_once("..").expect("FROM..TO");
            (from.parse().unwrap()..to.parse().unwrap()).collect()
        }
        Err(_) => few.chain(telling.iter().copied()).collect(),
    }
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
    // A light rigid body is pressed into the wall (65, 155) or lies under a `Direct` one (255), a light `Direct` one is under a
    // jelly (67), a segment slips round a corner (84), and a hinged body is wedged (94).
    for seed in seeds(0..6, &[65, 67, 84, 94, 155, 255]) {
        let draft = things::draft(seed);
        let (started, verdict) = (Instant::now(), Verdict::of(&draft, ""));
        println!("seed {seed}: {:?} in {:.1?}", verdict.faults, started.elapsed());
        let is_wrong = |own: &Verdict| {
            own.is_even || !own.has_warned || own.faults.iter().any(|fault| fault.is_grave())
        };
        let mut remains = false;
        if !verdict.faults.is_empty() && !verdict.is_even {
            let faults = Verdict::of(&draft, "max_substeps: 128").faults;
            remains = !faults.is_empty();
            if remains {
                println!("seed {seed} keeps {faults:?}:\n{}", draft.text("max_substeps: 128"));
            }
        }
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
    let mut failures = Vec::new();
    // A body on a hinge or a slider is fastened to another.
    for seed in seeds(0..12, &[52, 99, 112, 501]) {
        let (draft, started) = (features::draft(seed), Instant::now());
        let faults = Verdict::of(&draft, "").faults;

        println!("seed {seed}: {:.1?}", started.elapsed());
        if let Some(fault) =
            faults.into_iter().find(|fault| matches!(fault, Fault::Error | Fault::Thrown))
        {
            failures.push((seed, fault));
            show(seed, &draft, fault, |_| true);
        }
    }
    assert!(failures.is_empty(), "{failures:?}");
}

#[test]
fn a_fold_that_is_undone_on_the_ground_leaves_no_point_in_it() {
    let faults = Verdict::of(&things::draft(981), "").faults;
    assert!(!faults.contains(&Fault::Escape), "{faults:?}");
}
