#include "framework/suite/schema.hpp"

#include "framework/cli/commands.hpp"
#include "framework/cli/common_flags.hpp"
#include "framework/cli/console.hpp"

namespace perfgate::cli {
namespace {

constexpr std::string_view k_schema_details = R"(
Save it beside your suites, and start each with the line `#:schema ./suite.schema.json`. Taplo
and Even Better TOML then complete and check keys, metrics and types. Units, and rules between
keys, are checked only when perfgate loads the suite. The packages have it as
`share/perfgate/suite.schema.json`.
)";

}  // namespace

Action define_schema(CLI::App& app) {
  add_details(app, k_schema_details);
  return [](const Program&) {
    print(suite_schema());
    return 0;
  };
}

}  // namespace perfgate::cli
