#include "reporters/forge/http.hpp"

#include <memory>

#include "framework/base/text.hpp"
#include "framework/system/shared_library.hpp"

namespace perfgate::forge {
namespace {

/// libcurl's numbers. They are part of its ABI, so the build needs none of its headers.
constexpr int k_option_timeout = 13;
constexpr int k_option_no_signal = 99;
constexpr int k_option_body_target = 10001;
constexpr int k_option_url = 10002;
constexpr int k_option_post_fields = 10015;
constexpr int k_option_headers = 10023;
constexpr int k_option_header_target = 10029;
constexpr int k_option_method = 10036;
constexpr int k_option_body_function = 20011;
constexpr int k_option_header_function = 20079;
constexpr int k_info_status = 0x200002;

constexpr long k_timeout_seconds = 60;
/// More than a page of GitLab's longest notes.
constexpr std::size_t k_most_answer_bytes = std::size_t{512} << 20;

SharedLibrary load_curl() {
  const SharedLibrary usual("libcurl.so.4");
  return usual.loaded() ? usual : SharedLibrary("libcurl-gnutls.so.4");
}

template <typename Signature>
Signature* curl_function(const char* name) {
  static const SharedLibrary library = load_curl();
  Signature* const function = library.function<Signature>(name);
  if (function == nullptr) {
    throw PostingFailure("", "libcurl.so.4 could not be loaded",
                         "install it: the package is libcurl4 or libcurl");
  }
  return function;
}

std::size_t collect(const char* data, std::size_t size, std::size_t count, void* target) noexcept {
  auto& text = *static_cast<std::string*>(target);
  try {
    text.append(data, size * count);
  } catch (const std::exception&) {
    return 0;
  }
  return text.size() <= k_most_answer_bytes ? size * count : 0;
}

std::map<std::string, std::string> parse_headers(std::string_view text) {
  std::map<std::string, std::string> headers;
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with("HTTP/")) {
      // What came before was a proxy's answer, or an interim one.
      headers.clear();
    } else if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
      headers[lower_case(line.substr(0, colon))] = trim(line.substr(colon + 1));
    }
  }
  return headers;
}

}  // namespace

std::string Response::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

Response http_exchange(const Request& request, const std::vector<std::string>& headers) {
  using Owned = std::unique_ptr<void, void (*)(void*)>;
  Owned list(nullptr, curl_function<void(void*)>("curl_slist_free_all"));
  const auto append = curl_function<void*(void*, const char*)>("curl_slist_append");
  for (const std::string& header : headers) {
    list.reset(append(list.release(), header.c_str()));
  }
  const Owned handle(curl_function<void*()>("curl_easy_init")(),
                     curl_function<void(void*)>("curl_easy_cleanup"));
  const auto set = [&](int option, auto value) {
    if (curl_function<int(void*, int, ...)>("curl_easy_setopt")(handle.get(), option, value) != 0) {
      throw PostingFailure("", "libcurl refused option " + std::to_string(option));
    }
  };
  std::string head;
  Response response;
  set(k_option_url, request.url.c_str());
  set(k_option_method, request.method.c_str());
  set(k_option_headers, list.get());
  set(k_option_timeout, k_timeout_seconds);
  set(k_option_no_signal, 1L);
  set(k_option_header_function, collect);
  set(k_option_header_target, &head);
  set(k_option_body_function, collect);
  set(k_option_body_target, &response.body);
  if (!request.body.empty()) {
    set(k_option_post_fields, request.body.c_str());
  }
  if (const int fault = curl_function<int(void*)>("curl_easy_perform")(handle.get()); fault != 0) {
    return {.body = curl_function<const char*(int)>("curl_easy_strerror")(fault)};
  }
  long status = 0;
  curl_function<int(void*, int, ...)>("curl_easy_getinfo")(handle.get(), k_info_status, &status);
  response.status = static_cast<int>(status);
  response.headers = parse_headers(head);
  return response;
}

}  // namespace perfgate::forge
