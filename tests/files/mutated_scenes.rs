//! However a valid scene is spoilt, it is refused with a position or it runs: no panic and no hang.
//!
//! The seed is fixed. Set `PROPTEST_RNG_SEED` and `PROPTEST_CASES` to search further.

use std::{ops::Range, sync::mpsc, thread, time::Duration};

use pbd2d::{ErrorKind, Sketch, Snapshot, prelude::*};
use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
    test_runner::RngSeed,
};

use crate::common;

const SCENE: &str = include_str!("../scenes/everything.ron");

/// A case takes milliseconds, so this tells a hang even on a crowded machine.
const PATIENCE: Duration = Duration::from_secs(60);

const NUMBERS: &[&str] = &[
    "0",
    "-0.0",
    "1",
    "-1",
    "2",
    "3",
    "0.5",
    "7",
    "50",
    "1e-3",
    "1e-9",
    "1e-15",
    "1e-200",
    "5e-324",
    "1e6",
    "-1e9",
    "1e15",
    "-1e15",
    "1e308",
    "4294967295",
    "18446744073709551616",
    "NaN",
    "inf",
];

const SNIPPETS: &[&str] = &[
    "",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "()",
    "[]",
    ",",
    ":",
    "\"",
    "\\",
    "\\u{",
    "'",
    "/",
    "//",
    "/*",
    "#",
    "#![",
    "r#\"",
    "b\"",
    ".",
    "-",
    "e",
    "_",
    "0x",
    "\n",
    "\r",
    "\0",
    "\u{feff}",
    "é",
    "🙂",
    "None",
    "Some(",
    "Some((0, 1))",
    "r#",
    "\u{200e}",
    "\u{85}",
    "File",
    "\"ball\"",
    "\"crane\"",
    "\"block\"",
    "Lock(points: [1]),",
];

fn config() -> ProptestConfig {
    let mut config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(2);
    }
    config
}

/// The stretches of `text` whose characters all `belong`.
fn runs(text: &str, belong: impl Fn(char) -> bool) -> Vec<Range<usize>> {
    let pieces = text.split(|character| !belong(character)).filter(|piece| !piece.is_empty());
    let start = |piece: &str| piece.as_ptr().addr() - text.as_ptr().addr();
    pieces.map(|piece| start(piece)..start(piece) + piece.len()).collect()
}

fn numbers(text: &str) -> Vec<Range<usize>> {
    let mut words =
        runs(text, |character| character.is_alphanumeric() || ".-#".contains(character));
    words.retain(|word| text[word.clone()].parse::<f64>().is_ok());
    words
}

fn exercise(text: &str) {
    let mut simulation = match common::try_start(text) {
        Ok(simulation) => simulation,
        Err(error) => {
            assert!(error.location().is_some(), "no position: {error}");
            return;
        }
    };
    for _ in 0..5 {
        if let Err(error) = simulation.step() {
            assert_eq!(error.kind(), ErrorKind::Diverged, "{error}");
            return;
        }
    }
    simulation.draw(&mut Sketch::default());
    let bytes = simulation.snapshot().to_bytes().unwrap();
    simulation.restore(&Snapshot::from_bytes(&bytes, &pbd2d::registry()).unwrap()).unwrap();
}

fn survives(text: String) -> Result<(), TestCaseError> {
    // A valid mesh of a million points would outlast the patience without being a hang.
    prop_assume!(!text.contains("spacing: 1e-3"));
    let changed = text.lines().filter(|line| !SCENE.contains(line)).collect::<Vec<_>>().join("\n");
    let (done, finished) = mpsc::channel();
    thread::spawn(move || {
        exercise(&text);
        done.send(())
    });
    let outcome = finished.recv_timeout(PATIENCE);
    outcome.map_err(|cause| TestCaseError::fail(format!("{cause}, with the lines\n{changed}")))
}

#[test]
fn the_scene_itself_runs_without_warnings() {
    let mut simulation = common::try_start(SCENE).unwrap();
    common::run(&mut simulation, 90);
    assert!(simulation.warnings().is_empty(), "{:?}", simulation.warnings());
}

#[test]
fn every_truncation_is_refused_with_a_position() {
    let registry = pbd2d::registry();
    for end in 0..SCENE.trim_end().len() {
        let outcome = Scene::from_ron("test.ron", &SCENE[..end], &registry);
        // The name alone is an empty scene, as `StepStart` alone is a system.
        let is_bare_name = SCENE[..end].ends_with("\nScene");
        assert!(is_bare_name || outcome.unwrap_err().location().is_some(), "cut at {end}");
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn with_other_numbers(edits in vec((any::<Index>(), select(NUMBERS)), 1..4)) {
        let mut text = SCENE.to_owned();
        for (place, number) in edits {
            text.replace_range(place.get(&numbers(&text)).clone(), number);
        }
        survives(text)?;
    }

    #[test]
    fn with_other_characters(edits in vec((any::<Index>(), 0..4_usize, select(SNIPPETS)), 1..3)) {
        let mut text = SCENE.to_owned();
        for (place, length, snippet) in edits {
            let start = text.floor_char_boundary(place.index(text.len()));
            text.replace_range(start..text.floor_char_boundary(start + length), snippet);
        }
        survives(text)?;
    }

    #[test]
    fn with_a_word_or_a_line_from_elsewhere(to: Index, from: Index, whole_line: bool) {
        let pieces = runs(SCENE, |it| if whole_line { it != '\n' } else { it.is_alphanumeric() });
        let mut text = SCENE.to_owned();
        text.replace_range(to.get(&pieces).clone(), &SCENE[from.get(&pieces).clone()]);
        survives(text)?;
    }
}
