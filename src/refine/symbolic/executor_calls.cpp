// Calls: of the program's own functions, of LLVM's intrinsics, and of the libraries.
#include "refine/symbolic/executor.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>

namespace tacit::symbolic {
namespace {

namespace intrinsics = llvm::Intrinsic;

constexpr std::array kAborting = {"abort", "__assert_fail", "__stack_chk_fail", "_ZSt9terminatev"};
constexpr std::array kExiting = {"exit", "_exit", "_Exit"};
/// They only print, unless a format has `%n`.
constexpr std::array kPrinting = {"puts", "putchar", "putc", "fputc", "fputs", "fflush", "fwrite"};
constexpr std::array kFormatting = {"printf", "fprintf", "__printf_chk", "__fprintf_chk"};
/// A generated path could lead out of the scratch folder. The replay itself bars other such calls.
constexpr std::array kOpening = {"fopen", "fopen64", "open", "open64", "creat", "mkdir", "freopen"};

Term countOnes(Term value) {
  Term count = constant(8, 0);
  for (unsigned bit = 0; bit < value->bits; ++bit)
    count = apply(Kind::Add, count, resize(extract(value, bit, 1), 8, false));
  return resize(count, value->bits, false);
}

Term countZeros(Term value, bool isLeading) {
  const unsigned bits = value->bits;
  Term count = constant(bits, bits);
  for (unsigned zeros = bits; zeros-- > 0;)
    count = choose(extract(value, isLeading ? bits - 1 - zeros : zeros, 1), constant(bits, zeros),
                   count);
  return count;
}

Term reversed(Term value, unsigned unit) {
  Term result = extract(value, 0, unit);
  for (unsigned low = unit; low < value->bits; low += unit)
    result = concat(result, extract(value, low, unit));
  return result;
}

Term funnelShift(Term high, Term low, Term amount, bool isLeft) {
  const unsigned bits = high->bits;
  const Term shift = resize(apply(Kind::URem, amount, constant(bits, bits)), 2 * bits, false);
  return extract(apply(isLeft ? Kind::Shl : Kind::LShr, concat(high, low), shift),
                 isLeft ? bits : 0, bits);
}

/// Null for one that has no model.
Term pureIntrinsic(const llvm::IntrinsicInst& site, llvm::ArrayRef<Term> in, unsigned bits) {
  if (const auto* checked = llvm::dyn_cast<llvm::WithOverflowInst>(&site)) {
    const auto opcode = checked->getBinaryOp();
    const Kind kind = opcode == llvm::Instruction::Add   ? Kind::Add
                      : opcode == llvm::Instruction::Sub ? Kind::Sub
                                                         : Kind::Mul;
    const Term flag = overflows(kind, in[0], in[1], checked->isSigned());
    return concat(resize(flag, bits - in[0]->bits, false), apply(kind, in[0], in[1]));
  }
  const Term sign = constant(APInt::getSignMask(bits));
  switch (site.getIntrinsicID()) {
  case intrinsics::expect:
  case intrinsics::expect_with_probability:
  case intrinsics::threadlocal_address: return in[0];
  case intrinsics::abs:
    return choose(extract(in[0], bits - 1, 1), minus(constant(bits, 0), in[0]), in[0]);
  case intrinsics::smin: return choose(apply(Kind::SLess, in[0], in[1]), in[0], in[1]);
  case intrinsics::smax: return choose(apply(Kind::SLess, in[0], in[1]), in[1], in[0]);
  case intrinsics::umin: return choose(below(in[0], in[1]), in[0], in[1]);
  case intrinsics::umax: return choose(below(in[0], in[1]), in[1], in[0]);
  case intrinsics::ctpop: return countOnes(in[0]);
  case intrinsics::ctlz: return countZeros(in[0], /*isLeading=*/true);
  case intrinsics::cttz: return countZeros(in[0], /*isLeading=*/false);
  case intrinsics::bswap: return reversed(in[0], 8);
  case intrinsics::bitreverse: return reversed(in[0], 1);
  case intrinsics::fshl: return funnelShift(in[0], in[1], in[2], /*isLeft=*/true);
  case intrinsics::fshr: return funnelShift(in[0], in[1], in[2], /*isLeft=*/false);
  case intrinsics::fabs: return both(in[0], negation(sign));
  case intrinsics::copysign: return either(both(in[0], negation(sign)), both(in[1], sign));
  case intrinsics::fmuladd:
    if (bits > 64 ||
        site.getFunction()->getFnAttribute("target-features").getValueAsString().contains("+fma"))
      return nullptr;
    return apply(Kind::FAdd, apply(Kind::FMul, in[0], in[1]), in[2]);
  case intrinsics::objectsize: return constant(bits, in[1]->isZero() ? -1 : 0);
  default: return nullptr;
  }
}

bool hasHarmlessFormat(const llvm::CallBase& site) {
  llvm::StringRef format;
  const llvm::Value* argument = site.getArgOperand(site.getFunctionType()->getNumParams() - 1);
  if (!llvm::getConstantStringInfo(argument, format)) return false;
  while (!(format = format.split('%').second).empty()) {
    format = format.ltrim("0123456789$#-+ '.*hlLqjzt");
    if (format.starts_with("n")) return false;
    format = format.substr(1);
  }
  return true;
}

bool staysInFolder(const llvm::Value* path) {
  llvm::StringRef text;
  return llvm::getConstantStringInfo(path, text) && !text.starts_with("/") && !text.contains("..");
}

bool onlyPrints(const llvm::CallBase& site, llvm::StringRef name) {
  return llvm::is_contained(kPrinting, name) ||
         (llvm::is_contained(kFormatting, name) && hasHarmlessFormat(site));
}

bool usesErrno(const llvm::Module& module) {
  const llvm::Function* location = module.getFunction("__errno_location");
  return location != nullptr && !location->use_empty();
}

} // namespace

void Executor::call(const llvm::CallBase& site) {
  if (llvm::isa<llvm::CallBrInst>(site)) stop(Event::Kind::Unknown, "has inline assembly");
  if (site.isInlineAsm()) return finishCall(unknownCall(site, "has inline assembly"));
  if (const auto* known = llvm::dyn_cast<llvm::IntrinsicInst>(&site))
    return finishCall(intrinsic(*known));

  llvm::SmallVector<std::pair<Term, const llvm::Function*>, 1> callees;
  for (const Target& target : world_.targetsOf(valueOf(site.getCalledOperand()))) {
    const llvm::Value* origin =
        target.object == Target::kUnknown ? nullptr : world_[target.object].origin;
    if (const auto* function = llvm::dyn_cast_or_null<llvm::Function>(origin)) {
      callees.emplace_back(target.guard, function);
    } else if (target.object == Target::kNull && !target.isFromInput) {
      exclude(Event::Kind::Crash, target.guard, "calls through a null pointer");
    } else {
      trace_.isUnplayable |= guide_ != nullptr && guide_->holds(target.guard);
      exclude(Event::Kind::Unknown, target.guard, "calls through a pointer that the caller gives");
    }
  }
  if (guide_ != nullptr && callees.size() > 1)
    callees = {callees[pick(llvm::to_vector(llvm::make_first_range(callees)))]};
  if (callees.size() == 1) {
    assume(callees[0].first);
    return callFunction(site, *callees[0].second);
  }
  const State before = state_;
  for (const auto& [guard, callee] : callees) try {
      state_ = before;
      assume(guard);
      callFunction(site, *callee);
      park(std::move(state_));
    } catch (const Ended&) { // NOLINT(bugprone-empty-catch): the other callees go on.
    }
  throw Ended{};
}

void Executor::callFunction(const llvm::CallBase& site, const llvm::Function& callee) {
  const Routine* routine = world_.program().routineOf(callee);
  if (routine == nullptr) {
    if (const std::optional<Term> result = libraryCall(site, callee.getName()))
      return finishCall(*result);
    return finishCall(
        unknownCall(site, "calls " + llvm::demangle(callee.getName()) + ", which has no model"));
  }
  llvm::SmallVector<Term> arguments;
  for (const llvm::Argument& parameter : callee.args()) {
    const unsigned index = parameter.getArgNo();
    if (index >= site.arg_size() || site.getArgOperand(index)->getType() != parameter.getType())
      stop(Event::Kind::Unknown, "calls " + routine->name() + " with the wrong arguments");
    arguments.push_back(valueOf(site.getArgOperand(index)));
    if (!parameter.hasByValAttr()) continue;
    const Term size =
        word(static_cast<std::int64_t>(parameter.getPassPointeeByValueCopySize(world_.layout())));
    const Term original = std::exchange(arguments.back(), allocate(Object::Kind::Local, size));
    copy(arguments.back(), original, size);
  }
  enter(*routine, arguments);
}

Term Executor::intrinsic(const llvm::IntrinsicInst& site) {
  const auto argument = [&](unsigned index) { return valueOf(site.getArgOperand(index)); };
  if (llvm::isa<llvm::MemIntrinsic>(site)) {
    const Term bytes = resize(argument(2), 64, false);
    if (llvm::isa<llvm::MemTransferInst>(site))
      copy(argument(0), argument(1), bytes);
    else
      fill(argument(0), argument(1), bytes);
    return nullptr;
  }
  switch (site.getIntrinsicID()) {
  case intrinsics::lifetime_start:
  case intrinsics::lifetime_end:
  case intrinsics::prefetch:
  case intrinsics::stacksave:
  case intrinsics::stackrestore:
  case intrinsics::experimental_noalias_scope_decl: return nullptr;
  // Either answer must give the same behaviour.
  case intrinsics::is_constant: return truth(false);
  case intrinsics::trap:
  case intrinsics::ubsantrap: stop(Event::Kind::Crash, "traps");
  case intrinsics::vastart: stop(Event::Kind::Unknown, "takes a variable number of arguments");
  case intrinsics::assume:
    exclude(Event::Kind::Undefined, negation(argument(0)), "breaks what it told the compiler");
    return nullptr;
  case intrinsics::ctlz:
  case intrinsics::cttz:
    exclude(Event::Kind::Unknown, both(argument(1), isZero(argument(0))), "counts the zeros of 0");
    break;
  default: break;
  }
  const auto isScalar = [](const llvm::Value* value) {
    return value->getType()->isIntOrPtrTy() || value->getType()->isFloatingPointTy();
  };
  const unsigned bits = world_.bitsOf(site.getType());
  if (bits != 0 && llvm::all_of(site.args(), isScalar)) {
    llvm::SmallVector<Term, 3> arguments;
    for (const llvm::Value* each : site.args()) arguments.push_back(valueOf(each));
    if (const Term result = pureIntrinsic(site, arguments, bits)) return result;
  }
  const llvm::StringRef name = intrinsics::getBaseName(site.getIntrinsicID());
  return unknownCall(site, "calls " + name.split('.').second.str() + ", which has no model");
}

/// Nothing if there is no model. A null result stands for any value.
std::optional<Term> Executor::libraryCall(const llvm::CallBase& site, llvm::StringRef name) {
  const auto is = [&](llvm::StringRef wanted, unsigned arguments) {
    return (name == wanted || name == ("__" + wanted + "_chk").str()) &&
           site.arg_size() >= arguments;
  };
  const auto pointer = [&](unsigned index) {
    return resize(valueOf(site.getArgOperand(index)), 64, false);
  };
  if (name == "__tacit_any") return nullptr;
  if (onlyPrints(site, name)) {
    if (usesErrno(*site.getModule())) world_.assumptions.insert("printing leaves errno alone");
    return nullptr;
  }
  if (llvm::is_contained(kAborting, name))
    stop(Event::Kind::Crash, name == "__assert_fail" ? "fails an assertion" : "aborts");
  if (llvm::is_contained(kExiting, name)) throw Ended{};
  if (is("malloc", 1) || is("_Znwm", 1) || is("_Znam", 1))
    return allocate(Object::Kind::Heap, pointer(0));
  if (is("calloc", 2)) {
    exclude(Event::Kind::Unknown, overflows(Kind::Mul, pointer(0), pointer(1), /*isSigned=*/false),
            "allocates more than there can be");
    return allocate(Object::Kind::Heap, apply(Kind::Mul, pointer(0), pointer(1)),
                    /*isZeroed=*/true);
  }
  if (is("realloc", 2)) return reallocate(pointer(0), pointer(1));
  if (is("free", 1) || name.starts_with("_ZdlPv") || name.starts_with("_ZdaPv")) {
    release(pointer(0));
    return nullptr;
  }
  if (is("memcpy", 3) || is("memmove", 3))
    copy(pointer(0), pointer(1), pointer(2));
  else if (is("memset", 3))
    fill(pointer(0), pointer(1), pointer(2));
  else
    return std::nullopt;
  return pointer(0);
}

/// Nothing is proved of these paths. They go on with any result only in order to find inputs.
Term Executor::unknownCall(const llvm::CallBase& site, const std::string& what) {
  const llvm::Function* callee = site.getCalledFunction();
  const llvm::StringRef name = callee != nullptr ? callee->getName() : "";
  const bool reachesFar = llvm::is_contained(kOpening, name) && site.arg_size() != 0 &&
                          !staysInFolder(site.getArgOperand(0));
  // A library would take a made-up `FILE` or the like for a real one.
  const auto isMadeUp = [&](const llvm::Value* argument) {
    return argument->getType()->isPointerTy() &&
           llvm::any_of(world_.targetsOf(valueOf(argument)), [&](const Target& target) {
             return target.object != Target::kUnknown && world_[target.object].isInput &&
                    world_[target.object].kind == Object::Kind::Pointee &&
                    instrument::asRecord(world_[target.object].type) != nullptr;
           });
  };
  if (reachesFar || llvm::any_of(site.args(), isMadeUp)) {
    trace_.isUnplayable = true;
    stop(Event::Kind::Unknown, what);
  }
  if (site.doesNotReturn()) stop(Event::Kind::Unknown, what);
  note(Event::Kind::Unknown, truth(true), what);
  return nullptr;
}

} // namespace tacit::symbolic
