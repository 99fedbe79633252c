"""What Django resolves: settings, fields, templates, signals, commands and routes."""

import importlib
import itertools
import os
import re
import sys
from collections.abc import Iterator
from typing import Any

from observed import (
    AT_END,
    KEYWORD_OR_STRING,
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
    own_classes,
    place_of,
    spy,
)

load = importlib.import_module


def watch_django() -> None:
    base = load("django.template.base")
    nodes: list[Place | None] = [None]

    def setting(_self: Any, name: str) -> None:
        frame = sys._getframe(2)
        if name.isupper() and own(frame.f_code.co_filename):
            module = sys.modules.get(os.environ["DJANGO_SETTINGS_MODULE"])
            if hasattr(module, name):
                note("setting", caller(frame), name, ("", name), WORD)

    def fields_along(options: Any, names: list[str]) -> Iterator[tuple[str, Any]]:
        for name in names:
            try:
                field = options.get_field(name)
            except load("django.core.exceptions").FieldDoesNotExist:
                return
            yield name, field
            if not field.related_model:
                return
            options = field.related_model._meta

    def lookup(
        _self: Any, names: list[str], options: Any, *_args: Any, **_kwargs: Any
    ) -> None:
        stack = itertools.takewhile(
            lambda it: not own(it.f_code.co_filename), frames(sys._getframe())
        )
        # A query that a library makes for a request is not one that the test wrote.
        if any(it.f_code.co_filename.endswith("/test/client.py") for it in stack):
            return
        place = caller(sys._getframe())
        for name, field in fields_along(options, names) if options else ():
            forward = (
                field.field if field.auto_created and not field.concrete else field
            )
            word = name if forward is not field else field.name
            named_after_class = forward is not field and not field.related_name
            target = (
                home_of(forward.model)
                if named_after_class
                else declarer_of(forward.model, forward.name)
            )
            note("field in a query", place, word, target, KEYWORD_OR_STRING)

    def node_place(origin: Any, token: Any) -> Place | None:
        path = own(getattr(origin, "name", None))
        return (path, token.lineno, token.lineno) if path and token else None

    render = base.Node.render_annotated

    def render_annotated(self: Any, context: Any) -> Any:
        nodes.append(node_place(getattr(self, "origin", None), self.token))
        try:
            return render(self, context)
        finally:
            nodes.pop()

    def template(self: Any, _context: Any) -> None:
        path = own(self.origin.name)
        for place in (nodes[-1], caller(sys._getframe())) if path and self.name else ():
            note("template by name", place, self.name, (path or "", ""), "[\"']@[\"']")

    def attribute(self: Any, context: Any) -> None:
        # It reads only what is stored, so that no property or method runs twice.
        value = context.get(self.lookups[0])
        for name in self.lookups[1:]:
            note(
                "attribute in a template",
                nodes[-1],
                name,
                declarer_of(type(value), name),
                r"\.@\b",
            )
            stored = (
                value if isinstance(value, dict) else getattr(value, "__dict__", {})
            )
            related = getattr(stored.get("_state"), "fields_cache", {})
            value = stored.get(name, related.get(name))

    last_token: list[Any] = [None]
    next_token = base.Parser.next_token

    def remember_token(self: Any) -> Any:
        token = last_token[0] = next_token(self)
        name = token.contents.split(" ")[0]
        if token.token_type == base.TokenType.BLOCK and name in self.tags:
            note(
                "filter or tag",
                node_place(self.origin, token),
                name,
                home_of(self.tags[name]),
                WORD,
            )
        return token

    def template_filter(self: Any, name: str) -> None:
        if name in self.filters:
            place = node_place(self.origin, last_token[0])
            note("filter or tag", place, name, home_of(self.filters[name]), WORD)

    def url(self: Any, name: Any, *_args: Any, **_kwargs: Any) -> None:
        def views(resolver: Any) -> Iterator[Any]:
            for pattern in resolver.url_patterns:
                if hasattr(pattern, "url_patterns"):
                    yield from views(pattern) if not pattern.namespace else ()
                elif pattern.name == name:
                    yield getattr(pattern.callback, "view_class", pattern.callback)

        if (id(self), name) not in VIEWS:
            VIEWS[id(self), name] = [home_of(view) for view in views(self)]
        for target in VIEWS[id(self), name]:
            for place in nodes[-1], caller(sys._getframe()):
                note("URL name", place, name, target, "[\"':]@[\"']")

    spy(load("django.conf").LazySettings, "__getattribute__", setting)
    spy(load("django.db.models.sql.query").Query, "names_to_path", lookup)
    spy(base.Template, "render", template)
    spy(base.Variable, "_resolve_lookup", attribute)
    spy(base.Parser, "find_filter", template_filter)
    spy(load("django.urls.resolvers").URLResolver, "_reverse_with_prefix", url)
    base.Node.render_annotated = render_annotated
    base.Parser.next_token = remember_token
    watch_signals()
    watch_routes()
    AT_END.append(option_lists)


VIEWS: dict[tuple[int, Any], list[tuple[str, str] | None]] = {}


def watch_signals() -> None:
    """A signal counts where the project itself sends it, or itself saves or deletes its sender."""

    def send(signal: Any, sender: Any, **_named: Any) -> None:
        receivers = [it for it in signal._live_receivers(sender)[0] if home_of(it)]
        stack = list(frames(sys._getframe(2))) if receivers else []
        depth = next(
            (at for at, it in enumerate(stack) if own(it.f_code.co_filename)), None
        )
        if depth is None:
            return
        kind, words = "signal that is sent", ["send", "send_robust"]
        if depth > 0:
            called = stack[depth - 1]
            if "/django/db/models/" not in called.f_code.co_filename:
                return
            subject = called.f_locals.get("self")
            models = (
                type(subject),
                getattr(subject, "model", None),
                getattr(subject, "through", None),
            )
            if sender not in models:
                return
            kind, words = (
                "signal of a model",
                [called.f_locals.get("name", called.f_code.co_name)],
            )
        for receiver in receivers:
            for word in words:
                note(kind, caller(stack[depth]), word, home_of(receiver), r"\.@\(")

    def command(app: str, name: str) -> None:
        path = own(load(f"{app}.management.commands.{name}").__file__)
        note(
            "command by name",
            caller(sys._getframe()),
            name,
            (path, "") if path else None,
            QUOTED,
        )

    for name in "send", "send_robust":
        spy(load("django.dispatch").Signal, name, send)
    spy(load("django.core.management"), "load_command_class", command)


def option_lists() -> None:
    """The fields that forms, serializers, filter sets and admins list."""
    classes: list[Any] = list(own_classes())
    lists: list[tuple[type, type, Any, tuple[str, ...]]] = [
        (cls, cls.Meta, cls.Meta.model, ("fields", "exclude", "read_only_fields"))
        for cls in classes
        if hasattr(getattr(vars(cls).get("Meta"), "model", None), "_meta")
    ]
    if load("django.apps").apps.is_installed("django.contrib.admin"):
        names = (
            "list_display",
            "list_filter",
            "search_fields",
            "readonly_fields",
            "ordering",
        )
        lists += [
            (type(admin), type(admin), model, names)
            for model, admin in load("django.contrib.admin").site._registry.items()
        ]
    for holder, cls, model, options in lists:
        for option in options:
            listed = getattr(cls, option, None)
            for name in listed if isinstance(listed, list | tuple | dict) else ():
                if any(name == field.name for field in model._meta.get_fields()):
                    note(
                        "field in an option",
                        place_of(cls, option),
                        name,
                        declarer_of(holder, name) or declarer_of(model, name),
                        QUOTED,
                    )


def handlers_of(view: Any) -> dict[str, Home | None]:
    """By method; the empty one stands for any. A class stands for the methods that a library supplies."""
    cls = getattr(view, "view_class", None) or getattr(view, "cls", None)
    if cls is None:
        return {"": home_of(view)}
    # `@api_view` makes a class, and names it after its function.
    if cls.__qualname__ == "WrappedAPIView" and (home := home_of(cls)):
        return {"": (home[0], cls.__name__)}
    verbs = ("get", "post", "put", "patch", "delete")
    actions = getattr(view, "actions", None) or {
        it: it for it in verbs if hasattr(cls, it)
    }
    return {
        verb.upper(): home_of(getattr(cls, actions[verb])) or home_of(cls)
        for verb in verbs
        if verb in actions
    }


def watch_routes() -> None:
    def routes(resolver: Any, prefix: str) -> None:
        for entry in resolver.url_patterns:
            path = prefix + str(entry.pattern).removeprefix("^")
            if hasattr(entry, "url_patterns"):
                routes(entry, path)
            # REST framework repeats each route with an ending such as `.json`.
            elif not re.search("[<:]format>", path):
                for method, handler in handlers_of(entry.callback).items():
                    if handler:
                        ROUTES.add((method, plain(path), handler, ()))

    def plain(path: str) -> str:
        path = re.sub(r"\((?:[^()]|\([^()]*\))*\)|<[^<>]*>|\.[*+]", "{}", path)
        # `i18n_patterns` puts the language that is active where a parameter stands.
        active = load("django.utils.translation").get_language()
        path = re.sub(f"^{active}/", "{}/", path)
        return "/" + re.sub(r"[\\$?]", "", path)

    resolve = load("django.core.handlers.base").BaseHandler.resolve_request

    def resolve_request(self: Any, request: Any) -> Any:
        match = resolve(self, request)
        # The project's code did not write the URL of a redirect that the client follows.
        if all(
            it.f_code.co_name not in ("_handle_redirects", "assertRedirects")
            for it in frames(sys._getframe())
        ):
            handlers = handlers_of(match.func)
            note_request(
                request.method,
                plain(match.route.removeprefix("^")),
                handlers.get(request.method) or handlers.get(""),
            )
        return match

    load("django.core.handlers.base").BaseHandler.resolve_request = resolve_request
    AT_END.append(lambda: routes(load("django.urls").get_resolver(), ""))
