#pragma once

#include "framework/formats/json_fields.hpp"
#include "framework/model/environment.hpp"
#include "framework/model/problem.hpp"
#include "framework/model/step_marker.hpp"
#include "framework/system/git.hpp"

namespace perfgate {

// The records that both measurements and reports hold.

void describe(auto& field, Stored<Revision> auto& revision) {
  field("commit", revision.commit);
  field("dirty", revision.dirty);
}

void describe(auto& field, Stored<Environment> auto& environment) {
  field("gpu", environment.gpu);
  field("driver", environment.driver);
  field("cuda", environment.cuda);
  field("cpu", environment.cpu);
  field("cpu_count", environment.cpu_count);
  field("machine", environment.machine);
}

void describe(auto& field, Stored<Problem> auto& problem) {
  field("cause", problem.cause);
  field("remedy", problem.remedy);
  field("log", problem.log);
  field("log_tail", problem.log_tail);
  field("bad_input", problem.bad_input);
}

void describe(auto& field, Stored<StepMarker> auto& marker) {
  field("kind", marker.kind, k_step_marker_names);
  field.if_set("name", marker.name);
  field.if_set("launches", marker.launches);
}

}  // namespace perfgate
