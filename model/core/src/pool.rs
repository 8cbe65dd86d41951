//! Flat storage for lists and strings, so that tree nodes are `Copy` and tables can be cleared and reused.

use std::fmt::{self, Write};
use std::marker::PhantomData;
use std::ops::{Index, IndexMut, Range};

/// A run of items in a [`Pool`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct List<T> {
    start: u32,
    len: u32,
    item: PhantomData<T>,
}

impl<T> List<T> {
    /// The list without items, valid in every pool.
    pub const EMPTY: Self = Self { start: 0, len: 0, item: PhantomData };

    /// The number of items.
    pub fn len(&self) -> usize {
        self.len as usize
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    fn range(&self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

/// Many short lists in one allocation.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pool<T>(Vec<T>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Pool<T> {
    /// Stores a new list.
    #[inline]
    pub fn add(&mut self, items: impl IntoIterator<Item = T>) -> List<T> {
        let start = self.0.len();
        self.0.extend(items);
        List { start: start as u32, len: (self.0.len() - start) as u32, item: PhantomData }
    }

    /// Forgets every list and keeps the memory.
    pub fn clear(&mut self) {
        self.0.clear();
    }
}

impl<T> Index<List<T>> for Pool<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: List<T>) -> &[T] {
        &self.0[list.range()]
    }
}

impl<T> IndexMut<List<T>> for Pool<T> {
    #[inline]
    fn index_mut(&mut self, list: List<T>) -> &mut [T] {
        &mut self.0[list.range()]
    }
}

/// A string in a [`Texts`]. Equal handles mean equal strings; the converse does not hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct Text {
    pub(crate) start: u32,
    pub(crate) len: u32,
}

impl Text {
    /// The length in bytes.
    pub fn len(self) -> usize {
        self.len as usize
    }

    /// Whether this is the empty string.
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// The part between two of its character boundaries.
    #[inline]
    pub(crate) fn part(self, bytes: Range<usize>) -> Self {
        Self { start: self.start + bytes.start as u32, len: bytes.len() as u32 }
    }

    #[inline]
    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

/// Many strings in one allocation: the names and literals of a program.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Texts(pub(crate) String);

impl Texts {
    /// Stores a string.
    #[inline]
    pub fn add(&mut self, text: &str) -> Text {
        let start = self.0.len();
        self.0.push_str(text);
        self.since(start)
    }

    /// Stores a formatted string.
    pub fn add_fmt(&mut self, text: fmt::Arguments<'_>) -> Text {
        let start = self.0.len();
        self.0.write_fmt(text).expect("a String takes any write");
        self.since(start)
    }

    /// Becomes a copy of `other`, in which its handles are valid, without allocating anew.
    pub fn copy_from(&mut self, other: &Texts) {
        self.0.clone_from(&other.0);
    }

    /// Forgets every string and keeps the memory.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    #[inline]
    pub(crate) fn since(&self, start: usize) -> Text {
        Text { start: start as u32, len: (self.0.len() - start) as u32 }
    }
}

impl Index<Text> for Texts {
    type Output = str;

    #[inline]
    fn index(&self, text: Text) -> &str {
        &self.0[text.range()]
    }
}
