<?xml version="1.0"?>
<!-- The planar arm of Karigiannis and Tzafestas, Table I: links of 3, 2, 4 and 3 cm.
     The paper gives no masses. Each link here is an aluminium bar, 6 mm by 4 mm. -->
<robot name="paper_arm">
  <material name="dark"><color rgba="0.20 0.22 0.25 1"/></material>
  <material name="blue"><color rgba="0.20 0.45 0.75 1"/></material>
  <material name="orange"><color rgba="0.95 0.55 0.10 1"/></material>

  <link name="base_link">
    <visual>
      <origin xyz="0 0 -0.005"/>
      <geometry><cylinder radius="0.009" length="0.004"/></geometry>
      <material name="dark"/>
    </visual>
  </link>

  <joint name="joint_1" type="continuous">
    <parent link="base_link"/>
    <child link="link_1"/>
    <origin xyz="0 0 0"/>
    <axis xyz="0 0 1"/>
    <limit effort="0.01" velocity="10"/>
  </joint>
  <link name="link_1">
    <visual>
      <origin xyz="0.015 0 0"/>
      <geometry><box size="0.03 0.006 0.004"/></geometry>
      <material name="blue"/>
    </visual>
    <visual>
      <geometry><cylinder radius="0.004" length="0.006"/></geometry>
      <material name="dark"/>
    </visual>
    <inertial>
      <origin xyz="0.015 0 0"/>
      <mass value="0.001944"/>
      <inertia ixx="8.424e-09" iyy="1.484e-07" izz="1.516e-07" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>

  <joint name="joint_2" type="continuous">
    <parent link="link_1"/>
    <child link="link_2"/>
    <origin xyz="0.03 0 0"/>
    <axis xyz="0 0 1"/>
    <limit effort="0.01" velocity="10"/>
  </joint>
  <link name="link_2">
    <visual>
      <origin xyz="0.01 0 0"/>
      <geometry><box size="0.02 0.006 0.004"/></geometry>
      <material name="blue"/>
    </visual>
    <visual>
      <geometry><cylinder radius="0.004" length="0.006"/></geometry>
      <material name="dark"/>
    </visual>
    <inertial>
      <origin xyz="0.01 0 0"/>
      <mass value="0.001296"/>
      <inertia ixx="5.616e-09" iyy="4.493e-08" izz="4.709e-08" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>

  <joint name="joint_3" type="continuous">
    <parent link="link_2"/>
    <child link="link_3"/>
    <origin xyz="0.02 0 0"/>
    <axis xyz="0 0 1"/>
    <limit effort="0.01" velocity="10"/>
  </joint>
  <link name="link_3">
    <visual>
      <origin xyz="0.02 0 0"/>
      <geometry><box size="0.04 0.006 0.004"/></geometry>
      <material name="blue"/>
    </visual>
    <visual>
      <geometry><cylinder radius="0.004" length="0.006"/></geometry>
      <material name="dark"/>
    </visual>
    <inertial>
      <origin xyz="0.02 0 0"/>
      <mass value="0.002592"/>
      <inertia ixx="1.123e-08" iyy="3.491e-07" izz="3.534e-07" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>

  <joint name="joint_4" type="continuous">
    <parent link="link_3"/>
    <child link="link_4"/>
    <origin xyz="0.04 0 0"/>
    <axis xyz="0 0 1"/>
    <limit effort="0.01" velocity="10"/>
  </joint>
  <link name="link_4">
    <visual>
      <origin xyz="0.015 0 0"/>
      <geometry><box size="0.03 0.006 0.004"/></geometry>
      <material name="blue"/>
    </visual>
    <visual>
      <geometry><cylinder radius="0.004" length="0.006"/></geometry>
      <material name="dark"/>
    </visual>
    <inertial>
      <origin xyz="0.015 0 0"/>
      <mass value="0.001944"/>
      <inertia ixx="8.424e-09" iyy="1.484e-07" izz="1.516e-07" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>

  <joint name="tip_joint" type="fixed">
    <parent link="link_4"/>
    <child link="tip"/>
    <origin xyz="0.03 0 0"/>
  </joint>
  <link name="tip">
    <visual>
      <geometry><sphere radius="0.0032"/></geometry>
      <material name="orange"/>
    </visual>
  </link>
</robot>
