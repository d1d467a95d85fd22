<?xml version="1.0"?>
<!-- A snake of equal links, on joints without limits.
       links:=20      how many, from 1 to 2,000
       length:=1.0    the whole snake's length, in metres
       spatial:=true  turn every other joint on its side; by default the snake is planar -->
<robot name="snake" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:arg name="links" default="20"/>
  <xacro:arg name="length" default="1.0"/>
  <xacro:arg name="spatial" default="false"/>
  <xacro:property name="links" value="$(arg links)"/>
  <xacro:property name="spatial" value="$(arg spatial)"/>
  <xacro:unless value="${links in python.range(1, 2001) and float('$(arg length)') > 0}">
    ${xacro.fatal('links must be a whole number from 1 to 2000, and length above zero')}
  </xacro:unless>
  <xacro:property name="side" value="${float('$(arg length)') / links}" lazy_eval="false"/>

  <material name="blue"><color rgba="0.20 0.45 0.75 1"/></material>
  <link name="link_0"/>

  <!-- Splitting the range in two keeps the recursion shallow for any count. -->
  <xacro:macro name="segments" params="first last">
    <xacro:if value="${first == last}">
      <joint name="joint_${first}" type="continuous">
        <parent link="link_${first - 1}"/>
        <child link="link_${first}"/>
        <origin xyz="${side if first > 1 else 0} 0 0"/>
        <axis xyz="${'0 1 0' if spatial and first % 2 == 0 else '0 0 1'}"/>
      </joint>
      <link name="link_${first}">
        <visual>
          <origin xyz="${side / 2} 0 0"/>
          <geometry><box size="${side} ${side / 4} ${side / 4}"/></geometry>
          <material name="blue"/>
        </visual>
      </link>
    </xacro:if>
    <xacro:if value="${first &lt; last}">
      <xacro:segments first="${first}" last="${(first + last) // 2}"/>
      <xacro:segments first="${(first + last) // 2 + 1}" last="${last}"/>
    </xacro:if>
  </xacro:macro>
  <xacro:segments first="1" last="${int(links)}"/>

  <joint name="tip_joint" type="fixed">
    <parent link="link_${int(links)}"/>
    <child link="tip"/>
    <origin xyz="${side} 0 0"/>
  </joint>
  <link name="tip"/>
</robot>
