"""The example workflows, and through them action.yml.

PERFGATE=build/bin/perfgate github_test.py [CASE...]
"""

import os
import re
import shutil
import unittest
import zipfile

import yaml
from expressions import evaluate, expand
from project import BENCHMARK, EXAMPLES, PERFGATE, TESTS, Project, suite

READ_ONLY = {"status": 403, "body": {"message": "Resource not accessible by integration"}}


def workflow(name):
    return yaml.safe_load((EXAMPLES / "workflows" / name).read_text())


def labelled(name):
    return {"action": "labeled", "label": {"name": name}}


class PullRequest(Project):
    def test_passes_then_fails_and_keeps_one_comment(self):
        self.push()
        self.gate(0, workflow="minimal.yml", job="perfgate")
        self.expect_comment("perfgate passed")

        self.write("b.time", "150")
        self.push()
        log = self.gate(1)
        self.expect_comment("perfgate failed", "run suites/s.toml --only b", self.head[:7])
        self.assertEqual(self.read("forge.json")["requests"].count("POST"), 1)
        self.assertIn("::error file=suites/s.toml,line=", log)
        self.assertIn("the label 'perfgate-accept'", log)
        self.assertIn("perfgate failed", (self.root / "summary.md").read_text())
        self.assertTrue((self.artifact() / "report.html").is_file())
        outputs = self.read("outputs.json")
        self.assertEqual(outputs["exit-code"], "1")
        self.assertEqual(self.read(outputs["folder"] + "/report.json")["outcome"], "regressed")
        with_token = [step["name"] for step in self.read("steps.json") if step["has_token"]]
        fetching = ["Fetch the base", "Fetch the history", "Fetch the blessed commits"]
        self.assertEqual(with_token, [*fetching, "Comment"])

    def test_a_looser_budget_counts_only_in_the_run_that_the_label_starts(self):
        self.write("b.time", "150")
        self.write("s.toml", suite("90%"))
        self.push()
        self.gate(1)
        self.expect_comment("perfgate failed", "the terms of base/main count")
        self.gate(0, labelled("perfgate-accept"))
        self.expect_comment("perfgate passed", "That was accepted")

        self.push()
        labels = [{"name": "perfgate-accept"}]
        still_on = {"pull_request": {"number": 7, "labels": labels}}
        for event in ({}, labelled("other"), labelled("perfgate-accept") | {"action": "unlabeled"}):
            self.gate(1, still_on | event)

    def test_is_judged_by_the_commit_it_was_merged_onto_not_a_later_one(self):
        self.push()
        self.sh("git checkout main")
        self.write("b.time", "50")
        self.bless()
        self.sh("git commit -am faster && git push ../net.git main")
        self.gate(0)

    def test_measures_the_blessed_commit_if_its_baseline_is_from_another_machine(self):
        self.sh("git checkout main")
        self.bless()
        self.sh("""sed -i 's/"machine": "[^"]*"/"machine": "other"/' baselines/s/*/*.json""")
        self.sh("git commit -am blessed && git commit --allow-empty -m later")
        self.sh("git checkout change && git rebase main")
        self.write("b.time", "110")
        self.push()
        self.gate(1)
        self.expect_comment("was measured here")

    def test_warns_if_the_checkout_is_not_the_merge_commit(self):
        warning = "::warning title=perfgate::the checkout is not the pull request's merge commit"
        self.push()
        self.assertNotIn(warning, self.gate(0))
        self.assertIn(warning, self.gate(0, ref=self.head))

    def test_is_seen_to_remove_a_suite(self):
        self.sh("git checkout main")
        self.write("t.toml", suite())
        self.sh("git add . && git commit -m t && git checkout -B change && git rm suites/t.toml")
        self.push()
        self.assertIn(
            "::warning title=perfgate::this change removes the suite suites/t", self.gate(0)
        )

    def test_inputs_are_words_and_never_code(self):
        self.sh("git mv suites/s.toml 'suites/a b.toml'")
        self.push()
        inputs = {"suites": "'suites/a b*.toml'\n", "args": "--only '$(echo a);'", "token": ""}
        self.assertIn("no workload matches '$(echo a);'", self.gate(2, inputs=inputs))
        self.gate(0, inputs=inputs | {"args": "--only a --strict"})
        self.assertEqual(self.comments(), [])

    def test_a_push_is_judged_by_its_own_terms_and_posts_nothing(self):
        self.write("b.time", "150")
        self.bless()
        self.push()
        self.gate(0, event_name="push")
        self.assertEqual(self.read("forge.json")["requests"], [])


class MergeQueue(Project):
    def enqueue(self, base="main", labels=()):
        """Rebases the change onto `base`, as a queue may, and returns what its job needs."""
        self.sh("git add . && git commit -q --allow-empty -m change && git checkout -q --detach")
        self.sh(f"git commit -q --allow-empty -m more && git rebase -q --keep-empty {base}")
        base, self.merge = self.sh(f"git rev-parse {base} HEAD").split()
        ref = f"refs/heads/gh-readonly-queue/main/pr-7-{base}"
        self.sh(f"git push -qf ../net.git main HEAD:{ref} && git checkout -q change")
        self.runs += 1
        pull = {"number": 7, "base": {"ref": "main"}, "head": {"sha": "abc"}}
        self.forge(pulls=[pull | {"labels": [{"name": name} for name in labels]}])
        group = {"base_sha": base, "base_ref": "refs/heads/main", "head_ref": ref}
        event = {"merge_group": group, "repository": {"default_branch": "main"}}
        job = {"workflow": "pull-request.yml", "job": "gate", "event_name": "merge_group"}
        return job | {"event": event, "env": {"GITHUB_REF": ref}}

    def test_has_the_bases_terms_unless_the_pull_request_has_the_label(self):
        self.write("b.time", "150")
        self.write("s.toml", suite("90%"))
        self.job(1, **self.enqueue(labels=["other"]))
        self.assertIn("the terms of base/main count", (self.root / "summary.md").read_text())
        self.assertEqual(self.read("forge.json")["requests"], ["GET"])
        accepted = self.enqueue(labels=["perfgate-accept"])
        self.job(0, **accepted)
        self.forge(faults=[READ_ONLY | {"method": "GET"}])
        self.assertIn("labels could not be read", self.job(1, **accepted))

    def test_is_judged_by_the_entry_ahead_and_measures_what_that_touches(self):
        self.give_paths()
        self.sh("git checkout -qb ahead")
        self.write("b.time", "150")
        self.bless()
        self.sh(
            "git checkout baselines/s/*/a.json && git commit -qam ahead && git checkout -q change"
        )
        job = self.enqueue("ahead")
        self.job(0, **job)
        report = self.read(self.artifact() / "report.json")
        self.assertEqual([workload["name"] for workload in report["workloads"]], ["b"])
        self.job(0, **job, **{"with": {"args": "--against perfgate/base"}})

    def test_is_never_recorded(self):
        self.job(0, **self.enqueue())
        self.assertEqual(self.sh("git -C ../net.git branch --list perfgate-history"), "")
        add = f"GITHUB_EVENT_NAME=merge_group perfgate history add --from {self.artifact()}"
        self.assertIn("never recorded", self.sh(f"! {add} 2>&1"))

    def test_entries_do_not_cancel_each_other_and_pushes_do(self):
        def group(settings, sha, event):
            return expand(settings, {"github": {"sha": sha, "event": event}})["group"]

        pull = {"pull_request": {"number": 7}}
        for name in ("pull-request.yml", "shards.yml", "paths.yml", "gpu-models.yml"):
            with self.subTest(name):
                # YAML reads the key `on` as true.
                self.assertIn("merge_group", workflow(name)[True])
                settings = workflow(name)["concurrency"]
                self.assertNotEqual(group(settings, "a", {}), group(settings, "b", {}))
                self.assertEqual(group(settings, "a", pull), group(settings, "b", pull))


class Paths(Project):
    def runner_for(self, **inputs):
        """Runs the job `plan`, and returns where the next job runs."""
        self.gate(0, workflow="paths.yml", job="plan", inputs=inputs)
        needs = {"needs": {"plan": {"outputs": self.read("outputs.json")}}}
        return evaluate(workflow("paths.yml")["jobs"]["run"]["runs-on"], needs)

    def test_a_change_that_touches_none_takes_no_gpu_and_still_reports(self):
        self.give_paths()
        self.write("b.time", "150")
        self.push()
        self.assertEqual(self.runner_for(), "gpu")
        self.gate(1, workflow="paths.yml", job="run")
        self.expect_comment("perfgate failed", "**Skipped:** `s/a`")

        self.write("b.time", "100")
        self.write("notes.md", "words")
        self.push()
        self.assertEqual(self.runner_for(), "ubuntu-latest")
        self.assertEqual(self.runner_for(skip="false"), "gpu")
        self.gate(0, workflow="paths.yml", job="run")
        self.expect_comment("perfgate skipped", "2 workloads were not measured")
        self.assertNotRegex(self.comments()[0], "passed|failed")

    def test_the_required_check_passes_only_with_the_run(self):
        self.push()
        self.assertEqual(evaluate(workflow("paths.yml")["jobs"]["run"]["runs-on"], {}), "gpu")
        for result, code in (("success", 0), ("failure", 1), ("skipped", 1), ("cancelled", 1)):
            self.gate(code, workflow="paths.yml", context={"needs": {"run": {"result": result}}})


class Forks(Project):
    def relay(self, code, repository="fork/net", **job):
        run = {"id": self.runs, "run_attempt": 1, "event": "pull_request", "head_sha": self.head}
        run["head_repository"] = {"full_name": repository}
        head = {"sha": self.head, "repo": run["head_repository"]}
        self.forge(pulls=[{"number": 7, "head": head}])
        job |= {"workflow": "fork-comment.yml", "job": "comment", "event_name": "workflow_run"}
        return self.job(code, event={"workflow_run": run}, run=99, **job)

    def test_a_read_only_token_changes_no_verdict_and_another_job_comments(self):
        for time, code in (("100", 0), ("150", 1)):
            self.write("b.time", time)
            self.push()
            self.forge(faults=[READ_ONLY | {"method": "POST"}])
            self.assertIn("the report was not posted", self.gate(code))
            self.assertEqual(self.comments(), [])
        self.relay(0, "acme/net")
        self.assertEqual(self.comments(), [])
        self.relay(0)
        self.expect_comment("perfgate failed", f"/actions/runs/{self.runs}>")

    def test_the_gates_of_several_gpu_models_share_the_comment(self):
        self.push()
        for gpu in ("h100", "l4"):
            self.gate(0, workflow="gpu-models.yml", context={"matrix": {"gpu": gpu}})
        self.expect_comment("2 passed", "`perfgate-h100`", "`perfgate-l4`")
        direct = self.comments()
        self.relay(0)
        self.assertEqual(self.read("forge.json")["elsewhere"], 0)
        # Each job has its own port, which is in the links.
        self.assertEqual(*(re.sub(r":\d+/", "", body) for body in direct + self.comments()))

    def test_no_workflow_of_pull_requests_needs_what_a_fork_lacks(self):
        version = self.sh("perfgate --version").split()[-1]
        for file in (EXAMPLES / "workflows").iterdir():
            with self.subTest(file.name):
                self.assertNotRegex(file.read_text(), r"\b(vars|secrets)\.\w")
                for wheel in re.findall(r"\S+\.whl", file.read_text()):
                    self.assertIn(f"/v{version}/perfgate_cuda-{version}-", wheel)

    def test_only_a_valid_report_is_posted(self):
        self.push()
        self.assertIn("left no report", self.relay(0))
        self.artifact().mkdir(parents=True)
        (self.artifact() / "report.md").write_text("@everyone")
        (self.artifact() / "report.json").write_text('{"schema": 1}')
        self.relay(2)
        self.assertEqual(self.comments(), [])


class Shards(Project):
    def shard(self, index, code, **job):
        context = {"matrix": {"index": index}, "strategy": {"job-total": 3}}
        self.gate(code, workflow="shards.yml", job="shard", context=context, **job)

    def test_merge_to_one_verdict_and_one_comment(self):
        self.write("b.time", "150")
        self.push()
        self.assertIn("no shard left an artifact", self.gate(2, workflow="shards.yml"))
        self.shard(1, 0)
        self.shard(3, 0)
        self.assertIn("shard 2/3 is missing", self.gate(2, workflow="shards.yml"))
        self.shard(2, 1)
        self.assertEqual(self.comments(), [])
        self.gate(1, workflow="shards.yml")
        self.expect_comment("perfgate failed", "s/a", "s/b")
        workloads = self.read(self.artifact() / "report.json")["workloads"]
        self.assertEqual([workload["suite_file"] for workload in workloads], ["suites/s.toml"] * 2)

    def test_of_a_fork_merge_on_a_runner_that_has_no_perfgate(self):
        if shutil.which("perfgate", path=os.defpath):
            self.skipTest("this system has perfgate installed")
        self.give_paths()
        self.write("b.time", "150")
        self.push()
        for index, code in ((1, 0), (2, 1), (3, 0)):
            self.shard(index, code)
        self.forge(faults=[READ_ONLY | {"method": "POST"}])
        self.gate(1, workflow="shards.yml", env={"PATH": os.defpath}, wheel=Setup.wheel(self))
        Forks.relay(self, 0)
        self.expect_comment("1 failed; 1 skipped", "s/a", "s/b")


class Enterprise(Project):
    def test_its_action_is_the_generated_one(self):
        folder = TESTS.parent / "action/enterprise"
        self.sh(f"{folder}/generate ../generated.yml")
        generated = (self.root / "generated.yml").read_text()
        self.assertEqual(generated, (folder / "action.yml").read_text())

    def test_gates_merges_and_comments_for_forks_with_the_old_artifact_actions(self):
        self.write("b.time", "150")
        self.push()
        for index, code in ((1, 0), (2, 1), (3, 0)):
            Shards.shard(self, index, code, enterprise=True)
        self.gate(1, workflow="shards.yml", enterprise=True)
        self.expect_comment("perfgate failed", "s/a", "s/b")
        Forks.relay(self, 0, enterprise=True)
        self.expect_comment("perfgate failed", "s/a", "s/b")


class Blessing(Project):
    def test_commits_baselines_that_count_once_they_are_accepted(self):
        self.write("b.time", "150")
        self.push()
        dispatch = {"workflow": "bless.yml", "event_name": "workflow_dispatch", "event": {}}
        dispatch |= {"sha": self.head, "env": {"GITHUB_REF": "refs/heads/change"}}
        dispatch |= {"context": {"inputs": {"reason": '"$(why)"'}}}
        self.job(0, job="measure", **dispatch)
        self.job(0, job="commit", **dispatch)
        self.sh("git pull --ff-only ../net.git change")
        self.assertIn(r'"reason": "\"$(why)\""', self.sh("grep -rh reason baselines"))
        self.assertEqual(self.sh("git log -1 --format=%b"), '"$(why)"')
        self.push()
        self.gate(1)
        self.gate(0, labelled("perfgate-accept"))
        self.expect_comment("replaces its baseline. That was accepted")


class History(Project):
    def record(self, time: int, code: int = 0) -> str:
        return self.job(code, workflow="history.yml", job="record", **self.land(time))

    def records(self) -> int:
        return int(self.sh("git -C ../net.git rev-list --count perfgate-history"))

    def test_pushes_are_recorded_and_judge_pull_requests_and_their_gain_is_blessed(self) -> None:
        for _ in range(5):
            self.record(70)
        self.propose(100)
        self.gate(1)
        self.expect_comment("perfgate failed", "5 commits of the main branch", "**Trend:**")
        self.expect_comment("base/main --history refs/remotes/origin/perfgate-history")
        self.gate(0, inputs={"history": ""})
        self.assertEqual(self.records(), 5)

        weekly = {"event_name": "schedule", "event": {}, "sha": self.sh("git rev-parse main")}
        self.job(0, workflow="dashboard.yml", job="draw", **weekly)
        page = (self.artifact("github-pages") / "index.html").read_text()
        self.assertIn("Its gain has lasted", page)

        (self.root / "gh").write_text('#!/bin/sh\necho "$@" >>"$HOME/gh.log"\n')
        (self.root / "gh").chmod(0o755)
        self.env["PATH"] = f"{self.root}:{self.env['PATH']}"
        self.job(0, workflow="bless-gains.yml", job="measure", **weekly)
        needs = {"needs": {"measure": {"outputs": {"gains": "--only=s/b"}}}}
        self.job(0, workflow="bless-gains.yml", job="propose", context=needs, **weekly)
        self.assertIn("pr create --head perfgate-gains", (self.root / "gh.log").read_text())
        changed = self.sh("git -C ../net.git diff --name-only main perfgate-gains")
        self.assertEqual(changed, "baselines/s/unknown/b.json")

    def test_only_the_default_branch_is_recorded_whatever_its_verdict(self) -> None:
        self.record(150, code=1)
        other = self.land(100) | {"env": {"GITHUB_REF": "refs/heads/other"}}
        self.job(0, workflow="history.yml", job="record", **other)
        self.sh("git -C ../net.git config http.receivepack false")
        self.assertIn("the run was not recorded", self.record(100))
        self.assertEqual(self.records(), 1)


class Setup(Project):
    def wheel(self):
        """Stands for ours, and like it installs a program named perfgate."""
        wheel = self.root / "stand_in-1-py3-none-any.whl"
        program = zipfile.ZipInfo("stand_in-1.data/scripts/perfgate")
        program.external_attr = 0o100755 << 16
        with zipfile.ZipFile(wheel, "w") as files:
            files.writestr(program, f'#!/bin/sh\nexec "{PERFGATE}" "$@"\n')
            info = "stand_in-1.dist-info"
            files.writestr(f"{info}/METADATA", "Metadata-Version: 2.1\nName: stand-in\nVersion: 1")
            files.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
            files.writestr(f"{info}/RECORD", "")
        return str(wheel)

    def test_installs_the_package_and_leaves_the_workloads_their_python(self):
        self.write("benchmark.sh", BENCHMARK + 'command -v python3 >"$HOME/python"')
        self.push()
        self.env["PATH"] = os.defpath
        if shutil.which("perfgate", path=os.defpath):
            self.skipTest("this system has perfgate installed")
        self.gate(0, inputs={"package": self.wheel()})
        self.assertEqual((self.root / "python").read_text().strip(), self.sh("command -v python3"))

    def test_works_on_a_checkout_of_another_user(self):
        self.push()
        self.gate(0, env={"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"})
        self.assertTrue(self.sh("git config --global safe.directory"))

    def test_mistakes_are_explained(self):
        self.push()
        for inputs, cause in (
            ({"command": "gate"}, "unknown command 'gate'"),
            ({"command": "comment"}, "is for a workflow_run job"),
            ({"shard": "2"}, "'2' names no shard"),
            ({"shard": "1/2", "command": "bless"}, "'shard' is for"),
            ({"skip": "no"}, "write true or false"),
            ({"artifact": "a/b"}, "cannot name an artifact"),
            ({"suites": " "}, "'suites' is empty"),
            ({"suites": "nowhere/*.toml"}, "nowhere/*.toml"),
            ({"args": "--only 'a"}, "a quote is not closed"),
        ):
            with self.subTest(inputs):
                self.assertIn(cause, self.gate(2, inputs=inputs))
        self.assertIn("use pull_request,", self.gate(2, event_name="pull_request_target"))
        log = self.gate(2, inputs={"command": "run"}, workflow="shards.yml")
        self.assertIn("there is no git checkout", log)


if __name__ == "__main__":
    unittest.main()
