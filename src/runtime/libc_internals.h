// What glibc exports but does not declare.
#pragma once

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {
// Weak, so that a static program with an allocator of its own does not pull in libc's as well.
[[gnu::weak]] void __libc_free(void*);
// What `pthread_atfork` calls. That one lives in a static part of libc that some links leave out.
int __register_atfork(void (*)(), void (*)(), void (*)(), void* library);
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
