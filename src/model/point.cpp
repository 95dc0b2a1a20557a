#include "model/point.h"

#include <bit>

namespace tacit::model {

unsigned Block::width() const {
  return successors.size() < 2 ? 0 : static_cast<unsigned>(std::bit_width(successors.size() - 1));
}

std::string Point::identity() const {
  return file + '\n' + name + '\n' + signature + '\n' + std::to_string(ordinal);
}

} // namespace tacit::model
