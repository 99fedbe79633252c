"""What Jinja and Flask resolve."""

import importlib
import inspect
import re
import sys
from typing import Any

from observed import (
    AT_END,
    QUOTED,
    ROUTES,
    WORD,
    Home,
    Place,
    caller,
    declarer_of,
    frames,
    home_of,
    note,
    note_request,
    own,
    spy,
)

load = importlib.import_module


def template_place() -> Place | None:
    """The line of the template whose code is running, unless a function that it called is."""
    for frame in frames(sys._getframe()):
        template = frame.f_globals.get("__jinja_template__")
        if template:
            path, line = (
                own(template.filename),
                template.get_corresponding_lineno(frame.f_lineno),
            )
            return (path, line, line) if path else None
        if own(frame.f_code.co_filename):
            break
    return None


def watch_jinja() -> None:
    jinja = load("jinja2")
    load_template = jinja.Environment._load_template

    def template(environment: Any, name: str, names: Any) -> Any:
        found = load_template(environment, name, names)
        path = own(found.filename)
        place = template_place() or caller(sys._getframe())
        note(
            "Jinja template by name", place, name, (path, "") if path else None, QUOTED
        )
        return found

    def attribute(_environment: Any, value: Any, name: str) -> None:
        # `__class__` sees through Flask's proxies.
        note(
            "attribute in a Jinja template",
            template_place(),
            name,
            declarer_of(value.__class__, name),
            r"\.@\b",
        )

    def macro(called: Any, *_args: Any, **_kwargs: Any) -> None:
        path = own(called._func.__code__.co_filename)
        if path and called.name:
            note(
                "Jinja macro",
                template_place(),
                called.name,
                (path, called.name),
                r"\b@\(",
            )

    def helpers(
        environment: Any, tree: Any, _name: Any, filename: str | None, **_options: Any
    ) -> None:
        path, nodes = own(filename), jinja.nodes
        tables = (
            (nodes.Filter, environment.filters),
            (nodes.Test, environment.tests),
            (nodes.Name, environment.globals),
        )
        for kind, table in tables if path else ():
            for node in tree.find_all(kind):
                if inspect.isfunction(table.get(node.name)):
                    place = path or "", node.lineno, node.lineno
                    note(
                        "Jinja filter or global",
                        place,
                        node.name,
                        home_of(table[node.name]),
                        WORD,
                    )

    jinja.Environment._load_template = template
    spy(jinja.Environment, "getattr", attribute)
    spy(jinja.Environment, "_generate", helpers)
    spy(jinja.runtime.Macro, "__call__", macro)


def watch_flask() -> None:
    flask = load("flask")
    applications: list[Any] = []

    def view_of(app: Any, endpoint: str) -> Any:
        view = inspect.unwrap(
            app.view_functions[endpoint], stop=lambda it: hasattr(it, "view_class")
        )
        return getattr(view, "view_class", view)

    def handler_of(app: Any, endpoint: str, method: str) -> Home | None:
        view = view_of(app, endpoint)
        return home_of(getattr(view, method.lower(), view)) or home_of(view)

    def plain(rule: Any) -> str:
        return re.sub("<[^<>]*>", "{}", rule.rule)

    def routes() -> None:
        for app in applications:
            for rule in app.url_map.iter_rules():
                for method in rule.methods - {"HEAD", "OPTIONS"}:
                    if handler := handler_of(app, rule.endpoint, method):
                        ROUTES.add((method, plain(rule), handler, ()))

    def endpoint(app: Any, name: str, _values: Any) -> None:
        if name in app.view_functions:
            word, target = name.split(".")[-1], home_of(view_of(app, name))
            for place in template_place(), caller(sys._getframe()):
                note("Flask endpoint", place, word, target, "[\"'.]@[\"']")

    def dispatch(app: Any) -> None:
        rule, method = flask.request.url_rule, flask.request.method
        if rule:
            note_request(method, plain(rule), handler_of(app, rule.endpoint, method))

    spy(
        flask.Flask,
        "__init__",
        lambda app, *_args, **_options: applications.append(app),
    )
    spy(flask.Flask, "inject_url_defaults", endpoint)
    spy(flask.Flask, "full_dispatch_request", dispatch)
    AT_END.append(routes)
