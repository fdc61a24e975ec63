//! What `--track` follows: a body, one of its points, or a joint.

use pbd2d::{Error, Id, Result, Steer, World, state::Points};

/// A column of a series: what follows its subject's name, and its quantity with the unit.
type Column = (&'static str, &'static str);

const MOTION: [Column; 5] = [
    ("x", "position, m"),
    ("y", "position, m"),
    ("vx", "velocity, m/s"),
    ("vy", "velocity, m/s"),
    ("spin", "spin, °/s"),
];
const LOAD: [Column; 3] = [("fx", "force, N"), ("fy", "force, N"), ("torque", "torque, N·m")];

pub enum Track {
    Body(Id),
    Point(Id, usize),
    Goal(String),
}

impl Track {
    pub fn find(name: &str, world: &World) -> Result<Self> {
        let body = |name: &str| {
            world
                .find(name)
                .ok()
                .and_then(|id| Some((id, world.get::<Points>(id)?.positions().len())))
        };
        let point = name
            .rsplit_once(':')
            .and_then(|(name, index)| body(name).zip(index.parse::<usize>().ok()));
        match (body(name), point) {
            (Some((id, _)), _) => Ok(Self::Body(id)),
            (_, Some(((id, count), index))) if index < count => Ok(Self::Point(id, index)),
            (_, Some(((_, count), _))) => Err(Error::input(format!(
                "--track {name}: the body has the points 0 to {}",
                count - 1
            ))),
            _ if world.goal(name).is_ok() => Ok(Self::Goal(name.to_owned())),
            _ => {
                let (goals, bodies) =
                    (world.goal_ids(), world.ids().filter(|id| world.get::<Points>(*id).is_some()));
                Err(Error::unknown(
                    "body or joint to track",
                    name,
                    bodies.filter_map(|id| world.name(id)).chain(goals.iter().map(String::as_str)),
                ))
            }
        }
    }

    pub fn columns(&self) -> &'static [Column] {
        match self {
            Self::Body(_) => &MOTION,
            Self::Point(..) => &MOTION[..4],
            Self::Goal(_) => &LOAD,
        }
    }

    /// One for each column, unless it has gone.
    pub fn values(&self, world: &World) -> Option<Vec<f64>> {
        Some(match self {
            Self::Body(id) => {
                let points = world.get::<Points>(*id)?;
                let (center, velocity) = (points.center(), points.velocity());
                vec![center.x, center.y, velocity.x, velocity.y, points.spin()]
            }
            Self::Point(id, index) => {
                let points = world.get::<Points>(*id)?;
                [points.positions().get(*index)?.to_array(), points.velocities()[*index].to_array()]
                    .concat()
            }
            Self::Goal(id) => {
                let reading = world.goal(id).ok()?.reading();
                vec![reading.force.x, reading.force.y, reading.torque]
            }
        })
    }
}
