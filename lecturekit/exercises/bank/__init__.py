"""The bank of questions, which practice, paper exams, Canvas and Moodle all draw from."""
