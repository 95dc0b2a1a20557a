// How the compiler wrappers instruct the pass. They use the environment, because a `-mllvm` flag
// would also reach assemblers and LTO links, where the plugin is not loaded.
#pragma once

namespace tacit::wire {

/// Holds one `name=value` on each line. Names may repeat, and the variable may be unset.
///
///   only=GLOB, skip=GLOB      from `--tacit-only` and `--tacit-skip`
///   enforce=, left-out=, spec=  a path, from the `--tacit-` flag of that name
///   checks=all|functions|loops  from `--tacit-checks`
///   paths, screen=FILE        from `--tacit-paths` and `--tacit-screen`
///   inject, harden            from the `--tacit-` flag of that name
///   system=DIR                from `-isystem` and the like, as the user wrote it
///   debug=none|lines|full     the debug information that the user asked for, and so what to keep
inline constexpr const char* kPassOptionsVariable = "TACIT_PASS_OPTIONS";

/// The plugin's file, in `lib/tacit`.
inline constexpr const char* kPassFile = "tacit-pass.so";

} // namespace tacit::wire
