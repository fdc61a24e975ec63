//! Solving with the factor of an earlier matrix, by conjugate gradients.

use glam::{DMat2, DVec2};

use super::Block;

/// A matrix that is kept apart from its factor.
#[derive(Default)]
pub struct Kept {
    /// For each pair of the pattern: the later rank and the earlier, and its block.
    pub ranks: Vec<[u32; 2]>,
    pub blocks: Vec<DMat2>,
    vectors: [Vec<DVec2>; 4],
}

fn dot(first: &[DVec2], second: &[DVec2]) -> f64 {
    first.iter().zip(second).map(|(a, b)| a.dot(*b)).sum()
}

impl Kept {
    /// Replaces b by x, if no row is left further off than `allowed` after at most `most` iterations. It gives up as soon as
    /// the first ones show that they will not do.
    pub fn iterate(
        &mut self,
        diagonal: &[Block],
        values: &mut [DVec2],
        allowed: &[f64],
        most: u32,
        precondition: impl Fn(&mut [DVec2]),
    ) -> bool {
        let Self { ranks, blocks, vectors: [x, residual, direction, work] } = self;
        for vector in [&mut *x, direction] {
            vector.clear();
            vector.resize(values.len(), DVec2::ZERO);
        }
        values.clone_into(residual);
        let (mut last, mut first_excess) = (f64::INFINITY, None);
        for done in 0..=most {
            let excess = residual
                .iter()
                .zip(allowed)
                .map(|(own, most)| own.abs().max_element() / most)
                .fold(0.0, f64::max);
            // One step is always taken, as what is small enough to leave in a solve would add up over many.
            if excess <= 1.0 && done > 0 {
                values.copy_from_slice(x);
                return true;
            }
            let gained = libm::log(*first_excess.get_or_insert(excess) / excess);
            if done == most
                || done > 1 && gained * f64::from(most - done) < libm::log(excess) * f64::from(done)
            {
                break;
            }
            work.clone_from(residual);
            precondition(work);
            let size = dot(residual, work);
            direction
                .iter_mut()
                .zip(&*work)
                .for_each(|(own, new)| *own = *new + *own * (size / last));
            work.iter_mut()
                .zip(diagonal.iter().zip(&*direction))
                .for_each(|(own, (block, along))| *own = block.matrix() * *along);
            for (&[row, column], block) in ranks.iter().zip(&*blocks) {
                work[row as usize] += *block * direction[column as usize];
                work[column as usize] += block.transpose() * direction[row as usize];
            }
            let step = size / dot(direction, work);
            if !(step > 0.0 && step.is_finite()) {
                break;
            }
            x.iter_mut().zip(&*direction).for_each(|(own, along)| *own += *along * step);
            residual.iter_mut().zip(&*work).for_each(|(own, change)| *own -= *change * step);
            last = size;
        }
        false
    }
}
