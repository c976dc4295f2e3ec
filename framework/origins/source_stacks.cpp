#include "framework/origins/source_stacks.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <ranges>
#include <set>

#include "framework/base/text.hpp"

namespace perfgate {
namespace {

constexpr std::size_t k_longest_name = 120;
/// Of a way through libraries, the first frame and so many of the last are kept.
constexpr std::size_t k_last_library_frames = 4;
constexpr std::size_t k_deepest_stack = 48;

template <std::size_t Size>
bool matches_any(const std::array<std::string_view, Size>& globs, std::string_view text) {
  return std::ranges::any_of(globs, [&](std::string_view glob) { return glob_match(glob, text); });
}

/// "torch/optim/adam.py" for a file of an installed package or of Python itself.
std::optional<std::string> path_in_package(const std::string& file) {
  for (const char* folder :
       {"/site-packages/", "/dist-packages/", "/lib/python3", "/lib64/python3"}) {
    if (const std::size_t at = file.rfind(folder); at != std::string::npos) {
      return file.substr(file.find('/', at + std::string_view(folder).size() - 1) + 1);
    }
  }
  return std::nullopt;
}

/// Code that is fetched or generated, wherever it lies.
bool is_foreign(const std::string& file) {
  constexpr auto globs = std::to_array<std::string_view>(
      {"*/torchinductor_*", "*/.cache/*", "*/.triton/*", "*/_deps/*", "*/third_party/*"});
  return matches_any(globs, file);
}

bool is_of_system(const std::string& file) {
  constexpr auto globs = std::to_array<std::string_view>(
      {"/usr/*", "/lib*", "/nix/*", "*/bin/*", "*/include/*", "*.so", "*.so.*"});
  return matches_any(globs, file);
}

/// Whether a library's frame only passes a call on, or is our own hook's.
bool is_plumbing(const SourceLine& line) {
  constexpr auto files = std::to_array<std::string_view>(
      {"torch/nn/modules/module.py", "torch/nn/modules/container.py", "torch/utils/_contextlib.py",
       "contextlib.py", "runpy.py", "<frozen *", "_perfgate_*", "sitecustomize.py"});
  constexpr auto functions = std::to_array<std::string_view>({"*wrapper", "*wrapped", "*.inner"});
  return line.in_library &&
         (matches_any(files, line.file) || matches_any(functions, line.function));
}

/// Python collects garbage as it enters a function, and the cost is then the caller's.
bool is_entering(const SourceLine& line) {
  return line.text.starts_with("def " + line.function.substr(line.function.rfind('.') + 1) + "(") &&
         (line.text.ends_with(':') || line.text.ends_with('(') || line.text.ends_with(','));
}

/// nvcc links CUDA's runtime into the program's own binary, without debug information.
bool is_cuda_runtime(const SourceLine& line) {
  constexpr auto functions = std::to_array<std::string_view>({"cuda*", "__cuda*", "libcudart_*"});
  return line.line == 0 && matches_any(functions, line.function);
}

/// The way from `root` to the user's own `file`, as far as that can be told from its path alone.
std::optional<Path> way_to(const std::string& file, const Path& root) {
  if (!file.starts_with('/') || path_in_package(file)) {
    return std::nullopt;
  }
  Path way = real_path(file).lexically_relative(root);
  const bool is_outside = way.native().starts_with("../");
  if (is_foreign("/" + way.native()) || (is_outside && is_of_system(file)) ||
      way.filename().native().starts_with("_perfgate_") || way.filename() == "sitecustomize.py") {
    return std::nullopt;
  }
  return way;
}

}  // namespace

SourceStacks::SourceStacks(const Trace& trace, SourceTree& tree) : trace_(&trace), tree_(&tree) {
  std::set<NameId> files;
  for (ContextId id = 0; id < trace.contexts.size(); ++id) {
    // A binary may have been built elsewhere, so its own place says nothing of its sources'.
    if (trace.contexts[id].line > 0) {
      files.insert(trace.contexts[id].file);
    }
  }
  runs_in_tree_ = std::ranges::any_of(files, [&](NameId file) {
    const std::optional<Path> way = way_to(trace.names[file], tree.root());
    return way && !way->native().starts_with("../");
  });
}

Stack SourceStacks::read(ContextId context) {
  std::vector<const Context*> nodes;
  for (; context != 0; context = nodes.back()->parent) {
    nodes.push_back(&trace_->contexts[context]);
  }
  Stack stack;
  bool has_own_operator = false;
  for (const Context* node : std::views::reverse(nodes)) {
    const std::string& name = trace_->names[node->name];
    if (node->kind == Context::Kind::module) {
      stack.modules = {valid_utf8(name)};
    } else if (node->kind == Context::Kind::framework_operator && !has_own_operator) {
      // The first is the forward one, under which its backward work lies.
      stack.operator_name = ellipsize(valid_utf8(name), k_longest_name);
      has_own_operator = true;
    } else if (const auto line =
                   node->kind == Context::Kind::frame ? line_at(*node) : std::nullopt) {
      push(stack, *line);
      has_own_operator &= lines_[*line].in_library;
    }
  }
  return stack;
}

const SourceLine& SourceStacks::file_named(NameId name) {
  const auto [entry, is_new] = files_.try_emplace(name);
  SourceLine& line = entry->second;
  if (!is_new) {
    return line;
  }
  const std::string& file = trace_->names[name];
  const std::string own_name = Path(file).filename();
  const std::optional<Path> way = way_to(file, tree_->root());
  const bool is_outside = way && way->native().starts_with("../");
  line.in_library = !way || (is_outside && runs_in_tree_);
  if (line.in_library) {
    line.file = path_in_package(file).value_or(own_name);
  } else {
    const std::string rooted = "/" + way->native();
    line.file = is_outside && without_home_folders(rooted) != rooted ? own_name : way->native();
  }
  line.file = valid_utf8(line.file);
  return line;
}

std::optional<std::uint32_t> SourceStacks::line_at(const Context& frame) {
  const auto [entry, is_new] = ids_.try_emplace({frame.name, frame.file, frame.line});
  if (is_new) {
    SourceLine line = file_named(frame.file);
    line.line =
        static_cast<int>(std::min<std::uint32_t>(frame.line, std::numeric_limits<int>::max()));
    line.function = ellipsize(valid_utf8(trace_->names[frame.name]), k_longest_name);
    line.in_library |= is_cuda_runtime(line);
    line.text = line.in_library ? "" : tree_->text_at(line.file, line.line);
    if (!is_plumbing(line) && !is_entering(line)) {
      entry->second = static_cast<std::uint32_t>(lines_.size());
      lines_.push_back(std::move(line));
    }
  }
  return entry->second;
}

void SourceStacks::push(Stack& stack, std::uint32_t line) const {
  std::vector<std::uint32_t>& ids = stack.lines;
  const SourceLine& next = lines_[line];
  // A comprehension is a frame of its own on the line of its function.
  if (!ids.empty() && next.line > 0 && lines_[ids.back()].line == next.line &&
      lines_[ids.back()].file == next.file) {
    return;
  }
  ids.push_back(line);
  const auto in_library = [&](std::uint32_t id) { return lines_[id].in_library; };
  constexpr auto longest_way = static_cast<std::ptrdiff_t>(1 + k_last_library_frames);
  if (std::ssize(ids) > longest_way &&
      std::all_of(ids.end() - longest_way - 1, ids.end(), in_library)) {
    ids.erase(ids.end() - longest_way);
  } else if (ids.size() > k_deepest_stack) {
    ids.erase(ids.begin() + k_deepest_stack / 2);
  }
}

std::optional<std::size_t> answering_frame(const Stack& stack, std::span<const SourceLine> lines) {
  if (stack.lines.empty()) {
    return std::nullopt;
  }
  const auto merit = [&](std::size_t frame) {
    const SourceLine& line = lines[stack.lines[frame]];
    return std::tuple(!line.in_library, !line.in_library && line.line > 0, frame);
  };
  return std::ranges::max(std::views::iota(std::size_t{0}, stack.lines.size()), {}, merit);
}

}  // namespace perfgate
