#pragma once

namespace perfgate::wire {

/// Names the file to which a workload's processes append the absolute path of each file that they
/// open, load or execute, ended by a zero byte. A path may come more than once.
inline constexpr const char* k_file_log_variable = "PERFGATE_FILE_LOG";

}  // namespace perfgate::wire
