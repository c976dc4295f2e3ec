"""Runs one job of a GitHub workflow or of the GitLab template, under forge_server.py.

    runner.py github|gitlab

job.json in the current folder describes the job. Our action's steps are read from action.yml; only
GitHub's own actions are stood in for. Each step that ran is added to steps.json. With "enterprise",
the workflow is changed as the docs say, and runs on an Enterprise Server.
"""

import base64
import fnmatch
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml
from expressions import evaluate, expand

SOURCE = Path(__file__).resolve().parents[2]
HERE = Path.cwd()
JOB = json.loads(Path("job.json").read_text())
WORKSPACE, TEMP = (Path(tempfile.mkdtemp(dir=HERE)) for _ in range(2))
ENTERPRISE = JOB.get("enterprise", False)

variables = os.environ | JOB.get("env", {})
steps_run = []


def git(*arguments):
    subprocess.run(["git", *arguments], cwd=WORKSPACE, check=True, capture_output=True)


def clone(origin):
    """Only the job's commit, as both forges fetch it."""
    git("init")
    git("fetch", "--depth=1", (HERE / "net.git").as_uri(), JOB.get("ref", JOB["sha"]))
    git("checkout", "FETCH_HEAD")
    git("remote", "add", "origin", origin)


def checkout(inputs):
    clone(variables["GITHUB_SERVER_URL"] + "/acme/net")
    if inputs.get("persist-credentials") != "false":
        login = base64.b64encode(f"x-access-token:{github['token']}".encode()).decode()
        git("config", "http.extraheader", f"AUTHORIZATION: basic {login}")


def upload(inputs):
    artifact = HERE / "artifacts" / str(JOB["run"]) / inputs["name"]
    if inputs.get("overwrite") == "true":
        shutil.rmtree(artifact, ignore_errors=True)
    if any(path.is_file() for path in (WORKSPACE / inputs["path"]).rglob("*")):
        shutil.copytree(WORKSPACE / inputs["path"], artifact, dirs_exist_ok=ENTERPRISE)


def download(inputs):
    assert "name" in inputs or inputs["merge-multiple"] == "true"
    for artifact in (HERE / "artifacts" / str(JOB["run"])).glob("*"):
        if fnmatch.fnmatch(artifact.name, inputs.get("name") or inputs["pattern"]):
            shutil.copytree(artifact, WORKSPACE / inputs["path"], dirs_exist_ok=True)


def resolve(step):
    """As a runner does for every step, before it looks at any condition."""
    if version := re.fullmatch(r"actions/\w+load-artifact@v(\d+)", step.get("uses", "")):
        assert (version[1] == "3") == ENTERPRISE, f"this server refuses {step['uses']}"
        assert not ENTERPRISE or step["with"].keys() <= {"name", "path"}


def run_script(step, context):
    assert "${{" not in step["run"], "a value in a script could act as code"
    files = {name: TEMP / name for name in ("GITHUB_OUTPUT", "GITHUB_PATH")}
    for file in files.values():
        file.write_text("")
    env = variables | files | expand(step.get("env", {}), context)
    steps_run.append({"name": step["name"], "has_token": github["token"] in str(env)})
    shell = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c"]
    code = subprocess.run([*shell, step["run"]], cwd=WORKSPACE, env=env).returncode
    for folder in files["GITHUB_PATH"].read_text().splitlines():
        variables["PATH"] = f"{folder}:{variables['PATH']}"
    lines = files["GITHUB_OUTPUT"].read_text().splitlines()
    context["steps"][step.get("id")] = {"outputs": dict(line.split("=", 1) for line in lines)}
    return code


def run_action(given, results):
    folder = SOURCE / "action/enterprise" if ENTERPRISE else SOURCE
    variables["GITHUB_ACTION_PATH"] = str(folder)
    action = yaml.safe_load((folder / "action.yml").read_text())
    if given.get("package", "").startswith("https://"):
        given["package"] = JOB.get("wheel", "no-wheel-was-released.whl")
    assert given.keys() <= action["inputs"].keys()
    defaults = {name: spec["default"] for name, spec in action["inputs"].items()}
    context = {"github": github, "inputs": expand(defaults, {"github": github}) | given}
    code = run_steps(action["runs"]["steps"], context)
    outputs = expand({name: spec["value"] for name, spec in action["outputs"].items()}, context)
    Path("outputs.json").write_text(json.dumps(outputs))
    results["outputs"] = outputs
    return code


def run_steps(steps, context):
    stand_ins = {"checkout": checkout, "upload-artifact": upload, "download-artifact": download}
    stand_ins["upload-pages-artifact"] = lambda inputs: upload(inputs | {"name": "github-pages"})
    context["steps"] = {}
    for step in steps:
        resolve(step)
    for step in steps:
        if "if" in step and not evaluate(step["if"], context):
            continue
        inputs = expand(step.get("with", {}), context)
        if "run" in step:
            code = run_script(step, context)
        elif step["uses"].startswith("OWNER/perfgate@"):
            results = context["steps"].setdefault(step.get("id"), {})
            code = run_action(inputs | JOB.get("with", {}), results)
        else:
            code = stand_ins[re.fullmatch("actions/(.*)@.*", step["uses"])[1]](inputs)
        if code:
            return code
    return 0


def run_github_job():
    Path("event.json").write_text(json.dumps(JOB["event"]))
    variables.update(
        GITHUB_ACTIONS="true",
        GITHUB_ACTOR="someone",
        GITHUB_BASE_REF="main" if JOB["event_name"] == "pull_request" else "",
        GITHUB_EVENT_NAME=JOB["event_name"],
        GITHUB_EVENT_PATH=str(HERE / "event.json"),
        GITHUB_RUN_ATTEMPT="1",
        GITHUB_RUN_ID=str(JOB["run"]),
        GITHUB_SHA=JOB["sha"],
        GITHUB_STEP_SUMMARY=str(HERE / "summary.md"),
        GITHUB_WORKSPACE=str(WORKSPACE),
        RUNNER_TEMP=str(TEMP),
    )
    workflow = yaml.safe_load((SOURCE / "examples/workflows" / JOB["workflow"]).read_text())
    job = workflow["jobs"][JOB["job"]]
    context = {"github": github, "env": workflow.get("env", {}), **JOB.get("context", {})}
    code = run_steps(job["steps"], context) if evaluate(job.get("if", "always()"), context) else 0
    Path("steps.json").write_text(json.dumps(steps_run))
    return code


def run_gitlab_job():
    jobs = yaml.safe_load((SOURCE / "examples/gitlab/perfgate.yml").read_text())
    job = jobs[JOB.get("job", "perfgate")]
    job = jobs.get(job.get("extends"), {}) | job
    clone((HERE / "net.git").as_uri())
    env = job["variables"] | variables
    env |= {"CI_COMMIT_SHA": JOB["sha"], "CI_DEFAULT_BRANCH": "main"}
    codes = [
        subprocess.run(
            [JOB.get("shell", "sh"), "-ec", "\n".join(job[part])], cwd=WORKSPACE, env=env
        ).returncode
        for part in ("script", "after_script")
    ]
    for kind in ("junit", "codequality"):
        assert (WORKSPACE / job["artifacts"]["reports"][kind]).is_file()
    return codes[0]


if sys.argv[1] == "gitlab":
    sys.exit(run_gitlab_job())
github = {
    "event": JOB["event"],
    "event_name": JOB["event_name"],
    "repository": variables["GITHUB_REPOSITORY"],
    # A real job has it only where a step asks for it.
    "token": variables.pop("GITHUB_TOKEN"),
}
sys.exit(run_github_job())
