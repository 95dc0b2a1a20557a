// Hands a module of a `--tacit-inject` build to the overlay, if `tacit inject` has named one.
#include "wire/fault.h"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <unistd.h>

#pragma weak dlsym

void (*__tacit_violation_sink)(const char*, std::uint32_t*) = nullptr;

namespace {

/// By name, because the linker warns of any static program that mentions `dlopen`.
template <class Signature>
Signature* lookUp(void* library, const char* name) {
  return dlsym == nullptr ? nullptr : reinterpret_cast<Signature*>(dlsym(library, name));
}

} // namespace

void __tacit_offer(tacit::wire::fault::Offer* offer) {
  using namespace tacit::wire::fault;
  const char* path = secure_getenv(kOverlayVariable);
  if (path == nullptr) return;
  const int savedErrno = errno;
  if (auto* load = lookUp<void*(const char*, int)>(RTLD_DEFAULT, "dlopen")) {
    if (void* overlay = load(path, RTLD_NOW))
      lookUp<void(Offer*)>(overlay, kAdoptSymbol)(offer);
    else
      dprintf(STDERR_FILENO, "tacit: %s\n", lookUp<char*()>(RTLD_DEFAULT, "dlerror")());
  }
  errno = savedErrno;
}
