"""What the real frameworks say of an application, as JSON. It is the oracle, and knows no recon.

    python -P reflection.py ROOT asgi|flask|django CODE

CODE imports the application and leaves it in `app`. Nothing is served, and no connection is made.
"""

import dataclasses
import enum
import inspect
import json
import sys

IMPLICIT = {"HEAD", "OPTIONS", "TRACE"}
OBJECT = "an object"  # which does not know the name of its variable


def name_of(thing):
    thing = inspect.unwrap(thing) if inspect.isfunction(thing) else thing
    thing = thing if hasattr(thing, "__qualname__") else type(thing)
    return f"{thing.__module__}.{thing.__qualname__}".replace(".<locals>", "")


def peeled(view):
    """The one function or class inside a wrapper that does not say what it wraps."""
    while inspect.isfunction(view) and "<locals>" in view.__qualname__ and not vars(view):
        held = inspect.getclosurevars(view).nonlocals.values()
        inner = [it for it in held if inspect.isfunction(it) or inspect.isclass(it)]
        if len(inner) != 1:
            break
        view = inner[0]
    return view


def endpoints(methods, path, handler, **more):
    for method in sorted({method.upper() for method in methods} - IMPLICIT):
        yield {"method": method, "path": path, "handler": name_of(handler), **more}


def asgi_endpoints(app, prefix=""):
    from fastapi.routing import APIRoute, iter_route_contexts
    from starlette.routing import Mount, Route, WebSocketRoute

    described = app.openapi()["paths"] if hasattr(app, "openapi") else {}
    for route in iter_route_contexts(app.routes):
        declared, path = route.original_route, prefix + (route.path or "")
        if isinstance(declared, Mount):
            if hasattr(declared.app, "routes"):
                yield from asgi_endpoints(declared.app, path)
        elif isinstance(declared, APIRoute):
            calls = [it.call for it in route.dependant.dependencies]
            guards = [name_of(it) if hasattr(it, "__qualname__") else OBJECT for it in calls]
            for method in route.methods:
                more = {"guards": guards}
                if operation := described.get(route.path_format, {}).get(method.lower()):
                    listed = operation.get("parameters", ())
                    more["parameters"] = sorted([it["name"], it["in"]] for it in listed)
                yield from endpoints([method], path, route.endpoint, **more)
        elif isinstance(declared, WebSocketRoute):
            path = prefix + route.starlette_route.path if route.path in (None, "") else path
            yield from endpoints(["WEBSOCKET"], path, declared.endpoint)
        elif isinstance(declared, Route) and inspect.isclass(declared.endpoint):
            yield from class_endpoints(path, declared.endpoint)
        elif not name_of(declared.endpoint).startswith("fastapi."):  # its pages of documentation
            yield from endpoints(route.methods, path, declared.endpoint)


def class_endpoints(path, cls, actions=None):
    verbs = ("get", "post", "put", "patch", "delete")
    for verb, name in (actions or dict(zip(verbs, verbs, strict=True))).items():
        if hasattr(cls, name) and verb in ("any", *getattr(cls, "http_method_names", verbs)):
            method = getattr(cls, name)
            is_own = name_of(method).partition(".")[0] == cls.__module__.partition(".")[0]
            is_own = is_own and not cls.__module__.startswith(("django.", "rest_framework."))
            yield from endpoints([verb], path, method if is_own else cls)


def flask_endpoints(app):
    for rule in app.url_map.iter_rules():
        view = peeled(app.view_functions.get(rule.endpoint))
        if view is None or rule.endpoint.rpartition(".")[2] == "static":
            continue
        cls = getattr(view, "view_class", None)
        for method in rule.methods:
            yield from endpoints([method], rule.rule, getattr(cls, method.lower(), view))


def django_endpoints(resolver, prefix="/"):
    for entry in resolver.url_patterns:
        path = prefix + str(entry.pattern).removeprefix("^").removesuffix("$")
        if hasattr(entry, "url_patterns"):
            yield from django_endpoints(entry, path)
        elif "<format>" not in path and "drf_format_suffix" not in path:
            view = peeled(entry.callback)
            cls = getattr(view, "cls", None) or getattr(view, "view_class", None)
            if cls is None:
                yield from endpoints(required_methods(view), path, view)
            elif cls.__qualname__ == "WrappedAPIView":
                function = getattr(sys.modules[cls.__module__], cls.__name__)
                for found in endpoints(cls.http_method_names, path, function):
                    yield found | {"handler": f"{cls.__module__}.{cls.__name__}"}
            else:
                found = list(class_endpoints(path, cls, getattr(view, "actions", None)))
                yield from found or class_endpoints(path, cls, {"any": "dispatch"})


def required_methods(view):
    """What `require_http_methods` lets through."""
    while inspect.isfunction(view):
        if listed := inspect.getclosurevars(view).nonlocals.get("request_method_list"):
            return listed
        view = getattr(view, "__wrapped__", None)
    return ["ANY"]


def classes_in(root):
    """Each class that a loaded module under `root` defines outside a function."""
    modules = [
        module
        for module in list(sys.modules.values())
        if str(vars(module).get("__file__")).startswith(root)
    ]
    waiting = [(module, module.__name__) for module in modules]
    for scope, prefix in waiting:
        for name, value in list(vars(scope).items()):
            if (
                issubclass(type(value), type)
                and name.isidentifier()
                and name_of(value) == f"{prefix}.{name}"
            ):
                waiting.append((value, name_of(value)))
                yield value


def django_entity(cls):
    fields = [*cls._meta.fields, *cls._meta.many_to_many]
    kinds = ("one_to_one", "many_to_one", "many_to_many")
    relations = {
        it.name: [name_of(it.related_model), next(kind for kind in kinds if getattr(it, kind))]
        for it in fields
        if isinstance(it.related_model, type)
    }
    table = None if cls._meta.abstract else cls._meta.db_table
    return {"table": table, "fields": [it.name for it in fields], "relations": relations}


def mapped_entity(mapper):
    relations = {}
    for it in mapper.relationships:
        # A `backref` adds an attribute that the class does not declare.
        if not (it.back_populates and it.mapper.get_property(it.back_populates).backref):
            kind = it.direction.name.lower().replace("to", "_to_")
            is_unique = kind == "many_to_one" and all(key.unique for key in it.local_columns)
            is_paired = any(not back.uselist for back in it._reverse_property)
            is_unique = is_unique or (kind == "many_to_one" and is_paired)
            is_single = is_unique or (kind == "one_to_many" and not it.uselist)
            relations[it.key] = [name_of(it.mapper.class_), "one_to_one" if is_single else kind]
    columns = [it.key for it in mapper.column_attrs]
    table = getattr(mapper.local_table, "name", None)
    return {"table": table, "fields": [*columns, *relations], "relations": relations}


def entity(cls):
    if any(it.__name__ == "ModelBase" for it in type(cls).__mro__) and hasattr(cls, "_meta"):
        return {"framework": "django", **django_entity(cls)}
    is_pydantic = hasattr(cls, "__pydantic_fields__") and hasattr(cls, "model_fields")
    is_sqlmodel = hasattr(cls, "__sqlmodel_relationships__")
    if mapper := vars(cls).get("__mapper__"):
        return {"framework": "sqlmodel" if is_sqlmodel else "sqlalchemy", **mapped_entity(mapper)}
    if is_pydantic:
        framework, fields = "sqlmodel" if is_sqlmodel else "pydantic", cls.model_fields
    elif issubclass(cls, enum.Enum):
        framework, fields = "enum", cls.__members__
    elif "__dataclass_fields__" in vars(cls):
        framework, fields = "dataclass", [it.name for it in dataclasses.fields(cls)]
    elif "__attrs_attrs__" in vars(cls):
        framework, fields = "attrs", [it.name for it in cls.__attrs_attrs__]
    elif hasattr(cls, "__required_keys__"):
        framework, fields = "typeddict", cls.__annotations__
    elif tuple in cls.__bases__ and getattr(cls, "_fields", None) == tuple(cls.__annotations__):
        framework, fields = "namedtuple", cls._fields
    else:
        return None
    return {"framework": framework, "table": None, "fields": list(fields)}


def refuse_connections(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise PermissionError(f"{event} while reading an application")


def main(root, kind, code):
    sys.addaudithook(refuse_connections)
    sys.path.append(root)
    answers, sys.stdout, scope = sys.stdout, sys.stderr, {}
    exec(code, scope)
    read = {"asgi": asgi_endpoints, "flask": flask_endpoints, "django": django_endpoints}[kind]
    routes = list(read(scope["app"]))
    entities = {name_of(cls): found for cls in classes_in(root) if (found := entity(cls))}
    json.dump({"endpoints": routes, "entities": entities, "modules": sorted(sys.modules)}, answers)


if __name__ == "__main__":
    main(*sys.argv[1:])
