"""Real folders and repositories for the snapshot and worktree tests."""

import os
import subprocess


def git(folder, *arguments):
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    settings = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "protocol.file.allow=always"]
    done = subprocess.run(["git", *settings, *map(str, arguments)], cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def write(folder, contents):
    for name, text in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


def commit(folder):
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "work", "--allow-empty")


def repository(folder, contents, *init_options):
    write(folder, contents)
    git(folder, "init", "-q", "-b", "main", *init_options)
    commit(folder)
    return folder


def changed_by(snapshots, action):
    before = snapshots.take()
    action()
    return [change.path for change in snapshots.changes(before, snapshots.take())]
