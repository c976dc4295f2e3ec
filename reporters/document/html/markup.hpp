#pragma once

#include <string>
#include <string_view>

namespace perfgate::html {

/// Text that does nothing inside an element or a quoted attribute.
std::string escape(std::string_view text);

/// `markup` inside `tag`; nothing if it is empty.
std::string element(std::string_view tag, std::string_view markup,
                    std::string_view attributes = {});

/// An attribute for `element`, with `value` escaped; nothing if that is empty.
std::string attribute(std::string_view name, std::string_view value);

}  // namespace perfgate::html
