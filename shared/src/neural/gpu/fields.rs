//! How an operation's arguments are laid out for its kernel.
//!
//! Arguments passed as scalars would each cost an upload. So a whole program's go up at once, and
//! each dispatch binds its own part of that buffer.

use cubecl::prelude::*;

/// Words for one operation, or for each product of a group.
pub const WORDS: usize = 48;

/// A matrix takes four words: offset, rows, columns and stride. These are the places for them.
pub const LEFT: usize = 0;
pub const RIGHT: usize = 4;
/// The second term's `LEFT` and `RIGHT` lie this much further on.
pub const TERM: usize = 8;
pub const ADDEND: usize = 16;
pub const OUT: usize = 20;
pub const BEFORE: usize = 24;
pub const GATES: usize = 28;
pub const AFTER: usize = 32;

/// Offsets of lists of indices, or `NONE`.
pub const LIST: usize = 36;
pub const SECOND_LIST: usize = 37;
/// A whole number whose meaning is the kernel's own.
pub const COUNT: usize = 38;
pub const THRESHOLD: usize = 39;
/// The first of the `f32` arguments.
pub const NUMBER: usize = 40;

pub const NONE: usize = u32::MAX as usize;

// The other kernels' names for the same places.
pub const FROM: usize = LEFT;
pub const QUERY: usize = LEFT;
pub const KEYS: usize = RIGHT;
pub const VALUES: usize = ADDEND;
pub const WEIGHTS: usize = BEFORE;
pub const D_SCORES: usize = GATES;

#[derive(CubeType, Clone, Copy)]
#[expand(derive(Clone, Copy))]
pub struct Place {
    pub offset: usize,
    pub rows: usize,
    pub cols: usize,
    pub stride: usize,
}

#[cube]
pub fn place(op: &[u32], at: usize) -> Place {
    Place {
        offset: op[at] as usize,
        rows: op[at + 1] as usize,
        cols: op[at + 2] as usize,
        stride: op[at + 3] as usize,
    }
}

#[cube]
impl Place {
    pub fn at(&self, row: usize, col: usize) -> usize {
        self.offset + row * self.stride + col
    }
}

#[cube]
pub fn number(op: &[u32], at: usize) -> f32 {
    f32::reinterpret(op[at])
}
