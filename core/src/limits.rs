//! What a scene may ask for. Past a limit, loading fails before the memory is allocated.

/// Bytes in a scene, schedule, image or OBJ file, and in a scene once its templates are written out.
pub const FILE_BYTES: u64 = 64 << 20;
/// Bytes in a scene once its copies are written out as well.
pub const COPIED_BYTES: u64 = 2 << 30;
/// Bytes in a snapshot file.
pub const SNAPSHOT_BYTES: u64 = 8 << 30;
/// Depth of brackets in a file, of files that include files, of groups, and of repeats and sections.
pub const NESTING: usize = 64;
/// Points in a world.
pub const POINTS: u64 = 10_000_000;
/// Points along the outline and holes of one polygon. Meshing time grows with their square.
pub const OUTLINE_POINTS: u64 = 100_000;
/// Pixels along a side of an image.
pub const IMAGE_SIDE: u32 = 8192;
/// Entities in a world, copies included.
pub const ENTITIES: u64 = 1_000_000;
/// Bytes in an entity's name, with the names of its groups.
pub const NAME_BYTES: usize = 1024;
/// Frames a second.
pub const RATE: f64 = 1e6;
/// Substeps in a frame.
pub const SUBSTEPS: u32 = 10_000;
/// System calls in one stage, with its repeats written out.
pub const CALLS_PER_STAGE: u64 = 10_000;
/// System calls in one frame.
pub const CALLS_PER_FRAME: u64 = 2_000_000;
/// Threads of a simulation.
pub const THREADS: usize = 1024;
/// Size of any number in a scene or a schedule.
pub const MAGNITUDE: f64 = 1e15;

/// Pairs of colliders whose boxes meet, among so many `colliders`. A pair takes a few kilobytes.
pub const fn pairs(colliders: usize) -> usize {
    2_000_000 + 8 * colliders
}
