"""Makes Python start and end sooner. The tests run it, and so does each process that they start."""

import atexit
import gc
import sys

# jsonschema does without this optional checker, which takes a second to compile a grammar.
sys.modules.setdefault("rfc3987_syntax", None)

# The libraries make millions of objects, which the collector would visit again and again.
gc.set_threshold(50_000)
atexit.register(gc.freeze)
