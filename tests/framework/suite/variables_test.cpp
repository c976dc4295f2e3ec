#include <string>

#include "tests/framework/suite/parsing.hpp"

namespace perfgate::test {
namespace {

std::string expanded(const std::string& text, const Variables& environment = {}) {
  return first_workload(workload_with("env.X = '" + text + "'"), environment).env.at("X").value;
}

TEST(SuiteVariables, FallBackToTheDefaultWhenUnsetOrEmpty) {
  EXPECT_EQ(expanded("<${A}${A:-d}>", {{"A", "a"}}), "<aa>");
  EXPECT_EQ(expanded("<${A}${A:-d}>", {{"A", ""}}), "<d>");
  EXPECT_EQ(expanded("<${A:-}>"), "<>");
  EXPECT_EQ(expanded("${A:-${B:-x}y}z"), "xyz");
  EXPECT_EQ(expanded("${A:-${UNSET}}", {{"A", "a"}}), "a");
  EXPECT_EQ(expanded(R"(${A:-{"n": 1}})"), R"({"n": 1})");
}

TEST(SuiteVariables, LeaveOtherDollarsAndValuesAlone) {
  EXPECT_EQ(expanded("$A $$ $(a) $${A} $", {{"A", "a"}}), "$A $$ $(a) ${A} $");
  EXPECT_EQ(expanded("${A}", {{"A", "${B}"}, {"B", "b"}}), "${B}");
}

TEST(SuiteVariables, ExpandInEveryText) {
  const Workload workload = first_workload(R"(name = "s-${V}"
[[workload]]
name = "w-${V}"
traces = "${V}/*.json"
setup = ["make", "${V}"]
cwd = "/${V}"
window = "nvtx:${V}"
kernels."${V}*".kernel_count.max = 1
)",
                                           {{"V", "v"}});
  EXPECT_EQ(workload.suite, "s-v");
  EXPECT_EQ(workload.name, "w-v");
  EXPECT_EQ(workload.traces, "v/*.json");
  EXPECT_THAT(workload.setup.value().argv, ElementsAre("make", "v"));
  EXPECT_EQ(workload.cwd, "/v");
  EXPECT_EQ(workload.window.pattern, "v");
  EXPECT_EQ(workload.budgets.at(0).scope.pattern, "v*");
}

TEST(SuiteVariables, ComeFromTheMatrixThenEnvThenTheEnvironment) {
  const Workload workload =
      first_workload(workload_with("matrix.A = ['matrix']\nenv = { A = 'env', B = 'env+${B}' }\n"
                                   "setup = '${A} ${B} ${C}'"),
                     {{"A", "outer"}, {"B", "outer"}, {"C", "outer"}});
  EXPECT_EQ(workload.setup.value().shown, "matrix env+outer outer");
}

TEST(SuiteVariables, MustBeSetAndWellFormed) {
  std::string nested = "x";
  for (int depth = 0; depth < 17; ++depth) {
    nested.insert(0, "${A:-").append("}");
  }
  expect_workload_mistakes({
      {"setup = ['a', '${DATA}']", "4:15", "variable 'DATA' is not set", "${DATA:-value}"},
      {"matrix.batch = [1]\ncwd = '${bacth}'", "5:7", "'bacth'", "did you mean 'batch'?"},
      {"cwd = '${A'", "4:7", "never closed", "$${"},
      {"cwd = '${A%.cu}'", "4:7", "cannot expand '${A%.cu}'", "$${"},
      {"cwd = '${}'", "4:7", "cannot expand", "${NAME}"},
      {"cwd = '${A:-}'", "4:7", "'cwd' is empty", "default"},
      {"cwd = '" + nested + "'", "4:7", "nested more than 16", "script"},
  });
}

TEST(SuiteVariables, DoNotListTheEnvironmentInAHint) {
  EXPECT_THAT(mistake_in(workload_with("cwd = '${DATA}'"), {{"UNRELATED", "x"}}),
              AllOf(HasSubstr("not set"), testing::Not(HasSubstr("UNRELATED"))));
}

TEST(SuiteSecrets, AreKnownByAWordOfTheirName) {
  const auto shown = [](const std::string& name) {
    return first_workload(workload_with("env." + name + " = 'x'")).env.at(name).shown;
  };
  for (const char* name : {"HF_TOKEN", "token", "AWS_SECRET_ACCESS_KEY", "PGPASSWORD", "DB_PASSWD",
                           "GOOGLE_CREDENTIALS", "API_KEY", "SSH_KEY_2", "BASIC_AUTH"}) {
    EXPECT_EQ(shown(name), "(hidden)") << name;
  }
  for (const char* name :
       {"TOKENIZERS_PARALLELISM", "MAX_TOKENS", "AUTHOR", "KEY_LENGTH", "MONKEY"}) {
    EXPECT_EQ(shown(name), "x") << name;
  }
}

TEST(SuiteSecrets, ReachTheProcessButNotWhatIsShown) {
  const Workload workload = first_workload(R"([[workload]]
name = "w"
command = ["app", "--token=${HF_TOKEN}", "${URL}", "${N}"]
setup = "login ${DB_PASSWORD} ${MY_SECRET:-fallback} ${OTHER:-${HF_TOKEN}}"
env = { URL = "u:${HF_TOKEN}@host", DB_PASSWORD = "pw" }
)",
                                           {{"HF_TOKEN", "abc"}, {"N", "8"}});
  EXPECT_THAT(workload.command.argv, ElementsAre("app", "--token=abc", "u:abc@host", "8"));
  EXPECT_EQ(workload.command.shown, "app '--token=${HF_TOKEN}' 'u:${HF_TOKEN}@host' 8");
  EXPECT_EQ(workload.setup.value().argv.at(2), "login pw fallback abc");
  EXPECT_EQ(workload.setup.value().shown, "login ${DB_PASSWORD} ${MY_SECRET} ${HF_TOKEN}");
  EXPECT_EQ(workload.env.at("URL").shown, "u:${HF_TOKEN}@host");
  EXPECT_EQ(workload.env.at("DB_PASSWORD").value, "pw");
}

TEST(SuiteSecrets, AreRefusedInTextThatIsPublishedWhole) {
  const Variables environment{{"HF_TOKEN", "abc"}};
  for (const std::string& text : {std::string("[[workload]]\ncommand = 'a'\nname = '${HF_TOKEN}'"),
                                  workload_with("window = '${HF_TOKEN}'"),
                                  workload_with("ranges.'${HF_TOKEN}'.sync_count.max = 0")}) {
    EXPECT_THAT(mistake_in(text, environment), HasSubstr("'${HF_TOKEN}' would put a secret"));
  }
}

}  // namespace
}  // namespace perfgate::test
