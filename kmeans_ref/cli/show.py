"""What --plot and --explain do. `plot/` is imported only once one of them is given."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import TYPE_CHECKING

from ..api import kmeans
from ..clustering import Clustering
from ..dataset import Dataset
from ..files.replace import check_target
from ..inputs import Points, read_centers, read_data
from ..lloyd import KMeansError, Number
from ..rules import Rules
from ..search.find import first_start
from .console import say

if TYPE_CHECKING:
    from ..plot.look import Look
    from ..plot.story import Story
    from ..search.choose import Choice
    from .space import Space


def add_plot_option(parser: ArgumentParser, page: bool = True) -> None:
    if page:
        explanation = "draw the result, or write a page that steps through the run"
        parser.add_argument("--plot", metavar="X.png|svg|html", help=explanation)
    else:
        parser.add_argument("--plot", metavar="X.png|svg", help="draw the result")


def add_explain_option(parser: ArgumentParser) -> None:
    parser.add_argument("--explain", action="store_true", help="tell the run, pass by pass")


def check_plot(args: Namespace, page: bool = True) -> None:
    """Refuse before the work what would fail after it. A tutorial makes its own folders."""
    if args.plot is None:
        return
    from ..plot.save import PAGE, PICTURES, ending

    ending(args.plot, [*PICTURES, PAGE] if page else PICTURES)
    if args.command != "tutorial":
        check_target(args.plot)
        others = filter(None, [args.file, getattr(args, "output", None)])
        if os.path.realpath(args.plot) in map(os.path.realpath, others):
            raise KMeansError(f"--plot would overwrite the table {args.plot}; give another name")


def before_fit(args: Namespace, space: Space, initial: Points | None) -> None:
    """A run from given centers is told first, so that one that fails is told as far as it gets."""
    if args.explain and initial is not None:
        _explain(args, _story(args, space, initial, None))


def after_fit(
    args: Namespace, space: Space, initial: Points | None, result: Clustering[Number]
) -> None:
    """Tell a search, whose story ends in its result, and draw."""
    tell, page = args.explain and initial is None, _is_page(args.plot)
    if tell or page:
        story = _story(args, space, initial, result)
        if tell:
            _explain(args, story)
        if page:
            _write_page(args.plot, story)
    if args.plot and not page:
        _draw(args.plot, Dataset.of(space.points, space.table.weights), result, _look(space))


def after_choose(args: Namespace, space: Space, choice: Choice) -> None:
    if args.plot:
        from ..plot.charts import choice_scene
        from ..plot.save import save_scene

        save_scene(choice_scene(choice, _look(space)), args.plot)
        say(f"Wrote {args.plot}")


def after_tutorial(path: str, points: Points, initial: Points, rules: Rules) -> None:
    """Draw in the tutorials' colors, or write the page of the run under a tutorial's rules."""
    from ..plot.look import TUTORIAL
    from ..plot.story import Story

    data = read_data(points, None, rules.arithmetic.read)
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    if _is_page(path):
        _write_page(
            path, Story(data, read_centers(initial, data, rules.arithmetic.read), rules, TUTORIAL)
        )
    else:
        _draw(path, data, kmeans(points, initial=initial, rules=rules), TUTORIAL)


def _story(
    args: Namespace, space: Space, initial: Points | None, result: Clustering[Number] | None
) -> Story:
    from ..plot.story import Story

    rules = Rules.named(args.rules)
    rules = replace(rules, max_iterations=args.max_iterations or rules.max_iterations)
    data = read_data(space.points, space.table.weights, rules.arithmetic.read)
    if initial is not None:
        return Story(data, read_centers(initial, data, rules.arithmetic.read), rules, _look(space))
    return Story(data, first_start(data, args.k, args.seed, rules), rules, _look(space), result)


def _look(space: Space) -> Look:
    from ..plot.look import Look, Units

    columns, scaling = space.table.columns, space.scaling
    names = [f"column {name}" if name == str(i) else name for i, name in enumerate(columns, 1)]
    return Look(None, names, list(map(Units, scaling.means, scaling.scales)) if scaling else None)


def _explain(args: Namespace, story: Story) -> None:
    from ..plot.explain import explain

    taken = args.json or args.output == "-"  # standard output is for a program to read
    stream = sys.stderr if taken else sys.stdout
    for line in explain(story):
        print(line, file=stream, flush=True)
    print(file=stream)


def _is_page(path: str | None) -> bool:
    return path is not None and path.lower().endswith(".html")


def _write_page(path: str, story: Story) -> None:
    from ..plot.save import save_story

    save_story(story, path)
    say(f"Wrote {path}")


def _draw(path: str, data: Dataset, result: Clustering[Number], look: Look) -> None:
    from ..plot.charts import clustering_scene
    from ..plot.save import save_scene

    save_scene(clustering_scene(data, result, look), path)
    say(f"Wrote {path}")
