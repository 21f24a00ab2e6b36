// Inversion and multiplication in GF(2^m), at Kovtun and Bulakh's ten degrees and at ECC2K-130's.
#include <vector>

#include "tests/benchmarks/cell.hpp"
#include "tests/benchmarks/euclid_forms.hpp"
#include "tests/benchmarks/libraries.hpp"

namespace ecc2k::bench {
namespace {

/// The same elements, none of them zero, for each library.
struct FieldOperands {
  Field field;
  std::vector<Element> ours;
  std::vector<NTL::GF2X> ntl;
  std::vector<Number> openssl;

  explicit FieldOperands(const std::vector<int>& exponents) : field(exponents) {
    gmp_randclass random(gmp_randinit_mt);
    while (ours.size() <= kOperands) {
      ours.push_back(to_element(random.get_z_range((Integer(1) << field.degree()) - 1) + 1));
      ntl.push_back(to_ntl(ours.back()));
      openssl.push_back(to_openssl(ours.back()));
    }
  }
};

using SharedField = std::shared_ptr<const FieldOperands>;

void add_inversion_row(const SharedField& in) {
  const std::string row = std::to_string(in->field.degree());
  const auto inverts = [in](const Element& inverse) {
    return in->field.multiply(in->ours[0], inverse) == Element::unit(0);
  };
  const auto add_ours = [&](const std::string& column, auto invert) {
    add_cell("inversion", row, column, [=](benchmark::State& state) {
      time_if(inverts(invert(in->field, in->ours[0])), state,
              [&](std::size_t i) { benchmark::DoNotOptimize(invert(in->field, in->ours[i])); });
    });
  };
  add_ours("plain", [](const Field& field, const Element& a) { return plain_inverse(field, a); });
  add_ours("modified", [](const Field& field, const Element& a) { return modified_inverse(field, a); });
  add_ours("shipped", [](const Field& field, const Element& a) { return field.invert(a); });

  add_cell("inversion", row, "NTL", [=](benchmark::State& state) {
    const NTL::GF2X f = to_ntl(in->field.modulus());
    NTL::GF2X inverse;
    const auto invert = [&](std::size_t i) { NTL::InvMod(inverse, in->ntl[i], f); };
    invert(0);
    time_if((inverse == to_ntl(in->field.invert(in->ours[0]))) != 0, state, invert);
  });
  add_cell("inversion", row, "OpenSSL", [=](benchmark::State& state) {
    const Number f = to_openssl(in->field.modulus());
    const Number inverse = new_number();
    const Scratch scratch = new_scratch();
    const auto invert = [&](std::size_t i) {
      BN_GF2m_mod_inv(inverse.get(), in->openssl[i].get(), f.get(), scratch.get());
    };
    invert(0);
    time_if(inverts(to_element(from_openssl(inverse.get()))), state, invert);
  });
}

void add_product_row(const SharedField& in) {
  const std::string row = std::to_string(in->field.degree());
  const Element expected = in->field.multiply(in->ours[0], in->ours[1]);
  add_cell("field product", row, "comb", [=](benchmark::State& state) {
    const auto multiply = [&](std::size_t i) {
      return in->field.multiply_with(comb_product, in->ours[i], in->ours[i + 1]);
    };
    time_if(multiply(0) == expected, state, multiply);
  });
  add_cell("field product", row, "shipped", [=](benchmark::State& state) {
    const auto multiply = [&](std::size_t i) { return in->field.multiply(in->ours[i], in->ours[i + 1]); };
    time_if(in->field.multiply(multiply(0), in->field.invert(in->ours[1])) == in->ours[0], state, multiply);
  });
  add_cell("field product", row, "NTL", [=](benchmark::State& state) {
    const NTL::GF2XModulus f(to_ntl(in->field.modulus()));
    NTL::GF2X product;
    const auto multiply = [&](std::size_t i) { NTL::MulMod(product, in->ntl[i], in->ntl[i + 1], f); };
    multiply(0);
    time_if((product == to_ntl(expected)) != 0, state, multiply);
  });
  add_cell("field product", row, "OpenSSL", [=](benchmark::State& state) {
    std::vector<int> exponents = in->field.exponents();
    exponents.push_back(-1);
    const Number product = new_number();
    const Scratch scratch = new_scratch();
    const auto multiply = [&](std::size_t i) {
      BN_GF2m_mod_mul_arr(product.get(), in->openssl[i].get(), in->openssl[i + 1].get(), exponents.data(),
                          scratch.get());
    };
    multiply(0);
    time_if(from_openssl(product.get()) == to_integer(expected), state, multiply);
  });
}

}  // namespace

void add_field_tables() {
  const std::vector<std::vector<int>> fields = {{89, 38, 0},  {131, 13, 2, 1, 0}, {163, 7, 6, 3, 0}, {191, 9, 0},
                                                {233, 74, 0}, {257, 12, 0},       {307, 8, 4, 2, 0}, {367, 21, 0},
                                                {409, 87, 0}, {431, 5, 3, 1, 0},  {571, 10, 5, 2, 0}};
  for (const std::vector<int>& exponents : fields) {
    const auto operands = std::make_shared<const FieldOperands>(exponents);
    add_inversion_row(operands);
    add_product_row(operands);
  }
}

}  // namespace ecc2k::bench
