#include "tests/framework/runner/stand_in.hpp"

#include <fmt/format.h>

namespace perfgate::test {

StandInTest::StandInTest() {
  box.write("gpu0", "throttle 1");
  box.write("set_gpu", R"(gpu=gpu$1; shift; echo "$@" > $gpu.new; mv $gpu.new $gpu)");
  std::filesystem::permissions(box / "set_gpu", std::filesystem::perms::owner_all);
  box.write("results.json", R"({"devices": [{"id": 0, "name": "Stand-in GPU"}],
    "benchmarks": [{"name": "copy", "states": [{"name": "a", "device": 0, "summaries": [
      {"tag": "nv/cold/time/gpu/mean", "data": [{"name": "value", "value": "0.25"}]}]}]}]})");
}

void StandInTest::file_suite(const std::string& script, const std::string& keys,
                             const std::string& name) const {
  box.write(name + ".sh", script + "\ncp results.json \"$PERFGATE_RESULTS\"\n");
  box.write(name + ".toml", fmt::format(R"([[workload]]
name = "w"
source = "file"
command = ["sh", "{}.sh"]
runs = 1
{}
benchmarks."*".real_time = {{ max = "1 s" }}
)",
                                        name, keys));
}

Outcome StandInTest::sh(const std::string& script) const {
  return box.sh(fmt::format(R"(unset CUDA_VISIBLE_DEVICES
export LD_LIBRARY_PATH='{}' STAND_IN_GPUS="$PWD" PERFGATE_LOCK_DIR="$PWD" PATH="$PWD:$PATH"
{})",
                            built_file("checks/stand-in").string(), script));
}

}  // namespace perfgate::test
