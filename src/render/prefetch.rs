//! Asks for memory before it is needed. Marks and bands outgrow a core's own cache, and are met in no order that it
//! could foresee.

use fearless_simd::Simd;

/// The bytes in a cache line.
const LINE: usize = 64;

/// Any address will do, since nothing is read from it.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables, reason = "only x86 has a stable way to ask"))]
fn prefetch<S: Simd, T>(simd: S, address: *const T) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse) = simd.level().as_sse2() {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn line(_sse: Sse2, address: *const i8) {
                _mm_prefetch::<_MM_HINT_T0>(address);
            }
        );
        line(sse, address.cast());
    }
}

#[inline(always)]
pub(super) fn prefetch_all<S: Simd, T>(simd: S, values: &[T]) {
    for offset in (0..size_of_val(values)).step_by(LINE) {
        prefetch(simd, values.as_ptr().wrapping_byte_add(offset));
    }
}

/// Asks for the value that is some places after one in its list, if the list is so long.
#[inline(always)]
pub(super) fn prefetch_later<S: Simd, T>(simd: S, value: &T, places: usize) {
    for offset in (0..size_of::<T>()).step_by(LINE) {
        prefetch(simd, std::ptr::from_ref(value).wrapping_add(places).wrapping_byte_add(offset));
    }
}
