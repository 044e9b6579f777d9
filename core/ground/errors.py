"""Errors meant for users. Each message names the cause and the remedy."""


class AtlasError(ValueError):
    """Page, command and API all show this error's message as it is.

    Examples
    --------
    >>> issubclass(SettingError, AtlasError) and issubclass(AtlasError, ValueError)
    True
    """


class InputError(AtlasError):
    """The data cannot be read.

    Examples
    --------
    >>> read("missing.csv")
    Traceback (most recent call last):
    InputError: ...
    """


class SettingError(AtlasError):
    """A setting is unknown or out of range.

    Examples
    --------
    >>> mine(read([["tea", "milk"]]), min_support=5)
    Traceback (most recent call last):
    SettingError: min_support must be a share from 0 to 1 (0.05 means 5%), not 5.
    """


class LimitError(AtlasError):
    """The job is larger than a stated limit.

    Examples
    --------
    >>> mine(read([["tea", "milk", "jam"]]), min_support=0, max_rules=2)
    Traceback (most recent call last):
    LimitError: Mining stopped: ...
    """
