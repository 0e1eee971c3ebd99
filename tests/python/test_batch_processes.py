"""Batches that are killed, interrupted or run twice at once, and workers that crash or hang."""

import contextlib
import json
import os
import signal
from pathlib import Path

import pytest
from batch_support import BALL, RECORD, batch, having, made, put, tree
from cli_support import KNOT
from test_cli_signals import running, wait_until

COUNT = 100
MANY = ["bake", "in", "--res", 48, "--threads", 2]
# Seconds of work for a mesh. It compresses to little.
SLOW = ["--res", 1500, "--compress", "zstd", "--format", "u8", "--range", 2]


@pytest.fixture
def boxes(nearfield):
    for size in range(COUNT):
        put(nearfield, f"in/{size % 3}/{size}.obj", size=size)


def workers_of(process):
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text()
    return [int(number) for number in children.split()]


def temporary_files(folder):
    return list(folder.rglob("*.tmp"))


def first_worker(process):
    wait_until(process, lambda: workers_of(process))
    return workers_of(process)[0]


@pytest.mark.usefixtures("boxes")
@pytest.mark.parametrize("kill", [os.kill, os.killpg])
def test_killed_half_way_it_ends_with_the_same_files(nearfield, tmp_path, kill):
    nearfield(*MANY, "-o", "whole")
    out = tmp_path / "out"
    with running(nearfield, *MANY, "-o", out, start_new_session=True) as process:
        wait_until(process, lambda: (out / RECORD).exists())
        wait_until(process, lambda: (out / RECORD).read_bytes().count(b"<") >= 10)
        kill(process.pid, signal.SIGKILL)
    put(nearfield, "out/1/.nearfield-1-0.tmp", "in case the kill fell between two files")
    report = nearfield.report(*MANY, "-o", out)
    assert min(report["made"], report["skipped"]) > 0
    assert tree(out) == tree(tmp_path / "whole")
    assert nearfield.report(*MANY, "-o", out)["skipped"] == COUNT


@pytest.mark.usefixtures("boxes")
def test_two_at_once_take_turns(nearfield, tmp_path):
    nearfield(*MANY, "-o", "whole")
    line = *MANY, "-o", "out", "--json"
    with running(nearfield, *line) as first, running(nearfield, *line) as second:
        counts = [json.loads(each.communicate()[0])["made"] for each in (first, second)]
    assert (first.returncode, second.returncode, sorted(counts)) == (0, 0, [0, COUNT])
    assert tree(tmp_path / "out") == tree(tmp_path / "whole")


def test_the_temporary_file_of_a_running_bake_is_spared(nearfield, tmp_path):
    put(nearfield, "in/a.obj")
    (tmp_path / "out").mkdir()
    with running(nearfield, "bake", KNOT, "-o", "out/knot.ktx2", *SLOW, "--threads=1") as process:
        wait_until(process, lambda: len(temporary_files(tmp_path)) == 2)
        process.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, process.pid, os.WSTOPPED)
        made(nearfield)
        assert temporary_files(tmp_path)
    process.wait()
    made(nearfield)
    assert not temporary_files(tmp_path)


@pytest.mark.parametrize(
    ("kill", "number"), [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM)]
)
def test_an_interrupt_leaves_nothing_behind(nearfield, tmp_path, kill, number):
    for name in "abc":
        put(nearfield, f"in/{name}.obj", KNOT.read_bytes())
    line = "bake", "in", "-o", "out", *SLOW, "--threads=2"
    with running(nearfield, *line, start_new_session=True) as process:
        wait_until(process, lambda: temporary_files(tmp_path))
        workers = workers_of(process)
        kill(process.pid, number)
        assert process.communicate() == ("", "")
    assert process.returncode == -number
    assert not tree(tmp_path / "out")
    assert not any(Path(f"/proc/{worker}").exists() for worker in workers)


def test_a_crash_or_a_hang_costs_one_input(nearfield):
    # The largest goes first, and this one takes long enough to load to be caught at it.
    put(nearfield, "in/large.obj", KNOT.read_text() + "# padding\n" * 3_000_000)
    put(nearfield, "in/a.obj")
    line = "bake", "in", "-o", "out", "--res=12", "--threads=1", "--json", "--force"
    for number, cause in [(signal.SIGABRT, "Aborted"), (signal.SIGSTOP, "not loaded after 1 s")]:
        with running(nearfield, *line, "--load-timeout=1") as process:
            worker = first_worker(process)
            wait_until(
                process, lambda w=worker: b"--worker" in Path(f"/proc/{w}/cmdline").read_bytes()
            )
            os.kill(worker, number)
            report, said = process.communicate()
        assert process.returncode == 1
        assert said.startswith("nearfield: in/large.obj: ")
        assert cause in said
        assert [each["status"] for each in json.loads(report)["inputs"]] == ["made", "failed"]
    assert having("made", batch(nearfield)) == ["in/large.obj"]


def test_idle_cores_join_the_input_that_is_left(nearfield):
    put(nearfield, "in/knot.obj", KNOT.read_bytes())
    # These are made, or refused, only after the knot has begun with a single thread.
    for name in "abcdef":
        put(nearfield, f"in/{name}.glsl", BALL.replace("length", "lenght"))

    def most_threads():
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            return max((len(os.listdir(f"/proc/{w}/task")) for w in workers_of(process)), default=0)
        return 0

    with running(nearfield, "bake", "in", "-o", "out", *SLOW, "--threads=3") as process:
        wait_until(process, lambda: most_threads() >= 3)
        process.terminate()
        process.wait()
