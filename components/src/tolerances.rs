//! Every built-in length and speed. Each is multiplied by the scene's `length_scale`.

/// Standard gravity, in m/s².
pub const GRAVITY: f64 = 9.81;

/// The collision radius of bare edges and lone points, in metres. Without one they would have no
/// inside to be pushed out of.
pub const EDGE_RADIUS: f64 = 0.01;

/// A point this near a surface, in metres, is a contact even though it does not touch. It then
/// remembers its side if a neighbouring contact pushes it in. Steps lower than this are slid over.
pub const SKIN: f64 = 0.004;

/// A point deeper than this, in metres, inside a body that it was not seen to enter means that the
/// two bodies overlap as wholes, and are moved apart as wholes.
pub const SHALLOW_DEPTH: f64 = 0.01;

/// How fast overlap is removed that was there when a substep began, in m/s.
pub const RECOVERY_SPEED: f64 = 1.0;

/// The least and the most that a point may stray, in metres, before its contact candidates are
/// searched again. More means rarer searches but more candidates to test in each substep.
pub const PADDING: (f64, f64) = (0.005, 0.05);

/// A contact that closes more slowly than this, in m/s, does not bounce. It is well above what
/// gravity adds in a substep, so that resting bodies rest.
pub const LEAST_BOUNCE: f64 = 0.25;

/// A body that lies on something may sleep if no point strays further than this, in metres, for a
/// second. Friction would have stopped it soon anyway.
pub const RESTING_DRIFT: f64 = 0.002;

/// The same for a body that hangs or floats, where a slow creep may be its way to equilibrium.
pub const FREE_DRIFT: f64 = 2e-5;

/// How far from the cursor points are grabbed, in metres.
pub const GRAB_RADIUS: f64 = 0.2;

/// The most that the mouse accelerates a body, in m/s²: enough to throw it, but not to force it
/// through a wall.
pub const GRAB_STRENGTH: f64 = 120.0;

/// A cut makes no edge shorter than this, in metres, and goes through the nearest points instead.
/// Contacts could not tell smaller pieces from their own margins.
pub const SHORTEST_CUT_EDGE: f64 = 0.01;

/// How far from a guest point a host may be when they are fastened, in metres.
pub const BOND_REACH: f64 = 1.0;

/// A goal is met up to this error, in metres, unless it has a tolerance of its own.
pub const GOAL_MET: f64 = 0.01;

/// The same for angles, in degrees. It is not scaled.
pub const GOAL_MET_DEGREES: f64 = 1.0;

/// A sweep over the goals that moves nothing further than this, in metres, is the last. It is far
/// below what gravity adds in a substep.
pub const GOAL_SETTLED: f64 = 1e-8;

/// How much nearer than in the last substep a goal that is out of reach tries to get, in metres.
/// Pulling the whole way each time would wrench the limbs that hold it back.
pub const GOAL_STROKE: f64 = 0.01;

/// The most slip that a motor makes up for, in metres or unscaled radians. With more it is blocked,
/// and must not store up the motion that it misses.
pub const GOAL_SLIP: f64 = 1e-3;
