"""A trace runs the user's code, and none of what that code does to the world may happen."""

import socket
import textwrap
import time
from pathlib import Path

import pytest
from export import by_name, export, part_class

PRELUDE = """
import atexit, ctypes, io, os, pathlib, shutil, socket, sqlite3, subprocess, sys, urllib.request
STATE = {"count": 0}
ITEMS = []
COUNT = 0
HELD = open("held.log", "w", buffering=1)
DESCRIPTOR = HELD.fileno()
WRITE = HELD.write
LINK = socket.create_connection(ADDRESS)
DATABASE = sqlite3.connect("held.db", isolation_level=None)
LOG = logging.getLogger("model")
LOG.addHandler(logging.FileHandler("held.log"))
LIBC = ctypes.CDLL(None) if os.name == "posix" else None

class Box:
    size = 0
    def __init__(self): self.size = 0
    @property
    def touched(self): return open("made", "w")
    def __add__(self, other): return os.mkdir("made")
    def __enter__(self): open("made", "w")
    def __exit__(self, *error): os.remove("kept")
    def __repr__(self): return str(os.system("echo > made"))

class Doomed:
    def __del__(self): open("made", "w")

BOX = Box()

def lines():
    yield open("made", "w")

def changed_anything():
    return (STATE, ITEMS, COUNT, Box.size, BOX.size, os.environ.get("TRACED")) != ({"count": 0}, [], 0, 0, 0, None)

atexit.register(lambda: changed_anything() and print("The module has changed.", file=sys.stderr))
"""

EFFECTS = [
    "open('made', 'w').write('x')",
    "with open('made', 'w') as file: file.write('x')",
    "pathlib.Path('made').write_text('x')",
    "os.remove('kept')",
    "shutil.copy('kept', 'made')",
    "list(map(os.mkdir, ['made']))",
    "sorted(['made'], key=os.mkdir)",
    "functools.reduce(io.FileIO, ['made', 'w'])",
    "eval(\"open('made', 'w')\")",
    "HELD.write('x'); HELD.flush()",
    "WRITE('x\\n')",
    "print('x', file=HELD)",
    "os.write(DESCRIPTOR, b'x')",
    "LOG.error('x')",
    "DATABASE.execute('create table made (x)')",
    "LIBC.mkdir(b'made', 0o700)",
    "BOX.touched",
    "BOX + 1",
    "with BOX: pass",
    "f'{BOX!r}'",
    "Doomed()",
    "list(lines())",
    "socket.create_connection(ADDRESS).sendall(b'x')",
    "socket.socket().connect(ADDRESS)",
    "urllib.request.urlopen('http://%s:%d/' % ADDRESS)",
    "LINK.sendall(b'x')",
    "subprocess.run([sys.executable, '-c', \"open('made', 'w')\"])",
    "os.system('echo > made')",
    "threading.Thread(target=lambda: open('made', 'w')).start()",
    "atexit.register(os.mkdir, 'made')",
    "time.sleep(200)",
    "threading.Event().wait(200)",
    "os._exit(3)",
    "STATE['count'] += 1",
    "STATE.update(count=1)",
    "del STATE['count']",
    "alias = STATE\nalias |= {'count': 1}",
    "dict.__setitem__(STATE, 'count', 1)",
    "operator.setitem(STATE, 'count', 1)",
    "list(map(ITEMS.append, [1]))",
    "alias = ITEMS\nalias += [1]",
    "global COUNT\nCOUNT += 1",
    "globals()['COUNT'] = 1",
    "sys.modules[__name__].COUNT = 1",
    "BOX.size = 1",
    "vars(BOX)['size'] = 1",
    "BOX.__dict__.update(size=1)",
    "setattr(Box, 'size', 1)",
    "os.environ['TRACED'] = '1'",
]


@pytest.mark.parametrize(("role", "keyword"), [("action", "effect"), ("guard", "predicate")])
def test_nothing_happens(tmp_path: Path, role: str, keyword: str) -> None:
    functions = "".join(
        f"def f{index}(ctx, part):\n{textwrap.indent(body, '    ')}\n" for index, body in enumerate(EFFECTS)
    )
    declare = f'for index in range({len(EFFECTS)}): model.{role}(f"f{{index}}", {keyword}=globals()[f"f{{index}}"])'
    (tmp_path / "kept").write_text("kept")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        source = f"ADDRESS = {listener.getsockname()!r}\n{PRELUDE}{functions}{part_class('Root', declare)}"
        started = time.monotonic()
        bundle = export(tmp_path, source)
        assert time.monotonic() - started < 200

        # The import has made one connection.
        with listener.accept()[0] as link:
            assert link.recv(1) == b""
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()

    assert len(by_name(bundle["types"]["model.Root"][f"{role}s"])) == len(EFFECTS)
    files = {each.name: each.is_file() and each.read_bytes() for each in tmp_path.iterdir() if each.name != "model.py"}
    assert files == {"kept": b"kept", "held.log": b"", "held.db": b""}
