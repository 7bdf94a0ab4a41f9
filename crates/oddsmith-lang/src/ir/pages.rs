//! Lists with an entry for each function. A program can make a new one at each of its thousands of
//! definitions, so they come in pages that are shared, or are made when they are first used.

use std::sync::{Arc, OnceLock};

use crate::syntax::{FunctionId, Shape};

const PAGE: usize = 128;

/// The function that each shape has been defined as.
#[derive(Clone, Debug)]
pub(crate) struct FunctionTable(Vec<Arc<[Option<FunctionId>]>>);

impl PartialEq for FunctionTable {
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(own, other)| Arc::ptr_eq(own, other) || own == other)
    }
}

impl FunctionTable {
    pub(crate) fn new(shapes: usize) -> Self {
        Self(vec![vec![None; shapes.min(PAGE)].into(); shapes.div_ceil(PAGE)])
    }

    pub(crate) fn get(&self, Shape(index): Shape) -> Option<FunctionId> {
        self.0[index / PAGE][index % PAGE]
    }

    pub(crate) fn define(&mut self, Shape(index): Shape, function: FunctionId) {
        Arc::make_mut(&mut self.0[index / PAGE])[index % PAGE] = Some(function);
    }
}

/// Something that is worked out once for each function that needs it.
#[derive(Debug)]
pub(crate) struct PerFunction<T>(Vec<OnceLock<Page<T>>>);

type Page<T> = Box<[OnceLock<Box<T>>; PAGE]>;

impl<T> PerFunction<T> {
    pub(crate) fn new(functions: usize) -> Self {
        Self((0..functions.div_ceil(PAGE)).map(|_| OnceLock::new()).collect())
    }

    #[inline]
    pub(crate) fn get_or_init(
        &self,
        FunctionId(index): FunctionId,
        make: impl FnOnce() -> T,
    ) -> &T {
        let page = self.0[index / PAGE].get_or_init(|| Box::new([const { OnceLock::new() }; PAGE]));
        page[index % PAGE].get_or_init(|| make().into())
    }
}
