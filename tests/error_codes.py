"""Finds every error's and warning's code and message in the source, for docs/errors.md."""

import ast
import itertools
import re
from pathlib import Path

from frcsim_bridge import shell

ROOT = Path(__file__).parent.parent
CODE = r"[a-z]+\.[a-z][a-z0-9-]*"
IN_BRACKETS = re.compile(rf"(?:(?:error|warning): )?\[({CODE})\] (.*)", re.DOTALL)
BLANK = "…"
# A cure tells the reader to do something, so one of its clauses begins with one of these.
VERBS = """add allow choose check close collect compare copy correct define delete describe detach
disable don't drive enable export free give have install keep leave let limit log look lower make
measure mend model move multiply name narrow negate open pass place please publish quote raise record
reload remove rename reset restart reverse run save see set shoot shorten simplify speed start take
try turn unzip upgrade use widen write"""
CURE = re.compile(rf"(?i)(?:^|[.:;,…] )(?:or |so )?(?:{'|'.join(VERBS.split())}|did you mean)\b")
MOST_MESSAGES = 2  # for one code
# These messages are put together as the program runs, so the source has no cause and cure to quote.
DESCRIBED = {
    "auto.no-chooser": "The code shows no chooser, so there is no routine to pick. Publish one, or [name the routines in the model](running.md#before-the-match).",
    "compile.failed": "The physics can't be compiled, and the message quotes the compiler. Install frcsim again.",
    "data.already-scaled": "The log's values are past the gearing, since that is how they agree with the model. Give `--units` if that is wrong.",
    "data.units-inferred": "The log's values are read in the unit in which they agree with the model's gearing. Give `--units` if that is wrong.",
    "feeder.backwards": "The feeder ran backwards while the flywheel turned. Try the `inverted` that the message gives, unless the code was clearing a jam.",
    "field.inside": "A tag, goal, outlet or pile is inside a solid or the floor. Move it; `frcsim field view` shows where it is.",
    "file.unreadable": "The file can't be opened or understood, and the message says why. Check the path, or save it again from the tool that wrote it.",
    "flywheel.backwards": "The flywheel ran backwards. Try the `inverted` that the message gives.",
    "gradle.compile": "The project doesn't compile. Mend the line that the compiler's message names.",
    "gradle.failed": "Gradle failed, and the message quotes it. See [Building](gradle.md) for the usual causes.",
    "hil.limit": "The run went past a limit that you set on the controller's timing or load. Speed up the code, or raise the limit.",
    "hil.silent": "The controller fell silent, so the simulated motors are neutral. Check its power, its cable and its code. If it is rebooting, it will come back unarmed, and drive the real motors.",
    "hil.unsupported": "The code has a device that has no [stand-in](hardware-in-the-loop.md#what-has-a-stand-in). Don't make it while the robot is in the loop.",
    "intake.backwards": "The intake only ran backwards. Try the `inverted` that the message gives, unless the code meant to eject.",
    "intake.misplaced": "While the intake ran, pieces touched a bumper, but none came into its zone. Try the `position` that the message gives.",
    "log.no-entry": "No entry of the log has a name that ends as you gave it, or several do. Give one of those that the message suggests.",
    "log.no-motors": "The log lacks the volts and motion of that part. Add the lines of code that the message gives, and record again.",
    "log.no-pose": "The log has no pose, so the paths' place on the field is made up. Log the robot's pose.",
    "log.no-steering": "The log lacks the angles of the swerve's modules, so only straight stretches can be compared. Log the modules' measured states.",
    "log.which-motor": "Several motors that are driven apart could be that part's. Give one of the sets of flags that the message lists.",
    "odometry.unchecked": "The odometry doesn't follow the wheels or the gyro. If that is the code's own simulation, set `real_robot = true` under `[code]`.",
    "shots.blocked": "The shots were on target, but hit something or bounced out. Check the launcher's `angle` and `position`.",
    "shots.long": "Most shots went past the goal. Try the flywheel's `radius` or the launcher's `angle` that the message gives.",
    "shots.low": "Most shots had the distance, but not the height. Try the launcher's `angle` or the flywheel's `radius` that the message gives.",
    "shots.short": "Most shots fell short. Try the flywheel's `radius` or the launcher's `angle` that the message gives.",
    "shots.wide": "Most shots went to one side of the goal. Check the launcher's `yaw`, a turret's `inverted`, and the start.",
    "start.lost": "The robot started where its first path begins, but its code believes that it is elsewhere, and has no cameras. Reset the odometry as the routine begins.",
    "start.pushed": "The start overlaps something, so the robot was pushed clear. Move the start, or check the bumpers' size.",
    "tags.other-field": "The tag layout is for a field of another size. Give the right layout, or correct the field file's `size`.",
    "trial.crashed": "The simulator's process ended during a trial. Run the trials again, and report it if it comes back.",
    "value.implausible": 'No robot has such a value, so its unit is probably wrong. A bare number is in SI units. Write any other unit out, as in `"60 psi"`.',
    "value.unusual": "A value is outside its usual range, and is used as it is. Correct the slip that the message names, or [mark the value as right](model.md#slips).",
}
INTRODUCTION = """# Errors and warnings

Every error and warning has a code in square brackets, then the file and key, the cause and the cure. Search this page
for the code. `…` stands for a name or a number, and a code that has many messages shows two.
[Running](running.md#when-it-fails) explains the exit statuses.

<!-- tests/reference.py writes this page from the source. -->
"""


def assignments(scope):
    """Each (line, name, value) that is assigned in it."""
    for node in ast.walk(scope):
        for target in node.targets if isinstance(node, ast.Assign) else ():
            names = getattr(target, "elts", [target])
            values = getattr(node.value, "elts", []) if len(names) > 1 else [node.value]
            for name, value in zip(names, values, strict=False):
                if isinstance(name, ast.Name):
                    yield node.lineno, name.id, value


class Scope:
    """A function, within which a name stands for the text that was last given to it."""

    def __init__(self, function, module):
        constants = [line for line in module.body if isinstance(line, ast.Assign)]
        self.known = [
            (0, name, value) for line in constants for _, name, value in assignments(line)
        ]
        self.known += sorted(assignments(function), key=lambda each: each[0])

    def text(self, node, line):
        match node:
            case ast.Constant(value=str(text)):
                return text
            case ast.JoinedStr(values=parts):
                return "".join(self.text(part, line) for part in parts)
            case ast.FormattedValue(value=ast.Name() as name):
                text = self.text(name, line)
                return text if " " in text else BLANK
            case ast.BinOp(left=left, op=ast.Add(), right=right):
                return self.text(left, line) + self.text(right, line)
            case ast.IfExp(body=usual):
                return self.text(usual, line)
            case ast.Call(func=ast.Attribute(attr="pip_install"), args=arguments):
                words = (shell.quoted(self.text(each, line)) for each in arguments)
                return f"`python -m pip install {' '.join(words)}`"
            case ast.FormattedValue(value=ast.Call(func=ast.Attribute(attr="pip_install")) as call):
                return self.text(call, line)
            case ast.Call(func=ast.Name(id="suggest")):
                return f"Did you mean {BLANK}?"
            case ast.Name(id=name):
                earlier = [each for each in self.known if each[1] == name and each[0] < line]
                return self.text(earlier[-1][2], earlier[-1][0]) if earlier else BLANK
        return BLANK

    def codes(self, node, line):
        """Each code that this may be, and the line after which its cause is known."""
        match node:
            case ast.Constant(value=str(text)) if re.fullmatch(CODE, text):
                yield text, line
            case ast.IfExp(body=first, orelse=second):
                yield from self.codes(first, line)
                yield from self.codes(second, line)
            case ast.Name(id="code"):
                lines = [(at, value) for at, name, value in self.known if name == "code"]
                for (at, value), (until, _) in itertools.pairwise([*lines, (line, None)]):
                    yield from self.codes(value, until) if at < line else ()

    def messages(self, node):
        if isinstance(node, ast.Call) and len(node.args) > 1:
            for code, line in self.codes(node.args[0], node.lineno):
                parts = [self.text(argument, line) for argument in node.args[1:]]
                if sentences := [part for part in parts if re.search(r" .*[.?]", part, re.DOTALL)]:
                    yield code, " ".join(sentences)
                elif re.search("Error|Problem|Finding", ast.unparse(node.func)):
                    yield code, ""
        if isinstance(node, ast.JoinedStr | ast.Constant | ast.BinOp) and (
            found := IN_BRACKETS.search(self.text(node, node.lineno))
        ):
            yield found[1], found[2].removeprefix(f"{BLANK}: ")
        else:
            for child in ast.iter_child_nodes(node):
                yield from self.messages(child)


def find_all():
    found = {code: set() for code in DESCRIBED}
    for path in sorted([*ROOT.glob("frcsim_py/**/*.py"), *ROOT.glob("bridge/**/*.py")]):
        module = ast.parse(path.read_text("utf-8"))
        for top in module.body:
            for part in top.body if isinstance(top, ast.ClassDef) else [top]:
                for code, message in Scope(part, module).messages(part):
                    found.setdefault(code, set()).add(" ".join(message.split()))
    return found


def as_markdown(message):
    pieces = re.sub(f"{BLANK}[ {BLANK}]*{BLANK}", BLANK, message).replace("|", r"\|").split("`")
    pieces[::2] = (re.sub(r"([<*\[])", r"\\\1", piece) for piece in pieces[::2])
    return "`".join(pieces)


def quoted(code, messages):
    """Those with a cure come first, and then those with the fewest blanks."""
    worded = [each for each in messages if re.search("[a-z] [a-z]", each)]
    assert worded, f"{code} has no sentence in the source, so add it to DESCRIBED"
    worded.sort(
        key=lambda each: (
            not CURE.search(each),
            ". " not in each,
            each.count(BLANK) / len(each),
            each,
        )
    )
    shown = [each for each in worded[:MOST_MESSAGES] if CURE.search(each)] or worded[:1]
    return "<br>".join(map(as_markdown, shown))


def page():
    text = INTRODUCTION
    for topic, codes in itertools.groupby(sorted(find_all().items()), lambda x: x[0].split(".")[0]):
        text += f"\n## {topic}\n\n| Code | Cause and cure |\n|---|---|\n"
        for code, messages in codes:
            text += f"| `{code}` | {DESCRIBED.get(code) or quoted(code, messages)} |\n"
    return text
