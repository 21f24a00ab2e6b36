// Repeats the tables of the papers behind the reference arithmetic. See docs/arithmetic.md.
#include <algorithm>
#include <format>
#include <iostream>
#include <map>
#include <vector>

#include "tests/benchmarks/cell.hpp"

namespace ecc2k::bench {
namespace {

struct Table {
  std::string name;
  std::vector<std::string> rows, columns;
};

std::vector<Table>& tables() {
  static std::vector<Table> all;
  return all;
}

void add_once(std::vector<std::string>& names, const std::string& name) {
  if (std::ranges::find(names, name) == names.end()) names.push_back(name);
}

std::string cell_name(const std::string& table, const std::string& row, const std::string& column) {
  return std::format("{}/{}/{}", table, row, column);
}

/// Prints the tables in Markdown once all has run. A cell that was repeated shows its median.
class TableReporter : public benchmark::BenchmarkReporter {
 public:
  bool failed() const { return failed_; }

  bool ReportContext(const Context& context) override {
    PrintBasicContext(&std::cerr, context);
    return true;
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.skipped != benchmark::internal::NotSkipped) {
        std::cerr << run.run_name.function_name << ": " << run.skip_message << '\n';
        failed_ = true;
      } else if (run.run_type == Run::RT_Iteration || run.aggregate_name == "median") {
        nanoseconds_[run.run_name.function_name] = run.GetAdjustedRealTime();
      }
    }
  }

  void Finalize() override {
    for (const Table& table : tables()) {
      std::string rows;
      for (const std::string& row : table.rows) rows += format_row(table, row);
      if (rows.empty()) continue;
      std::cout << "| " << table.name << ", ns |";
      for (const std::string& column : table.columns) std::cout << ' ' << column << " |";
      std::cout << "\n|---|";
      for (std::size_t i = 0; i < table.columns.size(); ++i) std::cout << "---|";
      std::cout << '\n' << rows << '\n';
    }
  }

 private:
  /// Nothing if a filter left out the whole row.
  std::string format_row(const Table& table, const std::string& row) const {
    std::string text = "| " + row + " |";
    bool any = false;
    for (const std::string& column : table.columns) {
      const auto cell = nanoseconds_.find(cell_name(table.name, row, column));
      any |= cell != nanoseconds_.end();
      text += cell == nanoseconds_.end() ? " |" : std::format(" {:.{}f} |", cell->second, cell->second < 100 ? 1 : 0);
    }
    return any ? text + '\n' : "";
  }

  std::map<std::string, double> nanoseconds_;
  bool failed_ = false;
};

}  // namespace

void add_cell(const std::string& table, const std::string& row, const std::string& column,
              const std::function<void(benchmark::State&)>& body) {
  auto found = std::ranges::find(tables(), table, &Table::name);
  if (found == tables().end()) found = tables().insert(found, {table});
  add_once(found->rows, row);
  add_once(found->columns, column);
  // By the wall clock, so that waiting for another thread counts.
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library's registry owns it.
  benchmark::RegisterBenchmark(cell_name(table, row, column), body)->UseRealTime();
}

}  // namespace ecc2k::bench

int main(int count, char** arguments) {
  benchmark::Initialize(&count, arguments);
  if (benchmark::ReportUnrecognizedArguments(count, arguments)) return 2;
  ecc2k::bench::add_field_tables();
  ecc2k::bench::add_integer_table();
  ecc2k::bench::add_point_tables();
  ecc2k::bench::TableReporter reporter;
  if (benchmark::RunSpecifiedBenchmarks(&reporter) == 0) return 2;
  benchmark::Shutdown();
  return reporter.failed() ? 1 : 0;
}
