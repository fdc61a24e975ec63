//! Joints between what lies under the cursor. All places are those at the start of the scene.

use pbd2d::{
    Error, Id, Probe, Result, Volume, World,
    body::{Loose, frame_pose},
    geometry::Pose,
    glam::DVec2,
    state::{Points, RenderMesh, RigidBody},
};

use super::{
    Draft,
    drawing::roughly,
    picking::{extent, nearest_point, places_of, things_at},
    placing, quote,
};

/// A click within this share of a body's radius from its centre means the centre.
const HUB: f64 = 0.3;
/// In degrees a second. It drives a cart to the right.
const MOTOR_SPEED: f64 = -180.0;
/// How far a spring stretches under the lighter of its bodies, as a share of its length.
const SAG: f64 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Joint {
    /// Holds one point of a soft body.
    Pin,
    Hinge,
    Motor,
    Spring,
    Weld,
}

/// A body that can be joined.
struct Part {
    id: Id,
    /// In quotes.
    name: String,
    center: DVec2,
    radius: f64,
    mass: f64,
    is_rigid: bool,
    is_rope: bool,
}

impl Part {
    fn of(world: &World, id: Id) -> Option<Self> {
        let points = world.get::<Points>(id).filter(|_| world.get::<Loose>(id).is_none())?;
        let [min, max] = extent(places_of(world, id))?;
        let is_rigid = world.get::<RigidBody>(id).is_some();
        let is_bare = world.get::<RenderMesh>(id).is_some_and(|mesh| mesh.triangles().is_empty());
        Some(Self {
            id,
            name: quote(world.name(id)?),
            center: points.center(),
            radius: (max - min).max_element() / 2.0,
            mass: points.mass(),
            is_rigid,
            is_rope: is_bare && !is_rigid,
        })
    }

    fn all_at(world: &World, place: DVec2, reach: f64) -> impl Iterator<Item = Self> {
        things_at(world, place, reach).into_iter().filter_map(|id| Self::of(world, id))
    }

    /// Whether it is as high as it is wide and has no corners, as a disc is and a plank is not.
    fn is_round(&self, world: &World) -> bool {
        let places = places_of(world, self.id);
        let is_even = extent(places.clone())
            .is_some_and(|[min, max]| (max - min).min_element() > 1.8 * self.radius);
        is_even && places.iter().all(|at| at.distance(self.center) < 1.1 * self.radius)
    }

    fn is_hub(&self, place: DVec2) -> bool {
        !self.is_rope && self.center.distance(place) < HUB * self.radius
    }
}

impl Draft {
    /// Joins the body at `from` to another at `to`, or else to the background. The places are equal for a click.
    /// Returns the entity that lists the joint, and a sentence that says what has been joined.
    pub fn join(
        &mut self,
        joint: Joint,
        world: &World,
        [from, to]: [DVec2; 2],
        reach: f64,
    ) -> Result<(String, String)> {
        let first = Part::all_at(world, from, reach).next();
        let other = |part: &Part| first.as_ref().is_none_or(|first| first.id != part.id);
        let (mut body, mut parent, [mut at, mut end]) =
            match (Part::all_at(world, to, reach).find(other), first) {
                (parent, Some(body)) => (body, parent, [from, to]),
                (Some(body), None) => (body, None, [to, from]),
                (None, None) => return Err(Error::input("there is no body here to join")),
            };
        // Of a wheel and its cart, the wheel turns, whichever was drawn first.
        let rank = |part: &Part| (joint == Joint::Pin && part.is_rigid, !part.is_rope, part.radius);
        if let Some(parent) =
            parent.as_mut().filter(|parent| from == to && rank(parent) < rank(&body))
        {
            std::mem::swap(&mut body, parent);
        }
        if parent.is_none()
            && from == to
            && joint != Joint::Pin
            && body.is_hub(at)
            && body.is_round(world)
        {
            // A wheel's hub may lie outside the cart that it overlaps.
            let near = world
                .entities_in(&Volume::circle(body.center, 0.99 * body.radius), |id| {
                    id != body.id
                })?;
            let larger = near
                .into_iter()
                .filter_map(|id| Part::of(world, id))
                .filter(|it| it.radius > body.radius);
            parent = larger.rev().find(|it| !it.is_rope);
        }

        let (name, partner) = (&body.name, parent.as_ref().map(|parent| parent.name.as_str()));
        let named = |field| partner.map(|name| format!(", {field}: {name}")).unwrap_or_default();
        let metre = self.metre();
        let (gravity, pair) = (9.81 * metre, |place| placing::place(place, metre));
        let pin = if body.is_hub(at) { String::new() } else { format!(", at: {}", pair(at)) };
        let hinge = format!("Hinge(body: {name}{}{pin})", named("parent"));
        let (verb, entity) = match joint {
            Joint::Pin | Joint::Hinge if body.is_rope || joint == Joint::Pin && !body.is_rigid => {
                ("Pinned", self.pin(world, &body, parent.as_ref(), at)?)
            }
            Joint::Pin => ("Pinned", self.add_entity("pin", &format!("[{hinge}]"))?),
            Joint::Hinge => ("Hinged", self.add_entity("hinge", &format!("[{hinge}]"))?),
            Joint::Motor => {
                // Enough to lift both by the rim, and so little that a cart does not rear.
                let mass = body.mass + parent.as_ref().map_or(body.mass, |parent| parent.mass);
                let torque = roughly(mass * gravity * body.radius);
                let motor = format!(
                    "Motor(body: {name}{}, speed: {MOTOR_SPEED}, torque: {torque})",
                    named("parent")
                );
                let entity = match self.hinge_of(name, partner) {
                    Some((_, true)) => {
                        return Err(Error::input(format!("{name} has a motor already")));
                    }
                    Some((entity, false)) => self
                        .add_component(std::slice::from_ref(&entity), &motor)
                        .map(|()| entity)?,
                    None => self.add_entity("motor", &format!("[{hinge}, {motor}]"))?,
                };
                ("A motor joins", entity)
            }
            Joint::Weld => (
                "Welded",
                self.add_entity(
                    "weld",
                    &format!("[Weld(a: {name}{}, at: {})]", named("b"), pair(at)),
                )?,
            ),
            Joint::Spring if from == to => {
                return Err(Error::input("drag from one end of the spring to the other"));
            }
            Joint::Spring => {
                let centered = |part: &Part, place| {
                    if part.is_hub(place) { part.center } else { place }
                };
                (at, end) =
                    (centered(&body, at), parent.as_ref().map_or(end, |it| centered(it, end)));
                let mass = parent.as_ref().map_or(body.mass, |parent| parent.mass.min(body.mass));
                let compliance = SAG * from.distance(to) / (mass * gravity);
                let damping = roughly(0.1 * (mass / compliance).sqrt());
                let (ends, compliance) =
                    (format!("from: {}, to: {}", pair(at), pair(end)), roughly(compliance));
                let spring = format!(
                    "[Spring(a: {name}{}, {ends}, compliance: {compliance}, damping: {damping})]",
                    named("b")
                );
                ("A spring joins", self.add_entity("spring", &spring)?)
            }
        };
        Ok((entity, format!("{verb} {name} to {}", partner.unwrap_or("the background"))))
    }

    /// Pins each end of a rope that has just been drawn to whatever it lies on. `world` is the one without the rope.
    pub fn tie(&mut self, rope: &str, world: &World, ends: [DVec2; 2], reach: f64) -> Result<()> {
        let route = [rope.to_owned()];
        let shape = self
            .entity(&route)
            .and_then(|rope| rope.get("Body")?.get("shape")?.get("points")?.number());
        for (point, end) in [0, shape.unwrap_or(1.0) as u32 - 1].into_iter().zip(ends) {
            let things = things_at(world, end, reach);
            match things.iter().find_map(|id| Part::of(world, *id)) {
                Some(parent) => _ = self.attach(world, (&quote(rope), point, end), &parent)?,
                None if things.iter().all(|id| world.get::<Loose>(*id).is_some()) => {}
                None => self.add_component(&route, &format!("Lock(points: [{point}])"))?,
            }
        }
        Ok(())
    }

    fn pin(
        &mut self,
        world: &World,
        body: &Part,
        parent: Option<&Part>,
        place: DVec2,
    ) -> Result<String> {
        let (point, place) = nearest_point(world, body.id, place).unwrap_or_default();
        if let Some(parent) = parent {
            return self.attach(world, (&body.name, point, place), parent);
        }
        let mut route = self.route_of(world, body.id).ok_or_else(|| included(body))?;
        self.add_component(&route, &format!("Lock(points: [{point}])")).map(|()| route.remove(0))
    }

    /// Holds a point, given by its body's quoted name, its index and its place, on another body.
    fn attach(
        &mut self,
        world: &World,
        (body, point, place): (&str, u32, DVec2),
        parent: &Part,
    ) -> Result<String> {
        let name = &parent.name;
        if !parent.is_rigid {
            let (nearest, _) = nearest_point(world, parent.id, place).unwrap_or_default();
            return self.add_entity(
                "pin",
                &format!("[Connector(a: {body}, b: {name}, pairs: [({point}, {nearest})])]"),
            );
        }
        // A rigid body has few points, so the pin is at a place of its shape.
        let entity = self.route_of(world, parent.id).and_then(|route| self.entity(&route));
        let own = entity
            .as_ref()
            .and_then(|entity| entity.get("Body"))
            .ok_or_else(|| included(parent))?;
        let pose =
            Pose::new(own.pair("at").unwrap_or_default(), own.number("angle").unwrap_or(0.0));
        let offset =
            placing::place(frame_pose(world, parent.id, 0.0).nest(pose).undo(place), self.metre());
        self.add_entity(
            "pin",
            &format!("[Region(body: {body}, point: {point}, parent: {name}, offset: {offset})]"),
        )
    }

    /// The entity that hinges the bodies with these quoted names, and whether it has a motor.
    fn hinge_of(&self, body: &str, parent: Option<&str>) -> Option<(String, bool)> {
        self.entities().find_map(|(name, entity)| {
            let hinge = entity.get("Hinge")?;
            let [own, other] =
                ["body", "parent"].map(|field| hinge.string(field).map(|name| quote(&name)));
            let is_same = own.unwrap_or_else(|| quote(name)) == body && other.as_deref() == parent;
            is_same.then(|| (name.to_owned(), entity.get("Motor").is_some()))
        })
    }
}

fn included(part: &Part) -> Error {
    Error::input(format!(
        "{} comes from an included file, which the window does not change",
        part.name
    ))
}
