#include "model/sites.h"

#include "base/error.h"

#include <array>

namespace tacit::model {
namespace {

constexpr std::array<std::string_view, 10> kSiteKindNames = {
    "entry", "landing",  "branch", "case",   "load",
    "store", "argument", "result", "return", "comparison"};

std::uint32_t readHalf(ByteReader& in) { return static_cast<std::uint32_t>(in.number(UINT32_MAX)); }

std::uint32_t readIndex(ByteReader& in, std::size_t size) {
  const std::uint32_t index = readHalf(in);
  if (index >= size) throw Error("an index of a site is out of range");
  return index;
}

Site decodeSite(ByteReader& in, const SiteTable& table) {
  Site site{.kind = static_cast<Site::Kind>(readIndex(in, kSiteKindNames.size())),
            .scalar = static_cast<Site::Scalar>(readIndex(in, 3)),
            .function = readIndex(in, table.functions.size()),
            .ordinal = readHalf(in),
            .line = readHalf(in),
            .column = readHalf(in),
            .index = readHalf(in),
            .name = std::string(in.text())};
  site.lines.resize(in.count());
  for (std::uint32_t& line : site.lines) line = readHalf(in);
  if (site.isStep() && site.index > table.sites.size())
    throw Error("a step lacks its earlier outcomes");
  return site;
}

void encodeLine(ByteWriter& out, const LineWork& work) {
  for (const std::uint32_t number :
       {work.line, work.arithmetic, work.conditions, work.constants, work.stores, work.calls})
    out.number(number);
  out.number(work.mentions.size());
  for (const Mention& mention : work.mentions) {
    out.number((2 * static_cast<unsigned>(mention.kind)) + (mention.constant ? 1 : 0));
    out.text(mention.name);
    if (mention.constant) out.integer(*mention.constant);
  }
}

LineWork decodeLine(ByteReader& in, bool hasMentions) {
  constexpr std::size_t kMentionKinds = static_cast<std::size_t>(Mention::Kind::Return) + 1;
  LineWork work{
      readHalf(in), readHalf(in), readHalf(in), readHalf(in), readHalf(in), readHalf(in), {}};
  work.mentions.resize(hasMentions ? in.count() : 0);
  for (Mention& mention : work.mentions) {
    const std::uint32_t form = readIndex(in, 2 * kMentionKinds);
    mention = {.kind = static_cast<Mention::Kind>(form / 2), .name = std::string(in.text())};
    if (form % 2 != 0) mention.constant = static_cast<std::int64_t>(in.integer());
  }
  return work;
}

} // namespace

std::string idOf(const Site& site, const SiteFunction& function) {
  return std::string(kSiteKindNames.at(static_cast<std::size_t>(site.kind))) + ' ' +
         std::to_string(site.ordinal + 1) + " of " + function.symbol;
}

bool isValueSiteId(std::string_view text) {
  for (auto kind = static_cast<std::size_t>(Site::Kind::Load); kind < kSiteKindNames.size();
       ++kind) {
    const std::string start = std::string(kSiteKindNames[kind]) + ' ';
    const std::size_t end = text.find_first_not_of("0123456789", start.size());
    if (text.starts_with(start) && end > start.size() && end != std::string_view::npos)
      return text.substr(end).starts_with(" of ");
  }
  return false;
}

void encode(ByteWriter& out, const SiteTable& table) {
  out.number(table.files.size());
  for (const SourceFile& file : table.files) {
    out.text(file.path);
    out.text(file.checksum);
  }
  out.number(table.functions.size());
  for (const SiteFunction& function : table.functions) {
    out.text(function.name);
    out.text(function.symbol);
    out.number(function.file);
    out.number(function.line);
    out.number(function.lines.size());
    for (const LineWork& work : function.lines) encodeLine(out, work);
  }
  out.number(table.sites.size());
  for (const Site& site : table.sites) {
    out.number(static_cast<std::uint8_t>(site.kind));
    out.number(static_cast<std::uint8_t>(site.scalar));
    for (const std::uint32_t number :
         {site.function, site.ordinal, site.line, site.column, site.index})
      out.number(number);
    out.text(site.name);
    out.number(site.lines.size());
    for (const std::uint32_t line : site.lines) out.number(line);
  }
}

SiteTable decodeSiteTable(ByteReader& in, bool hasMentions) {
  SiteTable table;
  for (std::size_t left = in.count(); left > 0; --left)
    table.files.push_back({std::string(in.text()), std::string(in.text())});
  for (std::size_t left = in.count(); left > 0; --left) {
    SiteFunction function{.name = std::string(in.text()),
                          .symbol = std::string(in.text()),
                          .file = readIndex(in, table.files.size()),
                          .line = readHalf(in)};
    function.lines.resize(in.count());
    for (LineWork& work : function.lines) work = decodeLine(in, hasMentions);
    table.functions.push_back(std::move(function));
  }
  for (std::size_t left = in.count(); left > 0; --left)
    table.sites.push_back(decodeSite(in, table));
  return table;
}

} // namespace tacit::model
