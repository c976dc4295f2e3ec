#pragma once

#include <dlfcn.h>

namespace perfgate {

/// A library that may be absent, loaded at run time and kept until exit.
class SharedLibrary {
 public:
  explicit SharedLibrary(const char* name) : handle_(::dlopen(name, RTLD_NOW | RTLD_LOCAL)) {}

  bool loaded() const { return handle_ != nullptr; }

  /// The function of that name, or null if it or the library is missing.
  template <typename Signature>
  Signature* function(const char* name) const {
    return loaded() ? reinterpret_cast<Signature*>(::dlsym(handle_, name)) : nullptr;
  }

 private:
  void* handle_;
};

}  // namespace perfgate
