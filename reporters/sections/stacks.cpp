#include "reporters/sections/sections.hpp"

namespace perfgate::doc {

Blocks stacks_section(const Topic& topic) {
  const auto& [gpu, host] = topic.workload.stacks;
  return {FlameGraph{"GPU work, by the stack that launched it", gpu},
          FlameGraph{"Time of the launching threads, from samples", host}};
}

}  // namespace perfgate::doc
