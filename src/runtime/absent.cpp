// Stands in for the runtime in a program that has no libc. No flag is ever set, so the other entry
// points are never called and need only exist.

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {
void __tacit_register() {}
[[gnu::alias("__tacit_register")]] void __tacit_enter();
[[gnu::alias("__tacit_register")]] void __tacit_commit();
[[gnu::alias("__tacit_register")]] void __tacit_leave();
[[gnu::alias("__tacit_register")]] void __tacit_abandon();
[[gnu::alias("__tacit_register")]] void __tacit_snapshot();
[[gnu::alias("__tacit_register")]] void __tacit_reread();
[[gnu::alias("__tacit_register")]] void __tacit_read_sequence();
[[gnu::alias("__tacit_register")]] void __tacit_append_sequence();
[[gnu::alias("__tacit_register")]] void __tacit_note_free();
[[gnu::alias("__tacit_register")]] void __tacit_note_call();
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
