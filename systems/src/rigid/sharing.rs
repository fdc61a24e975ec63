//! Loops that are dealt to threads in shares. Each takes the same shares in every loop over the nodes, so that those stay in its cache.

use pbd2d_core::Step;
use smallvec::SmallVec;

use crate::maths::chunks::for_each_chunk;

/// The bodies, leaves or pairs in a share of a loop over them.
pub const SHARE: usize = 1024;

/// Calls `work` with each share, on several threads if the step has them.
pub fn for_each_share<T: Send>(
    shares: impl Iterator<Item = T>,
    step: &Step,
    work: &(dyn Fn(&mut T) + Sync),
) {
    if !step.threaded() {
        return shares.for_each(|mut share| work(&mut share));
    }
    let mut shares = SmallVec::<[T; 32]>::from_iter(shares);
    for_each_chunk([&mut shares], 1, step, |_, [shares]| shares.iter_mut().for_each(work));
}

/// Room for the indices that each share of a loop picks.
#[derive(Default)]
pub struct Picks(Vec<Vec<u32>>);

impl Picks {
    /// Tells `pick` where each share begins, and returns in order what it has picked.
    pub fn gather<T: Send>(
        &mut self,
        shares: impl ExactSizeIterator<Item = T>,
        step: &Step,
        pick: impl Fn(u32, &mut T, &mut Vec<u32>) + Sync,
    ) -> &[u32] {
        self.0.resize_with(self.0.len().max(shares.len()).max(1), Vec::new);
        self.0[0].clear();
        let each = (0..).step_by(SHARE).zip(shares).zip(&mut self.0);
        for_each_share(each, step, &|((first, share), picked)| pick(*first, share, picked));
        let (all, later) = self.0.split_first_mut().expect("there is at least one");
        later.iter_mut().for_each(|picked| all.append(picked));
        all
    }
}
