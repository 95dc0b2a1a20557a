#include "summary/spreader.h"

#include <future>

namespace tacit::summary {
namespace {

/// With the header as it was checked, whatever the program has made of it since.
void appendRow(std::vector<Word>& rows, wire::RowHeader header, std::span<const Word> row) {
  *rows.insert(rows.end(), row.begin(), row.end()) = std::bit_cast<Word>(header);
}

} // namespace

/// An accumulator that folds one parcel of rows on another thread while the next is being filled.
class Spreader::Lane {
public:
  explicit Lane(const FolderOptions& options) : accumulator_(options) {}

  void bind(const Binding& binding) {
    drain();
    accumulator_.bind(binding);
  }

  void add(wire::RowHeader header, std::span<const Word> row) {
    if (filling_.size() + row.size() > kParcelWords) send();
    appendRow(filling_, header, row);
  }

  void finishInto(Recording& recording) && {
    drain();
    std::move(accumulator_).finishInto(recording);
  }

private:
  /// Large enough that starting a thread for each costs next to nothing.
  static constexpr std::size_t kParcelWords = std::size_t{1} << 19U;

  void wait() {
    if (work_.valid()) work_.get();
  }

  void send() {
    wait();
    std::swap(filling_, folding_);
    filling_.clear();
    work_ = std::async(std::launch::async, [this] { accumulator_.addRows(folding_); });
  }

  void drain() {
    if (!filling_.empty()) send();
    wait();
  }

  Accumulator accumulator_;
  std::vector<Word> filling_;
  std::vector<Word> folding_;
  /// Last, so that it ends before what it uses is destroyed.
  std::future<void> work_;
};

Spreader::Spreader(const FolderOptions& options) : own_(options) {
  for (unsigned i = 0; i < options.extraThreads; ++i)
    lanes_.push_back(std::make_unique<Lane>(options));
}

Spreader::~Spreader() = default;

void Spreader::bind(const Binding& binding) {
  own_.bind(binding);
  for (const std::unique_ptr<Lane>& lane : lanes_) lane->bind(binding);
}

void Spreader::addRows(std::span<const Word> rows) {
  if (lanes_.empty()) {
    own_.addRows(rows);
    return;
  }
  // This thread also deals the rows out, so it keeps half a share.
  const auto shares = static_cast<std::uint32_t>((2 * lanes_.size()) + 1);
  while (!rows.empty()) {
    const auto header = std::bit_cast<wire::RowHeader>(readOnce(rows[0]));
    if (!hasSoundLength(header, rows)) {
      ++lostRows_;
      break;
    }
    const std::size_t lane = header.point % shares / 2;
    if (lane < lanes_.size())
      lanes_[lane]->add(header, rows.first(header.words));
    else
      appendRow(ownShare_, header, rows.first(header.words));
    rows = rows.subspan(header.words);
  }
  own_.addRows(ownShare_);
  ownShare_.clear();
}

void Spreader::finishInto(Recording& recording) && {
  std::move(own_).finishInto(recording);
  for (const std::unique_ptr<Lane>& lane : lanes_) std::move(*lane).finishInto(recording);
  recording.tally.lostRows += lostRows_;
}

} // namespace tacit::summary
