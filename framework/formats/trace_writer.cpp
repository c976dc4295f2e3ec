#include <bit>
#include <concepts>
#include <utility>

#include "framework/formats/trace_file.hpp"
#include "framework/formats/trace_layout.hpp"
#include "framework/formats/zstd_stream.hpp"
#include "framework/system/atomic_file.hpp"

namespace perfgate {
namespace {

/// Unsigned numbers are LEB128, and signed ones zigzag. Times and correlation ids are stored as the
/// step from the one before, which is small.
class TraceWriter {
 public:
  explicit TraceWriter(AtomicFile& file) : stream_(file) {}

  void operator()(const auto&... fields) { (put(fields), ...); }
  void name(NameId id) { put(id); }
  static void expect(bool /*holds*/) {}
  void delta(std::uint32_t value) { put(value - std::exchange(last_id_, std::int64_t{value})); }
  void time(Nanos value) { put(value - std::exchange(last_time_, value)); }

  static void spelled_out(ShapeId id, const Shapes& shapes, auto fields) { fields(shapes[id]); }

  void interval(const Interval& value) {
    time(value.start);
    put(value.duration());
  }

  void list(const auto& items, auto each) {
    put(items.size());
    for (const auto& item : items) {
      each(item);
    }
  }

  void interned(const auto& values, auto each) {
    put(values.size() - 1);
    for (std::uint32_t id = 1; id < values.size(); ++id) {
      each(values[id]);
    }
  }

  void finish() { stream_.finish(); }

 private:
  void put(std::unsigned_integral auto number) {
    std::uint64_t rest = number;
    for (; rest >= 0x80; rest >>= 7U) {
      stream_.put(static_cast<std::uint8_t>(rest | 0x80U));
    }
    stream_.put(static_cast<std::uint8_t>(rest));
  }

  void put(std::signed_integral auto number) {
    const std::uint64_t doubled = static_cast<std::uint64_t>(number) << 1U;
    put(number < 0 ? ~doubled : doubled);
  }

  template <typename Enum>
    requires std::is_enum_v<Enum>
  void put(Enum value) {
    put(static_cast<std::uint8_t>(value));
  }

  void put(double value) { put(std::bit_cast<std::uint64_t>(value)); }
  void put(Nanos value) { put(value.count()); }
  void put(Activities activities) { put(activities.bits()); }
  void put(const std::optional<std::uint64_t>& size) { put(size ? *size + 1 : 0); }

  template <typename Value>
  void put(const std::optional<Value>& value) {
    put(value.has_value());
    if (value) {
      put(*value);
    }
  }

  void put(const std::string& text) {
    list(text, [&](char c) { stream_.put(static_cast<std::uint8_t>(c)); });
  }

  ZstdWriter stream_;
  Nanos last_time_{};
  std::int64_t last_id_ = 0;
};

}  // namespace

void write_trace(AtomicFile& file, const Trace& trace) {
  file.write(std::string(k_trace_magic) + static_cast<char>(k_trace_version));
  TraceWriter writer(file);
  trace_layout::whole(writer, trace);
  writer.finish();
  file.commit();
}

}  // namespace perfgate
