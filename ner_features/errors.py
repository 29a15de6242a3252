"""The errors that users see. docs/operations.md lists their exit codes."""


class UserError(Exception):
    """A problem that the user can fix. The message names the place and the cause, and says what to try."""

    exit_code = 2


class RunFailed(UserError):
    exit_code = 1

    def __init__(self, cause: str) -> None:
        self.cause = cause.rstrip(".")
        super().__init__(f"{self.cause}. Nothing is lost: once that is put right, run the same command again.")


class StorageFailed(RunFailed):
    """A disk or a store failed, and may well work again later."""


class Damaged(UserError):
    """A file of a data set is not as it was written."""

    exit_code = 6

    def __init__(self, location: str, file: str, problem: str) -> None:
        # A stored model's file is named after the option that gives it, as in model-<id>.zip.
        option = file.rpartition("/")[2].partition("-")[0] if file.endswith(".zip") else None
        again = f" --{option} {option.upper()}, naming the one that the data set was tagged with" if option else ""
        super().__init__(
            f"{location}/{file} {problem}. Restore it from a backup, or run: tag INPUT -o {location} --repair{again}"
        )
