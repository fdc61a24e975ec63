//! What happened in the last frame.

use std::any::Any;

use super::Id;

/// The event of an entity joining the world after the scene was built.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Spawned {
    /// The new entity.
    pub id: Id,
}

/// The event of an entity leaving the world.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Removed {
    /// The id that it had.
    pub id: Id,
    /// The name that it had.
    pub name: String,
}

struct Queue<E> {
    events: Vec<E>,
    /// How many were there when the last frame ended. The rest came between frames.
    delivered: usize,
}

trait AnyQueue: Any + Send + Sync {
    fn drop_delivered(&mut self);
    fn mark_delivered(&mut self);
}

impl<E: hecs::Component> AnyQueue for Queue<E> {
    fn drop_delivered(&mut self) {
        self.events.drain(..std::mem::take(&mut self.delivered));
    }

    fn mark_delivered(&mut self) {
        self.delivered = self.events.len();
    }
}

/// A queue for each type of event. Every event is there after exactly one step.
#[derive(Default)]
pub(crate) struct Events {
    queues: Vec<Box<dyn AnyQueue>>,
}

impl Events {
    pub fn emit<E: hecs::Component>(&mut self, event: E) {
        let mut queues = self.queues.iter_mut().map(|queue| &mut **queue as &mut dyn Any);
        match queues.find_map(|queue| queue.downcast_mut::<Queue<E>>()) {
            Some(queue) => queue.events.push(event),
            None => self.queues.push(Box::new(Queue { events: vec![event], delivered: 0 })),
        }
    }

    pub fn read<E: hecs::Component>(&self) -> &[E] {
        let mut queues = self.queues.iter().map(|queue| &**queue as &dyn Any);
        queues.find_map(|queue| queue.downcast_ref::<Queue<E>>()).map_or(&[], |queue| &queue.events)
    }

    pub fn drop_delivered(&mut self) {
        self.queues.iter_mut().for_each(|queue| queue.drop_delivered());
    }

    pub fn mark_delivered(&mut self) {
        self.queues.iter_mut().for_each(|queue| queue.mark_delivered());
    }
}
