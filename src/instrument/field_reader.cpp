#include "instrument/field_reader.h"

#include "base/hash.h"
#include "wire/arena.h"
#include "wire/reader.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/TargetParser/Triple.h>

namespace tacit::instrument {
namespace {

/// Far fewer than would take `kMaxReaderBytes`.
constexpr std::size_t kMostReaderFields = 256;

/// No load may be wider than its value, which could end a page. Floats need widening.
bool isOneLoad(const wire::Field& field) {
  return field.scalar != wire::Scalar::Float &&
         llvm::isPowerOf2_64(llvm::divideCeil(field.shift + field.bits, 8));
}

void writeLoad(llvm::raw_ostream& code, const wire::Field& field) {
  constexpr std::array kUnsigned = {"movzbq", "movzwq", "movl", "movq"};
  constexpr std::array kSigned = {"movsbq", "movswq", "movslq", "movq"};
  const unsigned end = field.shift + field.bits;
  const unsigned size = llvm::Log2_64(llvm::divideCeil(end, 8));
  const bool isSigned = field.scalar == wire::Scalar::Signed;
  code << (isSigned ? kSigned : kUnsigned)[size] << ' ' << field.offset << "(%rsi), "
       << (size == 2 && !isSigned ? "%eax\n" : "%rax\n");
  if (field.bits == 8U << size) return;
  code << "shlq $$" << 64 - end << ", %rax\n"
       << (isSigned ? "sarq $$" : "shrq $$") << 64 - field.bits << ", %rax\n";
}

/// `out` is in rdi, `root` in rsi and `frame` in r8. LLVM reads `$$` as a dollar.
std::string readerCode(llvm::ArrayRef<wire::Field> fields, bool mindsFrees) {
  std::string text;
  llvm::raw_string_ostream code(text);
  code << "1: movq __tacit_thread_offsets@GOTPCREL(%rip), %r9\n"
       << "movq " << offsetof(wire::ThreadOffsets, faultsUnblocked) << "(%r9), %rax\n"
       << "cmpb $$0, %fs:(%rax)\n je 2f\n"
       << "cmpq $$4096, %rsi\n jb 2f\n";
  if (mindsFrees)
    code << "movq " << offsetof(wire::ThreadOffsets, frees) << "(%r9), %rax\n"
         << "movq %fs:(%rax), %rax\n"
         << "cmpq -" << sizeof(wire::Frame) - offsetof(wire::Frame, freesAtEntry) << "(%r8), %rax\n"
         << "jne 2f\n";
  code << "movabsq $$" << wire::kReaderMark << " + 2f - 1b, %r10\n leaq 2f(%rip), %r11\n";
  for (const auto& [index, field] : llvm::enumerate(fields)) {
    writeLoad(code, field);
    code << "movq %rax, " << index * sizeof(wire::Word) << "(%rdi)\n";
  }
  code << "xorl %eax, %eax\n retq\n"
       << "2: jmpq *__tacit_snapshot@GOTPCREL(%rip)";
  return text;
}

} // namespace

Function* readerOf(llvm::Module& module, llvm::FunctionType* type,
                   llvm::ArrayRef<wire::Field> fields, bool mindsFrees) {
  if (llvm::Triple(module.getTargetTriple()).getArch() != llvm::Triple::x86_64 ||
      fields.size() > kMostReaderFields || !llvm::all_of(fields, isOneLoad))
    return nullptr;
  const std::string code = readerCode(fields, mindsFrees);
  // Named by its code, so that the linker keeps one copy for all files.
  const std::string name = "__tacit_read." + llvm::utohexstr(stableHash(code));
  if (Function* known = module.getFunction(name)) return known;

  Function* reader = Function::Create(type, llvm::GlobalValue::LinkOnceODRLinkage, name, module);
  reader->setVisibility(llvm::GlobalValue::HiddenVisibility);
  reader->setComdat(module.getOrInsertComdat(name));
  reader->setUWTableKind(module.getUwtable());
  using llvm::Attribute;
  for (const auto kind : {Attribute::Naked, Attribute::NoInline, Attribute::OptimizeNone,
                          Attribute::NoUnwind, Attribute::NoProfile, Attribute::NoSanitizeCoverage,
                          Attribute::DisableSanitizerInstrumentation})
    reader->addFnAttr(kind);
  llvm::IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", reader));
  builder.CreateCall(llvm::InlineAsm::get(llvm::FunctionType::get(builder.getVoidTy(), false), code,
                                          "", /*hasSideEffects=*/true));
  builder.CreateUnreachable();
  return reader;
}

} // namespace tacit::instrument
