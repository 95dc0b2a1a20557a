// Stands in for the runtime in a program that has no libc. No flag is ever set, so the other entry
// points are never called and need only exist.

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
long __tacit_thread_offsets[2];
void __tacit_register(void) {}
void __tacit_enter(void) __attribute__((alias("__tacit_register")));
void __tacit_commit(void) __attribute__((alias("__tacit_register")));
void __tacit_leave(void) __attribute__((alias("__tacit_register")));
void __tacit_abandon(void) __attribute__((alias("__tacit_register")));
void __tacit_snapshot(void) __attribute__((alias("__tacit_register")));
void __tacit_reread(void) __attribute__((alias("__tacit_register")));
void __tacit_read_sequence(void) __attribute__((alias("__tacit_register")));
void __tacit_append_sequence(void) __attribute__((alias("__tacit_register")));
void __tacit_note_free(void) __attribute__((alias("__tacit_register")));
void __tacit_note_call(void) __attribute__((alias("__tacit_register")));
void __tacit_offer(void) __attribute__((alias("__tacit_register")));
void __tacit_trace_register(void) __attribute__((alias("__tacit_register")));
void __tacit_trace(void) __attribute__((alias("__tacit_register")));
void __tacit_trace_step(void) __attribute__((alias("__tacit_register")));
void __tacit_register_events(void) __attribute__((alias("__tacit_register")));
void __tacit_event_entry(void) __attribute__((alias("__tacit_register")));
void __tacit_event(void) __attribute__((alias("__tacit_register")));
void __tacit_event_via(void) __attribute__((alias("__tacit_register")));
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
