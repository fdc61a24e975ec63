//! Where the joints of a scene are as it starts.

use pbd2d::{World, body::frame_pose, glam::DVec2, state::Points};

use super::{Draft, Joint, Path, placing::ends_of};

/// One end of a joint, to be shown and dragged.
#[derive(Clone, Debug)]
pub struct Marker {
    pub entity: String,
    pub kind: Joint,
    pub place: DVec2,
    /// The field that holds the place, if one does.
    pub field: Option<Path>,
}

impl Draft {
    /// The ends of the joints that the entities at the top list.
    pub fn markers(&self, world: &World) -> Vec<Marker> {
        let mut markers = Vec::new();
        for (name, entity) in self.entities() {
            let Some(id) = world.id_of(name) else { continue };
            let (frame, is_framed) = (frame_pose(world, id, 0.0), entity.get("Frame").is_some());
            for component in &entity.components {
                let points = |field| {
                    let own = component.string(field).unwrap_or_else(|| name.to_owned());
                    world
                        .get::<Points>(world.id_of(&format!("{name}/{own}")).or(world.id_of(&own))?)
                };
                let kind = match component.name {
                    "Spring" | "Rope" => Joint::Spring,
                    "Weld" => Joint::Weld,
                    "Region" | "Connector" => Joint::Pin,
                    _ if entity.get("Motor").is_some() => Joint::Motor,
                    _ => Joint::Hinge,
                };
                let mut mark = |place: Option<DVec2>, field| {
                    markers.extend(place.map(|place| Marker {
                        entity: name.to_owned(),
                        kind,
                        place,
                        field,
                    }));
                };
                for (field, body) in ends_of(component.name) {
                    let place = component.pair(field).map(|place| frame.apply(place));
                    let path = (!is_framed).then(|| component.path.field(field));
                    mark(place.or_else(|| Some(points(body)?.center())), path);
                }
                let paired =
                    || component.get("pairs")?.items().next()?.pair().map(|pair| ("a", pair.x));
                let point = component.number("point").map(|point| ("body", point)).or_else(paired);
                if let Some((body, point)) = point.filter(|_| kind == Joint::Pin) {
                    mark(
                        points(body).and_then(|it| it.positions().get(point as usize).copied()),
                        None,
                    );
                }
            }
        }
        markers
    }
}
