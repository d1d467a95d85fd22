from hypothesis import given
from hypothesis import strategies as st
from rclpy.serialization import deserialize_message, serialize_message
from std_msgs.msg import Float64MultiArray, MultiArrayDimension, MultiArrayLayout

from marl_arm.learning.passes import Decision, Order, Report
from marl_arm.ros import cdr, wire


def floats(size):
    return st.lists(st.floats(allow_nan=False), min_size=size, max_size=size)


@given(st.data(), st.integers(1, 5), st.sampled_from([0, 13]), st.booleans())
def test_the_passes_cross_the_wire_unchanged(data, joints, shares, live):
    def vector(size):
        return data.draw(floats(size))

    per_joint = [vector(joints) for _ in range(5)]
    order, frame = (
        Order(7, live, not live, *vector(3), vector(3), vector(3), *per_joint),
        vector(12),
    )
    assert wire.unpack_frame(wire.pack_frame(order, 2, 9.0, frame, 5), joints) == (
        order,
        9.0,
        frame,
    )
    report = Report(vector(6), vector(6), vector(6), vector(shares), ((0, vector(9)),) * live)
    assert wire.unpack_report(wire.pack_report(7, 2, report)) == report
    decision = Decision(vector(6), vector(shares)), vector(joints)
    assert wire.unpack_decision(wire.pack_decision(7, 2, *decision)) == decision


@given(st.lists(st.floats(allow_nan=False), min_size=1, max_size=300))
def test_the_bytes_are_those_of_an_ordinary_message(values):
    message = Float64MultiArray(data=values)
    assert deserialize_message(cdr.serialize(values), Float64MultiArray) == message
    assert list(cdr.deserialize(serialize_message(message))) == values


def test_a_message_that_no_agent_would_send_has_no_values():
    layout = MultiArrayLayout(dim=[MultiArrayDimension(label="rows", size=2)])
    for message in (Float64MultiArray(), Float64MultiArray(layout=layout, data=[1.0, 2.0])):
        assert cdr.deserialize(serialize_message(message)) == ()
