<?xml version="1.0"?>
<!-- A made-up table-top arm: six joints with limits, and a reach of 0.9 m. It stands upright at zero. -->
<robot name="six_joint_arm" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <material name="dark"><color rgba="0.20 0.22 0.25 1"/></material>
  <material name="blue"><color rgba="0.20 0.45 0.75 1"/></material>

  <!-- A solid cylinder along z, starting at the link's origin. -->
  <xacro:macro name="rod" params="name length radius colour">
    <xacro:property name="mass" value="${1000 * pi * radius**2 * length}"/>
    <xacro:property name="across" value="${mass * (3 * radius**2 + length**2) / 12}"/>
    <link name="${name}">
      <visual>
        <origin xyz="0 0 ${length / 2}"/>
        <geometry><cylinder radius="${radius}" length="${length}"/></geometry>
        <material name="${colour}"/>
      </visual>
      <collision>
        <origin xyz="0 0 ${length / 2}"/>
        <geometry><cylinder radius="${radius}" length="${length}"/></geometry>
      </collision>
      <inertial>
        <origin xyz="0 0 ${length / 2}"/>
        <mass value="${mass}"/>
        <inertia ixx="${across}" iyy="${across}" izz="${mass * radius**2 / 2}" ixy="0" ixz="0" iyz="0"/>
      </inertial>
    </link>
  </xacro:macro>

  <xacro:macro name="hinge" params="name parent child height axis limit effort">
    <joint name="${name}" type="revolute">
      <parent link="${parent}"/>
      <child link="${child}"/>
      <origin xyz="0 0 ${height}"/>
      <axis xyz="${axis}"/>
      <limit lower="${radians(-limit)}" upper="${radians(limit)}" effort="${effort}" velocity="3"/>
    </joint>
  </xacro:macro>

  <xacro:rod name="base_link" length="0.08" radius="0.06" colour="dark"/>
  <xacro:rod name="turret" length="0.10" radius="0.04" colour="dark"/>
  <xacro:rod name="upper_arm" length="0.35" radius="0.028" colour="blue"/>
  <xacro:rod name="elbow_link" length="0.12" radius="0.026" colour="dark"/>
  <xacro:rod name="forearm" length="0.20" radius="0.022" colour="blue"/>
  <xacro:rod name="wrist" length="0.07" radius="0.02" colour="dark"/>
  <xacro:rod name="hand" length="0.05" radius="0.012" colour="blue"/>

  <xacro:hinge name="pan" parent="base_link" child="turret" height="0.08" axis="0 0 1" limit="160" effort="40"/>
  <xacro:hinge name="lift" parent="turret" child="upper_arm" height="0.10" axis="0 1 0" limit="100" effort="60"/>
  <xacro:hinge name="elbow" parent="upper_arm" child="elbow_link" height="0.35" axis="0 1 0" limit="140" effort="30"/>
  <xacro:hinge name="twist" parent="elbow_link" child="forearm" height="0.12" axis="0 0 1" limit="170" effort="10"/>
  <xacro:hinge name="pitch" parent="forearm" child="wrist" height="0.20" axis="0 1 0" limit="110" effort="10"/>
  <xacro:hinge name="roll" parent="wrist" child="hand" height="0.07" axis="0 0 1" limit="170" effort="5"/>

  <joint name="tip_joint" type="fixed">
    <parent link="hand"/>
    <child link="tip"/>
    <origin xyz="0.02 0 0.055"/>
  </joint>
  <link name="tip"/>
</robot>
