#include "annotate/annotate.h"

#include "annotate/acsl.h"
#include "annotate/flags.h"
#include "annotate/function_writer.h"
#include "annotate/reader.h"
#include "base/error.h"
#include "base/files.h"

#include <filesystem>
#include <utility>

namespace tacit::annotate {
namespace {

std::string absolutePath(const std::string& path) {
  return std::filesystem::absolute(path).lexically_normal();
}

/// Or any other file that is only included, such as one that ends in `.inl`.
bool isHeader(const std::string& path) {
  const std::string extension = std::filesystem::path(path).extension();
  return !extension.starts_with(".c") && !extension.starts_with(".C");
}

std::vector<std::string> flagsFor(const std::string& path, const Compilation& compilation) {
  std::vector<std::string> flags;
  if (compilation.flags.empty() || !compilation.buildFolder.empty())
    flags = recordedFlags(path, compilation.buildFolder);
  flags.insert(flags.end(), compilation.flags.begin(), compilation.flags.end());
  return flagsForParsing(flags);
}

/// What each function does to memory and is given, by `Function::identity`.
struct Program {
  explicit Program(std::span<const Outline> outlines) : freed(whatIsFreed(outlines)) {
    for (const Outline& outline : outlines)
      for (const Function& function : outline.functions) {
        rawArguments[function.identity];
        for (const RawArgument& raw : function.body.rawArguments)
          rawArguments[raw.callee].push_back(raw);
      }
  }

  std::map<std::string, Freed> freed;
  std::map<std::string, std::vector<RawArgument>> rawArguments;
};

class FileWriter {
public:
  FileWriter(const spec::Spec& spec, const Outline& outline, const Program& program)
      : outline_(outline), directives_(outline.text), duties_(dutiesOf(spec, outline)) {
    for (std::size_t i = 0; i < outline.functions.size(); ++i) {
      const Function& function = outline.functions[i];
      const Setting setting{outline, function, program.freed.at(function.identity),
                            program.rawArguments.at(function.identity)};
      written_.push_back(writeFunction(setting, directives_, duties_.byFunction[i]));
    }
  }

  /// Clang has the last word: a function that it objects to is left as it was.
  void complete(AnnotatedFile& file, const Overlay& overlay) {
    for (bool isSettled = false; !isSettled;) {
      const Edits edits = allEdits();
      file.text = edits.applied();
      isSettled =
          edits.empty() || !withdrawFor(diagnosticsWith(outline_, file.text, overlay), edits);
    }
    for (std::size_t i = 0; i < written_.size(); ++i) {
      const Written& each = written_[i];
      file.placed += each.placed.size();
      file.omissions.insert(file.omissions.end(), each.omissions.begin(), each.omissions.end());
      if (each.uncheckedExits != 0)
        file.uncheckedExits.emplace_back(outline_.functions[i].name, each.uncheckedExits);
    }
    file.omissions.insert(file.omissions.end(), duties_.homeless.begin(), duties_.homeless.end());
  }

private:
  Edits allEdits() const {
    Edits edits(outline_.text);
    Span reach{outline_.text.size(), 0};
    for (std::size_t i = 0; i < written_.size(); ++i) {
      if (written_[i].edits.empty()) continue;
      edits.append(written_[i].edits);
      reach.begin = std::min(reach.begin, outline_.functions[i].braces.begin);
      reach.end = std::max(reach.end, outline_.functions[i].braces.begin);
    }
    if (!edits.empty())
      edits.addLines(directives_.placeBefore(reach, outline_.declarations),
                     preludeFor(edits.applied()), "");
    return edits;
  }

  bool isNew(const Diagnostic& diagnostic) const {
    return std::ranges::find(outline_.diagnostics, diagnostic.message, &Diagnostic::message) ==
           outline_.diagnostics.end();
  }

  /// Whether any function lost its assertions.
  bool withdrawFor(const std::vector<Diagnostic>& diagnostics, const Edits& edits) {
    bool withdrew = false;
    for (const Diagnostic& diagnostic : diagnostics) {
      if (!diagnostic.offset || !isNew(diagnostic)) continue;
      const std::size_t origin = edits.originOf(*diagnostic.offset);
      for (std::size_t i = 0; i < written_.size(); ++i) {
        Written& each = written_[i];
        if (each.edits.empty() || !outline_.functions[i].braces.contains(origin)) continue;
        for (const Duty* duty : each.placed)
          each.omissions.push_back(
              {duty->title, duty->claim, "Clang objects: " + diagnostic.message});
        each = {.edits = Edits(outline_.text), .omissions = std::move(each.omissions)};
        withdrew = true;
      }
    }
    const auto error = std::ranges::find_if(diagnostics, &Diagnostic::isError);
    if (!withdrew && error != diagnostics.end())
      throw Error("'" + displayPath(outline_.path) + "' would not compile with assertions (" +
                  error->message + "); leave this file out");
    return withdrew;
  }

  const Outline& outline_;
  Directives directives_;
  Duties duties_;
  std::vector<Written> written_;
};

} // namespace

std::vector<AnnotatedFile> annotated(const spec::Spec& spec, std::span<const std::string> paths,
                                     const Compilation& compilation, Notation notation) {
  std::vector<AnnotatedFile> files;
  Overlay originals;
  Overlay overlay;
  for (const std::string& path : paths) {
    const auto [original, isNew] = originals.try_emplace(absolutePath(path), readFile(path));
    if (!isNew) continue;
    overlay[original->first] = withoutAssertions(original->second, path);
    files.push_back({.path = path, .text = overlay[original->first]});
  }
  // Taking assertions out needs no flags, nor code that compiles.
  if (!spec.entries.empty()) {
    std::vector<AnnotatedFile> unread;
    std::vector<Outline> outlines;
    for (AnnotatedFile& file : std::exchange(files, {})) {
      const std::string path = absolutePath(file.path);
      try {
        outlines.push_back(
            readOutline(path, flagsFor(path, compilation), overlay, notation == Notation::Acsl));
        files.push_back(std::move(file));
      } catch (const Error& error) {
        // Many a header needs another before it, and one that only declares loses nothing.
        if (!isHeader(path) || std::ranges::all_of(paths, isHeader)) throw;
        file.omissions.push_back(
            {"any function", "its lines",
             "a header does not compile alone (" + std::string(error.what()) + ')'});
        unread.push_back(std::move(file));
      }
    }
    if (notation == Notation::Acsl) {
      writeAcsl(spec, outlines, files);
    } else {
      const Program program(outlines);
      for (std::size_t i = 0; i < files.size(); ++i)
        FileWriter(spec, outlines[i], program).complete(files[i], overlay);
    }
    std::ranges::move(unread, std::back_inserter(files));
  }
  for (AnnotatedFile& file : files) file.changed = file.text != originals[absolutePath(file.path)];
  return files;
}

} // namespace tacit::annotate
