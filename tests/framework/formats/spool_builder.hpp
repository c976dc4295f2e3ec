#pragma once

#include <string>
#include <string_view>

#include "probes/wire/records.hpp"

namespace perfgate::test {

/// Builds the spool file of one process, record by record.
class SpoolBuilder {
 public:
  explicit SpoolBuilder(std::uint32_t process = 100) : header{.process = process, .chunks = 2} {}

  /// Starts a chunk for the records that follow, which must fit it.
  SpoolBuilder& thread(std::uint32_t id) {
    thread_ = id;
    records_ = in_chunks(records_);
    ++header.chunks;
    return *this;
  }

  template <typename Body>
  SpoolBuilder& add(const Body& body, std::string_view text = "") {
    const std::size_t size = sizeof(wire::Head) + sizeof body + text.size();
    const wire::Head head{Body::k_type, static_cast<std::uint16_t>(size), thread_};
    records_.append(raw(head)).append(raw(body)).append(text);
    records_.resize(wire::padded(records_.size()));
    return *this;
  }

  /// A call at `time` that took effect, with a name record of its own.
  SpoolBuilder& call(std::string_view name, wire::Time time, std::uint32_t correlation) {
    add(wire::Name{++names_}, name);
    return add(wire::Call{time, time + 1, correlation, names_, 1});
  }

  SpoolBuilder& kernel(const wire::Work& work) {
    add(wire::Name{++names_}, "k");
    return add(wire::Kernel{work, names_});
  }

  SpoolBuilder& edge(wire::Range::Edge kind, wire::Time time, const std::string& name = "",
                     const std::string& domain = "", std::uint32_t id = 0) {
    return add(wire::Range{time, id, kind, static_cast<std::uint16_t>(domain.size())},
               domain + name);
  }

  /// Ends the process in the ordinary way.
  SpoolBuilder& flushed(wire::Time time = 900) { return add(wire::CudaEnd{time}); }

  std::string bytes() const { return in_chunks(raw(header)) + in_chunks(records_); }

  wire::FileHeader header;

 private:
  template <typename Value>
  static std::string raw(const Value& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
  }

  static std::string in_chunks(std::string text) {
    text.resize((text.size() + wire::k_chunk_size - 1) / wire::k_chunk_size * wire::k_chunk_size);
    return text;
  }

  std::string records_;
  std::uint32_t thread_ = 1;
  std::uint16_t names_ = 0;
};

}  // namespace perfgate::test
