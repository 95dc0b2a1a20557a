// Turns the rows of a run into the coprocessor's input, with the software check's verdict on each.
#pragma once

#include "check/run_checker.h"
#include "export/rom.h"

#include <random>

namespace tacit::exporting {

struct StreamOptions {
  /// Later rows are passed over.
  std::uint64_t rows = 1'000'000;
  /// The share of rows that get one bit flipped, in a value or a branch that the ROMs watch.
  double corrupt = 0;
  std::uint64_t seed = 1;
};

struct Stream {
  /// One line for each committed site: its program counter, value and branch outcome.
  std::string text;
  /// The rows, counted from zero, and the invariants that the software finds broken there.
  std::vector<std::pair<std::uint64_t, std::uint32_t>> violations;
  std::uint64_t rows = 0;
  std::uint64_t corrupted = 0;
  /// Those beyond the limit, and those of calls that never ended.
  std::uint64_t passedOver = 0;
  std::uint64_t unfinished = 0;

  void append(const Stream& other);
  std::string verdictsText() const;
};

class StreamWriter final : public model::RowSink {
public:
  /// `placement` is of the ROM's spec. Both must outlive this.
  StreamWriter(const Rom& rom, check::Placement& placement, StreamOptions options)
      : rom_(rom), options_(options), checker_(placement), random_(options.seed) {}

  void addModule(const std::string& program, std::uint32_t firstPoint,
                 const model::ModulePtr& module) override;
  void addRows(std::uint32_t thread, std::span<const model::Word> rows) override;

  const Stream& stream() const { return stream_; }

private:
  struct Watched {
    const model::Point* point = nullptr;
    const RomPoint* sites = nullptr;
    /// How often each obligation had been broken before the row in hand.
    std::vector<std::uint64_t> broken;
  };

  void addRow(Watched& watched, std::uint32_t thread, std::vector<model::Word> row);
  bool flipBit(const Watched& watched, std::vector<model::Word>& row);
  void commit(std::uint32_t site, model::Word value, bool taken);
  void noteVerdict(Watched& watched);

  const Rom& rom_;
  StreamOptions options_;
  check::RunChecker checker_;
  std::mt19937_64 random_;
  /// By point id.
  std::map<std::uint32_t, Watched> watched_;
  Stream stream_;
};

} // namespace tacit::exporting
