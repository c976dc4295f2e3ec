#include "reporters/forge/thread.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "framework/formats/json.hpp"
#include "framework/model/provenance.hpp"

namespace perfgate::forge {
namespace {

constexpr int k_most_shrinks = 3;

/// A comment of ours.
struct Posted {
  std::uint64_t id = 0;
  Marker marker;
};

/// What `read` makes of an answer's JSON. One that is not as documented is the forge's fault.
template <typename Read>
auto read_answer(const Target& target, const std::string& body, Read read) {
  try {
    return read(JsonField(parse_json(body)));
  } catch (const Error& error) {
    throw PostingFailure(target.api, "the answer is not the API's: " + error.cause(),
                         "check GITHUB_API_URL or CI_API_V4_URL");
  }
}

/// A workflow_run event does not name the pull requests of forks.
std::optional<int> pull_with_head(const Api& api, const Target& target) {
  std::optional<int> number;
  api.for_each_page(
      target.project + "/pulls?state=open&per_page=100", [&](const std::string& page) {
        read_answer(target, page, [&](const JsonField& pulls) {
          for (const JsonField& pull : pulls.items()) {
            const std::optional<JsonField> repository = pull["head"].find("repo");
            if (!number && pull["head"]["sha"].text() == target.head_commit && repository &&
                (*repository)["full_name"].text() == target.head_repository) {
              number = pull["number"].count();
            }
          }
        });
      });
  return number;
}

std::string token_user(const Api& api, const Target& target) {
  const Request request{"GET", target.api + "/user"};
  const Response response = api.send(request);
  if (response.status == 403 && *target.platform->job_author != 0) {
    return target.platform->job_author;
  }
  if (!response.ok()) {
    api.fail(request, response);
  }
  return read_answer(target, response.body, [&](const JsonField& user) {
    return user[target.platform->user_name].text();
  });
}

bool is_too_long(const Response& response) {
  return response.status == 413 || ((response.status == 400 || response.status == 422) &&
                                    response.body.find("too long") != std::string::npos);
}

/// The comments of one pull or merge request.
class Thread {
 public:
  Thread(const Api& api, const Target& target, int number, Say say)
      : api_(api),
        target_(target),
        platform_(*target.platform),
        say_(std::move(say)),
        author_(target.author.empty() ? token_user(api, target) : target.author),
        list_url_(fmt::format("{}/{}/{}/{}", target.project, platform_.requests, number,
                              platform_.comments)) {}

  /// Returns what was done, in words.
  std::string post(const Subject& subject) const {
    std::size_t limit = platform_.most_bytes;
    for (int retries = 0, shrinks = 0;;) {
      // Read anew each time: a newer run may have posted, or a POST that failed have taken effect.
      const std::vector<Posted> posted = ours(subject.marker({}));
      RunOrder order = target_.order;
      for (const Posted& comment : posted) {
        order = std::max(order, comment.marker.order);
      }
      if (target_.order.run != 0 && order > target_.order) {
        return "kept a newer run's comment";
      }
      const std::string body = render_comment(
          subject, {order, target_.run_url, target_.head_commit, target_.files_url}, limit);
      const Request request{posted.empty() ? "POST" : platform_.update_method,
                            posted.empty() ? list_url_ : url_of(posted[0]),
                            format_json({{"body", body}})};
      const Response response = api_.send_once(request);
      if (response.ok()) {
        check_author(response);
        // Two jobs that start together can each create one.
        for (std::size_t i = 1; i < posted.size(); ++i) {
          remove(posted[i]);
        }
        return posted.empty() ? "created the comment" : "updated the comment";
      }
      if (is_too_long(response) && shrinks++ < k_most_shrinks) {
        limit = body.size() / 2;
      } else if (response.status == 404 && !posted.empty() && retries < k_most_retries) {
        // It was deleted after it was listed, as another job does with a duplicate.
        ++retries;
      } else {
        api_.wait(request, response, retries++);
      }
    }
  }

  /// No later run that works would replace the comment on a crash, since it knows its GPU.
  void remove_old_crash(const std::string& suite) const {
    for (const Posted& comment : ours(Subject{suite, k_unknown_gpu}.marker({}))) {
      const RunOrder& order = comment.marker.order;
      if (comment.marker.crashed &&
          (platform_.jobs_share_attempt ? order < target_.order : order.run < target_.order.run)) {
        remove(comment);
      }
    }
  }

 private:
  std::string author_of(const JsonField& comment) const {
    const std::optional<JsonField> author = comment.find(platform_.author);
    return author ? (*author)[platform_.user_name].text() : "";
  }

  /// Anyone can copy a marker, so the author counts too. The oldest is first.
  std::vector<Posted> ours(const Marker& wanted) const {
    std::vector<Posted> found;
    const auto read = [&](const JsonField& comments) {
      for (const JsonField& comment : comments.items()) {
        const std::optional<JsonField> body = comment.find("body");
        const std::optional<Marker> marker = body ? find_marker(body->text()) : std::nullopt;
        if (marker && marker->suite == wanted.suite && marker->gpu == wanted.gpu &&
            author_of(comment) == author_) {
          found.push_back(
              {static_cast<std::uint64_t>(std::clamp(comment["id"].number(), 0.0, 9e18)), *marker});
        }
      }
    };
    api_.for_each_page(list_url_ + "?per_page=100",
                       [&](const std::string& page) { read_answer(target_, page, read); });
    std::ranges::sort(found, {}, &Posted::id);
    // A comment shows on two pages if another is added between them.
    const auto repeats = std::ranges::unique(found, {}, &Posted::id);
    found.erase(repeats.begin(), repeats.end());
    return found;
  }

  std::string url_of(const Posted& comment) const {
    return platform_.nested ? fmt::format("{}/{}", list_url_, comment.id)
                            : fmt::format("{}/{}/{}/{}", target_.project, platform_.requests,
                                          platform_.comments, comment.id);
  }

  void remove(const Posted& comment) const {
    const Request request{"DELETE", url_of(comment)};
    if (const Response response = api_.send(request); !response.ok() && response.status != 404) {
      api_.fail(request, response);
    }
  }

  void check_author(const Response& response) const {
    const std::string author = read_answer(
        target_, response.body, [&](const JsonField& comment) { return author_of(comment); });
    if (author != author_) {
      say_(
          without_token(fmt::format("the token posts as '{}'; set PERFGATE_COMMENT_AUTHOR to that, "
                                    "or each run will add a comment",
                                    author),
                        target_.token));
    }
  }

  const Api& api_;
  const Target& target_;
  const Platform& platform_;
  Say say_;
  std::string author_;
  std::string list_url_;
};

}  // namespace

void post_comments(const Target& target, const std::vector<Subject>& subjects, const Say& say) {
  const Api api(target, say);
  const std::optional<int> number = target.number ? target.number : pull_with_head(api, target);
  if (!number) {
    say(fmt::format("no open pull request has {} as its head, so nothing was posted",
                    target.head_commit));
    return;
  }
  const Thread thread(api, target, *number, say);
  for (const Subject& subject : subjects) {
    say(fmt::format("{} on {}: {}", subject.suite, subject.gpu, thread.post(subject)));
  }
  // This run's own comment on a crash has its order by now, and stays.
  std::set<std::string> suites;
  for (const Subject& subject : subjects) {
    if (suites.insert(subject.suite).second) {
      thread.remove_old_crash(subject.suite);
    }
  }
}

}  // namespace perfgate::forge
