#pragma once

#include <span>
#include <vector>

namespace perfgate::stats {

/// `samples` without the few that lie far from all the rest, in their order.
///
/// Few means about one in four, from five samples on. More than that, or three that lie together,
/// are a second mode, which is part of what is measured and is kept. Far means five deviations of
/// the samples that are not in doubt, which for normal noise is about three and a half of the
/// whole.
///
/// `others` are what `samples` will be compared with. They help to judge the noise, and a sample
/// that lies among them is no outlier: it shows that the two sets overlap.
std::vector<double> without_outliers(std::span<const double> samples,
                                     std::span<const double> others = {});

/// The same for two or more samples whose mean is to be tested by their own noise alone. Four of
/// five often lie close by chance, and would give a false certainty without the fifth. So the fewer
/// they are, the further an outlier must lie.
std::vector<double> without_blatant_outliers(std::span<const double> samples);

/// The mean without outliers. There must be a sample.
double typical(std::span<const double> samples);

}  // namespace perfgate::stats
