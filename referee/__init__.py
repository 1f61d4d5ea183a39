"""A referee for timed two-player matches.

The command line and its JSON are the stable interface. Of the Python code, only the names in
`__all__` are public.
"""

from referee.errors import RefereeError

__all__ = ["RefereeError"]
