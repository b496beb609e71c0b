"""Compiles the physics once, so that the tests' workers don't each wait for a compile of their own."""

from frcsim_py.field.zones import compiled_piece_selection, compiled_survey
from frcsim_py.physics.step import compiled_steps, complex_steps
from frcsim_py.robot.cameras.megatag import compiled_megatag
from frcsim_py.robot.cameras.picture import compiled_picture
from frcsim_py.robot.cameras.rangefinder import compiled_beam

PROGRAMS = (
    compiled_steps,
    complex_steps,
    compiled_survey,
    compiled_piece_selection,
    compiled_picture,
    compiled_megatag,
    compiled_beam,
)

if __name__ == "__main__":
    for program in PROGRAMS:
        _ = program.machine_code
