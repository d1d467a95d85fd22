import pytest

from support.graph import graph  # isort: skip

from geometry_msgs.msg import Point, Pose, PoseStamped
from std_msgs.msg import Header
from visualization_msgs.msg import InteractiveMarkerFeedback, InteractiveMarkerUpdate
from visualization_msgs.srv import GetInteractiveMarkers

from marl_arm import Arm


def test_dragging_the_marker_moves_the_goal(arm, policy):
    with graph(policy=str(policy), rate=100, goal=[0.03, 0.06, 0.0]) as user:
        updates = user.record(InteractiveMarkerUpdate, "goal_marker/update")
        user.wait_status("reached")
        user.wait(lambda: updates and updates[-1].poses[0].pose.position.y == pytest.approx(0.06))
        call = user.create_client(
            GetInteractiveMarkers, "goal_marker/get_interactive_markers"
        ).call_async(GetInteractiveMarkers.Request())
        user.wait(call.done)
        [marker], known = call.result().markers, len(updates)
        assert (marker.header.frame_id, len(marker.controls)) == ("base_link", 4)

        drag = InteractiveMarkerFeedback(
            header=marker.header, marker_name=marker.name, event_type=1
        )
        drag.pose.position = Point(x=-0.05, y=0.02)
        user.create_publisher(InteractiveMarkerFeedback, "goal_marker/feedback", 1).publish(drag)
        user.wait(lambda: arm.tip(user.q) == pytest.approx([-0.05, 0.02, 0], abs=0.001))
        assert (updates[known].seq_num, updates[known].type) == (
            call.result().sequence_number + 1,
            1,
        )
        user.wait(lambda: user.markers[-1].markers[-1].text == "reached")


def test_the_2d_goal_tool_keeps_the_height():
    arm = Arm.from_urdf("six_joint_arm.xacro")
    with graph(robot="six_joint_arm.xacro", lockstep=True, goal=[0.4, 0.0, 0.5]) as user:
        user.wait_status("reached")
        pose = PoseStamped(
            header=Header(frame_id="base_link"), pose=Pose(position=Point(x=0.2, y=0.3))
        )
        user.create_publisher(PoseStamped, "goal_pose", 1).publish(pose)
        user.wait(lambda: arm.tip(user.q) == pytest.approx([0.2, 0.3, 0.5], abs=0.005))


def test_a_goal_is_transformed_by_tf2(arm, policy):
    tf2_ros = pytest.importorskip("tf2_ros")
    with graph(policy=str(policy), rate=100) as user:
        camera = tf2_ros.TransformStamped(
            header=Header(frame_id="base_link"), child_frame_id="camera"
        )
        camera.transform.translation.x = 0.05
        camera.transform.rotation.z = camera.transform.rotation.w = 0.5**0.5
        tf2_ros.StaticTransformBroadcaster(user).sendTransform(camera)
        user.wait_status("reached")
        user.go([0.06, 0.02, 0], frame="camera")
        assert arm.tip(user.q) == pytest.approx([0.03, 0.06, 0], abs=0.0012)
