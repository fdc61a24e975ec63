//! Loops that threads share, part by part. Each takes the same parts in every loop over the nodes, so that those stay in its cache.

use pbd2d_core::Step;
use smallvec::SmallVec;

use crate::maths::chunks::for_each_chunk;

/// The bodies, leaves or pairs in a part of a loop over them.
pub const PART: usize = 1024;

pub fn for_each_part<T: Send>(
    parts: impl Iterator<Item = T>,
    step: &Step,
    work: &(dyn Fn(&mut T) + Sync),
) {
    if !step.threaded() {
        return parts.for_each(|mut part| work(&mut part));
    }
    let mut parts = SmallVec::<[T; 32]>::from_iter(parts);
    for_each_chunk([&mut parts], 1, step, |_, [parts]| parts.iter_mut().for_each(work));
}

/// Room for the indices that each part of a loop picks.
#[derive(Default)]
pub struct Picks(Vec<Vec<u32>>);

impl Picks {
    /// Tells `pick` where each part begins, and returns in order what it has picked.
    pub fn gather<T: Send>(
        &mut self,
        parts: impl ExactSizeIterator<Item = T>,
        step: &Step,
        pick: impl Fn(u32, &mut T, &mut Vec<u32>) + Sync,
    ) -> &[u32] {
        self.0.resize_with(self.0.len().max(parts.len()).max(1), Vec::new);
        self.0[0].clear();
        let each = (0..).step_by(PART).zip(parts).zip(&mut self.0);
        for_each_part(each, step, &|((first, part), picked)| pick(*first, part, picked));
        let (all, later) = self.0.split_first_mut().expect("there is at least one");
        later.iter_mut().for_each(|picked| all.append(picked));
        all
    }
}
