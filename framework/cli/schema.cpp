#include "framework/suite/schema.hpp"

#include "framework/cli/commands.hpp"
#include "framework/cli/console.hpp"

namespace perfgate::cli {

Action define_schema(CLI::App& /*app*/) {
  return [](const Program&) {
    print(suite_schema());
    return 0;
  };
}

}  // namespace perfgate::cli
