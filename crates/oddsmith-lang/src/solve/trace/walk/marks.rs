//! A map from small numbers, which costs no more to clear than it did to fill.

/// Something for each of a few keys, which are in the order of their arrival.
#[derive(Default)]
pub(super) struct Marks<T> {
    pub(super) keys: Vec<u32>,
    all: Vec<Option<T>>,
}

impl<T> Marks<T> {
    #[inline(always)]
    pub(super) fn get(&self, key: u32) -> Option<&T> {
        self.all.get(key as usize)?.as_ref()
    }

    #[inline]
    pub(super) fn set(&mut self, key: u32, value: T) {
        if self.all.len() <= key as usize {
            self.all.resize_with(key as usize + 1, || None);
        }
        if self.all[key as usize].replace(value).is_none() {
            self.keys.push(key);
        }
    }

    pub(super) fn clear(&mut self) {
        self.keys.drain(..).for_each(|key| self.all[key as usize] = None);
    }
}
