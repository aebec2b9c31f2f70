"""JupyterHub for one oddslab course on one Linux computer. See docs/hub.md."""

import pwd
import sys
from pathlib import Path

c = get_config()  # noqa: F821
programs = Path(sys.prefix, "bin")

# Only this computer can connect. Put a web server with HTTPS in front, since passwords pass here.
c.JupyterHub.bind_url = "http://127.0.0.1:8000"
c.ConfigurableHTTPProxy.command = [str(programs / "configurable-http-proxy")]

# Members of this Unix group sign in with their Unix passwords. Nobody is a hub administrator.
c.JupyterHub.authenticator_class = "pam"
c.PAMAuthenticator.allowed_groups = {"oddslab"}
c.Authenticator.allow_existing_users = False

# Each person's server runs as their own Unix user, which is what keeps their files apart.
c.JupyterHub.spawner_class = "localprocess"
c.Spawner.cmd = [str(programs / "jupyterhub-singleuser")]
c.Spawner.environment = {"PATH": f"{programs}:/usr/local/bin:/usr/bin:/bin"}
c.Spawner.http_timeout = 120  # A whole class may sign in at once.

# Anyone on this computer could listen to a kernel's TCP ports, so kernels use socket files.
c.Spawner.args = ["--KernelManager.transport=ipc"]


def keep_home_private(spawner):
    """Many systems let everyone read a new home folder, and so the homework in it."""
    home = Path(pwd.getpwnam(spawner.user.name).pw_dir)
    if home.stat().st_mode & 0o077:
        home.chmod(0o700)
    # A socket's path has at most 107 characters, which Jupyter's usual folder nearly uses up.
    spawner.environment["JUPYTER_RUNTIME_DIR"] = str(home / ".kernels")


c.Spawner.pre_spawn_hook = keep_home_private
