#include "reporters/pages/history.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "framework/base/text.hpp"
#include "framework/stats/summary.hpp"
#include "reporters/check_text.hpp"
#include "reporters/pages/history_plots.hpp"
#include "reporters/wording.hpp"

namespace perfgate::doc {
namespace {

/// How much is shown of one workload.
struct Room {
  std::size_t figures;
  std::size_t runs_in_sparkline;
  std::size_t changes;
  std::size_t moves_of_change;
};
constexpr Room k_room_on_terminal{20, 20, 10, 4};
constexpr Room k_room_on_page{2000, 60, 50, 12};
constexpr std::size_t k_most_plots = 6;

constexpr EnumNames<Trigger, 5> k_trigger_sentences{
    {"", "The suite measures it in another way from here on.",
     "The driver changed here, which may be the cause rather than the code.",
     "A library changed here, which may be the cause rather than the code.",
     "The machine changed here, which can explain this without the code."}};

template <typename Item>
std::span<const Item> at_most(const std::vector<Item>& items, std::size_t most) {
  return std::span(items).first(std::min(items.size(), most));
}

Caption rest_of(std::size_t all, std::size_t shown, std::string_view noun) {
  return {all > shown
              ? fmt::format("{} left out; --format json has all", counted(all - shown, noun))
              : ""};
}

bool is_over(Verdict standing) {
  return standing >= Verdict::over_budget;
}

Text standing_badge(Verdict standing, bool gates) {
  if (!gates) {
    return {};
  }
  if (standing == Verdict::no_baseline) {
    return badge("no baseline", Tone::warning);
  }
  const char* const within = standing == Verdict::improved ? "improved" : "within budget";
  return is_over(standing) ? badge("over budget", Tone::bad) : badge(within, Tone::good);
}

Text name_of(const FigureHistory& figure) {
  return code(check_name({figure.budget}));
}

Text size_of(const Move& move, Unit unit) {
  return {change_text(move.before, move.after, unit), move.is_worse ? Tone::bad : Tone::good};
}

bool has_news(const FigureHistory& figure) {
  return !figure.moves.empty() || (figure.budget.gate && is_over(figure.standing));
}

bool is_only_noise(const FigureHistory& figure) {
  return !has_news(figure) && !stats::constant(figure.values);
}

/// The worst one that has the workload's own standing. There must be a figure.
const FigureHistory& telling_figure(const WorkloadHistory& workload) {
  const auto found = std::ranges::find_if(workload.figures, [&](const FigureHistory& figure) {
    return figure.budget.gate && figure.standing == workload.standing;
  });
  return found != workload.figures.end() ? *found : workload.figures.front();
}

class HistoryPage {
 public:
  HistoryPage(const Survey& survey, Detail detail, const CommitLinks& links)
      : survey_(&survey),
        detail_(detail),
        links_(&links),
        room_(detail == Detail::full ? k_room_on_page : k_room_on_terminal) {}

  Blocks write() const {
    Blocks page{banner()};
    if (detail_ == Detail::full && survey_->workloads.size() > 1) {
      page.emplace_back(Group{"Workloads", {overview()}});
    }
    for (const WorkloadHistory& workload : survey_->workloads) {
      page.emplace_back(group_of(workload));
    }
    return page;
  }

 private:
  Text commit(std::size_t place) const { return links_->to(survey_->commits[place].id); }

  Banner banner() const {
    std::size_t over = 0;
    std::size_t changes = 0;
    for (const WorkloadHistory& workload : survey_->workloads) {
      over += is_over(workload.standing) ? 1 : 0;
      changes += workload.changes.size();
    }
    Banner banner{"history", "perfgate history of " + survey_->branch,
                  over > 0 ? Tone::bad : Tone::plain};
    if (over > 0) {
      banner.clauses.push_back(counted(over, "workload") + (over == 1 ? " is" : " are") +
                               " over budget");
    }
    banner.clauses.push_back(fmt::format("{} in {} over {} of {}", counted(changes, "change point"),
                                         counted(survey_->workloads.size(), "workload"),
                                         counted(survey_->recorded, "recorded commit"),
                                         survey_->branch));
    return banner;
  }

  std::string title_of(const WorkloadHistory& workload) const {
    const bool on_other_gpus =
        std::ranges::any_of(survey_->workloads, [&](const WorkloadHistory& other) {
          return other.suite == workload.suite && other.name == workload.name &&
                 other.gpu != workload.gpu;
        });
    return workload.suite + "/" + workload.name + (on_other_gpus ? " on " + workload.gpu : "");
  }

  Text recent_course(const FigureHistory& figure) const {
    return sparkline(
        std::span(figure.values).last(std::min(figure.values.size(), room_.runs_in_sparkline)));
  }

  static Cell against_baseline(const FigureHistory& figure) {
    if (!figure.baseline) {
      return Text();
    }
    const Tone tone = figure.budget.gate && is_over(figure.standing) ? Tone::bad : Tone::plain;
    return Figure{figure.level / *figure.baseline - 1,
                  {change_text(*figure.baseline, figure.level, figure.unit), tone}};
  }

  Text last_move(const FigureHistory& figure) const {
    if (figure.moves.empty()) {
      return {};
    }
    const Move& move = figure.moves.back();
    return size_of(move, figure.unit) + (move.is_gradual ? " by " : " at ") + commit(move.at);
  }

  Table overview() const {
    Table table{.columns = {text_column("standing"), text_column("workload"), text_column("figure"),
                            figure_column("from baseline"), text_column("last runs"),
                            text_column("last change")},
                .name = "workloads",
                .searchable = true};
    for (const WorkloadHistory& workload : survey_->workloads) {
      if (!workload.figures.empty()) {
        const FigureHistory& worst = telling_figure(workload);
        table.rows.push_back({standing_badge(workload.standing, true), code(title_of(workload)),
                              ellipsize(valid_utf8(check_name({worst.budget})), 40),
                              against_baseline(worst), recent_course(worst), last_move(worst)});
      }
    }
    return table;
  }

  Table levels_of(std::span<const FigureHistory> figures, std::string_view name) const {
    const bool of_kernels = name == "kernels";
    constexpr std::size_t widest_name = 28;
    Table table{.columns = {text_column("standing"),
                            {.heading = of_kernels ? "kernel" : "figure", .widest = widest_name},
                            figure_column("level"),
                            figure_column("from baseline"),
                            text_column("limit"),
                            text_column("last runs"),
                            text_column("last change")},
                .name = name,
                .searchable = of_kernels || figures.size() > k_most_listed_checks};
    for (const FigureHistory& figure : figures) {
      const Budget& budget = figure.budget;
      const bool has_limit = budget.needs_baseline() || budget.max || budget.min;
      table.rows.push_back({standing_badge(figure.standing, budget.gate),
                            of_kernels ? code(budget.scope.pattern) : name_of(figure),
                            Figure{figure.level, format_value(figure.level, figure.unit)},
                            against_baseline(figure),
                            has_limit ? check_text({budget, figure.unit}).limits : "",
                            recent_course(figure), last_move(figure)});
    }
    return table;
  }

  /// Of the first few of `figures` that are `wanted`.
  Blocks plots_of(std::span<const FigureHistory> figures,
                  bool (*wanted)(const FigureHistory&)) const {
    Blocks plots;
    for (const FigureHistory& figure : figures) {
      if (plots.size() < k_most_plots && wanted(figure)) {
        plots.emplace_back(
            Group{name_of(figure), {plot_history(figure, survey_->commits, *links_)}});
      }
    }
    return plots;
  }

  Text heading_of(const Move& move) const {
    if (move.is_gradual) {
      return "Drift over the " + counted(move.arrives - move.leaves, "commit") + " from " +
             commit(std::min(move.leaves + 1, move.arrives)) + " to " + commit(move.arrives);
    }
    const Commit& at = survey_->commits[move.at];
    return commit(move.at) + " " + ellipsize(valid_utf8(at.subject), 64) +
           Text(" " + at.day, Tone::faint);
  }

  Group card_of(const WorkloadHistory& workload, const ChangePoint& point) const {
    const Move& main = workload.move_of(point.parts.front());
    List list;
    for (const ChangePoint::Part& part : at_most(point.parts, room_.moves_of_change)) {
      const FigureHistory& figure = workload.figures[part.figure];
      const Move& move = workload.move_of(part);
      list.items.push_back({move.is_worse ? "worse" : "better",
                            name_of(figure) + " " +
                                from_to(format_value(move.before, figure.unit),
                                        format_value(move.after, figure.unit)) +
                                ", " + size_of(move, figure.unit),
                            move.is_worse ? Tone::bad : Tone::good});
    }
    if (point.parts.size() > room_.moves_of_change) {
      list.items.push_back(
          {"also", counted(point.parts.size() - room_.moves_of_change, "other figure")});
    }
    if (!main.is_gradual && main.arrives > main.leaves + 1) {
      list.items.push_back({"range", "it may be any of the " +
                                         counted(main.arrives - main.leaves, "commit") + " after " +
                                         commit(main.leaves) + ", up to " + commit(main.arrives) +
                                         "; " + code("perfgate bisect") + " tells which"});
    }
    list.items.push_back({"note",
                          point.trigger ? k_trigger_sentences.of(*point.trigger)
                                        : "The runs on either side cannot be read.",
                          Tone::warning});

    const WorkloadReport report{
        .findings = point.findings, .kernels = point.kernels, .differences = point.differences};
    const Topic topic{report};
    Blocks blocks{std::move(list)};
    append(blocks, differences_section(topic));
    append(blocks, findings_section(topic));
    if (detail_ == Detail::full && point.kernels && !point.kernels->changes.empty()) {
      blocks.emplace_back(
          Group{"The kernels that changed", kernels_section(topic), Group::Kind::fold});
    }
    return {heading_of(main), std::move(blocks), Group::Kind::card};
  }

  std::string context_of(const WorkloadHistory& workload) const {
    std::string text = fmt::format("{}, {} up to {}", workload.gpu, counted(workload.runs, "run"),
                                   short_id(survey_->commits[workload.last_commit].id));
    const std::string age = workload.baseline ? age_text(*workload.baseline) : "";
    return text + (age.empty() ? "" : ", baseline " + age);
  }

  Group group_of(const WorkloadHistory& workload) const {
    const bool is_full = detail_ == Detail::full;
    Blocks blocks{
        levels_of(at_most(workload.figures, room_.figures), "figures"),
        rest_of(workload.figures.size(), room_.figures, "figure"),
        List{{{"note",
               workload.has_lasting_gain
                   ? "Its gain has lasted. Run 'perfgate bless', so that it cannot creep away."
                   : ""}}}};
    append(blocks, is_full ? plots_of(workload.figures, has_news) : Blocks());
    Blocks changes;
    for (const ChangePoint& point : at_most(workload.changes, room_.changes)) {
      changes.emplace_back(card_of(workload, point));
    }
    changes.emplace_back(rest_of(workload.changes.size(), room_.changes, "older change"));
    append(blocks,
           is_full ? Blocks{Group{"Change points", std::move(changes)}} : std::move(changes));
    if (Blocks steady = is_full ? plots_of(workload.figures, is_only_noise) : Blocks();
        !steady.empty()) {
      blocks.emplace_back(
          Group{"Figures that kept their level", std::move(steady), Group::Kind::fold});
    }
    if (is_full && !workload.kernels.empty()) {
      Blocks kernels{levels_of(workload.kernels, "kernels")};
      append(kernels, plots_of(workload.kernels, has_news));
      blocks.emplace_back(
          Group{"Each kernel, in the last runs", std::move(kernels), Group::Kind::fold});
    }
    const Phrase standing = standing_badge(workload.standing, true).phrases.front();
    const bool is_open = is_over(workload.standing) || &workload == survey_->workloads.data();
    return {code(title_of(workload)),
            std::move(blocks),
            is_open ? Group::Kind::open : Group::Kind::fold,
            standing.text,
            standing.tone,
            context_of(workload)};
  }

  const Survey* survey_;
  Detail detail_;
  const CommitLinks* links_;
  Room room_;
};

}  // namespace

Blocks history_page(const Survey& survey, Detail detail, const CommitLinks& links) {
  return HistoryPage(survey, detail, links).write();
}

}  // namespace perfgate::doc
