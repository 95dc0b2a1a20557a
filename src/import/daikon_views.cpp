#include "import/daikon_views.h"

#include "import/names.h"

#include <algorithm>

namespace tacit::import {
namespace {

using Time = model::Column::Time;

/// The class in `pkg.Class.method(int)` or `Class..ctor()`.
std::string classOfMethod(std::string_view method) {
  method = method.substr(0, method.find('('));
  const std::size_t dot = method.rfind('.');
  if (dot == std::string_view::npos) return {};
  method = method.substr(0, dot);
  if (method.ends_with('.')) method.remove_suffix(1);
  return std::string(method);
}

std::vector<std::string> parentsOf(const Declaration& declaration, const IsDeclared& isDeclared) {
  if (declaration.kind == Declaration::Kind::Object ||
      declaration.kind == Declaration::Kind::Class) {
    return {declaration.name()};
  }
  if (declaration.parents) return *declaration.parents;
  const std::string type = classOfMethod(declaration.owner);
  std::vector<std::string> parents{type + ":::OBJECT", type + ":::CLASS"};
  std::erase_if(parents, [&](const std::string& parent) { return !isDeclared(parent); });
  return parents;
}

class ViewCollector {
public:
  ViewCollector(std::span<const model::Column> columns, const IsDeclared& isDeclared)
      : columns_(columns), isDeclared_(isDeclared) {}

  void addParents(const Declaration& declaration, Time time) {
    for (const std::string& parent : parentsOf(declaration, isDeclared_)) {
      const std::string type = parent.substr(0, parent.rfind(":::"));
      if (type.empty()) continue;
      const bool isObject = parent.ends_with(":::OBJECT");
      if (isObject) add(type, model::unary(model::Op::Deref, model::name("this")), time);
      // Static fields are named after their class.
      if (isObject || parent.ends_with(":::CLASS")) add(type, daikonExpression(type, {}), time);
    }
  }

  std::vector<model::TypeView> take() { return std::move(views_); }

private:
  void add(const std::string& type, const model::Expr& object, Time time) {
    const bool hasFields = std::ranges::any_of(columns_, [&](const model::Column& column) {
      return column.time == time && column.meaning.contains(object);
    });
    if (!hasFields) return;
    auto view = std::ranges::find_if(views_, [&](const model::TypeView& known) {
      return known.type == type && known.object == object;
    });
    if (view == views_.end()) {
      view =
          views_.insert(view, {.type = type, .object = object, .onEntry = false, .onExit = false});
    }
    (time == Time::Entry ? view->onEntry : view->onExit) = true;
  }

  std::span<const model::Column> columns_;
  const IsDeclared& isDeclared_;
  std::vector<model::TypeView> views_;
};

} // namespace

std::vector<model::TypeView> typeViews(const Method& method, std::span<const model::Column> columns,
                                       const IsDeclared& isDeclared) {
  ViewCollector collector(columns, isDeclared);
  if (method.entry != nullptr) collector.addParents(*method.entry, Time::Entry);
  for (const Declaration* exit : method.exits) collector.addParents(*exit, Time::Exit);
  return collector.take();
}

} // namespace tacit::import
