"""A scratch repository with a suite, whose CI jobs run against a loopback forge."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
EXAMPLES = TESTS.parent / "examples"
PREFIX = os.environ.get("PERFGATE_TEST_PREFIX")
PERFGATE = Path(f"{PREFIX}/bin/perfgate" if PREFIX else os.environ["PERFGATE"]).resolve()

# A benchmark that reports the time in the file named after it, so that no verdict rests on a clock.
BENCHMARK = """
printf '{"context": {}, "benchmarks": [{"name": "BM", "run_type": "iteration", "iterations": 1,
  "real_time": %s, "cpu_time": 1, "time_unit": "us"}]}' "$(cat "$1")" >"$PERFGATE_RESULTS"
"""
WORKLOAD = """
[[workload]]
name = "{name}"
source = "file"
command = ["sh", "benchmark.sh", "{name}.time"]
runs = 3
warmup = 0
{paths}
benchmarks.BM.real_time = {{ max_increase = "{limit}" }}
"""


def suite(limit="5%", paths=""):
    return "".join(WORKLOAD.format(name=name, limit=limit, paths=paths) for name in "ab")


class Project(unittest.TestCase):
    """`main` has the suite `s` and its baselines, and the branch `change` is checked out."""

    def setUp(self):
        self.root = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.root)
        self.tree = self.root / "tree"
        (self.tree / "suites").mkdir(parents=True)
        self.env = {
            "GIT_CONFIG_NOSYSTEM": "1",
            "HOME": str(self.root),
            "PATH": f"{PERFGATE.parent}:{os.defpath}",
        }
        self.runs = 0
        self.sh("git config --global user.name t && git config --global user.email t@example.com")
        self.sh("git init --bare ../net.git && git init -b main")
        self.write("benchmark.sh", BENCHMARK)
        self.write("s.toml", suite())
        self.write("a.time", "100")
        self.write("b.time", "100")
        self.bless()
        self.sh("git add . && git commit -m base && git checkout -b change")

    def sh(self, script):
        done = subprocess.run(
            script, shell=True, cwd=self.tree, env=self.env, capture_output=True, text=True
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout.strip()

    def write(self, name, text):
        (self.tree / "suites" / name).write_text(text)

    def bless(self):
        self.sh("perfgate bless suites/*.toml --out ../blessed")

    def read(self, name):
        return json.loads((self.root / name).read_text())

    def give_paths(self):
        """On main, the workloads come to depend on `lib`, beside the files that they name."""
        self.sh("git checkout -q main && echo 1 >lib")
        self.write("s.toml", suite(paths='paths = ["/lib"]'))
        self.sh("git add . && git commit -qm paths && git checkout -qB change")

    def push(self):
        """Commits the change and, as a forge does, merges it onto main. This starts a run."""
        self.head, self.merge = self.sh(
            "git add . && git commit -q --allow-empty -m change && git checkout -q --detach main &&"
            "git merge -q --no-ff -m merge change && git rev-parse change HEAD &&"
            "git push -qf ../net.git main change HEAD:refs/pull/7/merge && git checkout -q change"
        ).split()
        self.runs += 1

    def land(self, time: int) -> dict[str, object]:
        """Pushes a commit to main, and returns what a job of that push needs."""
        self.sh("git checkout -q main")
        self.write("b.time", str(time))
        self.sh(f"git commit -qam {self.runs} --allow-empty && git push -q ../net.git main")
        self.runs += 1
        self.merge = self.sh("git rev-parse HEAD")
        event = {"repository": {"default_branch": "main"}}
        return {"event_name": "push", "event": event, "env": {"GITHUB_REF": "refs/heads/main"}}

    def propose(self, time: int) -> None:
        self.sh("git checkout -qB change main")
        self.write("b.time", str(time))
        self.push()

    def job(self, code, platform="github", **job):
        """Runs the job, expects its exit code, and returns its log."""
        (self.root / "job.json").write_text(json.dumps({"run": self.runs, "sha": self.merge} | job))
        forge = [sys.executable, TESTS / "reporters/forge/forge_server.py", platform]
        done = subprocess.run(
            [*forge, sys.executable, TESTS / "action/runner.py", platform],
            cwd=self.root,
            env=self.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.assertNotIn("Traceback", done.stdout)
        self.assertEqual(done.returncode, code, done.stdout)
        return done.stdout

    def gate(self, code, event=None, inputs=None, **job):
        """A job of a pull request; by default that of pull-request.yml, after a push."""
        pull = {"action": "synchronize", "pull_request": {"number": 7, "head": {"sha": self.head}}}
        usual = {"workflow": "pull-request.yml", "job": "gate", "event_name": "pull_request"}
        return self.job(code, event=pull | (event or {}), **usual | job | {"with": inputs or {}})

    def forge(self, **state):
        (self.root / "forge.json").write_text(json.dumps(state))

    def comments(self):
        return [comment["body"] for comment in self.read("forge.json")["comments"]]

    def expect_comment(self, *parts):
        (body,) = self.comments()
        for part in parts:
            self.assertIn(part, body)

    def artifact(self, name="perfgate"):
        return self.root / "artifacts" / str(self.runs) / name
