//! The joints that the solver of rigid bodies is given, whichever system lists them.

use glam::DVec2;
use pbd2d_core::{Id, State, Step};
use serde::{Deserialize, Serialize};

use super::Row;
use crate::geometry::Pose;

/// What an end of a [`RigidJoint`] is fixed to, and its pose there.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mount {
    /// A rigid body, in the coordinates of its shape.
    Body(Id, Pose),
    /// The frame in which an entity's components are given.
    Frame(Id, Pose),
}

/// Up to three rows between two mounts, and what they have done.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RigidJoint {
    /// The entity that lists it, and its place there.
    pub key: (Id, [u32; 2]),
    /// The subject's, and the parent's.
    pub mounts: [Mount; 2],
    /// Its demands. Those that hold a coordinate at one value are solved as one.
    pub rows: [Option<Row>; 3],
    /// The last frame for which it was listed.
    pub frame: u64,
    /// What the solver keeps of it.
    pub outcome: JointOutcome,
}

/// What the solver keeps of a [`RigidJoint`].
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct JointOutcome {
    /// For each row, its load in the last substep, in N or N·m.
    pub loads: [f64; 3],
    /// For each row that drives, how far it has got ahead.
    pub slips: [f64; 3],
    /// The last frame in which it was solved. That of sleeping bodies is not.
    pub frame: u64,
    /// The mean force on the subject over that frame, in N.
    pub force: DVec2,
    /// The mean torque on the subject about its mount, in N·m.
    pub torque: f64,
    /// How far its rows are from their laws, in metres and in radians, or for a drive in those a second.
    pub errors: [f64; 2],
}

/// A resource through which any system hands joints to `RigidSolver`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RigidJoints {
    /// By key.
    pub list: Vec<RigidJoint>,
    /// Whether one has been set since the solver last looked.
    #[serde(skip)]
    pub is_changed: bool,
}

impl RigidJoints {
    /// Lists a joint for this frame, or changes it. Call it in the first substep of each frame, before `RigidSolver`.
    /// A joint with the same key and bodies as in the last frame starts from the loads that it had.
    pub fn set(
        &mut self,
        step: &Step,
        key: (Id, [u32; 2]),
        mounts: [Mount; 2],
        rows: [Option<Row>; 3],
    ) {
        let mut joint =
            RigidJoint { key, mounts, rows, frame: step.frame(), outcome: JointOutcome::default() };
        let kind = |joint: &RigidJoint| {
            let ids = joint.mounts.map(|(Mount::Body(id, _) | Mount::Frame(id, _))| id);
            (
                ids,
                joint
                    .rows
                    .map(|row| row.map(|row| (row.coordinate, std::mem::discriminant(&row.law)))),
            )
        };
        match self.list.binary_search_by_key(&key, |joint| joint.key) {
            Ok(index) => {
                if kind(&self.list[index]) == kind(&joint) {
                    joint.outcome = self.list[index].outcome;
                }
                self.list[index] = joint;
            }
            Err(index) => self.list.insert(index, joint),
        }
        self.is_changed = true;
    }

    /// Takes a joint off the list at once.
    pub fn remove(&mut self, key: (Id, [u32; 2])) {
        if let Ok(index) = self.list.binary_search_by_key(&key, |joint| joint.key) {
            self.list.remove(index);
            self.is_changed = true;
        }
    }
}

impl State for RigidJoints {
    const NAME: &'static str = "pbd2d.RigidJoints";
}
