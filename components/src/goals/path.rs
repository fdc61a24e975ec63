//! Paths, as a scene describes them.

use glam::DVec2;
use pbd2d_core::{Build, Component, Error, Phase, Result, params};

use super::{
    Aim, Carrier, Cursor, Interval, Nature, RegionShape, Route, Stop, Term, Travel, Zone, draft,
};

placed_goal_params! {
    /// Keeps a point, a body or a joint on a rail, or drives it along one.
    pub struct Path {
        /// The places that it leads through, in the goal's frame.
        through: Vec<DVec2> = [],
        /// Instead of `through`: the regions that it leads through.
        waypoints: Vec<Waypoint> = [],
        /// In m/s, from the first waypoint on. Left out, the subject slides freely.
        speed: Option<f64> = None,
        /// `Once`, `Loop`, which closes the path, or `ToAndFro`.
        travel: Travel = Travel::Once,
        /// Whether it curves through the waypoints, rather than run straight between them.
        smooth: bool = false,
        /// Whether the subject turns with the path's direction.
        align: bool = false,
        /// Whether the subject still collides with parents that are bodies.
        collide: bool = false,
    }
}

params! {
    /// One of the regions that a [`Path`] leads through.
    pub struct Waypoint {
        /// The name of a body or a frame. Left out, the path's own frame.
        parent: Option<String> = None,
        /// The origin of the region's frame in the parent's, in metres.
        offset: DVec2 = (0.0, 0.0),
        /// The angle of the region's frame in the parent's, in degrees.
        turn: f64 = 0.0,
        /// `Box` or `Ellipse`.
        shape: RegionShape = RegionShape::Box,
        /// In metres.
        x: Interval = (0.0, 0.0),
        /// In metres.
        y: Interval = (0.0, 0.0),
        /// In degrees. A whole turn or more leaves the angle free.
        angle: Interval = Interval::FREE,
    }
}

impl Path {
    fn stop(&self, entity: &mut Build<'_>, subject: Carrier, waypoint: &Waypoint) -> Result<Stop> {
        let Waypoint { offset, turn, shape, x, y, angle, .. } = *waypoint;
        let zone = Zone { shape, x, y, angle };
        zone.check_for(subject.can_turn(entity.world()))?;
        draft::doubt_angles(entity, "waypoints", angle);
        let parent = waypoint.parent.as_deref();
        let carrier = parent.map(|name| draft::parent(entity, Some(name), subject)).transpose()?;
        Ok(Stop::new(carrier, offset, turn, zone, self.align))
    }

    fn stops(&self, entity: &mut Build<'_>, subject: Carrier) -> Result<Vec<Stop>> {
        let places = Vec::from_iter(self.through.iter().map(|at| Waypoint::default().offset(*at)));
        let (field, waypoints) = match (places.is_empty(), self.waypoints.is_empty()) {
            (false, true) => ("through", &places),
            (true, false) => ("waypoints", &self.waypoints),
            _ => return Err(Error::input("a path needs either `through` or `waypoints`")),
        };
        if waypoints.len() < 2 {
            return Err(Error::input("a path needs at least two").in_field(field));
        }
        let stop = |(index, waypoint)| {
            let stop = self.stop(entity, subject, waypoint);
            stop.map_err(|error| error.at_index(index).in_field(field))
        };
        waypoints.iter().enumerate().map(stop).collect()
    }
}

impl Component for Path {
    const PHASE: Phase = Phase::Links;
    const REPEATABLE: bool = true;

    unbuild_goals!();

    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        let Self { speed, travel, smooth, align, collide, .. } = *self;
        let term = self.placing().term(entity, Aim::Region(Zone::default()))?;
        if align && !term.subject.carrier.can_turn(entity.world()) {
            return Err(Error::input("a single point has no angle to align").in_field("align"));
        }
        let stops = self.stops(entity, term.subject.carrier)?.into();
        let cursor = Cursor::default();
        let mut route = Route { stops, speed, travel, smooth, align, cursor };
        let pose_of = |carrier: Carrier| carrier.pose(entity.world());
        route.start(&term.parent, &pose_of, term.subject.pose(pose_of).at);
        let term = Term { aim: Aim::Path(route), collide, ..term };
        self.heading().add(entity, Nature::Plain, vec![term])
    }
}
