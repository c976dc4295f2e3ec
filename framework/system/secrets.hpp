#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "framework/system/process.hpp"

namespace perfgate {

/// Whether a variable of this name is likely to hold a credential.
bool looks_secret(std::string_view name);

/// What a program that we measure inherits: `variables` without the tokens of GitHub and GitLab,
/// under their own names or inside other variables.
Variables without_forge_tokens(Variables variables);

/// What is to be kept out of all that is shown or stored: the values of variables that look secret,
/// and the credentials in URLs. They are also found percent-encoded, escaped with backslashes and
/// in base64. Values under eight bytes and the paths of existing files are left alone: they are
/// settings, not credentials.
class Secrets {
 public:
  explicit Secrets(const Variables& variables = current_variables());

  /// Takes `value` too if `name` looks secret, and in any case the credentials of URLs in it. A
  /// command's word has an empty `name`.
  void add(std::string_view name, std::string_view value);

  /// Those that are to be masked in names, which must match budgets and baselines. A value that is
  /// a short plain word, such as "postgres", or that `published` holds, is there by coincidence.
  Secrets for_names(std::string_view published = {}) const;

  /// Whether `text` holds a value that was added.
  bool occur_in(std::string_view text) const;

  /// `text` with `${NAME}` in place of each variable's value, and `***` for other credentials.
  std::string masked(std::string_view text) const;

  /// `text` with a star for each byte of a secret. It finds each line of a secret on its own, so a
  /// long text may be passed a few lines at a time.
  std::string struck(std::string_view text) const;

 private:
  struct Secret {
    std::string stand_in;
    /// Whether it is a URL, of which only the credentials need to go.
    bool is_url = false;
  };
  struct Occurrence {
    std::size_t start = 0;
    std::size_t end = 0;
    std::string_view stand_in;
  };
  enum class Search {
    /// Only the values that were added.
    added,
    /// Also the credentials of any URL, but no URL as a whole.
    parts,
    all,
  };

  void add_spellings(std::string_view value, const std::string& stand_in);
  std::vector<Occurrence> find_verbatim(std::string_view text, Search search) const;
  std::vector<Occurrence> find(std::string_view text, Search search) const;

  /// By each way to spell it.
  std::map<std::string, Secret> secrets_;
};

}  // namespace perfgate
