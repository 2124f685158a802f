"""The optional libraries that only training needs."""

import sys
from importlib.util import find_spec
from pathlib import Path

from askfirst.runtime.install import SetupError, ensure_training
from askfirst.runtime.layout import Runtime
from askfirst_core.errors import AskfirstError, Code


def require_training_libraries() -> None:
    """Call it before pandas or transformers is imported: each looks for them only once."""
    if Path(sys.prefix).joinpath(".conda-finished").exists():
        try:
            ensure_training(runtime := Runtime.locate())
        except SetupError as error:
            raise AskfirstError(Code.UNAVAILABLE, str(error)) from None
        sys.path.append(str(runtime.training))
    if missing := [name for name in ("accelerate", "pyarrow") if not find_spec(name)]:
        raise AskfirstError(Code.UNAVAILABLE, f"This needs more libraries: pip install {' '.join(missing)}.")
