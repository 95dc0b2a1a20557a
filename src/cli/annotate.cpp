#include "annotate/annotate.h"

#include "base/files.h"
#include "base/text.h"
#include "cli/chosen_spec.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "spec/text.h"

#include <map>
#include <set>

namespace tacit::cli {
namespace {

using OmissionList = std::vector<annotate::Omission> annotate::AnnotatedFile::*;

void sayOmissions(const std::vector<annotate::AnnotatedFile>& files, OmissionList list) {
  std::map<std::string, std::size_t> counts;
  for (const annotate::AnnotatedFile& file : files)
    for (const annotate::Omission& omission : file.*list) ++counts[omission.reason];
  sayReasons(counts);
}

void warnOfMisspellings(const spec::Spec& saved, std::span<const annotate::AnnotatedFile> files) {
  std::set<std::uint32_t> told;
  for (const annotate::AnnotatedFile& file : files)
    for (const annotate::Omission& omission : file.omissions)
      if (const auto& slip = omission.misspelling; slip && told.insert(slip->source.line).second)
        say(spec::mistakeAt(saved, slip->source, slip->name, "warning: " + slip->message));
}

class Annotate : public Command {
public:
  Options options() override {
    return {{"FILE", &paths_, "", "The C or C++ files to annotate", {}, true},
            {"--as",
             &style_,
             "STYLE",
             "What to write: assertions, or contracts for Frama-C",
             {"assert", "acsl"}},
            {"--spec", &specPath_, "FILE",
             "The spec (default: tacit.spec, or else the profile's contracts)"},
            {"--write", &write_, "", "Rewrite the files instead of printing them"},
            {"--remove", &remove_, "", "Only take out earlier annotations"},
            {"--list", &list_, "", "List each line that is left out"},
            {"-o,--output", &output_.file, "FILE", "Print to this file"},
            {"-p", &compilation_.buildFolder, "DIR", "The folder with compile_commands.json"},
            {"--", &compilation_.flags, "FLAG...", "The compiler's flags"}};
  }

  int run() override {
    if (write_ && !output_.file.empty())
      throw Error("--write rewrites the files themselves; leave out -o");
    const spec::Spec saved = remove_ ? spec::Spec() : chosenSpec(specPath_, profileFolder);
    const std::vector<annotate::AnnotatedFile> files =
        annotate::annotated(saved, paths_, compilation_, notation());
    std::string printed;
    for (const annotate::AnnotatedFile& file : files) {
      if (!write_) printed += file.text;
      if (write_ && file.changed) replaceFile(file.path, file.text);
    }
    if (!write_) output_.write(printed);
    warnOfMisspellings(saved, files);
    if (!remove_) summarize(files);
    return kSuccess;
  }

private:
  annotate::Notation notation() const {
    return style_ == "acsl" ? annotate::Notation::Acsl : annotate::Notation::Assertions;
  }

  void summarize(const std::vector<annotate::AnnotatedFile>& files) const {
    std::size_t placed = 0;
    std::size_t omitted = 0;
    std::size_t gaps = 0;
    for (const annotate::AnnotatedFile& file : files) {
      placed += file.placed;
      omitted += file.omissions.size();
      gaps += file.gaps.size();
      for (const auto& [function, count] : file.uncheckedExits)
        warn(file.path + ": " + function + " has " + counted(count, "return") +
             " in a macro or across an #if, where its postconditions are not checked");
      if (!list_) continue;
      for (const auto* list : {&file.omissions, &file.gaps})
        for (const annotate::Omission& each : *list)
          say(file.path + ": " + each.title + ": left out '" + each.claim + "' because " +
              each.reason);
    }
    say((notation() == annotate::Notation::Acsl ? "wrote " : "asserted ") +
        counted(placed, "line") + " in " + counted(files.size(), "file") +
        (omitted == 0
             ? ""
             : "; left out " + withCommas(omitted) + (list_ ? "" : " (--list names them)")));
    if (!list_) sayOmissions(files, &annotate::AnnotatedFile::omissions);
    if (gaps == 0) return;
    say("found no 'assigns' clause in " + counted(gaps, "place") +
        ", which a prover takes to change anything");
    if (!list_) sayOmissions(files, &annotate::AnnotatedFile::gaps);
  }

  std::vector<std::string> paths_;
  std::string style_ = "assert";
  std::string specPath_;
  bool write_ = false;
  bool remove_ = false;
  bool list_ = false;
  Output output_;
  annotate::Compilation compilation_;
};

} // namespace

CommandPtr makeAnnotate() { return std::make_unique<Annotate>(); }

} // namespace tacit::cli
