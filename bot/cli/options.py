"""Options and output that several subcommands share."""

import json

import click

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
each_option = click.option(
    "--each", is_flag=True, help="Treat every argument on its own; with --json, one line each."
)


def print_json(value: object) -> None:
    click.echo(json.dumps(value))
