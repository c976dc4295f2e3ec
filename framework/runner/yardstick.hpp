#pragma once

#include "framework/model/sample.hpp"

namespace perfgate {

/// Gives `sample` the mean time that this machine's processors now take for a fixed task of a few
/// milliseconds, and how crowded they are, as `subjects::k_yardstick`. Two machines' times for the
/// same task say how their hosts compare.
void sample_yardstick(Sample& sample);

}  // namespace perfgate
