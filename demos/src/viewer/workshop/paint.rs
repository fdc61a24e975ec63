//! The selection, the joints and the stroke, drawn over the scene.

use std::f64::consts::TAU;

use pbd2d::{
    Color, Id, World,
    glam::{DVec2, Vec2},
    state::{HalfPlane, Pointer, RigidBody},
};

use super::{
    Cursor, Session, Tool, Workshop,
    strokes::{Hold, Stroke},
};
use crate::{
    draw::{
        Canvas, View,
        theme::{INK, PAPER, WATER, fade},
    },
    editor::{
        Figure, Joint, Motion,
        picking::{corners, outlines_of, places_of},
    },
    viewer::overlays::ARROW,
};

const CHOSEN: Color = Color::hex(0x1677ff);
/// In pixels.
const MARKER_RADIUS: f32 = 6.5;

struct Pen<'a> {
    view: &'a View,
    canvas: &'a mut dyn Canvas,
}

fn circle(center: DVec2, radius: f64) -> Vec<DVec2> {
    (0..=64).map(|side| center + radius * DVec2::from_angle(TAU * f64::from(side) / 64.0)).collect()
}

impl Pen<'_> {
    fn pixels(&self, places: &[DVec2]) -> Vec<Vec2> {
        places.iter().map(|place| self.view.pixel(*place)).collect()
    }

    fn line(&mut self, places: &[DVec2], color: Color) {
        self.canvas.stroke(&self.pixels(places), 2.0, color);
    }

    fn area(&mut self, places: &[DVec2], color: Color) {
        self.canvas.convex(&self.pixels(places), fade(color, 0.18));
        self.line(places, color);
    }

    fn knob(&mut self, place: DVec2, radius: f32, color: Color) {
        self.canvas.disc(self.view.pixel(place), radius, color);
        self.canvas.disc(self.view.pixel(place), radius - 2.0, PAPER);
    }

    fn outline(&mut self, world: &World, id: Id, motion: Motion) {
        let mut runs = outlines_of(world, id);
        if let Some(pbd2d::shapes::Round::Solid([from, to], _)) =
            world.get::<RigidBody>(id).and_then(|it| it.round())
            && let (true, [center, .., rim]) = (from == to, &places_of(world, id)[..])
        {
            runs = vec![circle(*center, center.distance(*rim))];
        }
        if let Some((at, normal)) =
            world.get::<HalfPlane>(id).map(|ground| ground.surface(world, id))
        {
            let along =
                normal.perp() * (self.view.half_extent().length() + at.distance(self.view.center));
            runs = vec![vec![at - along, at + along]];
        }
        for run in runs {
            self.line(&Vec::from_iter(run.into_iter().map(|place| motion.apply(place))), CHOSEN);
        }
    }

    fn marker(&mut self, kind: Joint, place: DVec2, color: Color) {
        let at = self.view.pixel(place);
        self.knob(place, MARKER_RADIUS, color);
        match kind {
            Joint::Pin => self.canvas.disc(at, 3.0, color),
            Joint::Hinge | Joint::Spring => self.canvas.disc(at, 1.5, color),
            Joint::Weld => {
                for arm in [Vec2::ONE, Vec2::ONE.perp()] {
                    self.canvas.stroke(&[at - 3.0 * arm, at + 3.0 * arm], 1.6, color);
                }
            }
            Joint::Motor => {
                let arc =
                    (0..=12).map(|step| at + 11.0 * Vec2::from_angle(0.35 * step as f32 - 4.2));
                self.canvas.disc(at, 1.5, color);
                self.canvas.stroke(&Vec::from_iter(arc), 1.8, color);
                let head = [(7.0, 0.0), (15.0, 0.0), (10.5, 6.0)];
                self.canvas.convex(&head.map(|corner| at + Vec2::from(corner)), color);
            }
        }
    }
}

impl Workshop {
    /// `world` is that of the run which `view` shows.
    pub fn paint(
        &self,
        session: &Session,
        world: &World,
        cursor: Cursor,
        view: &View,
        canvas: &mut dyn Canvas,
    ) {
        let mut pen = Pen { view, canvas };
        let motion =
            self.stroke.as_ref().and_then(|stroke| stroke.motion(cursor)).unwrap_or_default();
        let mut chosen = self.selected_in(world);
        chosen.extend(
            self.clicked
                .iter()
                .filter(|_| self.selection.is_empty())
                .filter_map(|name| world.id_of(name)),
        );
        chosen.into_iter().for_each(|id| pen.outline(world, id, motion));
        for marker in self.markers.iter().filter(|_| self.tool.builds()) {
            pen.marker(
                marker.kind,
                marker.place,
                if self.selection.contains(&marker.entity) { CHOSEN } else { INK },
            );
        }
        if let Some(ends) = self.knob(cursor.pixel, session).filter(|_| self.tool == Tool::Select) {
            let [pivot, knob] = ends.map(|end| motion.apply(end));
            pen.line(
                &[knob + (pivot - knob).normalize_or_zero() * 22.0 * cursor.pixel, knob],
                CHOSEN,
            );
            pen.knob(knob, 6.0, CHOSEN);
        }
        if let Some(first) = self.corners.first() {
            pen.line(&[&self.corners[..], &[cursor.snap(cursor.place)]].concat(), CHOSEN);
            pen.knob(*first, 6.0, CHOSEN);
        }
        if let Some(stroke) = self.stroke.as_ref().filter(|stroke| stroke.is_drag) {
            self.paint_stroke(stroke, session, cursor, &mut pen);
        }
    }

    fn paint_stroke(&self, stroke: &Stroke, session: &Session, cursor: Cursor, pen: &mut Pen<'_>) {
        let (from, to) = (stroke.from, cursor.place);
        match (stroke.figure(self.tool, cursor), self.tool, &stroke.hold) {
            (Some(Figure::Box([from, to])), ..) => pen.area(&corners(from, to), CHOSEN),
            (Some(Figure::Water([from, to])), ..) => pen.area(&corners(from, to), WATER),
            (Some(Figure::Disc(center, radius) | Figure::Balloon(center, radius)), ..) => {
                pen.area(&circle(center, radius), CHOSEN);
            }
            (Some(Figure::Rope(ends)), ..) => pen.line(&ends, CHOSEN),
            (_, Tool::Cut, _) => pen.line(&[from, to], ARROW),
            (_, Tool::Select, Hold::Nothing) => pen.area(&corners(from, to), CHOSEN),
            (_, _, Hold::Marker(marker)) if marker.field.is_some() => {
                pen.marker(marker.kind, cursor.snap(to), CHOSEN)
            }
            // While time runs, the system that pulls draws that itself.
            (_, _, Hold::Body(body)) if session.paused => {
                let seen = session
                    .world()
                    .resource::<Pointer>()
                    .filter(|_| !session.player.hand.is_unseen());
                let from = seen.map_or(from, |pointer| pointer.position());
                pen.outline(session.world(), *body, Motion::shift(to - from));
                pen.line(&[from, to], ARROW);
                pen.knob(to, 5.0, ARROW);
            }
            (_, tool, _) => {
                if let Some(joint) = tool.joint() {
                    pen.line(&[from, to], CHOSEN);
                    pen.marker(joint, from, CHOSEN);
                }
            }
        }
    }
}
