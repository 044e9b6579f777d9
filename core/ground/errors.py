"""Errors meant for users. Each message names the cause and the remedy."""


class AtlasError(ValueError):
    """Page, command and API all show this error's message as it is."""


class InputError(AtlasError):
    """The data cannot be read."""


class SettingError(AtlasError):
    """A setting is unknown or out of range."""


class LimitError(AtlasError):
    """The job is larger than a stated limit."""
