"""`recon endpoints` and `entities`. Internal."""

from argparse import ArgumentParser

from recon_tasks.cli.shared import Run, add_common, answering
from recon_tasks.commands.finding import EndpointsRequest, EntitiesRequest
from recon_tasks.text.listing import endpoint_lines, entity_lines


def endpoints(parser: ArgumentParser) -> Run:
    """List the HTTP endpoints: method, whole path, where it is declared, handler and callers.

    After them come the requests that reach no endpoint, each with the reason.
    `recon show "GET /users"` gives one endpoint's parameters, models, guards and clients.

    examples:
      recon endpoints
      recon endpoints /users --method POST
    """
    text = "only those whose path, handler or file holds this"
    parser.add_argument("text", nargs="?", default="", metavar="TEXT", help=text)
    parser.add_argument("--method", help="only those that take this HTTP method")
    add_common(parser, limit=200)
    return answering(EndpointsRequest, endpoint_lines)


def entities(parser: ArgumentParser) -> Run:
    """List the data models, each with its table, fields and relations.

    `recon show User` gives one model's field types, and who uses it.

    examples:
      recon entities
      recon entities order --json
    """
    text = "only those whose name, file or table holds this"
    parser.add_argument("text", nargs="?", default="", metavar="TEXT", help=text)
    add_common(parser, limit=100)
    return answering(EntitiesRequest, entity_lines)
