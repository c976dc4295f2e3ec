#include <fnmatch.h>

#include <algorithm>
#include <cmath>

#include "framework/base/text.hpp"
#include "framework/base/units.hpp"
#include "framework/kernels/kernel_class.hpp"
#include "framework/kernels/kernel_family.hpp"
#include "framework/kernels/kernel_names.hpp"
#include "framework/model/window.hpp"
#include "tests/fuzz/target.hpp"

namespace perfgate::fuzz {
namespace {

std::vector<std::string> kernel_name_seeds() {
  return {"_ZN2at6native6reduceILi512EfEEvPT0_i",
          "_ZN38_GLOBAL__N__1a2b3c4d_6_sum_cu_5e6f7a8b3sumIXu",
          "__nv_static_27__1a2b3c4d_6_sum_cu_5e6f7a8b__Z3sumPf",
          "void at::(anonymous namespace)::each<4, f()::{lambda(float)#2}>(int)",
          "void run<__nv_dl_wrapper_t<__nv_dl_tag<void (*)(), &step, 3u>>>(int)",
          "void cutlass::Kernel<cutlass_80_tensorop_s1688gemm_128x64_16x6_nn_align4>(Params)",
          "nvjet_tst_128x64_64x8_2x1_v_bz_TNT",
          "triton_poi_fused_add_12_0d1d2de",
          "loop_add_fusion.3"};
}

void fuzz_kernel_name(std::string_view name) {
  require(name.empty() || (!bare_name(name).empty() && !readable_name(name).empty()),
          "a kernel keeps a name");
  require(kernel_matches(demangle(name), name), "a kernel's name selects it");
  kernel_matches(name, "triton_poi_fused_add_3");
  kernel_family(name);
  library_of(name);
}

std::vector<std::string> quantity_seeds() {
  return {"5 %", "10pp", "1.5 GiB", "2 TB/s", "2\u00b5s", "3e2 kJ", "+1_000"};
}

void fuzz_quantity(std::string_view input) {
  const double value = parse_quantity(input).value;
  require(std::isfinite(value) && value >= 0, "a quantity is finite and not negative");
  for (const std::string_view unit : k_unit_names.all) {
    format_difference(-value, *k_unit_names.find(unit));
  }
}

std::vector<std::string> window_seeds() {
  return {"all", "Profiler", "nvtx: step*", "steps:skip=5"};
}

void fuzz_window(std::string_view input) {
  const Window window = parse_window(input);
  require(parse_window(to_string(window)) == window, "a window reads back the same");
}

std::vector<std::string> glob_seeds() {
  return {"*gemm*\nsgemm_nn", "a?c*d\nabcxd", "find/[8]\nfind/[8]"};
}

/// The input is a pattern, a line feed and a text.
void fuzz_glob(std::string_view input) {
  const std::vector<std::string_view> lines = split(input.substr(0, input.find('\0')), '\n');
  const std::string pattern = replace_all(replace_all(lines.front(), "\\", "\\\\"), "[", "\\[");
  const bool expected = ::fnmatch(pattern.c_str(), std::string(lines.back()).c_str(), 0) == 0;
  require(glob_match(lines.front(), lines.back()) == expected, "a glob agrees with fnmatch");
}

std::vector<std::string> text_seeds() {
  return {"\x1b[31mred\x1b[0m\r\n", "2 \u00b5s \u2026 \xF0\x9F\x94\xA5"};
}

void fuzz_text(std::string_view input) {
  const std::string shown = printable(input);
  require(valid_utf8(shown) == shown && shown.find('\x1b') == std::string::npos,
          "printable text is UTF-8 without escapes");
  require(display_width(ellipsize(input, 5)) <= 5, "shortened text fits");
}

}  // namespace

std::vector<Target> text_targets() {
  return {{"kernel-name", kernel_name_seeds, fuzz_kernel_name},
          {"quantity", quantity_seeds, fuzz_quantity},
          {"window", window_seeds, fuzz_window},
          {"glob", glob_seeds, fuzz_glob},
          {"text", text_seeds, fuzz_text}};
}

}  // namespace perfgate::fuzz
