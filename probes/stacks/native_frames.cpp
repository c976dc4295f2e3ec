#include "probes/stacks/native_frames.hpp"

#include <link.h>
#include <unwind.h>

#include <algorithm>
#include <array>
#include <bit>
#include <filesystem>
#include <ranges>
#include <span>
#include <system_error>

namespace perfgate::probe {
namespace {

struct Return {
  Address address = 0;
  /// Where on the stack it is kept, on processors whose calls push it.
  Address slot = 0;
};

struct Returns {
  /// Frames below this are the unwinder's own.
  Address start = 0;
  std::size_t count = 0;
  std::array<Return, 128> found{};
};

_Unwind_Reason_Code note_return(_Unwind_Context* context, void* data) {
  Returns& returns = *static_cast<Returns*>(data);
  const Return one{_Unwind_GetIP(context), _Unwind_GetCFA(context) - sizeof(Address)};
  if (one.address != 0 && one.slot >= returns.start) {
    returns.found[returns.count++] = one;
  }
  return returns.count < returns.found.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
}

struct BinarySearch {
  Address wanted = 0;
  const char* file = nullptr;
  Address bias = 0;
};

int check_binary(dl_phdr_info* binary, std::size_t /*size*/, void* data) {
  BinarySearch& search = *static_cast<BinarySearch*>(data);
  const auto holds = [&](const ElfW(Phdr) & part) {
    return part.p_type == PT_LOAD &&
           search.wanted - binary->dlpi_addr - part.p_vaddr < part.p_memsz;
  };
  if (std::ranges::none_of(std::span(binary->dlpi_phdr, binary->dlpi_phnum), holds)) {
    return 0;
  }
  search.file = binary->dlpi_name;
  search.bias = binary->dlpi_addr;
  return 1;
}

}  // namespace

std::optional<BinaryAddress> call_before(Address address) {
  // Not dladdr, whose lock is held while a library's constructors run, and they may call CUDA.
  BinarySearch search{.wanted = address - 1};
  if (::dl_iterate_phdr(check_binary, &search) == 0) {
    return std::nullopt;
  }
  const std::filesystem::path file = *search.file != 0 ? search.file : "/proc/self/exe";
  const std::string name = file.filename();
  if (name.starts_with("libperfgate_") || name.starts_with("libcupti.") ||
      name.starts_with("libcuda.")) {
    return std::nullopt;
  }
  std::error_code ignored;
  return BinaryAddress{std::filesystem::weakly_canonical(file, ignored),
                       search.wanted - search.bias};
}

wire::StackId NativeStacks::current(StackTree& tree) {
  const Address start = address_of(__builtin_frame_address(0));
  auto at = known_.find({nullptr, start});
  while (at != known_.end() && at->second.next != 0) {
    at = known_.find({&at->second, *std::bit_cast<const Address*>(at->second.next)});
  }
  return at != known_.end() ? at->second.stack : unwind(tree, start);
}

wire::StackId NativeStacks::unwind(StackTree& tree, Address start) {
  Returns returns{.start = start};
  _Unwind_Backtrace(note_return, &returns);
  const auto found = std::span(returns.found).first(returns.count);
  wire::StackId stack = 0;
  for (const Return& one : std::views::reverse(found)) {
    stack = tree.with_native_frame(stack, one.address);
  }
  const auto is_in_slot = [](const Return& one) {
    return read_safely<Address>(one.slot) == one.address;
  };
  if (std::ranges::all_of(found, is_in_slot)) {
    Frames* frames = &known_[{nullptr, start}];
    for (const auto& [address, slot] : found) {
      frames->next = slot;
      frames = &known_[{frames, address}];
    }
    *frames = {.stack = stack};
  }
  return stack;
}

}  // namespace perfgate::probe
