"""What Matplotlib would paint, as marks for the browser to draw: lines, points and words.

Lengths are whole tenths of a typographic point, from the figure's top left corner.
"""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox, Transform

from ..plot.points import ROWS

PER_INCH = 720
MOST_POINTS = 2500  # of one artist. More would look no different.
BEYOND = "beyond"  # begins the gid of the crosses that stand for points outside the axes
Mark = dict[str, Any]


class Recorder(RendererBase):
    """A Matplotlib renderer that keeps a list in place of a picture."""

    def __init__(self, figure: Figure) -> None:
        super().__init__()
        self.figure = figure
        self.ruler = RendererAgg(1, 1, figure.dpi)
        self.scale = PER_INCH / figure.dpi
        self.to_marks = Affine2D().translate(0, -figure.bbox.height).scale(self.scale, -self.scale)
        self.marks: list[Mark] = []
        self.rows: dict[str, np.ndarray] = {}
        self.group = ""  # the kind of artist that is being drawn
        self.current = None  # and its gid
        self.is_thinned = False

    def record(self, artists: list[Artist]) -> list[Mark]:
        self.marks = []
        self.is_thinned = False
        # An artist tells its renderer nothing of itself but its gid.
        for artist, rows in ROWS.items():
            if artist.get_figure() is self.figure:
                artist.set_gid(artist.get_gid() or str(id(artist)))
                self.rows[f"{artist.get_gid()}"] = rows
        for artist in artists:
            artist.draw(self)
        return self.marks

    def open_group(self, s: str, gid: Any = None) -> None:
        self.group = s
        self.current = gid

    def draw_path(self, gc: Any, path: Path, transform: Any, rgbFace: Any = None) -> None:
        room: Any = tuple(self.figure.bbox.padded(20).extents)  # a line may run off to infinity
        path = path.cleaned(
            transform,
            remove_nans=True,
            clip=room if rgbFace is None else None,
            simplify=len(path) > 500,
        )
        if lines := self.outline(path, self.to_marks):
            self.marks.append({"lines": lines} | self.pen(gc, rgbFace))

    def draw_markers(
        self,
        gc: Any,
        marker_path: Path,
        marker_trans: Any,
        path: Path,
        trans: Any,
        rgbFace: Any = None,
    ) -> None:
        xy = trans.transform(path.vertices)
        if len(xy) == 1 and self.group != "line2d":  # a shaded band comes this way too
            return self.draw_path(
                gc, marker_path, marker_trans + Affine2D().translate(*xy[0]), rgbFace
            )
        self.add_points(gc, rgbFace, marker_path, marker_trans, xy)

    def draw_path_collection(self, gc: Any, *parts: Any, **options: Any) -> None:
        """A scatter of one colour is points with sizes. The rest is drawn a path at a time."""
        master, paths, transforms, offsets, to_pixels, faces, edges, widths, *_ = parts
        if len(paths) != 1 or len(faces) != 1 or len(edges) > 1 or not len(transforms):
            return super().draw_path_collection(gc, *parts, **options)
        sizes = np.resize(transforms[:, 0, 0], len(offsets))
        gc.set_linewidth(widths[0] if len(edges) else 0)
        gc.set_foreground(edges[0] if len(edges) else "none")
        shape = Affine2D().scale(sizes.max()) + master
        self.add_points(gc, faces[0], paths[0], shape, to_pixels.transform(offsets), sizes)

    def draw_text(
        self,
        gc: Any,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        if ismath:  # as outlines
            return super().draw_text(gc, x, y, s, prop, angle, ismath)
        left, base = self.to_marks.transform((x, y)).round().astype(int).tolist()
        width = round(self.scale * self.ruler.get_text_width_height_descent(s, prop, False)[0])
        mark = {"text": s, "at": [left, base], "span": width, "angle": angle}
        # The reader's font may be narrower, so say which part of the text is to stay in place.
        align = mtext.get_horizontalalignment() if mtext and not angle else "center"
        font = {"size": round(10 * prop.get_size_in_points()), "bold": prop.get_weight() == "bold"}
        self.marks.append(mark | font | {"align": align, "fill": colour(gc, gc.get_rgb())})

    def draw_image(self, gc: Any, x: float, y: float, im: Any, transform: Any = None) -> None:
        height, width, _ = im.shape
        box = self.corners(Bbox.from_bounds(x, y, width, height))
        self.marks.append({"pixels": im[::-1].tobytes(), "columns": width, "box": box})

    def add_points(
        self,
        gc: Any,
        face: Any,
        shape: Path,
        to_pixels: Transform,
        xy: np.ndarray,
        sizes: Any = None,
    ) -> None:
        xy = self.to_marks.transform(xy)
        rows = self.rows.get(self.current or "")
        shown = np.flatnonzero((np.abs(xy) < 30_000).all(axis=1))  # which NaN is not
        if len(shown) > MOST_POINTS:
            shown = shown[thinned(xy[shown])]
            self.is_thinned = True
        if not len(shown):
            return
        mark = {"points": whole(xy[shown])} | self.pen(gc, face)
        to_marks = to_pixels + Affine2D().scale(self.scale, -self.scale)
        if shape is Path.unit_circle():
            mark["radius"] = round(float(to_marks.get_matrix()[0, 0]), 1)
        else:
            mark["shape"] = self.outline(shape.cleaned(to_marks), Affine2D())
        if sizes is not None:
            mark["sizes"] = whole(1000 * sizes[shown] / sizes.max())  # in thousandths of the shape
        if rows is not None and len(rows) == len(xy):
            mark["rows"] = rows[shown].tolist()
        self.marks.append(mark)

    def outline(self, path: Path, transform: Transform) -> list[list[int]]:
        """A path without curves as its pieces, each x₀, y₀, x₁, y₁, …."""
        codes = np.asarray(path.codes)
        xy = transform.transform(path.vertices).clip(-30_000, 30_000)[codes != Path.STOP]
        starts = np.flatnonzero(codes == Path.MOVETO)
        for close in np.flatnonzero(codes == Path.CLOSEPOLY):
            xy[close] = xy[starts[starts < close][-1]]
        flat = whole(xy)
        ends = [*starts[1:], len(xy)]
        return [flat[2 * a : 2 * b] for a, b in zip(starts, ends, strict=False) if b - a > 1]

    def pen(self, gc: GraphicsContextBase, face: Any) -> Mark:
        found: Mark = {}
        if face is not None:
            found["fill"] = colour(gc, face)
        if gc.get_linewidth() and gc.get_rgb()[3]:
            found |= {"stroke": colour(gc, gc.get_rgb()), "width": round(10 * gc.get_linewidth())}
            found["cap"] = gc.get_capstyle().replace("projecting", "square")
            if (dashes := gc.get_dashes()[1]) is not None:
                found["dashes"] = whole(10 * np.asarray(dashes))
        if box := gc.get_clip_rectangle():
            found["clip"] = self.corners(box)
        return found

    def corners(self, box: Any) -> list[int]:
        """Left, top, right and bottom."""
        return whole(self.to_marks.transform([(box.x0, box.y1), (box.x1, box.y0)]))

    # What Matplotlib asks of a renderer, to lay out its text

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> Any:
        return self.ruler.get_text_width_height_descent(s, prop, ismath)

    def points_to_pixels(self, points: Any) -> Any:
        return points * self.figure.dpi / 72

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.figure.bbox.width, self.figure.bbox.height

    def flipy(self) -> bool:
        return False


def whole(values: np.ndarray) -> list[int]:
    return np.rint(values).astype(int).ravel().tolist()


def colour(gc: GraphicsContextBase, rgba: Any) -> str:
    alpha = gc.get_alpha() if gc.get_forced_alpha() or len(rgba) == 3 else rgba[3]
    return to_hex((rgba[0], rgba[1], rgba[2], alpha), keep_alpha=True)


def thinned(xy: np.ndarray) -> np.ndarray:
    """An even share of a crowd, and every point that stands apart from it."""
    corner = xy.min(axis=0)
    size = 40
    across, down = ((xy - corner) // size).astype(int).T
    cell = across * (down.max() + 1) + down
    keep = np.bincount(cell)[cell] <= 2
    keep[np.random.default_rng(0).choice(len(xy), MOST_POINTS, replace=False)] = True
    return keep
