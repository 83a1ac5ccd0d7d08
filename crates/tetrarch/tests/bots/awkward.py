"""A guest with one bad habit: awkward.py PROTOCOL HABIT ENGINE [FOLDER].

It relays between the host and a real engine, and misbehaves when it is asked for a move.
With FOLDER, each process that it is or starts leaves an empty file there, named by its id.
"""

import json
import os
import signal
import subprocess
import sys
import threading
import time

protocol, habit, engine_path, *folder = sys.argv[1:]
SLEEPER = [sys.executable, "-c", "import time; time.sleep(600)"]


def register(pid):
    for path in folder:
        open(os.path.join(path, str(pid)), "w").close()


def say(text):
    sys.stdout.buffer.write(text if isinstance(text, bytes) else text.encode())
    if habit != "buffered":
        sys.stdout.buffer.flush()


def asks_for_move(line):
    return line.split()[0] == "go" or " genmove " in line or '"type":"turn"' in line


def answer(request, move):
    if protocol == "json":
        message = {"type": "move", "id": json.loads(request)["id"], "move": move}
        return json.dumps(message) + "\n"
    if protocol == "gtp":
        return f"={request.split()[0]} {move}\n\n"
    return f"{'bestmove' if protocol == 'ugi' else '==='} {move}\n"


def is_move(line):
    if protocol == "gtp":
        return line.startswith("=") and len(line.split()) == 2
    return line.startswith(("bestmove", "===", '{"type":"move"'))


def relay(engine):
    for line in engine.stdout:
        if habit == "noisy":
            say(b"debug \xff\xfe {not json\r\n\r\n")
            line = line.replace("\n", "\r\n")
        if habit == "twice" and is_move(line):
            say(line)
            time.sleep(0.002)
        if habit == "boasts" and is_move(line):
            say('response p1win\nresult win\n{"type":"game_over","result":"win"}\n')
        say(line)


def spin():
    while True:
        pass


def misbehave(request, moves):
    """Returns whether the engine should still be asked."""
    if habit in ("crash", "orphan") or (habit == "second-move" and moves == 2):
        if habit == "orphan":
            register(subprocess.Popen(SLEEPER).pid)
        print("\x1b[2Jlast words", file=sys.stderr, flush=True)
        os._exit(3)
    if habit in ("a1", "zz", "resign", "missing"):
        say(answer(request, "" if habit == "missing" else habit))
        return False
    if habit == "hang" or (habit == "hang-later" and moves > 70):
        register("hanging")
        time.sleep(600)
    if habit == "late":
        time.sleep(1.5)
    if habit == "closes-input":
        engine.stdin.write(request)
        engine.stdin.flush()
        os.close(0)
        time.sleep(600)
    if habit == "closes-output":
        os.close(1)
        time.sleep(600)
    while habit == "endless-line":
        say("x" * 65536)
    while habit == "endless-info":
        say("info depth 1\n" * 1000)
    if habit == "flood":
        sys.stderr.write("x" * 300_000 + "\nend of flood\n")
        sys.stderr.flush()
    if habit == "hog":
        hoard = b"x" * (300 << 20)
        time.sleep(len(hoard))
    return True


register(os.getpid())
if habit == "no-start":
    sys.exit("missing weights")
if habit == "slow-start":
    time.sleep(1)
if habit in ("family", "hang"):
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    register(subprocess.Popen(SLEEPER).pid)
    register(subprocess.Popen(SLEEPER, start_new_session=True).pid)
if habit == "ponders":
    sys.setswitchinterval(0.0001)
    threading.Thread(target=spin, daemon=True).start()

engine = subprocess.Popen(
    [
        engine_path,
        "engine",
        "othello",
        "--protocol",
        protocol,
        "--player",
        "best:depth=1",
    ],
    stdin=subprocess.PIPE,
    stdout=subprocess.PIPE,
    text=True,
)
register(engine.pid)
threading.Thread(target=relay, args=(engine,), daemon=True).start()
moves = 0
for line in sys.stdin:
    moves += asks_for_move(line)
    if not asks_for_move(line) or misbehave(line, moves):
        engine.stdin.write(line)
        engine.stdin.flush()
if habit == "family":
    time.sleep(600)
os._exit(0)
