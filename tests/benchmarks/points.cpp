// Doubling, mixed addition and scalar multiplication, on ECC2K-130 and on five of NIST's curves.
#include <openssl/ec.h>

#include <vector>

#include "common/instance_file.hpp"
#include "tests/benchmarks/cell.hpp"
#include "tests/benchmarks/point_forms.hpp"

namespace ecc2k::bench {
namespace {

using Group = std::shared_ptr<EC_GROUP>;
using GroupPoint = std::shared_ptr<EC_POINT>;

GroupPoint to_group(const Group& group, const Point& p) {
  GroupPoint point(EC_POINT_new(group.get()), EC_POINT_free);
  EC_POINT_set_affine_coordinates(group.get(), point.get(), to_openssl(p.x).get(), to_openssl(p.y).get(), nullptr);
  return point;
}

Point from_group(const Group& group, const EC_POINT* point) {
  const Number x = new_number();
  const Number y = new_number();
  EC_POINT_get_affine_coordinates(group.get(), point, x.get(), y.get(), nullptr);
  return {to_element(from_openssl(x.get())), to_element(from_openssl(y.get()))};
}

Group group_of(const Instance& instance) {
  const Curve& curve = instance.curve;
  const Number f = to_openssl(curve.field().modulus());
  Group group(EC_GROUP_new_curve_GF2m(f.get(), to_openssl(curve.a()).get(), to_openssl(curve.b()).get(), nullptr),
              EC_GROUP_free);
  EC_GROUP_set_generator(group.get(), to_group(group, instance.base).get(), to_openssl(instance.order).get(),
                         to_openssl(instance.cofactor).get());
  return group;
}

Curve curve_of(const Group& group) {
  const Number f = new_number();
  const Number a = new_number();
  const Number b = new_number();
  EC_GROUP_get_curve(group.get(), f.get(), a.get(), b.get(), nullptr);
  std::vector<int> exponents;
  for (int e = BN_num_bits(f.get()) - 1; e >= 0; --e) {
    if (BN_is_bit_set(f.get(), e) != 0) exponents.push_back(e);
  }
  return {Field(exponents), to_element(from_openssl(a.get())), to_element(from_openssl(b.get()))};
}

struct Interleaved {
  const Curve& curve;

  Projective twice(const Projective& p) const { return lopez_dahab::twice(curve, p); }
  Projective add(const Projective& p, const Point& q) const { return lopez_dahab::add(curve, p, q); }
};

/// A doubling or an addition works on the result of the last, as it does in a scalar multiplication.
struct CurveOperands {
  std::string name;
  Group group;
  Curve curve = curve_of(group);
  Point base = from_group(group, EC_GROUP_get0_generator(group.get()));
  Point two = curve.add(base, base);
  Point three = curve.add(two, base);
  Point four = curve.add(two, two);
  Projective start = lopez_dahab::twice(curve, lopez_dahab::lift(base));
  std::vector<Integer> scalars = draw_scalars();

  std::vector<Integer> draw_scalars() const {
    gmp_randclass random(gmp_randinit_mt);
    std::vector<Integer> drawn(kOperands);
    for (Integer& k : drawn) k = random.get_z_range(from_openssl(EC_GROUP_get0_order(group.get())));
    return drawn;
  }

  /// [scalars[0]] base, by affine additions.
  Point multiple() const {
    Point sum = Point::infinity();
    for (int i = bit_length(scalars[0]) - 1; i >= 0; --i) {
      sum = curve.add(sum, sum);
      if (test_bit(scalars[0], i)) sum = curve.add(sum, base);
    }
    return sum;
  }
};

using SharedCurve = std::shared_ptr<const CurveOperands>;

constexpr const char* kDoubling = "doubling";
constexpr const char* kAddition = "addition";
constexpr const char* kMultiplication = "scalar multiplication";

template <class Form>
void add_form(const SharedCurve& in, const std::string& column) {
  const auto affine = [in](const Projective& p) { return lopez_dahab::to_affine(in->curve.field(), p); };
  add_cell(kDoubling, in->name, column, [=](benchmark::State& state) {
    Form form{in->curve};
    Projective p = form.twice(in->start);
    time_if(affine(p) == in->four, state, [&](std::size_t) { benchmark::DoNotOptimize(p = form.twice(p)); });
  });
  add_cell(kAddition, in->name, column, [=](benchmark::State& state) {
    Form form{in->curve};
    Projective p = form.add(in->start, in->base);
    time_if(affine(p) == in->three, state, [&](std::size_t) { benchmark::DoNotOptimize(p = form.add(p, in->base)); });
  });
  add_cell(kMultiplication, in->name, column, [=, expected = in->multiple()](benchmark::State& state) {
    Form form{in->curve};
    const auto twice = [&](const Projective& p) { return form.twice(p); };
    const auto add = [&](const Projective& p, const Point& q) { return form.add(p, q); };
    const auto multiply = [&](std::size_t i) {
      return affine(lopez_dahab::multiply(in->scalars[i], in->base, twice, add));
    };
    time_if(multiply(0) == expected, state, multiply);
  });
}

void add_ntl(const SharedCurve& in) {
  const auto equal = [](OnNtl::Triple p, const Point& q) {
    OnNtl::make_affine(p);
    return (p.x == OnNtl::of(q.x)) != 0 && (p.y == OnNtl::of(q.y)) != 0;
  };
  add_cell(kDoubling, in->name, "NTL", [=](benchmark::State& state) {
    OnNtl form(in->curve);
    OnNtl::Triple p = OnNtl::of(in->start);
    form.twice(p);
    time_if(equal(p, in->four), state, [&](std::size_t) { form.twice(p); });
  });
  add_cell(kAddition, in->name, "NTL", [=](benchmark::State& state) {
    OnNtl form(in->curve);
    OnNtl::Triple p = OnNtl::of(in->start);
    const OnNtl::Triple q = OnNtl::of(lopez_dahab::lift(in->base));
    form.add(p, q);
    time_if(equal(p, in->three), state, [&](std::size_t) { form.add(p, q); });
  });
  add_cell(kMultiplication, in->name, "NTL", [=, expected = in->multiple()](benchmark::State& state) {
    OnNtl form(in->curve);
    const OnNtl::Triple positive = OnNtl::of(lopez_dahab::lift(in->base));
    const OnNtl::Triple negative = OnNtl::of(lopez_dahab::lift(Curve::negate(in->base)));
    const auto multiply = [&](std::size_t i) {
      OnNtl::Triple sum;
      lopez_dahab::for_each_signed_digit(in->scalars[i], [&](int digit) {
        form.twice(sum);
        if (digit != 0) form.add(sum, digit > 0 ? positive : negative);
      });
      OnNtl::make_affine(sum);
      return sum;
    };
    time_if(equal(multiply(0), expected), state, multiply);
  });
}

/// OpenSSL doubles and adds in affine coordinates, and multiplies by a constant-time ladder.
void add_openssl(const SharedCurve& in) {
  const auto add_operation = [&](const char* table, const Point& expected, auto operation) {
    add_cell(table, in->name, "OpenSSL", [=](benchmark::State& state) {
      const GroupPoint p = to_group(in->group, in->two);
      const Scratch scratch = new_scratch();
      const auto run = [&](std::size_t i) { operation(in->group.get(), p.get(), i, scratch.get()); };
      run(0);
      time_if(from_group(in->group, p.get()) == expected, state, run);
    });
  };
  add_operation(kDoubling, in->four, [](const EC_GROUP* group, EC_POINT* p, std::size_t, BN_CTX* scratch) {
    EC_POINT_dbl(group, p, p, scratch);
  });
  add_operation(kAddition, in->three, [](const EC_GROUP* group, EC_POINT* p, std::size_t, BN_CTX* scratch) {
    EC_POINT_add(group, p, p, EC_GROUP_get0_generator(group), scratch);
  });
  std::vector<Number> scalars(kOperands);
  for (std::size_t i = 0; i < kOperands; ++i) scalars[i] = to_openssl(in->scalars[i]);
  add_operation(kMultiplication, in->multiple(),
                [scalars](const EC_GROUP* group, EC_POINT* p, std::size_t i, BN_CTX* scratch) {
                  EC_POINT_mul(group, p, scalars[i].get(), nullptr, nullptr, scratch);
                });
}

void add_point_rows(const std::string& name, const Group& group) {
  const auto operands = std::make_shared<const CurveOperands>(CurveOperands{name, group});
  add_form<InSequence>(operands, "in sequence");
  add_form<Interleaved>(operands, "interleaved (shipped)");
  add_form<OnThreads>(operands, "on threads");
  add_ntl(operands);
  add_openssl(operands);
}

}  // namespace

void add_point_tables() {
  add_point_rows("ECC2K-130", group_of(load_instance("ecc2k-130")));
  for (const char* name : {"K-163", "B-233", "K-283", "B-409", "B-571"}) {
    add_point_rows(name, {EC_GROUP_new_by_curve_name(EC_curve_nist2nid(name)), EC_GROUP_free});
  }
}

}  // namespace ecc2k::bench
