"""`lecturekit mark`: the marking page, on a Jupyter Server that has no kernels."""

import os
import socket
from pathlib import Path
from typing import Any

from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.serverapp import ServerApp
from tornado import web
from traitlets import Bool

from ..course import lab
from ..errors import LecturekitError, check_choice
from .assignment import Assignment
from .by_hand import AboveMaximum, MarkForm, give, open_paper, papers, version_of
from .course import Course
from .feedback import PAGES, right_answers
from .rubric import ITEM, change_item, read_rubric
from .totals import marks_for
from .work import own_cells

FILES = Path(__file__).with_name("pages")  # the only ones that the server can reach


class MarkingServer(ServerApp):
    default_services = ("security",)  # type: ignore[assignment]
    open_browser = Bool(True).tag(config=True)
    # One Ctrl+C stops it, as on Windows, where a second would stop the writing of the reports.
    answer_yes = Bool(True)

    def find_server_extensions(self) -> None:
        self.jpserver_extensions = {}


class MarkingPage(JupyterHandler):
    # Even if a student's text were taken for HTML, it could run nothing and fetch nothing.
    content_security_policy = "default-src 'self'; img-src data:; style-src 'self' 'unsafe-inline'"

    def initialize(self, course: Course) -> None:
        self.course = course

    def place(self) -> tuple[Assignment, str]:
        """By default, the first written question of the assignment that was last graded."""
        name = self.get_argument("assignment", "") or last_graded(self.course)
        assignment = Assignment.open(self.course, name)
        written_first = sorted(assignment.questions, key=lambda name: name in assignment.computed)
        question = self.get_argument("question", "") or written_first[0]
        check_choice("question", question, assignment.questions)  # it names a file
        return assignment, question

    @web.authenticated
    def get(self) -> None:
        assignment, question = self.place()
        students, rubric = papers(assignment), read_rubric(assignment)
        alias = open_paper(assignment, question, self.get_argument("paper", "next"))
        about: dict[str, Any] = {"page": self, "assignment": assignment, "students": students}
        about |= {"question": assignment.questions[question], "alias": alias, "rubric": rubric}
        if student := students.get(alias):
            marks = marks_for(assignment, student.id, rubric)
            # Not their latest notebook, which a `grade` that is still running may not have reached.
            cells = assignment.kept_cells(student.id, marks[question].submission)
            about["guide"] = ITEM.sub("", assignment.stored.models.get(question, ""))
            about |= {"marks": marks, "version": version_of(marks[question])}
            about |= {
                "cells": own_cells(assignment, cells),
                "rights": right_answers(assignment, student.id),
            }
        else:
            about["everyone"] = {
                k: marks_for(assignment, s.id, rubric) for k, s in students.items()
            }
        self.finish(PAGES.get_template("marking.html.j2").render(about))

    @web.authenticated
    def post(self) -> None:
        assignment, question = self.place()
        field = self.get_body_argument
        version = ""
        try:
            if not (student := papers(assignment).get(self.get_argument("paper"))):
                raise LecturekitError("Not saved: this paper is no longer in the course.")
            if "words" in self.request.body_arguments:
                item = map(field, ["key", "points", "words", "version"])
                version = change_item(assignment, question, *item)
            else:
                items, is_bonus = tuple(self.get_body_arguments("items")), bool(field("bonus", ""))
                form = MarkForm(field("version"), items, field("score"), field("comment"), is_bonus)
                give(assignment, student.id, question, form)
        except LecturekitError as error:
            self.finish({"ask" if isinstance(error, AboveMaximum) else "error": str(error)})
        else:
            mark = marks_for(assignment, student.id, read_rubric(assignment))[question]
            self.finish({"version": version or version_of(mark), "score": mark.score})


def last_graded(course: Course) -> str:
    graded = sorted(course.private.glob("*/computed"), key=os.path.getmtime)
    return graded[-1].parent.name if graded else course.assignments()[0]


def serve(course: Course) -> None:
    os.umask(course.others)
    options = [*lab.private_options(FILES), "--ServerApp.default_url=/mark"]
    if hub := os.environ.get("JUPYTERHUB_SERVICE_PREFIX"):
        # jupyter-server-proxy passes requests on with the hub's own host name and path.
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        base = f"{hub}proxy/absolute/{port}/"
        options += [f"--port={port}", f"--ServerApp.base_url={base}", "--no-browser"]
        options += ["--ServerApp.allow_remote_access=True"]
    server = MarkingServer.instance(log_level="WARN")
    server.initialize(options)
    routes = [
        (f"{server.base_url}mark", MarkingPage, {"course": course}),
        (rf"{server.base_url}(marking\.(?:js|css))", web.StaticFileHandler, {"path": str(FILES)}),
    ]
    server.web_app.add_handlers(".*", routes)
    start = "your hub's address, and then " if hub else f"http://127.0.0.1:{server.port}"
    print(f"Open {start}{server.base_url}mark?token={server.identity_provider.token}")
    print("When you have finished, press Ctrl+C here, once, and wait for the totals.")
    server.start()
