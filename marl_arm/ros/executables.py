"""The entry points that run one node, or a group, in a process of its own."""

import os
import sys
from functools import partial

from marl_arm.errors import MarlArmError
from marl_arm.ros.runtime import StopRequest, ros_runtime


def run_node(executable: str) -> int:
    """Run a node until SIGINT or SIGTERM, and return the exit status."""
    stop = StopRequest()
    # The matrices are tiny. A pool of BLAS threads in each process would only take memory.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from marl_arm.ros.graph import executable_of, node_class

    try:
        with ros_runtime(sys.argv) as runtime:
            from rclpy.utilities import remove_ros_args

            if executable == "node_group":
                setup = None
                for name in remove_ros_args(sys.argv)[1:]:
                    setup = runtime.add(node_class(executable_of(name)), name, setup=setup).setup
            else:
                runtime.add(node_class(executable))
            runtime.spin_until(lambda: stop.made)
    except MarlArmError as error:
        print(f"{executable}: {error}", file=sys.stderr)
        return 1
    return 0


error_observer = partial(run_node, "error_observer")
joint_agent = partial(run_node, "joint_agent")
command_guard = partial(run_node, "command_guard")
arm_sim = partial(run_node, "arm_sim")
markers = partial(run_node, "markers")
web_view = partial(run_node, "web_view")
moving_object = partial(run_node, "moving_object")
#: Runs the nodes that its arguments name.
node_group = partial(run_node, "node_group")

if __name__ == "__main__":
    sys.exit(run_node(sys.argv.pop(1)))
