//! The listed joints, dealt to cells for the length of a frame.

use pbd2d_components::body::{frame_pose, is_carried};
use pbd2d_components::geometry::Pose;
use pbd2d_components::joints::{JointOutcome, Mount, RigidJoints};
use pbd2d_core::{Id, Step, World};

use super::members::{Member, Members};
use super::nodes::{Nodes, Twist};
use super::sweeps::{Cells, Joint};

#[derive(Default)]
pub struct JointPlan {
    /// Where the nodes of frames begin, once there is a plan for this frame.
    first_node: Option<usize>,
    /// Whether bodies have woken since it was made.
    pub is_stale: bool,
    /// The frames that move, with their nodes.
    carried: Vec<(Id, u32)>,
    /// The joints that are for another solver.
    pub handed: Vec<Joint>,
}

impl JointPlan {
    /// Forgets the last frame's.
    pub fn reset(&mut self, cells: &mut Cells) {
        self.first_node = None;
        self.carried.clear();
        self.handed.clear();
        cells.list.iter_mut().for_each(|cell| cell.joints.clear());
    }

    /// Brings the cells into line with the list, and the frames into this substep.
    pub fn update(
        &mut self,
        world: &World,
        (members, nodes): (&Members, &mut Nodes),
        cells: &mut Cells,
        step: &Step,
    ) {
        let Some(mut joints) = world.resource_mut::<RigidJoints>() else { return };
        if std::mem::take(&mut joints.is_changed) | std::mem::take(&mut self.is_stale)
            || self.first_node.is_none()
        {
            let is_first = self.first_node.is_none();
            self.store(&mut joints, cells);
            nodes.truncate(*self.first_node.get_or_insert(nodes.list.len()));
            self.carried.clear();
            self.handed.clear();
            cells.list.iter_mut().for_each(|cell| cell.joints.clear());
            joints.list.retain(|joint| joint.frame == step.frame());
            for joint in &mut joints.list {
                let [Some(first), Some(second)] =
                    joint.mounts.map(|mount| self.mount(world, mount, (members, nodes), step))
                else {
                    continue;
                };
                let ends = [first.0, second.0];
                let moves = |end: &u32| (*end as usize) < nodes.in_blocks();
                if ends[0] == ends[1]
                    || !ends.iter().any(moves)
                    || ends.iter().any(|end| moves(end) && !nodes.get(*end).0.is_awake)
                {
                    continue;
                }
                if is_first || joint.outcome.frame != step.frame() {
                    (joint.outcome.force, joint.outcome.torque, joint.outcome.frame) =
                        (Default::default(), 0.0, step.frame());
                }
                let ((cell, in_cell), locals) = (cells.find(ends, nodes), [first.1, second.1]);
                match nodes.is_delegated(ends) {
                    true => self.handed.push(Joint::new(joint, [ends; 2], locals)),
                    false => {
                        cells.list[cell].joints.push(Joint::new(joint, [ends, in_cell], locals))
                    }
                }
            }
        }
        for &(id, node) in &self.carried {
            let [from, to] =
                [step.start_time(), step.end_time()].map(|time| frame_pose(world, id, time));
            nodes.steer(node, from, Twist::between(from, to, step.dt()), false);
        }
    }

    /// The node of a mount, and its pose on that.
    fn mount(
        &mut self,
        world: &World,
        mount: Mount,
        (members, nodes): (&Members, &mut Nodes),
        step: &Step,
    ) -> Option<(u32, Pose)> {
        match mount {
            Mount::Body(id, pose) => {
                let member = &members.list[members.find_rigid(id)? as usize];
                Some((member.node, member.local.nest(pose)))
            }
            Mount::Frame(id, pose) => {
                let node = nodes.add_fixed(frame_pose(world, id, step.start_time()));
                self.carried.extend(is_carried(world, id).then_some((id, node)));
                Some((node, pose))
            }
        }
    }

    /// Hands back what the joints have done, and tells the members of assemblies what they have received.
    pub fn finish(
        &self,
        world: &World,
        (members, nodes): (&mut Members, &Nodes),
        cells: &Cells,
        step: &Step,
    ) {
        let Some(mut joints) = world.resource_mut::<RigidJoints>() else { return };
        self.store(&mut joints, cells);
        for joint in joints.list.iter().filter(|joint| joint.outcome.frame == step.frame()) {
            let (JointOutcome { force, torque, .. }, Mount::Body(subject, mount)) =
                (joint.outcome, joint.mounts[0])
            else {
                continue;
            };
            let Some(subject) = members.find_rigid(subject) else { continue };
            let Member { node, local, .. } = members.list[subject as usize];
            let place = nodes.get(node).0.pose.nest(local).apply(mount.at);
            let parent = if let Mount::Body(id, _) = joint.mounts[1] {
                members.find_rigid(id)
            } else {
                None
            };
            for (member, time) in [(Some(subject), step.frame_dt()), (parent, -step.frame_dt())] {
                if let Some(member) = member.map(|member| &mut members.list[member as usize]) {
                    member.receive(
                        nodes.get(member.node).0.pose,
                        force * time,
                        place,
                        torque * time,
                    );
                }
            }
        }
    }

    fn store(&self, joints: &mut RigidJoints, cells: &Cells) {
        for joint in cells.list.iter().flat_map(|cell| &cell.joints).chain(&self.handed) {
            if let Ok(index) = joints.list.binary_search_by_key(&joint.key, |listed| listed.key) {
                joints.list[index].outcome = joint.outcome;
            }
        }
    }
}
