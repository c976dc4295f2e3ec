#include <fcntl.h>
#include <sys/stat.h>

#include <bit>
#include <cmath>
#include <concepts>
#include <utility>

#include "framework/base/error.hpp"
#include "framework/formats/migrations/traces.hpp"
#include "framework/formats/trace_file.hpp"
#include "framework/formats/trace_layout.hpp"
#include "framework/formats/trace_limits.hpp"
#include "framework/formats/versions.hpp"
#include "framework/formats/zstd_stream.hpp"

namespace perfgate {
namespace {

/// What a trace may take in memory. Recordings take tens of times their size on disk.
constexpr std::uint64_t k_spare_memory = std::uint64_t{256} << 20U;
constexpr std::uint64_t k_memory_per_byte = 1000;

std::uint64_t size_of(const Descriptor& file) {
  struct stat status{};
  ::fstat(file.get(), &status);
  return status.st_size;
}

/// The inverse of TraceWriter. Nothing is allocated ahead of the bytes that fill it, and a count
/// that is out of all proportion to the file is refused before any of its items is unpacked.
class TraceReader {
 public:
  TraceReader(Descriptor file, const Path& path, const Names& names)
      : names_(&names),
        memory_left_(k_spare_memory + k_memory_per_byte * size_of(file)),
        stream_(std::move(file), path) {}

  void operator()(auto&... fields) { (get(fields), ...); }

  static void expect(bool holds) {
    if (!holds) {
      throw Error("", "it holds an impossible value");
    }
  }

  void name(NameId& id) {
    get(id);
    expect(id < names_->size());
  }

  void delta(std::uint32_t& value) {
    expect(!__builtin_add_overflow(last_id_, next<std::int64_t>(), &last_id_));
    value = last_id_;
  }

  void time(Nanos& value) { value = last_time_ = after(last_time_); }

  static void spelled_out(ShapeId& id, Shapes& shapes, auto fields) {
    LaunchShape shape;
    fields(shape);
    id = shapes.intern(shape);
  }

  void interval(Interval& value) {
    time(value.start);
    value.end = after(value.start);
    expect(value.end >= value.start);
  }

  void list(auto& items, auto each) {
    for (auto left = next_count(sizeof items[0]); left > 0; --left) {
      items.push_back({});
      each(items.back());
    }
  }

  template <typename Value, typename Key>
  void interned(Interned<Value, Key>& values, auto each) {
    // Each is in a list and in an index.
    for (auto left = next_count(3 * sizeof(Value)); left > 0; --left) {
      Value value{};
      each(value);
      const std::size_t id = values.size();
      expect(values.intern(value) == id);
    }
  }

  void finish() { stream_.finish(); }

 private:
  template <typename Value>
  Value next() {
    Value value{};
    get(value);
    return value;
  }

  std::uint64_t next_count(std::size_t item_size) {
    const auto count = next<std::uint64_t>();
    if (count > memory_left_ / item_size) {
      throw Error("", "it would unpack to more than 1000 times its size");
    }
    memory_left_ -= count * item_size;
    return count;
  }

  Nanos after(Nanos start) {
    std::int64_t sum = 0;
    expect(!__builtin_add_overflow(start.count(), next<std::int64_t>(), &sum));
    expect(is_possible(Nanos(sum)));
    return Nanos(sum);
  }

  template <std::unsigned_integral Number>
  void get(Number& number) {
    std::uint64_t value = 0;
    std::uint8_t byte = 0x80;
    for (unsigned shift = 0; byte >= 0x80; shift += 7) {
      expect(shift < 64);
      byte = stream_.get();
      value |= std::uint64_t{byte & 0x7FU} << shift;
    }
    expect(std::in_range<Number>(value));
    number = static_cast<Number>(value);
  }

  template <std::signed_integral Number>
  void get(Number& number) {
    const auto zigzag = next<std::uint64_t>();
    const auto value =
        static_cast<std::int64_t>((zigzag & 1U) != 0 ? ~(zigzag >> 1U) : zigzag >> 1U);
    expect(std::in_range<Number>(value));
    number = static_cast<Number>(value);
  }

  template <typename Enum>
    requires std::is_enum_v<Enum>
  void get(Enum& value) {
    value = static_cast<Enum>(next<std::uint8_t>());
  }

  void get(bool& value) { value = next<std::uint8_t>() != 0; }

  void get(double& value) {
    value = std::bit_cast<double>(next<std::uint64_t>());
    expect(std::abs(value) <= k_largest_figure);
  }

  void get(Nanos& value) { value = Nanos(next<std::int64_t>()); }
  void get(Activities& activities) { activities = Activities::from_bits(next<std::uint32_t>()); }

  void get(std::optional<std::uint64_t>& size) {
    const auto stored = next<std::uint64_t>();
    size = stored == 0 ? std::nullopt : std::optional(stored - 1);
  }

  template <typename Value>
  void get(std::optional<Value>& value) {
    value = next<bool>() ? std::optional(next<Value>()) : std::nullopt;
  }

  void get(std::string& text) {
    list(text, [&](char& c) { c = static_cast<char>(stream_.get()); });
  }

  const Names* names_;
  std::uint64_t memory_left_;
  ZstdReader stream_;
  Nanos last_time_{};
  std::uint32_t last_id_ = 0;
};

}  // namespace

Trace read_trace(const Path& path) {
  Descriptor file = open_file(path, O_RDONLY);
  std::string start(k_trace_magic.size() + 1, '\0');
  read_some(file, start.data(), start.size(), path);
  if (!start.starts_with(k_trace_magic)) {
    throw Error(path.string(), "not a perfgate trace", "record one with 'perfgate profile -o'");
  }
  const auto version = static_cast<std::uint8_t>(start.back());
  check_version(path, "trace", version, k_trace_version);

  Trace trace;
  try {
    TraceReader reader(std::move(file), path, trace.names);
    if (version < k_trace_version) {
      migrations::read_old_trace(reader, trace, version);
    } else {
      trace_layout::whole(reader, trace);
    }
    reader.finish();
  } catch (const Error& error) {
    throw Error(path.string(), "this trace is damaged: " + error.cause(),
                "copy or record it again");
  }
  finish(trace);
  return trace;
}

}  // namespace perfgate
