//! A vector whose removed items keep their memory for the next program.

use std::ops::{Deref, DerefMut};

/// Something that can be emptied without freeing its memory.
pub trait Reset: Default {
    /// Makes it equal to its default.
    fn reset(&mut self);
}

impl<T> Reset for Vec<T> {
    fn reset(&mut self) {
        self.clear();
    }
}

/// A vector of items that own memory. It derefs to the items in use.
#[derive(Debug, Default)]
pub struct Recycler<T> {
    items: Vec<T>,
    used: usize,
}

impl<T: Reset> Recycler<T> {
    /// Appends an empty item.
    #[inline]
    pub fn add(&mut self) -> &mut T {
        match self.items.get_mut(self.used) {
            Some(spare) => spare.reset(),
            None => self.items.push(T::default()),
        }
        self.used += 1;
        &mut self.items[self.used - 1]
    }

    /// Removes every item.
    pub fn clear(&mut self) {
        self.used = 0;
    }
}

impl<T: Clone> Clone for Recycler<T> {
    fn clone(&self) -> Self {
        Self { items: self.to_vec(), used: self.used }
    }
}

impl<T: PartialEq> PartialEq for Recycler<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T> Deref for Recycler<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items[..self.used]
    }
}

impl<T> DerefMut for Recycler<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..self.used]
    }
}
