// Reports a check that has failed, and decides what happens next.
#include "runtime/enforce.h"
#include "runtime/enforcing.h"
#include "runtime/machine.h"
#include "runtime/stack.h"
#include "wire/enforce.h"
#include "wire/fault.h"

#include <atomic>
#include <bit>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <sys/syscall.h>
#include <unistd.h>

#pragma weak tacit_on_violation

namespace tacit::runtime {
namespace {

using wire::Witness;
using Values = Message<1024>;

constexpr unsigned kMostReportsPerCheck = 3;

constinit thread_local bool isReporting = false;

const char* takeString(const char*& strings) {
  const char* taken = strings;
  strings += std::strlen(strings) + 1;
  return taken;
}

void addValue(Values& values, Witness kind, const char* name, wire::Word word) {
  values.add("%s%s = ", values.size() == 0 ? "" : ", ", name);
  if (kind == Witness::Signed) values.add("%ld", static_cast<long>(word));
  if (kind == Witness::Unsigned) values.add("%lu", word);
  if (kind == Witness::Float) values.add("%.17g", std::bit_cast<double>(word));
  if (kind == Witness::Pointer) word == 0 ? values.add("NULL") : values.add("%#lx", word);
}

struct Failure {
  wire::CheckRecord& check;
  wire::Word freesAtEntry;
  wire::Word seen;
  const wire::Word* words;
  const void* caller;

  template <class Visit>
  void forEachWitness(const char* names, Visit visit) const {
    for (std::uint32_t index = 0; index < check.witnesses; ++index) {
      const char* name = takeString(names);
      if (((seen >> index) & 1U) != 0) visit(static_cast<Witness>(name[0]), name + 1, words[index]);
    }
  }
};

void print(const tacit_violation& violation, const char* origin, const void* caller,
           const char* closing) {
  Report report;
  report.add("%s:%u: tacit: %s broke its contract\n  %.1500s\n", violation.file, violation.line,
             violation.function, violation.invariant);
  if (violation.values[0] != '\0') report.add("  with %s\n", violation.values);
  report.add("  from %s, id %s\n", origin, violation.id);
  addStack(report, caller);
  report.add("%s", closing);
  while (systemCall(SYS_write, STDERR_FILENO, report.text(), report.size()) == -EINTR) {
  }
}

void announce(const tacit_violation& violation, const char* origin, const void* caller,
              tacit_action action) {
  const char* setting = secure_getenv("TACIT_ON_VIOLATION");
  const auto isSetTo = [&](const char* mode) {
    return setting != nullptr && std::strcmp(setting, mode) == 0;
  };
  if (action == TACIT_ABORT || !isSetTo("log")) {
    const bool isKnown = setting == nullptr || isSetTo("") || isSetTo("abort") || isSetTo("log");
    print(violation, origin, caller, isKnown ? "" : "  TACIT_ON_VIOLATION must be abort or log\n");
    std::abort();
  }
  if (violation.count > kMostReportsPerCheck) return;
  print(violation, origin, caller,
        violation.count == kMostReportsPerCheck ? "  further violations here are not shown\n" : "");
}

void handle(const Failure& failure) {
  const auto* strings = reinterpret_cast<const char*>(&failure.check + 1);
  const char* function = takeString(strings);
  const char* file = takeString(strings);
  const char* invariant = takeString(strings);
  const char* id = takeString(strings);
  const char* origin = takeString(strings);
  bool isAbsent = false;
  failure.forEachWitness(strings, [&](Witness kind, const char* /*name*/, wire::Word word) {
    isAbsent = isAbsent || (kind == Witness::Source && mayHaveFreed(failure.freesAtEntry, word));
  });
  if (isAbsent) return;
  if (__tacit_violation_sink != nullptr) return __tacit_violation_sink(id, &failure.check.reports);

  const std::atomic_ref reports(failure.check.reports);
  const unsigned count = reports < INT32_MAX ? ++reports : reports.load();
  const bool hasHandler = tacit_on_violation != nullptr;
  if (count > kMostReportsPerCheck && !hasHandler) return;
  Values values;
  const void* caller = failure.caller;
  failure.forEachWitness(strings, [&](Witness kind, const char* name, wire::Word word) {
    if (kind == Witness::Caller)
      caller = reinterpret_cast<const void*>(word);
    else if (kind != Witness::Source)
      addValue(values, kind, name, word);
  });
  const tacit_violation violation{function,      file, failure.check.line, invariant, id,
                                  values.text(), count};
  const tacit_action action = hasHandler ? tacit_on_violation(&violation) : TACIT_DEFAULT;
  if (action != TACIT_CONTINUE) announce(violation, origin, caller, action);
}

} // namespace
} // namespace tacit::runtime

[[clang::preserve_most]] void __tacit_violated(tacit::wire::CheckRecord* check,
                                               tacit::wire::Word freesAtEntry,
                                               tacit::wire::Word seen, ...) {
  using namespace tacit::runtime;
  if (isReporting) return;
  std::array<tacit::wire::Word, tacit::wire::kMaxWitnesses> words;
  std::va_list arguments;
  va_start(arguments, seen);
  for (std::uint32_t index = 0; index < check->witnesses; ++index)
    words[index] = va_arg(arguments, tacit::wire::Word);
  va_end(arguments);
  const int savedErrno = errno;
  isReporting = true;
  handle({*check, freesAtEntry, seen, words.data(), __builtin_return_address(0)});
  isReporting = false;
  errno = savedErrno;
}
