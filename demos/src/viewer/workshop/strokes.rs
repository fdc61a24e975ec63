//! From the press of the left button to its release, with each tool.

use pbd2d::{
    Edit, Id, Reshape, Simulation,
    glam::DVec2,
    state::{HalfPlane, Points},
};

use super::{CLICK_SLACK, Cursor, KNOB_REACH, Session, Tool, Workshop, selection::described};
use crate::editor::{
    Figure, Marker, Motion, pair,
    picking::{nearest_point, things_at},
};

/// Half the width of what a mere click draws, in pixels.
const CLICK_SIZE: f64 = 30.0;
/// From corner to corner of a polygon that is drawn in one drag, in pixels.
const TRACE_STEP: f64 = 22.0;

pub struct Stroke {
    /// Where it began.
    pub from: DVec2,
    /// Whether the cursor has left there.
    pub is_drag: bool,
    pub hold: Hold,
}

/// What was under the cursor as it began.
pub enum Hold {
    Nothing,
    /// With `Grab`.
    Body(Id),
    Selection,
    /// That of the selection, which turns about this place.
    Knob(DVec2),
    Marker(Marker),
}

impl Stroke {
    pub fn is_on_marker(&self) -> bool {
        matches!(self.hold, Hold::Marker(_))
    }

    /// What it has done to the selection so far.
    pub fn motion(&self, cursor: Cursor) -> Option<Motion> {
        match self.hold {
            Hold::Selection if self.is_drag => {
                Some(Motion::shift(cursor.snap(cursor.place - self.from)))
            }
            Hold::Knob(pivot) if self.is_drag => {
                let step = if cursor.is_shifted { 15.0 } else { 1.0 };
                let degrees = (self.from - pivot).angle_to(cursor.place - pivot).to_degrees();
                let degrees = Some((degrees / step).round() * step).filter(|it| it.is_finite())?;
                Some(Motion { pivot, degrees, shift: DVec2::ZERO })
            }
            _ => None,
        }
    }

    /// What it has drawn so far. It is never too thin to be built.
    pub fn figure(&self, tool: Tool, cursor: Cursor) -> Option<Figure> {
        let (from, to, grid) = (cursor.snap(self.from), cursor.snap(cursor.place), cursor.grid());
        let usual = cursor.snap(DVec2::splat(CLICK_SIZE * cursor.pixel));
        let size = (to - from).abs().max(DVec2::splat(grid));
        let size = if cursor.is_shifted { DVec2::splat(size.max_element()) } else { size };
        let corners = if self.is_drag {
            [from, from + size.copysign(to - from)]
        } else {
            [from - usual, from + usual]
        };
        let radius =
            if self.is_drag { (from.distance(to) / grid).round().max(1.0) * grid } else { usual.x };
        match tool {
            Tool::Box => Some(Figure::Box(corners)),
            Tool::Water => Some(Figure::Water(corners)),
            Tool::Disc => Some(Figure::Disc(from, radius)),
            Tool::Balloon => Some(Figure::Balloon(from, radius)),
            Tool::Rope if from != to => Some(Figure::Rope([from, to])),
            _ => None,
        }
    }
}

/// The body at the cursor, and its nearest point.
fn point_at(simulation: &Simulation, cursor: Cursor) -> Option<(Id, u32)> {
    let (world, place) = (simulation.world(), cursor.place);
    let mut things = things_at(world, place, cursor.reach()).into_iter();
    things.find_map(|id| Some((id, nearest_point(world, id, place)?.0)))
}

impl Workshop {
    pub fn press(&mut self, cursor: Cursor, session: &mut Session) {
        let (tool, thing) = (self.tool, Self::thing_at(cursor, session));
        let mut hold = Hold::Nothing;
        match tool {
            Tool::Grab => {
                session.players_mut().for_each(|player| player.hand.press(cursor.place));
                hold = thing
                    .filter(|id| session.world().get::<Points>(*id).is_some())
                    .map_or(hold, Hold::Body);
            }
            Tool::Delete
                if session.paused
                    && session.player.is_at_start()
                    && session.document().has_text() =>
            {
                hold = self.hold_to_select(Cursor { is_shifted: false, ..cursor }, session);
                if !matches!(hold, Hold::Nothing) {
                    self.delete(session);
                }
                return;
            }
            Tool::Lock | Tool::Unlock | Tool::Delete => {
                return session.poke(|simulation| {
                    let Some((body, point)) = point_at(simulation, cursor) else { return Ok(()) };
                    match tool {
                        Tool::Lock => simulation.world_mut().lock(body, point),
                        Tool::Unlock => simulation.world_mut().unlock(body, Some(point)),
                        _ => Ok(_ = simulation.world_mut().remove(body)),
                    }
                });
            }
            Tool::Select => hold = self.hold_to_select(cursor, session),
            Tool::Polygon => {
                let ends = self.corners.first().into_iter().chain(self.corners.last());
                if ends.into_iter().any(|end| cursor.is_within(KNOB_REACH, *end)) {
                    return self.close_polygon(session);
                }
                self.corners.push(cursor.snap(cursor.place));
            }
            _ => {}
        }
        self.stroke = Some(Stroke { from: cursor.place, is_drag: false, hold });
    }

    fn hold_to_select(&mut self, cursor: Cursor, session: &mut Session) -> Hold {
        let knob = self.knob(cursor.pixel, session).filter(|_| self.tool == Tool::Select);
        if let Some([pivot, _]) = knob.filter(|[_, knob]| cursor.is_within(KNOB_REACH, *knob)) {
            return Hold::Knob(pivot);
        }
        let (marker, thing) = (self.marker_at(cursor).cloned(), Self::thing_at(cursor, session));
        let route = thing.and_then(|id| session.draft().route_of(session.world(), id));
        let is_selected =
            |name: &String| self.tool == Tool::Select && self.selection.contains(name);
        // Among what is selected, a joint is in nobody's way.
        if let Some(marker) = marker
            .filter(|_| cursor.is_shifted || !route.as_ref().is_some_and(|it| is_selected(&it[0])))
        {
            if cursor.is_shifted {
                self.toggle(&marker.entity);
                return Hold::Selection;
            }
            self.select(vec![marker.entity.clone()]);
            return Hold::Marker(marker);
        }
        let is_ground = thing.is_some_and(|id| session.world().get::<HalfPlane>(id).is_some());
        match route {
            Some(route) if cursor.is_shifted && !is_ground => self.toggle(&route[0]),
            Some(route) if is_selected(&route[0]) && !cursor.is_shifted => {}
            // A box is often begun on the floor, which must be clicked before it can be dragged.
            Some(_) if !is_ground => self.select_thing(thing, session),
            _ => return Hold::Nothing,
        }
        Hold::Selection
    }

    pub fn drag(&mut self, cursor: Cursor, session: &mut Session) {
        session.players_mut().for_each(|player| player.hand.move_to(cursor.place));
        let Some(stroke) = &mut self.stroke else { return };
        stroke.is_drag |= !cursor.is_within(CLICK_SLACK, stroke.from);
        if self.corners.last().is_some_and(|last| !cursor.is_within(TRACE_STEP, *last)) {
            self.corners.push(cursor.snap(cursor.place));
        }
    }

    pub fn release(&mut self, cursor: Cursor, session: &mut Session) {
        let is_paused = session.paused;
        for player in session.players_mut() {
            player.hand.release();
            if is_paused {
                player.hand.drop_unseen();
            }
        }
        let Some(stroke) = self.stroke.take() else { return };
        let (from, to) = (stroke.from, if stroke.is_drag { cursor.place } else { stroke.from });
        if let Some(motion) = stroke.motion(cursor) {
            return self.displace(motion, session);
        }
        if let Some(figure) = stroke.figure(self.tool, cursor) {
            return self.draw(&figure, cursor.reach(), session);
        }
        if let Some(joint) = self.tool.joint() {
            // A place that is rounded could lie off a thin body.
            let fine = Cursor { pixel: cursor.pixel / 4.0, ..cursor };
            let ends = [from, to].map(|end| fine.snap(end));
            let label = format!("the {}", format!("{joint:?}").to_lowercase());
            let joined = session
                .try_edit(&label, |draft, world| draft.join(joint, world, ends, cursor.reach()));
            if let Some((entity, sentence)) = joined {
                session.inform(sentence);
                self.select(vec![entity]);
            }
            return;
        }
        match (self.tool, stroke.hold, stroke.is_drag) {
            (Tool::Select, Hold::Marker(Marker { field: Some(field), entity, .. }), true) => {
                let label = format!("moving {}", described(&[entity]));
                session.try_edit(&label, |draft, _| draft.text.set(&field, &pair(cursor.snap(to))));
            }
            (Tool::Select, Hold::Nothing, true) => {
                self.select_within([from, to], cursor.is_shifted, session)
            }
            (Tool::Select, Hold::Selection | Hold::Nothing, false) if !cursor.is_shifted => {
                match self.marker_at(cursor).map(|marker| marker.entity.clone()) {
                    Some(joint) => self.select(vec![joint]),
                    None => self.select_thing(Self::thing_at(cursor, session), session),
                }
            }
            (Tool::Grab, Hold::Body(body), false) => self.select_thing(Some(body), session),
            (Tool::Grab, _, false) => self.select_thing(Self::thing_at(cursor, session), session),
            (Tool::Cut, _, true) => {
                session.poke(|simulation| simulation.world_mut().cut_all(from, to).map(drop))
            }
            (Tool::Polygon, _, true) if self.corners.first() == Some(&cursor.snap(from)) => {
                // A hand that comes full circle overshoots, and would cross the first side.
                let is_back = |at: &DVec2| at.distance(from) < TRACE_STEP * cursor.pixel;
                let end = self.corners.iter().skip(3).position(is_back);
                self.corners.truncate(end.map_or(usize::MAX, |end| end + 3));
                self.close_polygon(session);
            }
            _ => {}
        }
    }

    /// Ends a polygon, if it has corners enough.
    pub fn close_polygon(&mut self, session: &mut Session) {
        if self.corners.len() >= 3 {
            let figure = Figure::Polygon(std::mem::take(&mut self.corners));
            self.draw(&figure, 0.0, session);
        }
    }

    fn draw(&mut self, figure: &Figure, reach: f64, session: &mut Session) {
        let label = format!("the {}", format!("{:?}", self.tool).to_lowercase());
        let name = session.try_edit(&label, |draft, world| {
            let name = draft.draw(figure, self.preset)?;
            if let Figure::Rope(ends) = figure {
                draft.tie(&name, world, *ends, reach)?;
            }
            Ok(name)
        });
        name.into_iter().for_each(|name| self.select(vec![name]));
    }

    /// Whether a body is being pulled.
    pub fn is_pulling(&self) -> bool {
        self.stroke
            .as_ref()
            .is_some_and(|stroke| stroke.is_drag && matches!(stroke.hold, Hold::Body(_)))
    }
}
