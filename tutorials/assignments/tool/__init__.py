"""The parts of `classroom`. They are internal, and keep to Python 3.10, which Gradescope has."""

from pathlib import Path

ASSIGNMENTS = Path(__file__).resolve().parents[1]
ROOT = ASSIGNMENTS.parents[1]


class ClassroomError(Exception):
    """Something that the instructor must put right. The message says what."""
