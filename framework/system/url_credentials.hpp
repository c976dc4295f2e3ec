#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace perfgate {

/// What stands for a credential that has no name.
inline constexpr std::string_view k_hidden_credential = "***";

/// The parts of `text` that are credentials in URLs, in order: a password, a user name so long that
/// it must be a token, and the value of a parameter such as `token` or `X-Amz-Signature`. A part
/// that names a variable, as `${TOKEN}` does, is none.
std::vector<std::string_view> url_credentials(std::string_view text);

/// `text` with `k_hidden_credential` for each of them.
std::string without_url_credentials(std::string_view text);

}  // namespace perfgate
