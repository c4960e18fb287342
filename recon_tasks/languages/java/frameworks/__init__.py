"""What only a library's conventions can tell: tests, endpoints, entities and requests. Internal.

A framework is one file on the protocol of `kit/framework.py`. `linking/file.py` says what it sees,
and `File.cues` what may cue it.
"""

from recon_tasks.languages.java.linking.file import File
from recon_tasks.languages.kit.framework import Frameworks

FRAMEWORKS: Frameworks[File] = Frameworks(
    __name__,
    {},
    endpoints="endpoints",
)
