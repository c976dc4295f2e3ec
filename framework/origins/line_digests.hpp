#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

namespace perfgate {

/// Three characters that stand for `line`, whatever its white space. Baselines store them.
std::string digest_of(std::string_view line);

/// Those of `lines`, one after another.
std::string digests_of(std::span<const std::string> lines);

/// How often each digest occurs in such a text, which must outlive the result.
std::map<std::string_view, int> count_digests(std::string_view digests);

}  // namespace perfgate
