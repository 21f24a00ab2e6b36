// A benchmark is one cell of a table, and is named table/row/column.
#pragma once

#include <benchmark/benchmark.h>

#include <cstddef>
#include <functional>
#include <string>

namespace ecc2k::bench {

/// A cell cycles through this many operands, so that the processor cannot learn their branches.
constexpr std::size_t kOperands = 1024;

void add_cell(const std::string& table, const std::string& row, const std::string& column,
              const std::function<void(benchmark::State&)>& body);

/// Times operation(0), operation(1), ... A form whose result was not right is not timed, and fails the run.
template <class Operation>
void time_if(bool right, benchmark::State& state, Operation operation) {
  if (!right) return state.SkipWithError("wrong result");
  for (std::size_t i = 0; state.KeepRunning(); ++i) {
    operation(i % kOperands);
    benchmark::ClobberMemory();
  }
}

void add_field_tables();
void add_integer_table();
void add_point_tables();

}  // namespace ecc2k::bench
