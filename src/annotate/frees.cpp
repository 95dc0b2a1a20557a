#include "annotate/frees.h"

namespace tacit::annotate {
namespace {

/// A record takes the records inside it along.
void addFreedType(Freed& freed, const SourceType& type) {
  if (!freed.types.insert(type.name).second) return;
  if (type.is(SourceType::Kind::Array) && !type.target->isScalar())
    addFreedType(freed, *type.target);
  for (const Field& field : type.fields)
    if (!field.type->isScalar()) addFreedType(freed, *field.type);
}

void addFreedBy(Freed& freed, const Call& call, const std::map<std::string, Freed>& known) {
  const auto callee = call.kind == Call::Kind::Direct ? known.find(call.callee) : known.end();
  const bool isInSight = callee != known.end();
  if (isInSight) {
    freed.types.insert(callee->second.types.begin(), callee->second.types.end());
    freed.self = freed.self || callee->second.self;
    freed.reachable = freed.reachable || callee->second.reachable;
  }
  // A `delete` names no callee, and runs destructors.
  if (!isInSight && (call.kind != Call::Kind::Frees || call.callee.empty())) freed.reachable = true;
  if (call.kind == Call::Kind::Library) return;
  for (const Call::Argument& argument : call.arguments) {
    const bool isFreed =
        isInSight ? callee->second.types.contains(argument.asVoid ? "void" : argument.pointee->name)
                  : call.kind == Call::Kind::Frees || !argument.asConst;
    if (!isFreed) continue;
    addFreedType(freed, *argument.pointee);
    freed.self = freed.self || argument.isThis;
  }
}

} // namespace

std::map<std::string, Freed> whatIsFreed(std::span<const Outline> outlines) {
  std::map<std::string, Freed> known;
  for (const Outline& outline : outlines)
    for (const auto& [identity, calls] : outline.calls) known[identity];
  for (bool grew = true; grew;) {
    grew = false;
    for (const Outline& outline : outlines) {
      for (const auto& [identity, calls] : outline.calls) {
        Freed freed = known[identity];
        for (const Call& call : calls) addFreedBy(freed, call, known);
        grew = grew || freed != known[identity];
        known[identity] = std::move(freed);
      }
    }
  }
  return known;
}

} // namespace tacit::annotate
