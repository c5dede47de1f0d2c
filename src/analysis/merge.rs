//! Reads two tracks side by side.

use std::iter::Peekable;

/// Two sequences that ascend by `key` as one. Of two equal items the left one comes first.
pub(super) fn by_key<T, K: Ord>(
    left: impl Iterator<Item = T>,
    right: impl Iterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> impl Iterator<Item = T> {
    Merged { left: left.peekable(), right: right.peekable(), key }
}

struct Merged<L: Iterator, R: Iterator, F> {
    left: Peekable<L>,
    right: Peekable<R>,
    key: F,
}

impl<T, K: Ord, L, R, F> Iterator for Merged<L, R, F>
where
    L: Iterator<Item = T>,
    R: Iterator<Item = T>,
    F: Fn(&T) -> K,
{
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        let Some(right) = self.right.peek() else { return self.left.next() };
        self.left
            .next_if(|left| (self.key)(left) <= (self.key)(right))
            .or_else(|| self.right.next())
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let (left, right) = (self.left.size_hint(), self.right.size_hint());
        (left.0 + right.0, left.1.zip(right.1).map(|(left, right)| left + right))
    }
}
