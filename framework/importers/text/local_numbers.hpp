#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "framework/importers/text/csv.hpp"

/// Numbers as a locale or a spreadsheet writes them: "1,234.5", "1.234,5" or "1 234,5".
namespace perfgate {

/// What separates a number's fraction from its whole part. It is `none` in a whole number.
enum class DecimalMark { unknown, point, comma, none };

/// The mark that the quoted fields of a CSV text show, or those between semicolons or tabs.
DecimalMark decimal_mark_in(std::string_view text);

/// Nothing if `text` is no number, or one above `k_largest_figure`. `mark` matters only to one like
/// "1.500", which throws an Error without a place if it is unknown.
std::optional<double> parse_local_number(std::string_view text, DecimalMark mark);

/// That of `table`, in a text that shows `mark`. Fields that commas separate have points, unless
/// the text shows otherwise.
DecimalMark mark_for(const CsvTable& table, DecimalMark mark);

/// A field of the current row that is a number from 0 to `most`. Throws an Error without a place.
double local_number(const CsvTable& table, std::string_view heading, DecimalMark mark, double most);

/// The same for a count, of up to 10^15.
std::uint64_t whole_number(const CsvTable& table, std::string_view heading);

}  // namespace perfgate
