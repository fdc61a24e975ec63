//! Checks the bonds that things start with, and drops the bond points that a plane cannot hold.

use std::collections::{HashMap, HashSet};

use pbd2d::{Error, Result, glam::DMat3};

use super::{
    Losses,
    things::{Point, Role, Start, Thing},
    values::is_in_plane,
};

/// The index of a thing, and that of one of its points.
type End = (usize, usize);

/// A guest, its host and their level.
type Link = (End, End, u32);

/// Leaves each guest's [`Start`] with the name that a scene knows its host by.
pub fn resolve(things: &mut [Thing], losses: &mut Losses) -> Result<()> {
    let links = find_links(things, losses)?;
    turn_into_plane(things, &links);

    let fits = |thing: &Thing, point: &Point| !thing.solids.is_empty() && lies_flat(thing, point);
    for (guest, host, _) in links {
        let ends =
            [guest, host].map(|(thing, point)| (&things[thing], &things[thing].points[point]));
        let is_kept = ends.iter().all(|(thing, point)| fits(thing, point));
        let [own, name] = ends.map(|(thing, point)| format!("{}/{}", thing.name, point.id));
        let Role::Guest { start } = &mut things[guest.0].points[guest.1].role else { continue };
        if let Some(lost) = start.take_if(|_| !is_kept) {
            losses.warn(&lost.place, format_args!("the bond of {own:?} to {name:?} is dropped"));
        }
        start.iter_mut().for_each(|start| start.host.clone_from(&name));
    }
    for thing in things {
        for point in std::mem::take(&mut thing.points) {
            if lies_flat(thing, &point) {
                thing.points.push(point);
            } else {
                let name = format!("{}/{}", thing.name, point.id);
                let loss =
                    format_args!("the bond point {name:?} faces out of the plane, and is dropped");
                losses.warn(&point.place, loss);
            }
        }
    }
    Ok(())
}

fn lies_flat(thing: &Thing, point: &Point) -> bool {
    let frame = thing.pose.matrix3 * point.pose.matrix3;
    let levels = if let Role::Host { levels } = &point.role { &levels[..] } else { &[] };
    is_in_plane(frame.z_axis)
        && levels.iter().all(|level| is_in_plane(frame * level.matrix3.z_axis))
}

fn points(things: &[Thing]) -> impl Iterator<Item = (End, &Point)> {
    let numbered = things.iter().enumerate();
    numbered.flat_map(|(index, thing)| (0..).map(move |point| (index, point)).zip(&thing.points))
}

fn find_links(things: &[Thing], losses: &mut Losses) -> Result<Vec<Link>> {
    let all_hosts = || points(things).filter(|(_, point)| matches!(point.role, Role::Host { .. }));
    let mut hosts = HashMap::<&str, Vec<_>>::new();
    for (end, host) in all_hosts() {
        for name in HashSet::from([&host.id, &host.written_id]) {
            hosts.entry(name).or_default().push((end, host));
        }
    }

    let (mut links, mut busy) = (Vec::new(), HashSet::new());
    // For each thing, one that stands for all that are bonded to it.
    let mut leaders: Vec<usize> = (0..things.len()).collect();
    for (guest, point) in points(things) {
        let Role::Guest { start: Some(Start { host: name, level, place }) } = &point.role else {
            continue;
        };
        let Some([(end, host), others @ ..]) = hosts.get(&**name).map(Vec::as_slice) else {
            let known = all_hosts().map(|(_, host)| &*host.id);
            return Err(place.error(Error::unknown("host", name, known)));
        };
        if !others.is_empty() {
            losses.warn(
                place,
                format_args!("several hosts have this id, and {:?} is taken", host.id),
            );
        }
        let last = if let Role::Host { levels } = &host.role { levels.len() } else { 0 };
        let (own, other) = (leaders[guest.0], leaders[end.0]);
        let fault = if point.kind != host.kind {
            format!("the guest is of the type {:?}, but its host of {:?}", point.kind, host.kind)
        } else if *level as usize > last {
            format!("`initBondTightness` must be from 0 to {last} for this host, found {level}")
        } else if !busy.insert(*end) {
            format!("the host {:?} is busy with another guest", host.id)
        } else if own == other {
            "this bond would close a cycle of bonds".to_owned()
        } else {
            leaders.iter_mut().filter(|leader| **leader == own).for_each(|leader| *leader = other);
            links.push((guest, *end, *level));
            continue;
        };
        return Err(place.error(fault));
    }
    Ok(links)
}

/// A bond overrides its guest's pose. So a guest that was written facing out of the plane is turned
/// as its host will turn it, before it is flattened.
fn turn_into_plane(things: &mut [Thing], links: &[Link]) {
    let mut turned = HashSet::new();
    let turn = |things: &[Thing],
                &((guest, own), (host, seat), _): &Link|
     -> Option<(usize, DMat3)> {
        let (own, seat) = (&things[guest].points[own], &things[host].points[seat]);
        let turn = things[host].pose.matrix3 * seat.pose.matrix3 * own.pose.matrix3.transpose();
        (!lies_flat(&things[guest], own) && lies_flat(&things[host], seat)).then_some((guest, turn))
    };
    while let Some((guest, turn)) = links
        .iter()
        .filter_map(|link| turn(things, link))
        .find(|(guest, _)| !turned.contains(guest))
    {
        things[guest].pose.matrix3 = turn;
        turned.insert(guest);
    }
}
