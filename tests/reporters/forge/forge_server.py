"""Runs a command as a CI job would, against a forge that lives on loopback for that long.

    forge_server.py github|gitlab COMMAND...

forge.json in the current folder holds the forge's state before and after. Its "faults" are canned
answers, each for the next requests with its method. With "applied", the request takes effect too.
The first "together" writes are held until all have come, so each is made from the same reading.
The repository net.git in that folder is served as /acme/net, to those who have the token, and so
are the folders artifacts/RUN/NAME.
"""

import base64
import io
import json
import os
import re
import subprocess
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

TOKEN = "test-token-0123456789"
JOB_TOKEN = "job-token-0123456789"
GIT_LOGIN = f"x-access-token:{TOKEN}".encode()
PAGE = 20
GITHUB = sys.argv[1] == "github"
STATE_FILE = Path("forge.json")
state = {"comments": [], "faults": [], "pulls": [], "requests": [], "elsewhere": 0}
state |= json.loads(STATE_FILE.read_text()) if STATE_FILE.exists() else {}
lock = threading.Lock()
writers = threading.Barrier(state.pop("together", 1))
held_writes = iter(range(writers.parties))
ARTIFACTS = sorted(Path("artifacts").glob("*/*"))

if GITHUB:
    LIST = r"/api/v3/(?:repos/acme/net|repositories/5)/issues/7/comments"
    ONE = r"/api/v3/repos/acme/net/issues/comments/(\d+)"
    ME, UPDATE, LIMIT = "github-actions[bot]", "PATCH", 65_536
else:
    LIST = r"/api/v4/projects/(?:5|acme%2Fnet)/merge_requests/7/notes"
    ONE = LIST + r"/(\d+)"
    ME, UPDATE, LIMIT = "project_5_bot", "PUT", 1_000_000


def shown(comment):
    name = comment["author"]
    author = {"user": {"login": name}} if GITHUB else {"author": {"username": name}}
    return {"id": comment["id"], "body": comment["body"], **author}


def page_of(items, url):
    page = int(parse_qs(url.query).get("page", ["1"])[0])
    base = origin + url.path.replace("repos/acme/net", "repositories/5")
    links = [f'<{base}?page=1>; rel="first"']
    if page * PAGE < len(items):
        links.append(f'<{base}?page={page + 1}>; rel="next"')
    return 200, items[(page - 1) * PAGE : page * PAGE], {"Link": ", ".join(links)}


def answer(method, url, body):
    comments = state["comments"]
    if re.fullmatch(r"/api/v\d/user", url.path):
        if not GITHUB:
            return 200, {"username": ME}, {}
        if "user" in state:
            return 200, {"login": state["user"]}, {}
        return 403, {"message": "Resource not accessible by integration"}, {}
    if re.fullmatch(r"/api/v3/(repos/acme/net|repositories/5)/pulls", url.path):
        return page_of(state["pulls"], url)
    if one := re.fullmatch(r".*/(?:net/pulls|(?:5|acme%2Fnet)/merge_requests)/(\d+)", url.path):
        found = [
            pull for pull in state["pulls"] if pull.get("number", pull.get("iid")) == int(one[1])
        ]
        return (200, found[0], {}) if found else (404, {"message": "Not Found"}, {})
    if url.path == "/api/v4/projects/5/merge_requests":
        branches = parse_qs(url.query)["source_branch"]
        return page_of([pull for pull in state["pulls"] if pull["source_branch"] in branches], url)
    if run := re.fullmatch(r"/api/v3/repos/acme/net/actions/runs/(\d+)/artifacts", url.path):
        own = [
            (number, path) for number, path in enumerate(ARTIFACTS) if path.parent.name == run[1]
        ]
        return 200, {"artifacts": [{"id": number, "name": path.name} for number, path in own]}, {}
    if artifact := re.fullmatch(r"/api/v3/repos/acme/net/actions/artifacts/(\d+)/zip", url.path):
        return 302, None, {"Location": f"{origin_of(other)}/storage/{artifact[1]}"}
    if len(body) > state.get("limit", LIMIT):
        return 422, {"message": "Validation Failed", "errors": ["Body is too long"]}, {}
    if re.fullmatch(LIST, url.path) and method == "GET":
        return page_of([shown(c) for c in (comments if GITHUB else comments[::-1])], url)
    if re.fullmatch(LIST, url.path) and method == "POST":
        number = max((c["id"] for c in comments), default=3_000_000_000) + 1
        comments.append({"id": number, "author": state.get("user", ME), "body": body})
        return 201, shown(comments[-1]), {}
    one = re.fullmatch(ONE, url.path)
    comment = next((c for c in comments if one and c["id"] == int(one[1])), None)
    if comment and method == UPDATE:
        comment["body"] = body
        return 200, shown(comment), {}
    if comment and method == "DELETE":
        comments.remove(comment)
        return 204, None, {}
    return 404, {"message": "Not Found"}, {}


def archive_of(folder):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for file in folder.rglob("*"):
            archive.write(file, file.relative_to(folder))
    return data.getvalue()


def git_answer(method, url, headers, sent):
    scheme, _, login = headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "basic" or base64.b64decode(login) != GIT_LOGIN:
        return 401, b"", {"WWW-Authenticate": 'Basic realm="forge"'}
    request = {
        "PATH": os.environ["PATH"],
        "GIT_HTTP_EXPORT_ALL": "1",
        "GIT_PROJECT_ROOT": str(Path.cwd()),
        "GIT_PROTOCOL": headers.get("Git-Protocol", ""),
        "PATH_INFO": url.path.replace("/acme/net/", "/net.git/"),
        "QUERY_STRING": url.query,
        "REQUEST_METHOD": method,
        "REMOTE_USER": ME,
        "CONTENT_TYPE": headers.get("Content-Type", ""),
        "HTTP_CONTENT_ENCODING": headers.get("Content-Encoding", ""),
    }
    reply = subprocess.check_output(["git", "http-backend"], input=sent, env=request)
    head, _, data = reply.partition(b"\r\n\r\n")
    return 200, data, dict(line.split(": ", 1) for line in head.decode().splitlines())


class Handler(BaseHTTPRequestHandler):
    def decide(self, body):
        if self.server is other:
            state["elsewhere"] += 1
            return 200, [], {}
        state["requests"].append(self.command)
        name, value = ("Authorization", f"Bearer {TOKEN}") if GITHUB else ("PRIVATE-TOKEN", TOKEN)
        as_job = self.headers["JOB-TOKEN"] == JOB_TOKEN and state.get("job_token_reads", True)
        if self.headers[name] != value and not (as_job and self.command == "GET"):
            return 401, {"message": f"Bad credentials: {self.headers[name]}"}, {}
        fault = next((f for f in state["faults"] if f["method"] == self.command), None)
        if fault is None:
            return answer(self.command, urlsplit(self.path), body)
        fault["times"] = fault.get("times", 1) - 1
        if fault["times"] == 0:
            state["faults"].remove(fault)
        if fault.get("applied"):
            answer(self.command, urlsplit(self.path), body)
        places = {"own": origin, "other": origin_of(other), "path": self.path}
        headers = {k: v.format(**places) for k, v in fault.get("headers", {}).items()}
        return fault["status"], fault.get("body", {"message": "A fault"}), headers

    def serve(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path.startswith("/acme/net/"):
            status, data, headers = git_answer(
                self.command, urlsplit(self.path), self.headers, sent
            )
        elif self.path.startswith("/storage/") and "Authorization" not in self.headers:
            status, data, headers = 200, archive_of(ARTIFACTS[int(Path(self.path).name)]), {}
        else:
            if sent and next(held_writes, None) is not None:
                writers.wait(60)
            with lock:
                status, body, headers = self.decide(json.loads(sent)["body"] if sent else "")
            data = b"" if body is None else json.dumps(body).encode()
        if status == 0:
            return
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(data)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = do_PATCH = do_PUT = do_DELETE = serve  # noqa: N815

    def log_message(self, *_):
        pass


def start():
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


def origin_of(server):
    return f"http://127.0.0.1:{server.server_port}"


origin, other = origin_of(start()), start()
foreign = re.compile(r"CI_|GITHUB_|GITLAB_|PERFGATE_COMMENT|.*_proxy$", re.IGNORECASE)
job = {name: value for name, value in os.environ.items() if not foreign.match(name)}
if GITHUB:
    job |= {"GITHUB_API_URL": f"{origin}/api/v3", "GITHUB_SERVER_URL": origin}
    job |= {"GITHUB_REPOSITORY": "acme/net", "GITHUB_TOKEN": TOKEN}
else:
    job |= {"CI_API_V4_URL": f"{origin}/api/v4", "CI_PROJECT_ID": "5", "GITLAB_TOKEN": TOKEN}
    job |= {"CI_JOB_TOKEN": JOB_TOKEN}
job["PERFGATE_COMMENT_WAIT_MS"] = "0"
code = subprocess.run(sys.argv[2:], env=job, check=False).returncode
STATE_FILE.write_text(json.dumps(state))
sys.exit(code)
