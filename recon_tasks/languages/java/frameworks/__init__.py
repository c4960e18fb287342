"""What only a library's conventions can tell: tests, endpoints, entities and requests. Internal.

A framework is one file on the protocol of `kit/framework.py`. `linking/file.py` says what it sees,
and `File.cues` what may cue it.
"""

from recon_tasks.languages.java.linking.file import ANNOTATED, DERIVED, TEST, File
from recon_tasks.languages.kit.framework import Frameworks

FRAMEWORKS: Frameworks[File] = Frameworks(
    __name__,
    {
        "tests": TEST,
        "callbacks": f"{ANNOTATED} publishEvent()",
        "spring_web": f"org.springframework.web {DERIVED}",
        "jax_rs": f"javax.ws.rs jakarta.ws.rs {DERIVED}",
        "jpa": "javax.persistence jakarta.persistence",
        "environment": "getenv() org.springframework.beans.factory.annotation",
        "declared_clients": "org.springframework org.eclipse.microprofile.rest feign",
        "clients": "org.springframework.web org.springframework.boot.web org.springframework.test "
        "org.springframework.boot.test java.net.http okhttp3 io.restassured",
        "grpc": "*Grpc *Stub",
    },
    endpoints="endpoints",
)
