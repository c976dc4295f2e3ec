#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "framework/importers/sqlite/importers.hpp"
#include "framework/system/atomic_file.hpp"
#include "framework/system/process.hpp"
#include "tests/framework/importers/sqlite/databases.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate {
namespace {

using ::testing::HasSubstr;

class NsysReport : public test::WithDatabases {
 protected:
  NsysReport() { ::setenv("PATH", path("bin").c_str(), 1); }
  ~NsysReport() override { ::setenv("PATH", old_path_.c_str(), 1); }

  void install_nsys(const std::string& script) {
    write_file(path("bin/nsys"), "#!/bin/sh\nPATH=/usr/bin:/bin\n" + script);
    std::filesystem::permissions(path("bin/nsys"), std::filesystem::perms::owner_all);
  }

  Path report(const std::string& name) {
    write_file(path(name), "NVIDIA Tegra Profiler Report 2025@1@1@1v0.");
    return path(name);
  }

  std::string error() {
    return test::error_of([&] { nsys_report_importer().read(report("my run.nsys-rep")); });
  }

 private:
  std::string old_path_ = current_variables()["PATH"];
};

TEST_F(NsysReport, IsRecognisedByContent) {
  EXPECT_TRUE(recognises(nsys_report_importer(), report("results")));
  write_file(path("other.nsys-rep"), "NVIDIA");
  EXPECT_FALSE(recognises(nsys_report_importer(), path("other.nsys-rep")));
}

TEST_F(NsysReport, IsExportedToAFolderThatIsThenRemoved) {
  const Path ready = exported(test::TraceBuilder().kernel("k", Nanos(1), Nanos(2)).build());
  install_nsys(R"([ "$1 $2 $3 $4" = "export --type sqlite --output" ] || exit 1
                  case "$6" in *.nsys-rep) grep -q Tegra "$6" || exit 1;; *) exit 1;; esac
                  printf %s "$5" > ')" +
               path("output").string() + "'\n" + "cp '" + ready.string() + "' \"$5\"");
  for (const char* name : {"my run.nsys-rep", "results"}) {
    EXPECT_EQ(nsys_report_importer().read(report(name)).kernels.size(), 1U);
    EXPECT_FALSE(std::filesystem::exists(Path(read_file(path("output"))).parent_path()));
  }
}

TEST_F(NsysReport, WithoutNsysGivesTheCommand) {
  EXPECT_THAT(error(),
              HasSubstr("nsys export --type sqlite --output '" + path("my run.sqlite").string() +
                        "' '" + path("my run.nsys-rep").string() + "'"));
}

TEST_F(NsysReport, PassesOnWhyNsysFailed) {
  install_nsys(R"(printf '[1%%]\r[2%%]\rinvalid version\n' >&2; touch "$5"; exit 1)");
  EXPECT_THAT(error(), HasSubstr("nsys export failed: invalid version |"));
  install_nsys("exit 0");
  EXPECT_THAT(error(), HasSubstr("nsys export failed |"));
}

}  // namespace
}  // namespace perfgate
