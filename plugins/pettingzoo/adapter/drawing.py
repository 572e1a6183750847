"""Turns what an environment renders into the observer's text or image."""

from __future__ import annotations

import base64
import contextlib
import importlib.util
import io
import re
from typing import Any

import numpy as np

from adapter.finding import Maker

# The observer holds a picture for every move, so each is kept small.
LONGEST_SIDE = 480
TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def renderer(make: Maker, env: Any) -> Maker:
    """A maker of the same environment, in the best of the render modes that it offers."""
    offered = getattr(env, "metadata", {}).get("render_modes", [])
    usable = ["ansi", "rgb_array", "human"]
    if not importlib.util.find_spec("pygame"):
        usable.remove("rgb_array")

    def make_rendering() -> Any:
        for mode in usable:
            if mode in offered:
                # An environment may list a mode, and yet take no such argument.
                with contextlib.suppress(TypeError):
                    return make(render_mode=mode)
        return make()

    return make_rendering


def render(env: Any) -> str:
    """An image, or the text that `render` returns or prints, which is empty if there is none."""
    printed = io.StringIO()
    frame = None
    with contextlib.redirect_stdout(printed), contextlib.suppress(NotImplementedError):
        frame = env.render()
    if isinstance(frame, np.ndarray) and frame.ndim == 3 and importlib.util.find_spec("pygame"):
        return image(frame)
    text = printed.getvalue() if frame is None else str(frame)
    return TERMINAL_COLOUR.sub("", text).rstrip()


def image(frame: Any) -> str:
    import pygame

    surface = pygame.surfarray.make_surface(frame[:, :, :3].swapaxes(0, 1).astype(np.uint8))
    scale = LONGEST_SIDE / max(surface.get_size())
    width, height = (max(1, round(side * scale)) for side in surface.get_size())
    # A small frame is a grid of cells, which smoothing would blur.
    resize = pygame.transform.smoothscale if scale < 1 else pygame.transform.scale
    file = io.BytesIO()
    pygame.image.save(resize(surface, (width, height)), file, "frame.jpg")
    data = base64.b64encode(file.getvalue()).decode()
    size = f'width="{width}" height="{height}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" {size}>'
        f'<image {size} href="data:image/jpeg;base64,{data}"/></svg>'
    )
