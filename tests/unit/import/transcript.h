// Imports text, checks each row against its point, and writes the rows out for tests to compare.
#pragma once

#include "import/import.h"
#include "model/path.h"
#include "model/syntax.h"
#include "model/validate.h"

#include <bit>
#include <cstring>
#include <sstream>
#include <stdexcept>

namespace tacit::import {

/// A row reads `f: a=1 b=? -> return=2 xs=[1 2]`, or ends in `unfinished`.
/// Throws `std::logic_error` on anything that a sink may not be given.
class Transcript final : public model::RowSink {
public:
  std::vector<model::PointPtr> points;
  std::vector<std::string> rows;
  std::vector<std::vector<wire::Word>> keys;
  Report report;

  void addModule(const std::string& /*program*/, std::uint32_t firstPoint,
                 const model::ModulePtr& module) override {
    require(firstPoint == points.size(), "point ids are out of order");
    for (const model::PointPtr& point : module->points) {
      try {
        model::validate(*point);
        for (const model::Column& column : point->columns) {
          require(model::parse(model::print(column.meaning)) == column.meaning,
                  "a name does not parse back: " + model::print(column.meaning));
        }
      } catch (const Error& error) {
        require(false, error.what());
      }
      points.push_back(point);
    }
  }

  void addRows(std::uint32_t /*thread*/, std::span<const wire::Word> words) override {
    while (!words.empty()) {
      const auto header = std::bit_cast<wire::RowHeader>(words[0]);
      require(header.words > 0 && header.words <= words.size(), "a row has a wrong length");
      addRow(*points.at(header.point), words.subspan(1, header.words - 1), header.unfinished != 0);
      words = words.subspan(header.words);
    }
  }

private:
  using Words = std::span<const wire::Word>;

  static void require(bool condition, const std::string& complaint) {
    if (!condition) throw std::logic_error(complaint);
  }

  static void spell(std::ostream& out, const model::Type& type, wire::Word word) {
    if (type.isFloat()) {
      out << std::bit_cast<double>(word) << 'f';
    } else {
      out << toString(type.decode(word));
    }
  }

  void addRow(const model::Point& point, Words row, bool unfinished) {
    const std::size_t columns = unfinished ? point.fixedColumns : point.columns.size();
    require(row.size() >= point.keyWords + columns, "a row lacks columns");
    const Words key = row.first(point.keyWords);
    const Words values = row.subspan(point.keyWords);
    require(model::followKey(point, key).has_value(), "a key names no path");
    std::ostringstream out;
    out << point.name << ':';
    bool atEntry = true;
    for (std::size_t id = 0; id < columns; ++id) {
      const model::Column& column = point.columns[id];
      if (atEntry && column.time != model::Column::Time::Entry) {
        if (unfinished) break;
        atEntry = false;
        out << " ->";
      }
      out << ' ' << model::print(column.meaning) << '=';
      model::isAbsent(column, key) ? void(out << '?') : spell(out, column.type, values[id]);
    }
    Words tail = values.subspan(columns);
    if (unfinished) out << " unfinished";
    for (const model::Sequence& sequence : point.sequences) {
      if (unfinished || model::keyBit(key, sequence.absentBit)) continue;
      require(!model::isAbsent(point.columns[sequence.length], key), "elements have no length");
      const wire::Word length = values[sequence.length];
      if (length <= wire::kMaxSequenceLength) takeSequence(out, sequence, length, tail);
    }
    require(tail.empty(), "a row is too long");
    rows.push_back(out.str());
    keys.emplace_back(key.begin(), key.end());
  }

  static void takeSequence(std::ostream& out, const model::Sequence& sequence, std::size_t length,
                           Words& tail) {
    const std::size_t words = ((length * sequence.width) + 7) / 8;
    require(words <= tail.size(), "a tail is too short");
    out << ' ' << model::print(sequence.object) << "=[";
    if (sequence.width == 1) {
      out << std::string_view(reinterpret_cast<const char*>(tail.data()), length);
    } else {
      for (std::size_t k = 0; k < length; ++k)
        spell(out << (k == 0 ? "" : " "), sequence.element, tail[k]);
    }
    out << ']';
    tail = tail.subspan(words);
  }
};

/// `text` must outlive the input.
inline Input textInput(std::string name, std::string_view text) {
  return {std::move(name), [text] { return openBytes(text); }};
}

inline Transcript transcribe(const std::vector<Input>& inputs, std::optional<Format> format = {}) {
  Transcript transcript;
  transcript.report = importTraces(inputs, format, transcript);
  return transcript;
}

inline Transcript transcribe(std::string_view text, std::optional<Format> format = {}) {
  return transcribe({textInput("t", text)}, format);
}

/// The message with which the text is refused.
inline std::string refusalOf(std::string_view text, std::optional<Format> format = {}) {
  try {
    transcribe(text, format);
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

} // namespace tacit::import
