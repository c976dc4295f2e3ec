#include <CLI/CLI.hpp>

#include <array>
#include <memory>

#include "framework/base/text.hpp"
#include "framework/cli/commands.hpp"
#include "framework/cli/common_flags.hpp"
#include "framework/cli/completion/grammar.hpp"
#include "framework/cli/console.hpp"

namespace perfgate::cli {
namespace {

enum class Shell { bash, zsh, fish };
constexpr EnumNames<Shell, 3> k_shells{{"bash", "zsh", "fish"}};
constexpr std::array k_scripts{completion::bash_script, completion::zsh_script,
                               completion::fish_script};

/// See `offer_choices` for what a type name can say.
completion::Value value_of(const CLI::Option& option) {
  using Kind = completion::Value::Kind;
  // CLI11 appends what validators say of themselves after a colon.
  std::string type = option.get_type_name().substr(0, option.get_type_name().find(':'));
  if (option.get_items_expected_max() == 0) {
    return {Kind::none};
  }
  if (type.find('|') != std::string::npos) {
    const bool is_list = type.ends_with(k_list_suffix);
    type.resize(type.size() - (is_list ? k_list_suffix.size() : 0));
    return {is_list ? Kind::list : Kind::choice, replace_all(type, "|", " ")};
  }
  if (type.empty()) {
    type = option.get_name();
  }
  if (type == "SUITE") {
    return {Kind::suite};
  }
  if (type.ends_with("DIR")) {
    return {Kind::folder};
  }
  return {type == "FILE" || type == "TRACE" || option.get_positional() ? Kind::file : Kind::text};
}

completion::Command describe_command(const CLI::App& app) {
  completion::Command command{.name = app.get_name(), .summary = app.get_description()};
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_group().empty()) {
      continue;
    }
    if (option->get_positional()) {
      command.operand = value_of(*option);
      continue;
    }
    completion::Flag flag{.summary = option->get_description(), .value = value_of(*option)};
    for (const std::string& name : option->get_snames()) {
      flag.names.push_back("-" + name);
    }
    for (const std::string& name : option->get_lnames()) {
      flag.names.push_back("--" + name);
    }
    command.flags.push_back(std::move(flag));
  }
  return command;
}

completion::Grammar describe_program(const CLI::App& app) {
  completion::Grammar grammar{.flags = describe_command(app).flags};
  for (const Subcommand& command : subcommands()) {
    grammar.commands.push_back(describe_command(*app.get_subcommand(std::string(command.name))));
    grammar.commands.back().takes_program = command.takes_program;
  }
  return grammar;
}

constexpr std::string_view k_completion_details = R"(
Shells find the packages' own scripts if the prefix is `/usr` or `/usr/local`. Elsewhere, have
bash run `source <(perfgate completion bash)`, zsh run `source <(perfgate completion zsh)` after
`compinit`, or fish run `perfgate completion fish | source`.
)";

}  // namespace

Action define_completion(CLI::App& app) {
  add_details(app, k_completion_details);
  const auto shell = std::make_shared<std::string>();
  offer_choices(app.add_option("SHELL", *shell, "The shell to complete in"), k_shells.all)
      ->required();
  return [shell, &app](const Program&) {
    const auto script =
        k_scripts.at(static_cast<std::size_t>(choice_of("SHELL", *shell, k_shells)));
    print(script(describe_program(*app.get_parent())));
    return 0;
  };
}

}  // namespace perfgate::cli
