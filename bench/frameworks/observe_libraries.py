"""What SQLAlchemy, pydantic, Celery and FastAPI resolve."""

import ast
import importlib
import inspect
import sys
from collections.abc import Iterator
from typing import Any

from observed import (
    AT_END,
    QUOTED,
    ROUTES,
    WORD,
    Home,
    caller,
    declarer_of,
    home_of,
    note,
    note_request,
    own_classes,
    own_modules,
    place_of,
    spy,
    tree_of,
)

load = importlib.import_module


def watch_sqlalchemy() -> None:

    def column(entity: Any, name: str, *_args: Any, **_kwargs: Any) -> None:
        cls = getattr(getattr(entity, "entity_namespace", None), "__mapper__", None)
        if cls is not None:
            note(
                "column in a keyword",
                caller(sys._getframe()),
                name,
                declarer_of(cls.class_, name),
                r"\b@=",
            )

    def columns(entities: Any, name: str) -> None:
        for entity in entities:
            column(entity, name)

    for module in "sqlalchemy.orm.query", "sqlalchemy.sql.selectable":
        if hasattr(load(module), "_entity_namespace_key"):
            spy(load(module), "_entity_namespace_key", column)
        # From 2.1 on, a keyword may name a column of any of the statement's entities.
        if hasattr(load(module), "_entity_namespace_key_search_all"):
            spy(load(module), "_entity_namespace_key_search_all", columns)

    def foreign_keys(mapper: Any, registry: Any) -> None:
        for name, column in mapper.columns.items():
            for key in getattr(column, "foreign_keys", ()):
                for other in registry.mappers:
                    if other.local_table is key.column.table:
                        target = declarer_of(other.class_, key.column.name)
                        note(
                            "column in a foreign key",
                            place_of(mapper.class_, name),
                            key.column.name,
                            target,
                            r"""\.@["']""",
                        )

    def relationships() -> None:
        for registry in load("sqlalchemy.orm.mapper")._all_registries():
            for mapper in registry.mappers:
                foreign_keys(mapper, registry)
                for relation in mapper.relationships:
                    place = place_of(mapper.class_, relation.key)
                    other = relation.mapper.class_
                    note(
                        "class in a string",
                        place,
                        other.__name__,
                        home_of(other),
                        r"""\(\s*["']@["']""",
                    )
                    if name := relation.back_populates:
                        note(
                            "back_populates",
                            place,
                            name,
                            declarer_of(other, name),
                            "[\"']@[\"']",
                        )

    AT_END.append(relationships)


def watch_pydantic() -> None:
    def validators() -> None:
        for cls in own_classes():
            found = vars(cls).get("__pydantic_decorators__")
            kinds = (
                (found.field_validators, found.validators, found.field_serializers)
                if found
                else ()
            )
            for method, decorator in (item for kind in kinds for item in kind.items()):
                for name in decorator.info.fields if method in vars(cls) else ():
                    note(
                        "field in a validator",
                        place_of(cls, method),
                        name,
                        declarer_of(cls, name),
                        QUOTED,
                    )

    def dump(model: Any, **options: Any) -> None:
        for name in (*(options.get("include") or ()), *(options.get("exclude") or ())):
            note(
                "field in a dump",
                caller(sys._getframe()),
                name,
                declarer_of(type(model), name),
                QUOTED,
            )

    spy(load("pydantic").BaseModel, "model_dump", dump)
    AT_END.append(validators)


def watch_celery() -> None:
    """Tests replace most sends, so this asks each loaded module what its senders are."""

    def tasks() -> None:
        celery = load("celery")
        for path, module in own_modules():
            names = dict(vars(module))
            nodes = list(ast.walk(tree_of(path)))
            for node in nodes:
                # An import inside a function.
                if (
                    isinstance(node, ast.ImportFrom)
                    and (node.module or "") in sys.modules
                ):
                    for alias in node.names:
                        value = vars(sys.modules[node.module or ""]).get(alias.name)
                        names.setdefault(alias.asname or alias.name, value)
            for node in nodes:
                if (
                    isinstance(node, ast.Call)
                    and isinstance(node.func, ast.Attribute)
                    and node.func.attr in SENDERS
                ):
                    task = value_of(node.func.value, names)
                    line = node.func.end_lineno or 0
                    if isinstance(task, celery.Task):
                        note(
                            "task that is sent",
                            (path, line, line),
                            node.func.attr,
                            home_of(task.run),
                            WORD,
                        )
                for key, given in (
                    zip(node.keys, node.values, strict=True)
                    if isinstance(node, ast.Dict)
                    else ()
                ):
                    name = given.value if isinstance(given, ast.Constant) else None
                    if (
                        getattr(key, "value", None) == "task"
                        and isinstance(name, str)
                        and name in celery.current_app.tasks
                    ):
                        place = path, given.lineno, given.lineno
                        note(
                            "task by name",
                            place,
                            name.split(".")[-1],
                            home_of(celery.current_app.tasks[name].run),
                            WORD,
                        )

    AT_END.append(tasks)


SENDERS = {"delay", "delay_on_commit", "apply", "apply_async", "s", "si", "signature"}


def value_of(node: ast.expr, names: dict[str, Any]) -> Any:
    if isinstance(node, ast.Attribute):
        return getattr(value_of(node.value, names), node.attr, None)
    return names.get(node.id) if isinstance(node, ast.Name) else None


def watch_fastapi() -> None:
    applications: list[Any] = []

    def handler_of(route: Any) -> Home | None:
        return home_of(route.endpoint) if hasattr(route, "dependant") else None

    def dependencies(dependant: Any) -> Iterator[Home]:
        for each in dependant.dependencies:
            if inspect.isfunction(each.call) and (home := home_of(each.call)):
                yield home
            yield from dependencies(each)

    # Newer versions keep an included router whole, and list its routes on request.
    flatten = getattr(load("fastapi.routing"), "iter_route_contexts", iter)

    def routes() -> None:
        for route in (route for app in applications for route in flatten(app.routes)):
            for method in route.methods if (handler := handler_of(route)) else ():
                if handler:
                    ROUTES.add(
                        (
                            method,
                            route.path,
                            handler,
                            tuple(sorted(set(dependencies(route.dependant)))),
                        )
                    )

    def request(client: Any, method: str, url: Any, **_options: Any) -> None:
        # The application answers on another thread, so its router is asked here.
        path = client._merge_url(url).path
        for route in flatten(getattr(client.app, "routes", ())):
            methods = getattr(route, "methods", None) or ()
            if method.upper() in methods and route.path_regex.match(path):
                note_request(method.upper(), route.path, handler_of(route))
                return

    spy(load("fastapi").FastAPI, "setup", applications.append)
    spy(load("starlette.testclient").TestClient, "request", request)
    AT_END.append(routes)
