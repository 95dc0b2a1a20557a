#include "instrument/describe.h"

#include "instrument/body_builder.h"
#include "instrument/fixed_columns.h"
#include "instrument/layout.h"
#include "instrument/polynomial_columns.h"
#include "instrument/sequence_columns.h"
#include "instrument/spec_columns.h"

namespace tacit::instrument {
namespace {

void describeLoop(Subject& subject, Draft& draft) {
  const Region& loop = *draft.region;
  draft.point.kind = model::Point::Kind::Loop;
  draft.point.ordinal = loop.ordinal;
  if (loop.line() != 0) draft.point.line = loop.line();
  draft.start = startOf(loop.head);
  buildBody(subject, draft);
  planLoopColumns(subject, draft);
  openUnrecordedVariables(subject, draft);
}

void describeFunction(Subject& subject, Draft& draft) {
  draft.start = subject.clone.getEntryBlock().getTerminator();
  if (draft.hasBody) buildBody(subject, draft);
  for (BasicBlock& block : subject.clone)
    if (!draft.hasBody && isa<llvm::ReturnInst>(block.getTerminator()))
      draft.nodes.push_back({.site = block.getTerminator()});
  planFunctionColumns(subject, draft);
}

} // namespace

model::Point headingOf(const Subject& subject) {
  const llvm::DISubprogram& source = *subject.original.getSubprogram();
  std::vector<std::string> names;
  for (const Variable* parameter : subject.variables.parameters()) {
    names.resize(parameter->declaration->getArg());
    names.back() = parameter->name;
  }
  // The hidden parameter for virtual bases is not in the function's type.
  std::erase(names, "vtt");
  return {.name = subject.module.names.nameOf(source),
          .signature = subject.module.names.signatureOf(source, names),
          .file = pathOf(source.getFile()),
          .line = source.getLine()};
}

std::deque<Draft> describe(Subject& subject, const model::Point& heading, bool withBody,
                           const RecordedSpec* recorded) {
  std::deque<Draft> drafts;
  SequencePlanner sequences(subject);
  for (const Region* region : subject.regions.insideOut()) {
    const bool isLoop = region->kind == Region::Kind::Loop;
    if (!region->isPoint() || (isLoop && !withBody)) continue;
    Draft& draft =
        drafts.emplace_back(Draft{.region = region, .point = heading, .hasBody = withBody});
    if (isLoop)
      describeLoop(subject, draft);
    else
      describeFunction(subject, draft);
    sequences.plan(draft);
    if (recorded != nullptr) planSpecColumns(*recorded, subject, draft);
    layOut(draft);
  }
  choosePolynomialColumns(subject, drafts);
  // An outer point can still unite what an inner one names.
  for (Draft& draft : drafts) subject.flows.resolve(draft.point);
  return drafts;
}

} // namespace tacit::instrument
