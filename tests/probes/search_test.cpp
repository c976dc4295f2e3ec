#include "probes/cupti/search.hpp"

#include <gmock/gmock.h>

namespace perfgate::probe {
namespace {

using ::testing::ElementsAre;

TEST(CuptiSearch, TriesOnlyTheLibraryThatTheUserChose) {
  EXPECT_THAT(cupti_candidates({.chosen = "/opt/cupti.so", .loaded = {"/x/libcupti.so.13"}}),
              ElementsAre("/opt/cupti.so"));
}

TEST(CuptiSearch, NeverLoadsASecondCopy) {
  EXPECT_THAT(cupti_candidates({.loaded = {"", "/lib/libc.so.6", "/x/libcupti-1a2b.so.12"},
                                .toolkits = {"/cuda"},
                                .driver_major = 13}),
              ElementsAre("/x/libcupti-1a2b.so.12"));
}

TEST(CuptiSearch, PrefersTheWorkloadsWheelToTheToolkit) {
  EXPECT_THAT(cupti_candidates({.loaded = {"/v/site-packages/jaxlib/xla.so"},
                                .toolkits = {"/cuda"},
                                .driver_major = 12}),
              ElementsAre("/v/site-packages/nvidia/cuda_cupti/lib/libcupti.so.12",
                          "/cuda/lib64/libcupti.so.12", "/cuda/extras/CUPTI/lib64/libcupti.so.12",
                          "/cuda/lib/libcupti.so.12", "libcupti.so.12"));
}

TEST(CuptiSearch, KnowsTheWheelOfEachVersionThatTheDriverCanUse) {
  EXPECT_THAT(cupti_candidates({.loaded = {"/v/dist-packages/jaxlib/xla.so"}, .driver_major = 14}),
              ::testing::IsSupersetOf({"/v/dist-packages/nvidia/cu14/lib/libcupti.so.14",
                                       "/v/dist-packages/nvidia/cu13/lib/libcupti.so.13",
                                       "/v/dist-packages/nvidia/cuda_cupti/lib/libcupti.so.12"}));
}

TEST(CuptiSearch, GoesFromTheDriversVersionDown) {
  EXPECT_THAT(cupti_candidates({.driver_major = 13}),
              ElementsAre("libcupti.so.13", "libcupti.so.12"));
}

TEST(CuptiSearch, IsNotMisledByALibraryNamedAfterIt) {
  EXPECT_THAT(cupti_candidates({.loaded = {"/x/libcupti_injection.so"}, .driver_major = 12}),
              ElementsAre("libcupti.so.12"));
}

}  // namespace
}  // namespace perfgate::probe
