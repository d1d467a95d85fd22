# Every parameter, at its default. Copy this file, edit it, and pass it as
#   ros2 launch marl_arm sim.launch.py params_file:=FILE     or     marl-arm sim --params-file FILE
# All nodes share these values, and read them once, at the start.
# A relative path is taken from the folder of this file.
/**:
  ros__parameters:
    # The arm
    robot: ""        # URDF or xacro file; empty for the paper's arm
    tip: ""          # the link that reaches, or a list of them; empty if only one could be meant
    base: ""         # the link whose frame goals are in; empty for the root link
    xacro_args: ""   # for a xacro file, such as "links:=20 length:=1.5"

    # Learning
    learner: auto    # default, paper or paper-independent; auto takes the policy's, or else default
    groups: 1        # joints per agent: a number, all, or names as ["pan lift", "elbow wrist"]
    policy: ""       # policy file to start from; empty to learn from zero
    save_to: ""      # file that save_policy writes; empty for the policy file, or else a new name
    seed: 0          # seeds exploring, the first goal and a tour
    explore: auto    # seconds of exploring at the start; auto is 0 with a policy, or else 15
                     # (30 with a camera) for the default learner and 100,000 ticks for the paper's

    # Control
    rate: 20.0       # ticks per second, from 1 to 1000
    max_step: auto   # radians per tick, from 0.0001 to 0.5; auto takes the policy's, or else 0.1
    goal: auto       # first goal, [x, y, z] for each tip in turn; auto draws one; none waits

    # The simulator
    dynamics: pd     # pd: rigid bodies under PD control; ideal: every target is met at once
    bandwidth: 60.0  # natural frequency of the PD controllers in rad/s, from 1 to 1000
    lockstep: false  # true: one tick per command, as fast as the machine allows

    # An arm that learns its own geometry from measured_tip
    model: urdf           # none: the team knows only joint_ranges, or in simulation the URDF's limits
    joint_ranges: []      # entries "NAME LOWER UPPER [prismatic]", in order from the base
    max_correction: auto  # share of reach that measured_tip may be off the URDF before a fault;
                          # auto is 0.15 with a driver, and no limit in simulation
    # With a mismatch or with model none, the simulator has a camera.
    mismatch: []          # all, or any of lengths, offsets, reversed, tool, camera, moved_camera
    tip_noise: 0.0005     # on each axis, as a share of reach
    tip_delay: 0.1        # seconds
    tip_outliers: 0.02    # share of measurements that are wrong
    tip_dropouts: 0.05    # share that are missing

    # The live view in a browser, which needs the web extra
    web: false
    web_port: 8080      # on 127.0.0.1; the next free one if it is taken
    web_control: false  # let it move the goal of a real arm

    # Several arms and machines
    fleet: ""         # arms with the same name here, such as /lab, share all that they learn
    nodes: []         # the nodes to start here, such as [agent_3] or [-agent_3]; empty for all
    frame_prefix: ""  # what robot_state_publisher puts before this arm's frames

    # The driver. The simulator ignores these, so one file can serve both.
    state_topic: auto                      # the preset's, or else /joint_states
    command_topic: ""                      # required, unless a preset names it
    description_topic: /robot_description  # read if robot is empty
    output: auto        # the preset's, or else trajectory.
                        # trajectory: JointTrajectory; array: Float64MultiArray; joint_state: JointState
    command_order: []   # the driver's names, in its order; required for array. Joints that are not
                        # on the arm, such as a gripper, are held where they were at the start
    joint_map: []       # entries "URDF_NAME DRIVER_NAME [SIGN [OFFSET]]"; driver = sign * q + offset
    horizon: auto       # a trajectory point's time_from_start in ticks; auto is 1.5 (simulator: 1)

    # The guard. With a driver, auto is the first value given. In the simulator it is the second.
    # For a prismatic joint, each radian stands for 0.2 m.
    limit_margin: auto        # radians kept from each position limit: 0.05; 0
    speed_share: auto         # share of the URDF's velocity limits: 0.2; 1
    max_speed: auto           # rad/s: 0.5; no limit
    max_acceleration: auto    # rad/s^2: 2; no limit
    collisions: auto          # keep links apart, off the floor and in the workspace: true; false
                              # unless floor or workspace is set
    floor: auto               # the floor's height in the base frame, or none: 0; 0
    workspace: []             # a box in the base frame, as [x, y, z, X, Y, Z] from low to high
    clearance: auto           # metres kept between things: 2 mm plus 1% of reach in both
    timeout: auto             # seconds without state or targets before a hold: 0.2; no watchdogs
    max_tracking_error: auto  # radians from command to reading before a hold: 0.25; no limit
