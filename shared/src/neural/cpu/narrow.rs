//! The product's kernels for values of 16 bits, two to a word: bf16 and fixed point.
#![allow(unsafe_code)]

pub use kernels::{Bf16, Fixed};

/// Fixed point scales each row of the left factor, and each column of the right, to this
/// Euclidean length. Each value then fits 16 bits and, by Cauchy–Schwarz, each sum fits 32.
const LENGTH: f32 = 32_000.0;

/// What one step of fixed point is worth in a line whose squares add up to this.
#[inline(always)]
pub fn unit(squares: f32) -> f32 {
    (squares + f32::MIN_POSITIVE).sqrt() / LENGTH
}

/// How a product's factors are held.
#[derive(Clone, Copy, Debug)]
pub enum Words {
    F32,
    Bf16(Bf16),
    Fixed(Fixed),
}

impl Words {
    /// Fixed point, if this processor is faster in it than in f32.
    pub fn fixed() -> Option<Self> {
        Fixed::with(pulp::Arch::new()).map(Self::Fixed)
    }

    /// How many words hold so many values.
    pub fn count(self, values: usize) -> usize {
        values.div_ceil(if let Self::F32 = self { 1 } else { 2 })
    }

    /// Two values in one word. Fixed point multiplies them by `scale` first.
    #[inline(always)]
    pub fn pair(self, [low, high]: [f32; 2], scale: f32) -> f32 {
        f32::from_bits(if let Self::Fixed(_) = self {
            // Adding this rounds to a whole number, and leaves it in the low bits.
            let rounded = |value: f32| (value * scale + 12_582_912.0).to_bits();
            rounded(low) & 0xffff | rounded(high) << 16
        } else {
            let rounded = |value: f32| value.to_bits().wrapping_add(0x8000);
            rounded(low) >> 16 | rounded(high) & 0xffff_0000
        })
    }
}

#[cfg(target_arch = "x86_64")]
mod kernels {
    use std::arch::x86_64::{__m512bh, _mm512_dpbf16_ps, _mm512_dpwssd_epi32};
    use std::mem::transmute;

    use pulp::x86::{V3, V4};
    use pulp::{Arch, Simd, cast, f32x16};

    use crate::neural::cpu::lanes::Lanes;
    use crate::neural::cpu::tile::Strip;

    /// Proof that the processor multiplies pairs of bf16.
    #[derive(Clone, Copy, Debug)]
    pub struct Bf16(V4);

    impl Bf16 {
        pub fn detect() -> Option<Self> {
            let simd = V4::try_new()?;
            is_x86_feature_detected!("avx512bf16").then_some(Self(simd))
        }

        pub fn run(self, strip: Strip) {
            // SAFETY: `detect` found these instructions.
            unsafe { run_bf16(self.0, strip) }
        }
    }

    #[target_feature(enable = "avx512f,avx512bw,avx512cd,avx512dq,avx512vl,avx512bf16")]
    fn run_bf16(simd: V4, strip: Strip) {
        let step = |a: Lanes<V4>, b: Lanes<V4>, sum: Lanes<V4>| {
            // SAFETY: both types are 512 bits, of which any pattern is valid.
            let pairs = |lanes: f32x16| unsafe { transmute::<f32x16, __m512bh>(lanes) };
            let sum = _mm512_dpbf16_ps(cast(sum.1), pairs(a.1), pairs(b.1));
            Lanes(simd, cast(sum))
        };
        strip.run(simd, step, None::<fn(_) -> _>);
    }

    /// Proof that the processor multiplies pairs of whole numbers faster than f32.
    #[derive(Clone, Copy, Debug)]
    pub struct Fixed(Arch);

    impl Fixed {
        pub fn with(arch: Arch) -> Option<Self> {
            match arch {
                Arch::V3(_) => Some(Self(arch)),
                Arch::V4(_) if is_x86_feature_detected!("avx512vnni") => Some(Self(arch)),
                _ => None,
            }
        }

        pub fn run(self, strip: Strip) {
            match self.0 {
                Arch::V3(simd) => run_avx2(simd, strip),
                // SAFETY: `with` found these instructions.
                Arch::V4(simd) => unsafe { run_vnni(simd, strip) },
                _ => unreachable!("`with` takes no other"),
            }
        }
    }

    fn run_avx2(simd: V3, strip: Strip) {
        Simd::vectorize(
            simd,
            #[inline(always)]
            || {
                strip.run(
                    simd,
                    #[inline(always)]
                    |a: Lanes<V3>, b: Lanes<V3>, sum: Lanes<V3>| {
                        let pairs =
                            simd.multiply_wrapping_add_adjacent_i16x16(cast(a.1), cast(b.1));
                        Lanes(simd, cast(simd.wrapping_add_i32x8(cast(sum.1), pairs)))
                    },
                    Some(
                        #[inline(always)]
                        |sum: Lanes<V3>| Lanes(simd, simd.convert_i32x8_to_f32x8(cast(sum.1))),
                    ),
                )
            },
        );
    }

    #[target_feature(enable = "avx512f,avx512bw,avx512cd,avx512dq,avx512vl,avx512vnni")]
    fn run_vnni(simd: V4, strip: Strip) {
        let step = |a: Lanes<V4>, b: Lanes<V4>, sum: Lanes<V4>| {
            let sum = _mm512_dpwssd_epi32(cast(sum.1), cast(a.1), cast(b.1));
            Lanes(simd, cast(sum))
        };
        let to_float = |sum: Lanes<V4>| Lanes(simd, simd.convert_i32x16_to_f32x16(cast(sum.1)));
        strip.run(simd, step, Some(to_float));
    }
}

#[cfg(not(target_arch = "x86_64"))]
mod kernels {
    use pulp::Arch;

    use crate::neural::cpu::tile::Strip;

    /// A kernel that this kind of processor does not have.
    #[derive(Clone, Copy, Debug)]
    pub enum Absent {}

    impl Absent {
        pub fn detect() -> Option<Self> {
            None
        }

        #[cfg(not(target_feature = "simd128"))]
        pub fn with(_: Arch) -> Option<Self> {
            None
        }

        pub fn run(self, _: Strip) {
            match self {}
        }
    }

    pub type Bf16 = Absent;
    #[cfg(not(target_feature = "simd128"))]
    pub type Fixed = Absent;

    #[cfg(target_feature = "simd128")]
    #[derive(Clone, Copy, Debug)]
    pub struct Fixed(pulp::wasm::Simd128);

    #[cfg(target_feature = "simd128")]
    impl Fixed {
        pub fn with(arch: Arch) -> Option<Self> {
            match arch {
                Arch::Simd128(simd) => Some(Self(simd)),
                _ => None,
            }
        }

        pub fn run(self, strip: Strip) {
            use std::arch::wasm32::{f32x4_convert_i32x4, i32x4_add, i32x4_dot_i16x8};

            use pulp::cast;

            use crate::neural::cpu::lanes::Lanes;

            type Four = Lanes<pulp::wasm::Simd128>;
            let step = |a: Four, b: Four, sum: Four| {
                let pairs = i32x4_dot_i16x8(cast(a.1), cast(b.1));
                Lanes(self.0, cast(i32x4_add(cast(sum.1), pairs)))
            };
            let to_float = |sum: Four| Lanes(self.0, cast(f32x4_convert_i32x4(cast(sum.1))));
            strip.run(self.0, step, Some(to_float));
        }
    }
}
