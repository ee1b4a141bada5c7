from ._terminal import printable as printable, render as render, wants_colour as wants_colour
