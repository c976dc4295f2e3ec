#include "reporters/forge/thread.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <thread>
#include <utility>

#include "framework/formats/json.hpp"
#include "reporters/forge/change_request.hpp"

namespace perfgate::forge {
namespace {

constexpr int k_most_shrinks = 3;
/// Of jobs that write together, at least one is done with each.
constexpr int k_most_writes = 20;

/// A comment of ours.
struct Posted {
  std::uint64_t id = 0;
  std::vector<Section> sections;
};

std::string token_user(const Api& api, const Target& target) {
  const Request request{"GET", target.api + "/user"};
  const Response response = api.send(request);
  if (response.status == 403 && *target.platform->job_author != 0) {
    return target.platform->job_author;
  }
  if (!response.ok()) {
    api.fail(request, response);
  }
  std::string name;
  api.read(response,
           [&](const JsonField& user) { name = user[target.platform->user_name].text(); });
  return name;
}

std::vector<Section> sections_among(const std::vector<Posted>& comments) {
  std::vector<Section> sections;
  for (const Posted& comment : comments) {
    sections.insert(sections.end(), comment.sections.begin(), comment.sections.end());
  }
  return sections;
}

std::vector<Section> joined(std::vector<Section> first, const std::vector<Section>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return surviving(std::move(first));
}

/// Whether writing `sections` would add nothing.
bool shows(const std::vector<Posted>& comments, const std::vector<Section>& sections) {
  return comments.size() == 1 && std::ranges::all_of(sections, [&](const Section& section) {
           return holds(comments[0].sections, section);
         });
}

/// Outside CI there is no order, and what is posted counts as the newest.
void put_last(std::vector<Section>& own, const std::vector<Section>& others) {
  RunOrder order;
  for (const Section& other : others) {
    order = std::max(order, other.order);
  }
  for (Section& section : own) {
    section.order = {order.run, order.attempt + 1};
  }
}

bool is_too_long(const Response& response) {
  return response.status == 413 || ((response.status == 400 || response.status == 422) &&
                                    response.body.find("too long") != std::string::npos);
}

/// The comments of one pull or merge request.
class Thread {
 public:
  Thread(const Api& api, const Target& target, int number)
      : api_(api),
        target_(target),
        platform_(*target.platform),
        author_(target.author.empty() ? token_user(api, target) : target.author),
        list_url_(fmt::format("{}/{}/{}/{}", target.project, platform_.requests, number,
                              platform_.comments)) {}

  /// Returns what was done, in words.
  std::string post(std::vector<Section> own) {
    std::vector<Posted> posted = ours();
    if (target_.origin.order.run == 0) {
      put_last(own, sections_among(posted));
    }
    // All that was ever seen is kept, which also mends what a third job lost.
    std::vector<Section> known = joined(own, sections_among(posted));
    if (std::ranges::none_of(own, [&](const Section& one) { return holds(known, one); })) {
      return "kept a newer run's results";
    }
    const char* const done = posted.empty() ? "created the comment" : "updated the comment";
    for (int writes = 0; writes < k_most_writes;) {
      const bool was_written = write(posted, known);
      if (was_written) {
        ++writes;
        settle();
      }
      // Also after a failure: a newer run may have posted, or a POST have taken effect.
      posted = ours();
      known = joined(std::move(known), sections_among(posted));
      if (was_written && shows(posted, known)) {
        return done;
      }
    }
    throw PostingFailure(list_url_, "other jobs keep writing over this one's results",
                         "join their folders with 'perfgate merge', and comment from one job");
  }

 private:
  /// Puts `sections` in the oldest comment, and removes any that jobs made at the same time.
  /// Returns false if that is to be tried again.
  bool write(const std::vector<Posted>& posted, const std::vector<Section>& sections) {
    const std::string body = render_comment(sections, limit_);
    const Request request{posted.empty() ? "POST" : platform_.update_method,
                          posted.empty() ? list_url_ : url_of(posted[0]),
                          format_json({{"body", body}})};
    const Response response = api_.send_once(request);
    if (response.ok()) {
      adopt_author(response);
      for (std::size_t i = 1; i < posted.size(); ++i) {
        remove(posted[i]);
      }
    } else if (is_too_long(response) && shrinks_++ < k_most_shrinks) {
      limit_ = body.size() / 2;
    } else if (response.status == 404 && !posted.empty() && retries_ < k_most_retries) {
      // It was deleted after it was listed, as another job does with a duplicate.
      ++retries_;
    } else {
      api_.wait(request, response, retries_++);
    }
    return response.ok();
  }

  /// Up to twice the time, by chance, so that jobs that collided do not do so again.
  void settle() const {
    std::random_device chance;
    std::this_thread::sleep_for(target_.settling_time *
                                std::uniform_real_distribution(1.0, 2.0)(chance));
  }

  std::string author_of(const JsonField& comment) const {
    const std::optional<JsonField> author = comment.find(platform_.author);
    return author ? (*author)[platform_.user_name].text() : "";
  }

  /// Anyone can copy a marker, so the author counts too. The oldest is first.
  std::vector<Posted> ours() const {
    std::vector<Posted> found;
    api_.for_each_item(list_url_ + "?per_page=100", [&](const JsonField& comment) {
      const std::optional<JsonField> body = comment.find("body");
      if (body && has_marker(body->text()) && author_of(comment) == author_) {
        found.push_back({static_cast<std::uint64_t>(std::clamp(comment["id"].number(), 0.0, 9e18)),
                         sections_in(body->text())});
      }
    });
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

  /// A GitHub App's token may not ask who it is, but its first comment tells.
  void adopt_author(const Response& response) {
    api_.read(response, [&](const JsonField& comment) { author_ = author_of(comment); });
  }

  const Api& api_;
  const Target& target_;
  const Platform& platform_;
  std::string author_;
  std::string list_url_;
  std::size_t limit_ = platform_.most_bytes;
  int retries_ = 0;
  int shrinks_ = 0;
};

}  // namespace

void post_sections(const Target& target, std::vector<Section> sections, const Say& say) {
  const Api api(target, say);
  if (const std::optional<int> number = find_request(api, target)) {
    say(Thread(api, target, *number).post(std::move(sections)));
  } else {
    say(fmt::format("no open request has {} as its head, so nothing was posted",
                    target.head_branch.empty() ? target.origin.head_commit : target.head_branch));
  }
}

}  // namespace perfgate::forge
