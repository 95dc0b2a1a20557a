// Sites and their values in words.
#pragma once

#include "localize/result.h"
#include "model/sites.h"

namespace tacit::localize {

/// "the value stored in count", "argument 2 of memcpy()". With the site's line of source, a
/// comparison names its sides: "`count` minus `limit`".
std::string describeValue(const model::Site& site, std::string_view line = {});
/// "7", "NULL", "2.5".
std::string valueText(const model::Site& site, std::int64_t value);
/// "7", "3 to 9", "at least 3". The least or the greatest integer stands for no bound.
std::string rangeText(const model::Site& site, std::int64_t least, std::int64_t most);
/// "3 of 3 failing and 0 of 41 passing runs".
std::string runsText(const Runs& some, const Runs& all);
/// "`n > 0` is true", "`case 3` is taken".
std::string stepText(const Step& step);

} // namespace tacit::localize
