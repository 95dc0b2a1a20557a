// Descriptions as bytes, for object files and profiles.
#pragma once

#include "base/bytes.h"
#include "model/point.h"

namespace tacit::model {

void encode(ByteWriter& out, const Expr& expr);
void encode(ByteWriter& out, const Point& point);
std::string encode(const Module& module);

/// These throw `Error` unless the result is well formed: every id and bit in range, every
/// operator with its operands, successors after their block.
Expr decodeExpr(ByteReader& in);
Point decodePoint(ByteReader& in);
Module decodeModule(std::string_view bytes);

/// Equal for points whose rows mean the same.
std::uint64_t fingerprint(const Point& point);

} // namespace tacit::model
