"""frcsim field new, view and check"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from frcsim_bridge import shell
from frcsim_py.cli.terminal import note, say
from frcsim_py.errors import InputError

app = Typer(
    help="Make a new season's field, and check it.", no_args_is_help=True, rich_markup_mode=None
)
FieldName = Annotated[
    str,
    Argument(metavar="FIELD", help="The path of a field file, or the name of a built-in field."),
]


def _report(field: str) -> list[str]:
    """Prints the warnings, and returns them."""
    from frcsim_py.field.field import Field
    from frcsim_py.field.game import Game
    from frcsim_py.world.world import World

    game = Game(Field(world := World(), field))
    for warning in world.warnings:
        say(f"warning: {warning}")
    counts = len(game.field.fixtures) - 1, len(game.pieces), len(game.goals)
    say("It has {} solids, {} pieces and {} goals.".format(*counts))
    return world.warnings


@app.command()
def new(
    tags: Annotated[
        Path, Argument(metavar="TAGS", help="The JSON file with WPILib's layout of the AprilTags.")
    ],
    model: Annotated[
        Path,
        Argument(
            metavar="MODEL",
            help="The field's 3D model: a .glb or .gltf file, or the folder of AdvantageScope's "
            "asset.",
        ),
    ],
    output: Annotated[
        Path,
        Option(metavar="FILE", help="The field file to write. A .glb file is written beside it."),
    ] = Path("field.toml"),
    piece: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="Leave out the parts with this name, since they are game pieces. You can give "
            "several.",
            show_default="the asset's, or the loose parts",
        ),
    ] = None,
    solids: Annotated[
        int,
        Option(
            min=1,
            max=450,
            help="The most solids to make. More of them fit the model better, and fewer run "
            "faster.",
        ),
    ] = 400,
) -> None:
    """Write a field file from the tag layout and a model of the field."""
    try:
        from frcsim_py.workflows.fields.importing import new_field
    except ImportError as error:
        cause, cure = (
            f"This needs CoACD ({error}).",
            f"Install it with: {shell.pip_install('coacd')}",
        )
        raise InputError("python.missing-package", "", cause, cure) from None
    if output.suffix.lower() != ".toml":
        raise InputError("value.unknown", "--output", f'Got "{output}".', "End it with .toml.")
    new_field(tags, model, output, piece or [], solids, say)
    _report(str(output))
    say(f"Next, add pieces, goals and periods. To see it: {shell.frcsim('field', 'view', output)}")


@app.command()
def view(field: FieldName) -> None:
    """Show a field in the browser, again each time that its file is saved."""
    from frcsim_py.workflows.fields.viewing import show_field

    show_field(field, note)


@app.command()
def check(field: FieldName) -> None:
    """Say which tags, goals, piles and outlets are inside a solid."""
    raise Exit(1 if _report(field) else 0)
