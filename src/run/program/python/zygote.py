"""A warm interpreter, the server of a slot. `sandbox/wire.rs` describes its protocol.

`boot.py` starts it with a role, the working folder and the modules to load, of which the last is
the driver. It forks before it reads a request, so it never holds a program or an input, and the
fork closes the socket before it runs either. A fork costs by the pages that this process holds, and
again by those that either side touches, so that path does as little as it can.
"""

import _socket
import gc
import marshal
import os
import resource
import site
import sys
from _signal import (  # type: ignore[import-not-found]
    SIG_DFL,
    SIGCHLD,
    SIGINT,
    default_int_handler,
    signal,
)
from atexit import _run_exitfuncs
from gc import get_objects
from marshal import loads
from os import WNOHANG, _exit, chdir, close, fork, lseek, pread, waitpid, write
from resource import RLIMIT_CPU, RLIMIT_FSIZE, RUSAGE_CHILDREN, RUSAGE_SELF, getrusage, setrlimit
from types import CodeType, ModuleType

CONTROL = 3
# As `build.rs` expects of a source that does not compile.
REJECTED = 65
PEAK_UNIT = 1 if sys.platform == "darwin" else 1024
# What lies under a program's first frame here, and not in a cold interpreter.
OUR_DEPTH = 4 if sys.version_info < (3, 12) else 3
STANDARD = getattr(sys, "stdlib_module_names", frozenset[str]()) - {"ctypes"}
MOST_SECONDS = resource.getrlimit(resource.RLIMIT_CPU)[1]
MOST_BYTES = resource.getrlimit(resource.RLIMIT_FSIZE)[1]

# Some Pythons never free a name that they have compiled, so a resident is replaced after this many.
MOST_REQUESTS = 20_000

# Kept, since a fork that freed them would touch more pages.
_, ROLE, WORK = ARGUMENTS = sys.argv
socket = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM, 0, CONTROL)
recvmsg, close_socket = socket.recvmsg, socket.close
SPACE = _socket.CMSG_SPACE(16)
# A request's descriptors take the lowest free numbers: in a fork these, unless a hook opened files.
USUAL = 0, 1, 2, 4
PACKED_USUAL = b"".join(number.to_bytes(4, sys.byteorder) for number in USUAL)
REPORT = memoryview(bytearray(40)).cast("Q")
STATUS, MICROSECONDS, PEAK, LEFTOVERS = range(4)
CAN_FREEZE = hasattr(gc, "freeze")


def receive() -> "tuple[int, ...]":
    """The descriptors of the next request: three streams and the order."""
    extra = recvmsg(1, SPACE)[1]
    if not extra:
        _exit(0)
    return USUAL if extra[0][2] == PACKED_USUAL else tuple(memoryview(extra[0][2]).cast("i"))


def contents(descriptor: int) -> bytes:
    return pread(descriptor, lseek(descriptor, 0, 2), 0)


def fork_for_each_run() -> None:
    """Returns in each fork. A run is charged with the orphans that end before or with it.

    `wait3` would give each run's own peak, but it imports a module at every call.
    """
    spent = 0.0
    while True:
        usage = getrusage(RUSAGE_CHILDREN)
        before, spent = spent, usage[0] + usage[1]
        REPORT[MICROSECONDS], REPORT[PEAK] = int((spent - before) * 1e6), usage[2] * PEAK_UNIT
        del usage
        write(CONTROL, REPORT)  # The first says that we are ready.
        if not (child := fork()):
            return
        flags = 0
        try:
            while (ended := waitpid(-1, flags))[0]:
                if ended[0] == child:
                    REPORT[STATUS], flags = ended[1], WNOHANG
            REPORT[LEFTOVERS] = True  # No request follows.
        except ChildProcessError:
            pass


def report(status: int, seconds: float, is_last: bool = False) -> None:
    REPORT[STATUS], REPORT[MICROSECONDS], REPORT[LEFTOVERS] = status, int(seconds * 1e6), is_last
    write(CONTROL, REPORT)


def serve_forever() -> None:
    """Answers each request in this very process, which only our own code may be trusted with."""
    report(0, used(RUSAGE_SELF) + used(RUSAGE_CHILDREN))
    for left in reversed(range(MOST_REQUESTS)):
        source, output, errors, _ = descriptors = receive()
        start, status = used(RUSAGE_SELF), 0
        chdir(WORK)
        try:
            unsent = driver.serve(contents(source))
            while unsent:
                unsent = unsent[write(output, unsent) :]
        except Exception:
            import traceback

            write(errors, traceback.format_exc().encode(errors="replace"))
            status = 1 << 8
        for descriptor in descriptors:
            close(descriptor)
        report(status, used(RUSAGE_SELF) - start, is_last=not left)
    receive()


def used(whose: int) -> float:
    usage = getrusage(whose)
    return usage[0] + usage[1]


def enter() -> "tuple[str, bytes]":
    """Makes this fork the process of the next run. Returns the order's action and its payload."""
    descriptors = receive()
    close_socket()
    seconds, size, action, sys.argv, payload = loads(contents(descriptors[3]))
    close(descriptors[3])
    if descriptors is not USUAL:
        for place, descriptor in enumerate(descriptors[:3]):
            if descriptor != place:
                os.dup2(descriptor, place)
                close(descriptor)
    chdir(WORK)
    signal(SIGINT, default_int_handler)
    seconds = MOST_SECONDS if 0 <= MOST_SECONDS < seconds else seconds
    size = MOST_BYTES if 0 <= MOST_BYTES < size else size
    # A program may raise its limit on CPU time, which the watcher enforces anyway.
    setrlimit(RLIMIT_CPU, (seconds, MOST_SECONDS))
    setrlimit(RLIMIT_FSIZE, (size, size))
    return action, payload


def check(name: str) -> None:
    """Compiles standard input, and writes the code unless it is too deep to be marshalled."""
    try:
        code = compile(contents(0), name, "exec")
    except Exception as error:
        sys.excepthook(type(error), error.with_traceback(None), None)
        sys.exit(REJECTED)
    try:
        sys.stdout.buffer.write(marshal.dumps(code))
    except ValueError:
        pass


def run() -> int:
    """Does what the order says, and returns the exit code."""
    action, payload = enter()
    try:
        if action == "run":
            name = sys.argv[0]
            names["__file__"] = f"{WORK}/{name}"
            if payload:
                code = loads(payload)
            else:
                with open(name, "rb") as file:
                    code = compile(file.read(), name, "exec")
            exec(code, names)
        elif action == "check":
            check(sys.argv[0])
        else:
            driver.main()
    except SystemExit as exit:
        if exit.code is None or isinstance(exit.code, int):
            return (exit.code or 0) & 0xFF
        print(exit.code, file=sys.stderr)
        return 1
    except BaseException as error:
        frames = error.__traceback__.tb_next if error.__traceback__ else None
        sys.excepthook(type(error), error.with_traceback(frames), frames)
        return 1
    return 0


def finish(code: int) -> None:
    """Ends as an interpreter does, but takes it apart only if that could have a visible effect."""
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    _run_exitfuncs()
    if is_inert():
        try:
            for stream in sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__:
                if stream is not None and not stream.closed:
                    stream.flush()
        except Exception:
            pass  # The interpreter knows what to make of it.
        else:
            _exit(code)
    sys.exit(code)


def is_inert() -> bool:
    """Whether the run made nothing with a finaliser, and loaded nothing with C streams to flush."""
    # Listing the objects of a large heap would itself take memory.
    if not CAN_FREEZE or sys.getallocatedblocks() > 500_000:
        return False
    if len(sys.modules) != len(loaded):
        for name in sys.modules.keys() - loaded:
            if name.partition(".")[0] not in STANDARD:
                return False
    # Frozen objects, which are all of ours, are not listed.
    for kind in set(map(type, get_objects())) - PLAIN:
        if hasattr(kind, "__del__"):
            return False
    return True


def hide_our_depth() -> None:
    get_limit, set_limit = sys.getrecursionlimit, sys.setrecursionlimit

    def getrecursionlimit() -> int:
        return get_limit() - OUR_DEPTH

    def setrecursionlimit(limit: int, /) -> None:
        fits = isinstance(limit, int) and 0 < limit < 2**31 - OUR_DEPTH
        set_limit(limit + OUR_DEPTH if fits else limit)

    setrecursionlimit(get_limit())
    sys.getrecursionlimit, sys.setrecursionlimit = getrecursionlimit, setrecursionlimit


def do_without_dev_shm() -> None:
    """Named semaphores live in /dev/shm, which a sandbox without mounts of its own must not have.

    These are unnamed, and so serve every multiprocessing program that starts workers by forking.
    """
    try:
        native = __import__("_multiprocessing")
    except ImportError:
        return

    class SemLock(native.SemLock):  # type: ignore[misc,name-defined]
        def __new__(cls, kind: int, value: int, most: int, *_: object) -> "SemLock":
            import ctypes
            import mmap

            page = mmap.mmap(-1, 64)
            address = ctypes.addressof(ctypes.c_char.from_buffer(page))
            ctypes.CDLL(None).sem_init(ctypes.c_void_p(address), 1, value)
            lock: SemLock = cls._rebuild(address, kind, most, None)
            lock.page = page
            return lock

    vars(native)["SemLock"] = SemLock
    # `Value` and `Array` turn to the temporary folder if /dev/shm, like /proc, has no room.
    statvfs = os.statvfs
    vars(os)["statvfs"] = lambda path: statvfs("/proc" if path == "/dev/shm" else path)


class LateSite:
    """Runs `site` for the first import that the standard library cannot serve.

    What `.pth` files import, such as `threading` with its hooks, can double the cost of a fork.
    """

    @staticmethod
    def find_spec(name: str, path: object, _: object = None) -> object:
        # `copy` and `pickle` look for Jython's `org`.
        if path is not None or name in STANDARD or name == "org":
            return None
        # A new list, since the import in progress is walking the old one.
        sys.meta_path = [finder for finder in sys.meta_path if finder is not LateSite]  # type: ignore[comparison-overlap]
        streams = sys.stdout, sys.stderr
        with open(os.devnull, "w") as sys.stdout:
            sys.stderr = sys.stdout
            try:
                site.main()
            finally:
                sys.stdout, sys.stderr = streams
        return __import__("importlib.util").util.find_spec(name)


def rehearse() -> None:
    """Fills the caches that most runs use, or each would have to copy them to fill them."""

    def typical() -> None:
        try:
            input()
        except EOFError:
            print(*map(int, str(12).split()), sys.stdin.read())

    if ROLE != "programs":
        # The first call makes a hundred classes, which most programs never need.
        compile("", "", "exec")
    code = marshal.dumps(typical.__code__)
    streams = sys.stdin, sys.stdout
    samples: list[object] = ["", b"", 0, 0.0, (), [], {}, set(), *streams]
    for sample in samples:
        for name in dir(type(sample)):
            if not name.startswith("_"):
                getattr(sample, name, None)
    # What every run needs comes last, since entries displace each other.
    with open(os.devnull) as sys.stdin, open(os.devnull, "w") as sys.stdout:
        for _ in range(10):
            exec(loads(code), {"sys": sys})
            _ = sys.stdin.buffer.read(), contents(0), sys.stdout.closed
            sys.stdout.flush()
            is_inert()
    sys.stdin, sys.stdout = streams


def new_main() -> ModuleType:
    module = ModuleType("__main__")
    vars(module).update(
        __annotations__={}, __builtins__=sys.modules["builtins"], __cached__=None, __loader__=None
    )
    return module


PLAIN = frozenset({dict, list, tuple, set, type, type(run), type(len), ModuleType})
if sys.path[:1] == [""]:
    del sys.path[0]
try:
    os.close(os.open("/dev/shm", os.O_RDONLY))
except OSError:
    if sys.platform == "linux":
        do_without_dev_shm()
if sys.flags.no_site:
    for define_builtins in site.setquit, site.setcopyright, site.sethelper:
        define_builtins()
    sys.meta_path.append(LateSite)  # type: ignore[arg-type]
hide_our_depth()
modules: "list[tuple[str, CodeType]]" = globals()["modules"]
while modules:
    driver = sys.modules[modules[0][0]] = ModuleType(modules[0][0])
    exec(modules.pop(0)[1], vars(driver))
ours, main = sys.modules["__main__"], new_main()
sys.modules["__main__"], names = main, vars(main)
if ROLE == "programs":
    sys.path.insert(0, WORK)
loaded = frozenset(sys.modules)

# A run could reach our streams through /proc, and leave something there for the next.
sys.stdout.flush()
nothing = os.open(os.devnull, os.O_RDWR)
for standard in 0, 1, 2:
    os.dup2(nothing, standard)
os.close(nothing)
# The first process of a namespace gets only those signals from inside that it has handlers for.
signal(SIGINT, SIG_DFL)
# While it is ignored, as `boot.py` or a `.pth` file may leave it, we would learn no run's status.
signal(SIGCHLD, SIG_DFL)
if CAN_FREEZE:
    gc.freeze()
    rehearse()
    gc.freeze()
if ROLE == "resident":
    serve_forever()
os.closerange(0, 3)
fork_for_each_run()
finish(run())
