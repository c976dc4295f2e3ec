"""The GitLab template.

PERFGATE=build/bin/perfgate gitlab_test.py
"""

import unittest

import yaml
from expressions import evaluate
from project import EXAMPLES, Project


class GitLab(Project):
    def pipeline(self, code, labels="", sha=None, **request):
        self.runs += 1
        request |= {"IID": "7", "TARGET_BRANCH_NAME": "main", "LABELS": labels}
        request["DIFF_BASE_SHA"] = self.sh("git merge-base main change")
        env = {f"CI_MERGE_REQUEST_{name}": value for name, value in request.items()}
        env["CI_PIPELINE_ID"] = str(self.runs)
        self.job(code, "gitlab", sha=sha or self.head, env=env, shell="bash")

    def branch_pipeline(self, code, **env):
        self.runs += 1
        env |= {"CI_COMMIT_BRANCH": "change", "CI_PIPELINE_ID": str(self.runs)}
        return self.job(code, "gitlab", sha=self.head, env=env)

    def merge_request(self, **fields):
        usual = {"iid": 7, "source_project_id": 5, "source_branch": "change", "labels": []}
        return usual | {"target_branch": "main", "diff_refs": None} | fields

    def loosen(self):
        self.write("b.time", "150")
        self.bless()
        self.push()

    def test_joins_the_projects_pipelines_and_starts_none(self):
        jobs = yaml.safe_load((EXAMPLES / "gitlab/perfgate.yml").read_text())
        jobs = {name: jobs.get(job.get("extends"), {}) | job for name, job in jobs.items()}
        # GitLab makes no pipeline of this stage alone. Workflow rules would change the project's.
        self.assertEqual({job.get("stage") for job in jobs.values()}, {".post"})
        self.assertNotIn("workflow", jobs)

        def jobs_with(**variables):
            variables["CI_DEFAULT_BRANCH"] = "main"
            matches = lambda job: any(evaluate(rule["if"], variables) for rule in job["rules"])  # noqa: E731
            return [name for name, job in jobs.items() if matches(job)]

        self.assertEqual(jobs_with(CI_MERGE_REQUEST_IID="7"), ["perfgate"])
        self.assertEqual(jobs_with(CI_COMMIT_BRANCH="change"), ["perfgate"])
        self.assertEqual(jobs_with(CI_COMMIT_TAG="v1"), [])
        self.assertNotIn("perfgate", jobs_with(CI_COMMIT_BRANCH="main"))
        self.assertIn(
            "perfgate", jobs_with(CI_COMMIT_BRANCH="main", CI_OPEN_MERGE_REQUESTS="a/b!7")
        )

    def test_a_branch_pipeline_finds_its_merge_request_and_where_it_left_the_target(self):
        self.loosen()
        # The target's tip has since accepted what the change would need.
        self.sh("git checkout -q main && git checkout change -- suites baselines")
        self.sh("git commit -qm later && git push -q ../net.git main && git checkout -q change")
        self.branch_pipeline(1)
        self.assertEqual(self.comments(), [])
        of_a_fork = self.merge_request(iid=8, source_project_id=6, labels=["perfgate-accept"])
        self.forge(pulls=[of_a_fork, self.merge_request()])
        self.branch_pipeline(1)
        self.expect_comment("perfgate failed", "the terms of base/main count")
        self.forge(pulls=[self.merge_request(labels=["perfgate-accept"])])
        self.branch_pipeline(0, CI_OPEN_MERGE_REQUESTS="acme/net!7,acme/net!3", CI_PROJECT_ID="6")
        self.expect_comment("perfgate passed", "That was accepted")

    def test_a_branch_pipeline_has_the_terms_of_its_own_target_even_without_a_token(self):
        self.loosen()
        self.sh("git push -q ../net.git change:release")
        release = self.head
        self.push()
        for refs in (None, {"head_sha": self.head, "base_sha": release}):
            self.forge(pulls=[self.merge_request(target_branch="release", diff_refs=refs)])
            self.branch_pipeline(0, GITLAB_TOKEN="")
        self.forge(pulls=[self.merge_request(diff_refs={"head_sha": "later", "base_sha": release})])
        self.branch_pipeline(1)
        self.forge(job_token_reads=False)
        self.assertIn("Define GITLAB_TOKEN", self.branch_pipeline(1, GITLAB_TOKEN=""))
        self.branch_pipeline(0, CI_COMMIT_REF_PROTECTED="true")

    def test_a_merge_train_has_the_terms_of_the_entry_ahead(self):
        self.give_paths()
        self.loosen()
        ahead = self.merge
        self.sh("git checkout -qB change main && git commit -q --allow-empty -m own")
        self.sh(f"git checkout -q --detach {ahead} && git merge -q --no-ff -m train change")
        self.sh("git push -q ../net.git HEAD:refs/merge-requests/7/train")
        train, own = self.sh("git rev-parse HEAD change").split()
        self.pipeline(0, sha=train, TARGET_BRANCH_SHA=ahead, SOURCE_BRANCH_SHA=own)
        self.expect_comment(f"perfgate skipped at `{own[:7]}`")

    def test_gates_comments_and_heeds_the_label(self):
        self.push()
        self.pipeline(0)
        self.expect_comment("perfgate passed")
        self.loosen()
        self.pipeline(1, "not-perfgate-accept")
        self.expect_comment("perfgate failed", "the terms of base/main count")
        self.pipeline(0, "bug,perfgate-accept")
        self.expect_comment("perfgate passed", "That was accepted")

    def test_the_default_branch_is_recorded_and_judges_merge_requests(self) -> None:
        for _ in range(3):
            self.land(70)
            self.job(0, "gitlab", job="perfgate-history")
        self.propose(100)
        self.pipeline(1)
        self.expect_comment("perfgate failed", "3 commits of the main branch")


if __name__ == "__main__":
    unittest.main()
