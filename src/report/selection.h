// Which points the names on a command line mean.
#pragma once

#include "model/contract.h"

#include <set>
#include <span>
#include <string>
#include <tuple>
#include <vector>

namespace tacit::report {

class Selection {
public:
  /// A name is a qualified name, its last components, a signature, a glob, a file, `file:line` or
  /// `file:name`. No names select everything. Throws `Error` for one that means no point.
  Selection(std::span<const std::string> names, std::span<const model::PointPtr> points,
            std::span<const model::Skipped> skipped);

  bool contains(const model::Contract& contract) const;
  const std::vector<model::Skipped>& skipped() const { return skipped_; }

private:
  bool everything_;
  /// Kind, name, file and line.
  std::set<std::tuple<model::Contract::Kind, std::string, std::string, std::uint32_t>> chosen_;
  std::vector<model::Skipped> skipped_;
};

} // namespace tacit::report
