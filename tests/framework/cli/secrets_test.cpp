#include "tests/framework/cli/fixtures.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

/// Both values end in "s3cr3t". COPY holds the forge's token under an innocent name.
class SecretValues : public LiveTest {
 protected:
  Outcome with_secrets(const std::string& script) const {
    return box.sh(
        "export GITHUB_TOKEN=forge-s3cr3t HF_TOKEN=model-s3cr3t COPY=https://forge-s3cr3t@host\n" +
        script);
  }

  void expect_no_leak(const Outcome& outcome) const {
    EXPECT_THAT(outcome.out + outcome.err, Not(HasSubstr("s3cr3t")));
    EXPECT_THAT(box.sh("grep -rl s3cr3t .").out, IsEmpty());
  }
};

TEST_F(SecretValues, OfAForgeReachNoProgramUnderAnyName) {
  box.write("look", "echo \"[$GITHUB_TOKEN$COPY$HF_TOKEN]\" >> seen");
  host_suite("setup = 'sh look'\ncommand = 'sh look'\nruns = 1");
  ASSERT_THAT(with_secrets("perfgate run s.toml && perfgate profile -o t -- sh look && "
                           "perfgate init -- sh look"),
              Exits(0));
  EXPECT_EQ(box.sh("uniq -c seen | tr -d ' '").out, "4[model-s3cr3t]\n");
}

TEST_F(SecretValues, AreStruckFromLogsAndTheirTails) {
  for (const char* keys : {"command = 'echo \"<$HF_TOKEN>\" ${GITHUB_TOKEN}; false'",
                           "command = 'true'\nsetup = 'echo \"<$HF_TOKEN>\" ${COPY}; false'"}) {
    host_suite(keys);
    const Outcome outcome = with_secrets("perfgate run s.toml");
    EXPECT_THAT(outcome.out, HasSubstr("<************>"));
    expect_no_leak(outcome);
  }
}

TEST_F(SecretValues, AreStruckWhereverTheyLieInALongLog) {
  host_suite("command = 'yes $HF_TOKEN | head -n 200000'\nruns = 1");
  expect_no_leak(with_secrets("perfgate run s.toml"));
  EXPECT_EQ(box.sh("uniq -c perfgate-out/logs/s/w/run-1.log | tr -d ' '").out,
            "200000************\n");
}

TEST_F(SecretValues, StayVariablesInCommandsAndErrors) {
  for (const char* keys : {"command = ['${HF_TOKEN}']", "command = 'true'\ncwd = '${HF_TOKEN}'",
                           "command = ['true', '${HF_TOKEN}', '${COPY}']\nenv.A = '${COPY}'"}) {
    host_suite(std::string(keys) + "\nruns = 1");
    expect_no_leak(with_secrets("perfgate run s.toml; perfgate bless"));
    EXPECT_THAT(box.read("perfgate-out/runs.json"), HasSubstr("${HF_TOKEN}"));
  }
  expect_no_leak(with_secrets(R"(perfgate stats "$HF_TOKEN"
      perfgate init -- true "$HF_TOKEN"
      perfgate profile --stats -o t -- true "$HF_TOKEN"
      perfgate export t --format sqlite -o t.sqlite)"));
  EXPECT_THAT(box.read("perfgate.toml"), HasSubstr(R"(["true", "${HF_TOKEN}"])"));
  EXPECT_THAT(box.read("t.sqlite"), HasSubstr("${HF_TOKEN}"));
}

TEST_F(SecretValues, InUrlsAreHiddenWhileTheWorkloadGetsThem) {
  host_suite(R"(runs = 1
      env = { INDEX = '${DB}', OWN = 'https://u:own-s3cr3t@host/x', PW = 'a' }
      setup = 'echo ${DB}'
      command = 'echo ${DB} ftp://u:${PART}@h $OWN | tee /dev/stderr | sed s/s3cr3t/-/g > seen')");
  expect_no_leak(with_secrets(R"(export DB=postgres://ci:db-s3cr3t@db/main PART=s3cr3t
      sed -i 's/own-s3cr3t/own-${PART}/; s/s3cr3t/s.cr.t/' s.toml
      perfgate bless s.toml; DB=postgres://ci:new-s3cr3t@db/main perfgate run s.toml
      perfgate init -- true "$DB")"));
  EXPECT_EQ(box.read("seen"), "postgres://ci:new--@db/main ftp://u:-@h https://u:own--@host/x\n");
  EXPECT_EQ(box.json("baselines/s/host/w.json").at("env").at("INDEX"), "postgres://ci:***@db/main");
  EXPECT_THAT(box.workload().at("differences"), IsEmpty());
  EXPECT_THAT(box.read("perfgate.toml"), HasSubstr(R"(["true", "${DB}"])"));
}

TEST_F(SecretValues, CannotBecomeANameUnderAnotherVariable) {
  box.write("s.toml", "[[workload]]\nname = '${NAME}'\ncommand = 'true'");
  for (const std::string value : {"$HF_TOKEN", "db://u:s3cr3t@host"}) {
    const Outcome outcome = with_secrets("NAME=" + value + " perfgate run s.toml");
    EXPECT_THAT(outcome.err, HasSubstr("would put a secret"));
    expect_no_leak(outcome);
  }
}

TEST_F(SecretValues, AreMaskedInTheNamesOfKernelsAndRanges) {
  using namespace std::chrono_literals;
  const auto trace = [](Nanos time) {
    return TraceBuilder()
        .range("get https://u:s3cr3t@h", 0us, 10us)
        .range("get https://u:other-s3cr3t@h", 10us, 20us)
        .launch("k_model-s3cr3t", 1us, 2us, time)
        .build();
  };
  record("w", {trace(100us), trace(101us), trace(100us)});
  ASSERT_THAT(with_secrets("perfgate bless s.toml --reason $HF_TOKEN"), Exits(0));
  record("w", {trace(200us), trace(201us), trace(200us)});
  const Outcome outcome = with_secrets("perfgate run s.toml; code=$?; rm -r w; exit $code");
  EXPECT_THAT(outcome, Exits(1));
  EXPECT_THAT(outcome.out, HasSubstr("k_${HF_TOKEN}"));
  expect_no_leak(outcome);
}

TEST_F(SecretValues, AreMaskedInBenchmarksAndTheirMessages) {
  box.write("bench", R"(cat > $PERFGATE_RESULTS <<END
{"benchmarks": [{"name": "get/$HF_TOKEN", "real_time": 1, "cpu_time": 1, "$HF_TOKEN": 2},
  {"name": "put", "error_occurred": true, "error_message": "bad token $HF_TOKEN"}]}
END
)");
  box.write("s.toml", "[[workload]]\nname = 'w'\nsource = 'file'\ncommand = 'sh bench'\nruns = 1");
  expect_no_leak(with_secrets("perfgate run s.toml"));
  EXPECT_THAT(box.read("perfgate-out/runs.json"),
              AllOf(HasSubstr("get/${HF_TOKEN}"), HasSubstr("bad token ${HF_TOKEN}")));
}

TEST_F(SecretValues, AreNotInTheLogOfAGateThatIsKilled) {
  host_suite(R"(command = """echo using $HF_TOKEN
      until grep -q using perfgate-out/logs/s/w/run-1.log; do sleep 0.01; done
      kill -KILL $GATE""")");
  const Outcome outcome = with_secrets("export GATE=$$; exec perfgate run s.toml");
  EXPECT_THAT(outcome, Exits(137));
  EXPECT_EQ(box.read("perfgate-out/logs/s/w/run-1.log"), "using ************\n");
}

TEST_F(SecretValues, DoNotIncludeShortValuesOrPaths) {
  host_suite("command = 'echo $USE_AUTH $SSH_AUTH_SOCK; false'");
  EXPECT_THAT(box.sh("USE_AUTH=true SSH_AUTH_SOCK=/dev/null perfgate run s.toml").out,
              HasSubstr("| true /dev/null"));
}

}  // namespace
}  // namespace perfgate::test
