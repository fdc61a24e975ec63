//! Values that exist once in a world.

use hecs::{Component, Entity, Ref, RefMut};

/// One value per type, held as the components of a single entity so that hecs checks the borrows.
pub(crate) struct Resources {
    store: hecs::World,
    holder: Entity,
}

impl Default for Resources {
    fn default() -> Self {
        let mut store = hecs::World::new();
        let holder = store.spawn(());
        Self { store, holder }
    }
}

impl Resources {
    pub fn get<T: Component>(&self) -> Option<Ref<'_, T>> {
        self.store.get::<&T>(self.holder).ok()
    }

    pub fn get_mut<T: Component>(&self) -> Option<RefMut<'_, T>> {
        self.store.get::<&mut T>(self.holder).ok()
    }

    pub fn holder(&self) -> (&hecs::World, Entity) {
        (&self.store, self.holder)
    }

    pub fn insert<T: Component>(&mut self, value: T) {
        if let Ok(old) = self.store.query_one_mut::<&mut T>(self.holder) {
            return *old = value;
        }
        self.insert_parcel(hecs::EntityBuilder::new().add(value));
    }

    /// Not generic, so that it is compiled once.
    fn insert_parcel(&mut self, parcel: &mut hecs::EntityBuilder) {
        self.store.insert(self.holder, parcel.build()).expect("the holder is never despawned");
    }

    pub fn remove<T: Component>(&mut self) -> Option<T> {
        self.store.remove_one(self.holder).ok()
    }

    pub fn get_or_default<T: Component + Default>(&mut self) -> &mut T {
        if !self.store.satisfies::<&T>(self.holder) {
            self.insert(T::default());
        }
        self.store.query_one_mut::<&mut T>(self.holder).expect("it was just inserted")
    }
}
