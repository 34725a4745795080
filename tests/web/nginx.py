"""A real nginx that runs the sample of docs/hosting.md."""

import os
import re
import shutil
import socket
import subprocess

from harness import SOURCE_DIR, eventually

NGINX = shutil.which("nginx", path=os.environ["PATH"] + ":/usr/sbin")
CONFIG = """
daemon off; pid nginx.pid;
events {}
http {
    access_log off;
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
    uwsgi_temp_path temp; scgi_temp_path temp;
    %s
}
"""


def start_nginx(test, daemon, prefix=""):
    """Returns its address. The sample changes only its addresses and paths, and loses its TLS."""
    if not NGINX:
        test.skipTest("nginx is not installed")
    folder = test.temp_dir()
    # nginx cannot listen on port 0, but it takes over a socket that is named in its environment.
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        address = listener.getsockname()
        sample = (SOURCE_DIR / "docs/hosting.md").read_text()
        sample = re.search(r"```nginx\n(.*?)```", sample, re.S)[1]
        sample = re.sub(r"listen .*", "listen %s:%d;" % address, sample)
        sample = re.sub(r"ssl_certificate.*", "", sample)
        sample = sample.replace(":7380", f":{daemon.http_port}")
        sample = sample.replace("location /", f"location {prefix}/")
        (folder / "nginx.conf").write_text(CONFIG % sample)
        nginx = subprocess.Popen(
            [NGINX, "-p", folder, "-c", "nginx.conf", "-e", "error.log"],
            env={"NGINX": f"{listener.fileno()};"},
            pass_fds=[listener.fileno()],
        )
    test.addCleanup(nginx.wait)
    test.addCleanup(nginx.terminate)
    eventually((folder / "nginx.pid").exists, "nginx to start")
    return address
