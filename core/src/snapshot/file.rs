//! Snapshots as bytes.
//!
//! A 24-byte header (the magic, the format version as `u32`, the length of the rest as `u64` and
//! its CRC-32 as `u32`, all little-endian) is followed by [`Contents`] in MessagePack.

use std::{
    collections::BTreeSet,
    io::{Read, Write},
    path::Path,
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use super::{Snapshot, state::Encoded};
use crate::{
    Error, Id, OutputFile, Registry, Result, Timing, Value, World, limits,
    text::files,
    world::{Member, Roster},
};

const MAGIC: [u8; 8] = *b"PBD2DSNP";
const VERSION: u32 = 1;
const HEADER_BYTES: usize = 24;

#[derive(Serialize, Deserialize)]
struct Contents {
    scene: u32,
    frame: u64,
    timing: Timing,
    #[serde(default)]
    asked_substeps: u32,
    switched_off: BTreeSet<String>,
    next_id: u64,
    entities: Vec<(Id, Member)>,
    states: Vec<Encoded>,
}

struct Header {
    length: u64,
    checksum: u32,
}

impl Header {
    fn split(bytes: &[u8]) -> Result<(Self, &[u8])> {
        if !bytes.starts_with(&MAGIC[..bytes.len().clamp(1, MAGIC.len())]) {
            return Err(Error::input("this is not a pbd2d snapshot"));
        }
        let fields = || {
            let (version, rest) = bytes.get(MAGIC.len()..)?.split_first_chunk()?;
            let (length, rest) = rest.split_first_chunk()?;
            let (checksum, rest) = rest.split_first_chunk()?;
            let (length, checksum) = (u64::from_le_bytes(*length), u32::from_le_bytes(*checksum));
            Some((u32::from_le_bytes(*version), Self { length, checksum }, rest))
        };
        let (version, header, rest) = fields().ok_or_else(truncated)?;
        if version != VERSION {
            return Err(Error::input(format!(
                "the snapshot has format version {version}, and this release reads version {VERSION}"
            )));
        }
        if header.length > limits::SNAPSHOT_BYTES {
            return Err(damaged("it claims to be larger than the limit"));
        }
        Ok((header, rest))
    }
}

fn truncated() -> Error {
    Error::input("the snapshot is truncated")
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::input(format!("the snapshot is damaged: {cause}"))
}

impl Snapshot {
    /// The snapshot as a file holds it. Equal states give equal bytes.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let contents = Contents {
            scene: self.scene,
            frame: self.frame,
            timing: self.timing.clone(),
            asked_substeps: self.asked_substeps,
            switched_off: self.switched_off.clone(),
            next_id: self.roster.next(),
            entities: self.roster.members().map(|(id, member)| (id, member.clone())).collect(),
            states: self.states.iter().map(|saved| saved.encode()).collect::<Result<_>>()?,
        };
        let body = rmp_serde::to_vec_named(&contents).map_err(damaged)?;
        let (length, checksum) = (body.len() as u64, crc32fast::hash(&body));
        let (version, length) = (VERSION.to_le_bytes(), length.to_le_bytes());
        Ok([&MAGIC[..], &version, &length, &checksum.to_le_bytes(), &body].concat())
    }

    /// Reads and verifies what [`Snapshot::to_bytes`] wrote. `registry` must know every state in it.
    pub fn from_bytes(bytes: &[u8], registry: &Registry) -> Result<Self> {
        let (header, body) = Header::split(bytes)?;
        if (body.len() as u64) < header.length {
            return Err(truncated());
        }
        if body.len() as u64 > header.length || crc32fast::hash(body) != header.checksum {
            return Err(damaged("its checksum does not match"));
        }
        let contents: Contents = rmp_serde::from_slice(body).map_err(damaged)?;
        contents.timing.check().map_err(damaged)?;
        if contents.frame.max(contents.next_id) > u64::MAX / 2 {
            return Err(damaged("its counters are out of range"));
        }
        let decode = |saved: &Encoded| {
            let known = registry.states().find(|state| state.name == saved.name);
            let state = known.ok_or_else(|| Error::input("it is not registered"));
            state
                .and_then(|state| (state.decode)(saved))
                .map_err(|error| error.about(format!("the snapshot's state {:?}", saved.name)))
        };
        let snapshot = Self {
            scene: contents.scene,
            switched_off: contents.switched_off,
            timing: contents.timing,
            asked_substeps: contents.asked_substeps,
            frame: contents.frame,
            roster: Arc::new(
                Roster::from_saved(contents.entities, contents.next_id).map_err(damaged)?,
            ),
            states: contents.states.iter().map(decode).collect::<Result<_>>()?,
            file: None,
        };

        let mut trial = World::new(registry);
        snapshot.fill(&mut trial);
        for saved in &snapshot.states {
            saved.verify(&trial).map_err(|error| damaged(error.about(saved.name())))?;
        }
        Ok(snapshot)
    }

    /// Writes the snapshot to a file, which appears whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let mut file = OutputFile::create(path)?;
        file.write_all(&self.to_bytes()?).map_err(|cause| file.failure(&cause))?;
        file.commit()
    }

    /// Reads a file that [`Snapshot::save`] wrote. A truncated or damaged one is refused.
    pub fn load(path: impl AsRef<Path>, registry: &Registry) -> Result<Self> {
        let (path, source) = (path.as_ref(), registry.files());
        let read = || {
            let unreadable = |cause| Error::input(format!("cannot read it: {cause}"));
            let mut file =
                files::open(&*source, path).map_err(unreadable)?.take(HEADER_BYTES as u64);
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes).map_err(unreadable)?;
            // One byte more than the header announces shows a file that is too long.
            file.set_limit(Header::split(&bytes)?.0.length + 1);
            file.read_to_end(&mut bytes).map_err(unreadable)?;
            Self::from_bytes(&bytes, registry)
        };
        let name = path.display().to_string();
        let snapshot = read().map_err(|error| error.about(&name))?;
        Ok(Self { file: Some(name.into()), ..snapshot })
    }
}
