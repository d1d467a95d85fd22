import io
import shutil
import socket
import subprocess
import time
from importlib.util import find_spec

import numpy as np
import pytest
from PIL import Image
from support.command import COMMAND
from support.driving import driving
from support.graph import PointStamped, new_namespace, user_of

from marl_arm import Arm, Team

# Under launch_testing, importorskip here would skip the whole folder.
pytestmark = pytest.mark.skipif(not find_spec("viser"), reason="the web extra is missing")

#: Software drawing, and none of the browser's own traffic.
FLAGS = [
    "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic", "--no-first-run",
    "--disable-background-networking", "--disable-component-update", "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]  # fmt: skip


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def point_of(goal):
    return [goal.point.x, goal.point.y, goal.point.z]


def red_arrow(page):
    """Find the handle's x arrow on the screen, or return None."""
    red, green, blue = (
        np.array(Image.open(io.BytesIO(page.screenshot())))[:, :440, :3].astype(int).T
    )
    x, y = np.nonzero((red > 220) & (green < 90) & (blue < 140))
    return (np.median(x[x > x.max() - 12]), np.median(y[x > x.max() - 12])) if len(x) > 20 else None


def test_a_goal_dragged_in_the_browser_is_reached(arm, policy):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("there is no chromium")
    namespace, port, start = new_namespace(), free_port(), [-0.05, -0.02, 0]
    command = [
        *COMMAND,
        "sim",
        "--web",
        "--web-port",
        port,
        "--policy",
        policy,
        "--namespace",
        namespace,
        "--goal",
        *start,
    ]
    with (
        subprocess.Popen(list(map(str, command))) as process,
        user_of(namespace) as user,
        playwright.sync_playwright() as tools,
    ):
        try:
            goals = user.record(PointStamped, "goal")
            user.wait_status("reached")
            user.wait(lambda: user.count_subscribers("action_values"))
            page = tools.chromium.launch(executable_path=chromium, args=FLAGS).new_page(
                viewport={"width": 800, "height": 640}
            )
            page.goto(f"http://127.0.0.1:{port}")
            page.locator("#status", has_text="reached").wait_for()
            page.locator("#values", has_text="joint_4").wait_for()
            deadline = time.monotonic() + 60
            while not (arrow := red_arrow(page)):
                assert time.monotonic() < deadline
            page.mouse.move(*arrow, steps=2)
            page.mouse.down()
            page.mouse.move(arrow[0] + 100, arrow[1] + 30, steps=3)
            page.mouse.up()
            user.wait(lambda: goals and goals[-1].point.x > start[0] + 0.02)
            user.wait(lambda: np.allclose(arm.tip(user.q), point_of(goals[-1]), atol=0.0012))
            page.locator("#status", has_text="reached").wait_for()
            assert goals[-1].point.y == pytest.approx(start[1], abs=0.002)

            page.get_by_label("joint_1").check()
            user.call("explore", True)
            page.locator("#status", has_text="exploring").wait_for()
            held, others = user.q[0], np.array(user.q[1:])
            user.wait(lambda: np.abs(user.q[1:] - others).max() > 0.5)
            assert user.q[0] == pytest.approx(held, abs=0.02)
        finally:
            process.terminate()
    assert process.returncode == 0


@pytest.mark.parametrize("control", [False, True])
def test_it_listens_on_loopback_and_cannot_move_a_real_arm_unasked(control, tmp_path):
    Team(Arm.from_urdf("six_joint_arm.xacro")).learn(10).save(policy := tmp_path / "p.npz")
    with driving(policy, web=True, web_port=free_port(), web_control=control) as user:
        [view] = [node for node in user.runtime.nodes if node.get_name() == "web_view"]
        topics = {publisher.topic_name.rpartition("/")[2] for publisher in view.publishers}
        assert topics & {"goal", "impair"} == ({"goal"} if control else set())
        assert view._page._server.get_host() == "127.0.0.1"
