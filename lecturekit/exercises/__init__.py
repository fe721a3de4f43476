"""Self-checks. The exercises themselves, with their answers, are in the lessons."""

from .check import Feedback, check, exercise

__all__ = ["Feedback", "check", "exercise"]
