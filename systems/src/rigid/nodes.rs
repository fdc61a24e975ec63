//! What the solver moves: a node is one rigid body, an assembly of them, or something that nothing pushes.

use glam::{DMat2, DVec2};
use pbd2d_components::geometry::{Pose, angle_between, direction};

/// A velocity and a spin in radians a second, or an impulse and its moment. It fills half a cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub struct Twist {
    pub linear: DVec2,
    pub angular: f64,
    pub padding: f64,
}

impl Twist {
    #[inline(always)]
    pub fn new(linear: DVec2, angular: f64) -> Self {
        Self { linear, angular, padding: 0.0 }
    }

    /// What takes one pose to another in `h` seconds.
    pub fn between(from: Pose, to: Pose, h: f64) -> Self {
        Self::new((to.at - from.at) / h, angle_between(from.heading, to.heading) / h)
    }

    /// The velocity at the end of an arm.
    #[inline(always)]
    pub fn at(&self, arm: DVec2) -> DVec2 {
        self.linear + arm.perp() * self.angular
    }

    /// Where it takes a pose in `h` seconds.
    #[inline(always)]
    pub fn carry(&self, pose: Pose, h: f64) -> Pose {
        Pose { at: pose.at + self.linear * h, heading: pose.heading.rotate(turn(self.angular * h)) }
    }

    /// No less than the speed of any place within `reach`.
    #[inline(always)]
    pub fn top_speed(&self, reach: f64) -> f64 {
        self.linear.abs().element_sum() + self.angular.abs() * reach
    }
}

/// The velocities of some neighbouring nodes, and the index of the first.
pub type Span<'a> = (&'a mut [Twist], u32);

/// As [`direction`], and quicker for the small angles of a substep.
#[inline(always)]
fn turn(angle: f64) -> DVec2 {
    let square = angle * angle;
    if square > 1e-3 {
        return direction(angle);
    }
    let series = |[a, b, c]: [f64; 3]| 1.0 - square * (a - square * (b - square * c));
    DVec2::new(
        series([1.0 / 2.0, 1.0 / 24.0, 1.0 / 720.0]),
        angle * series([1.0 / 6.0, 1.0 / 120.0, 1.0 / 5040.0]),
    )
}

#[derive(Clone, Copy)]
pub struct Node {
    /// Its origin is the centre of mass, or the one hard lock.
    pub pose: Pose,
    pub inverse_mass: f64,
    pub inverse_inertia: f64,
    /// The share of its velocity that a substep keeps, and what one adds to that and to the spin.
    pub kept: f64,
    pub gain: (DVec2, f64),
    /// How far from the origin its furthest corner is.
    pub reach: f64,
    /// How far it may stray before its pairs are looked at, and how far it has. That is `MAX` once it has been woken or deflected,
    /// and infinite after a jump, which also ends its manifolds.
    pub slack: f64,
    pub strayed: f64,
    /// How far its heading has gone since the nodes were laid out, along both axes. It only spares checks, and a run that is
    /// restored counts from elsewhere.
    pub turned: f64,
    /// The least play of its leaves.
    pub play: f32,
    /// Whether it is a lone body without locks, whose origin and masses stay as they are.
    pub is_plain: bool,
    /// For what nothing pushes: whether it or its surface moves.
    pub is_awake: bool,
    /// Whether another solver answers all its rows.
    pub is_delegated: bool,
}

impl Node {
    pub const FIXED: Self = Self {
        pose: Pose::IDENTITY,
        inverse_mass: 0.0,
        inverse_inertia: 0.0,
        kept: 1.0,
        gain: (DVec2::ZERO, 0.0),
        reach: 0.0,
        slack: f64::INFINITY,
        strayed: 0.0,
        turned: 0.0,
        play: f32::INFINITY,
        is_plain: false,
        is_awake: false,
        is_delegated: false,
    };

    #[inline(always)]
    pub fn yields(&self) -> bool {
        self.inverse_mass + self.inverse_inertia > 0.0
    }

    /// Gives its `velocity` an impulse at the end of an arm, and a further angular one.
    #[inline(always)]
    pub fn push(&self, velocity: &mut Twist, impulse: DVec2, arm: DVec2, angular: f64) {
        velocity.linear += impulse * self.inverse_mass;
        velocity.angular += (arm.perp_dot(impulse) + angular) * self.inverse_inertia;
    }

    /// Its inverse mass at the end of an arm.
    #[inline(always)]
    pub fn response(&self, arm: DVec2) -> DMat2 {
        let swing = arm.perp();
        DMat2::IDENTITY * self.inverse_mass
            + DMat2::from_cols(swing * swing.x, swing * swing.y) * self.inverse_inertia
    }

    /// Its inverse mass at the end of an arm, along a unit direction.
    #[inline(always)]
    pub fn weight(&self, arm: DVec2, along: DVec2) -> f64 {
        self.inverse_mass + self.inverse_inertia * arm.perp_dot(along).powi(2)
    }

    #[inline(always)]
    pub fn accelerate(&self, velocity: &mut Twist) {
        *velocity = Twist::new(
            velocity.linear * self.kept + self.gain.0,
            velocity.angular * self.kept + self.gain.1,
        );
    }

    /// Puts it into a pose that takes no corner further than `way`.
    #[inline(always)]
    pub fn go_to(&mut self, pose: Pose, way: f64) {
        self.turned += (pose.heading - self.pose.heading).abs().element_sum();
        (self.pose, self.strayed) = (pose, self.strayed + way);
    }

    /// Moves it at once, and has its pairs looked at.
    pub fn jump(&mut self, by: Twist) {
        self.go_to(by.carry(self.pose, 1.0), f64::INFINITY);
    }

    /// All that decides which of its pairs have lanes, and of what colours.
    #[inline(always)]
    fn kind(&self) -> [bool; 4] {
        [self.yields(), self.is_plain, self.is_awake, self.is_delegated]
    }
}

/// Those that may be pushed come first, in blocks that threads take one each. Every block begins with a fixed node.
#[derive(Default)]
pub struct Nodes {
    pub list: Vec<Node>,
    pub velocities: Vec<Twist>,
    /// The nodes in a block, and the blocks, which are a power of two.
    pub block_size: usize,
    pub block_count: usize,
    /// Whether any has become of another kind since this was last taken.
    pub have_changed: bool,
}

impl Nodes {
    /// The most bodies in a block. Its contacts then fit the second-level cache.
    const BLOCK: usize = 1024;

    /// Makes blocks for so many bodies, and drops all else.
    pub fn lay_out(&mut self, count: usize) {
        self.block_count = count.div_ceil(Self::BLOCK).next_power_of_two();
        self.block_size = count.div_ceil(self.block_count) + 1;
        self.truncate(0);
        self.list.resize(self.in_blocks(), Node::FIXED);
        self.velocities.resize(self.in_blocks(), Twist::default());
        self.have_changed = true;
    }

    /// Begins a frame for one. It keeps what has been measured of its leaves.
    #[inline(always)]
    pub fn renew(&mut self, index: u32, new: Node, velocity: Twist) {
        let old = &mut self.list[index as usize];
        self.have_changed |= old.kind() != new.kind();
        old.go_to(new.pose, 0.0);
        let Node { reach, slack, play, turned, .. } = *old;
        (*old, self.velocities[index as usize]) =
            (Node { reach, slack, play, turned, ..new }, velocity);
    }

    #[inline(always)]
    pub fn in_blocks(&self) -> usize {
        self.block_size * self.block_count
    }

    /// Adds one that nothing pushes.
    pub fn add_fixed(&mut self, pose: Pose) -> u32 {
        self.list.push(Node { pose, ..Node::FIXED });
        self.velocities.push(Twist::default());
        self.list.len() as u32 - 1
    }

    pub fn truncate(&mut self, count: usize) {
        self.list.truncate(count);
        self.velocities.truncate(count);
    }

    /// Sets the course of a fixed node for a substep. One that `stirs` wakes what it touches even if it stands still.
    pub fn steer(&mut self, index: u32, pose: Pose, velocity: Twist, stirs: bool) {
        let node = &mut self.list[index as usize];
        let was_moving =
            std::mem::replace(&mut self.velocities[index as usize], velocity).top_speed(1.0) > 0.0;
        let moves = velocity.top_speed(1.0) > 0.0;
        (node.pose, node.is_awake) = (pose, moves || stirs);
        if moves || was_moving {
            node.strayed = f64::INFINITY;
        }
    }

    /// Whether a row between these is for another solver.
    #[inline(always)]
    pub fn is_delegated(&self, [a, b]: [u32; 2]) -> bool {
        self.list[a as usize].is_delegated | self.list[b as usize].is_delegated
    }

    /// The nodes in a share of a loop over them. If there are several blocks, it is one.
    #[inline(always)]
    pub fn share_size(&self) -> usize {
        self.block_size.max(Self::BLOCK / 2)
    }

    /// Each such share, with the index of its first node.
    pub fn shares(&mut self) -> impl Iterator<Item = (usize, (&mut [Node], &mut [Twist]))> {
        let size = self.share_size();
        (0..).step_by(size).zip(self.list.chunks_mut(size).zip(self.velocities.chunks_mut(size)))
    }

    #[inline(always)]
    pub fn get(&self, index: u32) -> (&Node, &Twist) {
        (&self.list[index as usize], &self.velocities[index as usize])
    }

    #[inline(always)]
    pub fn get_mut(&mut self, index: u32) -> (&mut Node, &mut Twist) {
        (&mut self.list[index as usize], &mut self.velocities[index as usize])
    }
}
