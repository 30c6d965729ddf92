//! Arithmetic on one SIMD register of the widest kind that the processor has.

use std::ops::{Add, Div, Mul, Sub};

use pulp::Simd;

#[derive(Clone, Copy)]
pub struct Lanes<S: Simd>(pub S, pub S::f32s);

macro_rules! operator {
    ($name:ident, $method:ident, $instruction:ident) => {
        impl<S: Simd> $name for Lanes<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0, self.0.$instruction(self.1, other.1))
            }
        }
        impl<S: Simd> $name<f32> for Lanes<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                self.$method(self.all(other))
            }
        }
    };
}
operator!(Add, add, add_f32s);
operator!(Sub, sub, sub_f32s);
operator!(Mul, mul, mul_f32s);
operator!(Div, div, div_f32s);

/// Where each register's worth of `len` values starts.
#[inline(always)]
pub fn strides<S: Simd>(len: usize) -> impl Iterator<Item = usize> {
    (0..len.div_ceil(S::F32_LANES)).map(|index| index * S::F32_LANES)
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub fn splat(simd: S, value: f32) -> Self {
        Self(simd, simd.splat_f32s(value))
    }

    #[inline(always)]
    pub fn all(self, value: f32) -> Self {
        Self::splat(self.0, value)
    }

    /// The values from `at` on, and zeros past the end.
    #[inline(always)]
    pub fn load(simd: S, values: &[f32], at: usize) -> Self {
        match values.get(at..at + S::F32_LANES) {
            Some(full) => Self(
                simd,
                bytemuck::pod_read_unaligned(bytemuck::cast_slice(full)),
            ),
            None => Self(
                simd,
                simd.partial_load_f32s(values.get(at..).unwrap_or(&[])),
            ),
        }
    }

    /// Writes from `at` on, as far as there is room.
    #[inline(always)]
    pub fn store(self, values: &mut [f32], at: usize) {
        if let Some(full) = values.get_mut(at..at + S::F32_LANES) {
            full.copy_from_slice(bytemuck::cast_slice(&[self.1]));
        } else if let Some(rest) = values.get_mut(at..) {
            self.0.partial_store_f32s(rest, self.1);
        }
    }

    #[inline(always)]
    pub fn mul_add(self, factor: Self, addend: Self) -> Self {
        Self(self.0, self.0.mul_add_e_f32s(self.1, factor.1, addend.1))
    }

    /// `other` where it is greater, so that a NaN in `self` stays.
    #[inline(always)]
    pub fn at_least(self, other: Self) -> Self {
        let greater = self.0.greater_than_f32s(other.1, self.1);
        Self(self.0, self.0.select_f32s(greater, other.1, self.1))
    }

    /// 1 where `self` is at least `bar`, and else 0.
    #[inline(always)]
    pub fn reaches(self, bar: Self) -> S::u32s {
        let (simd, reaches) = (self.0, self.0.greater_than_or_equal_f32s(self.1, bar.1));
        simd.select_u32s(reaches, simd.splat_u32s(1), simd.splat_u32s(0))
    }

    #[inline(always)]
    pub fn sum(self) -> f32 {
        self.0.reduce_sum_f32s(self.1)
    }

    #[inline(always)]
    pub fn max(self) -> f32 {
        self.0.reduce_max_f32s(self.1)
    }

    /// `e^x` to within 2 parts in 10⁷, for `x ≤ 40`. Below -40 it stays at `e^-40`, which keeps
    /// slow subnormal numbers out of the gradients.
    #[inline(always)]
    pub fn exp(self) -> Self {
        // Adding this rounds to a whole number, and leaves it in the low bits as an exponent.
        const ROUNDER: f32 = 12_582_912.0 + 127.0;
        let (simd, x) = (self.0, self.at_least(self.all(-40.0)));
        let shifted = x.mul_add(self.all(std::f32::consts::LOG2_E), self.all(ROUNDER));
        let whole = shifted - ROUNDER;
        let rest = whole.mul_add(self.all(-0.693_359_4), x);
        let rest = whole.mul_add(self.all(2.121_944_4e-4), rest);
        let mut series = self.all(1.0 / 720.0);
        for coefficient in [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
            series = series.mul_add(rest, self.all(coefficient));
        }
        let power = simd.mul_u32s(bytemuck::cast(shifted.1), simd.splat_u32s(1 << 23));
        series * Self(simd, bytemuck::cast(power))
    }

    /// [`Self::exp`] to within 4%, and right on average.
    #[inline(always)]
    pub fn rough_exp(self) -> Self {
        // Adding this leaves an exponent and eight bits of fraction in the low bits. Read as a
        // number, they join the powers of two by straight lines, which lie 0.0586 doublings high.
        const ROUNDER: f32 = 49_152.0 + 127.0 - 0.0586;
        let (simd, x) = (self.0, self.at_least(self.all(-40.0)));
        let shifted = x.mul_add(self.all(std::f32::consts::LOG2_E), self.all(ROUNDER));
        let bits = simd.mul_u32s(bytemuck::cast(shifted.1), simd.splat_u32s(1 << 15));
        Self(simd, bytemuck::cast(bits))
    }

    #[inline(always)]
    pub fn sigmoid(self) -> Self {
        let negated = self.at_least(self.all(-40.0)) * -1.0;
        self.all(1.0) / (negated.exp() + 1.0)
    }

    #[inline(always)]
    pub fn tanh(self) -> Self {
        (self + self).sigmoid() * 2.0 - 1.0
    }

    /// `1 - self`
    #[inline(always)]
    pub fn complement(self) -> Self {
        self.all(1.0) - self
    }
}
