//! The matrix product's kernels.
#![allow(unsafe_code)]

use cubecl::prelude::*;

use super::fields::*;
use super::finish::finish;

pub const THREADS: usize = 256;
pub const DIRECT_THREADS: usize = 64;

/// Four lines of a factor at one depth, or four columns of the result.
pub type Quad = Vector<f32, Const<4>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Store,
    StoreTransposed,
    Cell,
    CellBackward,
    Squash,
    SquashBackward,
    /// `COUNT` is the depth.
    OuterStore,
    OuterGradient,
}

impl Kind {
    pub fn is_outer(self) -> bool {
        matches!(self, Self::OuterStore | Self::OuterGradient)
    }

    fn is_transposed(self) -> bool {
        matches!(
            self,
            Self::StoreTransposed | Self::CellBackward | Self::SquashBackward
        )
    }
}

/// The square of the result that one workgroup makes.
///
/// Each thread sums 4 × 4 values. Where the square is small, the spare threads share out the depth,
/// so that the few rows of one time step still occupy a large card.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tile {
    pub side: usize,
    /// Quads of each factor that a thread fetches at a time.
    pub loads: usize,
}

impl Tile {
    fn quads(self) -> usize {
        self.side / 4
    }

    fn chunk(self) -> usize {
        self.loads * THREADS / self.quads()
    }

    /// One more than the chunk, to spread a column over the banks of shared memory.
    fn pitch(self) -> usize {
        self.chunk() + 1
    }

    fn shared_len(self) -> usize {
        (2 * self.quads() * self.pitch()).max(4 * THREADS)
    }
}

/// A factor as one workgroup reads it. Quad `q` has the lines `first + q + j × jump`.
#[derive(CubeType, Clone, Copy)]
#[expand(derive(Clone, Copy))]
struct Factor {
    offset: usize,
    line_step: usize,
    depth_step: usize,
    first: usize,
    jump: usize,
    lines: usize,
    list: usize,
}

/// Which quad, at which depth in the chunk, a thread fetches: neighbours read adjacent memory.
#[cube]
fn assignment(
    #[comptime] load: usize,
    #[comptime] tile: Tile,
    #[comptime] along_depth: bool,
) -> (usize, usize) {
    let index = UNIT_POS as usize + comptime!(load * THREADS);
    if along_depth {
        (
            index / comptime!(tile.chunk()),
            index % comptime!(tile.chunk()),
        )
    } else {
        (
            index % comptime!(tile.quads()),
            index / comptime!(tile.quads()),
        )
    }
}

#[cube]
fn fetch(
    source: &[f32],
    indices: &[u32],
    factor: Factor,
    quad: usize,
    k: usize,
    depth: usize,
    #[comptime] listed: bool,
) -> Quad {
    let mut level = select(k < depth, k, 0usize);
    let list = if listed { factor.list } else { NONE.runtime() };
    if list != NONE {
        level = indices[list + level] as usize;
    }
    let mut values = Quad::new(0.0f32);
    #[unroll]
    for j in 0..4usize {
        let line = factor.first + quad + j * factor.jump;
        let inside = k < depth && line < factor.lines;
        let at = factor.offset + line * factor.line_step + level * factor.depth_step;
        values.insert(
            j,
            select(inside, source[select(inside, at, 0usize)], 0.0f32),
        );
    }
    values
}

/// Adds one term to a thread's sums, fetching each chunk while the one before is multiplied.
#[cube]
#[allow(clippy::too_many_arguments)]
fn add_term(
    sums: &mut Array<Quad>,
    shared: &mut Shared<[Quad]>,
    left_source: &[f32],
    right_source: &[f32],
    indices: &[u32],
    left: Factor,
    right: Factor,
    depth: usize,
    #[comptime] kind: Kind,
    #[comptime] tile: Tile,
) {
    let quads = comptime!(tile.quads());
    let chunk = comptime!(tile.chunk());
    let pitch = comptime!(tile.pitch());
    let slices = comptime!(THREADS / (quads * quads));
    let outer = comptime!(kind.is_outer());
    let unit = UNIT_POS as usize;
    let slice = unit / comptime!(quads * quads);
    let own_left = unit / quads % quads * pitch + slice;
    let own_right = (quads + unit % quads) * pitch + slice;
    let mut lefts = Array::<Quad>::new(comptime!(tile.loads));
    let mut rights = Array::<Quad>::new(comptime!(tile.loads));

    for round in 0..depth.div_ceil(chunk) + 1 {
        let start = round * chunk;
        if start < depth {
            #[unroll]
            for load in 0..comptime!(tile.loads) {
                let (quad, k) = assignment(load, tile, comptime!(!outer));
                lefts[load] = fetch(left_source, indices, left, quad, start + k, depth, outer);
                let (quad, k) = assignment(load, tile, comptime!(kind.is_transposed()));
                rights[load] = fetch(right_source, indices, right, quad, start + k, depth, outer);
            }
        }
        if round > 0 {
            #[unroll]
            for turn in 0..comptime!(chunk / slices) {
                let a = shared[own_left + turn * slices];
                let b = shared[own_right + turn * slices];
                #[unroll]
                for row in 0..4usize {
                    sums[row] += Quad::new(a.extract(row)) * b;
                }
            }
            sync_cube();
        }
        if start < depth {
            #[unroll]
            for load in 0..comptime!(tile.loads) {
                let (quad, k) = assignment(load, tile, comptime!(!outer));
                shared[quad * pitch + k] = lefts[load];
                let (quad, k) = assignment(load, tile, comptime!(kind.is_transposed()));
                shared[(quads + quad) * pitch + k] = rights[load];
            }
            sync_cube();
        }
    }
}

#[cube(launch_unchecked)]
pub fn multiply(
    op: &[u32],
    indices: &[u32],
    weights: &[f32],
    work: &mut [f32],
    gradients: &mut [f32],
    #[comptime] kind: Kind,
    #[comptime] tile: Tile,
) {
    let quads = comptime!(tile.quads());
    let side = comptime!(tile.side);
    let base = CUBE_POS_Z as usize * WORDS;
    let out = place(op, base + OUT);
    let first_row = CUBE_POS_Y as usize * side;
    // A cell's quad is the four gates of one unit.
    let mut first_col = CUBE_POS_X as usize * side;
    let mut jump = quads.runtime();
    if comptime!(kind == Kind::Cell) {
        first_col = CUBE_POS_X as usize * quads;
        jump = out.cols;
    }
    let active = first_row < out.rows && first_col < out.cols;

    let mut shared = Shared::<[Quad]>::new_slice(comptime!(tile.shared_len()));
    let mut sums = Array::<Quad>::new(4usize);
    #[unroll]
    for row in 0..4usize {
        sums[row] = Quad::new(0.0f32);
    }
    if comptime!(kind.is_outer()) {
        let a = place(op, base + LEFT);
        let b = place(op, base + RIGHT);
        let left = columns(a, first_row, jump, op[base + LIST] as usize);
        let right = columns(b, first_col, jump, op[base + SECOND_LIST] as usize);
        let depth = select(active, op[base + COUNT] as usize, 0usize);
        add_term(
            &mut sums,
            &mut shared,
            &*work,
            &*work,
            indices,
            left,
            right,
            depth,
            kind,
            tile,
        );
    } else {
        for term in 0..2usize {
            let a = place(op, base + term * TERM + LEFT);
            let b = place(op, base + term * TERM + RIGHT);
            let left = rows(a, first_row, quads.runtime());
            let right = weight(b, first_col, jump, kind);
            let depth = select(active && first_row < a.rows, a.cols, 0usize);
            add_term(
                &mut sums,
                &mut shared,
                &*work,
                weights,
                indices,
                left,
                right,
                depth,
                kind,
                tile,
            );
        }
    }

    // The slices' sums meet in shared memory, as `[slice, row, quad]`.
    let unit = UNIT_POS as usize;
    let square = comptime!(quads * quads);
    #[unroll]
    for row in 0..4usize {
        shared[(unit / square * 4 + row) * square + unit % square] = sums[row];
    }
    sync_cube();
    for index in range_stepped(unit, comptime!(4 * square), THREADS) {
        let mut sum = shared[index];
        #[unroll]
        for slice in 1..comptime!(THREADS / square) {
            sum += shared[index + slice * 4 * square];
        }
        let row = first_row + index / quads;
        let col = first_col + index % quads;
        if row < out.rows && col < out.cols {
            finish(
                op, indices, weights, work, gradients, row, col, jump, sum, kind,
            );
        }
    }
}

/// A small and shallow product, with one thread for each quad of the result. Sharing would save
/// it little, and each barrier costs a software adapter dearly.
#[cube(launch_unchecked)]
pub fn multiply_directly(
    op: &[u32],
    indices: &[u32],
    weights: &[f32],
    work: &mut [f32],
    gradients: &mut [f32],
    #[comptime] kind: Kind,
) {
    let base = CUBE_POS_Z as usize * WORDS;
    let out = place(op, base + OUT);
    let row = CUBE_POS_Y as usize;
    let col = ABSOLUTE_POS_X as usize;
    let jump = if comptime!(kind == Kind::Cell) {
        out.cols
    } else {
        out.cols.div_ceil(4)
    };
    if row < out.rows && col < jump {
        let mut sum = Quad::new(0.0f32);
        for term in 0..2usize {
            let left = place(op, base + term * TERM + LEFT);
            let right = weight(place(op, base + term * TERM + RIGHT), col, jump, kind);
            let depth = select(row < left.rows, left.cols, 0usize);
            for block in range_stepped(0usize, depth, 4usize) {
                #[unroll]
                for index in 0..4usize {
                    let k = block + index;
                    let factor = Quad::new(work[left.at(row, select(k < depth, k, block))]);
                    sum += factor * fetch(weights, indices, right, 0usize, k, depth, false);
                }
            }
        }
        finish(
            op, indices, weights, work, gradients, row, col, jump, sum, kind,
        );
    }
}

#[cube]
fn weight(matrix: Place, first: usize, jump: usize, #[comptime] kind: Kind) -> Factor {
    if comptime!(kind.is_transposed()) {
        rows(matrix, first, jump)
    } else {
        columns(matrix, first, jump, 0usize)
    }
}

/// A factor whose lines are a matrix's rows.
#[cube]
fn rows(matrix: Place, first: usize, jump: usize) -> Factor {
    Factor {
        offset: matrix.offset,
        line_step: matrix.stride,
        depth_step: 1usize,
        first,
        jump,
        lines: matrix.rows,
        list: 0usize,
    }
}

/// A factor whose lines are a matrix's columns.
#[cube]
fn columns(matrix: Place, first: usize, jump: usize, list: usize) -> Factor {
    Factor {
        offset: matrix.offset,
        line_step: 1usize,
        depth_step: matrix.stride,
        first,
        jump,
        lines: matrix.cols,
        list,
    }
}
