"""A throwaway JupyterHub on loopback, from the files in this folder, with Unix users of its own."""

import json
import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
import requests
import websocket

HERE = Path(__file__).resolve().parent
PATIENCE = 300  # seconds
GROUP = "oddslab-trial"


@dataclass
class Person:
    """Someone who does everything through the server that the hub starts for them."""

    name: str
    password: str
    home: Path
    hub: str
    token: str = ""
    kernel: str = ""

    def request(self, method, path, **options):
        with requests.Session() as session:
            session.trust_env = False  # No proxy comes between us and loopback.
            headers = {"Authorization": f"token {self.token}"} if self.token else {}
            return session.request(
                method, self.hub + path, headers=headers, timeout=PATIENCE, **options
            )

    def call(self, method, path, **options):
        response = self.request(method, f"/user/{self.name}/{path}", **options)
        response.raise_for_status()
        return response.json()

    def may_sign_in(self):
        xsrf = {"_xsrf": self.request("GET", "/hub/login").cookies["_xsrf"]}
        form = xsrf | {"username": self.name, "password": self.password}
        return self.request(
            "POST", "/hub/login", data=form, cookies=xsrf, allow_redirects=False
        ).is_redirect

    def take_token(self):
        login = {"auth": {"username": self.name, "password": self.password}}
        response = self.request("POST", f"/hub/api/users/{self.name}/tokens", json=login)
        self.token = response.json()["token"]

    def restart_server(self):
        account = f"/hub/api/users/{self.name}"
        self.request("DELETE", f"{account}/server")
        wait_until(lambda: not self.request("GET", account).json()["pending"])
        self.request("POST", f"{account}/server").raise_for_status()
        wait_until(lambda: self.request("GET", account).json()["server"])
        self.kernel = self.call("POST", "api/kernels")["id"]

    def python(self, code):
        """What the code prints in their kernel, or the name and text of its error."""
        url = f"ws{self.hub[4:]}/user/{self.name}/api/kernels/{self.kernel}/channels"
        header = {"msg_id": secrets.token_hex(), "msg_type": "execute_request", "version": "5.3"}
        content = {"code": code, "silent": False, "stop_on_error": False}
        message = {"header": header, "parent_header": {}, "metadata": {}, "content": content}
        options = {"header": [f"Authorization: token {self.token}"], "http_no_proxy": ["*"]}
        printed = ""
        with closing(websocket.create_connection(url, PATIENCE, **options)) as channel:
            channel.send(json.dumps(message | {"channel": "shell"}))
            while True:
                reply = json.loads(channel.recv())
                if reply["parent_header"].get("msg_id") != header["msg_id"]:
                    continue
                if reply["msg_type"] == "stream":
                    printed += reply["content"]["text"]
                elif reply["msg_type"] == "error":
                    return "{ename}: {evalue}".format(**reply["content"])
                elif reply["content"].get("execution_state") == "idle":
                    return printed.strip()

    def shell(self, command):
        result = self.python(
            f"import json, subprocess; print(json.dumps(subprocess.getstatusoutput({command!r})))"
        )
        status, output = json.loads(result)
        if status:
            raise RuntimeError(f"{self.name}: {command}\n{output}")
        return output


@contextmanager
def trial_hub(members, outsider):
    """Yields the exchange and a Person for each name. The first member is the instructor."""
    with ExitStack() as undo:
        folder = Path(undo.enter_context(tempfile.TemporaryDirectory(prefix="oddslab-hub-")))
        folder.chmod(0o755)
        port, hub_port, proxy_port = _free_ports(3)
        url = f"http://127.0.0.1:{port}"
        # Each fails if the name is taken, so only what is made here is ever removed.
        _run("groupadd", GROUP)
        undo.callback(_run, "groupdel", GROUP)
        people = [Person(n, secrets.token_hex(), folder / n, url) for n in [*members, outsider]]
        for person in people:
            groups = GROUP if person.name in members else ""
            _run("useradd", "-m", "-d", person.home, "-G", groups, person.name)
            undo.callback(_run, "userdel", person.name)
            _run("chpasswd", input=f"{person.name}:{person.password}".encode())
            person.home.chmod(0o755)  # As Debian leaves it.

        exchange, state = folder / "exchange", folder / "state"
        _run(HERE / "make_exchange.sh", members[0], exchange)
        state.mkdir(mode=0o700)
        _copy_config("nbgrader_config.py", folder, f"c.Exchange.root = {str(exchange)!r}")
        _copy_config(
            "jupyterhub_config.py",
            state,
            f"c.JupyterHub.bind_url = {url!r}",
            f"c.JupyterHub.hub_port = {hub_port}",
            f"c.ConfigurableHTTPProxy.api_url = 'http://127.0.0.1:{proxy_port}'",
            f"c.PAMAuthenticator.allowed_groups = {{{GROUP!r}}}",
            f"c.Spawner.environment['JUPYTER_CONFIG_PATH'] = {str(folder)!r}",
        )
        log = undo.enter_context((state / "log").open("wb"))
        command = [sys.executable, "-m", "jupyterhub"]
        environment = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
        hub = psutil.Popen(command, cwd=state, env=environment, stdout=log, stderr=log)
        undo.callback(_stop, hub)
        try:
            wait_until(lambda: hub.poll() is not None or people[0].request("GET", "/hub/api/").ok)
            yield exchange, people
        except Exception:
            print((state / "log").read_text(encoding="utf-8")[-4000:], file=sys.stderr)
            raise


def wait_until(ready):
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with suppress(requests.ConnectionError):
            if ready():
                return
        time.sleep(1)
    raise TimeoutError("The hub did not answer.")


def _run(*command, **options):
    subprocess.run(command, check=True, **options)


def _copy_config(name, folder, *additions):
    text = "\n".join([(HERE / name).read_text(encoding="utf-8"), *additions])
    (folder / name).write_text(text, encoding="utf-8")
    (folder / name).chmod(0o644)


def _free_ports(count):
    with ExitStack() as held:
        servers = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [server.getsockname()[1] for server in servers]


def _stop(hub):
    if hub.poll() is None:
        started = [hub, *hub.children(recursive=True)]
        hub.terminate()
        for process in psutil.wait_procs(started, timeout=20)[1]:
            process.kill()
        psutil.wait_procs(started, timeout=5)
