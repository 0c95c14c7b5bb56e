"""Prints where this interpreter and its packages live, as keys and values that each end in NUL."""

import os
import site
import sys


def say(key: str, value: str) -> None:
    sys.stdout.buffer.write(key.encode() + b"\0" + os.fsencode(value) + b"\0")


def packages(folder: str) -> None:
    """Names each installer's record of its files, and all else by whether it is in one."""
    names = sorted(os.listdir(folder))
    recorded: set[str] = set()
    for name in names:
        record = os.path.join(folder, name, "RECORD")
        if name.endswith(".dist-info") and os.access(record, os.R_OK):
            say("package", record)
            with open(record, errors="surrogateescape") as lines:
                recorded.update(line.split("/")[0] for line in lines)
    for name in names:
        if name != "__pycache__":
            say("recorded" if name in recorded else "package", os.path.join(folder, name))


def describe() -> None:
    say("executable", sys.executable)
    prefixes = sorted({sys.prefix, sys.exec_prefix, sys.base_prefix, sys.base_exec_prefix})
    for prefix in prefixes:
        say("prefix", prefix)
    if site.ENABLE_USER_SITE:
        say("watch", site.getusersitepackages())
        if os.path.isdir(site.getusersitepackages()):
            say("user", site.getuserbase())
    standard = os.path.dirname(os.__file__)
    for folder in filter(None, sys.path):
        installed = os.path.basename(folder) in ("site-packages", "dist-packages")
        if installed and os.path.isdir(folder):
            say("watch", folder)
            # What is in /usr/lib is in the system's own record.
            if not folder.startswith("/usr/lib"):
                packages(folder)
            for name in sorted(os.listdir(folder)):
                if name.endswith(".pth"):
                    say("watch", os.path.join(folder, name))
        is_ours = installed or folder.startswith(standard) or folder.endswith(".zip")
        say("library" if is_ours else "editable", folder)
    # Where a project's folder holds more than its packages, setuptools installs a finder for them.
    for name, finder in sorted(sys.modules.items()):
        if name.startswith("__editable__"):
            for path in getattr(finder, "MAPPING", {}).values():
                say("module", path if os.path.isdir(path) else path + ".py")
    if os.path.exists("/proc/self/maps"):
        with open("/proc/self/maps", errors="surrogateescape") as maps:
            mapped = {line.rstrip("\n").split(None, 5)[-1] for line in maps}
        for path in sorted(mapped):
            if ".so" in os.path.basename(path):
                say("library", path)


if sys.version_info[:2] >= (3, 9):
    sys.stdout.flush()
    sys.stdout.buffer.write(b"\1")
    describe()
