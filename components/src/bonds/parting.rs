//! Bonds that end, and the bodies that they leave inside each other.

use pbd2d_core::{Id, World};

use super::{Bond, BondCause, BondChanged, Bonds, End, Overlap, Tie};

/// Breaks the bond of `guest` where it stands.
pub fn snap(world: &mut World, guest: End) {
    world.with_resource(|world, bonds: &mut Bonds| {
        let Some(tie) = bonds.remove(guest) else { return };
        separate(world, bonds, &[tie.guest.body, tie.host.body]);
        report_end(world, tie, BondCause::Broke);
    });
}

/// Ends the bonds of a body that has been removed.
pub(super) fn forget(world: &mut World, removed: Id) {
    if world.resource::<Bonds>().is_none() {
        return;
    }
    world.with_resource(|world, bonds: &mut Bonds| {
        bonds.clear_parted(|pair| pair.contains(&removed));
        let guests: Vec<_> = bonds.of_body(removed).map(|tie| tie.guest).collect();
        let ties: Vec<_> = guests.into_iter().filter_map(|guest| bonds.remove(guest)).collect();
        separate(world, bonds, &Vec::from_iter(ties.iter().map(|tie| tie.across(removed))));
        ties.into_iter().for_each(|tie| report_end(world, tie, BondCause::Removed));
    });
}

fn report_end(world: &mut World, tie: Tie, cause: BondCause) {
    world.emit(BondChanged { bond: Bond { level: 0, ..Bond::of(&tie) }, cause });
}

/// Wakes the assemblies of `roots`, which were one, and notes where they overlap each other.
pub(super) fn separate(world: &mut World, bonds: &mut Bonds, roots: &[Id]) {
    roots.iter().for_each(|root| world.wake(*root));
    if roots.len() < 2 {
        return;
    }
    let sides: Vec<_> = roots.iter().map(|root| bonds.side(*root, None)).collect();
    let mut overlap = Overlap::default();
    for (index, side) in sides.iter().enumerate() {
        let others = || sides[..index].iter().flatten();
        for pair in side.iter().flat_map(|own| others().map(|other| [*own, *other])) {
            if overlap.holds(world, pair) {
                bonds.part(pair);
            }
        }
    }
}
