// Describes source types to the overlay's runtime, so that it can find and name a bit in them.
#pragma once

#include "instrument/ir.h"
#include "wire/fault.h"

namespace tacit::instrument {

class ShapeTable {
public:
  std::uint32_t shapeOf(const DIType* type);
  /// Gives its offset in `names`.
  std::uint32_t addName(StringRef name);

  std::vector<wire::fault::Shape> shapes{{wire::fault::Shape::Kind::Scalar, 1, 0, 0}};
  std::vector<wire::fault::Part> parts;
  std::string names;

private:
  wire::fault::Shape describe(const DIType* type, std::uint32_t bytes);

  llvm::DenseMap<const DIType*, std::uint32_t> known_;
};

} // namespace tacit::instrument
