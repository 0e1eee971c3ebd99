"""Lifetimes, threads, Ctrl-C, devices and forks."""

import gc
import multiprocessing
import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from package_support import DEJAVU, EXAMPLES, KNOT, POINTS, run_python

import nearfield as nf

# It would take minutes: nothing can be skipped, and the grid's bytes are few.
SLOW = """uniform float k = 1.0;
float scene(vec3 p) { for (int i = 0; i < 300; i++) p = sin(p.yzx * 1.1 + k); return p.x; }"""
SLOW_BAKE = {"res": 640, "format": "u8", "range": "full", "device": "cpu"}


@pytest.fixture(scope="module")
def slow():
    return nf.Formula(SLOW, bounds=[[-1] * 3, [1] * 3])


def test_what_is_borrowed_outlives_its_owner():
    def make():
        ball, world, font = nf.Formula("length(p) - 1.0"), nf.World(), nf.Font(DEJAVU.read_bytes())
        world.add(world.add_volume(ball, res=16))
        clipmaps = nf.Clipmaps(world, levels=1, res=8)
        made = (
            ball.bake(res=64).texels[32],
            ball.surface(res=16).vertices,
            ball.slice(),
            ball.shader(),
        )
        made += (
            world.volumes[0],
            clipmaps,
            nf.Shaper(font),
            nf.Atlas(font, ball.slice(), chars="a"),
        )
        for each in (ball, world, font, clipmaps):
            each.cycle = each, made[2]
        return made

    texels, vertices, plane, shader, bricks, clipmaps, shaper, atlas = make()
    gc.collect()
    litter = [nf.Formula("length(p) - 2.0").bake(res=64) for _ in range(3)]
    assert texels.min() == pytest.approx(-1, abs=0.05) != litter[0].extremes.low
    np.testing.assert_allclose(np.linalg.norm(vertices, axis=1), 1, atol=0.05)
    assert plane.sample((0, 0)) == pytest.approx(-1, abs=0.01)
    assert "length" in shader.text
    assert bricks.sample((0, 0, 1)) == pytest.approx(0, abs=0.05)
    assert clipmaps.update((1, 0, 0))
    assert shaper.shape("a").width > 0
    assert atlas.page().any()


def test_an_object_is_made_once(ball):
    with pytest.raises(TypeError, match="made already"):
        ball.__init__("length(p)")
    with pytest.raises(TypeError):
        nf.Field()
    with pytest.raises(AttributeError):
        nf.Mesh.__new__(nf.Mesh).sample(POINTS)


def test_a_change_waits_for_the_threads_that_read(ball):
    world, points = nf.World(), np.tile([(0, 0, 2.0)], (3000, 1))
    world.add(world.add_volume(ball, res=16))

    def work(number):
        ball.set(r=number % 2)
        for instance in [world.add(0, (9, n, 0)) for n in range(number)]:
            world.remove(instance)
        return np.ptp(ball.sample(points)), np.ptp(world.sample(points))

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(work, range(40))) == {(0, 0)}


def test_a_callback_may_read_but_not_change_what_is_in_use(slow):
    def progress(share):
        slow.sample(POINTS)
        slow.set(k=2)

    with pytest.raises(RuntimeError, match="callback"):
        slow.bake(**SLOW_BAKE, progress=progress)
    slow.set(k=1)


def test_progress_rises_to_one(slow):
    shares = []
    slow.bake(res=48, progress=shares.append)
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_ctrl_c_ends_a_job_while_other_threads_run(slow, tmp_path):
    started = threading.Event()

    def interrupt():
        started.wait()
        time.sleep(0.01)  # So that the bake is in C again, where it must not hold the GIL.
        os.kill(os.getpid(), signal.SIGINT)

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    shares = []
    with pytest.raises(KeyboardInterrupt):
        slow.bake_to(
            "slow.npy",
            **SLOW_BAKE | {"range": 8},
            progress=lambda s: (shares.append(s), started.set()),
        )
    signal.signal(signal.SIGINT, previous)
    assert max(shares) < 0.5
    assert not list(tmp_path.iterdir())
    slow.set(k=1)


def test_the_gil_is_released(slow):
    ticks, points = [], np.tile(POINTS, (1000, 1))
    worker = threading.Thread(target=slow.sample, args=(points,), kwargs={"threads": 1})
    worker.start()
    while worker.is_alive():
        ticks.append(time.sleep(0.0005))
    assert len(ticks) > 5


def work_in_child(field):
    return (
        field.sample(POINTS),
        nf.load(EXAMPLES / "paw.svg").bake(res=32).texels,
        field.bake(res=16),
    )


@pytest.mark.filterwarnings("ignore:.*fork")
def test_workers_after_a_fork(knot, slow):
    expected, stop = work_in_child(knot), threading.Event()

    def keep_reading():
        while not stop.is_set():
            slow.sample(POINTS)

    def change_in_child():
        slow.set(k=3)

    reader, context = threading.Thread(target=keep_reading), multiprocessing.get_context("fork")
    reader.start()
    try:
        child = context.Process(target=change_in_child)
        child.start()
        with context.Pool(2) as pool:
            for results in pool.map_async(work_in_child, [knot] * 2).get(60):
                assert all(map(np.array_equal, results, expected))
        child.join(60)
        assert child.exitcode == 0
    finally:
        stop.set()
        reader.join()


def test_a_device_works_and_is_refused_after_a_fork():
    printed = run_python(f"""
import os, numpy as np, nearfield as nf
knot, device = nf.load({str(KNOT)!r}), nf.Device("opencl:0")
mask = np.eye(16, dtype=bool)
assert np.allclose(*(nf.distance_transform(mask, device=each) for each in (device, "cpu")))
assert device.report.jobs == 1 and device.report.info == nf.devices()[0]
if os.fork() == 0:
    knot.bake(res=8)
    for choice in (device, "opencl:0"):
        try:
            knot.bake(res=8, device=choice)
        except nf.DeviceError as error:
            print(error)
    del device, choice
    print("freed", flush=True)
    os._exit(0)
os.wait()
""")
    assert printed.count("does not survive") == 2
    assert "freed" in printed


def test_a_blur_after_a_fork_is_refused_only_if_it_would_hang(tmp_path):
    (tmp_path / "blur.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">'
        '<filter id="f"><feGaussianBlur stdDeviation="3"/></filter>'
        '<circle cx="50" cy="50" r="30" filter="url(#f)"/></svg>'
    )
    (tmp_path / "text.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 20 20"><text y="15">A</text></svg>'
    )
    printed = run_python(f"""
import multiprocessing, nearfield as nf
def use(path):
    outcomes = []
    formula, font = f'field("{{path}}", p)', {str(DEJAVU)!r}
    for make in (lambda: nf.load(path), lambda: nf.Formula(formula), lambda: nf.Atlas(font, path)):
        try:
            outcomes.append(make() and "made")
        except nf.Error as error:
            outcomes.append("refused" if "cannot blur after a fork" in str(error) else error)
    return outcomes
for before in ("text.svg", "blur.svg"):
    use(before)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        for outcomes in pool.map_async(use, ["text.svg", "blur.svg"]).get(60):
            print(*set(outcomes))
""")
    assert printed.split() == ["made", "made", "made", "refused"]
