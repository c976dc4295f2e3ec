#include "reporters/forge/change_request.hpp"

#include <fmt/format.h>

#include "framework/formats/json.hpp"

namespace perfgate::forge {
namespace {

/// A workflow_run event does not name the pull requests of forks.
std::optional<int> pull_with_head(const Api& api, const Target& target) {
  std::optional<int> number;
  api.for_each_item(target.project + "/pulls?state=open&per_page=100", [&](const JsonField& pull) {
    const std::optional<JsonField> repository = pull["head"].find("repo");
    if (!number && pull["head"]["sha"].text() == target.origin.head_commit && repository &&
        (*repository)["full_name"].text() == target.head_repository) {
      number = pull["number"].count();
    }
  });
  return number;
}

/// It may have been opened after the branch's pipeline began. The newest is listed first, and a
/// fork may have a branch of the same name.
std::optional<int> merge_request_from_branch(const Api& api, const Target& target) {
  std::optional<int> number;
  api.for_each_item(
      fmt::format("{}/merge_requests?state=opened&source_branch={}", target.project,
                  url_component(target.head_branch)),
      [&](const JsonField& request) {
        const std::optional<JsonField> source = request.find("source_project_id");
        if (!number && source && std::to_string(source->count()) == target.head_repository) {
          number = request["iid"].count();
        }
      });
  return number;
}

std::string text_or_none(const std::optional<JsonField>& object, const char* key) {
  const std::optional<JsonField> field = object ? object->find(key) : std::nullopt;
  return field ? field->text() : "";
}

}  // namespace

std::optional<int> find_request(const Api& api, const Target& target) {
  if (target.number) {
    return target.number;
  }
  return target.head_branch.empty() ? pull_with_head(api, target)
                                    : merge_request_from_branch(api, target);
}

ChangeRequest read_request(const Api& api, const Target& target, int number) {
  ChangeRequest found;
  const auto read_pull = [&](const JsonField& pull) {
    found = {.target_branch = pull["base"]["ref"].text(), .head = pull["head"]["sha"].text()};
    for (const JsonField& label : pull["labels"].items()) {
      found.labels.push_back(label["name"].text());
    }
  };
  const auto read_merge_request = [&](const JsonField& request) {
    // GitLab fills these in some time after the request is made.
    const std::optional<JsonField> diff = request.find("diff_refs");
    found = {.target_branch = request["target_branch"].text(),
             .head = text_or_none(diff, "head_sha"),
             .fork_point = text_or_none(diff, "base_sha")};
    for (const JsonField& label : request["labels"].items()) {
      found.labels.push_back(label.text());
    }
  };
  if (std::string_view(target.platform->requests) == "merge_requests") {
    api.get(fmt::format("{}/merge_requests/{}", target.project, number), read_merge_request);
  } else {
    api.get(fmt::format("{}/pulls/{}", target.project, number), read_pull);
  }
  return found;
}

}  // namespace perfgate::forge
