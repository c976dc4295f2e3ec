#include <algorithm>
#include <span>

#include "framework/base/text.hpp"
#include "reporters/sections/sections.hpp"

namespace perfgate::doc {
namespace {

/// Of one finding, where room is short.
constexpr std::size_t k_most_brief_sites = 3;

/// `prose` with each call, such as ".item()", as code.
Text with_calls_as_code(std::string_view prose) {
  Text text;
  for (std::size_t call = 0; (call = prose.find("()")) != std::string_view::npos;) {
    const std::size_t word = prose.rfind(' ', call) + 1;
    text = std::move(text) + prose.substr(0, word) + code(prose.substr(word, call + 2 - word));
    prose.remove_prefix(call + 2);
  }
  return std::move(text) + prose;
}

/// The same, and so is what it has in backticks.
Text with_code(std::string_view prose) {
  const std::vector<std::string_view> parts = split(prose, '`');
  if (parts.size() % 2 == 0) {
    return prose;
  }
  Text text;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    text = std::move(text) + (i % 2 == 0 ? with_calls_as_code(parts[i]) : code(parts[i]));
  }
  return text;
}

Text site_text(const Site& site, const SourceLinks& links) {
  return links.to(site) + with_code(sentence_on(site).substr(place_of(site).size()));
}

/// The line itself, and those that it has to do with.
List about_site(const Site& site, const Topic& topic) {
  List list{{{"line", code(site.text)}}};
  const auto add = [&](const char* label, const SourceLine& line, const char* words) {
    list.items.push_back(
        {label, topic.links.to(line) + words + (line.text.empty() ? "." : ": " + code(line.text))});
  };
  if (site.changed) {
    add("changed", *site.changed, " bears on it");
  }
  if (site.shows_at) {
    add("below", *site.shows_at, " is where the cost shows");
  }
  list.items.push_back({"operator", code(site.operator_name)});
  if (topic.detail == Detail::full) {
    Text callers;
    for (const SourceLine& caller : site.callers) {
      callers = callers.empty() ? topic.links.to(caller)
                                : std::move(callers) + ", " + topic.links.to(caller);
    }
    list.items.push_back({"called from", callers});
  }
  return list;
}

List other_sites(const Finding& finding, const Topic& topic) {
  const std::size_t shown = topic.detail == Detail::full
                                ? finding.sites.size()
                                : std::min(finding.sites.size(), k_most_brief_sites);
  List list;
  for (const Site& site : std::span(finding.sites).subspan(1, shown - 1)) {
    list.items.push_back({"also", site_text(site, topic.links)});
  }
  return list;
}

Item whole_finding(const Finding& finding) {
  return {"cause", Text(finding.headline, Tone::strong) +
                       with_code(finding.summary.substr(finding.headline.size()))};
}

List points_of(const std::vector<std::string>& sentences) {
  List list;
  for (const std::string& sentence : sentences) {
    list.items.push_back({"", with_code(sentence)});
  }
  return list;
}

Blocks brief_finding(const Finding& finding, const Topic& topic) {
  if (finding.sites.empty()) {
    return {List{{whole_finding(finding)}}};
  }
  const Site& site = finding.sites.front();
  std::string why = finding.headline;
  for (const std::string& sentence : finding.evidence) {
    why.append(" ").append(sentence);
  }
  return {List{{{"cause", site_text(site, topic.links) + " " + with_code(finding.next_step)}}},
          about_site(site, topic), other_sites(finding, topic), List{{{"why", with_code(why)}}}};
}

Group finding_card(const Finding& finding, const Topic& topic) {
  List points = points_of(finding.evidence);
  const List next{{finding.headline.empty() ? whole_finding(finding)
                                            : Item{"next", with_code(finding.next_step)}}};
  if (finding.sites.empty()) {
    return {finding.headline, {points, next}, Group::Kind::card};
  }
  const Site& site = finding.sites.front();
  points.items.insert(points.items.begin(), {"", finding.headline});
  return {site_text(site, topic.links),
          {about_site(site, topic), next, points, other_sites(finding, topic)},
          Group::Kind::card};
}

}  // namespace

Blocks findings_section(const Topic& topic) {
  Blocks blocks;
  for (const Finding& finding : topic.workload.findings) {
    append(blocks, topic.detail == Detail::full ? Blocks{finding_card(finding, topic)}
                                                : brief_finding(finding, topic));
  }
  append(blocks, {List{{{"note", topic.workload.why_no_origins}}}});
  return blocks;
}

}  // namespace perfgate::doc
