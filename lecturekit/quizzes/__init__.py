"""Quizzes and exams, drawn from the bank: on paper, for Canvas and for Moodle."""
