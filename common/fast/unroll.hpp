// What lets one template compile to straight-line code under both nvcc and the host compiler.
#pragma once

#include <utility>

#ifdef __CUDACC__
#define ECC2K_INLINE __host__ __device__ __forceinline__
#define ECC2K_UNROLL _Pragma("unroll")
#define ECC2K_NO_UNROLL _Pragma("unroll 1")
#else
#define ECC2K_INLINE inline __attribute__((always_inline))
// Instrumented code is too slow to compile unrolled, and loops compute the same.
#ifdef __SANITIZE_ADDRESS__
#define ECC2K_UNROLL
#else
#define ECC2K_UNROLL _Pragma("GCC unroll 256")
#endif
#define ECC2K_NO_UNROLL _Pragma("GCC unroll 1")
#endif

namespace ecc2k::fast {

template <class Body, int... I>
ECC2K_INLINE void for_each_index([[maybe_unused]] Body body, std::integer_sequence<int, I...> /*indices*/) {
  (body(std::integral_constant<int, I>{}), ...);
}

/// Calls body(0), ..., body(N - 1) with indices that are constant expressions.
template <int N, class Body>
ECC2K_INLINE void for_each_index(Body body) {
  for_each_index(body, std::make_integer_sequence<int, N>{});
}

}  // namespace ecc2k::fast
