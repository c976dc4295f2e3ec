#pragma once

#include <functional>
#include <initializer_list>
#include <string_view>

#include "framework/diagnosis/evidence.hpp"
#include "framework/kernels/kernel_class.hpp"

namespace perfgate::diagnosis {

using KernelTest = std::function<bool(const KernelMove&)>;

KernelTest of_class(KernelClass kind);
/// Matrix products, convolutions and attention.
bool is_heavy(const KernelMove& kernel);
/// Whether its demangled name has any of `words`, which are in lower case.
bool is_named(const KernelMove& kernel, std::initializer_list<std::string_view> words);

/// The launches that the kernels which pass `test` gained or lost, each with its kernel's mean
/// time. Unlike `Evidence::arrived` and `left`, these count a change in one layer of a hundred.
KernelGroup gained(const Evidence& evidence, const KernelTest& test);
KernelGroup lost(const Evidence& evidence, const KernelTest& test);

/// The most of the added idle time that so many more launches can have cost the host.
double cost_of_launching(double launches, const Evidence& evidence);

}  // namespace perfgate::diagnosis
