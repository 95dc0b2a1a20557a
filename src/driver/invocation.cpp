#include "driver/invocation.h"

#include "base/error.h"
#include "driver/own_flags.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

namespace tacit::driver {
namespace {

constexpr std::string_view kOwnPrefix = "--tacit-";

// Lists of words, each with a space on both sides.
constexpr std::string_view kTakesValue =
    " -A -B -D -F -G -I -L -MF -MJ -MQ -MT -T -U -Xanalyzer -Xassembler -Xclang -Xlinker"
    " -Xopenmp-target -Xpreprocessor -arch -cxx-isystem -dependency-dot -dependency-file -dumpdir"
    " -e -fdebug-compilation-dir -ftrapv-handler -idirafter -iframework -imacros -imultilib"
    " -include -include-pch -iprefix -iquote -isysroot -isystem -isystem-after -ivfsoverlay"
    " -iwithprefix -iwithprefixbefore -iwithsysroot -l -mllvm -mthread-model -o -resource-dir"
    " -rpath -serialize-diagnostics -target -u -working-directory -x -z --config --define-macro"
    " --include --include-directory --language --library-directory --output --param --prefix"
    " --serialize-diagnostics --std --stdlib --sysroot --undefine-macro ";
constexpr std::string_view kMakesNoCode =
    " -E -M -MM -fsyntax-only --analyze --dependencies --preprocess --user-dependencies ";
constexpr std::string_view kMakesNoProgram =
    " -S -c -emit-ast -r --assemble --compile --emit-static-lib --precompile ";
constexpr std::string_view kNamesSystemFolder = " -cxx-isystem -idirafter -isystem ";
constexpr std::string_view kHeaderSuffixes = " .H .h .hh .hpp .hxx ";
constexpr std::string_view kNoDebug = " -g0 -ggdb0 ";
constexpr std::string_view kLineDebug =
    " -g1 -ggdb1 -gline-directives-only -gline-tables-only -gmlt ";
constexpr std::string_view kFullDebug =
    " -g -g2 -g3 -gdbx -gdwarf -gdwarf-2 -gdwarf-3 -gdwarf-4 -gdwarf-5 -gfull -ggdb -ggdb2 -ggdb3"
    " -glldb -gmodules -gsce -gused --debug ";

bool isIn(std::string_view list, std::string_view word) {
  return word.find(' ') == std::string_view::npos &&
         list.find(" " + std::string(word) + " ") != std::string_view::npos;
}

template <class Visit>
void forEachItem(std::string_view commaSeparated, Visit visit) {
  while (!commaSeparated.empty()) {
    const std::size_t end = std::min(commaSeparated.find(','), commaSeparated.size());
    visit(commaSeparated.substr(0, end));
    commaSeparated.remove_prefix(std::min(end + 1, commaSeparated.size()));
  }
}

std::string passOption(const std::string& flag) {
  const std::size_t equals = std::min(flag.find('='), flag.size());
  const std::string name = flag.substr(0, std::min(equals, flag.find('\n')));
  const auto* known = std::ranges::find(kOwnFlags, name, &OwnFlag::name);
  if (known == kOwnFlags.end()) {
    std::string message = "unknown flag " + name + "; the flags are";
    for (const OwnFlag& each : kOwnFlags)
      message.append(" ")
          .append(each.name)
          .append(each.value.empty() ? "" : "=")
          .append(each.value);
    throw Error(message);
  }
  if (known->value.empty()) {
    if (flag != name) throw Error(name + " takes no value; give it alone");
    return flag.substr(kOwnPrefix.size());
  }
  if (equals + 1 >= flag.size() || flag.find('\n') != std::string::npos)
    throw Error(name + " needs a value on one line; write " + name + "=" +
                std::string(known->value));
  const std::string choices = '|' + std::string(known->value) + '|';
  const std::string value = flag.substr(equals + 1);
  if (known->value.find('|') != std::string_view::npos &&
      (value.find('|') != std::string::npos ||
       choices.find('|' + value + '|') == std::string::npos))
    throw Error("unknown value in " + flag + "; write " + name + "=" + std::string(known->value));
  return flag.substr(kOwnPrefix.size());
}

/// Gathers what the arguments say, one at a time.
class Reading {
public:
  void input(std::string_view path) {
    hasInput_ = true;
    const std::string_view suffix = path.substr(std::min(path.rfind('.'), path.size()));
    const bool header =
        language_ == "none" ? isIn(kHeaderSuffixes, suffix) : language_.ends_with("-header");
    if (!header) hasLinkInput_ = true;
  }

  void option(std::string_view name, std::string_view value) {
    if (name == "-x" || name == "--language")
      language_ = value;
    else if (name == "-target")
      foreignTarget_ = !isOurTarget(value);
    else if (name == "-l")
      linkerFlag("-l" + std::string(value));
    else if (name == "-Xlinker")
      linkerFlag(value);
    else if (isIn(kNamesSystemFolder, name))
      systemFolders_.emplace_back(value);
    else if (name == "--sysroot")
      systemFolders_.push_back(std::string(value) + "/usr/include");
  }

  void flag(std::string_view flag) {
    const std::string_view value = flag.substr(flag.find('=') + 1);
    if (isIn(kMakesNoCode, flag))
      makesCode_ = false;
    else if (isIn(kMakesNoProgram, flag))
      makesProgram_ = false;
    else if (isIn(kNoDebug, flag))
      debug_ = Debug::None;
    else if (isIn(kLineDebug, flag))
      debug_ = Debug::Lines;
    else if (isIn(kFullDebug, flag))
      debug_ = Debug::Full;
    else if (isIn(" --coverage -coverage -fprofile-arcs -ftest-coverage ", flag))
      covers_ = true;
    else if (isIn(" -shared --shared ", flag))
      shared_ = true;
    else if (isIn(" -nodefaultlibs -nolibc -nostdlib ", flag))
      defaultLibc_ = false;
    else if (isIn(" -m16 -m32 -m64 -mx32 ", flag))
      foreignWidth_ = flag != "-m64";
    else if (flag.starts_with("--target="))
      option("-target", value);
    else if (flag.starts_with("--language="))
      option("-x", value);
    else if (flag.starts_with("--sysroot="))
      option("--sysroot", value);
    else if (flag.starts_with("-isystem"))
      option("-isystem", flag.substr(8));
    else if (flag.starts_with("-idirafter"))
      option("-idirafter", flag.substr(10));
    else if (flag.starts_with("-x"))
      option("-x", flag.substr(2));
    else if (flag.starts_with("-l"))
      linkerFlag(flag);
    else if (flag.starts_with("-Wl,"))
      forEachItem(flag.substr(4), [&](std::string_view item) { linkerFlag(item); });
    else
      sanitizerFlag(flag, value);
  }

  void conclude(Invocation& call) const {
    call.instruments = hasInput_ && makesCode_ && !foreignTarget_ && !foreignWidth_;
    if (call.instruments && makesProgram_ && hasLinkInput_) call.link = link();
    // gcov reads the line tables after our pass.
    call.debug = covers_ ? std::max(debug_, Debug::Lines) : debug_;
    call.systemFolders = systemFolders_;
    call.sanitizes = !sanitizers_.empty();
    call.needsLifetimeMarkers = std::ranges::any_of(sanitizers_, [](const std::string& name) {
      return name.ends_with("address") || name.ends_with("memory");
    });
  }

private:
  static bool isOurTarget(std::string_view triple) {
    return triple.starts_with(TACIT_PROCESSOR) &&
           (triple.ends_with("linux-gnu") || triple.ends_with("linux"));
  }

  void linkerFlag(std::string_view flag) {
    hasInput_ = hasLinkInput_ = true;
    if (isIn(" -r -i --relocatable ", flag))
      makesProgram_ = false;
    else if (isIn(" -shared --shared -Bshareable ", flag))
      shared_ = true;
    else if (flag == "-lc")
      namesLibc_ = true;
  }

  void sanitizerFlag(std::string_view flag, std::string_view names) {
    if (flag.starts_with("-fsanitize="))
      forEachItem(names, [&](std::string_view name) { sanitizers_.emplace(name); });
    if (flag.starts_with("-fno-sanitize="))
      forEachItem(names, [&](std::string_view name) {
        if (name == "all") sanitizers_.clear();
        sanitizers_.erase(std::string(name));
      });
  }

  Link link() const {
    if (shared_) return Link::SharedLibrary;
    return defaultLibc_ || namesLibc_ ? Link::Program : Link::ProgramWithoutLibc;
  }

  std::string language_ = "none";
  std::set<std::string> sanitizers_;
  std::vector<std::string> systemFolders_;
  Debug debug_ = Debug::None;
  bool hasInput_ = false;
  bool hasLinkInput_ = false;
  bool makesCode_ = true;
  bool makesProgram_ = true;
  bool shared_ = false;
  bool defaultLibc_ = true;
  bool namesLibc_ = false;
  bool covers_ = false;
  bool foreignTarget_ = false;
  bool foreignWidth_ = false;
};

} // namespace

Invocation classify(const Arguments& arguments) {
  const Arguments expanded = expandResponseFiles(arguments);
  Invocation call;
  Reading reading;
  bool onlyInputs = false;
  bool lacksValue = false;
  for (std::size_t at = 0; at < expanded.size(); ++at) {
    const std::string& argument = expanded[at];
    if (!onlyInputs && argument.starts_with(kOwnPrefix)) {
      call.passOptions.push_back(passOption(argument));
      continue;
    }
    call.forwarded.push_back(argument);
    if (onlyInputs || argument == "-" || !argument.starts_with('-')) {
      if (!argument.empty()) reading.input(argument);
    } else if (argument == "--") {
      onlyInputs = true;
    } else if (!isIn(kTakesValue, argument)) {
      reading.flag(argument);
    } else if (lacksValue = ++at == expanded.size(); !lacksValue) {
      call.forwarded.push_back(expanded[at]);
      reading.option(argument, expanded[at]);
    }
  }
  // A last flag that lacks its value would take one of ours. Let clang complain of it.
  const bool internal = !arguments.empty() && arguments.front().starts_with("-cc1");
  if (!lacksValue && !internal) reading.conclude(call);

  // Response files stay closed, unless one holds a flag that clang must not see.
  const auto isOwn = [](const std::string& argument) { return argument.starts_with(kOwnPrefix); };
  if (std::cmp_equal(std::ranges::count_if(arguments, isOwn), call.passOptions.size())) {
    call.forwarded = arguments;
    std::erase_if(call.forwarded, isOwn);
  }
  return call;
}

} // namespace tacit::driver
