#pragma once

#include "import/report.h"
#include "model/row_sink.h"

#include <cstdint>
#include <set>
#include <vector>

namespace tacit::import {

using wire::Word;

/// A row in the making. Fixed column `i` is absent when key bit `i` is set.
class Row {
public:
  /// Starts with every fixed column present and zero.
  void reset(const model::Point& point) {
    keyWords_ = point.keyWords;
    words_.assign(1 + keyWords_ + point.fixedColumns, 0);
  }

  void set(model::ColumnId column, Word value) { words_[1 + keyWords_ + column] = value; }
  /// `bits` must not cross a word.
  void setKey(std::uint32_t bit, Word bits = 1) { words_[1 + (bit / 64)] |= bits << (bit % 64); }
  void setAbsent(model::ColumnId column) {
    setKey(column);
    set(column, 0);
  }
  /// For path columns and the tail.
  void append(std::span<const Word> more) { words_.insert(words_.end(), more.begin(), more.end()); }
  std::span<const Word> key() const { return std::span(words_).subspan(1, keyWords_); }

private:
  friend class RowWriter;
  std::uint32_t keyWords_ = 0;
  std::vector<Word> words_;
};

/// Announces points to a sink, and hands it their rows in batches.
class RowWriter {
public:
  RowWriter(model::RowSink& sink, Report& report) : sink_(sink), report_(report) {}

  /// Gives the id for the point's rows.
  std::uint32_t addPoint(const std::string& file, const model::PointPtr& point);

  /// Bounds the number of a point's sets of absent values. Once there are too many, this marks in
  /// a row with a new set all that was ever absent. Call it before the tail is appended.
  void limitAbsences(std::uint32_t point, Row& row);

  void write(std::uint32_t point, Row& row, bool unfinished);
  void flush();

private:
  struct Absences {
    model::PointPtr point;
    std::set<std::vector<Word>> patterns;
    std::vector<Word> latest;
    std::vector<Word> ever;
    bool warned = false;
  };

  void widen(Absences& absences, Row& row);

  model::RowSink& sink_;
  Report& report_;
  std::vector<Absences> absences_;
  std::vector<Word> pattern_;
  std::vector<Word> batch_;
};

} // namespace tacit::import
