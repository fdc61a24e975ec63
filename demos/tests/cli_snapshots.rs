//! `--save` and `--resume`.

mod cli_support;

use cli_support::{Folder, SMALL, frames};

/// A folder with the state after 13 frames as `saved`.
fn with_snapshot() -> Folder {
    let folder = Folder::new();
    folder.run("run small.ron --frames 13 --save saved");
    folder
}

#[test]
fn a_resumed_run_ends_like_an_unbroken_one() {
    let folder = with_snapshot();
    folder.run("run small.ron --resume saved --frames 20 --save saved");
    let resumed = folder.json("run small.ron --resume saved --frames 27");
    assert_eq!(resumed["frames"], 27);
    assert_eq!(resumed["hash"], folder.json("run small.ron --frames 60")["hash"]);
}

#[test]
fn a_resumed_trace_goes_on_counting() {
    let folder = with_snapshot();
    folder.run("run small.ron --resume saved --frames 9 --every 5 --trace resumed");
    folder.run("run small.ron --frames 22 --trace whole");
    let (resumed, whole) = (folder.json_lines("resumed"), folder.json_lines("whole"));
    assert_eq!(frames(&resumed), [13, 15, 20, 22]);
    assert_eq!(resumed, [13, 15, 20, 22].map(|frame| whole[frame].clone()));
}

#[test]
fn a_snapshot_keeps_its_substeps_unless_they_are_given() {
    let folder = Folder::new();
    let hash = |flags| folder.json(&format!("run small.ron {flags}"))["hash"].take();
    folder.run("run small.ron --frames 0 --substeps 3 --save saved");
    assert_eq!(hash("--resume saved"), hash("--substeps 3"));
    assert_eq!(hash("--resume saved --substeps 5"), hash("--substeps 5"));
}

#[test]
fn a_truncated_snapshot_is_refused() {
    let folder = with_snapshot();
    let bytes = folder.read("saved");
    for length in [5, 24, bytes.len() / 2, bytes.len() - 1] {
        folder.write("cut", &bytes[..length]);
        folder.fail("run small.ron --resume cut", 2, "cut: the snapshot is truncated");
    }
}

#[test]
fn a_damaged_snapshot_is_refused() {
    let folder = with_snapshot();
    let mut bytes = folder.read("saved");
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    folder.write("flipped", bytes);
    folder.fail("run small.ron --resume flipped", 2, "damaged");
}

#[test]
fn other_files_are_refused() {
    let folder = with_snapshot();
    folder.write("other.ron", SMALL.replace("a rope", "a string"));
    folder.fail("run other.ron --resume saved", 2, "another scene");
    folder.fail("run small.ron --resume small.ron", 2, "not a pbd2d snapshot");
    folder.fail("run small.ron --resume missing", 2, "missing: cannot read");
}
