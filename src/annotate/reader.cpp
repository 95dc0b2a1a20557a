#include "annotate/reader.h"

#include "annotate/body_reader.h"
#include "annotate/code_reader.h"
#include "annotate/tokens.h"
#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

#include <filesystem>

namespace tacit::annotate {
namespace {

/// One parsed translation unit.
class Unit {
public:
  Unit(const std::string& path, const std::vector<std::string>& flags, const Overlay& overlay)
      : index_(LIBCLANG(createIndex)(0, 0), LIBCLANG(disposeIndex)) {
    std::vector<const char*> arguments{TACIT_COMPILER, "-Wall", "-Wextra", "-ferror-limit=0"};
    for (const std::string& flag : flags) arguments.push_back(flag.c_str());
    std::vector<CXUnsavedFile> files;
    for (const auto& [name, text] : overlay)
      files.push_back({name.c_str(), text.data(), text.size()});
    // Clang enters the folder that -working-directory names.
    const std::filesystem::path here = std::filesystem::current_path();
    CXTranslationUnit unit = nullptr;
    LIBCLANG(parseTranslationUnit2FullArgv)(index_.get(), path.c_str(), arguments.data(),
                                            static_cast<int>(arguments.size()), files.data(),
                                            files.size(), CXTranslationUnit_None, &unit);
    std::filesystem::current_path(here);
    if (unit == nullptr)
      throw Error("Clang cannot parse '" + displayPath(path) +
                  "'; name a C or C++ file, and check its flags");
    unit_ = {unit, LIBCLANG(disposeTranslationUnit)};
    file_ = LIBCLANG(getFile)(unit, path.c_str());
  }

  CXCursor root() const { return LIBCLANG(getTranslationUnitCursor)(unit_.get()); }

  bool owns(CXSourceLocation location) const {
    CXFile file = nullptr;
    LIBCLANG(getExpansionLocation)(location, &file, nullptr, nullptr, nullptr);
    return LIBCLANG(File_isEqual)(file, file_) != 0;
  }

  /// Without the complaints about another compiler's flags, which have no place.
  std::vector<Diagnostic> diagnostics() const {
    std::vector<Diagnostic> all;
    for (unsigned i = 0; i < LIBCLANG(getNumDiagnostics)(unit_.get()); ++i) {
      CXDiagnostic each = LIBCLANG(getDiagnostic)(unit_.get(), i);
      const CXSourceLocation location = LIBCLANG(getDiagnosticLocation)(each);
      CXFile file = nullptr;
      unsigned line = 0;
      LIBCLANG(getExpansionLocation)(location, &file, &line, nullptr, nullptr);
      if (file != nullptr)
        all.push_back(
            {.message = taken(LIBCLANG(getDiagnosticSpelling)(each)),
             .place = displayPath(taken(LIBCLANG(getFileName)(file))) + ':' + std::to_string(line),
             .isError = LIBCLANG(getDiagnosticSeverity)(each) >= CXDiagnostic_Error,
             .offset = owns(location) ? std::optional(offsetOf(location)) : std::nullopt});
      LIBCLANG(disposeDiagnostic)(each);
    }
    return all;
  }

private:
  std::shared_ptr<void> index_;
  std::shared_ptr<CXTranslationUnitImpl> unit_;
  CXFile file_ = nullptr;
};

bool isFunction(CXCursorKind kind) {
  return kind == CXCursor_FunctionDecl || kind == CXCursor_CXXMethod ||
         (kind >= CXCursor_Constructor && kind <= CXCursor_ConversionFunction) ||
         kind == CXCursor_FunctionTemplate;
}

bool isInTemplate(CXCursor cursor) {
  for (; LIBCLANG(isDeclaration)(kindOf(cursor)) != 0; cursor = parentOf(cursor))
    if (kindOf(cursor) >= CXCursor_FunctionTemplate &&
        kindOf(cursor) <= CXCursor_ClassTemplatePartialSpecialization)
      return true;
  return false;
}

class OutlineReader {
public:
  OutlineReader(const Unit& unit, Outline& outline, bool withListings)
      : unit_(unit), outline_(outline), text_(outline.text), types_(outline.types),
        withListings_(withListings) {}

  void read() {
    for (const CXCursor each : childrenOf(unit_.root())) {
      if (isInSystemHeader(each) && !isOwn(each)) continue;
      if (isOwn(each)) outline_.declarations.push_back({beginOf(each), endOf(each)});
      visit(each);
    }
  }

private:
  bool isOwn(CXCursor cursor) const { return unit_.owns(LIBCLANG(getCursorLocation)(cursor)); }

  void visit(CXCursor cursor) {
    const CXCursorKind kind = kindOf(cursor);
    ++order_;
    if (kind == CXCursor_VarDecl || kind == CXCursor_FunctionDecl) addGlobal(cursor);
    if (kind == CXCursor_EnumConstantDecl) addEnumerator(cursor);
    if (isFunction(kind) && LIBCLANG(isCursorDefinition)(cursor) != 0) addFunction(cursor);
    if (isClass(cursor) || kind == CXCursor_Namespace || kind == CXCursor_LinkageSpec ||
        kind == CXCursor_EnumDecl || kind == CXCursor_FriendDecl)
      for (const CXCursor member : childrenOf(cursor)) visit(member);
  }

  std::string codeFor(CXCursor cursor) const {
    return outline_.isCxx ? "::" + qualifiedNameOf(cursor) : nameOf(cursor);
  }

  void addGlobal(CXCursor cursor) {
    outline_.globals.try_emplace(qualifiedNameOf(cursor),
                                 Global{.code = codeFor(cursor),
                                        .type = types_.of(typeOf(cursor)),
                                        .isFunction = kindOf(cursor) == CXCursor_FunctionDecl,
                                        .privateTo = privateTo(cursor),
                                        .order = order_});
  }

  void addEnumerator(CXCursor cursor) {
    const CXCursor enumeration = parentOf(cursor);
    const SourceType* type = types_.of(typeOf(enumeration));
    const Int value = type->isSigned ? Int{LIBCLANG(getEnumConstantDeclValue)(cursor)}
                                     : Int{LIBCLANG(getEnumConstantDeclUnsignedValue)(cursor)};
    const bool isScoped = LIBCLANG(EnumDecl_isScoped)(enumeration) != 0;
    const std::string name = (isScoped ? nameOf(enumeration) + "::" : "") + nameOf(cursor);
    const std::string outer = qualifiedNameOf(parentOf(enumeration));
    const std::string code =
        outline_.isCxx ? (outer.empty() ? "::" : "::" + outer + "::") + name : name;
    const bool isNameable = privateTo(enumeration).empty() && !isInTemplate(enumeration);
    const auto [known, isNew] = outline_.globals.try_emplace(
        name,
        Global{.code = isNameable ? code : "", .type = type, .value = value, .order = order_});
    // The spec does not say which of two namesakes it means.
    if (!isNew && known->second.value && known->second.value != value) known->second.type = nullptr;
  }

  void addFunction(CXCursor cursor) {
    Function function{.name = qualifiedNameOf(cursor),
                      .identity = taken(LIBCLANG(getCursorUSR)(cursor)),
                      .order = order_,
                      .body = readBody(cursor, isOwn(cursor) ? text_ : "", types_)};
    outline_.calls[function.identity] = function.body.calls;
    if (!isOwn(cursor)) return;
    describeInterface(function, cursor);
    describeRole(function, cursor);
    locate(function, cursor);
    if (withListings_)
      function.listing = std::make_shared<Listing>(readListing(cursor, text_, types_));
    outline_.functions.push_back(std::move(function));
  }

  void describeInterface(Function& function, CXCursor cursor) {
    const CXType result = LIBCLANG(getCursorResultType)(cursor);
    function.result = {.type = types_.of(result), .isReference = isReference(result)};
    function.resultSpelling = spellingOf(LIBCLANG(getUnqualifiedType)(result));
    function.isConst = LIBCLANG(CXXMethod_isConst)(cursor) != 0;
    std::vector<std::string> parameters;
    for (const CXCursor each : childrenOf(cursor)) {
      // A result that points to a function has parameters of its own.
      if (kindOf(each) != CXCursor_ParmDecl ||
          (LIBCLANG(equalCursors)(parentOf(each), cursor) == 0 &&
           kindOf(cursor) != CXCursor_FunctionTemplate))
        continue;
      function.parameters.push_back(types_.variable(each));
      parameters.push_back(signatureSpellingOf(typeOf(each), outline_.isCxx) + ' ' + nameOf(each));
    }
    if (LIBCLANG(Cursor_isVariadic)(cursor) != 0) {
      parameters.emplace_back("...");
      function.body.resistsLambda = true;
    }
    if (parameters.empty() && !outline_.isCxx) parameters.emplace_back("void");
    const bool hasResult =
        kindOf(cursor) < CXCursor_Constructor || kindOf(cursor) > CXCursor_ConversionFunction;
    function.signature = (hasResult ? signatureSpellingOf(result, outline_.isCxx) + ' ' : "") +
                         function.name + '(' + joined(parameters, ", ") + ')' +
                         (function.isConst ? " const" : "");
  }

  void describeRole(Function& function, CXCursor cursor) {
    const CXCursorKind kind = kindOf(cursor) == CXCursor_FunctionTemplate
                                  ? LIBCLANG(getTemplateCursorKind)(cursor)
                                  : kindOf(cursor);
    if (kind == CXCursor_Constructor) function.kind = Function::Kind::Constructor;
    if (kind == CXCursor_Destructor) function.kind = Function::Kind::Destructor;
    function.isTemplate = isInTemplate(cursor);
    function.isExternal = LIBCLANG(getCursorLinkage)(cursor) == CXLinkage_External;
    if (isClass(parentOf(cursor))) {
      function.owner = qualifiedNameOf(parentOf(cursor));
      if (LIBCLANG(CXXMethod_isStatic)(cursor) == 0)
        function.self = types_.selfIn(parentOf(cursor));
    }
    function.isPublic =
        outline_.isCxx ? function.self != nullptr && privateTo(cursor).empty()
                       : function.isExternal && LIBCLANG(Cursor_isFunctionInlined)(cursor) == 0 &&
                             LIBCLANG(getCursorVisibility)(cursor) == CXVisibility_Default;
  }

  void locate(Function& function, CXCursor cursor) const {
    const std::vector<CXCursor> parts = childrenOf(cursor);
    if (parts.empty() || kindOf(parts.back()) != CXCursor_CompoundStmt) {
      function.obstacle = "the function has no plain body";
      return;
    }
    const Span braces = function.braces = {beginOf(parts.back()), endOf(parts.back())};
    if (braces.end <= braces.begin || braces.end > text_.size() || text_[braces.begin] != '{' ||
        text_[braces.end - 1] != '}') {
      function.obstacle = "the function comes from a macro";
      return;
    }
    const std::size_t start = function.begin = std::min(beginOf(cursor), braces.begin);
    const std::string_view heading = text_.substr(start, braces.begin - start);
    const std::string_view body = text_.substr(braces.begin, braces.end - braces.begin);
    if (isConstexpr(cursor) || hasWord(heading, "consteval"))
      function.obstacle = "the function is constexpr";
    for (const char* word : {"__func__", "__FUNCTION__", "__PRETTY_FUNCTION__", "alloca"})
      function.body.resistsLambda = function.body.resistsLambda || hasWord(body, word);
    if (function.isTemplate && hasWord(body, "constexpr"))
      for (Loop& loop : function.body.loops)
        loop.obstacle = "the template's instances may differ in their loops";
  }

  /// The keyword may come from a macro, so this reads what Clang prints.
  static bool isConstexpr(CXCursor cursor) {
    CXPrintingPolicy policy = LIBCLANG(getCursorPrintingPolicy)(cursor);
    LIBCLANG(PrintingPolicy_setProperty)(policy, CXPrintingPolicy_TerseOutput, 1);
    const std::string heading = taken(LIBCLANG(getCursorPrettyPrinted)(cursor, policy));
    LIBCLANG(PrintingPolicy_dispose)(policy);
    return hasWord(heading, "constexpr");
  }

  const Unit& unit_;
  Outline& outline_;
  std::string_view text_;
  TypeTable types_;
  bool withListings_;
  std::size_t order_ = 0;
};

/// As the compiler's driver decides it.
bool isCxx(const std::string& path, const std::vector<std::string>& flags) {
  bool cxx = !path.ends_with(".c") && !path.ends_with(".h");
  for (const std::string& flag : flags) {
    if (flag == "c" || flag == "c-header" || flag == "-xc") return false;
    cxx =
        cxx || flag.starts_with("c++") || flag.starts_with("-xc++") || flag == "--driver-mode=g++";
  }
  return cxx;
}

/// The flags as given, then what else an incomplete set may have meant.
std::vector<std::vector<std::string>> readingsOf(const std::string& path,
                                                 const std::vector<std::string>& flags) {
  std::vector<std::vector<std::string>> readings{flags};
  const auto standard =
      std::ranges::find_if(flags, [](const auto& flag) { return flag.starts_with("-std="); });
  const bool allowsCxx = standard == flags.end() || standard->find("++") != std::string::npos;
  if (path.ends_with(".c") || !allowsCxx) return readings;
  if (!isCxx(path, flags)) {
    if (standard == flags.end()) readings.push_back(flags);
    readings.back().emplace_back("-xc++-header");
  }
  if (standard == flags.end()) {
    readings.push_back(readings.back());
    readings.back().emplace_back("-std=gnu++20");
  }
  return readings;
}

} // namespace

Outline readOutline(const std::string& path, const std::vector<std::string>& flags,
                    const Overlay& overlay, bool withListings) {
  Diagnostic failure;
  for (const std::vector<std::string>& reading : readingsOf(path, flags)) {
    const Unit unit(path, reading, overlay);
    Outline outline{.path = path,
                    .text = overlay.at(path),
                    .flags = reading,
                    .isCxx = isCxx(path, reading),
                    .diagnostics = unit.diagnostics()};
    const auto error = std::ranges::find_if(outline.diagnostics, &Diagnostic::isError);
    if (error == outline.diagnostics.end()) {
      OutlineReader(unit, outline, withListings && !outline.isCxx).read();
      return outline;
    }
    failure = *error;
  }
  throw Error(failure.place + ": " + failure.message +
              "; if the file compiles, give its flags after '--' or its build folder with -p");
}

std::vector<Diagnostic> diagnosticsWith(const Outline& outline, const std::string& text,
                                        Overlay overlay) {
  overlay[outline.path] = text;
  std::vector<std::string> flags = outline.flags;
  flags.emplace_back("-UNDEBUG");
  return Unit(outline.path, flags, overlay).diagnostics();
}

} // namespace tacit::annotate
