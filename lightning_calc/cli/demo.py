"""The `demo` command."""

from argparse import ArgumentParser
from collections.abc import Callable

from lightning_calc.apps.demo import serve


def add_commands(add: Callable[..., ArgumentParser]) -> None:
    demo = add("demo", help="serve a web page on which to try the models")
    demo.add_argument(
        "--model",
        action="append",
        default=[],
        metavar="M",
        help="a model to offer, named as for solve; may be repeated (default: auto and each bundled model)",
    )
    demo.add_argument(
        "--port", type=int, default=7860, metavar="P", help="0 takes a free one (default: 7860)"
    )
    demo.add_argument(
        "--host",
        default="127.0.0.1",
        metavar="ADDRESS",
        help="0.0.0.0 lets other computers in (default: 127.0.0.1, this computer only)",
    )
    demo.set_defaults(run=lambda args: serve(args.model, args.host, args.port))
