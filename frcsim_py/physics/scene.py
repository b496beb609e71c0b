"""Everything that the step reads and writes. SI units; world frame unless a comment says not."""

from math import inf

from frcsim_py.physics.algebra import IDENTITY, NO_ROTATION, Matrix, Quaternion, Vector
from frcsim_py.physics.controller import Controller
from frcsim_py.physics.sensor import Count, Encoder, Gyro, JointSwitch, Noise, Signal
from frcsim_py.physics.tables import ColumnRow, Row, Table

NONE = -1  # in place of an index
GROUND = 0  # the body that is the world itself

MIDPOINT, EXPLICIT = range(2)  # Body.law
DYNAMIC, AT_SPEED, AT_POSITION, AT_FREE_SPEED = range(4)  # Joint.drive
BALL, HINGE, SLIDER, FIXED = range(4)  # Connection.kind
SPHERE, WHEEL, BOX, HULL, CYLINDER, PLANE = range(6)  # Shape.kind
CONTACT, ROLLING, LOCK, STOP = range(4)  # Constraint.kind
EVERYTHING, ONLY_BALLS, NO_BALLS = range(3)  # Shape.touches; here pieces count as balls
HEALTHY, OUT_OF_ROOM, NOT_FINITE = range(3)  # Scene.status
MOST_CONTACTS = 200_000  # A heap may have millions, so each search gives up past this many.


class Body(Row):
    """A rigid frame: the root of a tree, with its origin at its centre of mass, or a link."""

    position: Vector
    velocity: Vector
    angular_velocity: Vector
    orientation: Quaternion = NO_ROTATION
    rotation: Matrix = IDENTITY  # the orientation again, as a matrix
    turned: Vector  # ∫ω dt about the body's own axes: what a rate gyro adds up
    mass: float
    inverse_mass: float  # of the whole tree; 0 if kinematic
    inertia: Matrix  # about the centre of mass, in the body's frame
    center: Vector  # a link's centre of mass, in its own frame
    force: Vector  # applied at the centre of mass
    torque: Vector
    background_force: Vector  # besides gravity
    background_torque: Vector
    bias: Vector  # a link's acceleration if no coordinate accelerated
    angular_bias: Vector
    peak_turn: float  # the largest |ω|·h past the law's limit
    law: int
    period: int = 1  # base steps per step of its own
    phase: int  # the base step at which it was added
    parent: int = NONE
    joint: int = NONE
    root: int
    tree: int
    piece: int = NONE
    kinematic: bool
    parked: bool  # out of play: it neither moves nor collides
    carried: bool  # parked, but in sight
    resting: bool  # a piece that takes no part in this step
    movable: bool  # whether any force can move it
    in_motion: bool  # false only for the ground


class Joint(Row):
    """One coordinate of a tree: it turns or slides a link on its parent."""

    position: float  # rad or m
    speed: float
    body: int
    freedom: int
    slides: bool
    offset: Vector  # the stator's placement in the parent's frame
    orientation: Quaternion = NO_ROTATION
    axis: Vector  # in the stator's frame
    world_axis: Vector
    drive: int
    target: float  # the prescribed speed or position
    top_speed: float = inf  # how fast a prescribed position may be approached
    period: int = 1  # base steps per step of its own
    phase: int  # the base step at which it was added
    leader: int = NONE  # a cascade's stage has position = ratio × its leader's
    ratio: float = 1.0
    low: float = -inf
    high: float = inf
    effort: float  # an applied torque or force
    preload: float  # a spring adds preload − stiffness × (position − rest)
    stiffness: float
    rest: float
    damping: float
    friction: float  # dry
    armature: float  # inertia that only this coordinate feels
    spins: bool  # a scalar spin, with no gyroscopic torque
    rolls: bool  # a wheel, which must share the chassis's position rule
    impulse: Vector  # last step's stop and friction impulses


class Tree(Row):
    """A root and its links. Its freedoms are the root's six, then one for each joint."""

    root: int
    first_link: int  # into Scene.links; parents come before their children
    link_count: int
    first_freedom: int
    size: int
    first_number: int  # into Scene.numbers: the size × size matrix, then the forces
    step: float  # this step's length: 0 while a slow tree waits
    blend: float  # θ of the root and the wheels
    orientation: Quaternion  # the root's, where its equations were written down
    stirred: int  # a piece's contacts are relaxed up to this sweep
    has_mass_on_links: bool
    has_coupled_motors: bool  # any whose rotor turns with two joints
    is_simple: bool  # Its matrix has the same blocks in every step: no joint affects another.
    isotropic: bool
    is_round_piece: bool  # a cylinder, tube, ring or cone about z


class Freedom(Row):
    """One generalised velocity. The step solves for its change."""

    speed: float
    change: float
    carry: float  # the part of earlier changes that rounding kept out of the speed
    blend: float  # θ in Δx = h (speed + θ·change)
    last_z: float  # the last b·h/J of a joint, and the θ that it gave
    last_blend: float = 0.5
    damping: float
    friction: float
    first_coupled: int  # its block of the matrix, counted within its tree
    end_coupled: int
    tree: int
    diagonal: int  # into Scene.numbers: its own number in the matrix, and its force
    force: int
    prescribed: bool


class Resistance(Row):
    """A load of −R·(v, ω), as R's four 3×3 blocks."""

    body: int
    turns_with_body: bool
    force_per_velocity: Matrix
    force_per_spin: Matrix
    torque_per_velocity: Matrix
    torque_per_spin: Matrix


class Battery(Row):
    open_voltage: float
    resistance: float
    droop: float  # V that open_voltage falls for each coulomb drawn
    brownout_voltage: float  # outputs turn off below this
    recovery_voltage: float  # and come back above this
    voltage: float  # at the terminals
    current: float
    lowest_voltage: float
    brownouts: int
    browned_out: bool
    source: float  # sums over its motors, for the supply equation
    conductance: float


class Motor(Row):
    """A DC motor. Its rotor's angle is ratio × joint + coupled_ratio × coupled joint."""

    joint: int
    ratio: float
    coupled_joint: int  # the same joint, at a ratio of 0, if nothing is coupled
    coupled_ratio: float
    battery: int
    resistance: float
    torque_constant: float  # N·m/A
    speed_constant: float  # rad/s/V
    rotor_inertia: float
    efficiency: float = 1.0
    share: float  # 1 / the number of motors on its joint
    duty: float  # the command, from −1 to 1
    brakes: bool  # at zero duty, whether the leads are shorted or open
    regulated: bool  # whether its controller holds its current, whatever its speed does
    held_current: float
    applied_duty: float
    connected: bool
    damping: float  # this step's, at the rotor, from the back-EMF
    voltage: float
    current: float  # in the windings, averaged over the step


class Connection(Row):
    """A joint between bodies of different trees. Each end is a frame whose x is the axis."""

    kind: int
    body_a: int
    body_b: int
    anchor_a: Vector
    anchor_b: Vector
    frame_a: Quaternion
    frame_b: Quaternion
    low: float = -inf
    high: float = inf
    linear_impulse: Vector
    angular_impulse: Vector
    linear_constraint: int
    angular_constraint: int


class Confinement(Row):
    """A box that a body can't leave. With no points, the centre alone is held."""

    body: int
    low: Vector
    high: Vector
    first_point: int  # into Scene.vertices
    point_count: int


class Shape(Row):
    center: Vector
    low: Vector  # the corners of a box around all that it can reach this step
    high: Vector
    margin: float  # how far it can move this step
    kind: int
    body: int
    offset: Vector  # its placement in the body's frame
    orientation: Quaternion = NO_ROTATION
    rotation: Matrix = IDENTITY
    size: Vector  # half extents in its own frame; a cylinder's axis and a plane's normal are z
    radius: float  # of a sphere or wheel, which is a point with this much around it
    narrowing: float  # a cone is a cylinder whose radius is this much less at +z
    rounding: float  # a ring is a flat cylinder with this much around it
    bore: float  # the radius of a hollow shape's hole at −z
    top_bore: float  # and at +z
    stave: int = NONE  # into Scene.staves: one convex slice of a hollow shape's wall
    first_wedge_face: int  # the planes around one slice of a cone, tube or ring, for rays
    wedge_face_count: int
    piece: int = NONE
    first_vertex: int
    vertex_count: int
    first_face: int
    face_count: int
    friction: float
    restitution: float
    rolling_resistance: float  # the resisting torque per unit of normal force, in metres
    stiffness: float  # a wheel's, radial
    damping: float
    slip_stiffness: float  # a wheel's grip per unit of load and of slip ratio
    has_rollers: bool
    roller_angle: float  # from the rolling direction to the one direction that grips
    touches: int
    first_memory: int = NONE


class ObstacleBox(ColumnRow):
    """The box around one of `Scene.obstacles`. Many are quicker to test here than in their rows."""

    low: Vector
    high: Vector
    stops_balls: bool  # whether it is fixed, and balls can touch it; the floor doesn't count
    gap: float  # to whatever is being tested


class Face(Row):
    """A face of a hull: normal·x = distance, in the shape's frame."""

    normal: Vector
    distance: float
    first_corner: int  # into Scene.vertices, counter-clockwise from outside
    corner_count: int


class Contact(Row):
    shape_a: int
    shape_b: int
    point: Vector  # on b
    normal: Vector  # from a to b
    gap: float  # negative in overlap
    constraint: int
    rolling_constraint: int
    impact_speed: float


class Impact(Row):
    """A contact's bounce, kept until Python has read it."""

    shape_a: int
    shape_b: int
    speed: float  # m/s of closing
    steps_taken: int  # once its step is over


class Memory(Row):
    """Last step's impulses at one contact, from which the solver starts."""

    shape_a: int
    shape_b: int
    point: Vector  # relative to b's centre
    impulse: Vector
    rolling_impulse: Vector
    following: int  # the next memory of shape b


class Constraint(Row):
    """Three rows that are solved together. Their velocity is base + Σ jacobian × change."""

    kind: int
    first_entry: int
    entry_count: int
    base: Vector
    impulse: Vector
    stop_mobility: float  # a STOP has this in place of a matrix
    low: float  # the first row's velocity must end between these
    high: float
    friction: float  # a coefficient, or for a STOP the largest impulse
    softness: float  # the first row gives way by softness × impulse
    creep: float  # a tread slips by creep × impulse / normal impulse
    load_from: int  # the constraint whose normal impulse bounds this one's friction
    mobility: Matrix  # velocity per impulse: J·M⁻¹·Jᵀ
    axes: Matrix


class Entry(Row):
    """What one freedom has to do with a constraint's three rows."""

    freedom: int
    jacobian: Vector
    response: Vector  # the freedom's change per unit of each row's impulse


class BallKind(Row):
    """What all the balls have in common."""

    radius: float
    mass: float
    inertia: float
    inverse_mass: float
    grip_mass: float  # what friction meets: 1/(1/m + r²/I)
    spin_per_impulse: float  # r/I
    floor_friction: float
    floor_restitution: float
    friction: float
    restitution: float  # against a shape, if that is no lower
    mutual_restitution: float
    rolling_resistance: float  # metres, as a shape's
    drag: float  # acceleration = −drag·|v|·v + lift·ω × v
    lift: float
    floor: int = NONE  # the shape that is the plane z = 0
    grid_x: float  # the grid's lowest corner
    grid_y: float
    cells_per_metre: float
    columns: int
    rows: int
    furthest: float  # that any ball travels this step


class Ball(ColumnRow):
    """A game piece. Hundreds of equal spheres need far less work each than a body does."""

    position: Vector
    velocity: Vector
    spin: Vector
    floor_impulse: Vector
    floor_limit: float  # the least upward speed that the floor allows
    travel: float  # how far it can move this step
    start_velocity: Vector
    floor_impact: float
    load: float  # last step's normal impulses from the floor and shapes, for rolling resistance
    clearance: float  # no fixed shape but the floor is nearer than this
    still_steps: int
    cell: int
    spot: int
    first_touch: int  # among last step's, while this step's are prepared
    passes: int  # as a piece's
    passes_until: int
    parked: bool  # out of play
    was_parked: bool  # when the grid last saw it
    carried: bool  # parked, but in sight
    active: bool
    crowded: bool  # it has a touch, so its floor contact is solved along with those
    pushed: bool


class Spot(ColumnRow):
    """A ball in the grid."""

    position: Vector
    travel: float
    ball: int


class Window(Row):
    """Those of a few spots in a row that are near a ball."""

    ball: int
    first_spot: int
    near: int  # a bit for each spot


class Pair(Row):
    """Two balls that may touch."""

    ball: int
    other: int


class Touch(Row):
    """A ball's contact with another ball, or with a shape."""

    ball: int
    other: int  # a ball, or −1 − a shape
    normal: Vector  # from the other to the ball
    limit: float  # the least speed along the normal
    impulse: float
    grip: Vector  # the friction impulse
    surface_velocity: Vector  # of a shape
    normal_mass: float
    grip_mass: float
    friction: float
    give: float  # how far a shape yields: velocity per impulse
    rebound: float
    gap: float


class OldTouch(Row):
    """Last step's impulses at one touch, from which the solver starts."""

    ball: int
    other: int
    impulse: float
    grip: Vector
    following: int  # the next of the same ball


class Pusher(Row):
    """A moving shape that balls touch, with two constraints that only measure and pass on."""

    shape: int
    first_touch: int
    end_touch: int
    linear: int
    angular: int


class Piece(Row):
    """A free body with one shape and no links or joints. It can sleep."""

    body: int
    shape: int
    radius: float  # of a sphere around it, about its centre of mass
    turn_mobility: float  # 1 / its least principal moment
    still_time: float
    last_position: Vector  # where the last step left it
    was_in_play: bool
    passes: int  # the root of a robot that let go of it, and that it goes through until clear
    passes_until: int  # the step at which that ends, unless they still overlap
    travel: float  # how far its centre moves this step
    shove: float  # how much further a push from something faster may carry it
    placed: bool  # whether its shape is up to date
    active: bool


class Extent(Row):
    """The box around a piece, in a list that is sorted along x."""

    low: Vector
    high: Vector
    piece: int


class Patch(Row):
    """All the contacts of piece b with one other piece, or with one fixed shape."""

    shape_a: int
    shape_b: int
    tree_a: int
    tree_b: int
    first_point: int
    end_point: int
    inverse_mass_a: float
    inverse_mass_b: float
    inverse_inertia_a: Matrix
    inverse_inertia_b: Matrix
    friction: float
    rolling_resistance: float
    rolling_mass: float
    rolling_impulse: Vector
    spin: Vector  # b's less a's, as the step begins
    bouncing: bool


class PatchPoint(Row):
    normal: Vector  # from a to b
    arm_a: Vector  # from each centre of mass
    arm_b: Vector
    velocity: Vector  # b's less a's, as the step begins
    limit: float  # the least speed along the normal
    normal_mass: float
    impulse: float
    response: Vector  # the change of velocity per unit of normal impulse
    grip_mass: float  # the least mass that friction meets in any direction
    grip: Vector  # the friction impulse
    gap: float
    impact_speed: float


class Carried(Row):
    """A parked piece or ball that follows a body."""

    item: int  # a body, or −1 − a ball
    carrier: int
    offset: Vector  # its placement in the carrier's frame
    orientation: Quaternion


class Scene(Row):
    step: float
    gravity: Vector
    iterations: int
    resolves_squeezes: bool = True  # the law "squeeze", which a saved world or recording may lack
    stop_count: int  # the first constraints are STOPs
    solved_constraints: int  # those after them belong to pushers
    steps_taken: int
    steps_left: int  # of those that the last call asked for
    status: int
    culprit: int  # the body that went non-finite
    past_limit: bool  # some body's peak_turn has grown
    bodies: Table[Body]
    joints: Table[Joint]
    resistances: Table[Resistance]
    batteries: Table[Battery]
    motors: Table[Motor]
    controllers: Table[Controller]
    encoders: Table[Encoder]
    counts: Table[Count]
    gyros: Table[Gyro]
    switches: Table[JointSwitch]
    noises: Table[Noise]
    signals: Table[Signal]
    delayed: Table[float]
    connections: Table[Connection]
    confinements: Table[Confinement]
    shapes: Table[Shape]
    vertices: Table[Vector]
    faces: Table[Face]
    staves: Table[Shape]
    memories: Table[Memory]
    pieces: Table[Piece]
    carried: Table[Carried]
    ball_kinds: Table[BallKind]  # none or one
    balls: Table[Ball]
    old_touches: Table[OldTouch]
    # Derived from the above by `arrange`.
    trees: Table[Tree]
    links: Table[int]
    freedoms: Table[Freedom]
    obstacles: Table[int]  # shapes but wheels and pieces; those that no force moves come first
    immovable_obstacles: int
    obstacle_boxes: Table[ObstacleBox]
    moving_obstacles: Table[int]  # the slots of those that aren't the ground's
    moving_shapes: Table[int]  # all but the ground's and pieces
    # Working space.
    numbers: Table[float]
    points: Table[Vector]
    columns: Table[Entry]  # of the Jacobian that is being written
    near_obstacles: Table[int]  # slots of `obstacles`
    contacts: Table[Contact]
    impacts: Table[Impact]  # as many as it has room for
    constraints: Table[Constraint]
    entries: Table[Entry]
    cells: Table[int]
    spots: Table[Spot]
    windows: Table[Window]
    near_windows: Table[Window]
    pairs: Table[Pair]
    changed_balls: Table[int]  # those that the grid must look at again
    active_balls: Table[int]
    crowded_balls: Table[int]
    active_groups: Table[int]  # the first of each `WIDTH` balls in a row of which any is active
    crowded_groups: Table[int]
    touches: Table[Touch]
    pushers: Table[Pusher]
    extents: Table[Extent]
    active_extents: Table[Extent]
    widest_extent: float
    near_pieces: Table[int]
    active_pieces: Table[int]
    patches: Table[Patch]
    patch_points: Table[PatchPoint]
    patch_tolerance: float  # m/s: a smaller change stirs nothing
    has_pressed_pieces: bool  # whether a piece touches a ball or a moving body
