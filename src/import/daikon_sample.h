#pragma once

#include "import/daikon_declaration.h"
#include "wire/row.h"

#include <span>
#include <vector>

namespace tacit::import {

using wire::Word;

/// The values of one visit to a point, in the order of its declaration.
class Sample {
public:
  struct Cell {
    /// A scalar's value, or a sequence's length.
    Word word = 0;
    bool present = false;
    /// False if an element has no value.
    bool hasElements = false;
    std::uint32_t firstWord = 0;
    std::uint32_t words = 0;
  };

  /// Reads the lines of a sample that follow its name and nonce.
  void read(LineReader& lines, const Declaration& declaration);

  /// Appends the value that `text` spells, and says whether it is well formed.
  bool add(const Variable& variable, std::string_view text);

  const Cell& operator[](std::size_t variable) const { return cells_[variable]; }

  /// A word for each element of an array. A string's bytes are packed.
  std::span<const Word> elements(const Cell& cell) const {
    return std::span(elements_).subspan(cell.firstWord, cell.words);
  }

private:
  bool addString(std::string_view text);
  bool addArray(Representation representation, std::string_view text);
  bool addElement(Representation representation, std::string_view& text, Cell& cell);

  std::vector<Cell> cells_;
  std::vector<Word> elements_;
  std::string unescaped_;
};

std::string badValueMessage(const Variable& variable, std::string_view text);

} // namespace tacit::import
