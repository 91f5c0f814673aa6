"""A PostgreSQL server of the tests' own, on loopback, from the programs that Debian's `postgresql` installs."""

import contextlib
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

PASSWORD = "t0p@sec/ret:%41#word"
ACCOUNT = "postgres" if os.geteuid() == 0 else None  # the server refuses to run as root


class Postgres:
    def __init__(self, programs, folder):
        self.programs, self.folder = programs, folder
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"postgresql://analyst:${{TEST_PASSWORD}}@127.0.0.1:{self.port}/postgres"
        (folder / "password").write_text(PASSWORD)
        if ACCOUNT:
            for path in (folder, folder / "password"):
                shutil.chown(path, ACCOUNT)
        self._run(
            "initdb", "--username=analyst", "--pwfile=password", "--auth=scram-sha-256", "--no-sync", "-E", "UTF8"
        )

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories='' -c fsync=off"
        self._run("pg_ctl", "start", "--wait", "--log=server.log", "-o", f"{options} -c log_statement=all")

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=fast")

    @contextlib.contextmanager
    def stopped(self):
        self.stop()
        try:
            yield
        finally:
            self.start()

    def execute(self, sql):
        import psycopg

        login = {"host": "127.0.0.1", "port": self.port, "user": "analyst", "password": PASSWORD, "dbname": "postgres"}
        with psycopg.connect(**login) as connection:
            cursor = connection.execute(sql)
            return cursor.description and cursor.fetchall()

    def log(self):
        return (self.folder / "server.log").read_text().splitlines()

    def _run(self, program, *options):
        command = [self.programs / program, "--pgdata=data", *options]
        subprocess.run(command, cwd=self.folder, user=ACCOUNT, env={"LC_ALL": "C"}, check=True, capture_output=True)


@contextlib.contextmanager
def running_postgres():
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not found:
        pytest.skip("PostgreSQL is not installed; on Debian, `apt install postgresql`")
    with tempfile.TemporaryDirectory() as folder:  # pytest's own folders are closed to other accounts
        server = Postgres(Path(found).resolve().parent, Path(folder))
        server.start()
        try:
            yield server
        finally:
            server.stop()
