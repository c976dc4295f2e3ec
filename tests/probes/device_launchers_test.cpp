#include "probes/cupti/device_launchers.hpp"

#include <gmock/gmock.h>

#include "framework/system/files.hpp"
#include "tests/support/cli.hpp"

namespace perfgate::probe {
namespace {

using enum wire::Caveat::Kind;

class DeviceLaunchers : public testing::TestWithParam<const char*> {
 protected:
  std::string cubin =
      read_file(test::built_file(std::string("checks/device_launches.") + GetParam() + ".cubin"));
};

TEST_P(DeviceLaunchers, AreTheKernelsThatReachALaunchByAnyCalls) {
  EXPECT_THAT(find_device_launchers(cubin),
              testing::UnorderedElementsAre(DeviceLauncher{"launch_child", launches_kernels},
                                            DeviceLauncher{"launch_by_call", launches_kernels},
                                            DeviceLauncher{"launch_by_pointer", launches_kernels},
                                            DeviceLauncher{"launch_graph", launches_graphs}));
}

TEST_P(DeviceLaunchers, AreNoneInAnImageThatIsCutShort) {
  for (std::size_t size = 0; size < cubin.size() / 2; size += 61) {
    EXPECT_THAT(find_device_launchers(cubin.substr(0, size)), testing::IsEmpty());
  }
}

INSTANTIATE_TEST_SUITE_P(Cubins, DeviceLaunchers, testing::Values("sm_75", "sm_90"));

}  // namespace
}  // namespace perfgate::probe
