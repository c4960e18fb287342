"""What only a library's conventions can tell: endpoints, requests and hooks. Internal.

A framework is one file on the protocol of `kit/framework.py`. It also has the `CUES` that tell
extraction what to keep, and may be an `Extension`. Each believes a callee only if it evaluates to
the library's own.
"""

from recon_tasks.languages.kit.framework import Frameworks
from recon_tasks.languages.typescript.cues import united
from recon_tasks.languages.typescript.frameworks import (
    angular_values,
    clients,
    express,
    fastify,
    grpc,
    hono,
    mutations,
    nest,
    prisma_client,
    react,
    rewrites,
    stores,
    typeorm,
    vue_values,
)
from recon_tasks.languages.typescript.linking.evaluation import Extension
from recon_tasks.languages.typescript.linking.file import (
    CALL,
    COMPONENT,
    DECORATOR,
    INVOCATION,
    JSX,
    OPTION,
    PLACE,
    ROUTE_FILE,
    ROUTES,
    File,
)

# Servers come before clients, since a handler that is kept is the source of its requests.
FRAMEWORKS: Frameworks[File] = Frameworks(
    __name__,
    {
        "react": JSX,
        "components": COMPONENT,
        "pages": ROUTES,
        "file_pages": PLACE,
        "express": INVOCATION,
        "fastify": INVOCATION,
        "hono": INVOCATION,
        "nest": f"{DECORATOR} {INVOCATION}",
        "next_routes": ROUTE_FILE,
        "typeorm": DECORATOR,
        "prisma_client": " ".join(f"{name}()" for name in prisma_client.OPERATIONS),
        "grpc": f"{CALL} {DECORATOR}",
        "clients": CALL,
        "rewrites": OPTION,
    },
    endpoints="express",
)
CUES = united(
    (
        react.CUES,
        vue_values.CUES,
        express.CUES,
        fastify.CUES,
        grpc.CUES,
        hono.CUES,
        nest.CUES,
        typeorm.CUES,
        stores.CUES,
        mutations.CUES,
        clients.CUES,
        rewrites.CUES,
    )
)
EXTENSIONS: dict[str, Extension] = {
    "@angular/core": angular_values,
    "react": react,
    **dict.fromkeys(mutations.PACKAGES, mutations),
    **dict.fromkeys(stores.PACKAGES, stores),
    **dict.fromkeys(vue_values.PACKAGES, vue_values),
}
