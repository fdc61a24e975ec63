//! Feeds the readers of RON, OBJ and snapshots with spoilt files: `fuzz ron|obj|snapshot SECONDS [FIRST_SEED]`.
//!
//! It ends at the first panic, or at the first case that takes too long or too much memory, and gives its seed.

use std::{
    fs,
    path::Path,
    sync::mpsc,
    time::{Duration, Instant},
};

use fastrand::Rng;
use pbd2d::{Asset, Result, Snapshot, prelude::*};

const PATIENCE: Duration = Duration::from_secs(60);
const MOST_BYTES: u64 = 2 << 30;
/// A snapshot's header ends with the length and the checksum of the rest.
const HEADER: usize = 24;

const WORDS: &str = "0 -1 1 2 3 7 0.5 -0 1e-9 1e15 4294967295 NaN inf ( ) [ ] { } , : \" \\ / // /* # r# r#\" Some( None \n \r \0 \u{85} \u{200e} é \nf \nv \nl \np";
const MESHES: [&str; 3] = [
    "v 0 0\nv 5 0\nv 5 3\nv 0 3\nv 1 1\nv 1 2\nv 2 2\nv 2 1\nf 1 2 3 4 1 5 6 7 8 5\n",
    "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 0 0\nv 1 1 0\nv 0 1 0\nv 2 0 0\nf 1 2 3\nf 4/1 5//2 -2\nf 1 2 7\nl 2 7 3\n",
    "v 0 0 0\nv 2 0 0\nv 2 0 1\nv 1 0 1\nv 1 0 2\nv 0 0 2\nv 3 0 0\nv 3 0 1\nf 3 4 5 6 \\\n1 2\nf 2 7 8 3\n",
];

fn spoil(mut bytes: Vec<u8>, random: &mut Rng) -> Vec<u8> {
    let words = Vec::from_iter(WORDS.split(' '));
    for _ in 0..random.usize(1..4) {
        let mut stretch = |longest| {
            let start = random.usize(..=bytes.len());
            start..bytes.len().min(start + random.usize(..=longest))
        };
        let (short, long, other) = (stretch(2), stretch(40), stretch(40));
        match random.u8(..8) {
            0 => drop(bytes.drain(long)),
            1 => drop(bytes.splice(short, bytes[other].to_vec())),
            2 | 3 => drop(bytes.splice(short, words[random.usize(..words.len())].bytes())),
            4 => bytes[short].fill_with(|| random.u8(..)),
            5 => bytes[short].iter_mut().for_each(|byte| *byte ^= 1 << random.u8(..8)),
            _ => bytes[short.start..]
                .iter_mut()
                .filter(|byte| byte.is_ascii_digit())
                .take(1)
                .for_each(|byte| *byte = random.u8(b'0'..=b'9')),
        }
    }
    bytes
}

/// Each fixture's scene as a path, and its snapshot.
fn fixtures() -> Vec<(std::path::PathBuf, Vec<u8>)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/v1");
    let mut paths =
        Vec::from_iter(fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()));
    paths.sort();
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "snapshot"));
    paths.iter().map(|path| (path.with_extension("ron"), fs::read(path).unwrap())).collect()
}

fn read(
    kind: &str,
    (path, snapshot): &(std::path::PathBuf, Vec<u8>),
    registry: &Registry,
    random: &mut Rng,
) -> Result<Simulation> {
    match kind {
        "ron" => {
            let text = spoil(fs::read(path).unwrap(), random);
            let text = pbd2d::Decoded::new("spoilt", &text, None).text;
            let text =
                text.replace("\"parts/", &format!("\"{}/", path.with_file_name("parts").display()));
            Simulation::new(&Scene::from_ron("spoilt", &text, registry)?, registry)
        }
        "obj" => {
            let text = spoil(MESHES[random.usize(..MESHES.len())].into(), random);
            let body = Body::new(Obj::new(Asset::from_bytes("spoilt", text)).weld(random.bool()));
            let plate =
                Blueprint::new().with(body).with(EdgeLength::default()).with(Collider::default());
            Simulation::new(&Scene::new().with_entity("plate", plate), registry)
        }
        _ => {
            // With a true checksum, or the reader would get no further.
            let body = spoil(snapshot[HEADER..].to_vec(), random);
            let (length, checksum) =
                ((body.len() as u64).to_le_bytes(), crc32fast::hash(&body).to_le_bytes());
            let snapshot = Snapshot::from_bytes(
                &[&snapshot[..HEADER - 12], &length, &checksum, &body].concat(),
                registry,
            )?;
            let mut simulation = Simulation::new(&Scene::load(path, registry)?, registry)?;
            simulation.restore(&snapshot).map(|()| simulation)
        }
    }
}

fn main() {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let number = |index: usize| {
        arguments.get(index).map(|text| text.parse::<u64>().expect("a whole number"))
    };
    let (seconds, first) = (
        number(1).expect("usage: fuzz ron|obj|snapshot SECONDS [FIRST_SEED]"),
        number(2).unwrap_or(0),
    );
    let (kind, (report, reports)) = (arguments[0].clone(), mpsc::sync_channel(0));
    std::thread::spawn(move || {
        let (registry, fixtures) = (pbd2d::registry(), fixtures());
        for seed in first.. {
            let (mut random, mut is_accepted) = (Rng::with_seed(seed), false);
            let fixture = &fixtures[random.usize(..fixtures.len())];
            let heap = allocation_counter::measure(|| {
                is_accepted = read(&kind, fixture, &registry, &mut random).is_ok()
            });
            assert!(heap.bytes_max < MOST_BYTES, "it took {} bytes", heap.bytes_max);
            _ = report.send(is_accepted);
        }
    });
    let (start, mut seed, mut accepted) = (Instant::now(), first, 0);
    while start.elapsed().as_secs() < seconds {
        accepted += u64::from(
            reports.recv_timeout(PATIENCE).unwrap_or_else(|cause| panic!("seed {seed}: {cause}")),
        );
        seed += 1;
    }
    println!("{} cases, of which {accepted} were accepted and the rest refused", seed - first);
}
