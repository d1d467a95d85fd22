<?xml version="1.0"?>
<!-- A made-up hand: a wrist that tilts two ways, and three fingers of three joints each.
     The fingertips are tip_1, tip_2 and tip_3. -->
<robot name="hand" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <material name="dark"><color rgba="0.20 0.22 0.25 1"/></material>
  <material name="blue"><color rgba="0.20 0.45 0.75 1"/></material>

  <xacro:macro name="part" params="name parent xyz turn axis lower upper length radius colour">
    <joint name="${name}_joint" type="revolute">
      <parent link="${parent}"/>
      <child link="${name}"/>
      <origin xyz="${xyz}" rpy="0 0 ${turn}"/>
      <axis xyz="${axis}"/>
      <limit lower="${lower}" upper="${upper}" effort="1" velocity="6"/>
    </joint>
    <link name="${name}">
      <visual>
        <origin xyz="0 0 ${length / 2}"/>
        <geometry><cylinder radius="${radius}" length="${length}"/></geometry>
        <material name="${colour}"/>
      </visual>
    </link>
  </xacro:macro>

  <xacro:macro name="finger" params="n turn">
    <xacro:part name="knuckle_${n}" parent="palm" xyz="${0.035 * cos(turn)} ${0.035 * sin(turn)} 0.012" turn="${turn}"
                axis="1 0 0" lower="-0.4" upper="0.4" length="0.012" radius="0.007" colour="dark"/>
    <xacro:part name="proximal_${n}" parent="knuckle_${n}" xyz="0 0 0.012" turn="0"
                axis="0 -1 0" lower="-1.0" upper="0.2" length="0.055" radius="0.006" colour="blue"/>
    <xacro:part name="distal_${n}" parent="proximal_${n}" xyz="0 0 0.055" turn="0"
                axis="0 -1 0" lower="0.05" upper="1.9" length="0.045" radius="0.005" colour="blue"/>
    <joint name="tip_${n}_joint" type="fixed">
      <parent link="distal_${n}"/>
      <child link="tip_${n}"/>
      <origin xyz="0 0 0.045"/>
    </joint>
    <link name="tip_${n}"/>
  </xacro:macro>

  <link name="base_link"/>
  <xacro:part name="wrist" parent="base_link" xyz="0 0 0" turn="0"
              axis="1 0 0" lower="-0.4" upper="0.4" length="0.02" radius="0.014" colour="dark"/>
  <xacro:part name="palm" parent="wrist" xyz="0 0 0.02" turn="0"
              axis="0 1 0" lower="-0.4" upper="0.4" length="0.012" radius="0.044" colour="dark"/>
  <xacro:finger n="1" turn="0"/>
  <xacro:finger n="2" turn="${2 * pi / 3}"/>
  <xacro:finger n="3" turn="${4 * pi / 3}"/>
</robot>
