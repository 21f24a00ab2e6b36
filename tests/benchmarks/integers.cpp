// Products of integers, without a reduction, at the eight sizes of Brumnik et al.
#include <NTL/ZZ.h>

#include <algorithm>
#include <vector>

#include "common/comba.hpp"
#include "tests/benchmarks/cell.hpp"
#include "tests/benchmarks/libraries.hpp"

namespace ecc2k::bench {
namespace {

using Limbs = std::span<const std::uint64_t>;

/// Comba's own form: every product's carry runs through three words at once. Like the others, it is a call.
[[gnu::noinline]] void plain_comba(Limbs a, Limbs b, std::uint64_t* product) {
  const std::size_t columns = a.size() + b.size() - 1;
  __uint128_t sum = 0;
  for (std::size_t k = 0; k < columns; ++k) {
    std::uint64_t carries = 0;
    const std::size_t end = std::min(k + 1, a.size());
    for (std::size_t i = k < b.size() ? 0 : k + 1 - b.size(); i < end; ++i) {
      carries += __builtin_add_overflow(sum, static_cast<__uint128_t>(a[i]) * b[k - i], &sum) ? 1 : 0;
    }
    product[k] = static_cast<std::uint64_t>(sum);
    sum = static_cast<__uint128_t>(carries) << 64 | sum >> 64;
  }
  product[columns] = static_cast<std::uint64_t>(sum);
}

void add_integer_row(int bits) {
  const std::string table = "integer product";
  const std::string row = std::to_string(bits);
  // No branch depends on the digits, so one pair of factors will do.
  gmp_randclass random(gmp_randinit_mt);
  const Integer a = random.get_z_bits(bits) | Integer(1) << (bits - 1);
  const Integer b = random.get_z_bits(bits) | Integer(1) << (bits - 1);

  const auto add_on_limbs = [&](const std::string& column, auto multiply) {
    add_cell(table, row, column, [=](benchmark::State& state) {
      const Limbs x(mpz_limbs_read(a.get_mpz_t()), mpz_size(a.get_mpz_t()));
      const Limbs y(mpz_limbs_read(b.get_mpz_t()), x.size());
      std::vector<std::uint64_t> limbs(2 * x.size());
      multiply(x, y, limbs.data());
      Integer product;
      mpz_import(product.get_mpz_t(), limbs.size(), -1, sizeof(limbs[0]), 0, 0, limbs.data());
      time_if(product == a * b, state, [&](std::size_t) { multiply(x, y, limbs.data()); });
    });
  };
  add_on_limbs("plain", plain_comba);
  add_on_limbs("delayed carry (shipped)", comba_product);
  add_on_limbs("GMP", [](Limbs x, Limbs y, std::uint64_t* product) {
    mpn_mul_n(product, x.data(), y.data(), static_cast<mp_size_t>(x.size()));
  });

  add_cell(table, row, "NTL", [=](benchmark::State& state) {
    const auto to_zz = [](const Integer& n) { return NTL::conv<NTL::ZZ>(n.get_str().c_str()); };
    const NTL::ZZ x = to_zz(a);
    const NTL::ZZ y = to_zz(b);
    NTL::ZZ product = x * y;
    time_if((product == to_zz(a * b)) != 0, state, [&](std::size_t) { NTL::mul(product, x, y); });
  });
  add_cell(table, row, "OpenSSL", [=](benchmark::State& state) {
    const Number x = to_openssl(a);
    const Number y = to_openssl(b);
    const Number product = new_number();
    const Scratch scratch = new_scratch();
    const auto multiply = [&](std::size_t) { BN_mul(product.get(), x.get(), y.get(), scratch.get()); };
    multiply(0);
    time_if(from_openssl(product.get()) == a * b, state, multiply);
  });
}

}  // namespace

void add_integer_table() {
  for (const int bits : {82, 164, 192, 224, 256, 320, 384, 521}) add_integer_row(bits);
}

}  // namespace ecc2k::bench
