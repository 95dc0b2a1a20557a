#include "instrument/type_views.h"

namespace tacit::instrument {
namespace {

constexpr std::size_t kMostRelatedFields = 6;
constexpr std::size_t kMostViewFields = 12;

bool isPublicMethod(const llvm::DISubprogram& method, const DICompositeType& owner) {
  const llvm::DISubprogram* declaration =
      method.getDeclaration() != nullptr ? method.getDeclaration() : &method;
  if (declaration->isPrivate() || declaration->isProtected()) return false;
  return declaration->isPublic() || owner.getTag() != llvm::dwarf::DW_TAG_class_type;
}

void addBases(const DICompositeType& record, std::vector<std::string>& bases) {
  for (const llvm::DINode* element : record.getElements()) {
    const auto* part = dyn_cast<DIDerivedType>(element);
    const DICompositeType* base =
        part != nullptr && isBase(*part) ? asRecord(part->getBaseType()) : nullptr;
    if (base == nullptr || llvm::is_contained(bases, recordName(base))) continue;
    bases.push_back(recordName(base));
    addBases(*base, bases);
  }
}

/// C's form of a constructor, to which the object comes full of rubbish.
bool overwritesWhole(const Subject& subject, const Variable& parameter, std::uint64_t bytes) {
  return llvm::any_of(llvm::instructions(subject.clone), [&](const Instruction& instruction) {
    const auto* fill = dyn_cast<llvm::MemIntrinsic>(&instruction);
    const auto* length = fill == nullptr ? nullptr : dyn_cast<ConstantInt>(fill->getLength());
    return length != nullptr && length->equalsInt(bytes) &&
           subject.variables.readBy(fill->getRawDest()) == &parameter;
  });
}

} // namespace

Role roleOf(const Function& function) {
  const llvm::DISubprogram& source = *function.getSubprogram();
  const auto* owner = dyn_cast_or_null<DIType>(source.getScope());
  if (owner == nullptr) return Role::Ordinary;
  if (source.getName().starts_with("~")) return Role::Destructor;
  return withoutTemplateArguments(source.getName()) == withoutTemplateArguments(owner->getName())
             ? Role::Constructor
             : Role::Ordinary;
}

std::optional<model::TypeView> viewThrough(const Subject& subject, const Variable& parameter,
                                           const Place& object) {
  const DICompositeType* record = asRecord(object.type);
  if (record == nullptr) return std::nullopt;
  const Function& function = subject.original;
  const bool isPublic =
      subject.isCxx ? parameter.isThis() && isPublicMethod(*function.getSubprogram(), *record)
                    : function.hasExternalLinkage() && function.hasDefaultVisibility();
  model::TypeView view{.type = recordName(object.type),
                       .file = pathOf(record->getFile()),
                       .line = record->getLine(),
                       .object = object.expr,
                       .onEntry = roleOf(function) != Role::Constructor &&
                                  !overwritesWhole(subject, parameter, sizeOf(record)),
                       .onExit = roleOf(function) != Role::Destructor};
  if (!isPublic || view.type.empty() || subject.module.options.isSystemFile(view.file))
    return std::nullopt;
  addBases(*record, view.bases);
  return view;
}

std::vector<Cell> fieldsOfView(std::vector<Cell> cells) {
  // Least can be said of pointers to other objects, so they go first.
  for (std::size_t index = cells.size(); index-- > 0 && cells.size() > kMostViewFields;)
    if (const model::Type& type = cells[index].type;
        type.isPointer() && (type.pointeeSize == 0 || type.pointeeSize > 8))
      cells.erase(cells.begin() + static_cast<std::ptrdiff_t>(index));
  cells.resize(std::min(cells.size(), kMostViewFields));
  return cells;
}

void uniteFieldsOfView(Flows& flows, llvm::ArrayRef<Cell> fields) {
  // Integers go together, and so do pointers to things of one size.
  std::map<std::uint32_t, std::vector<Flow>> kinds;
  for (const Cell& field : fields) {
    if (field.type.kind == model::Type::Kind::Integer && field.type.bits > 1)
      kinds[0].push_back(field.flow);
    if (field.type.isPointer() && field.type.pointeeSize != 0 && field.type.pointeeSize <= 8)
      kinds[field.type.pointeeSize].push_back(field.flow);
  }
  for (const auto& [kind, members] : kinds)
    for (const Flow member : llvm::ArrayRef(members).take_front(kMostRelatedFields))
      flows.unite(members.front(), member);
}

} // namespace tacit::instrument
