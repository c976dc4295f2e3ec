#include "probes/cupti/device_launchers.hpp"

#include <elf.h>

#include <cstring>
#include <map>
#include <optional>

namespace perfgate::probe {
namespace {

using Kind = wire::Caveat::Kind;
/// An index into the symbol table.
using Function = std::int32_t;

/// NVIDIA's type for the section `.nv.callgraph`, and its flag in the `st_other` of a kernel.
constexpr Elf64_Word k_call_graph = SHT_LOPROC + 1;
constexpr unsigned k_is_kernel = 0x10;

/// The section is lists of pairs. Each list starts with a pair of zero and one of these.
enum class List : std::int32_t { calls = -1, address_taken = -2, indirect_calls = -3 };
/// Stands between all calls through a pointer and all functions whose address is taken.
constexpr Function k_any_pointer = -1;

/// Reads an ELF image. Whatever lies outside it is empty or zero.
class Cubin {
 public:
  explicit Cubin(std::string_view image) : image_(image) {
    const auto header = entry<Elf64_Ehdr>(image, 0);
    if (!image.starts_with(ELFMAG) || header.e_ident[EI_CLASS] != ELFCLASS64) {
      return;
    }
    const std::string_view sections = part(header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));
    for (std::size_t i = 0; i < header.e_shnum; ++i) {
      const auto section = entry<Elf64_Shdr>(sections, i);
      if (section.sh_type == SHT_SYMTAB) {
        const auto strings = entry<Elf64_Shdr>(sections, section.sh_link);
        symbols_ = part(section.sh_offset, section.sh_size);
        names_ = part(strings.sh_offset, strings.sh_size);
      } else if (section.sh_type == k_call_graph) {
        call_graph_ = part(section.sh_offset, section.sh_size);
      }
    }
  }

  std::string_view name(Function function) const {
    const std::size_t start = entry<Elf64_Sym>(symbols_, function).st_name;
    const std::string_view rest = names_.substr(std::min(start, names_.size()));
    return rest.substr(0, rest.find('\0'));
  }

  bool is_kernel(Function function) const {
    return (entry<Elf64_Sym>(symbols_, function).st_other & k_is_kernel) != 0;
  }

  /// For each function, those that may call it.
  std::multimap<Function, Function> callers() const {
    using Pair = std::array<std::int32_t, 2>;
    std::multimap<Function, Function> found;
    List list = List::calls;
    for (std::size_t i = 0; i < call_graph_.size() / sizeof(Pair); ++i) {
      const auto [first, second] = entry<Pair>(call_graph_, i);
      if (first == 0) {
        list = List{second};
      } else if (list == List::calls) {
        found.emplace(second, first);
      } else if (list == List::address_taken && !is_kernel(first)) {
        found.emplace(first, k_any_pointer);
      } else if (list == List::indirect_calls) {
        found.emplace(k_any_pointer, first);
      }
    }
    return found;
  }

 private:
  template <typename Entry>
  static Entry entry(std::string_view table, std::size_t index) {
    Entry value{};
    if (index < table.size() / sizeof value) {
      std::memcpy(&value, table.data() + index * sizeof value, sizeof value);
    }
    return value;
  }

  std::string_view part(std::size_t offset, std::size_t size) const {
    return image_.substr(std::min(offset, image_.size()), size);
  }

  std::string_view image_;
  std::string_view symbols_;
  std::string_view names_;
  std::string_view call_graph_;
};

/// What a function of CUDA's device runtime launches, if anything.
std::optional<Kind> launched_by(std::string_view function) {
  if (function == "cudaGraphLaunch") {
    return Kind::launches_graphs;
  }
  const bool is_runtime = function.starts_with("cuda") || function.starts_with("__cuda");
  return is_runtime && function.find("LaunchDevice") != std::string_view::npos
             ? std::optional(Kind::launches_kernels)
             : std::nullopt;
}

}  // namespace

std::vector<DeviceLauncher> find_device_launchers(std::string_view cubin) {
  const Cubin module(cubin);
  const std::multimap<Function, Function> callers = module.callers();
  std::vector<std::pair<Function, Kind>> pending;
  for (const auto& [callee, caller] : callers) {
    if (const std::optional<Kind> kind = launched_by(module.name(callee))) {
      pending.emplace_back(caller, *kind);
    }
  }
  std::map<Function, Kind> reached;
  while (!pending.empty()) {
    const auto [function, kind] = pending.back();
    pending.pop_back();
    if (reached.emplace(function, kind).second) {
      for (auto [call, end] = callers.equal_range(function); call != end; ++call) {
        pending.emplace_back(call->second, kind);
      }
    }
  }
  std::vector<DeviceLauncher> launchers;
  for (const auto& [function, kind] : reached) {
    if (module.is_kernel(function)) {
      launchers.push_back({module.name(function), kind});
    }
  }
  return launchers;
}

}  // namespace perfgate::probe
