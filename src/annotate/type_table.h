// Clang's types as plain data.
#pragma once

#include "annotate/libclang.h"
#include "annotate/outline.h"

namespace tacit::annotate {

class TypeTable {
public:
  explicit TypeTable(std::vector<std::unique_ptr<SourceType>>& storage) : storage_(storage) {}

  /// Of a reference, the type referred to.
  const SourceType* of(CXType type);
  const SourceType* pointerTo(const SourceType* target);
  /// The type of `this` in a class, which may be a template.
  const SourceType* selfIn(CXCursor record);
  Variable variable(CXCursor declaration);

private:
  SourceType& add() { return *storage_.emplace_back(std::make_unique<SourceType>()); }
  void describe(SourceType& described, CXType type);
  void describeRecord(SourceType& described, CXType type);
  void addFields(SourceType& described, CXCursor record, bool inUnion);

  std::vector<std::unique_ptr<SourceType>>& storage_;
  std::map<const void*, const SourceType*> known_;
};

bool isReference(CXType type);
/// As the spec's signatures spell it, but for spaces.
std::string signatureSpellingOf(CXType type, bool isCxx);

} // namespace tacit::annotate
